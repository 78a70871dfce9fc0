/**
 * A solid is finite elements with explicit forces: Neo-Hookean cells, and one constraint on each piece's whole volume. The
 * cells read the positions at the start of the substep, so their order does not matter, and they keep momentum and spin.
 * They push with the true masses: a solid gets no added mass, and joints lend theirs afterwards.
 */
import { CRUSHED_CELL_FRACTION, VOLUME_RELEASE_RATE } from '../../../tolerances/solids';
import { BodyRecord, hoist } from '../../layout/body';
import { historyOf, HistoryRow } from '../../layout/solid';
import {
  add,
  addProduct,
  div,
  greater,
  lane0,
  lane1,
  lane2,
  mul,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  sub,
  TINY,
  total,
  zero,
} from '../../math/vector';
import { next, skip } from '../../memory';
import { yieldCells } from './dents';
import { measureCell, MODES, pushCorners } from './modes';
import { beyond, CRUSHED, findShape, findStress, GROWTH, RELEASE, STRETCH } from './stress';
import { holdVolumes, volumeHistory } from './volume';
import { applyWeakness, strainEnergy, weakenCells } from './weakening';

/** Sums the cells' forces. If `restarts`, their history becomes their present shape. If `measures`, finds their energy. */
function sweepCells(body: BodyRecord, restarts: bool, measures: bool): void {
  const solid = body.solid;
  const toForces = solid.forces.addressOf(0) - body.particles.previous.addressOf(0);
  const work = solid.work;
  if (!restarts) solid.energy = 0;
  work[CRUSHED] = zero();
  work[STRETCH] = splat(1);
  work[RELEASE] = splat(VOLUME_RELEASE_RATE * body.params.step);
  for (let i: u32 = 0, count = solid.batchCount; i < count; i++) {
    const batch = solid.batches[i];
    const history = historyOf(solid, i);
    const end = solid.links[4 * i + 4];
    let link = solid.links[4 * i];
    let modes = work;
    let past = skip(history, HistoryRow.hourglass);
    let lane = changetype<usize>(batch);
    do {
      measureCell(link, modes, past, lane);
      modes = skip(modes, MODES);
      past = skip(past, 4);
      lane += sizeof<f32>();
    } while ((link = next(link)) !== end);
    findStress(work, batch, history, restarts);
    const weakness = history[HistoryRow.weakness];
    if (measures || v128.any_true(weakness)) {
      const energy = strainEnergy(work, batch, history);
      if (restarts) history[HistoryRow.weakness] = energy;
      else if (measures) solid.energy += total(sub(energy, mul(energy, weakness)));
      if (v128.any_true(weakness)) applyWeakness(work, batch, history, energy, body.params.step);
    }
    if (restarts && !measures) {
      const most = div(batch.shear, add(batch.lambda, splat(TINY)));
      history[HistoryRow.offset] = beyond(sub(findShape(work), splat(1)), most);
    }
    if (restarts) continue;
    link = solid.links[4 * i];
    modes = work;
    do {
      pushCorners(link, toForces, modes);
      modes = skip(modes, MODES);
    } while ((link = next(link)) !== end);
  }
  const most = work[STRETCH];
  solid.stretch = lane0(greater(greater(most, spread1(most)), greater(spread2(most), spread3(most))));
  solid.crushed = total(work[CRUSHED]) > CRUSHED_CELL_FRACTION;
}

/** The forces move the particles as a constraint would. Contact needs the velocities without them: at rest, it undoes them. */
function applyCellForces(body: BodyRecord): void {
  const squaredStep = hoist(body, splat(body.params.step * body.params.step));
  const forces = body.solid.forces;
  const position = body.particles.position;
  const inverseMass = body.particles.inverseMass;
  for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
    const w = v128.load32_splat(inverseMass.addressOf(p));
    // A pin stays finite, whatever pulls on it.
    position[p] = sub(position[p], v128.and(mul(forces[p], mul(w, squaredStep)), f32x4.gt(w, zero())));
    forces[p] = zero();
  }
}

/** `left` is the fraction of the tick that comes after this substep. */
export function solveSolid(body: BodyRecord, left: f32): void {
  const solid = body.solid;
  const isLast = left === 0;
  const scales = addProduct(splat(1), solid.scaleLag, splat(left));
  const growth = div(splat(1), scales);
  solid.work[GROWTH] = spread0(growth);
  solid.work[GROWTH + 1] = spread1(growth);
  solid.work[GROWTH + 2] = spread2(growth);
  if (!solid.hasHistory) {
    solid.history.fillBytes(0, solid.historyLength);
    sweepCells(body, true, solid.energy > 0);
    if (solid.energy > 0) weakenCells(solid);
    solid.hasHistory = true;
  }
  sweepCells(body, false, isLast && body.params.tearRatio > 0);
  applyCellForces(body);
  // A crushed body's surface may be folded through itself.
  if (solid.holdsVolume && !solid.crushed) holdVolumes(body, lane0(scales) * lane1(scales) * lane2(scales));
  else volumeHistory(body).fillBytes(0, 2 * body.topology.pieceCount);
  if (isFinite(body.params.yieldStrain)) yieldCells(body, isLast);
}
