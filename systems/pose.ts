export * from '../components/math/quaternion.js';

/** Copies one entity's `width` numbers between two fields. */
export function copyRow(to: Float64Array, from: Float64Array, slot: number, width: number): void {
  for (let k = slot * width; k < (slot + 1) * width; k++) to[k] = from[k];
}

export function sameRow(a: Float64Array, b: Float64Array, slot: number, width: number): boolean {
  for (let k = slot * width; k < (slot + 1) * width; k++) if (a[k] !== b[k]) return false;
  return true;
}
