/** Eases from 0 to 1 as `value` goes from `from` to `to`: t² (3 − 2t). It is constant outside them, and 0 for NaN. */
export function smoothstep(value: number, from: number = 0, to: number = 1): number {
  const t = Math.min(1, (value - from) / (to - from));
  return t > 0 ? t * t * (3 - 2 * t) : 0;
}
