/** The tolerances of the corrections that model nothing physical. */
import type { f32, u32 } from './types.js';

// Yielding and recoil

/** Past this strain between its pins, the tension in cloth rises no further. Real cloth would rip. */
export const YIELD_STRAIN: f32 = 0.1;
/** A path between two pins that is this many times as long as another is longer by more than rounding. */
export const LONGER_PATH_RATIO: f32 = 1.001;
/**
 * How fast cloth gets its stiffness back once the pins let go, in 1/s. All at once, the cloth would crack like a whip.
 */
export const YIELD_RECOVERY_RATE: f32 = 6;
/**
 * The sweeps a tick that damp torn force springs. With fewer, the recoil tears the pieces again. With more, the pieces
 * stay taut for long enough to tear too.
 */
export const RECOIL_DAMPING_SWEEPS: u32 = 4;

// Buckling

/**
 * The speed of the ripple on an upright sheet, in m/s. It is absolute so that it is too slow to keep any body awake.
 */
export const BUCKLING_NUDGE_SPEED = 0.001;
/** A plumb rope gets it once a segment is crushed to this fraction of its length. A load's bounce crushes it less. */
export const BUCKLING_LENGTH = 0.6;

// Substeps for fast colliders

/**
 * A collider may travel this fraction of √(girth × cell size) in a substep. A wide one spreads its impact over more
 * cells.
 */
export const COLLIDER_TRAVEL_FRACTION = 0.11;
/**
 * A collider may travel this far in a substep in any case, in m. It is absolute because it bounds the cost on tiny
 * cells.
 */
export const MIN_COLLIDER_TRAVEL = 0.002;
/**
 * A corner without a mass loads cloth from this speed on, in m/s. It is absolute because a slower one stays on a particle
 * of any usual cloth for a tick or more, which is as often as added mass adapts without a load.
 */
export const CORNER_LOAD_SPEED = 1;
/** A mesh has a corner if its normals differ by more than this at an edge, which is a turn of 60°. Cloth runs over less. */
export const SHARP_BEND = 1;
/** A corner's push leans towards the cloth's normal by at most this slope. More would fling its particles sideways. */
export const MAX_RATCHET_SLOPE: f32 = 1;
/** With a smaller cosine between that normal and the contact's, the cloth is folded there, and has no normal to lean to. */
export const MIN_RATCHET_COSINE: f32 = 0.2;

/**
 * Billow may accelerate an engine's body into another by this much, in m/s². It is enough for the engine to feel a load within a
 * few steps, and for a body to fall through what the engine does not stop it at.
 */
export const BACKSTOP_ACCELERATION = 15;
/** That never takes a collider farther than this from its body, in m: the engine is then plainly holding the body back. */
export const MAX_BACKSTOP_GAP = 0.018;
/** The fraction of its speed into scenery that such a collider loses in a tick. The engine answers late, so a loaded crate would hop. */
export const BACKSTOP_DAMPING = 1;
/** An engine's body that closes on another by more than this in a tick hits it, in m. To sink in by less does not show. */
export const LEAST_HIT_TRAVEL = 0.01;
/** Two of an engine's bodies that already overlap by more than this do not hit, in m: the engine must be letting them through. */
export const MAX_HIT_OVERLAP: f32 = 0.015;

/** Just after a crack, this many pairs of pins for each particle stand in for a search of the paths, for this many ticks. Neither changes a result. */
export const TEARING_PIN_PAIRS: u32 = 4;
export const TEARING_PIN_PAIR_TICKS: u32 = 15;

// Substeps for loaded ropes

/** The fewest substeps in a second, at any tick rate: the default's. A particle then goes under 1 mm one way and back. */
export const LOADED_ROPE_RATE = 600;
/** How far it may go where it can meet another rope, as a fraction of its radius. Three times this can let one through. */
export const CROSSED_ROPE_TRAVEL = 0.16;
/** How far it may run over scenery in a substep, as a fraction of a segment. */
export const RUNNING_ROPE_TRAVEL = 0.08;
