/** Finds what each body may touch in this tick, by sweeping boxes along x. Far colliders cost nothing after this. */
import { Shape } from '../components/enums.js';
import { extentOf, isFree, topSpeed } from './integrate/anchors.js';
import { rotate } from './pose.js';
import type { BodyState, Boxed, ColliderState, State } from './state.js';
import { normAt } from './triples.js';

/** Constraints and contact can speed a particle up within the tick: by this factor, and by this many m/s. */
const SPEED_FACTOR = 1.5;
const SPEED_MARGIN = 1;

/** `speed` is that of its fastest particle, or of what may hit it, in m/s. */
function boxBody({ settings, tables }: State, { record, box, slot }: BodyState, speed: number): void {
  const tick = 1 / settings.tickRate;
  const reach =
    record.params.thickness +
    (SPEED_FACTOR * speed + SPEED_MARGIN + normAt(settings.gravity, 0) * tick) * tick;
  for (let k = 0; k < 3; k++) {
    const origin = tables.Transform.position[3 * slot + k];
    box[k] = origin + record.bounds.lower(k) - reach;
    box[3 + k] = origin + record.bounds.upper(k) + reach;
  }
}

/** The box round a collider's pose at both ends of the tick, and round the arc that it turns through between them. */
function boxCollider({ tables, settings }: State, { box, slot }: ColliderState, turned: number[]): void {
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
  // A free one may be turned aside.
  const stray =
    Collider.mass[slot] > 0 ? (normAt(Anchor.velocity, at) + SPEED_MARGIN) / settings.tickRate : 0;
  for (let k = 0; k < 3; k++) {
    box[k] -= arc + stray;
    box[3 + k] += arc + stray;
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

const isBody = (thing: Boxed): thing is BodyState => 'topology' in thing;
const bySerial = (a: Boxed, b: Boxed): number => a.serial - b.serial;

/** Where `other` is a body, so is `body`. */
function meet(state: State, body: BodyState | ColliderState, other: Boxed, scratch: number[]): void {
  const { Filter, Collider } = state.tables;
  if (!(
    Filter.layer[body.slot] & Filter.mask[other.slot] && Filter.layer[other.slot] & Filter.mask[body.slot]
  ))
    return;
  if (isBody(other) && isBody(body)) {
    body.nearBodies.push(other);
    other.nearBodies.push(body);
  } else if (
    Collider.shape[other.slot] !== Shape.plane ||
    reachesPlane(state, body.box, other.slot, false, scratch) ||
    reachesPlane(state, body.box, other.slot, true, scratch)
  ) {
    body.nearColliders.push(other as ColliderState);
  }
}

/** Insertion sort: the order hardly changes from tick to tick, and this makes no garbage. */
function sortByLowerX(things: Boxed[]): void {
  for (let i = 1; i < things.length; i++) {
    const thing = things[i];
    let at = i;
    for (; at > 0 && things[at - 1].box[0] > thing.box[0]; at--) things[at] = things[at - 1];
    things[at] = thing;
  }
}

function sweep(state: State, scratch: number[]): void {
  for (const body of state.bodies) {
    while (body.nearBodies.length > 0) body.nearBodies.pop();
    while (body.nearColliders.length > 0) body.nearColliders.pop();
  }
  for (const { nearColliders } of state.colliders) while (nearColliders.length > 0) nearColliders.pop();
  if (state.swept.length !== state.bodies.length + state.colliders.length) {
    state.swept = [...state.bodies, ...state.colliders].sort((a, b) => a.box[0] - b.box[0] || 0);
  }
  const { swept, sweptLoose } = state;
  sortByLowerX(swept);
  let count = 0;
  for (const thing of swept) if (isBody(thing) || isFree(state, thing)) sweptLoose[count++] = thing;
  sweptLoose.length = count;

  for (let i = 0, passed = 0; i < swept.length; i++) {
    const first = swept[i];
    const { box } = first;
    // Colliders that the game steers never meet one another, however many overlap.
    const loose = sweptLoose[passed] === first;
    const others = loose ? swept : sweptLoose;
    if (loose) passed++;
    for (let j = loose ? i + 1 : passed; j < others.length && others[j].box[0] <= box[3]; j++) {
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
      if (isBody(first)) meet(state, first, second, scratch);
      else if (isBody(second)) meet(state, second, first, scratch);
      else if (isFree(state, first) !== isFree(state, second)) {
        const [guest, host] = isFree(state, first) ? [first, second] : [second, first];
        meet(state, guest as ColliderState, host, scratch);
      }
    }
  }
}

/** A fast collider can carry a body within the tick to things that the body alone could not reach. */
function widenStruck(state: State): boolean {
  let widened = false;
  for (const body of state.bodies) {
    let speed = 0;
    for (const { slot } of body.nearColliders) {
      speed = Math.max(speed, topSpeed(state.tables, slot));
    }
    if (speed <= body.record.bounds.speed + SPEED_MARGIN) continue;
    boxBody(state, body, speed);
    widened = true;
  }
  return widened;
}

/** Fills every enabled body's `nearColliders` and `nearBodies`, and every free collider's `nearColliders`. */
export function findNeighbours(state: State): void {
  const { enabled } = state.tables.Body;
  const scratch = [0, 0, 0];
  for (const body of state.bodies) {
    if (enabled[body.slot]) boxBody(state, body, body.record.bounds.speed);
    else body.box.fill(Infinity, 0, 3).fill(-Infinity, 3);
  }
  for (const collider of state.colliders) boxCollider(state, collider, scratch);
  sweep(state, scratch);
  if (widenStruck(state)) sweep(state, scratch);
  for (const { nearColliders } of state.colliders) if (nearColliders.length > 1) nearColliders.sort(bySerial);
  for (const body of state.bodies) {
    if (body.nearBodies.length > 1) body.nearBodies.sort(bySerial);
    if (body.nearColliders.length > 1) body.nearColliders.sort(bySerial);
  }
}
