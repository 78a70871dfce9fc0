/** Makes a body's entity, and its elements from its rest mesh. */
import { rotate } from '../../components/math/quaternion.js';
import type { Triple } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import { IndexList } from '../../components/storage/index-list.js';
import type { Store } from '../../components/storage/store.js';
import { has, Has } from '../../components/tags.js';
import type { Placement, RestMesh } from '../../components/topology.js';
import { BodyRecord } from '../../kernels/generated/records.js';
import { addWorldEntity } from '../runtime/host-world.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { releaseElements, reserveParticles } from './elements.js';
import { leaveOutFamilies } from './families.js';
import { saveStartPositions, setOrigin } from './origin.js';
import { pinParticles } from './pins.js';

/** A tearable body keeps this fraction of spare particle ids, so that a tear seldom has to move them all. */
const SPARE_FOR_TEARS = 0.25;

function writeScales({ heap }: State, { particles, address }: BodyRecord, scales: Float32Array): void {
  particles.leastStiffnessScale = scales.reduce(
    (least, scale, i) => (i % 2 ? Math.min(least, scale) : least),
    scales[1] ?? 1,
  );
  if (scales.length === 0) return;
  const list = heap.allocate(scales.byteLength, address);
  heap.f32.set(scales, (particles.scales = list) >>> 2);
}

/** Adds a body with no elements and zeroed settings. */
export function addBody(state: State, mesh: RestMesh, placement: Placement): BodyState {
  const { heap } = state;
  const record = new BodyRecord(heap, heap.allocate(BodyRecord.BYTES));
  writeScales(state, record, placement.scales);
  const list = (): IndexList => new IndexList(heap, record.address);
  return addWorldEntity(state, 'body', (identity) => {
    const body: BodyState = {
      topology: {
        revision: 0,
        builtRevision: -1,
        mesh,
        placement,
        firstParticle: 0,
        particleCount: 0,
        particleCapacity: 0,
        springs: list(),
        leftOut: 0,
        tetrahedra: list(),
        triangles: list(),
        sources: list(),
        attachedPins: new Map(),
      },

      record,
      cooking: {
        stale: Stale.surface,
        deferred: Stale.nothing,
        columnMoves: 0,
        eases: true,
        restScale: [1, 1, 1],
        scaledRest: 0,
        topology: undefined,
        past: undefined,
        crackRevision: -1,
        laid: undefined,
      },
      drawing: { dirty: true, count: 0, packed: new Float32Array(0) },
      checked: false,
      box: new Float64Array(6),
      nearColliders: [],
      nearBodies: [],
      index: 0,
      jointHash: 0,
      island: undefined,
      ...identity,
    };
    state.tables.Transform.rotation[4 * body.slot + 3] = 1;
    state.tables.Body.easedScale.fill(1, 3 * body.slot, 3 * body.slot + 3);

    return body;
  });
}

function particlesToReserve(body: BodyState): number {
  const spare = has(body, Has.Tearable) ? SPARE_FOR_TEARS : 0;
  return Math.ceil(body.topology.mesh.vertexOfParticle.length * (1 + spare));
}

/** Makes room for the particles that tears will add, if the body can tear. */
export function reserveForTears(state: State, body: BodyState): void {
  reserveParticles(state, body, particlesToReserve(body));
}

function buildParticles(state: State, body: BodyState): void {
  const { topology } = body;
  const { elements } = state;
  reserveForTears(state, body);
  topology.particleCount = topology.mesh.vertexOfParticle.length;
  const { Particle } = elements;
  state.tables.Body.areaChange[body.slot] = 0;
  Particle.rest.set(topology.mesh.rest, 4 * topology.firstParticle);
  for (let p = 0; p < topology.particleCount; p++) Particle.source[topology.firstParticle + p] = p;
}

/** Gives a body's particles the positions, velocity and pins that it was created with. */
export function placeAtStart(state: State, body: BodyState): void {
  const { mesh, placement, firstParticle, particleCount } = body.topology;
  const { position, velocity } = state.elements.Particle;
  const { rest } = mesh;
  const turned = [0, 0, 0];
  rotate(turned, placement.rotation, 0, ...mesh.center);
  setOrigin(state, body, ...(placement.position.map((part, k) => part + turned[k]) as Triple));
  const start = 4 * firstParticle;
  position.set(rest, start);
  velocity.fill(0, start, start + 4 * particleCount);
  const isPlain =
    placement.rotation[3] === 1 && ![...placement.rotation.slice(0, 3), ...placement.velocity].some(Boolean);
  for (let at = 0; at < 4 * particleCount && !isPlain; at += 4) {
    rotate(turned, placement.rotation, 0, rest[at], rest[at + 1], rest[at + 2]);
    for (let k = 0; k < 3; k++) {
      position[start + at + k] = turned[k];
      velocity[start + at + k] = placement.velocity[k];
    }
  }
  saveStartPositions(state, body);
  pinParticles(state, body, placement.pins, undefined);
}

/** Reserves consecutive ids, lists them, and returns the first. */
function reserveRun(store: Store, list: IndexList, count: number): number {
  // The list gets its room first, so that no entity is left unlisted should the memory run out.
  list.reserve(count);
  const first = count > 0 ? store.reserve(count) : 0;
  list.resize(count);
  const entities = list.view();
  for (let i = 0; i < count; i++) entities[i] = first + i;
  return first;
}

/** The distance between each pair of `ends`. */
function lengthsOf(rest: Float32Array, ends: Uint32Array): Float32Array {
  const lengths = new Float32Array(ends.length / 2);
  for (let i = 0; i < lengths.length; i++) {
    const a = 4 * ends[2 * i];
    const b = 4 * ends[2 * i + 1];
    const x = rest[a] - rest[b];
    const y = rest[a + 1] - rest[b + 1];
    const z = rest[a + 2] - rest[b + 2];
    lengths[i] = Math.sqrt(x * x + y * y + z * z);
  }
  return lengths;
}

function runsOf(families: Uint8Array): number[] {
  const starts = [];
  for (let i = 0; i < families.length; i++) if (i === 0 || families[i] !== families[i - 1]) starts.push(i);
  return [...starts, families.length];
}

function buildSprings(state: State, body: BodyState): void {
  const { elements } = state;
  const { springs, leftOut, mesh } = body.topology;
  const { ends, families, weights } = mesh.springs;
  const count = families.length;
  const first = reserveRun(elements.springs, springs, count);
  const { Spring } = elements;
  Spring.ends.set(ends, 2 * first);
  Spring.family.set(families, first);
  Spring.weight.set(weights, first);
  Spring.restLength.set((mesh.springs.restLengths ??= lengthsOf(mesh.rest, ends)), first);
  Spring.tension.fill(0, first, first + count);
  Spring.extension.fill(0, first, first + count);
  const runs = (mesh.springs.runs ??= runsOf(families));
  for (let i = 1; i < runs.length; i++)
    if (!((leftOut >> families[runs[i - 1]]) & 1))
      elements.springs.add(first + runs[i - 1], body.id, runs[i] - runs[i - 1]);
}

/** Gives a body the elements it was created with, in place of any that it has. */
export function buildElements(state: State, body: BodyState): void {
  const { topology } = body;
  const { mesh } = topology;
  const { elements } = state;
  releaseElements(state, body);
  const tetrahedronCount = has(body, Has.SoftBody) ? mesh.sources.length : 0;
  leaveOutFamilies(state, body);
  buildParticles(state, body);
  placeAtStart(state, body);
  elements.particles.add(topology.firstParticle, body.id, topology.particleCount);
  buildSprings(state, body);
  const first = reserveRun(elements.tetrahedra, topology.tetrahedra, tetrahedronCount);
  if (tetrahedronCount > 0) elements.Tetrahedron.corners.set(mesh.cells, 4 * first);
  elements.tetrahedra.add(first, body.id, tetrahedronCount);
  topology.triangles.assign(has(body, Has.SoftBody) ? [] : mesh.cells);
  topology.sources.assign(mesh.sources);
  topology.builtRevision = topology.revision;
  if (has(body, Has.Tearable)) elements.prepareToAdd();
}
