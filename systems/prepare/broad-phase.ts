/** The broad phase: finds what each body may touch in this tick, by sweep and prune along x and in a tree of static colliders. */
import { Mirror, restitutionOf } from '../../components/collider.js';
import { Shape } from '../../components/enums.js';
import { rotate } from '../../components/math/quaternion.js';
import { normAt } from '../../components/math/vector.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import {
  BROAD_PHASE_SPEED_FACTOR,
  BROAD_PHASE_SPEED_MARGIN,
  MAX_CHAINED_HITS,
} from '../../kernels/tolerances/prepare.js';
import { extentOf, spinSpeed, topSpeed } from '../collide/bounds.js';
import { ACTIVE_COLLIDERS, BODIES, DYNAMIC_COLLIDERS } from '../runtime/queries.js';
import type { BodyState, ColliderState, Proxy } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { hasMoved } from './kinematics/anchors.js';

/** `speed` is that of its fastest particle, or of what may hit it, in m/s. */
function boxBody({ settings, tables }: State, { record, box, slot }: BodyState, speed: number): void {
  const tick = 1 / settings.tickRate;
  const gravity = normAt(settings.gravity, 0) * Math.abs(tables.Body.gravityScale[slot]);
  const reach =
    record.params.thickness +
    (BROAD_PHASE_SPEED_FACTOR * speed + BROAD_PHASE_SPEED_MARGIN + gravity * tick) * tick;
  for (let k = 0; k < 3; k++) {
    const origin = tables.Transform.position[3 * slot + k];
    box[k] = origin + record.bounds.lower(k) - reach;
    box[3 + k] = origin + record.bounds.upper(k) + reach;
  }
}

/** How fast contact may take a dynamic collider off its predicted path, in m/s. */
function deflectionOf({ tables }: State, { slot, hitSpeed }: ColliderState): number {
  return Math.max(normAt(tables.Anchor.velocity, 3 * slot), hitSpeed) + BROAD_PHASE_SPEED_MARGIN;
}

/** The box around a collider's pose at both ends of the tick, and around the arc that it turns through between them. */
function boxCollider(state: State, collider: ColliderState, turned: number[]): void {
  const { tables, settings } = state;
  const { box, slot } = collider;
  const { Anchor, Collider, Transform } = tables;
  if (Collider.shape[slot] === Shape.plane) {
    box.fill(-Infinity, 0, 3).fill(Infinity, 3);
    return;
  }
  const { lower, upper } = Collider;
  const at = 3 * slot;
  for (let k = 0; k < 3; k++) {
    box[k] = Math.min(Anchor.previousPosition[at + k], Transform.position[at + k]);
    box[3 + k] = Math.max(Anchor.previousPosition[at + k], Transform.position[at + k]);
  }
  for (let axis = 0; axis < 3; axis++) {
    rotate(turned, Transform.rotation, 4 * slot, +(axis === 0), +(axis === 1), +(axis === 2));
    for (let k = 0; k < 3; k++) {
      box[k] += Math.min(turned[k] * lower[at + axis], turned[k] * upper[at + axis]);
      box[3 + k] += Math.max(turned[k] * lower[at + axis], turned[k] * upper[at + axis]);
    }
  }
  const arc = (normAt(Anchor.angularVelocity, at) / settings.tickRate) * extentOf(tables, slot);
  const deflection = isDynamic(collider) ? deflectionOf(state, collider) / settings.tickRate : 0;
  for (let k = 0; k < 3; k++) {
    box[k] -= arc + deflection;
    box[3 + k] += arc + deflection;
  }
}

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
 * Contact between two mirrors is for the game or its engine to resolve, and so is what stops an engine's body. Only scenery
 * still stops a node that is dragged.
 */
function areMirrors({ tables }: State, dynamic: Proxy, other: Proxy): boolean {
  const { mirror } = tables.Collider;
  if (!isDynamic(other)) return mirror[dynamic.slot] === Mirror.engineBody;
  return mirror[dynamic.slot] !== Mirror.nothing && mirror[other.slot] !== Mirror.nothing;
}

/** Where `other` is a body, so is `body`. */
function addPair(state: State, body: BodyState | ColliderState, other: Proxy, scratch: number[]): void {
  const { Filter, Collider } = state.tables;
  if (!(
    Filter.layer[body.slot] & Filter.mask[other.slot] && Filter.layer[other.slot] & Filter.mask[body.slot]
  ))
    return;
  if (isBody(other) && isBody(body)) {
    body.nearBodies.push(other);
    other.nearBodies.push(body);
    return;
  }
  if (!isBody(body) && areMirrors(state, body, other)) return;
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
  const bodies = entities.query(BODIES);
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

/** How fast the surfaces of two colliders may close, in m/s. */
function closingSpeed({ tables }: State, a: ColliderState, b: ColliderState): number {
  const { velocity } = tables.Anchor;
  let squared = 0;
  for (let k = 0; k < 3; k++) {
    const difference = velocity[3 * a.slot + k] - velocity[3 * b.slot + k];
    squared += difference * difference;
  }
  return Math.sqrt(squared) + spinSpeed(tables, a.slot) + spinSpeed(tables, b.slot);
}

/** Widens the boxes of dynamic colliders that a hit may send farther than their own speed would, and so through a wall. */
function widenForHits(state: State, scratch: number[]): boolean {
  const { Collider } = state.tables;
  let widened = false;
  for (const collider of state.entities.query(DYNAMIC_COLLIDERS)) {
    let speed = 0;
    for (const other of collider.nearColliders) {
      if (!isDynamic(other) && !hasMoved(state, other)) continue;
      const restitution = Math.max(
        restitutionOf(Collider, collider.slot),
        restitutionOf(Collider, other.slot),
      );
      speed = Math.max(
        speed,
        (1 + restitution) * closingSpeed(state, collider, other),
        isDynamic(other) ? other.hitSpeed : 0,
      );
    }
    if (speed <= deflectionOf(state, collider)) continue;
    collider.hitSpeed = speed;
    boxCollider(state, collider, scratch);
    widened = true;
  }
  return widened;
}

/** Widens the boxes of dynamic colliders near a thick body, so that two which squeeze it are near one another. */
function widenForThickBodies(state: State, scratch: number[]): boolean {
  let widened = false;
  for (const { nearColliders, slot } of state.entities.query(BODIES)) {
    const speed = state.tables.Material.thickness[slot] * state.settings.tickRate;
    if (speed < BROAD_PHASE_SPEED_MARGIN || nearColliders.length < 2) continue;
    for (const collider of nearColliders) {
      if (!isDynamic(collider) || collider.hitSpeed >= speed) continue;
      collider.hitSpeed = speed;
      boxCollider(state, collider, scratch);
      widened = true;
    }
  }
  return widened;
}

/** Widens the boxes of bodies near a fast collider, which can push them farther than their own speed would take them. */
function widenForFastColliders(state: State): boolean {
  let widened = false;
  for (const body of state.entities.query(BODIES)) {
    if (body.nearColliders.length === 0) continue;
    let speed = 0;
    for (const { slot, hitSpeed } of body.nearColliders)
      speed = Math.max(speed, topSpeed(state.tables, slot), hitSpeed);
    if (speed <= body.record.bounds.speed + BROAD_PHASE_SPEED_MARGIN) continue;
    boxBody(state, body, speed);
    widened = true;
  }
  return widened;
}

/** Fills every enabled body's `nearColliders` and `nearBodies`, and every dynamic collider's `nearColliders`. */
export function findNeighbours(state: State): void {
  const scratch = [0, 0, 0];
  for (const body of state.entities.query(BODIES)) {
    if (has(body, Has.Enabled)) boxBody(state, body, body.record.bounds.speed);
    else body.box.fill(Infinity, 0, 3).fill(-Infinity, 3);
  }
  for (const collider of state.entities.query(ACTIVE_COLLIDERS)) {
    collider.hitSpeed = 0;
    boxCollider(state, collider, scratch);
  }
  sweep(state, scratch);
  if (widenForThickBodies(state, scratch)) sweep(state, scratch);
  for (let hits = 0; hits < MAX_CHAINED_HITS && widenForHits(state, scratch); hits++) sweep(state, scratch);
  if (widenForFastColliders(state)) sweep(state, scratch);
  for (const { nearColliders } of state.entities.query(DYNAMIC_COLLIDERS))
    if (nearColliders.length > 1) nearColliders.sort(bySerial);
  for (const body of state.entities.query(BODIES)) {
    if (body.nearBodies.length > 1) body.nearBodies.sort(bySerial);
    if (body.nearColliders.length > 1) body.nearColliders.sort(bySerial);
  }
}
