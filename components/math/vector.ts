/** Vector arithmetic in doubles. A function that returns a `Triple` allocates, so keep it out of per-tick loops. */

export type Triple = [number, number, number];

export const AXES = [0, 1, 2];
export const plus = (a: Triple, b: Triple): Triple => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const minus = (a: Triple, b: Triple): Triple => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a: Triple, factor: number): Triple => [a[0] * factor, a[1] * factor, a[2] * factor];
export const dot = (a: Triple, b: Triple): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Triple, b: Triple): Triple => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** The three numbers that start at index `at`. */
export const tripleAt = (values: ArrayLike<number>, at: number): Triple => [
  values[at],
  values[at + 1],
  values[at + 2],
];
export const isSameAt = (a: ArrayLike<number>, at: number, b: ArrayLike<number>, from: number): boolean =>
  a[at] === b[from] && a[at + 1] === b[from + 1] && a[at + 2] === b[from + 2];
/** The length of the vector that starts at index `at`. */
export const normAt = (values: ArrayLike<number>, at: number): number =>
  Math.sqrt(values[at] * values[at] + values[at + 1] * values[at + 1] + values[at + 2] * values[at + 2]);
export const norm = (a: Triple): number => normAt(a, 0);

/** The unit vector, or zero for zero. */
export const unit = (a: Triple): Triple => times(a, 1 / (norm(a) || 1));

/** (b − a) × (c − a): a triangle's normal, twice as long as its area. */
export const areaVector = (corners: readonly Triple[]): Triple =>
  cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));

/** The weights of a triangle's corners that give the point of its plane nearest to `point`. */
export function barycentric(corners: readonly Triple[], point: Triple): Triple {
  const normal = areaVector(corners);
  const fraction = (k: number): number =>
    dot(areaVector([point, corners[(k + 1) % 3], corners[(k + 2) % 3]]), normal) / dot(normal, normal);
  return [fraction(0), fraction(1), fraction(2)];
}

/** a + b × factor. */
export const addScaled = (a: Triple, b: Triple, factor: number): Triple => [
  a[0] + b[0] * factor,
  a[1] + b[1] * factor,
  a[2] + b[2] * factor,
];
