/**
 * Groups the bodies that are joined or may touch. An island takes all its substeps in a row, while its data are in the cache, and
 * shares nothing that it writes with any other.
 */
import { findRoot, resetSets, union } from '../../components/math/union-find.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import { IslandRecord } from '../../kernels/generated/records.js';
import { maySleep, putToSleep } from '../finalize/sleep.js';
import { DYNAMIC_COLLIDERS, TICKING_BODIES } from '../runtime/queries.js';
import type { BodyState, ColliderState, Island, Joint } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { baseSubsteps } from './substeps.js';

function emptyIsland({ islands, heap }: State): Island {
  const island = islands.spare.pop() ?? {
    record: new IslandRecord(heap, heap.allocate(IslandRecord.BYTES)),
    bodies: [],
    substeps: 0,
  };
  island.substeps = 0;
  return island;
}

function recycle(state: State, island: Island): void {
  for (let body = island.bodies.pop(); body; body = island.bodies.pop()) body.island = undefined;
  state.islands.spare.push(island);
}

/** Unites the dynamic colliders that may touch, and gives each the first of its group. Their nodes start at `offset`. */
function groupColliders(parents: Uint32Array, dynamics: readonly ColliderState[], offset: number): void {
  for (let i = 0; i < dynamics.length; i++) dynamics[i].node = offset + i;
  for (const { node, nearColliders } of dynamics)
    for (const other of nearColliders) if (isDynamic(other)) union(parents, node, other.node);
  for (const collider of dynamics) {
    collider.groupSize = 0;
    collider.first = dynamics[findRoot(parents, collider.node) - offset];
    collider.first.groupSize++;
  }
}

/**
 * Fills the union-find over the bodies, the joints and the dynamic colliders, in that order. A set's root is its oldest body
 * if it has one, whatever the order of the unions.
 */
export function joinNeighbours({ islands, entities, joints }: State): void {
  const bodies = entities.query(TICKING_BODIES);
  const dynamics = entities.query(DYNAMIC_COLLIDERS);
  const count = bodies.length + joints.list.length + dynamics.length;
  if (islands.parents.length < count) islands.parents = new Uint32Array(2 * count);
  const parents = resetSets(islands.parents, count);
  groupColliders(parents, dynamics, count - dynamics.length);
  for (let i = 0; i < bodies.length; i++) bodies[i].index = i;
  for (const body of bodies) {
    for (const other of body.nearBodies) union(parents, body.index, other.index);
    for (const collider of body.nearColliders)
      if (isDynamic(collider)) union(parents, body.index, collider.node);
  }
  for (const { ends, node } of joints.list) {
    for (const { entity } of ends) {
      if (has(entity, Has.Body)) union(parents, node, (entity as BodyState).index);
      else if (isDynamic(entity)) union(parents, node, (entity as ColliderState).node);
    }
  }
}

/** The body or the joint whose island a dynamic collider shares. None if its group is near no body and has no joint. */
export function hostOf(
  { islands, entities, joints }: State,
  { node }: ColliderState,
): BodyState | Joint | undefined {
  const bodies = entities.query(TICKING_BODIES);
  const root = findRoot(islands.parents, node);
  if (root < bodies.length) return bodies[root];
  return root - bodies.length < joints.list.length ? joints.list[root - bodies.length] : undefined;
}

/** Joints that reach no body get an island of their own, which never sleeps. */
function assignJoints(state: State, bodies: readonly BodyState[]): void {
  const { islands, joints, scheduling, settings } = state;
  for (const joint of joints.list) {
    const root = findRoot(islands.parents, joint.node);
    // While settling, only the weights that take part are dynamic.
    const moves = !scheduling.settling || joint.ends.some(({ entity }) => isDynamic(entity));
    if (root === joint.node && moves) {
      islands.awake.push((joint.island = emptyIsland(state)));
      joint.island.substeps = settings.substeps;
    }
    joint.island = (root < bodies.length ? bodies[root] : joints.list[root - bodies.length]).island;
  }
}

function writeIsland({ heap }: State, { record, bodies }: Island): void {
  if (bodies.length > record.bodyCount)
    record.bodies = heap.reserve(record.bodies, 4 * bodies.length, record.address);
  record.bodyCount = bodies.length;
  for (let i = 0; i < bodies.length; i++) heap.u32[(record.bodies >>> 2) + i] = bodies[i].record.address;
}

/** Lists the awake islands and their bodies, and puts to sleep the islands whose bodies are all still. */
export function formIslands(state: State): void {
  const { awake, awakeBodies } = state.islands;
  const { Body } = state.tables;
  const { settling } = state.scheduling;
  const bodies = state.entities.query(TICKING_BODIES);
  for (let island = awake.pop(); island; island = awake.pop()) recycle(state, island);
  const { parents } = state.islands;
  // Only a body that is not ready to sleep starts an island, so sleeping bodies cost almost nothing.
  for (const body of bodies) {
    if (settling && !settling.has(body)) continue;
    const root = bodies[findRoot(parents, body.index)];
    if (!root.island && !maySleep(state, body)) awake.push((root.island = emptyIsland(state)));
  }
  let count = 0;
  for (const body of bodies) {
    body.island = bodies[findRoot(parents, body.index)].island;
    if (body.island) {
      body.island.bodies.push(body);
      body.island.substeps = Math.max(body.island.substeps, baseSubsteps(state, body));
      Body.asleep[body.slot] = 0;
      awakeBodies[count++] = body;
      settling?.add(body);
    } else if (!Body.asleep[body.slot] && (!settling || settling.has(body))) {
      putToSleep(state, body);
    }
  }
  awakeBodies.length = count;
  assignJoints(state, bodies);
  for (const island of awake) writeIsland(state, island);
}
