/** The broad phase: finds what each body may touch in this tick, by sweep and prune along x and in trees of what stands still. */
import { Mirror } from '../../components/collider.js';
import { Shape } from '../../components/enums.js';
import { rotate } from '../../components/math/quaternion.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import { MAX_CHAINED_HITS } from '../../kernels/tolerances/prepare.js';
import { rouse } from '../bodies/dormancy.js';
import { ACTIVE_COLLIDERS, DORMANT_BODIES, DYNAMIC_COLLIDERS, VISITED_BODIES } from '../runtime/queries.js';
import type { BodyState, ColliderState, Proxy } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { boxBody, boxCollider, widenForBodies, widenForFastNeighbours, widenForHits } from './boxes.js';

/** Whether a box reaches behind a plane at one end of the tick. */
function reachesPlane(
  { tables }: State,
  box: Float64Array,
  slot: number,
  atEnd: boolean,
  normal: number[],
): boolean {
  const { Anchor, Collider, Transform } = tables;
  const position = atEnd ? Transform.position : Anchor.previousPosition;
  const at = 3 * slot;
  rotate(
    normal,
    atEnd ? Transform.rotation : Anchor.previousRotation,
    4 * slot,
    Collider.normal[at],
    Collider.normal[at + 1],
    Collider.normal[at + 2],
  );
  let height = 0;
  for (let k = 0; k < 3; k++) height += normal[k] * (box[normal[k] > 0 ? k : 3 + k] - position[at + k]);
  return height <= 0;
}

const isBody = (proxy: Proxy): proxy is BodyState => has(proxy, Has.Body);
const bySerial = (a: Proxy, b: Proxy): number => a.serial - b.serial;

/**
 * Contact between two mirrors with a mass is for the game or its engine to resolve. An engine's bodies only back one another up,
 * where Billow pushes one of them: see `collide/rigid-pairs.ts`.
 */
function areMirrors({ tables }: State, dynamic: ColliderState, other: ColliderState): boolean {
  const { mirror } = tables.Collider;
  if (dynamic.coupling && other.coupling && (dynamic.coupling.touched || other.coupling.touched))
    return false;
  return isDynamic(other) && mirror[dynamic.slot] !== Mirror.nothing && mirror[other.slot] !== Mirror.nothing;
}

function passFilters({ tables: { Filter } }: State, a: Proxy, b: Proxy): boolean {
  return (
    (Filter.layer[a.slot] & Filter.mask[b.slot]) !== 0 && (Filter.layer[b.slot] & Filter.mask[a.slot]) !== 0
  );
}

/** Where `other` is a body, so is `body`. */
function addPair(state: State, body: BodyState | ColliderState, other: Proxy, scratch: number[]): void {
  const { Collider } = state.tables;
  if (!passFilters(state, body, other)) return;
  if (isBody(other) && isBody(body)) {
    body.nearBodies.push(other);
    other.nearBodies.push(body);
    return;
  }
  if (Collider.resting[other.slot] || (!isBody(body) && areMirrors(state, body, other as ColliderState)))
    return;
  if (
    Collider.shape[other.slot] !== Shape.plane ||
    reachesPlane(state, body.box, other.slot, false, scratch) ||
    reachesPlane(state, body.box, other.slot, true, scratch)
  ) {
    body.nearColliders.push(other as ColliderState);
    if (!isBody(body) && isDynamic(other)) other.nearColliders.push(body);
  }
}

/** Insertion sort: the order hardly changes from tick to tick, and this makes no garbage. */
function sortByLowerX(proxies: Proxy[]): void {
  for (let i = 1; i < proxies.length; i++) {
    const proxy = proxies[i];
    let at = i;
    for (; at > 0 && proxies[at - 1].box[0] > proxy.box[0]; at--) proxies[at] = proxies[at - 1];
    proxies[at] = proxy;
  }
}

function pairWithStatics(state: State, proxy: BodyState | ColliderState, scratch: number[]): void {
  const { statics, found } = state.broadPhase;
  statics.query(proxy.box, found);
  for (let collider = found.pop(); collider; collider = found.pop())
    if (!has(collider, Has.Active)) addPair(state, proxy, collider, scratch);
}

function sweep(state: State, scratch: number[]): void {
  const { broadPhase, entities } = state;
  const bodies = entities.query(VISITED_BODIES);
  const colliders = entities.query(ACTIVE_COLLIDERS);
  for (const body of bodies) {
    while (body.nearBodies.length > 0) body.nearBodies.pop();
    while (body.nearColliders.length > 0) body.nearColliders.pop();
  }
  for (const { nearColliders } of colliders) while (nearColliders.length > 0) nearColliders.pop();
  if (broadPhase.sorted.length !== bodies.length + colliders.length) {
    broadPhase.sorted = [...bodies, ...colliders].sort((a, b) => a.box[0] - b.box[0] || 0);
  }
  const { sorted, simulated } = broadPhase;
  sortByLowerX(sorted);
  let count = 0;
  for (const proxy of sorted) if (has(proxy, Has.Body | Has.Dynamic)) simulated[count++] = proxy;
  simulated.length = count;

  for (let i = 0, passed = 0; i < sorted.length; i++) {
    const first = sorted[i];
    const { box } = first;
    // Static and kinematic colliders are never paired with each other, however many overlap.
    const isSimulated = simulated[passed] === first;
    const others = isSimulated ? sorted : simulated;
    if (isSimulated) passed++;
    for (let j = isSimulated ? i + 1 : passed; j < others.length && others[j].box[0] <= box[3]; j++) {
      const second = others[j];
      const other = second.box;
      if (
        other[2] > box[5] ||
        box[2] > other[5] ||
        other[1] > box[4] ||
        box[1] > other[4] ||
        other[0] > other[3]
      )
        continue;
      if (isBody(first)) addPair(state, first, second, scratch);
      else if (isBody(second)) addPair(state, second, first, scratch);
      else if (isDynamic(first)) addPair(state, first as ColliderState, second, scratch);
      else addPair(state, second as ColliderState, first, scratch);
    }
  }
  for (const proxy of simulated)
    if (has(proxy, Has.Enabled | Has.Dynamic))
      pairWithStatics(state, proxy as BodyState | ColliderState, scratch);
}

/** Rouses the dormant bodies that anything in the sweep may touch. Returns whether there were any. */
function rouseNeighbours(state: State): boolean {
  const { tree, found } = state.dormancy;
  const dormant = state.entities.query(DORMANT_BODIES);
  const count = dormant.length;
  if (count === 0) return false;
  for (const proxy of state.broadPhase.sorted) {
    let kept = found.length;
    tree.query(proxy.box, found);
    for (let i = kept; i < found.length; i++)
      if (passFilters(state, proxy, found[i])) found[kept++] = found[i];
    while (found.length > kept) found.pop();
  }
  for (let body = found.pop(); body; body = found.pop()) rouse(state, body);
  return dormant.length < count;
}

/** Fills every enabled body's `nearColliders` and `nearBodies`, and every dynamic collider's `nearColliders`. */
export function findNeighbours(state: State): void {
  const scratch = [0, 0, 0];
  for (const body of state.entities.query(VISITED_BODIES)) {
    if (has(body, Has.Enabled)) boxBody(state, body, body.record.bounds.speed);
    else body.box.fill(Infinity, 0, 3).fill(-Infinity, 3);
  }
  for (const collider of state.entities.query(ACTIVE_COLLIDERS)) {
    collider.hitSpeed = 0;
    boxCollider(state, collider, scratch);
  }
  sweep(state, scratch);
  if (widenForBodies(state, scratch)) sweep(state, scratch);
  for (let hits = 0; hits < MAX_CHAINED_HITS && widenForHits(state, scratch); hits++) sweep(state, scratch);
  if (widenForFastNeighbours(state)) sweep(state, scratch);
  if (rouseNeighbours(state)) return findNeighbours(state);
  for (const { nearColliders } of state.entities.query(DYNAMIC_COLLIDERS))
    if (nearColliders.length > 1) nearColliders.sort(bySerial);
  for (const body of state.entities.query(VISITED_BODIES)) {
    if (body.nearBodies.length > 1) body.nearBodies.sort(bySerial);
    if (body.nearColliders.length > 1) body.nearColliders.sort(bySerial);
  }
}
