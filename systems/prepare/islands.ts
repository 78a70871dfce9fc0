/**
 * Groups the bodies that are joined or may touch. An island takes all its substeps in a row, while its data are in the cache, and
 * shares nothing that it writes with any other.
 */
import { findRoot, resetSets, union } from '../../components/math/union-find.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import { IslandRecord } from '../../kernels/generated/records.js';
import { maySleep, putToSleep } from '../finalize/sleep.js';
import { ENABLED_BODIES } from '../runtime/queries.js';
import type { BodyState, ColliderState, Island } from '../runtime/records.js';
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

/** Fills the union-find over the bodies and joints. A set's root is its oldest body, whatever the order of the unions. */
export function joinNeighbours({ islands, entities, joints }: State): void {
  const bodies = entities.query(ENABLED_BODIES);
  const count = bodies.length + joints.list.length;
  if (islands.parents.length < count) islands.parents = new Uint32Array(2 * count);
  const parents = resetSets(islands.parents, count);
  let lastNear: Map<ColliderState, BodyState> | undefined;
  for (let i = 0; i < bodies.length; i++) bodies[i].index = i;
  for (const body of bodies) {
    for (const other of body.nearBodies) union(parents, body.index, other.index);
    for (const collider of body.nearColliders) {
      if (!isDynamic(collider)) continue;
      if (collider.jointCount > 0) union(parents, body.index, collider.jointNode);
      lastNear ??= new Map();
      union(parents, body.index, (lastNear.get(collider) ?? body).index);
      lastNear.set(collider, body);
    }
  }
  for (const { ends, node } of joints.list) {
    for (const { entity } of ends) {
      if (has(entity, Has.Body)) union(parents, node, (entity as BodyState).index);
      else if (isDynamic(entity)) union(parents, node, (entity as ColliderState).jointNode);
    }
  }
}

/** Joints that reach no body get an island of their own, which never sleeps. */
function assignJoints(state: State, bodies: readonly BodyState[]): void {
  const { islands, joints, scheduling, settings } = state;
  for (const joint of joints.list) {
    const root = findRoot(islands.parents, joint.node);
    if (root === joint.node && !scheduling.settling) {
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
  const bodies = state.entities.query(ENABLED_BODIES);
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
