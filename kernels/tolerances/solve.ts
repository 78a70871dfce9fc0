/**
 * The tolerances of the constraint solve, with its cooking, solver mass and joints. h is the substep, in s.
 */
import type { f32, u32 } from './types.js';

// Masses

/**
 * The least mass of a particle, as a fraction of the mean. A particle with only slivers round it would be flung about.
 */
export const MIN_MASS_FRACTION: f32 = 1e-3;
/** The fraction of its triangles' mass that a hub gets. The rest is for a corner that has no other triangle. */
export const HUB_MASS_FRACTION: f32 = 0.9;
/**
 * Two masses that differ by less than this fraction differ only by rounding, and their spring takes the faster form.
 */
export const EQUAL_MASS_TOLERANCE: f32 = 1e-4;

// Springs

/**
 * The greatest stiffness of a thread's spring, in N/m. With no bound, a change of substep makes taut cloth leap. It is
 * absolute so that light cloth can still bear a load.
 */
export const MAX_THREAD_STIFFNESS: f32 = 1e5;
/** The same bound for heavy cloth, in N/m for each kg/m². The greater of the two counts. */
export const MAX_THREAD_STIFFNESS_PER_DENSITY: f32 = 5e5;
/** The same bound for a rope, in N/m. It only keeps a link between two pins from having no compliance. */
export const MAX_ROPE_STIFFNESS: f32 = 1e12;
/**
 * The internal friction of a rope, as its viscosity over its stiffness, in s. It stops the rope ringing along its
 * length.
 */
export const ROPE_RELAXATION_TIME: f32 = 0.02;

// Chains: threads and ropes that are solved directly

/**
 * Two springs continue one thread if the cosine of the turn between them is over this: 45°, half a grid's right angle.
 */
export const MIN_THREAD_COSINE: f32 = 0.7;
/** A link's least compliance, as a fraction of its ends' h²/m. It keeps the solve well conditioned in 32-bit floats. */
export const MIN_LINK_COMPLIANCE: f32 = 1e-5;
/**
 * A rigid rope stretches only by its least compliance, which grows with h². In substeps longer than this, in s, the
 * fraction is lowered to keep the rope's stiffness. The price is more jitter where pins overstretch the rope.
 */
export const LONG_ROPE_STEP: f32 = 0.00625;
/** The lowest that a rope's fraction of h²/m falls in long substeps, which is the limit of 32-bit floats. */
export const MIN_ROPE_COMPLIANCE: f32 = 1.5e-6;
/** Past `maxStretch`, a link's damper has at least this β = τ / (τ + h). It makes a sudden stop inelastic. */
export const MIN_STRETCH_LIMIT_DAMPING: f32 = 0.85;
/** Up to this fraction of a link's `limit`, its tension may be applied explicitly. That is stable up to two thirds. */
export const EXPLICIT_TENSION_FRACTION: f32 = 0.4;
/** Up to this ratio of their lengths, a link's explicit tension does not turn its shorter neighbour over. A winch stays within it. */
export const MAX_EVEN_LINK_RATIO: f32 = 2.6;
/**
 * The most times that a batch is solved again with a better tension, as when a slack thread snaps taut. It bounds the
 * cost.
 */
export const MAX_TENSION_TRIES = 8;
/** `ChainBatch.pushFraction` of structural threads, which resist some compression before they buckle. */
export const THREAD_PUSH_FRACTION: f32 = 0.5;
/**
 * The same for shear threads. In sheared cloth, one diagonal of each cell pushes while the other pulls. The two are
 * solved in turn, so a greater value keeps wrinkles moving. With a smaller value, cloth on one pin never stops
 * turning.
 */
export const SHEAR_PUSH_FRACTION: f32 = 0.035;
/** Links whose lengths are within this ratio push about equally by themselves. */
export const MAX_EVEN_PUSH_RATIO: f32 = 1.02;
/** A link shorter than this fraction of the mean, as at a pin that has stopped a winch, weakens a rope's push no further. */
export const MIN_PUSHING_LINK: f32 = 0.25;

// Bending

/**
 * A thread is straight where the sine of its turn at rest is under this. The linear law of bending needs a straight
 * thread.
 */
export const STRAIGHT_THREAD_SINE: f32 = 1e-3;
/**
 * A thread can replace an edge's hinge if the cosine between thread and edge is under this: within 12° of a right
 * angle.
 */
export const CROSSING_THREAD_COSINE: f32 = 0.2;
/** Threads do the bending if they can replace this fraction of the hinges. On a whole grid they replace two thirds. */
export const MIN_REPLACED_HINGE_FRACTION: f32 = 0.4;
/**
 * The least compliance of a bend, as a fraction of the matrix's diagonal. It keeps the factors accurate in 32-bit
 * floats.
 */
export const MIN_BEND_COMPLIANCE: f32 = 2e-5;
/**
 * Multiplies the compliance of a cell's diagonal hinge. A slightly bent grid sheds a sixth of its energy by raising
 * every other particle, and a sharply bent grid cannot. This factor is midway, which keeps both within 10%.
 */
export const TWIST_COMPLIANCE_FACTOR: f32 = 1.1;
/**
 * An edge is a cell's diagonal if the angles opposite it are right angles: Σ |u · v| is under this fraction of the
 * area.
 */
export const RIGHT_ANGLE_TOLERANCE: f32 = 0.1;
/** A hinge within this angle of flat at rest, in rad, takes the cheap linear form. */
export const FLAT_HINGE_ANGLE: f32 = 1e-3;
/** A triangle lower than this fraction of its edge is a sliver. Its normal is unreliable, so the edge gets no hinge. */
export const SLIVER_HEIGHT_FRACTION: f32 = 1e-3;
/** A hinge's `leastHeight`, as a fraction of its lower triangle's height at rest. The gradient grows as 1 / height. */
export const MIN_HINGE_HEIGHT_FRACTION: f32 = 0.1;
/**
 * The most that a hinge turns in one solve, in rad. Past that, a move along the gradient stretches more than it turns.
 */
export const MAX_HINGE_TURN: f32 = 0.3;

// Tethers and skin

/** A path crosses an edge within this fraction of the edge from its middle: a half, with room for rounding. */
export const GEODESIC_HALF_SPAN: f32 = 0.501;
/** The damping ratio of `springBack`. It is under 1, so that flesh jiggles before it settles. */
export const SKIN_DAMPING_RATIO: f32 = 0.3;

// Pressure

/** The most by which compression multiplies a gas's pressure. The factor would be infinite at no volume. */
export const MAX_PRESSURE_FACTOR: f32 = 20;

// Solver mass

/**
 * How far the moves that cancel in a substep may take a particle of cloth, as a fraction of its contact radius. That
 * is a tenth of a cell, over which the constraints are still nearly linear.
 */
export const MAX_CLOTH_TRAVEL: f32 = 0.167;
/**
 * For a rope that bound is a h², with this a in m/s². A turn of θ under the load M g then takes the added mass M θ g /
 * a, whatever the segments and the substep: 3% of the load for each radian.
 */
export const ROPE_TRAVEL_ACCELERATION: f32 = 330;
/**
 * The least bound for a rope, in m, for very short substeps. It is absolute so that the segments' length does not
 * matter.
 */
export const MIN_ROPE_TRAVEL: f32 = 1e-4;
/** The greatest bound for a rope, in m, for very long substeps. It is absolute for the same reason. */
export const MAX_ROPE_TRAVEL: f32 = 1e-2;
/**
 * The fastest that a particle springs back when contact lets go of it, in m/s. The body stretches before it stores
 * more. It is absolute because it stands for an energy for each kg.
 */
export const MAX_RELEASE_SPEED: f32 = 10;
/** Cloth gets added mass once its travel is this over the substep, in m/s. At the speed above, it would stretch for ever first. */
export const MAX_TRAVEL_SPEED: f32 = 0.6 * MAX_RELEASE_SPEED;
/** Without a load, the solver mass grows by at most this many times itself at once, so that it does not overshoot. */
export const MAX_SOLVER_MASS_GROWTH: f32 = 1.5;
/** The added mass stays constant while the travel is between this fraction of its bound and the bound, so a body can rest. */
export const ADDED_MASS_DEAD_BAND: f32 = 0.6;
/** The same in an island with a load. Mass that came and went with each bounce of the load would keep it bouncing. */
export const LOADED_DEAD_BAND: f32 = 0.15;
/** The fraction of the spare added mass that is dropped in a tick. It is small because a load often comes back. */
export const ADDED_MASS_DECAY: f32 = 0.1;
/** Added mass moves along a rope at most this many times as fast as the rope does. With less, a pulley loses speed. */
export const ADDED_MASS_FLOW: f32 = 4;
/** The most mass that is added to a body, as a fraction of its island's. It bounds the error in the island's motion. */
export const MAX_ADDED_MASS_FRACTION: f32 = 0.15;
/** Under a fast collider, added mass is adapted once in so many substeps. Adapting costs as much as a substep. */
export const IMPACT_ADAPT_PERIOD: u32 = 4;
/** Cloth on a fast collider without a mass gets this many times its own. With much less or more, it snags. */
export const IMPACT_ADDED_MASS: f32 = 25;
/** That falls to nothing this many mean edge lengths away, which is as far as cloth slides between two adaptations. */
export const IMPACT_MASS_RANGE: f32 = 2;
/** The fraction of its added mass that a particle farther away keeps at each of them. Heavy, it would whip the cloth. */
export const IMPACT_MASS_KEPT: f32 = 0.3;
/**
 * The rate at which a particle's offset shrinks, in 1/s: over a few ticks, so that the solver damps the energy
 * released.
 */
export const OFFSET_DECAY_RATE: f32 = 20;
/**
 * A shorter offset is dropped, in m. It is absolute because it is the rounding of a position a few metres from the
 * origin.
 */
export const MIN_OFFSET: f32 = 1e-6;
/** A push goes into a support if its cosine with the support's normal is under this: within 45° of straight in. */
export const INTO_SUPPORT_COSINE: f32 = -0.7;

// Sliding nodes. A link's length is a fraction of its own rest length.

/** A rope slides through a particle at which it turns by more than this, in rad. Round a gentler bend its links run smoothly. */
export const MIN_WRAP_TURN: f32 = 0.06;
/** The same once that particle has slid. It is far less, since a wrap that comes and goes brakes the rope. */
export const MIN_SLID_WRAP_TURN: f32 = 0.015;
/** It must also be taut: its tension over the particle's mass is more than this, in m/s², which is 20 times the weight. */
export const MIN_WRAP_ACCELERATION: f32 = 200;
/** A flow changes the drives of this many wraps round it. Wraps farther apart are measured in one solve of the chain. */
export const FLOW_BAND: u32 = 16;
/** A link that is shorter than this hands over. It is under a half, so that the link which is split does not hand back. */
export const MIN_HANDOVER_LINK: f32 = 0.4;
/** No flow leaves a link shorter than this. A faster rope drags its particles along. */
export const MIN_SLID_LINK: f32 = 0.1;
/** A wrap's particles are held back until this much flows in a substep. With more, the links beside it would run out. */
export const MAX_COASTING_FLOW: f32 = 0.4;
/** The flow with which a wrap's stiffness is measured. It is far above rounding, and turns no link. */
export const FLOW_PROBE: f32 = 0.01;
/** Flows are solved until no drive changes by this fraction of the tension, or for this many sweeps. */
export const FLOW_TOLERANCE: f32 = 1e-4;
export const MAX_FLOW_SWEEPS = 256;
/** How far a particle that returns to its place may cut a corner in a substep, as a fraction of the rope's radius. */
export const RETURN_TRAVEL: f32 = 0.02;

// Joints

/**
 * How fast a rigid joint closes a gap from before this substep, in m/s. Closing it at once would fling both ends. It
 * is absolute because the two ends have no common size.
 */
export const JOINT_RECOVERY_SPEED: f32 = 2;
/** A joint pulls along its present span unless the pull may turn it by more than this, in radians. Past 2 it would chatter. */
export const MAX_JOINT_SWING: f32 = 0.5;
/** A joint counts as at least this fraction of its error long when its turn is foreseen. That leaves as much of the error. */
export const SHORT_JOINT_FRACTION: f32 = 1e-3;
/** How far the forces that cancel on a collider may move it in a substep, as a fraction of what a joint recovers in one. */
export const MAX_COLLIDER_TRAVEL: f32 = 0.5;
/** A collider gets this many times the mass that it needs, so that the mass stays constant through a swing. */
export const COLLIDER_MASS_HEADROOM: f32 = 1.5;
/** How fast a collider sheds spare added mass, in 1/s. It is slow because a load that bounces comes back. */
export const COLLIDER_MASS_DECAY_RATE: f32 = 2;
/**
 * Between two ends that cannot move, a smaller error is rounding, in m. It is absolute because anchors have no size.
 */
export const FIXED_JOINT_SLOP: f32 = 1e-4;
/**
 * A joint lends the whole of its load at an error of this many times the joint's size. Lent mass also resists turning
 * about the joint, so a joint that is long, soft or spread over a cell lends less.
 */
export const FULL_LOAN_ERROR_PER_SIZE: f32 = 60;
/** The least such error, in m. It is absolute because it is for a joint that has no size. */
export const MIN_FULL_LOAN_ERROR: f32 = 6e-3;
/** The greatest such error, in m, so that a very long or soft joint still lends some mass. */
export const MAX_FULL_LOAN_ERROR: f32 = 6;
/** A soft joint's size includes its stretch at this acceleration of its load, in m/s²: about Earth's gravity. */
export const JOINT_LOAD_ACCELERATION: f32 = 10;
/** An anchor's least load, in kg. It is absolute because an anchor can pull far harder than the island's weight. */
export const MIN_ANCHOR_LOAD: f32 = 2;
/**
 * A joint's collision filter reaches this many times the overlap, since a body does not leave a surface at right
 * angles.
 */
export const JOINT_FILTER_REACH: f32 = 1.5;
