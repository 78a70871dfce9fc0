/**
 * The closest points of four candidates at once, one in each lane. For either kind the separation of two points is
 * r + s u + t v, where (s, t) lies in a triangle for a vertex and a triangle, and in a square for two edges
 * (Ericson, Real-Time Collision Detection, 5.1).
 */
import { BodyRecord } from '../layout/body';
import { ContactPair } from '../layout/contact-pair';
import { Candidate, ClosestPointBatch } from '../layout/search';
import { dots, laneAt, xs, ys, zs } from '../math/lanes';
import { add, addProduct, div, greater, lesser, mul, splat, sub, vector, zero } from '../math/vector';
import { growList, List, next } from '../memory';

/** Stands in for a zero divisor, small enough for the fourth power of a length. */
const LEAST: f32 = 1e-30;

/** Four vectors, axis by axis. */
@unmanaged
export class Vectors {
  x: v128;
  y: v128;
  z: v128;
}

/** A batch is followed by r, u and v at some time in the substep, the same at its end, and then the separation. */
export const EARLY: u32 = 0;
export const LATE: u32 = 3;
const SEPARATION: u32 = 6;

export function reserveBatch(owner: BodyRecord): ClosestPointBatch {
  const bytes = u32(offsetof<ClosestPointBatch>() + (SEPARATION + 1) * offsetof<Vectors>());
  return changetype<ClosestPointBatch>(growList(owner, changetype<List<u8>>(0), bytes));
}

// @inline
export function vectorsOf(batch: ClosestPointBatch, index: u32): Vectors {
  return changetype<Vectors>(
    changetype<usize>(batch) + offsetof<ClosestPointBatch>() + index * offsetof<Vectors>(),
  );
}

/** The line between the closest points of the candidate in one lane. */
// @inline
export function separationOf(batch: ClosestPointBatch, lane: u32): v128 {
  const lines = changetype<List<v128>>(vectorsOf(batch, SEPARATION));
  return vector(
    laneAt(lines.addressOf(0), lane),
    laneAt(lines.addressOf(1), lane),
    laneAt(lines.addressOf(2), lane),
  );
}

// @inline
function transpose(out: Vectors, a: v128, b: v128, c: v128, d: v128): void {
  out.x = xs(a, b, c, d);
  out.y = ys(a, b, c, d);
  out.z = zs(a, b, c, d);
}

// @inline
export function spanR(pair: ContactPair, first: List<v128>, second: List<v128>, row: Candidate): v128 {
  return add(sub(first[row.a], second[row.c]), pair.offset);
}

// @inline
export function spanU(first: List<v128>, second: List<v128>, row: Candidate, edges: bool): v128 {
  return edges ? sub(first[row.b], first[row.a]) : sub(second[row.c], second[row.b]);
}

// @inline
export function spanV(second: List<v128>, row: Candidate): v128 {
  return sub(second[row.c], second[row.d]);
}

/** Loads r, u and v of four candidates, from two lists of positions, into `r` and the two after it. */
// @inline
export function gatherSpans(
  pair: ContactPair,
  r: Vectors,
  first: List<v128>,
  second: List<v128>,
  a: Candidate,
  edges: bool,
): void {
  const b = next(a);
  const c = next(b);
  const d = next(c);
  transpose(
    r,
    spanR(pair, first, second, a),
    spanR(pair, first, second, b),
    spanR(pair, first, second, c),
    spanR(pair, first, second, d),
  );
  transpose(
    next(r),
    spanU(first, second, a, edges),
    spanU(first, second, b, edges),
    spanU(first, second, c, edges),
    spanU(first, second, d, edges),
  );
  transpose(next(next(r)), spanV(second, a), spanV(second, b), spanV(second, c), spanV(second, d));
}

// @inline
function dotEach(a: Vectors, b: Vectors): v128 {
  return dots(a.x, a.y, a.z, b.x, b.y, b.z);
}

/** −along / squared, held between 0 and 1. */
// @inline
function nearestAlong(along: v128, squared: v128): v128 {
  return lesser(splat(1), greater(zero(), div(f32x4.neg(along), greater(splat(LEAST), squared))));
}

/** How much |p + k w|² exceeds |p|², given p · w and w · w. */
// @inline
function growth(k: v128, along: v128, squared: v128): v128 {
  return mul(k, addProduct(add(along, along), k, squared));
}

/** Finds `s`, `t`, the separation and its `distance`, from the early vectors. */
// @inline
export function findClosest(batch: ClosestPointBatch, edges: bool): void {
  const r = vectorsOf(batch, EARLY);
  const u = next(r);
  const v = next(u);
  const uu = dotEach(u, u);
  const uv = dotEach(u, v);
  const vv = dotEach(v, v);
  const ur = dotEach(u, r);
  const vr = dotEach(v, r);
  const determinant = sub(mul(uu, vv), mul(uv, uv));
  let s = sub(mul(vv, ur), mul(uv, vr));
  let t = sub(mul(uu, vr), mul(uv, ur));
  if (edges) {
    t = nearestAlong(addProduct(vr, nearestAlong(s, determinant), uv), vv);
    s = nearestAlong(addProduct(ur, t, uv), uu);
  } else {
    const inverse = div(splat(-1), greater(splat(LEAST), determinant));
    const faceS = mul(s, inverse);
    const faceT = mul(t, inverse);
    const inside = v128.and(f32x4.gt(lesser(faceS, faceT), zero()), f32x4.lt(add(faceS, faceT), splat(1)));
    // Outside the face, the nearest of its sides: t = 0, s = 0, and s + t = 1.
    s = nearestAlong(ur, uu);
    t = nearestAlong(vr, vv);
    const farAlong = add(sub(vr, ur), sub(uv, uu));
    const farSquared = add(sub(uu, uv), sub(vv, uv));
    const far = nearestAlong(farAlong, farSquared);
    const byS = growth(s, ur, uu);
    const byT = growth(t, vr, vv);
    const byFar = add(growth(splat(1), ur, uu), growth(far, farAlong, farSquared));
    const takeS = f32x4.lt(byS, byT);
    const takeFar = f32x4.lt(byFar, lesser(byS, byT));
    s = v128.bitselect(faceS, v128.bitselect(sub(splat(1), far), v128.and(s, takeS), takeFar), inside);
    t = v128.bitselect(faceT, v128.bitselect(far, v128.andnot(t, takeS), takeFar), inside);
  }
  const separation = vectorsOf(batch, SEPARATION);
  separation.x = addProduct(addProduct(r.x, s, u.x), t, v.x);
  separation.y = addProduct(addProduct(r.y, s, u.y), t, v.y);
  separation.z = addProduct(addProduct(r.z, s, u.z), t, v.z);
  batch.s = s;
  batch.t = t;
  batch.distance = f32x4.sqrt(dotEach(separation, separation));
}

/** Finds `final`, from the late vectors. */
// @inline
export function findFinal(batch: ClosestPointBatch): void {
  const r = vectorsOf(batch, LATE);
  const separation = vectorsOf(batch, SEPARATION);
  const along = addProduct(
    addProduct(dotEach(separation, r), batch.s, dotEach(separation, next(r))),
    batch.t,
    dotEach(separation, next(next(r))),
  );
  batch.final = div(along, greater(splat(LEAST), batch.distance));
}

/** Whether the separation of two edges is within `reach` of square to both. Until it is, they are nearest at an end. */
// @inline
export function isNearlySquare(batch: ClosestPointBatch, reach: f32): v128 {
  const u = vectorsOf(batch, EARLY + 1);
  const v = next(u);
  const alongU = dotEach(vectorsOf(batch, SEPARATION), u);
  const alongV = dotEach(vectorsOf(batch, SEPARATION), v);
  const limit = splat(reach * reach);
  return v128.and(
    f32x4.le(mul(alongU, alongU), mul(limit, dotEach(u, u))),
    f32x4.le(mul(alongV, alongV), mul(limit, dotEach(v, v))),
  );
}

/** Moves the early vectors a fraction of the distance to the late ones. */
// @inline
export function advance(batch: ClosestPointBatch, fraction: v128): void {
  const early = changetype<List<v128>>(vectorsOf(batch, EARLY));
  const late = changetype<List<v128>>(vectorsOf(batch, LATE));
  for (let i: u32 = 0; i < 9; i++) early[i] = addProduct(early[i], sub(late[i], early[i]), fraction);
}
