/** The hand that drags something with a mass. Its strength is finite, so a chain, a wall or taut cloth holds against it. */
import { minus, norm, plus, times, type Triple } from '../../components/math/vector.js';

/**
 * Its greatest force for each kg that it holds, in m/s², as with Box2D's mouse joint. It is absolute because it is about
 * what a real hand's flick reaches.
 */
export const HAND_ACCELERATION: number = 200;

/**
 * The velocity after `seconds` of pulling something over `gap`, in m. It closes the gap at up to `rate`, in 1/s, and never so
 * fast that half of its strength could not stop it there: v² = 2 (a / 2) gap.
 */
export function pulledVelocity(velocity: Triple, gap: Triple, rate: number, seconds: number): Triple {
  const change = minus(times(gap, Math.min(rate, Math.sqrt(HAND_ACCELERATION / norm(gap)))), velocity);
  const most = HAND_ACCELERATION * seconds;
  return plus(velocity, norm(change) > most ? times(change, most / norm(change)) : change);
}
