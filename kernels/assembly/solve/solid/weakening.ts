/**
 * A tear or a cut makes other cells of the same tetrahedra, and those can hold more energy in the same shape: they see
 * strains that the old cells averaged away, and may be fitted stiffer. So the most strained of them start weakened, by just
 * enough to hold what the old cells held, and get their strength back while they relax.
 *
 * A cell with a weakness of s pushes with 1 − s of its forces.
 */
import {
  HOURGLASS_STIFFENING,
  REFINEMENTS,
  SMALL_STRAIN_SQUARED,
  STRENGTH_RECOVERY_RATE,
} from '../../../tolerances/solids';
import { CellBatch, historyOf, HistoryRow, SolidRecord } from '../../layout/solid';
import { laneAt } from '../../math/lanes';
import { traceOfProduct } from '../../math/symmetric';
import {
  add,
  addProduct,
  div,
  dot,
  greater,
  lesser,
  mul,
  scale,
  splat,
  sub,
  TINY,
  total,
  zero,
} from '../../math/vector';
import { List, skip } from '../../memory';
import { MODES } from './modes';
import { findShape, TENSOR } from './stress';

/** The strain energy of the four cells whose stress has just been found, at full strength, in J. */
export function strainEnergy(work: List<v128>, batch: CellBatch, history: List<v128>): v128 {
  const one = splat(1);
  const gain = sub(findShape(work), one);
  // ln J, as 2 (J − 1) / (J + 1) above 1. Below 1 it is the parabola that the stress has.
  const swelling = greater(gain, zero());
  const loss = lesser(gain, zero());
  const logarithm = add(
    div(swelling, addProduct(one, swelling, splat(0.5))),
    mul(loss, sub(one, scale(loss, 0.5))),
  );
  const shear = sub(sub(traceOfProduct(skip(work, TENSOR), batch.dent), splat(3)), add(logarithm, logarithm));
  const bulk = sub(gain, history[HistoryRow.offset]);
  const squares = changetype<List<f32>>(skip(work, TENSOR));
  work[TENSOR] = zero();
  for (let i: u32 = 0; i < 16; i++)
    squares[i / 4] += dot(history[HistoryRow.hourglass + i], history[HistoryRow.hourglass + i]);
  const excess = greater(zero(), sub(f32x4.sqrt(work[TENSOR]), f32x4.sqrt(batch.hourglassRange)));
  const hourglass = mul(
    sub(batch.hourglass, batch.pastHourglass),
    addProduct(work[TENSOR], mul(excess, excess), splat(HOURGLASS_STIFFENING - 1)),
  );
  return scale(
    greater(zero(), addProduct(addProduct(hourglass, batch.shear, shear), batch.lambda, mul(bulk, bulk))),
    0.5,
  );
}

// @inline
function smallEnergy(batch: CellBatch): v128 {
  return addProduct(splat(TINY), batch.shear, splat(SMALL_STRAIN_SQUARED));
}

/**
 * Each cell's weakness holds its energy on entry. Finds the level L for which Σ min(energy, L × volume) is the old cells'
 * energy, by Newton's method from below, and weakens each cell to that.
 */
export function weakenCells(solid: SolidRecord): void {
  let level: f32 = 0;
  for (let round: u32 = 0; round < 2 * REFINEMENTS; round++) {
    let kept = zero();
    let capped = zero();
    for (let i: u32 = 0; i < solid.batchCount; i++) {
      const energy = historyOf(solid, i)[HistoryRow.weakness];
      const isOver = f32x4.gt(energy, scale(solid.batches[i].fraction, level));
      kept = add(kept, v128.andnot(energy, isOver));
      capped = add(capped, v128.and(solid.batches[i].fraction, isOver));
    }
    if (total(capped) > 0) level = max(level, (solid.energy - total(kept)) / total(capped));
  }
  for (let i: u32 = 0; i < solid.batchCount; i++) {
    const batch = solid.batches[i];
    const history = historyOf(solid, i);
    const most = smallEnergy(batch);
    const kept = div(
      greater(most, scale(batch.fraction, level)),
      greater(most, history[HistoryRow.weakness]),
    );
    history[HistoryRow.weakness] = greater(zero(), sub(splat(1), kept));
  }
}

/**
 * Scales the forces of four cells in the work list by their strengths, which then grow. To strengthen a strained cell adds
 * energy, so one gains no more in a second than it would at a small strain. `energy` is theirs at full strength.
 */
export function applyWeakness(
  work: List<v128>,
  batch: CellBatch,
  history: List<v128>,
  energy: v128,
  step: f32,
): void {
  for (let i: u32 = 0; i < 4 * MODES; i++)
    work[i] = scale(work[i], 1 - laneAt(history.addressOf(HistoryRow.weakness), i / MODES));
  const small = smallEnergy(batch);
  const gained = scale(div(small, greater(small, energy)), STRENGTH_RECOVERY_RATE * step);
  history[HistoryRow.weakness] = greater(zero(), sub(history[HistoryRow.weakness], gained));
}
