/** Limits that the systems and the API share. */

/** The most particles in a simulation, and the most elements of all kinds. Tears stop there. */
export const MAX_PARTICLES = 500_000;
export const MAX_ELEMENTS = 4_000_000;
/** `advance` drops time past this, in s, so that one slow frame cannot make the next one slower still. */
export const LONGEST_FRAME = 0.1;
/** The rounding allowed in a sum of frame times, in ticks. A tick that is this close to due is run. */
export const DUE = 1e-6;
