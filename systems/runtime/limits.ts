/** Limits that the systems and the API share. */

/** The most particles in a simulation, and the most elements of all kinds. Tears stop there. */
export const MAX_PARTICLES = 500_000;
export const MAX_ELEMENTS = 4_000_000;
