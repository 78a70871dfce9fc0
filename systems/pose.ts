/** Quaternions in plain doubles. Each is (x, y, z, w) at an offset in a list, so that nothing is allocated. */

type Numbers = ArrayLike<number>;
type Output = number[] | Float64Array;

/** out = q v q⁻¹, or with `sign` −1 the opposite turn. */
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

/** As `rotate`. It takes no fractions, which a call that is not inlined would have to box. */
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

/** out = to from⁻¹, the turn that takes `from` to `to` the short way. */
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

/** Blends from `from` to `to` the short way, along the chord, into `out` at `outAt`. */
export function blendRotations(
  out: Output,
  outAt: number,
  from: Numbers,
  to: Numbers,
  at: number,
  share: number,
): void {
  let dot = 0;
  for (let k = at; k < at + 4; k++) dot += from[k] * to[k];
  const weight = dot < 0 ? -share : share;
  let squared = 0;
  for (let k = 0; k < 4; k++) {
    out[outAt + k] = from[at + k] * (1 - share) + to[at + k] * weight;
    squared += out[outAt + k] * out[outAt + k];
  }
  for (let k = 0; k < 4; k++) out[outAt + k] /= Math.sqrt(squared);
}

/** Copies one entity's `width` numbers between two fields. */
export function copyRow(to: Float64Array, from: Float64Array, slot: number, width: number): void {
  for (let k = slot * width; k < (slot + 1) * width; k++) to[k] = from[k];
}

export function sameRow(a: Float64Array, b: Float64Array, slot: number, width: number): boolean {
  for (let k = slot * width; k < (slot + 1) * width; k++) if (a[k] !== b[k]) return false;
  return true;
}
