/** Adds what each collider has received in this tick to its `impulse` and `angularImpulse`. */
import { COMPONENTS } from '../../components/registry.js';
import { PairRecord } from '../../kernels/generated/records.js';
import { BODIES, VISITED_BODIES } from '../runtime/queries.js';
import type { BodyState, ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** A support is a collider's serial, and then the impulse and the angular impulse that it gets in a tick. */
const SUPPORT_WIDTH = 7;
const ROW = COMPONENTS.Body.supports.width;

function strength(values: ArrayLike<number>, at: number): number {
  return Math.abs(values[at + 1]) + Math.abs(values[at + 2]) + Math.abs(values[at + 3]);
}

export function accumulate(
  { tables, scheduling }: State,
  slot: number,
  support: ArrayLike<number>,
  at: number,
): void {
  // The list is for clearing, so a slot that is in it twice does no harm.
  if (tables.Collider.impulse[3 * slot + 1] === 0) scheduling.pushed.push(slot);
  for (let k = 0; k < 3; k++) {
    tables.Collider.impulse[3 * slot + k] += support[at + 1 + k];
    tables.Collider.angularImpulse[3 * slot + k] += support[at + 4 + k];
  }
}

/**
 * Adds the impulses that dynamic colliders have given a collider that mirrors a game object, so that the object feels
 * them.
 */
export function reportRigidImpulse(state: State, { record, slot, island }: ColliderState): void {
  const rate = state.settings.tickRate * (island?.substeps ?? state.settings.substeps);
  const support = state.scratch.pose;
  for (let k = 0; k < 3; k++) {
    support[1 + k] = record.rigidImpulse(k) * rate;
    support[4 + k] = record.rigidAngularImpulse(k) * rate;
  }
  accumulate(state, slot, support, 0);
}

/** Keeps a support in the body's row if it is among the strongest. */
function remember({ tables }: State, body: BodyState, slot: number, support: Float64Array): void {
  const { supports } = tables.Body;
  let weakest = ROW * body.slot;
  for (let at = weakest; at < ROW * (body.slot + 1); at += SUPPORT_WIDTH) {
    if (strength(supports, at) < strength(supports, weakest)) weakest = at;
  }
  if (!(strength(support, 0) > strength(supports, weakest))) return;
  for (const collider of body.nearColliders) if (collider.slot === slot) support[0] = collider.serial;
  supports.set(support, weakest);
}

/** The pair's angular impulse is about its reference point, which for a plane is not the collider's position. */
function readSupport(
  { tables, settings, heap: { f32 } }: State,
  support: Float64Array,
  pair: PairRecord,
  body: BodyState,
  substeps: number,
): void {
  const rate = settings.tickRate * substeps;
  const { startAt, impulseAt, angularImpulseAt, slot } = pair;
  const origin = tables.Transform.position;
  const from = tables.Anchor.previousPosition;
  for (let k = 0; k < 3; k++) {
    const i = (k + 1) % 3;
    const j = (k + 2) % 3;
    const leverI = f32[startAt + i] + origin[3 * body.slot + i] - from[3 * slot + i];
    const leverJ = f32[startAt + j] + origin[3 * body.slot + j] - from[3 * slot + j];
    support[1 + k] = f32[impulseAt + k] * rate;
    support[4 + k] =
      (f32[angularImpulseAt + k] + leverI * f32[impulseAt + j] - leverJ * f32[impulseAt + i]) * rate;
  }
  // An impact that causes a fault can overflow the kernels' sums.
  for (let k = 1; k < SUPPORT_WIDTH; k++) if (!Number.isFinite(support[k])) support[k] = 0;
}

/** For each support of each sleeping body, the collider's slot and the support's place. */
function sleepersSupports({ dormancy, entities, tables }: State): readonly number[] {
  const { asleep, supports } = tables.Body;
  let lasts = true;
  for (const { slot } of entities.query(VISITED_BODIES)) lasts &&= !asleep[slot];
  if (lasts && dormancy.supportsLast) return dormancy.supports;
  const list = dormancy.supports;
  let count = 0;
  for (const { slot, nearColliders } of entities.query(BODIES)) {
    if (!asleep[slot]) continue;
    for (const collider of nearColliders) {
      for (let at = ROW * slot; at < ROW * (slot + 1); at += SUPPORT_WIDTH) {
        if (supports[at] !== collider.serial) continue;
        list[count++] = collider.slot;
        list[count++] = at;
      }
    }
  }
  list.length = count;
  dormancy.supportsLast = lasts;
  return list;
}

/** A sleeping body keeps reporting the impulses of its last awake tick. */
export function reportImpulses(state: State): void {
  const { stillTime, supports } = state.tables.Body;
  const { pair } = state.scratch;
  const support = new Float64Array(SUPPORT_WIDTH);
  for (const island of state.islands.awake) {
    pair.address = island.record.pairs;
    for (const body of island.bodies) {
      const isStill = stillTime[body.slot] > 0;
      if (isStill) supports.fill(0, ROW * body.slot, ROW * (body.slot + 1));
      for (let i = 0; i < body.nearColliders.length; i++, pair.address += PairRecord.BYTES) {
        readSupport(state, support, pair, body, island.substeps);
        accumulate(state, pair.slot, support, 0);
        if (isStill) remember(state, body, pair.slot, support);
      }
    }
  }
  const sleepers = sleepersSupports(state);
  for (let i = 0; i < sleepers.length; i += 2) accumulate(state, sleepers[i], supports, sleepers[i + 1]);
}
