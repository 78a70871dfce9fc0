/** Checks a height field's dimensions, and bounds it. */
import { checkLimit } from '../limits.js';
import { checkNumbers, isList, pairOf, refusal, such } from '../validate.js';

/** How far the solid reaches below the lowest point, in m. */
const DEPTH = 100;

export const heightfieldSize = pairOf(
  such(
    '[x, z], each from 1e-6 to 1e+6',
    (value) =>
      isList(value) &&
      value.length === 2 &&
      Array.from(value).every((side) => typeof side === 'number' && side >= 1e-6 && side <= 1e6),
  ),
);

/** A checked copy of the heights that are given, or else the current ones. */
export function readHeights(
  given: ArrayLike<number> | undefined,
  current: Float64Array | undefined,
  [columns, rows]: readonly number[],
  call: string,
): Float64Array | undefined {
  const heights = given ?? current;
  checkLimit('heights', columns * rows, call, 'points');
  if (heights?.length !== columns * rows)
    throw refusal(call, 'heights', `${columns * rows} numbers, for points of [${columns}, ${rows}]`, heights);
  if (!given) return current;
  checkNumbers(given, call, 'heights');
  return new Float64Array(given);
}

/** The lower corner of the box round the solid, then the upper. */
export function heightfieldBox(heights: Float64Array, [x, z]: readonly number[]): number[] {
  let least = Infinity;
  let most = -Infinity;
  for (let i = 0; i < heights.length; i++) {
    least = Math.min(least, heights[i]);
    most = Math.max(most, heights[i]);
  }
  return [-x / 2, least - DEPTH, -z / 2, x / 2, most, z / 2];
}
