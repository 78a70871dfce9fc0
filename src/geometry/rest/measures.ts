/** Lengths, areas and volumes on rest positions, which take four floats a particle. */

export function squaredDistance(rest: Float32Array, a: number, b: number): number {
  const x = rest[4 * a] - rest[4 * b];
  const y = rest[4 * a + 1] - rest[4 * b + 1];
  const z = rest[4 * a + 2] - rest[4 * b + 2];
  return x * x + y * y + z * z;
}

/** One component of (b − a) × (c − a). */
function crossPart(rest: Float32Array, a: number, b: number, c: number, axis: number): number {
  const i = (axis + 1) % 3;
  const j = (axis + 2) % 3;
  const [ai, aj] = [rest[4 * a + i], rest[4 * a + j]];
  return (rest[4 * b + i] - ai) * (rest[4 * c + j] - aj) - (rest[4 * b + j] - aj) * (rest[4 * c + i] - ai);
}

export function triangleArea(rest: Float32Array, a: number, b: number, c: number): number {
  const x = crossPart(rest, a, b, c, 0);
  const y = crossPart(rest, a, b, c, 1);
  const z = crossPart(rest, a, b, c, 2);
  return Math.sqrt(x * x + y * y + z * z) / 2;
}

/** Positive when d is on the side from which a, b, c run counter-clockwise. */
export function signedVolume(rest: Float32Array, a: number, b: number, c: number, d: number): number {
  let sum = 0;
  for (let k = 0; k < 3; k++) sum += crossPart(rest, a, b, c, k) * (rest[4 * d + k] - rest[4 * a + k]);
  return sum / 6;
}
