/** How hard a collider comes at a body. */
import { Shape } from '../../components/enums.js';
import { normAt } from '../../components/math/vector.js';
import { has, Has } from '../../components/tags.js';
import { NodeRecord } from '../../kernels/generated/records.js';
import { CORNER_LOAD_SPEED, SHARP_BEND } from '../../kernels/tolerances/heuristics.js';
import type { BodyState, ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/**
 * How fast a collider's surface approaches the body, in m/s, or 0 if that is sure to be under `slowEnough`. A sphere's spin
 * and the body's own speed do not count.
 */
export function approachSpeed(
  { tables, kernels }: State,
  body: BodyState,
  collider: ColliderState,
  slowEnough: number,
): number {
  const { velocity, angularVelocity } = tables.Anchor;
  const { record, slot } = collider;
  const at = 3 * slot;
  const turning = record.shape === Shape.sphere ? 0 : normAt(angularVelocity, at) * record.extent;
  const speed = normAt(velocity, at);
  if (speed + turning <= slowEnough) return 0;
  return (
    turning +
    Math.min(
      speed,
      kernels.passingSpeed(body.record.address, velocity[at], velocity[at + 1], velocity[at + 2]),
    )
  );
}

/** Cylinders and meshes are often limbs, which move briskly all the time. So theirs count only for cloth that they could rip. */
function hasCorners({ tables }: State, body: BodyState, { record }: ColliderState): boolean {
  if (record.shape === Shape.box || record.shape === Shape.tetrahedron) return true;
  return (
    tables.Body.tearRatio[body.slot] > 0 &&
    record.featureNodeCount > 0 &&
    new NodeRecord(record.heap, record.featureNodes).bend > SHARP_BEND
  );
}

/**
 * Whether a corner is moved briskly against cloth. It then bears on one particle after another, and each needs added mass at
 * once, as under a weight. Without it the threads pull the particle back, contact pushes it out again, and the cloth hooks
 * on the corner.
 */
export function drivesCorner(state: State, body: BodyState, collider: ColliderState): boolean {
  return (
    has(body, Has.Cloth) &&
    hasCorners(state, body, collider) &&
    approachSpeed(state, body, collider, CORNER_LOAD_SPEED) > CORNER_LOAD_SPEED
  );
}
