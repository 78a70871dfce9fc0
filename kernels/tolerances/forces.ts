/** The tolerances of the springs and the bending that are applied as explicit forces. ω is a frequency, in rad/s. */
import type { f32, u32 } from './types.js';

// Stability

/**
 * The greatest (ω h)² of a force spring, for the substep h. Verlet is stable up to 4, but a scrap that tumbles
 * resonates with the substep from 3 on.
 */
export const MAX_FORCE_SPRING_PHASE_SQUARED: f32 = 2.8;
/** The greatest ω H, in rad, for the time H over which a bending force is held constant. It is unstable from 2 on. */
export const MAX_HELD_BENDING_PHASE: f32 = 1.3;

// Held bending

/** The longest hold, in substeps, for which some hinges are left out. A longer one would save next to nothing. */
export const MAX_PARTIAL_HOLD: u32 = 5;
/** What finding the held forces costs for each particle besides the hinges, in solves of a hinge. */
export const HOLD_COST_PER_PARTICLE: f32 = 1;
