/** Turns four vectors into a value for each axis, with one vector in each lane, and back. */
import { add, addAt, mul, sub, zero } from './vector';

// @inline
export function low(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

// @inline
export function high(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

// @inline
export function fronts(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 1, 4, 5);
}

// @inline
export function backs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 3, 6, 7);
}

// @inline
export function xs(a: v128, b: v128, c: v128, d: v128): v128 {
  return fronts(low(a, b), low(c, d));
}

// @inline
export function ys(a: v128, b: v128, c: v128, d: v128): v128 {
  return backs(low(a, b), low(c, d));
}

// @inline
export function zs(a: v128, b: v128, c: v128, d: v128): v128 {
  return fronts(high(a, b), high(c, d));
}

// @inline
export function ws(a: v128, b: v128, c: v128, d: v128): v128 {
  return backs(high(a, b), high(c, d));
}

/** a b − c d in each lane: one axis of a cross product. */
// @inline
export function determinant(a: v128, b: v128, c: v128, d: v128): v128 {
  return sub(mul(a, b), mul(c, d));
}

// @inline
export function dots(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return add(add(mul(ax, bx), mul(ay, by)), mul(az, bz));
}

/** The vector at the address in one lane of `addresses`, which is itself the address of four. */
// @inline
export function gather(addresses: usize, lane: u32): v128 {
  return v128.load(load<usize>(addresses + lane * sizeof<usize>()));
}

/** Adds each lane of (x, y, z, w) to the vector at that lane's address. */
// @inline
export function scatterFour(addresses: usize, x: v128, y: v128, z: v128, w: v128): void {
  addAt(load<usize>(addresses), fronts(low(x, y), low(z, w)));
  addAt(load<usize>(addresses, sizeof<usize>()), backs(low(x, y), low(z, w)));
  addAt(load<usize>(addresses, 2 * sizeof<usize>()), fronts(high(x, y), high(z, w)));
  addAt(load<usize>(addresses, 3 * sizeof<usize>()), backs(high(x, y), high(z, w)));
}

/** Adds each lane of (x, y, z) × factor to the vector at that lane's address. */
// @inline
export function scatter(addresses: usize, x: v128, y: v128, z: v128, factor: v128): void {
  scatterFour(addresses, mul(x, factor), mul(y, factor), mul(z, factor), zero());
}

/** One axis of the four vectors at `addresses`. The compiler shares the loads among the three. */
// @inline
export function gatherX(addresses: usize): v128 {
  return xs(gather(addresses, 0), gather(addresses, 1), gather(addresses, 2), gather(addresses, 3));
}

// @inline
export function gatherY(addresses: usize): v128 {
  return ys(gather(addresses, 0), gather(addresses, 1), gather(addresses, 2), gather(addresses, 3));
}

// @inline
export function gatherZ(addresses: usize): v128 {
  return zs(gather(addresses, 0), gather(addresses, 1), gather(addresses, 2), gather(addresses, 3));
}

/** One lane of a value in memory. */
// @inline
export function laneAt(address: usize, lane: u32): f32 {
  return load<f32>(address + lane * sizeof<f32>());
}

/** One lane of a record's field, in all four. */
// @inline
export function spreadOf<T>(record: T, field: usize, lane: u32): v128 {
  return v128.load32_splat(changetype<usize>(record) + field + lane * sizeof<f32>());
}
