/** SIMD helpers. A vector is (x, y, z, 0) in one value; a batch has one constraint in each lane. */

/** Stands in for a zero divisor. */
export const TINY: f32 = 1e-20;

/** Lane by lane. */
// @inline
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

// @inline
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

// @inline
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

// @inline
export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

/** The lesser in each lane; `a` where either is NaN. One instruction, unlike `f32x4.min`. */
// @inline
export function lesser(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

// @inline
export function greater(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

// @inline
export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

// @inline
export function zero(): v128 {
  return f32x4.splat(0);
}

// @inline
export function vector(x: f32, y: f32, z: f32): v128 {
  return f32x4(x, y, z, 0);
}

// @inline
export function scale(a: v128, factor: f32): v128 {
  return f32x4.mul(a, f32x4.splat(factor));
}

/** a + b × factor, lane by lane. */
// @inline
export function addProduct(a: v128, b: v128, factor: v128): v128 {
  return f32x4.add(a, f32x4.mul(b, factor));
}

/** One lane's value. */
// @inline
export function lane0(a: v128): f32 {
  return f32x4.extract_lane(a, 0);
}

// @inline
export function lane1(a: v128): f32 {
  return f32x4.extract_lane(a, 1);
}

// @inline
export function lane2(a: v128): f32 {
  return f32x4.extract_lane(a, 2);
}

// @inline
export function lane3(a: v128): f32 {
  return f32x4.extract_lane(a, 3);
}

/** One lane's value in all four. */
// @inline
export function spread0(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 0, 0, 0, 0);
}

// @inline
export function spread1(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 1, 1, 1);
}

// @inline
export function spread2(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 2, 2, 2, 2);
}

// @inline
export function spread3(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 3, 3, 3, 3);
}

/** (x, y, z) to (y, z, x). */
// @inline
export function turn(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 2, 0, 3);
}

// @inline
export function cross(a: v128, b: v128): v128 {
  return turn(sub(mul(a, turn(b)), mul(turn(a), b)));
}

/** x + y + z. */
// @inline
export function sum(a: v128): f32 {
  return lane0(add(add(a, spread1(a)), spread2(a)));
}

/** The sum of the four lanes. */
// @inline
export function total(a: v128): f32 {
  return sum(a) + lane3(a);
}

/** The greatest of the four lanes. */
// @inline
export function highest(a: v128): f32 {
  return lane0(greater(greater(a, spread1(a)), greater(spread2(a), spread3(a))));
}

// @inline
export function dot(a: v128, b: v128): f32 {
  return sum(mul(a, b));
}

// @inline
export function length(a: v128): f32 {
  return sqrt<f32>(dot(a, a));
}

/** The unit vector, or zero for zero. */
// @inline
export function normalize(a: v128): v128 {
  return div(a, greater(splat(length(a)), splat(TINY)));
}

/** v, shortened to `most` if it is longer. */
export function capped(v: v128, most: f32): v128 {
  return scale(v, min<f32>(1, most / (length(v) + TINY)));
}

/** x + y + z of four vectors, one in each lane. */
// @inline
export function sums(a: v128, b: v128, c: v128, d: v128): v128 {
  const first = add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  const second = add(v128.shuffle<f32>(c, d, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
  return add(v128.shuffle<f32>(first, second, 0, 1, 4, 5), v128.shuffle<f32>(first, second, 2, 3, 6, 7));
}

/** The squared lengths of four vectors, one in each lane. */
// @inline
export function squaredLengths(a: v128, b: v128, c: v128, d: v128): v128 {
  return sums(mul(a, a), mul(b, b), mul(c, c), mul(d, d));
}

/** Adds to the vector at an address. */
// @inline
export function addAt(address: usize, change: v128): void {
  v128.store(address, add(v128.load(address), change));
}

// @inline
export function clamp(value: f32, least: f32, most: f32): f32 {
  return value > least ? (value < most ? value : most) : least;
}

/** (x, y, z, 0) of four numbers. */
// @inline
export function xyz(a: v128): v128 {
  return f32x4.replace_lane(a, 3, 0);
}

/** The matrix with columns x, y and z, times v. */
// @inline
export function transform(x: v128, y: v128, z: v128, v: v128): v128 {
  return addProduct(addProduct(mul(x, spread0(v)), y, spread1(v)), z, spread2(v));
}

// @inline
export function mix(from: v128, to: v128, fraction: f32): v128 {
  return addProduct(from, sub(to, from), splat(fraction));
}

// @inline
export function cube(half: f32): v128 {
  return vector(half, half, half);
}

/** Six times the signed volume. */
export function sixVolumes(a: v128, b: v128, c: v128, d: v128): f32 {
  return dot(sub(b, a), cross(sub(c, a), sub(d, a)));
}

/** The vector from the point at one address to the point at another. */
// @inline
export function span(a: usize, b: usize): v128 {
  return sub(v128.load(b), v128.load(a));
}
