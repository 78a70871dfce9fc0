/**
 * Plasticity: von Mises flow with a rate, at constant volume. A cell rests where C = G⁻¹, and while it is strained past the
 * yield, G flows towards the shape that the cell has. The tetrahedra keep G − I, so a dent outlasts the cells.
 */
import {
  MAX_DENT,
  MAX_FLOW,
  MIN_YIELDING_VOLUME_SQUARED,
  PAID_DENT,
  REFINEMENTS,
} from '../../../tolerances/solids';
import { BodyRecord, cookedOf } from '../../layout/body';
import { CellBatch, historyOf } from '../../layout/solid';
import { laneAt } from '../../math/lanes';
import { adjugate, normOf, traceOfProduct } from '../../math/symmetric';
import { add, addProduct, div, greater, lesser, mul, scale, splat, sub, TINY } from '../../math/vector';
import { List, skip } from '../../memory';

// @inline
function dentOf(body: BodyRecord, tetrahedron: u32): List<f32> {
  return skip(body.topology.tetrahedronDents, 6 * body.topology.tetrahedronEntities[tetrahedron]);
}

/** The norm of G that the substep has room for. */
// @inline
export function paidDent(body: BodyRecord): f32 {
  return isFinite(body.params.yieldStrain) ? PAID_DENT : 1;
}

function limitShear(body: BodyRecord, batch: CellBatch): void {
  batch.shear = mul(batch.undentedShear, lesser(splat(1), div(splat(paidDent(body)), normOf(batch.dent))));
}

/** Gives each cell the dent of its seed. */
export function loadDents(body: BodyRecord): void {
  const cooked = cookedOf(body).cells;
  for (let c: u32 = 0; c < cooked.count; c++) {
    const dent = dentOf(body, cooked.cells[c].seed);
    const lanes = skip(changetype<List<f32>>(body.solid.batches[c / 4].dent), c % 4);
    for (let i: u32 = 0; i < 6; i++) lanes[4 * i] = dent[i] + f32(i < 3);
  }
  for (let i: u32 = 0; i < body.solid.batchCount; i++) limitShear(body, body.solid.batches[i]);
}

/** Returns whether any of the four cells has yielded. `shape` is C̄, and `rate` the fraction of the excess strain that flows. */
function flow(body: BodyRecord, batch: CellBatch, shape: List<v128>, rate: f32): bool {
  const dent = batch.dent;
  const inverse = body.solid.work;
  const next = skip(inverse, 6);
  const one = splat(1);
  // With M = C̄ G and m = tr M / 3, the strain is e = √(tr (M − m I)² / 6) / m. For a stretch at constant volume, e is
  // that stretch less 1. By Cayley and Hamilton, tr M² = (tr M)² − 2 tr adj M.
  const mean = scale(traceOfProduct(shape, dent), 1 / 3);
  const size = adjugate(shape, inverse);
  adjugate(dent, next);
  const squared = sub(one, div(scale(traceOfProduct(inverse, next), 1 / 3), mul(mean, mean)));
  const strain = f32x4.sqrt(greater(splat(TINY), squared));
  const excess = sub(one, div(splat(body.params.yieldStrain), strain));
  let yields = v128.and(f32x4.gt(excess, splat(0)), f32x4.gt(size, splat(MIN_YIELDING_VOLUME_SQUARED)));
  if (!v128.any_true(yields)) return false;
  for (let i: u32 = 0; i < 6; i++)
    next[i] = addProduct(dent[i], sub(mul(inverse[i], div(mean, size)), dent[i]), scale(excess, rate));
  // Newton's method for the factor that makes det G = 1. It is near 1 unless the shape is absurd, which leaves no dent.
  const volume = adjugate(next, inverse);
  let factor = one;
  for (let round: u32 = 0; round < REFINEMENTS; round++)
    factor = scale(add(add(factor, factor), div(one, mul(volume, mul(factor, factor)))), 1 / 3);
  yields = v128.and(yields, f32x4.lt(f32x4.abs(sub(volume, splat(1.5))), one));
  yields = v128.and(yields, f32x4.lt(mul(normOf(next), factor), splat(MAX_DENT)));
  for (let i: u32 = 0; i < 6; i++) dent[i] = v128.bitselect(mul(next[i], factor), dent[i], yields);
  limitShear(body, batch);
  return v128.any_true(yields);
}

export function yieldCells(body: BodyRecord, isLast: bool): void {
  const solid = body.solid;
  const flowed = body.params.creep * body.params.step;
  for (let i: u32 = 0; i < solid.batchCount; i++) {
    const shape = historyOf(solid, i);
    if (flow(body, solid.batches[i], shape, min(flowed / (1 + flowed), MAX_FLOW))) solid.hasYielded = true;
  }
  if (!(isLast && solid.hasYielded)) return;
  solid.hasYielded = false;
  for (let t: u32 = 0; t < body.topology.cellCount; t++) {
    const c = cookedOf(body).cells.cellOfTetrahedron[t];
    const lanes = solid.batches[c / 4].dent;
    for (let i: u32 = 0; i < 6; i++) dentOf(body, t)[i] = laneAt(lanes.addressOf(i), c % 4) - f32(i < 3);
  }
  // The cells go on from what a snapshot would hold.
  loadDents(body);
}
