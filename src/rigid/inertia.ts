/**
 * The inertia that is added to a light body under a heavy load, and what is done so that it does not slow a swing.
 *
 * It is borrowed from the load: if that has a mass M and the added mass is λ, the collider gets only 1 − λ/M of the load's
 * changing sideways force, as if the load were that much lighter (mass splitting; Tonge et al. 2012). Weight and steady forces
 * are passed on whole. This is exact while the two move as one. Any other load, such as one that swings on a joint, lends nothing:
 * its loan would do work. The test is a mean over a long time, since a loan that came and went with a swing would pump it.
 */
import type { Channel } from '../../components/coupling.js';
import { addScaled, dot, minus, norm, plus, times, type Triple } from '../../components/math/vector.js';
import { ZERO } from './read.js';
import {
  BLOW_TIME,
  FALL_FRACTION,
  LOAD_GYRATION,
  LOAD_RANGE,
  LOAD_TIME,
  LOAN_DELAY,
  MAX_INERTIA_SCALE,
  MOST_BORROWED,
  MOST_SLIP,
  MOST_STRAIN,
  SCALE_DECAY_TIME,
  SCALE_HOLD_TIME,
  SLIP_TIME,
  STEADY_TIME,
  SWING_TIME,
  UNLOADED_STRAIN,
  WAKING_SPEED,
  WANTED_STRAIN,
} from './tolerances.js';

const sideways = (vector: Triple, gravity: Triple): Triple =>
  addScaled(vector, gravity, -dot(vector, gravity) / (dot(gravity, gravity) || 1));

/** The part of a change of the engine's force, or of velocity, that the load keeps. */
export const borrowed = ({ loan }: Channel, gravity: Triple, change: Triple): Triple =>
  loan ? times(sideways(change, gravity), loan) : ZERO;

const swayOf = ({ held, owed, steadier, scale }: Channel): Triple =>
  addScaled(plus(held, owed), steadier, -1 / scale);

/** The lasting acceleration that the engine gives the collider, with this gravity. Added inertia has no weight. */
export function accelerationOf(channel: Channel, gravity: Triple): Triple {
  const whole = addScaled(plus(channel.held, channel.owed), gravity, 1 / channel.scale);
  return channel.loan ? minus(whole, borrowed(channel, gravity, swayOf(channel))) : whole;
}

/**
 * After a step h, of a mean length `step`: the velocity that makes up for the lag of a load's inertia. The body takes its load
 * through each step at the step's mean velocity, so the force F that accelerates the load comes as a blow at the start, and not
 * round the middle. The collider gets it half a step late, which damps a swing at the rate ω² step / 2. So it also gets
 * (step / 2) dF/dt, with F averaged so that this stays small at the coupling's own frequency.
 */
export function lagCorrection(channel: Channel, gravity: Triple, h: number, step: number): Triple {
  const { held, owed, scale } = channel;
  // A blow is all `held`. Of a force that lasts through the step, that is only the fall fraction.
  const force = times(addScaled(held, owed, -FALL_FRACTION / (1 - FALL_FRACTION)), scale);
  // Only a load that presses down swings with the body. What the lag damps of its bouncing is welcome.
  const blow = dot(held, gravity) > 0 ? sideways(force, gravity) : ZERO;
  const change = times(minus(blow, channel.blow), h / (h + BLOW_TIME));
  channel.blow = plus(channel.blow, change);
  return times(change, ((1 - channel.loan) * step) / (2 * scale));
}

/** After a step h, at the end of which the body has this velocity: weighs the load, and decides what it lends. */
export function updateLoan(channel: Channel, velocity: Triple, gravity: Triple, h: number): void {
  const { scale } = channel;
  const force = times(plus(channel.held, channel.owed), scale);
  channel.steady = addScaled(channel.steady, minus(force, channel.steady), h / (h + STEADY_TIME));
  channel.steadier = addScaled(
    channel.steadier,
    minus(channel.steady, channel.steadier),
    h / (h + STEADY_TIME),
  );
  channel.loadTime = Math.min(channel.loadTime + h, LOAD_TIME);
  channel.load +=
    ((dot(force, gravity) / (dot(gravity, gravity) || 1) - channel.load) * h) / channel.loadTime;
  const drift = sideways(velocity, gravity);
  const ratio = (scale - 1) / channel.load;
  // Where the added mass is far more than the load's, the load is not what it was added for.
  if (!(ratio > 0 && ratio < 2)) return void Object.assign(channel, { loan: 0, loadVelocity: drift });
  // By Newton's third law, the force on the body gives the load's acceleration.
  const acceleration = times(sideways(swayOf(channel), gravity), -scale / channel.load);
  const slip = minus(addScaled(channel.loadVelocity, acceleration, h), drift);
  channel.loadVelocity = addScaled(drift, slip, SLIP_TIME / (h + SLIP_TIME));
  // The swing's greatest speed, √(v² + (a / ω)²), is not 0 where it turns.
  const speed = norm([norm(drift), norm(acceleration) * SWING_TIME, WAKING_SPEED]);
  channel.slip += ((Math.min(1, norm(slip) / speed) - channel.slip) * h) / channel.loadTime;
  const trust =
    Math.max(0, Math.min(1, 2 - channel.slip / MOST_SLIP)) * Math.min(1, channel.loadTime / LOAN_DELAY);
  channel.loan = trust * Math.min(ratio, MOST_BORROWED * Math.min(1, 2 - ratio));
}

/**
 * The least factor on the inertia tensor. A load that lies on a body turns with it, and a body with much less rotational
 * inertia than its load rocks for ever. The load is the weight that the engine lays on the body and that Billow bears.
 * Its mean stands while it is near enough: an inertia that rose and fell with a swing's tension would damp the swing.
 */
export function leastAngularScale({ held, owed, push, scale, load }: Channel, gravity: Triple): number {
  const weight = Math.min(dot(plus(held, owed), gravity), -dot(push, gravity));
  const present = (scale * weight) / (dot(gravity, gravity) || 1);
  const mass = Math.min(Math.max(load, present / LOAD_RANGE), present * LOAD_RANGE);
  // Whole numbers seldom change, and each change costs the engine new mass properties.
  return Math.max(scale, Math.round(LOAD_GYRATION * mass));
}

/**
 * Fits the inertia scale to the strain, in m, after a step h. It is never under `least`. Returns the factor on the
 * velocity that keeps the kinetic energy from rising.
 */
export function fitScale(channel: Channel, strain: number, least: number, h: number): number {
  const { scale } = channel;
  channel.idle = strain < WANTED_STRAIN / 2 ? channel.idle + h : 0;
  let wanted = strain > MOST_STRAIN ? (scale * strain) / WANTED_STRAIN : scale;
  if (channel.idle > (strain < UNLOADED_STRAIN ? SCALE_DECAY_TIME : SCALE_HOLD_TIME))
    wanted = scale / (1 + h / SCALE_DECAY_TIME);
  channel.scale = Math.max(least, Math.min(wanted, MAX_INERTIA_SCALE));
  const ratio = scale / channel.scale;
  if (ratio === 1) return 1;
  // The forces stay as they are.
  for (const name of ['last', 'held', 'owed', 'mean', 'push'] as const)
    channel[name] = times(channel[name], ratio);
  if (ratio > 1) return 1;
  // Closing the gap at once would now take more energy than opening it did.
  channel.slack = addScaled(channel.slack, channel.shift, 1 - ratio);
  channel.shift = times(channel.shift, ratio);
  channel.loadTime = 0;
  return Math.sqrt(ratio);
}
