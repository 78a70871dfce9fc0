/** The bounds that both the systems and the API above them hold to. */

/** The most particles in a simulation, and the most elements of all kinds. Tears stop there. */
export const MOST_PARTICLES = 500_000;
export const MOST_ELEMENTS = 4_000_000;
/** `advance` drops time past this, in s, so that one slow frame cannot make the next one slower still. */
export const LONGEST_FRAME = 0.1;
/** Frame times add up with rounding, and a tick that is this close to due, as a share of one, is due. */
export const DUE = 1e-6;
