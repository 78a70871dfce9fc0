/**
 * Groups the bodies that may touch. An island takes all its substeps in a row, while its data are in the cache, and
 * shares nothing that it writes with any other.
 */
import { IslandRecord } from '../kernels/generated/records.js';
import { isFree } from './integrate/anchors.js';
import { maySleep, putToSleep } from './sleep.js';
import type { BodyState, ColliderState, Island, State } from './state.js';

function leaderOf(body: BodyState): BodyState {
  let leader = body;
  while (leader.leader) leader = leader.leader;
  if (leader !== body) body.leader = leader;
  return leader;
}

/** The oldest body leads, so the result does not depend on the order of the joins. */
function join(a: BodyState, b: BodyState): void {
  const first = leaderOf(a);
  const second = leaderOf(b);
  if (first.serial < second.serial) second.leader = first;
  else if (first !== second) first.leader = second;
}

function emptyIsland({ spareIslands, heap, settings }: State): Island {
  const island = spareIslands.pop() ?? {
    record: new IslandRecord(heap, heap.allocate(IslandRecord.BYTES)),
    bodies: [],
    substeps: 0,
  };
  island.substeps = settings.substeps;
  return island;
}

function recycle(state: State, island: Island): void {
  for (let body = island.bodies.pop(); body; body = island.bodies.pop()) body.island = undefined;
  state.spareIslands.push(island);
}

function joinNeighbours(state: State): void {
  let touching: Map<ColliderState, BodyState> | undefined;
  for (const body of state.bodies) body.leader = undefined;
  for (const body of state.bodies) {
    for (const other of body.nearBodies) join(body, other);
    for (const collider of body.nearColliders) {
      if (!isFree(state, collider)) continue;
      touching ??= new Map();
      join(body, touching.get(collider) ?? body);
      touching.set(collider, body);
    }
  }
}

function writeIsland({ heap }: State, { record, bodies }: Island): void {
  record.bodyCount = bodies.length;
  record.bodies = heap.reserve(record.bodies, 4 * bodies.length, record.address);
  for (let i = 0; i < bodies.length; i++) heap.u32[(record.bodies >>> 2) + i] = bodies[i].record.address;
}

/** Fills `state.islands` and `state.awake`, and puts to sleep the islands whose bodies are all still. */
export function formIslands(state: State): void {
  const { islands, awake } = state;
  const { Body } = state.tables;
  for (let island = islands.pop(); island; island = islands.pop()) recycle(state, island);
  joinNeighbours(state);
  // An island starts only with a body that is not ready to sleep, so sleepers cost next to nothing.
  for (const body of state.bodies) {
    const leader = leaderOf(body);
    if (Body.enabled[body.slot] && !leader.island && !maySleep(state, body))
      islands.push((leader.island = emptyIsland(state)));
  }
  let count = 0;
  for (const body of state.bodies) {
    if (!Body.enabled[body.slot]) continue;
    body.island = leaderOf(body).island;
    if (body.island) {
      body.island.bodies.push(body);
      Body.asleep[body.slot] = 0;
      awake[count++] = body;
    } else if (!Body.asleep[body.slot]) {
      putToSleep(state, body);
    }
  }
  awake.length = count;
  for (const island of islands) writeIsland(state, island);
}
