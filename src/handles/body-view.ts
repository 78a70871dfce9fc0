/** The half of a body's handle that only reads. */
import { BodyKind } from '../../components/enums.js';
import { has, Has } from '../../components/tags.js';
import { vectorsOf } from '../../systems/bodies/columns.js';
import { cellsOf } from '../../systems/bodies/elements.js';
import { springsOf } from '../../systems/bodies/families.js';
import { piecesOf } from '../../systems/bodies/pieces.js';
import { nearestPlace } from '../../systems/bodies/places.js';
import { motionOf } from '../../systems/bodies/rigid-motion.js';
import { slidLengthOf } from '../../systems/bodies/sliding.js';
import { meshSegment, pointsOf, restLengthOf } from '../../systems/bodies/winding.js';
import { contactsOf } from '../../systems/finalize/contact-reports.js';
import { refresh } from '../../systems/prepare/cook.js';
import { applyElementEdits } from '../../systems/prepare/edits.js';
import { catchUp } from '../../systems/prepare/kinematics/faded.js';
import { draw } from '../../systems/render-sync/draw.js';
import { packVectors } from '../../systems/render-sync/pack.js';
import { isLive } from '../../systems/loop/lifecycle.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { lengthToCome, woundMassOf } from '../../systems/solve/winch/rope.js';
import { readBodySettings } from '../definitions/body.js';
import { BillowError } from '../errors.js';
import type { Body, BodySettings, Contact, Marker, Motion, SpringList } from '../types/body.js';
import type { Point, Vec3 } from '../types/geometry.js';
import { integer, parse, refusal, vec3 } from '../validate.js';
import { checkIdle, Handle, inside, pointAt } from './handle.js';
import { addMarker, look, markersOf } from './marker.js';

/** Copies x, y, z out of the list of vectors at `address`, from the world's origin if `inWorld`. */
function copyVectors(
  state: State,
  body: BodyState,
  address: number,
  inWorld: boolean,
  out: Float32Array | undefined,
  call: string,
): Float32Array {
  const length = 3 * body.topology.particleCount;
  if (out !== undefined && !(out instanceof Float32Array && out.length >= length)) {
    throw refusal(call, 'out', `a Float32Array of at least ${length} numbers`, out);
  }
  const result = out ?? new Float32Array(length);
  result.set(packVectors(state, body, address, inWorld));
  return result;
}

export abstract class BodyView extends Handle<BodyState> {
  /** As `inside`, with the record brought up to date. During a tick it is left as the kernels have it. */
  protected current(member: string): [state: State, body: BodyState, call: string] {
    const found = this[inside](member);
    const [state, body] = found;
    if (state.status.ticking) return found;
    applyElementEdits(state);
    refresh(state, body);
    return found;
  }

  /** As `current`, for what reads or moves the particles. */
  protected placed(member: string): [state: State, body: BodyState, call: string] {
    const found = this.current(member);
    catchUp(found[0], found[1]);
    return found;
  }

  #drawn(member: string): [state: State, body: BodyState, call: string] {
    const found = this.placed(member);
    if (found[1].drawing.dirty && !found[0].status.ticking) draw(found[0], found[1]);
    return found;
  }

  get kind(): Body['kind'] {
    return BodyKind[this[inside]('kind')[1].topology.mesh.kind] as Body['kind'];
  }

  get particleCount(): number {
    return this[inside]('particleCount')[1].topology.particleCount;
  }

  get mass(): number {
    const [state, body] = this.current('mass');
    return body.topology.winding ? woundMassOf(state, body) : body.record.particles.totalMass;
  }

  get length(): number {
    const [state, body] = this.current('length');
    return has(body, Has.Rope)
      ? state.tables.Body.restScale[3 * body.slot] * (restLengthOf(body.topology) + lengthToCome(body))
      : 0;
  }

  get asleep(): boolean {
    const [state, { slot }] = this.current('asleep');
    return state.tables.Body.asleep[slot] === 1;
  }

  get settings(): BodySettings {
    const [state, body] = this[inside]('settings');
    return readBodySettings(state.tables, body.slot);
  }

  get revision(): number {
    return this.current('revision')[1].topology.revision;
  }

  particleOf(vertex: number): number {
    const [, { topology }, call] = this[inside]('particleOf');
    const { mesh, winding, triangles } = topology;
    checkIndex(vertex, mesh.particleOfVertex.length, call, 'vertex');
    if (!winding) return mesh.particleOfVertex[vertex];
    const particle = pointsOf(topology).indexOf(vertex);
    if (particle >= 0 || triangles.length === 0) return Math.max(0, particle);
    return triangles.at(vertex <= winding[0].segment ? 0 : triangles.length - 1);
  }

  vertexOf(particle: number): number {
    const [state, { topology }, call] = this[inside]('vertexOf');
    const entity = topology.firstParticle + checkIndex(particle, topology.particleCount, call, 'particle');
    return topology.mesh.vertexOfParticle[state.elements.Particle.source[entity]];
  }

  positions(out?: Float32Array): Float32Array {
    const [state, body, call] = this.placed('positions');
    return copyVectors(state, body, body.record.particles.position, true, out, call);
  }

  restPositions(): Float64Array {
    const [state, body] = this[inside]('restPositions');
    const { mesh, particleCount } = body.topology;
    const rest = vectorsOf(state, body, 'rest');
    return new Float64Array(3 * particleCount).map(
      (_, i) => mesh.center[i % 3] + rest[i + Math.floor(i / 3)],
    );
  }

  velocities(out?: Float32Array): Float32Array {
    const [state, body, call] = this.current('velocities');
    return copyVectors(state, body, body.record.particles.velocity, false, out, call);
  }

  drawnPositions(out?: Float32Array): Float32Array {
    const [state, body, call] = this.#drawn('drawnPositions');
    return copyVectors(state, body, body.record.render.positions, true, out, call);
  }

  drawnNormals(out?: Float32Array): Float32Array {
    const [state, body, call] = this.#drawn('drawnNormals');
    return copyVectors(state, body, body.record.render.normals, false, out, call);
  }

  drawnBounds(): { min: Point; max: Point } {
    const [, { record }] = this.#drawn('drawnBounds');
    const corner = (side: 'lower' | 'upper'): Point => ({
      x: record.particles.originX + record.render[side](0),
      y: record.particles.originY + record.render[side](1),
      z: record.particles.originZ + record.render[side](2),
    });
    return { min: corner('lower'), max: corner('upper') };
  }

  triangles(): Uint32Array {
    const [{ heap }, { record }] = this.current('triangles');
    return heap.u32.slice(
      record.surface.triangles >>> 2,
      (record.surface.triangles >>> 2) + 3 * record.surface.triangleCount,
    );
  }

  tetrahedra(): Uint32Array {
    const [state, body] = this.current('tetrahedra');
    return has(body, Has.SoftBody) ? cellsOf(state, body) : new Uint32Array(0);
  }

  sources(): Uint32Array {
    const { sources, mesh, winding } = this.current('sources')[1].topology;
    return winding ? sources.view().map((source) => meshSegment(mesh, source | 0)) : sources.view().slice();
  }

  springs(): SpringList {
    const [state, body] = this.current('springs');
    const { ends, family } = state.elements.Spring;
    const entities = springsOf(state, body);
    return {
      ends: new Uint32Array(2 * entities.length).map((_, i) => ends[2 * entities[i >> 1] + (i & 1)]),
      families: new Uint8Array(entities.length).map((_, i) => family[entities[i]]),
      restLengths: new Float32Array(entities.length).map((_, i) => slidLengthOf(state, body, entities[i])),
    };
  }

  pinned(): Uint32Array {
    const [{ elements }, { topology }] = this.current('pinned');
    const all = new Uint32Array(topology.particleCount).map((_, particle) => particle);
    return all.filter(
      (particle) =>
        elements.Particle.pinned[topology.firstParticle + particle] === 1 ||
        topology.attachedPins.has(particle),
    );
  }

  pieces(): Uint32Array[] {
    const [state, body] = this.current('pieces');
    return piecesOf(state, body);
  }

  contacts(): Contact[] {
    const [state, body] = this[inside]('contacts');
    return contactsOf(state, body, (other) => isLive(state, other)).map(
      ({ other, point, normal, force }) => ({
        body: body.handle as Body,
        other: state.entities.bySerial.get(other)?.handle as Contact['other'],
        point: pointAt(point),
        normal: pointAt(normal),
        force,
      }),
    );
  }

  addMarker(point: Vec3): Marker {
    const [state, body, call] = this.placed('addMarker');
    const near = parse(vec3, point, call, 'point');
    checkIdle(state, call);
    const place = nearestPlace(state, body, near);
    if (!place) throw new BillowError('invalid-value', `${call}: nothing is left of this body`);
    return addMarker(this, place);
  }

  markers(): Marker[] {
    this[inside]('markers');
    return [...markersOf(this).live.values()].filter(({ alive }) => alive);
  }

  [look](member: string, drawn: boolean): [state: State, body: BodyState, call: string] {
    return drawn ? this.#drawn(member) : this.placed(member);
  }

  motion(): Motion {
    const [state, body] = this.placed('motion');
    const [position, [x, y, z, w], velocity, spin] = motionOf(state, body);
    return {
      position: pointAt(position),
      rotation: { x, y, z, w },
      velocity: pointAt(velocity),
      angularVelocity: pointAt(spin),
    };
  }
}

export function checkIndex(index: number, count: number, call: string, field: string): number {
  // Renderers call this for every vertex, so the schema is built only to word a refusal.
  return Number.isInteger(index) && index >= 0 && index < count
    ? index
    : parse(integer(0, count - 1), index, call, field);
}
