/** The tolerances of ropes that stand for bones. */
import type { f32 } from './types.js';

/** A bone meets its character's colliders at its joints, and along all but this fraction at each end, which the joints cover. */
export const STRAND_MIDDLE: f32 = 0.25;
/**
 * A link between two chains passes through a collider whose normal has less than this cosine with the one in their pose: the
 * collider is then behind it. It is −0.5, since a leg that twists turns its normals by up to 30° past the side.
 */
export const MIN_LINK_FACING: f32 = -0.5;
/** The least real part of a bone's turn before it is made a unit quaternion. A turn of exactly π has no axis. */
export const MIN_TURN_SCALAR: f32 = 1e-6;
/** A sphere counts as a capsule whose axis is this long, in m, since `nearestAlong` needs a direction. */
export const MIN_AXIS_LENGTH: f32 = 1e-4;
/**
 * A bone that has been forced past its angle limit comes back in about this time, in s, however short the substeps are. So the
 * limit does not throw what has bent it, and nothing jumps when an island takes more substeps.
 */
export const LIMIT_RECOVERY_TIME: f32 = 1 / 60;
/** A bone at its limit has at least this impulse, in kg m, so that the impulse has a direction. It moves nothing. */
export const MIN_LIMIT_IMPULSE: f32 = 1e-15;
