/** The tolerances of the threads that are traced across irregular triangles. */
import type { f32 } from './types.js';

/** Springs of this many times g, at the weights that triangles give their edges, make a sheet of shear modulus g. */
export const EDGE_STIFFNESS_PER_MODULUS: f32 = 8 / 3.75;
/** In one sweep, later springs stretch an edge again, as if its compliance were greater by this fraction of h² (1/m₁ + 1/m₂). */
export const SWEEP_COMPLIANCE: f32 = 0.65;
/** The weight of an edge between equilateral triangles. */
export const TYPICAL_EDGE_WEIGHT: f32 = 1.08;
/**
 * Only its edges hold a particle in its place between the threads. Their modulus is at least this, in m/s², times the density
 * and the spacing. A particle's weight on Earth then moves it by under 2% of a cell, even in cloth with no shear stiffness.
 */
export const MIN_EDGE_MODULUS_ACCELERATION: f32 = 100;
/** Bias threads have at least this fraction of `shear`. Even where the edges give all of it, they are the stop at `maxStretch`. */
export const MIN_BIAS_FRACTION: f32 = 0.1;
/** `ChainBatch.pushFraction` of bias threads. It is less than a grid's since their links are longer, and is fitted to a grid's drape. */
export const BIAS_PUSH_FRACTION: f32 = 0.006;
/** Edges whose modulus is under this fraction of `structural` bear next to nothing of the cloth's own weight and wind. */
export const MAX_SOFT_EDGE_FRACTION: f32 = 0.1;
/**
 * Bias threads are this many times as stiff as the shear that the edges lose, since they are few, and a sweep loses some of
 * their stiffness too. It is fitted to the sag of a grid.
 */
export const BIAS_STIFFNESS_FACTOR: f32 = 1.5;
/** A node within this fraction of its edge from a pin is moved onto the pin. It would be a lever on the edge's other end. */
export const PIN_SNAP_FRACTION: f32 = 0.25;
/**
 * Between the threads, a short edge lengthens by about as much as a long one. So a tear judges each edge as if it were at least
 * this many times the sum of its ends' contact radii, which is a usual edge there.
 */
export const TRACED_TEAR_RADII: f32 = 0.8;
/**
 * The edges' modulus is at most this fraction of `structural`. Edges alone stretch unevenly, so the threads must bear most of
 * a pull, also in fabric that resists shear nearly as much as stretch.
 */
export const MAX_EDGE_MODULUS_FRACTION: f32 = 0.2;
/**
 * A split cuts whole links, which leaves only soft edges round a crack's tip. They show about this many times the load that a
 * grid would, so a split is forced only at so much more.
 */
export const TRACED_TIP_LOAD_FACTOR: f32 = 2;
/** For the same reason, a crack that lingers would branch. It runs this many times as fast as in a grid. */
export const TRACED_CRACK_SPEED_FACTOR: f32 = 3;
