/** The tolerances of the work that ends a tick. */
import type { f32 } from './types.js';

// Sleep. These are absolute because they stand for what a player can see, which does not depend on the body's size.

/**
 * A body is still while no particle moves farther than this, in m. Speed would not do: squeezed layers jitter in
 * place.
 */
export const STILL_RANGE = 0.002;
/**
 * The same for soft bodies and balloons, in m. In those, rounding alone moves thin tetrahedra and taut cloth farther.
 */
export const BULKY_STILL_RANGE = 0.006;
/** A faster particle is moving, and not trembling, even within that range, in m/s. */
export const MAX_TREMBLE_SPEED: f32 = 0.05;
/** How long a body must be still before it sleeps, in s. It is longer than the pause at the end of a slow swing. */
export const TIME_TO_SLEEP = 1;
/** A rigid-body engine's body is still if it takes longer to cross that range, in s. Uneven steps shake it by some mm/s. */
export const COUPLED_STILL_TIME = 0.2;

// Origins

/**
 * A body's origin moves when the body is this far from it, in m, and by whole multiples. It is absolute because floats
 * subtract those exactly.
 */
export const ORIGIN_STEP = 1;
