/**
 * The law of a spring: Hooke's, with a damper beside it (Kelvin and Voigt). By backward Euler, the tension at the
 * extension e is T = k e + k τ (e − e′) / h, where e′ is the last substep's. So e = β e′ + (1 − β) T / k, with
 * β = τ / (τ + h).
 */
import {
  LONG_ROPE_STEP,
  MAX_ROPE_STIFFNESS,
  MAX_THREAD_STIFFNESS,
  MAX_THREAD_STIFFNESS_PER_DENSITY,
  MIN_LINK_COMPLIANCE,
  MIN_ROPE_COMPLIANCE,
} from '../../tolerances/solve';
import { BodyRecord, isRope } from '../layout/body';
import { ParamsRecord } from '../layout/params';
import { clamp } from '../math/vector';
import { List } from '../memory';

export function minCompliance(body: BodyRecord): f32 {
  const ratio: f32 = isRope(body) ? LONG_ROPE_STEP / body.params.step : 1;
  return clamp(MIN_LINK_COMPLIANCE * ratio * ratio, MIN_ROPE_COMPLIANCE, MIN_LINK_COMPLIANCE);
}

/** A particle's `densityScale` (0) or `stiffnessScale` (1). */
// @inline
function scaleAt(body: BodyRecord, particle: u32, which: u32): f32 {
  const scales = body.particles.scales;
  return changetype<usize>(scales) ? scales[2 * body.particles.source[particle] + which] : 1;
}

// @inline
export function densityScale(body: BodyRecord, particle: u32): f32 {
  return scaleAt(body, particle, 0);
}

function meanStiffnessScale(body: BodyRecord, a: u32, b: u32): f32 {
  return 2 / (1 / scaleAt(body, a, 1) + 1 / scaleAt(body, b, 1));
}

/** Between two particles it is the harmonic mean of theirs, as for two halves in series. */
// @inline
export function stiffnessScale(body: BodyRecord, a: u32, b: u32): f32 {
  return changetype<usize>(body.particles.scales) ? meanStiffnessScale(body, a, b) : 1;
}

/** In N/m. */
// @inline
export function stiffnessOf(body: BodyRecord, spring: u32): f32 {
  const families = changetype<List<f32>>(
    changetype<usize>(body.params) + offsetof<ParamsRecord>('familyStiffness'),
  );
  const stiffness = families[body.topology.springFamily[spring]] * body.topology.springWeight[spring];
  if (!changetype<usize>(body.particles.scales)) return stiffness;
  const ends = body.topology.springEnds;
  return stiffness * meanStiffnessScale(body, ends[2 * spring], ends[2 * spring + 1]);
}

// @inline
export function maxStiffness(body: BodyRecord): f32 {
  // No other thread crosses a rope, so it does not leap. A link between two pins still needs some compliance.
  if (isRope(body)) return MAX_ROPE_STIFFNESS;
  return max<f32>(MAX_THREAD_STIFFNESS, MAX_THREAD_STIFFNESS_PER_DENSITY * body.params.density);
}

/** β, as the springs are cooked. */
// @inline
export function dampingMemory(body: BodyRecord): f32 {
  return body.params.relaxationTime / (body.params.relaxationTime + body.params.step);
}

/**
 * How many times larger β and the compliance are now than as cooked. Yielding softens the spring and not its damper, so
 * cloth that has yielded creeps back where it would have snapped.
 */
// @inline
export function yieldFactor(body: BodyRecord): f32 {
  const memory = dampingMemory(body);
  return 1 / (memory + (1 - memory) / (1 + body.constraints.yielded));
}
