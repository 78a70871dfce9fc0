/**
 * The stress in four cells, one in each lane: a compressible Neo-Hookean solid with a damper beside it. With C = FᵀF and
 * J = det F,
 *
 *   P = F (μ G + η (C − C̄)) + p cof F,   p = λ (J − 1) − μ / J.
 *
 * C̄ follows C with a lag, so the damper sees no rotation. Below J = 1, 1 / J is replaced by its tangent, which lets a cell
 * turn inside out and back (Smith et al. 2018). Whatever grows with the stretch is bounded by what the substep allows.
 *
 * A game may place the particles far from their volume. A cell then starts with λ (J − 1) within ±μ, as it is in any free
 * solid. The rest is an offset of J, which shrinks slowly.
 */
import { TAUT_STRETCH_SQUARED } from '../../../tolerances/solids';
import { CellBatch, HistoryRow } from '../../layout/solid';
import { determinant, dots, ws, xs, ys, zs } from '../../math/lanes';
import { normOf, traceOfProduct } from '../../math/symmetric';
import { add, addProduct, div, greater, lesser, mul, scale, splat, sub, zero } from '../../math/vector';
import { List, skip } from '../../memory';
import { MODES } from './modes';

// The matrices are kept in the work list, after the modes: there are too few registers. Entry 3 k + i is row i of column k.
const F = 4 * MODES;
const COFACTOR = F + 9;
export const TENSOR = COFACTOR + 9;

// @inline
function readColumn(work: List<v128>, k: u32, factor: v128): void {
  const a = work[k];
  const b = work[MODES + k];
  const c = work[2 * MODES + k];
  const d = work[3 * MODES + k];
  work[F + 3 * k] = mul(xs(a, b, c, d), factor);
  work[F + 3 * k + 1] = mul(ys(a, b, c, d), factor);
  work[F + 3 * k + 2] = mul(zs(a, b, c, d), factor);
}

/** Column k of the cofactor, which is the cross product of F's columns i and j, and the dot product of those two. */
// @inline
function multiplyColumns(work: List<v128>, k: u32, i: u32, j: u32): void {
  const ax = work[F + 3 * i];
  const ay = work[F + 3 * i + 1];
  const az = work[F + 3 * i + 2];
  const bx = work[F + 3 * j];
  const by = work[F + 3 * j + 1];
  const bz = work[F + 3 * j + 2];
  work[COFACTOR + 3 * k] = determinant(ay, bz, az, by);
  work[COFACTOR + 3 * k + 1] = determinant(az, bx, ax, bz);
  work[COFACTOR + 3 * k + 2] = determinant(ax, by, ay, bx);
  work[TENSOR + i] = dots(ax, ay, az, ax, ay, az);
  work[TENSOR + 5 - k] = dots(ax, ay, az, bx, by, bz);
}

/** From F in the work list, writes its cofactor and C there, and returns J. */
// @inline
export function findShape(work: List<v128>): v128 {
  multiplyColumns(work, 0, 1, 2);
  multiplyColumns(work, 1, 2, 0);
  multiplyColumns(work, 2, 0, 1);
  return dots(work[F], work[F + 1], work[F + 2], work[COFACTOR], work[COFACTOR + 1], work[COFACTOR + 2]);
}

/** Turns an entry of C into that of S = μ G + η (C − C̄), and moves C̄. */
// @inline
function relax(
  tensor: List<v128>,
  past: List<v128>,
  batch: CellBatch,
  i: u32,
  shear: v128,
  viscosity: v128,
  following: v128,
): void {
  const change = sub(tensor[i], past[i]);
  past[i] = addProduct(past[i], change, following);
  tensor[i] = addProduct(mul(batch.dent[i], shear), change, viscosity);
}

// @inline
function stressAt(work: List<v128>, k: u32, i: u32, x: v128, y: v128, z: v128, pressure: v128): v128 {
  return addProduct(
    dots(work[F + i], work[F + 3 + i], work[F + 6 + i], x, y, z),
    work[COFACTOR + 3 * k + i],
    pressure,
  );
}

/** Writes column k of P over that of F, for each cell. x, y and z are that column of S. */
// @inline
function writeColumn(
  work: List<v128>,
  k: u32,
  x: v128,
  y: v128,
  z: v128,
  pressure: v128,
  factor: v128,
): void {
  const first = mul(stressAt(work, k, 0, x, y, z, pressure), factor);
  const second = mul(stressAt(work, k, 1, x, y, z, pressure), factor);
  const third = mul(stressAt(work, k, 2, x, y, z, pressure), factor);
  work[k] = xs(first, second, third, zero());
  work[MODES + k] = ys(first, second, third, zero());
  work[2 * MODES + k] = zs(first, second, third, zero());
  work[3 * MODES + k] = ws(first, second, third, zero());
}

/** The rows of the work list in which `findStress` sums the crushed fraction, and keeps the greatest squared stretch. */
export const CRUSHED = TENSOR + 6;
export const STRETCH = CRUSHED + 1;
/** Its row for the volume that a cell's offset loses in a substep, as a fraction of the cell's. */
export const RELEASE = STRETCH + 1;
/** Its three rows for the tick's `restScale` over the substep's, along each axis. */
export const GROWTH = RELEASE + 1;

/** What is left of each lane after taking up to `most` off its magnitude. */
// @inline
export function beyond(value: v128, most: v128): v128 {
  return sub(value, greater(lesser(value, most), f32x4.neg(most)));
}

/** Turns the columns of F in the work list into those of V P. `past` is the batch's history. */
// @inline
export function findStress(work: List<v128>, batch: CellBatch, past: List<v128>, restarts: bool): void {
  readColumn(work, 0, mul(batch.scaleX, work[GROWTH + 0]));
  readColumn(work, 1, mul(batch.scaleY, work[GROWTH + 1]));
  readColumn(work, 2, mul(batch.scaleZ, work[GROWTH + 2]));
  const volume = findShape(work);
  const c = skip(work, TENSOR);
  const one = splat(1);
  const two = splat(2);

  // The damper stiffens with the square of the stretch, and λ with that of the faces' areas, |cof F|².
  const stretch = greater(greater(one, normOf(c)), sub(add(add(past[0], past[1]), past[2]), two));
  const viscosity = div(
    batch.viscosity,
    mul(stretch, greater(one, scale(stretch, 1 / TAUT_STRETCH_SQUARED))),
  );
  work[STRETCH] = greater(work[STRETCH], mul(stretch, batch.significance));
  const areas = sub(
    addProduct(mul(c[1], c[2]), c[0], add(c[1], c[2])),
    dots(c[3], c[4], c[5], c[3], c[4], c[5]),
  );
  const easing = div(one, greater(one, sub(areas, two)));
  let shear = batch.shear;
  const gain = sub(volume, one);
  let offset = past[HistoryRow.offset];
  if (v128.any_true(offset))
    past[HistoryRow.offset] = offset = beyond(offset, mul(work[RELEASE], greater(one, add(offset, offset))));
  const inverse = sub(div(one, greater(one, volume)), lesser(zero(), gain));
  const unbounded = sub(
    mul(lesser(batch.lambda, mul(batch.maxLambda, easing)), sub(gain, offset)),
    mul(shear, inverse),
  );
  const most = mul(add(batch.maxLambda, add(shear, shear)), f32x4.sqrt(easing));
  const pressure = greater(lesser(unbounded, most), f32x4.neg(most));

  const flattened = f32x4.lt(volume, splat(0.5));
  if (v128.any_true(flattened)) {
    work[CRUSHED] = add(work[CRUSHED], v128.and(batch.fraction, flattened));
    // A cell that is a point or a line has no cofactor to open it. There μ turns negative, which does.
    shear = v128.bitselect(
      mul(shear, lesser(one, sub(traceOfProduct(c, batch.dent), one))),
      shear,
      flattened,
    );
  }
  const following = restarts ? one : batch.following;
  relax(c, past, batch, 0, shear, viscosity, following);
  relax(c, past, batch, 1, shear, viscosity, following);
  relax(c, past, batch, 2, shear, viscosity, following);
  relax(c, past, batch, 3, shear, viscosity, following);
  relax(c, past, batch, 4, shear, viscosity, following);
  relax(c, past, batch, 5, shear, viscosity, following);
  writeColumn(work, 0, c[0], c[3], c[4], pressure, mul(batch.scaleX, work[GROWTH + 0]));
  writeColumn(work, 1, c[3], c[1], c[5], pressure, mul(batch.scaleY, work[GROWTH + 1]));
  writeColumn(work, 2, c[4], c[5], c[2], pressure, mul(batch.scaleZ, work[GROWTH + 2]));
}
