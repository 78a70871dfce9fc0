/** Scales what a character wears when the character is scaled. */
import type { Body } from '../types/body.js';
import { isRescaled } from './pose.js';

/**
 * @param first The character's scale when the body was made.
 * @returns A function to call with its scale in each frame, which returns how many times its first size the body is.
 */
export function scaleFollower(_body: Body, first: number): (now: number) => number {
  let applied = 1;
  return (now) => {
    if (isRescaled(applied, now / first)) applied = now / first;
    return applied;
  };
}
