/** The tolerances of the work that starts a tick, and of the frame's clock. */

// The clock and the substeps

/**
 * By default, a call runs at most this many seconds of ticks, so that a slow frame does not make the next one slower.
 */
export const LONGEST_FRAME = 0.1;
/** The rounding allowed in a sum of frame times, in ticks. A tick that is this close to due is run. */
export const TICK_DUE_ROUNDING = 1e-6;
/** The fraction of the `substeps` setting that a solid takes at least, while only flat, still colliders are near. Contact needs that. */
export const LONE_SOLID_SUBSTEP_FRACTION = 0.4;
/** Cloth on hinges takes the substeps that keep B h² / σ l⁴ under this. It is then about a tenth softer than it should be. */
export const MAX_HINGE_NUMBER = 0.04;
/** But it takes at most this many times the default. That bounds the cost of a fine, stiff mesh. */
export const MAX_HINGE_SUBSTEP_FACTOR = 4;

// The broad phase

/** Constraints and contact can speed a particle up within the tick. Its box allows for this many times its speed. */
export const BROAD_PHASE_SPEED_FACTOR = 1.5;
/**
 * The box allows for this much more, in m/s. It is absolute because it is for a body at rest, which has no speed to
 * scale.
 */
export const BROAD_PHASE_SPEED_MARGIN = 1;
/** A hit is followed through this many colliders in a row in one tick. Each costs a sweep. */
export const MAX_CHAINED_HITS = 4;

// Carrying bodies along with what holds them

/** A smaller barycentric weight is rounding. */
export const MIN_CORNER_WEIGHT = 1e-3;
/**
 * An anchor is at its target if their coordinates differ by less in all, in m and parts of a quaternion. It is
 * rounding.
 */
export const POSE_ROUNDING = 1e-7;
/**
 * A joint that opens by less counts as closed, in m. It is absolute because it must be well above a position's
 * rounding.
 */
export const CLOSED_JOINT_GAP = 1e-3;
/** In `fitHanging`, the weight of staying upright beside matching the points. It decides only what the points leave open. */
export const UPRIGHT_WEIGHT = 1e-2;
/** The weight of keeping the heading. It decides only what both of those leave open, so it is a hundredth as large. */
export const HEADING_WEIGHT = 1e-4;
/**
 * A joint that is open by more has been left by its holder, in m. It is absolute because a load opens a joint by a few
 * millimetres, whatever the body's size.
 */
export const ABANDONED_JOINT_GAP = 0.02;
/**
 * How far a limb may swing relative to its character, in m, and still travel with it. It is absolute: a person's arm.
 */
export const MAX_LIMB_SWING = 0.75;
/**
 * A collider this near a body's bounding box is taken along, in m. It is absolute: a limb's distance from its garment.
 */
export const CARRIED_COLLIDER_RANGE = 0.25;

// Winches

/** The least and the greatest length that a rope can be wound to, in m. They are those of any mesh, for 32-bit floats. */
export const MIN_ROPE_LENGTH = 1e-3;
export const MAX_ROPE_LENGTH = 1e4;
/**
 * The segment at a winch joins the next when it is shorter than the first fraction of a whole one, and is split when it
 * is longer than the second. They are more than 1 apart, so that a winch that dithers does neither.
 */
export const MIN_END_SEGMENT = 0.4;
export const MAX_END_SEGMENT = 1.6;
/** A jump of length is wound with this fraction of gravity's acceleration, so that a hanging load keeps its rope taut. */
export const WINCH_GRAVITY_FRACTION = 0.7;
/** A change of length is steady up to this many times the pace of the one before. A tick may get one frame's or two. */
export const MAX_WINCH_PACE_GROWTH = 3;
/** Changes that are farther apart than this are no series, in s. It is absolute because it is a slow game's frame. */
export const MAX_WINCH_PAUSE = 0.25;

// Settling

/**
 * The damping while settling is this plus the body's frequency as a pendulum, in 1/s, so that it works with no gravity
 * too.
 */
export const MIN_SETTLE_DAMPING = 1.5;
/** The most damping while settling, in 1/s. More would make a long fall slow. */
export const MAX_SETTLE_DAMPING = 6;

// Loads that lie on a faded body, and wait with it

/**
 * A body carries a load if it bears over this fraction of the load's weight. Each of two hammocks may bear under half.
 */
export const CARRIED_WEIGHT_FRACTION = 0.3;
/** The cosine of the steepest slope that a load lies on: 60°. A load only leans on anything steeper. */
export const STEEPEST_SLOPE_COSINE = 0.5;
/**
 * A load that crosses a body faster is only brushing past, in m/s. It is absolute: a ball rolls slower than this in a
 * net.
 */
export const BRUSHING_SPEED = 2;
/** A collider that is at most this many of a body's thicknesses below a load is the load's real support. */
export const RUG_DEPTH = 3;
/** The game has taken a load away if it has moved the load farther than this, in m. A smaller move is a correction. */
export const MOVED_DISTANCE = 0.05;
/** The same for a change of the load's speed, in m/s. Both are absolute because they judge what the game meant. */
export const KICK_SPEED = 0.01;

/** The fewest substeps that a level of detail leaves a body. Below that, a runner's limbs ask for more again, and nothing is saved. */
export const LEAST_COARSE_SUBSTEPS = 3;

/** After a teleport, ropes, cloth and attachments are laid out until none is too long by more than this, in m. A load opens a joint by less. */
export const LAID_ERROR = 0.005;
/** That may take this many sweeps, of which so many reach to and fro, with so many passes over a node's edges. One rope needs none. */
export const [REACH_SWEEPS, REACHING_SWEEPS, FOLLOW_PASSES] = [400, 8, 3];
/** In the others, each end of an edge moves by this fraction of its excess. Over ½ is over-relaxation, and from 1 it diverges. */
export const REACH_RELAXATION = 0.9;
/** A loaded rope or thread that bends by more than this at a particle lies on something there, in radians. Its own weight bends it less. */
export const SNAG_BEND = 0.05;
