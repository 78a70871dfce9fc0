/** Stores, checks and restores what a body has besides its rows: mesh, structure, motion and pins. */
import { SKIN_FLOATS } from '../../kernels/skin-layout.js';
import type { Thing } from '../../components/things.js';
import { ABSURD, BodyKind, SelfCollision } from '../../components/enums.js';
import type { Placement, RestMesh } from '../../components/topology.js';
import { reserveForTears } from '../../systems/bodies/build.js';
import { refresh } from '../../systems/bodies/cook.js';
import { setOrigin } from '../../systems/bodies/origin.js';
import { setSkinAnchor, skinRows } from '../../systems/integrate/skin.js';
import { Stale } from '../../systems/state.js';
import type { BodyState, State, Triple } from '../../systems/state.js';
import { clothOptions, mergeBodySettings, readBodySettings, softBodyOptions } from '../definitions/body.js';
import { checkSurfaceMesh, checkTetMesh } from '../geometry/check-mesh.js';
import { restCloth, restSolid } from '../geometry/rest/index.js';
import { parse } from '../validate.js';
import type { Quadruple } from '../validate.js';
import { demand } from './container.js';
import type { List, Lists } from './container.js';
import { asInput, checkRange, doublesOf, indicesOf, isUnit, listOf, sameLists } from './lists.js';
import type { Reading, Saved } from './plan.js';
import { sameSettings } from './rows.js';
import { buildStructure, holdsShape, readStructure, shapeOf, storeShape } from './structure.js';
import type { Shape, Structure } from './structure.js';

/** Each body's shape, as of a `topologyRevision`. */
export type ShapeCache = WeakMap<BodyState, Shape & { revision: number }>;

export interface SavedBody {
  /** Today's body, if it was made from the same mesh in the same place. */
  kept: BodyState | undefined;
  mesh: RestMesh;
  placement: Placement;
  structure: Structure;
  sameStructure: boolean;
  sameSettings: boolean;
  motion: Record<'position' | 'velocity' | 'force' | 'start' | 'rested', Float32Array | undefined>;
  pinned: Uint8Array;
  riders: { particles: Uint32Array; anchors: Uint32Array; offsets: Float64Array };
  skin: { anchor: number; rows: Float32Array } | undefined;
}

function cachedShape(state: State, shapes: ShapeCache, body: BodyState): Shape {
  let shape = shapes.get(body);
  if (shape?.revision !== body.topologyRevision)
    shapes.set(body, (shape = { ...shapeOf(state, body), revision: body.topologyRevision }));
  return shape;
}

/** What the body was made from. */
function originals({ topology: { mesh, placement } }: BodyState): [string, List][] {
  return [
    ['mesh.positions', mesh.vertices],
    ['mesh.cells', mesh.inputCells],
    ['mesh.uvs', mesh.uvs ?? new Float32Array(0)],
    ['mesh.columns', Uint32Array.of(mesh.columns)],
    ['placement.position', new Float64Array(placement.position)],
    ['placement.rotation', new Float64Array(placement.rotation)],
    ['placement.velocity', new Float64Array(placement.velocity)],
    ['placement.pins', placement.pins],
  ];
}

/** Views of the heap. The body's record must be current. */
function motionOf({ heap }: State, { record }: BodyState): Record<keyof SavedBody['motion'], Float32Array> {
  const at = (address: number): Float32Array =>
    heap.f32.subarray(address >>> 2, (address >>> 2) + 4 * record.particles.count);
  return {
    position: at(record.particles.position),
    velocity: at(record.particles.velocity),
    force: at(record.particles.force),
    start: at(record.particles.start),
    rested: at(record.sleep.positions),
  };
}

function pinsOf({ elements }: State, { topology }: BodyState): Uint8Array {
  return elements.Particle.pinned.subarray(
    topology.firstParticle,
    topology.firstParticle + topology.particleCount,
  );
}

/** The body's record must be current. Some of the lists are views of the heap. */
export function storeBody(
  state: State,
  shapes: ShapeCache,
  body: BodyState,
  placeOf: (thing: Thing) => number,
): Lists {
  const lists: Lists = new Map(originals(body));
  storeShape(lists, cachedShape(state, shapes, body));
  for (const [name, vectors] of Object.entries(motionOf(state, body))) lists.set(`Particle.${name}`, vectors);
  if (!state.kernels.hasForce(body.record.address)) lists.delete('Particle.force');
  if (!(state.tables.Body.stillTime[body.slot] > 0)) lists.delete('Particle.rested');
  const { skinAnchor } = body.topology;
  if (skinAnchor)
    lists.set('skin.anchor', Uint32Array.of(placeOf(skinAnchor))).set('skin.points', skinRows(state, body));
  const riders = [...body.topology.riders.values()];
  return lists
    .set('Particle.pinned', pinsOf(state, body))
    .set('riders.particles', Uint32Array.from(body.topology.riders.keys()))
    .set('riders.anchors', new Uint32Array(riders.map(({ anchor }) => placeOf(anchor))))
    .set('riders.offsets', new Float64Array(riders.flatMap(({ offset }) => offset)));
}

/** Cooks the mesh again, as `addCloth` or `addSoftBody` did. */
function readMesh(lists: Lists, isCloth: boolean): RestMesh {
  const positions = listOf(lists, 'mesh.positions', Float64Array);
  const cells = listOf(lists, 'mesh.cells', Uint32Array);
  if (!isCloth)
    return restSolid(checkTetMesh({ positions, tetrahedra: cells }, 'restore', 'mesh'), 'restore');
  const uvs = listOf(lists, 'mesh.uvs', Float32Array);
  const [columns] = listOf(lists, 'mesh.columns', Uint32Array, 1);
  const points = columns > 0 ? [columns, positions.length / 3 / columns] : undefined;
  const mesh = { positions, indices: cells, uvs: uvs.length > 0 ? uvs : undefined, points };
  return restCloth(checkSurfaceMesh(mesh, 'restore', 'mesh'), 'restore');
}

function readPlacement(lists: Lists, mesh: RestMesh): Placement {
  const rotation = doublesOf(lists, 'placement.rotation', 4);
  demand(isUnit(rotation, 0, 4), 'placement.rotation is not of unit length');
  return {
    position: [...doublesOf(lists, 'placement.position', 3, 1e9)] as Triple,
    rotation: [...rotation] as Quadruple,
    velocity: [...doublesOf(lists, 'placement.velocity', 3, 1e4)] as Triple,
    pins: indicesOf(lists, 'placement.pins', mesh.vertexOfParticle.length).slice(),
  };
}

function readVectors(lists: Lists, name: string, count: number): Float32Array {
  const vectors = listOf(lists, name, Float32Array, 4 * count);
  let sound = lists.has(name);
  for (let i = 0; i < vectors.length && sound; i += 4) {
    const size = Math.abs(vectors[i]) + Math.abs(vectors[i + 1]) + Math.abs(vectors[i + 2]);
    sound = size < 3 * ABSURD && vectors[i + 3] === 0;
  }
  demand(sound, `${name} is missing or out of range`);
  return vectors;
}

function readRiders({ kinds }: Reading, lists: Lists, pinned: Uint8Array): SavedBody['riders'] {
  const particles = indicesOf(lists, 'riders.particles', pinned.length);
  const anchors = indicesOf(lists, 'riders.anchors', kinds.length, particles.length);
  demand(
    particles.every((particle) => pinned[particle]),
    'riders.particles has one that is not pinned',
  );
  demand(
    anchors.every((place) => kinds[place] === 'anchor' || kinds[place] === 'collider'),
    'riders.anchors has one that is no anchor',
  );
  return { particles, anchors, offsets: doublesOf(lists, 'riders.offsets', 3 * particles.length) };
}

function readSkin({ kinds }: Reading, lists: Lists, mesh: RestMesh): SavedBody['skin'] {
  if (!lists.has('skin.anchor')) return undefined;
  const [anchor] = listOf(lists, 'skin.anchor', Uint32Array, 1);
  demand(kinds[anchor] === 'anchor' || kinds[anchor] === 'collider', 'skin.anchor is no anchor');
  return {
    anchor,
    rows: readVectors(lists, 'skin.points', (SKIN_FLOATS / 4) * mesh.vertexOfParticle.length),
  };
}

function checkSettings({ state, tables, settings }: Reading, slot: number, mesh: RestMesh): void {
  demand(tables.Body.selfCollision[slot] in SelfCollision, 'Body.selfCollision is unknown');
  const read = readBodySettings({ ...state, tables }, { slot } as BodyState);
  parse(mesh.corners === 3 ? clothOptions : softBodyOptions, read, 'restore');
  const { forceSprings, pressure, tethers } = tables.Body;
  demand(
    mesh.corners === 3 || !(forceSprings[slot] || pressure[slot] || tethers[slot]),
    'a soft body has settings of cloth',
  );
  mergeBodySettings(read, {}, mesh, settings, 'restore');
}

export function readBody(reading: Reading, { slot, lists, today }: Saved): SavedBody {
  const { state, tables, shapes } = reading;
  const kind = tables.Body.kind[slot];
  demand(kind === BodyKind.cloth || kind === BodyKind.softBody, 'Body.kind is unknown');
  const body = today as BodyState | undefined;
  const isSame = (candidate: BodyState): boolean =>
    state.tables.Body.kind[candidate.slot] === kind &&
    originals(candidate).every(([name, list]) => sameLists(list, lists.get(name)));
  const kept = body && isSame(body) ? body : undefined;
  const mesh = kept?.topology.mesh ?? asInput(() => readMesh(lists, kind === BodyKind.cloth));
  const shape = kept && cachedShape(state, shapes, kept);
  const sameStructure = shape !== undefined && holdsShape(lists, shape);
  const structure = sameStructure ? shape.structure : readStructure(lists, mesh);
  const same =
    kept &&
    reading.sameSettings &&
    sameSettings(state.tables, kept.slot, tables, slot, ['Body', 'Material', 'Filter']);
  if (!same) asInput(() => checkSettings(reading, slot, mesh));

  const count = structure.particleSources.length;
  const pinned = checkRange(listOf(lists, 'Particle.pinned', Uint8Array, count), 'Particle.pinned', 0, 1);
  return {
    kept,
    mesh,
    placement: kept?.topology.placement ?? readPlacement(lists, mesh),
    structure,
    sameStructure,
    sameSettings: same === true,
    motion: {
      position: readVectors(lists, 'Particle.position', count),
      velocity: readVectors(lists, 'Particle.velocity', count),
      start: readVectors(lists, 'Particle.start', count),
      rested: readVectors(
        lists,
        lists.has('Particle.rested') ? 'Particle.rested' : 'Particle.position',
        count,
      ),
      // A game may leave any force at all: the next tick deals with one that is not finite.
      force: lists.has('Particle.force')
        ? listOf(lists, 'Particle.force', Float32Array, 4 * count)
        : undefined,
    },
    pinned,
    riders: readRiders(reading, lists, pinned),
    skin: readSkin(reading, lists, mesh),
  };
}

/** The body's rows must be restored already. `things` are the restored ones, in the snapshot's order. */
export function restoreBody(state: State, body: BodyState, saved: SavedBody, things: readonly Thing[]): void {
  reserveForTears(state, body);
  if (!saved.sameStructure) buildStructure(state, body, saved.structure);
  const pins = pinsOf(state, body);
  if (!saved.sameSettings || !sameLists(pins, saved.pinned)) body.stale = Math.max(body.stale, Stale.weights);
  pins.set(saved.pinned);
  const { riders } = body.topology;
  const { particles, anchors, offsets } = saved.riders;
  riders.clear();
  particles.forEach((particle, i) =>
    riders.set(particle, {
      anchor: things[anchors[i]],
      offset: [offsets[3 * i], offsets[3 * i + 1], offsets[3 * i + 2]],
    }),
  );
  setSkinAnchor(body, saved.skin && things[saved.skin.anchor]);
  if (saved.skin) skinRows(state, body).set(saved.skin.rows);
  const { position } = state.tables.Transform;
  setOrigin(state, body, position[3 * body.slot], position[3 * body.slot + 1], position[3 * body.slot + 2]);
  refresh(state, body);
  for (const [name, vectors] of Object.entries(motionOf(state, body))) {
    const values = saved.motion[name as keyof SavedBody['motion']];
    if (values) vectors.set(values);
    else vectors.fill(0);
  }
  state.kernels.measure(body.record.address);
  body.redraw = true;
}
