/** Adds and removes a body's particles, springs and cells. Each change marks the body for cooking. */
import { minus, norm, tripleAt } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import type { IndexList } from '../../components/storage/index-list.js';
import type { Store } from '../../components/storage/store.js';
import { has, Has } from '../../components/tags.js';
import { isAsBuilt } from '../../components/topology.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { syncSpringEntity } from './families.js';
import { springSupportTest } from './spans.js';
import { storeSpringState } from './solver-state.js';
import { invalidate } from './stale.js';
import { linkStatesOf } from './traced-threads.js';

const VECTOR_BYTES = 16;

/**
 * Rebuilds a body's particles, and keeps the game's components on them. Each gets those of the old particle with its
 * index, if that has the same source, or else those of the first that has.
 */
export function keepingComponents({ elements }: State, { topology }: BodyState, rebuild: () => void): void {
  const sourcesNow = (): Uint32Array =>
    elements.Particle.source.slice(topology.firstParticle, topology.firstParticle + topology.particleCount);
  const give = elements.exposed?.note(topology.firstParticle, topology.particleCount);
  if (!give) return rebuild();
  const before = sourcesNow();
  const firstOf: number[] = [];
  before.forEach((source, p) => (firstOf[source] ??= p));
  rebuild();
  sourcesNow().forEach((source, p) =>
    give(before[p] === source ? p : firstOf[source], topology.firstParticle + p),
  );
}

/** Makes room for `count` particles. Their entities change if they must move; their indices never do. */
export function reserveParticles(state: State, body: BodyState, count: number): void {
  const { topology, record } = body;
  if (count <= topology.particleCapacity) return;
  const { elements, heap } = state;
  const capacity = 4 * Math.ceil(count / 4);
  record.particles.start = heap.reserve(record.particles.start, capacity * VECTOR_BYTES, record.address);
  const { particles } = elements;
  const first = particles.reserve(capacity);
  keepingComponents(state, body, () => {
    particles.copy(topology.firstParticle, first, topology.particleCount);
    // One that the game has removed stays removed.
    for (let p = 0; p < topology.particleCount; p++)
      if (particles.has(topology.firstParticle + p)) particles.add(first + p, body.id);
    if (topology.particleCapacity > 0) particles.release(topology.firstParticle, topology.particleCapacity);
    topology.firstParticle = first;
    topology.particleCapacity = capacity;
  });
  invalidate(state, body, Stale.surface);
}

/** Appends a copy of a particle, with its pin and the game's components, and returns its index. It is in no cell yet. */
export function copyParticle(state: State, body: BodyState, original: number): number {
  const { topology, record } = body;
  const { elements } = state;
  const copy = topology.particleCount;
  if (copy === topology.particleCapacity) reserveParticles(state, body, Math.ceil(1.5 * copy));
  topology.particleCount++;
  elements.particles.copy(topology.firstParticle + original, topology.firstParticle + copy, 1);
  elements.particles.add(topology.firstParticle + copy, body.id);
  elements.exposed?.note(topology.firstParticle + original, 1)?.(0, topology.firstParticle + copy);
  const start = record.particles.start + original * VECTOR_BYTES;
  state.heap.u8.copyWithin(record.particles.start + copy * VECTOR_BYTES, start, start + VECTOR_BYTES);
  const pin = topology.attachedPins.get(original);
  if (pin) topology.attachedPins.set(copy, pin);
  invalidate(state, body, Stale.surface);
  return copy;
}

/** The distance between two particles at rest, with `restScale`, in m. */
export function restLengthOf(
  { elements, tables }: State,
  { topology, slot }: BodyState,
  a: number,
  b: number,
): number {
  const { rest } = elements.Particle;
  let squared = 0;
  for (let k = 0; k < 3; k++) {
    const gap = rest[4 * (topology.firstParticle + a) + k] - rest[4 * (topology.firstParticle + b) + k];
    const scaled = gap * tables.Body.easedScale[3 * slot + k];
    squared += scaled * scaled;
  }
  return Math.sqrt(squared);
}

/** Takes a spring's rest length and extension from its particles, so that its damper sees no sudden stretch. */
export function measureSpring(state: State, body: BodyState, spring: number): void {
  const { Particle, Spring } = state.elements;
  const [a, b] = [Spring.ends[2 * spring], Spring.ends[2 * spring + 1]];
  const first = 4 * body.topology.firstParticle;
  const span = minus(tripleAt(Particle.position, first + 4 * a), tripleAt(Particle.position, first + 4 * b));
  Spring.restLength[spring] = restLengthOf(state, body, a, b);
  Spring.extension[spring] = norm(span) - Spring.restLength[spring];
}

/** Writes a spring between two particles, at rest where the mesh is, at a reserved id. The caller lists it and adds its entity. */
export function writeSpring(
  state: State,
  body: BodyState,
  entity: number,
  a: number,
  b: number,
  family: number,
  weight: number,
): void {
  const { Spring } = state.elements;
  Spring.ends[2 * entity] = a;
  Spring.ends[2 * entity + 1] = b;
  Spring.restLength[entity] = restLengthOf(state, body, a, b);
  Spring.family[entity] = family;
  Spring.weight[entity] = weight;
  Spring.tension[entity] = Spring.extension[entity] = 0;
}

/** Adds a spring, and returns its entity. */
export function addSpring(
  state: State,
  body: BodyState,
  a: number,
  b: number,
  family: number,
  weight: number,
): number {
  const entity = state.elements.springs.reserve(1);
  writeSpring(state, body, entity, a, b, family, weight);
  syncSpringEntity(state, body, entity);
  measureSpring(state, body, entity);
  body.topology.springs.push(entity);
  invalidate(state, body, Stale.surface);
  return entity;
}

/** Ids mostly come in long runs, and are much quicker to give back that way. */
function releaseRuns(store: Store, ids: ArrayLike<number>): void {
  for (let i = 0, run = 1; i < ids.length; i += run) {
    for (run = 1; i + run < ids.length && ids[i + run] === ids[i] + run;) run++;
    store.release(ids[i], run);
  }
}

function removeListed(
  store: Store,
  list: IndexList,
  shouldRemove: (entity: number, index: number) => boolean,
): void {
  const entities = list.view();
  const gone: number[] = [];
  list.keep((index) => !shouldRemove(entities[index], index) || gone.push(entities[index]) < 0);
  releaseRuns(store, gone);
}

export function removeSprings(
  state: State,
  body: BodyState,
  shouldRemove: (entity: number) => boolean,
): void {
  storeSpringState(state, body);
  removeListed(state.elements.springs, body.topology.springs, shouldRemove);
  invalidate(state, body, Stale.surface);
}

/** A copy of the current segments, triangles or tetrahedra, in particle indices. */
export function cellsOf(state: State, body: BodyState): Uint32Array {
  const { topology } = body;
  if (!has(body, Has.SoftBody)) return topology.triangles.view().slice();
  const { corners } = state.elements.Tetrahedron;
  const entities = topology.tetrahedra.view();
  const cells = new Uint32Array(4 * entities.length);
  for (let i = 0; i < cells.length; i++) cells[i] = corners[4 * entities[i >> 2] + (i & 3)];
  return cells;
}

/** Has the strokes that are under way forget a body, whose cells are about to change. */
export function forgetIncisions({ strokes }: State, body: BodyState): void {
  for (const { incisions } of strokes) incisions.delete(body);
}

/** Removes the cells that fail the test, the springs that would then span a gap, and the pins that are in none. */
export function keepCells(
  state: State,
  body: BodyState,
  test: (corners: Uint32Array, cell: number) => boolean,
): void {
  const { topology } = body;
  const stride = topology.mesh.cellStride;
  const cells = cellsOf(state, body);
  const used = new Uint8Array(topology.particleCount);
  const kept = Array.from({ length: cells.length / stride }, (_, cell) => {
    const corners = cells.subarray(cell * stride, (cell + 1) * stride);
    if (!test(corners, cell)) return false;
    for (const particle of corners) used[particle] = 1;
    return true;
  });
  if (kept.includes(false)) forgetIncisions(state, body);
  topology.sources.keep((cell) => kept[cell]);
  topology.triangles.keep((cell) => kept[cell], stride);
  removeListed(state.elements.tetrahedra, topology.tetrahedra, (_, cell) => !kept[cell]);
  const { Particle, Spring } = state.elements;
  const isHeld = springSupportTest(cells, stride, kept, topology.particleCount);
  removeSprings(
    state,
    body,
    (spring) => !isHeld(Spring.ends[2 * spring], Spring.ends[2 * spring + 1], Spring.family[spring]),
  );
  used.forEach((isUsed, particle) => {
    if (isUsed) return;
    Particle.pinned[topology.firstParticle + particle] = 0;
    topology.attachedPins.delete(particle);
  });
}

/** Removes every element of a body. */
export function releaseElements(state: State, body: BodyState): void {
  const { topology, record } = body;
  forgetIncisions(state, body);
  record.constraints.holdsState = false;
  record.constraints.yielded = 0;
  linkStatesOf(state, body).fill(0);
  // The springs that it was built with are one run.
  if (isAsBuilt(topology) && !topology.winding && topology.springs.length > 0) {
    const { length } = topology.springs;
    topology.springs.length = 0;
    state.elements.springs.release(topology.springs.at(0), length);
  }
  record.solid.hasHistory = false;
  record.solid.energy = 0;
  for (const kind of ['springs', 'tetrahedra'] as const) {
    const ids = topology[kind].view().slice();
    topology[kind].length = 0;
    releaseRuns(state.elements[kind], ids);
  }
  if (topology.particleCapacity > 0)
    state.elements.particles.release(topology.firstParticle, topology.particleCapacity);
  topology.particleCount = topology.particleCapacity = 0;
  topology.attachedPins.clear();
}
