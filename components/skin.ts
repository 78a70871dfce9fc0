/** The layout of a body's skin, which is `SkinPoint` in kernels/assembly/skin.ts: a row for each untorn particle. */

/** Where each value starts in a row, in floats. */
export const SkinField = {
  maxDistance: 0,
  backstop: 1,
  previous: 4,
  point: 8,
  target: 16,
  targetNormal: 20,
} as const;
export const SKIN_FLOATS = 24;
