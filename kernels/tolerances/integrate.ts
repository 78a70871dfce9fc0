/** The tolerances of a body's motion as a whole. */
import type { f32 } from './types.js';

// Spin

/**
 * With a smaller determinant of its inertia tensor over its scale, a piece lies along a line, and has no spin to
 * measure.
 */
export const MIN_INERTIA_DETERMINANT: f32 = 1e-6;
/** An axis with less than this fraction of the inertia tensor's trace, as along a straight rope, has no spin. */
export const MIN_INERTIA_TENSOR_FRACTION = 1e-7;
