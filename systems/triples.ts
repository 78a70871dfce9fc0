/** Vector arithmetic in doubles, for calls that are too rare to need a kernel. */
import type { Triple } from './state.js';

export const AXES = [0, 1, 2];
export const minus = (a: Triple, b: Triple): Triple => AXES.map((k) => a[k] - b[k]) as Triple;
export const times = (a: Triple, factor: number): Triple => a.map((part) => part * factor) as Triple;
export const dot = (a: Triple, b: Triple): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Triple, b: Triple): Triple =>
  AXES.map((k) => a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]) as Triple;
