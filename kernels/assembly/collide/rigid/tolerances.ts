/** The tolerances of contact between colliders. */

/**
 * Sharp shapes are kept this far apart, in m, so that their nearest points give a direction. It is too small to see, and
 * many times what gravity moves them in a substep. A sphere or a capsule needs none, since it has its radius.
 */
export const GAP: f32 = 5e-4;
/** A sweep stops where the pieces are this much nearer than they should be, in m, and aims each step a little past that. */
export const HIT_DEPTH: f32 = GAP / 2;
export const AIM_DEPTH: f32 = (3 * GAP) / 4;
/** Distances are found to within this, in m: a few roundings of a 32-bit float on a shape of a few metres. */
export const PRECISION: f32 = 1e-6;
/** An overlap or an error of less than this is left alone, in m. It must be well over `PRECISION` and under `GAP`. */
export const SLOP: f32 = GAP / 20;
/** Points that are nearer than this to their distance count as touching, in m. */
export const TOUCHING: f32 = SLOP / 4;
/** Two normals count as one where the cosine of their angle is over this: 5°. */
export const SAME_NORMAL: f32 = 0.996;
/** Nothing bounces that lands slower than this, in m/s, so that bouncing ends. */
export const MIN_BOUNCE_SPEED: f32 = 0.5;
