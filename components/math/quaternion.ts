/** Quaternions in plain doubles. Each is (x, y, z, w) at an offset in a list, so that nothing is allocated. */
import type { Triple } from './vector.js';

export type Quadruple = [number, number, number, number];

type Numbers = ArrayLike<number>;
type Output = number[] | Float64Array;

/** out = q v q⁻¹, or with `sign` −1 the inverse rotation. */
export function rotate(
  out: Output,
  q: Numbers,
  at: number,
  x: number,
  y: number,
  z: number,
  sign: number = 1,
): void {
  out[0] = x;
  out[1] = y;
  out[2] = z;
  rotateInPlace(out, q, at, sign);
}

/** As `rotate`. It takes no float arguments, which V8 boxes when it does not inline the call. */
export function rotateInPlace(out: Output, q: Numbers, at: number, sign: number = 1): void {
  const x = out[0];
  const y = out[1];
  const z = out[2];
  const qx = q[at] * sign;
  const qy = q[at + 1] * sign;
  const qz = q[at + 2] * sign;
  const tx = 2 * (qy * z - qz * y);
  const ty = 2 * (qz * x - qx * z);
  const tz = 2 * (qx * y - qy * x);
  out[0] = x + q[at + 3] * tx + qy * tz - qz * ty;
  out[1] = y + q[at + 3] * ty + qz * tx - qx * tz;
  out[2] = z + q[at + 3] * tz + qx * ty - qy * tx;
}

/** out = to from⁻¹, the shortest rotation from `from` to `to`. */
export function turnBetween(out: Output, from: Numbers, to: Numbers, at: number): void {
  const w =
    from[at] * to[at] + from[at + 1] * to[at + 1] + from[at + 2] * to[at + 2] + from[at + 3] * to[at + 3];
  const sign = w < 0 ? -1 : 1;
  for (let k = 0; k < 3; k++) {
    const next = at + ((k + 1) % 3);
    const last = at + ((k + 2) % 3);
    const cross = to[last] * from[next] - to[next] * from[last];
    out[k] = sign * (from[at + 3] * to[at + k] - to[at + 3] * from[at + k] + cross);
  }
  out[3] = sign * w;
}

/** Normalised linear interpolation (nlerp) along the shortest path, written to `out` at `outAt`. */
export function blendRotations(
  out: Output,
  outAt: number,
  from: Numbers,
  to: Numbers,
  at: number,
  fraction: number,
): void {
  let dot = 0;
  for (let k = at; k < at + 4; k++) dot += from[k] * to[k];
  const weight = dot < 0 ? -fraction : fraction;
  let squared = 0;
  for (let k = 0; k < 4; k++) {
    out[outAt + k] = from[at + k] * (1 - fraction) + to[at + k] * weight;
    squared += out[outAt + k] * out[outAt + k];
  }
  for (let k = 0; k < 4; k++) out[outAt + k] /= Math.sqrt(squared);
}

/** Allocates q v q⁻¹, or with `sign` −1 the inverse rotation. */
export function rotated(v: Triple, q: Quadruple, sign: number = 1): Triple {
  const out: Triple = [v[0], v[1], v[2]];
  rotateInPlace(out, q, 0, sign);
  return out;
}

/** Allocates a b: the rotation b, then a. */
export const multiplyRotations = (a: Quadruple, b: Quadruple): Quadruple => [
  a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
  -a[0] * b[2] + a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
  a[0] * b[1] - a[1] * b[0] + a[2] * b[3] + a[3] * b[2],
  -a[0] * b[0] - a[1] * b[1] - a[2] * b[2] + a[3] * b[3],
];
