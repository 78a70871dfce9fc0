/** What a collider's pairs with bodies have in common with its pairs with dynamic colliders. */
import { Shape } from '../../components/enums.js';
import { rotateInPlace } from '../../components/math/quaternion.js';
import type { PairRecord, RigidPairRecord } from '../../kernels/generated/records.js';
import type { ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/**
 * Sets where the collider starts, from the point at `at` in `origins`, and how it travels. A plane is measured from
 * its point nearest to there, so that floats stay fine however far off its position is.
 */
export function placePair(
  { tables, heap: { f32 }, scratch: { vector: before, pose: after } }: State,
  pair: PairRecord | RigidPairRecord,
  { slot, record }: ColliderState,
  origins: Float64Array,
  at: number,
): void {
  const { Anchor, Collider, Transform } = tables;
  const from = Anchor.previousPosition;
  const own = 3 * slot;
  if (record.shape === Shape.plane) {
    for (let k = 0; k < 3; k++) before[k] = origins[at + k] - from[own + k];
    rotateInPlace(before, Anchor.previousRotation, 4 * slot, -1);
    let height = 0;
    for (let k = 0; k < 3; k++) height += before[k] * Collider.normal[own + k];
    for (let k = 0; k < 3; k++) after[k] = before[k] -= height * Collider.normal[own + k];
    rotateInPlace(before, Anchor.previousRotation, 4 * slot);
    rotateInPlace(after, Transform.rotation, 4 * slot);
  } else {
    for (let k = 0; k < 3; k++) before[k] = after[k] = 0;
  }
  for (let k = 0; k < 3; k++) {
    f32[pair.startAt + k] = from[own + k] - origins[at + k] + before[k];
    f32[pair.travelAt + k] = Transform.position[own + k] - from[own + k] + (after[k] - before[k]);
  }
}
