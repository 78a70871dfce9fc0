/** Vector arithmetic on points in flat arrays of x, y, z, each given by its index. Only a function that says so allocates. */

type Floats = Float32Array | Float64Array;

/** Writes (b − a) × (c − a) for three of the points. */
export function triangleCross(points: ArrayLike<number>, a: number, b: number, c: number, out: Floats): void {
  const ux = points[3 * b] - points[3 * a];
  const uy = points[3 * b + 1] - points[3 * a + 1];
  const uz = points[3 * b + 2] - points[3 * a + 2];
  const vx = points[3 * c] - points[3 * a];
  const vy = points[3 * c + 1] - points[3 * a + 1];
  const vz = points[3 * c + 2] - points[3 * a + 2];
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
}

export function dotAt(first: ArrayLike<number>, a: number, second: ArrayLike<number>, b: number): number {
  return (
    first[3 * a] * second[3 * b] + first[3 * a + 1] * second[3 * b + 1] + first[3 * a + 2] * second[3 * b + 2]
  );
}

export function squaredDistance(
  first: ArrayLike<number>,
  a: number,
  second: ArrayLike<number>,
  b: number,
): number {
  const x = first[3 * a] - second[3 * b];
  const y = first[3 * a + 1] - second[3 * b + 1];
  const z = first[3 * a + 2] - second[3 * b + 2];
  return x * x + y * y + z * z;
}

/** Writes a direction at unit length. One of no length becomes +y, since a shader would turn it into NaN. */
export function writeUnit(out: Floats, offset: number, x: number, y: number, z: number): void {
  const length = Math.sqrt(x * x + y * y + z * z);
  const scale = length > 1e-30 ? 1 / length : 0;
  out[offset] = x * scale;
  out[offset + 1] = scale === 0 ? 1 : y * scale;
  out[offset + 2] = z * scale;
}

/** Applies an affine 4 × 4 matrix, stored as in matrix.ts. */
export function transformPoints<Out extends Floats>(
  points: ArrayLike<number>,
  m: ArrayLike<number>,
  out: Out,
): Out {
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i];
    const y = points[i + 1];
    const z = points[i + 2];
    out[i] = x * m[0] + y * m[4] + z * m[8] + m[12];
    out[i + 1] = x * m[1] + y * m[5] + z * m[9] + m[13];
    out[i + 2] = x * m[2] + y * m[6] + z * m[10] + m[14];
  }
  return out;
}

/** Allocates the box round the first `count` points: the least x, y, z, then the greatest. */
export function boundsOf(points: ArrayLike<number>, count: number = points.length / 3): number[] {
  let [x0, y0, z0, x1, y1, z1] = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (let i = 0; i < 3 * count; i += 3) {
    if (points[i] < x0) x0 = points[i];
    if (points[i] > x1) x1 = points[i];
    if (points[i + 1] < y0) y0 = points[i + 1];
    if (points[i + 1] > y1) y1 = points[i + 1];
    if (points[i + 2] < z0) z0 = points[i + 2];
    if (points[i + 2] > z1) z1 = points[i + 2];
  }
  return [x0, y0, z0, x1, y1, z1];
}

/** Allocates the least and the greatest corner of the box round the points that some cells use. */
export function boundsOfCells(points: ArrayLike<number>, cells: ArrayLike<number>): number[][] {
  const lower = [Infinity, Infinity, Infinity];
  const upper = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < cells.length; i++) {
    for (let k = 0; k < 3; k++) {
      lower[k] = Math.min(lower[k], points[3 * cells[i] + k]);
      upper[k] = Math.max(upper[k], points[3 * cells[i] + k]);
    }
  }
  return [lower, upper];
}

/** Allocates 0, 1, 2 and so on. */
export function sequence(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  return i === a.length;
}

/** Whether two equally long arrays of one type, of 8, 32 or 64 bits, hold the same bits. */
export function sameBits(a: ArrayBufferView, b: ArrayBufferView): boolean {
  if (a instanceof Uint8Array) return sameBytes(a, b as Uint8Array);
  const first = new Int32Array(a.buffer, a.byteOffset, a.byteLength / 4);
  const second = new Int32Array(b.buffer, b.byteOffset, first.length);
  // Four words at a time, which halves the cost of the loop.
  let i = 0;
  for (const end = first.length - 3; i < end; i += 4) {
    const low = (first[i] ^ second[i]) | (first[i + 1] ^ second[i + 1]);
    if (low | (first[i + 2] ^ second[i + 2]) | (first[i + 3] ^ second[i + 3])) return false;
  }
  while (i < first.length && first[i] === second[i]) i++;
  return i === first.length;
}
