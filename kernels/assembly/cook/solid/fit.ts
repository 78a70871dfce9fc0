/**
 * Fits a solid's material to the substep. Its forces are explicit, so each cell must keep
 *
 *   h² (A μ (g + a) + B λ) ≤ 3.6
 *
 * with A and B its bounds on ω², g the norm of its dent, and a what its dampers add. A solid asks for the substeps that
 * meet this at a Poisson's ratio of 1/3. A cell that is still over gives up, in this order: λ at the same Young's modulus,
 * which the whole volume makes up for; damping; and stiffness. So no setting can make it unstable.
 */
import {
  HOURGLASS_STIFFNESS,
  LEAST_LAMBDA,
  LINEAR_HOURGLASS_RANGE,
  MAX_CELL_PHASE_SQUARED,
  MAX_CRUSH_STIFFENING,
  MAX_DAMPER_STIFFNESS,
  MAX_RELAXATION_PHASE,
  MIN_BULK_DEFICIT,
  MIN_RELAXATION,
  MOST_LAMBDA,
  PAID_LAMBDA,
  REFINEMENTS,
  SLIVER_STIFFNESS_FRACTION,
  SLIVER_VOLUME_FRACTION,
} from '../../../tolerances/solids';
import { BodyRecord, cookedOf } from '../../layout/body';
import { Cell, CellBatch, Corner } from '../../layout/solid';
import { clamp, div, lane0, lane1, lane2, TINY } from '../../math/vector';
import { exists, free, NONE, reserveRows, Rows, scratch } from '../../memory';
import { stiffnessScale } from '../../solve/material';
import { loadDents, paidDent } from '../../solve/solid/dents';
import { levelOf } from './index';
import { cornersOf } from './shapes';

/** The shear modulus that has this Young's modulus with this λ: the root of E = μ (3 λ + 2 μ) / (λ + μ). */
function shearOf(young: f64, lambda: f64): f32 {
  const linear: f64 = 3 * lambda - young;
  return f32((2 * young * lambda) / (sqrt(linear * linear + 8 * young * lambda) + linear + TINY));
}

/** In Pa. Without `volumeStiffness`, Poisson's ratio is 1/4. */
// @inline
function bulkModulus(body: BodyRecord): f32 {
  return (2 / 3) * body.params.stiffness + body.params.volumeStiffness;
}

/** The material's own λ = K − ⅔ μ, in Pa. */
// @inline
function trueLambda(body: BodyRecord): f32 {
  return bulkModulus(body) - (2 / 3) * lane0(body.params.familyStiffness);
}

/** By how much `restScale` multiplies a volume. */
function growthOf(body: BodyRecord): f32 {
  const scales = body.params.restScale;
  return lane0(scales) * lane1(scales) * lane2(scales);
}

/** What turns the cells' bounds into those of this body: its density, and `restScale`. In m³/kg. */
function boundScale(body: BodyRecord): f32 {
  const scales = body.params.restScale;
  const least = min(lane0(scales), min(lane1(scales), lane2(scales)));
  return growthOf(body) / (least * least * body.params.density);
}

/** The mean of its corners' `stiffnessScale`. */
function stiffnessScaleOf(body: BodyRecord, cell: Cell): f32 {
  if (!exists(body.particles.scales)) return 1;
  let compliance: f32 = 0;
  for (let k: u32 = 0; k < cell.cornerCount; k++)
    compliance += 1 / stiffnessScale(body, cell.corners[k], cell.corners[k]);
  return f32(cell.cornerCount) / compliance;
}

// @inline
function restVolumeOf(body: BodyRecord): f32 {
  return abs(body.surface.restVolume) + TINY;
}

/** About the ω of the body's slowest wobble, in rad/s. */
function wobbleOf(body: BodyRecord): f32 {
  const size = Mathf.cbrt(restVolumeOf(body));
  return (Mathf.PI * sqrt<f32>(lane0(body.params.familyStiffness) / body.params.density)) / size + TINY;
}

/** τ, the viscosity over the stiffness, in s. */
function relaxationOf(body: BodyRecord, step: f32): f32 {
  return max(MIN_RELAXATION * step, min(body.params.relaxationTime, MAX_RELAXATION_PHASE / wobbleOf(body)));
}

/** a. Dampers that act at once add 2 τ / h. Those that lag add less, and still damp the slow wobbles in full. */
function dampingOf(body: BodyRecord, step: f32): f32 {
  const wanted: f32 = 2 * relaxationOf(body, step) * min(wobbleOf(body), 1 / step);
  return clamp(wanted, 2 * MIN_RELAXATION, MAX_DAMPER_STIFFNESS);
}

/** Finds how many substeps a second the solid needs. */
export function cookSolidRate(body: BodyRecord): void {
  const cooked = cookedOf(body).cells;
  const solid = body.solid;
  const needs = scratch<f32>(cooked.count);
  const fractions = scratch<f32>(cooked.count);
  let bulk: f32 = 0;
  for (let c: u32 = 0; c < cooked.count; c++) {
    const weight =
      (fractions[c] = cooked.cells[c].volume / restVolumeOf(body)) * stiffnessScaleOf(body, cooked.cells[c]);
    needs[c] = weight * solid.bounds[2 * c];
    bulk += weight * solid.bounds[2 * c + 1];
  }
  const shear: f32 =
    (1 + SLIVER_STIFFNESS_FRACTION) * levelOf(needs, fractions, cooked.count, SLIVER_STIFFNESS_FRACTION);
  free(fractions);
  free(needs);
  const lambda = min(trueLambda(body), PAID_LAMBDA * body.params.stiffness);
  const mu = shearOf(body.params.stiffness, lambda);
  // A longer substep needs less damping, and so allows a longer one still.
  let damping = MAX_DAMPER_STIFFNESS;
  for (let round: u32 = 0; round < REFINEMENTS; round++) {
    const squared = boundScale(body) * (shear * mu * (paidDent(body) + damping) + bulk * lambda);
    solid.rate = sqrt<f32>(squared / MAX_CELL_PHASE_SQUARED);
    damping = dampingOf(body, 1 / (solid.rate + TINY));
  }
}

/** Sets one cell's lane of a field. */
// @inline
function set(lane: usize, field: usize, value: f32): void {
  store<f32>(lane + field, value);
}

/** `missing` is the bulk modulus that the cells lack, in Pa. */
function fitVolumes(body: BodyRecord, missing: f32): void {
  const solid = body.solid;
  const step = body.params.step;
  solid.volumes = reserveRows(body, solid.volumes, body.topology.pieceCount);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const piece = body.topology.piece[p];
    if (piece === NONE) continue;
    const volume = solid.volumes[piece];
    volume.particle = p;
    volume.restSize = 6 * growthOf(body) * cookedOf(body).cells.pieceVolumes[piece];
    volume.compliance = (6 * volume.restSize) / (missing * step * step) + TINY;
  }
}

/** A lane that has no cell gets a box whose corners are all the first particle. */
function linkCells(body: BodyRecord): void {
  const cooked = cookedOf(body).cells;
  const links = (body.solid.links = reserveRows(body, body.solid.links, 4 * body.solid.batchCount));
  const previous = i32x4.splat(i32(body.particles.previous.addressOf(0)));
  for (let c: u32 = 0; c < 4 * body.solid.batchCount; c++) {
    const cell = cooked.cells[c];
    const link = links[c];
    link.firstCorners = i32x4.add(previous, i32x4.shl(cell.firstCorners, 4));
    link.lastCorners = i32x4.add(previous, i32x4.shl(cell.lastCorners, 4));
    const corners =
      cell.isBox || c >= cooked.count ? changetype<Rows<Corner>>(0) : cornersOf(cooked.corners, c);
    link.first = corners[0];
    link.end = corners[exists(corners) ? cell.cornerCount : 0];
  }
}

export function fitCells(body: BodyRecord): void {
  linkCells(body);
  const cooked = cookedOf(body).cells;
  const solid = body.solid;
  const step = body.params.step;
  const young = body.params.stiffness;
  const relaxation = relaxationOf(body, step);
  const wantedDamping = dampingOf(body, step);
  const growth = growthOf(body);
  const lengthScale = Mathf.cbrt(growth);
  const toPhase = (boundScale(body) * step * step) / MAX_CELL_PHASE_SQUARED;
  const leastLambda = LEAST_LAMBDA * young;
  const mostLambda = min(trueLambda(body), MOST_LAMBDA * young);
  solid.batches = reserveRows(body, solid.batches, solid.batchCount);
  memory.fill(changetype<usize>(solid.batches), 0, solid.batchCount * offsetof<CellBatch>());
  // Means over the volume.
  let whole: f32 = 0;
  let meanScale: f32 = 0;
  let meanBulk: f32 = 0;
  let meanMaxBulk: f32 = 0;
  for (let c: u32 = 0; c < cooked.count; c++) {
    const cell = cooked.cells[c];
    const stiffening = stiffnessScaleOf(body, cell);
    // The cell's limit is now shear μ (g + a) + bulk λ ≤ 1.
    const shear = solid.bounds[2 * c] * stiffening * toPhase;
    const bulk = solid.bounds[2 * c + 1] * stiffening * toPhase + TINY;
    let mu = young / 3;
    let lambda: f32 = 0;
    for (let round = 0; round < 2; round++) {
      const room: f32 = (1 - shear * mu * (paidDent(body) + wantedDamping)) / bulk;
      lambda = clamp(room, leastLambda, mostLambda);
      mu = shearOf(young, lambda);
    }
    const damping = clamp(
      (1 - bulk * lambda) / (shear * mu + TINY) - paidDent(body),
      2 * MIN_RELAXATION,
      (2 * relaxation) / step,
    );
    const shearing = shear * mu * (paidDent(body) + damping);
    const softening: f32 = 1 / max<f32>(1, shearing + bulk * lambda);
    mu *= softening;
    lambda *= softening;
    const maxLambda = clamp(
      (1 - shearing * softening) / bulk,
      lambda,
      MAX_CRUSH_STIFFENING * bulkModulus(body),
    );
    const following = min<f32>(1, (2 * damping * step) / (2 * relaxation + damping * step));

    const lane = changetype<usize>(solid.batches[c / 4]) + (c % 4) * sizeof<f32>();
    const size = cell.volume * growth * stiffening;
    const axes = div(cell.axisScale, body.params.restScale);
    // A box's modes have a length of √8.
    const hourglass = mu * stiffening * lengthScale * cell.hourglass * (cell.isBox ? 0.125 : 1);
    const range =
      LINEAR_HOURGLASS_RANGE * lengthScale * sqrt<f32>((HOURGLASS_STIFFNESS * cell.volume) / cell.hourglass);
    const fraction = cell.volume / restVolumeOf(body);
    set(lane, offsetof<CellBatch>('scaleX'), lane0(axes));
    set(lane, offsetof<CellBatch>('scaleY'), lane1(axes));
    set(lane, offsetof<CellBatch>('scaleZ'), lane2(axes));
    set(lane, offsetof<CellBatch>('undentedShear'), size * mu);
    set(lane, offsetof<CellBatch>('lambda'), size * lambda);
    set(lane, offsetof<CellBatch>('maxLambda'), size * maxLambda);
    set(lane, offsetof<CellBatch>('viscosity'), (size * mu * relaxation * following) / step);
    set(lane, offsetof<CellBatch>('following'), following);
    set(lane, offsetof<CellBatch>('hourglass'), hourglass * (1 + damping / 2));
    set(lane, offsetof<CellBatch>('pastHourglass'), (hourglass * damping) / 2);
    set(lane, offsetof<CellBatch>('hourglassRange'), range * range * (cell.isBox ? 8 : 1));
    set(lane, offsetof<CellBatch>('fraction'), fraction);
    set(
      lane,
      offsetof<CellBatch>('significance'),
      min<f32>(1, (fraction * f32(cooked.count)) / SLIVER_VOLUME_FRACTION),
    );
    whole += fraction;
    meanScale += fraction * stiffening;
    meanBulk += fraction * stiffening * (lambda + (2 / 3) * mu);
    meanMaxBulk += fraction * stiffening * (maxLambda + mu);
  }
  loadDents(body);
  const missing = meanScale * bulkModulus(body) - meanBulk;
  // Where tetrahedra overlap, the surface does not enclose their volume.
  solid.holdsVolume = missing > MIN_BULK_DEFICIT * meanBulk && body.surface.closed && abs(whole - 1) < 1e-3;
  solid.maxPressure = (meanMaxBulk * step * step) / 12;
  if (solid.holdsVolume) fitVolumes(body, missing);
}
