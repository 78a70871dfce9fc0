/** The tolerances of contact between colliders. Lengths are absolute: one gap must hold for a pile of shapes of any size. */
import type { f32 } from './types.js';

// Distances

/**
 * Sharp shapes are kept this far apart, in m, so that their nearest points give a direction. It is too small to see,
 * and many times what gravity moves them in a substep. A sphere or a capsule needs none, since it has its radius.
 */
export const RIGID_GAP: f32 = 5e-4;
/**
 * A sweep stops where the pieces are this much nearer than they should be, in m, so that a resting piece is not a hit.
 */
export const RIGID_HIT_DEPTH: f32 = RIGID_GAP / 2;
/** Each step of a sweep aims for this depth, in m: a little past a hit, so that the sweep ends. */
export const RIGID_AIM_DEPTH: f32 = (3 * RIGID_GAP) / 4;
/** No contact lets pieces overlap by more than this, in m, so pieces that do were placed there. */
export const RIGID_DEEP_OVERLAP: f32 = 4 * RIGID_GAP;
/** Distances are found to within this, in m: a few roundings of a 32-bit float on a shape of a few metres. */
export const RIGID_PRECISION: f32 = 1e-6;
/** A smaller overlap or error is left alone, in m. It must be well over `RIGID_PRECISION` and under `RIGID_GAP`. */
export const RIGID_SLOP: f32 = RIGID_GAP / 20;
/** Points within this of the distance that they keep count as touching, in m. It allows for the solver's error. */
export const RIGID_TOUCH_RANGE: f32 = RIGID_SLOP / 4;
/**
 * A joint's end within this of a surface counts as on it, in m. It must be more than the gap that sharp shapes keep.
 */
export const JOINT_ON_SURFACE_RANGE: f32 = 2 * RIGID_GAP;
/**
 * The only gap that a solid keeps from what it is attached flush to, in m, since it cannot bend away. It is absolute
 * because it is the least that 32-bit floats can tell from none.
 */
export const FLUSH_GAP: f32 = 2e-4;
/**
 * A point of an edge or a triangle skips contact if its corners with a collision filter have more than this
 * barycentric weight. It is under a third, so that one such corner frees the middle of a triangle.
 */
export const FILTERED_POINT_WEIGHT: f32 = 0.3;

// The search

/**
 * The most iterations for a distance. Flat shapes need a few. Between curved ones, each halves the error of the
 * normal.
 */
export const MAX_DISTANCE_ITERATIONS = 24;
/** How often the direction out of an overlap is improved. It need not be exact, since the overlap is removed slowly. */
export const MAX_OVERLAP_REFINEMENTS = 4;
/** A sweep that has not ended after this many steps makes its contact where it is. It bounds the cost. */
export const MAX_RIGID_SWEEP_STEPS = 16;
/**
 * A collider that crosses a mesh keeps only the points whose normals have more than this cosine with its direction of
 * escape. The other points would hold it in the mesh.
 */
export const MIN_ESCAPE_COSINE: f32 = 0.3;
/** Two normals count as one where the cosine of their angle is over this: 5°. */
export const SAME_NORMAL_COSINE: f32 = 0.996;
/**
 * A face makes a manifold only if the cosine of its angle to the normal is over this. A box always has one over 0.57.
 */
export const MIN_CONTACT_FACE_COSINE: f32 = 0.5;
/**
 * How far a trial tilt lowers the collider's farthest point, in m: enough to outweigh the differences among touching
 * points.
 */
export const MANIFOLD_TILT: f32 = 8 * RIGID_GAP;
/** The most searches in a substep. A collider that contact deflects may hit something else in the same substep. */
export const MAX_RIGID_SEARCH_ROUNDS = 8;
/**
 * Cloth that two colliders have squeezed flat is a thickness deep in each. Past this many, it is inside, and must be
 * free.
 */
export const MAX_SOFT_POINT_DEPTH: f32 = 1.5;
/**
 * A particle with less than this fraction of a collider's mass moves it too little to matter to the collider's
 * supports.
 */
export const LIGHT_PARTICLE_FRACTION: f32 = 0.02;

// The solver

/** The passes stop once one moves the points by less than this fraction of the greatest `depth`. */
export const RIGID_SOLVE_TOLERANCE: f32 = 1e-3;
/** A body's particles are read from 32-bit positions, so a move of less than this is rounding, in m. */
export const RIGID_SOLVE_RESOLUTION: f32 = 2e-7;
/** The most passes for one collider. A group gets this times the square root of its mass over its lightest member's. */
export const RIGID_PASSES: f32 = 12;
/**
 * Past the first `RIGID_PASSES`, a solve visits at most this many points for each collider, which bounds the cost of a
 * pile.
 */
export const MAX_RIGID_VISITS = 2000;
/** Where no warm start fits, as in an impact, a group may take this many times more passes and visits. */
export const COLD_START_EFFORT = 4;
/**
 * A point takes over the force of a past point within this fraction of the collider's extent. Points drift as shapes
 * slide.
 */
export const WARM_START_MATCH_RANGE: f32 = 0.02;
/** The past forces fit if the best factor for them is within this of 1. Otherwise the load has changed. */
export const WARM_START_FIT: f32 = 0.1;
/**
 * Nothing bounces that lands slower than this, in m/s, so that bouncing ends. It is absolute because the height of the
 * bounce, v² / 2g, does not depend on the shape.
 */
export const MIN_BOUNCE_SPEED: f32 = 0.5;
