/**
 * The tolerances of a body's contact with colliders. Accelerations are forces for each kg of a particle, so they scale
 * with its mass.
 */
import type { f32, u32 } from './types.js';

// Particles and colliders

/**
 * The least thickness, in m. It is absolute because with less, 32-bit floats cannot tell the two sides of a surface
 * apart.
 */
export const MIN_CONTACT_THICKNESS = 2e-4;
/** A smaller overlap is left alone, in m. It is absolute because it is the rounding of a position a few metres out. */
export const PARTICLE_SLOP: f32 = 2e-6;
/** A shorter vector has no direction, in m. It only guards a division, and is far below any shape's size. */
export const MIN_DIRECTION_LENGTH: f32 = 1e-12;
/**
 * Nearer to a face than this, in m, the face's normal is used. It is absolute because it is the rounding of a
 * position.
 */
export const ON_SURFACE_DISTANCE: f32 = 1e-6;
/**
 * How fast an old overlap is removed, in m/s. It is absolute because it is chosen to look calm, whatever the body's
 * size.
 */
export const OVERLAP_RECOVERY_SPEED = 0.5;
/**
 * A collider supports a particle within this many thicknesses of its surface. It is over 1, so that support does not
 * flicker.
 */
export const SUPPORT_RANGE: f32 = 1.1;
/** The contacts solved for one particle on a mesh. A corner of a mesh can hold a particle with three faces at once. */
export const MESH_CONTACT_PASSES = 3;
/**
 * A search of a mesh or a height field covers this many times the range asked for, so that its answer lasts some
 * substeps.
 */
export const PROBE_RANGE_FACTOR: f32 = 1.5;
/** One particle in so many is tested for being inside a mesh in each tick. All are tested only if those disagree. */
export const INSIDE_TEST_PERIOD: u32 = 16;
/** A body with more than this fraction of its particles inside a mesh belongs there, as in a room. */
export const ENCLOSED_FRACTION: f32 = 0.9;

// Snags and squeezes

/** A tearable body loses its friction at this many times its tear ratio, so that it tears first. */
export const SLIP_PAST_TEAR: f32 = 1.5;
/** Any other body loses its friction at this many times its `maxStretch`, which only a snag can reach. */
export const SLIP_PAST_MAX_STRETCH: f32 = 1.2;
/** The least such stretch ratio, so that stiff cloth keeps its friction under a brief load. */
export const MIN_SLIP_STRETCH: f32 = 1.3;
/** The greatest such stretch ratio, so that a body with no stretch limit still slips off. */
export const MAX_SLIP_STRETCH: f32 = 2.5;
/**
 * An edge is snagged at this many times the stretch at which its body loses friction. Slipping has then failed to free
 * it.
 */
export const SNAG_STRETCH_FACTOR: f32 = 2.5;
/** The same under a fast collider, which stretches the edges that it hits in every substep without snagging them. */
export const IMPACT_SNAG_STRETCH_FACTOR: f32 = 5;
/** A snagged particle is released when holding it takes more than this, in m/s². Resting on a floor never does. */
export const SNAG_ACCELERATION = 500;
/**
 * Static friction on a triangle also holds its corners against accelerations up to this, in m/s², or cloth would
 * creep.
 */
export const CREEP_ACCELERATION = 2;
/**
 * A particle that two colliders compress by its thickness presses on each with this, in m/s², so that a grip has
 * friction.
 */
export const SQUEEZE_ACCELERATION = 2000;
/** A particle that overlaps a collider by more than this many thicknesses is inside it, and must be free to leave. */
export const MAX_SQUEEZE_DEPTH: f32 = 2.5;
/** The most supported particles that one collider is solved with. It bounds the cost of a wide collider on fine cloth. */
export const MAX_SUPPORTED_POINTS: u32 = 1024;
/** A contact is pinched when its push is undone by this fraction of a substep's recovery. Less builds up no overlap. */
export const PINCH_RECOVERY_FRACTION: f32 = 0.25;
/** The most passes over a body's colliders in a substep. Each can find a support for one more corner of a triangle. */
export const MAX_PINCH_ROUNDS = 6;

// Sweeps

/**
 * The distance that a step of a sweep aims for, as a fraction of the gap to keep. It is short of a hit's, so the sweep
 * ends.
 */
export const SWEEP_AIM_FRACTION: f32 = 0.25;
/**
 * The distance that counts as a hit, as a fraction of the gap to keep. It is under 1, so a resting point is not a hit.
 */
export const SWEEP_HIT_FRACTION: f32 = 0.5;
/** The most steps of a sweep. It bounds the cost of a path that grazes the surface. */
export const MAX_SWEEP_STEPS = 32;
/**
 * No point of a triangle is farther from its nearest corner than this fraction of its longest edge: 1/√3, and some to
 * spare.
 */
export const TRIANGLE_REACH: f32 = 0.75;
/** Looking a tick ahead, a particle may stray from its straight path by this fraction of the path's length. */
export const IMPACT_PATH_MARGIN: f32 = 0.5;
/**
 * Each step of that look ahead aims for this fraction of the range. It is under 1, so that the steps reach the range.
 */
export const IMPACT_AIM_FRACTION: f32 = 0.9;
/** The fraction of a squared distance that rounding in 32-bit floats may have added. */
export const SQUARED_DISTANCE_ROUNDING: f32 = 1e-6;

// Triangles and a collider's corners and edges

/** An edge of a mesh that bends by less than this, in rad, is flat but for rounding, and is no feature. */
export const FLAT_EDGE_ANGLE: f32 = 1e-3;
/**
 * How far the polygon of a cylinder's rim may stray from the circle, in m. It is absolute because it must be under any
 * cloth's thickness, whatever the cylinder's size.
 */
export const MAX_RIM_ERROR = 5e-4;
/** The most sides of that polygon. It bounds the cost of a huge cylinder. */
export const MAX_RIM_SIDES = 256;
/** Edges are measured, and candidates found, at least once in so many substeps. Doing so in each would cost too much. */
export const EDGE_MEASURE_PERIOD: u32 = 10;
/** Edges are assumed to grow by at most this factor between two measurements. */
export const EDGE_GROWTH_FACTOR: f32 = 1.25;
/**
 * A search margin is this many times the distance that its particle will go at its present speed, in case it speeds
 * up.
 */
export const CANDIDATE_MARGIN_FACTOR: f32 = 1.25;
/** The least search margin, as a fraction of the clearance. It is enough that jitter causes no search. */
export const MIN_CANDIDATE_MARGIN: f32 = 0.25;
/** The greatest search margin, as a fraction of the longest edge. A longer list would cost more than another search. */
export const MAX_CANDIDATE_MARGIN: f32 = 0.2;
/**
 * How far a feature's push may lean into its shape, as a sine. Past that, the contact belongs to a neighbouring
 * feature.
 */
export const MAX_PUSH_LEAN_SINE: f32 = 0.1;
/**
 * A triangle that moves less than this fraction of a feature's radius in a substep cannot pass it, and is not swept.
 */
export const UNSWEPT_TRAVEL_FRACTION: f32 = 0.25;
/**
 * The most pushes on one triangle by one feature. A hard push tilts the triangle, which may then touch somewhere else.
 */
export const TRIANGLE_CONTACT_PASSES = 4;
/**
 * The most passes over a body's triangles in a substep. A push on one triangle can move its neighbour into the
 * collider.
 */
export const MAX_TRIANGLE_ROUNDS = 3;
/**
 * No corner moves more than this many times as far as a contact's point, with a collider or another surface. A point
 * next to a pin would otherwise fling the free corner.
 */
export const MAX_CONTACT_LEVERAGE: f32 = 4;
/** The deepest point of a rope's segment in a collider is found to 1/2ⁿ of its length: well within a thickness. */
export const SUNK_SEGMENT_BISECTIONS = 10;

/**
 * A contact with a feature keeps its point and normal until the next search, if that can put it out by no more than this
 * fraction of the clearance. The cloth then still clears the feature.
 */
export const MAX_LINEAR_ERROR_FRACTION: f32 = 0.25;
/**
 * Cloth keeps up to this many thicknesses more from a capsule, if its triangles then need no contact of their own. An edge
 * that lies across the capsule holds its ends as far out in any case.
 */
export const MAX_CAPSULE_PADDING = 1.25;

// A body's contacts with one dynamic collider, solved together

/**
 * A contact is kept if it is open by less than this fraction of the thickness, since the other contacts may close it.
 */
export const SPECULATIVE_GAP_FRACTION: f32 = 0.1;
/**
 * The passes stop once one moves the contacts by less than this fraction of the distance that the collider moves. The
 * error that is left acts as a slip, so with a fixed tolerance a collider that is nearly at rest would never stop.
 */
export const RELAX_TOLERANCE: f32 = 0.01;
/** The passes also stop below this move, in m. It is absolute because it is the rounding of a position. */
export const RELAX_RESOLUTION: f32 = 5e-8;
/**
 * The passes are this over the number of contacts. Few contacts need the most: those on one triangle are nearly the
 * same.
 */
export const RELAX_VISITS: u32 = 600;
/** The passes that are allowed however many contacts there are, so that friction converges. */
export const MIN_RELAX_PASSES: u32 = 8;

// Dynamic colliders

/**
 * Euler's equations are solved in steps of at most this angle, in rad, so that a fixed number of iterations converges.
 */
export const MAX_EULER_STEP_ANGLE: f32 = 0.05;
/** The iterations that converge to rounding in such a step. */
export const EULER_ITERATIONS = 5;
/**
 * A collider that would need this many steps keeps its axis, as a sphere does. It bounds the cost of an absurd spin.
 */
export const MAX_EULER_STEPS: f32 = 1024;
/** The coefficient c in torque = c × load × radius, between two colliders. With none, a ball would roll for ever. */
export const RIGID_ROLLING_RESISTANCE: f32 = 0.02;
/** The same where either side is soft. It is higher because the soft side is dented as it rolls. */
export const SOFT_ROLLING_RESISTANCE: f32 = 0.05;
/**
 * The clearance of the links of a rope that slides, as a fraction of its radius. At the whole radius, the links beside a
 * particle on an edge would touch that edge, and lever their light far ends up. A right angle needs less than cos 45°.
 */
export const SLIDING_CLEARANCE: f32 = 0.5;
/** The most times its depth that a contact moves a light corner, while a nearer corner can move. Equal masses give 1.4. */
export const MAX_FREE_LEVERAGE: f32 = 2;
