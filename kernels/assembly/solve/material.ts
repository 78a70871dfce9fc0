/**
 * The law of a spring: Hooke's, with a damper beside it (Kelvin and Voigt). By backward Euler, the tension at the
 * extension e is T = k e + k τ (e − e′) / h, where e′ is the last substep's. So e = β e′ + (1 − β) T / k, with
 * β = τ / (τ + h).
 */
import { BodyRecord, isRope } from '../layout/body';
import { ParamsRecord } from '../layout/params';
import { List } from '../memory';

/** A thread is no stiffer than this many N/m a spring. With no bound, a change of substep makes taut cloth leap. */
const MAX_STIFFNESS: f32 = 1e5;
/** Heavy cloth may be stiffer: this many N/m for each kg/m². */
const MAX_SPECIFIC_STIFFNESS: f32 = 5e5;
/** A link's least compliance, as a share of its ends' h²/m. It keeps the solve well conditioned in 32-bit floats. */
export const MIN_COMPLIANCE: f32 = 1e-5;

/** In N/m. */
// @inline
export function stiffnessOf(body: BodyRecord, spring: u32): f32 {
  const families = changetype<List<f32>>(
    changetype<usize>(body.params) + offsetof<ParamsRecord>('familyStiffness'),
  );
  return families[body.topology.springFamily[spring]] * body.topology.springWeight[spring];
}

// @inline
export function maxStiffness(body: BodyRecord): f32 {
  // No other thread crosses a rope, so it does not leap.
  if (isRope(body)) return f32.MAX_VALUE;
  return max<f32>(MAX_STIFFNESS, MAX_SPECIFIC_STIFFNESS * body.params.density);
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
