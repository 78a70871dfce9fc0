/** The tolerances of the coupling to a rigid-body engine. A body's rotation counts as the motion of its farthest point. */

/** A step that ends within this fraction of a tick of a tick's end ends on it. Engines keep their step as a 32-bit float. */
export const STEP_ROUNDING = 1e-4;
/** A longer step is refused, in s: it is more likely to be in ms. */
export const LONGEST_STEP = 1;
/** The length of the steps is averaged over this time, in s, so that uneven frames do not shake what rests. */
export const STEP_AVERAGING_TIME = 1;
/** The ticks are kept this fraction of a tick, or of a shorter step, ahead of the engine: enough that a frame which is a little long needs no extra one. */
export const WANTED_LEAD = 0.25;
/** That holds for steps within this fraction of a whole number of ticks, or of a half, a third and so on. Others do not stay at one lead. */
export const LOCK_RANGE = 0.2;
/** The fraction of the lead's error that goes in each tick. */
export const LOCK_GAIN = 0.05;
/** For that, Billow's time runs at most this much fast or slow. */
export const MOST_LOCKED_DRIFT = 0.025;
/** Nearly every frame is within this many mean deviations of the mean length. */
export const FRAME_SPREADS = 3;

/**
 * In a step h, gravity moves a body by this fraction of g h². It is ½ (1 + 1/n) for an engine with n = 4 substeps, as Rapier
 * has; Havok is within 3% of it. What another engine differs by is measured with its contacts.
 */
export const FALL_FRACTION = 0.625;
/** A gravity scale is kept until it is off by this much. Each change restarts Havok's sleep timer. */
export const GRAVITY_SCALE_STEP = 0.02;
/** An engine does or does not tumble a body if the spin is within this fraction of the gyroscopic change of either. */
export const TUMBLE_MATCH = 0.2;
/** Besides gravity, the engine may keep up this much acceleration with nothing of Billow's against it, in m/s². */
export const FREE_ACCELERATION = 10;
/** A change of velocity within a step, or a kick that makes up a shift, is a hit if it is over this, in m/s. Steady forces make less. */
export const HIT_SPEED = 0.2;
/** The engine has met a hit, and has not yet bounced the body, if it has given it between these fractions of what would stop it. */
export const STOPPED_RANGE = [0.02, 1.1];

/** A body is held fast once the engine and Billow each give it this acceleration, in m/s²: about its own weight again. */
export const HEAVY_LOAD = 10;
/** Such a body is given this fraction of a change of course early, and keeps as much of that for each tick. With less, a lead of a whole tick is unstable. */
export const PREVIEW_FRACTION = 0.5;
/** That is not done for steps under the first fraction of a tick, and wholly over the second. At 0.8 it shakes Havok's stacks. */
export const LINGERING_STEPS = [0.8, 0.9];
/** The blows of a load's inertia are averaged over this time, in s: several steps, and far less than a swing. */
export const BLOW_TIME = 0.1;

/** A gap between a body and its collider closes over this many ticks or steps: slowly enough to add no speed that shows. */
export const SLACK_STEPS = 15;
/**
 * Closing a gap against the engine's load lifts it, which would keep a ball rolling to and fro over planks. So that takes this many
 * ticks or steps, if the gap is under `SMALL_GAP`, in m for each tick in a step. A wider gap shows, so it closes faster with the cube
 * of its width.
 */
export const [LIFTING_STEPS, SMALL_GAP] = [300, 0.02];
/** The damper of a body that the engine supports under a load of Billow's, over its spring, in steps. Without it, the load bobs for ten seconds. */
export const SUPPORT_DAMPING = 0.5;
/** A load that pulls a body this far from its collider raises the inertia of both, until it pulls the second far. In m. */
export const [MOST_STRAIN, WANTED_STRAIN] = [0.01, 0.007];
/** The greatest factor on the inertia. */
export const MAX_INERTIA_SCALE = 1000;
/** The factor falls once the strain has been under half of the wanted one for this long, in s. Any sooner, and planks rock. */
export const SCALE_HOLD_TIME = 1.5;
/** It then falls by 1/e in this time, in s. With a strain under the second, in m, the load is gone, and it waits only that long. */
export const [SCALE_DECAY_TIME, UNLOADED_STRAIN] = [0.1, 1e-4];
/** A load is taken to have this many times the body's moment of inertia for each kg: it is twice as far from the axis. */
export const LOAD_GYRATION = 4;
/** A load's mean weight stands for it while the present one is within this factor. A swing from the horizontal triples it. */
export const LOAD_RANGE = 3;
/** At most this fraction of a load's inertia is borrowed. The rest keeps a load that slides from running away with the body. */
export const MOST_BORROWED = 0.7;
/** A loan grows over this time after the inertia was last raised, in s: until then, the load's weight is not known. */
export const LOAN_DELAY = 0.6;
/** A greater surprise in a step is a hit and no change of the load's force, and none of it is borrowed. In m/s. */
export const MOST_BORROWED_SPEED = 0.05;
/** A load's velocity is estimated from its force over this time, in s. An error of its mass would add up over a longer one. */
export const SLIP_TIME = 0.2;
/** A load lends less if that differs from the body's by this fraction of the swing's speed, and nothing at twice as much. A rider's differs by 0.04. */
export const MOST_SLIP = 0.065;
/** 1 / ω of the swing by which that speed is judged, in s: a pendulum of 1.6 m. Another length only changes the margin. */
export const SWING_TIME = 0.4;
/** The load's mass is its weight averaged for up to this time, in s. One that varied with a swing would pump it. */
export const LOAD_TIME = 20;
/** A force that lasts this long is steady, in s. It is longer than a swing, which would lose what counts as steady. */
export const STEADY_TIME = 4;

/** A smaller change of speed wakes neither side, in m/s, and nor does a smaller change of the engine's force, in m/s². */
export const [QUIET_SPEED, QUIET_ACCELERATION] = [0.01, 0.15];
/**
 * A body that the engine has put to sleep takes this speed to wake, in m/s, and this fraction of its load more force. Uneven
 * steps shake Havok's stacks by that much until they sleep.
 */
export const [WAKING_SPEED, QUIET_LOAD] = [0.03, 0.05];
/** A body that the engine gives less acceleration, in m/s², lies on nothing there: so sleep does not stand for friction. */
export const LEAST_CONTACT = 1;
/** A body is woken while it is farther from its collider than its load holds it, by this much, in m. */
export const RESTING_GAP = 0.005;
/** A body that the game has moved farther between two steps has teleported, in m: one with a mass, and one without. */
export const [DYNAMIC_TELEPORT, KINEMATIC_TELEPORT] = [0.02, 0.5];

/** Bodies are looked for this far round what Billow simulates, besides its travel, in m. It covers what turns or starts to move. */
export const SEARCH_MARGIN = 0.25;
/** The same before `settle()`, in which cloth may fall a long way. */
export const SETTLING_MARGIN = 10;
/** A collider with nothing near is kept this long, in s, and as long again for each so many triangles, which are slow to cook. */
export const [LIFETIME, TRIANGLES_PER_LIFETIME] = [1, 100];

/** A shape is centred on the centre of mass, or along the principal axes, if it is off by less than this fraction. */
export const FIT_TOLERANCE = 0.005;
/** A locked axis has this many times the moment of inertia that the body's mass has at 1 m, or at its farthest free axis. */
export const LOCKED_INERTIA = 1e6;
/** A change of a shape's numbers under this is rounding, in m or m². */
export const SHAPE_ROUNDING = 1e-6;
