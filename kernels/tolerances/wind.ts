/** The tolerances of the wind, and of the air's force on a body. */
import type { f32 } from './types.js';

// The air's force, which is found once and held for some substeps

/**
 * The longest hold, in s: half a tick at 60 Hz, with room for rounding. Finding the force costs as much as the
 * constraints.
 */
export const MAX_AIR_FORCE_HOLD: f32 = 1 / 119;
/** The same for a solid: a whole tick. Its faces do not flutter. */
export const MAX_SOLID_AIR_FORCE_HOLD: f32 = 1 / 59;
/** The shortest hold, in s, however fast the air is. It bounds the cost. */
export const MIN_AIR_FORCE_HOLD: f32 = 1 / 250;
/**
 * In between, the force is held until it has removed this fraction of the fastest relative velocity, so it cannot
 * overshoot.
 */
export const AIR_FORCE_HOLD_FRACTION: f32 = 0.5;
/**
 * Two triangles meet the air as one quad if the cosine between their normals is over this: 18°. That halves the work.
 */
export const COPLANAR_FACE_COSINE: f32 = 0.95;

// Flutter and gusts

/**
 * The turbulence that pinned cloth raises when the air runs along it, as a fraction of the air's speed. It stands for
 * the vortices that a flag sheds.
 */
export const FLUTTER_TURBULENCE: f32 = 0.15;
/** Cloth raises no turbulence once the mean sine of its angle to the air is this: 20°. A sail does not flutter. */
export const FLUTTER_STALL_SINE: f32 = 0.35;
/**
 * A front is dropped this long after it has passed its start and every body's origin, in s, which keeps the list
 * short.
 */
export const GUST_FRONT_LIFE = 60;
/**
 * A body that lies flat is held by friction, and counts as this high, in m: a change of a tenth of its weight wakes a
 * rug. It is absolute because it is compared with the range within which a body is still.
 */
export const MIN_STIRRED_HEIGHT = 0.02;
