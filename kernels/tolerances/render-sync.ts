/** The tolerances of drawing. */
import type { f32 } from './types.js';

// Skin

/**
 * A particle that may stray this far from its skin, in m, is drawn with none of the skin's latest change. It is
 * absolute because it stands for a person's limb, and not for the size of the garment.
 */
export const LOOSE_SKIN_DISTANCE: f32 = 0.3;
