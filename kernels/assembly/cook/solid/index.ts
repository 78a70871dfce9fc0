/** Cooks a solid's cells, its masses, and the bounds on its vibration that decide its substeps. */
import { BOX_TOLERANCE, REFINEMENTS, SLIVER_MASS_FRACTION } from '../../../tolerances/solids';
import { BodyRecord, cookedOf } from '../../layout/body';
import { Cell, CookedCells, Corner, HISTORY_ROWS, MAX_CORNERS, WORK_ROWS } from '../../layout/solid';
import { div, dot, scale, splat, sub, TINY, xyz } from '../../math/vector';
import {
  clone,
  exists,
  free,
  List,
  newRecord,
  rawList,
  reserveList,
  reserveRows,
  Rows,
  scratch,
} from '../../memory';
import { invert } from '../adjacency';
import { pastOf } from '../past';
import { groupTetrahedra } from './group';
import { shareMasses } from './masses';
import { keepMomentum } from './remap';
import {
  boundShear,
  cornersOf,
  findBox,
  findHourglassModes,
  SHAPE_WORK_ROWS,
  shareMass,
  sumGradients,
} from './shapes';

/** The least T for which raising each of `haves` to its need over T adds no more than this fraction to their sum. */
export function levelOf(needs: List<f32>, haves: List<f32>, count: u32, fraction: f32): f32 {
  let spare: f32 = TINY;
  let level: f32 = 0;
  for (let i: u32 = 0; i < count; i++) spare += fraction * haves[i];
  for (let round: u32 = 0; round < 2 * REFINEMENTS; round++) {
    let need: f32 = 0;
    let have = spare;
    for (let i: u32 = 0; i < count; i++) {
      const lacks = needs[i] > level * haves[i];
      need += lacks ? needs[i] : 0;
      have += lacks ? haves[i] : 0;
    }
    level = max(level, need / have);
  }
  return level;
}

function isSameBox(a: Cell, b: Cell): bool {
  const ratios = xyz(sub(f32x4.abs(div(a.axisScale, b.axisScale)), splat(1)));
  return a.isBox && b.isBox && dot(ratios, ratios) < BOX_TOLERANCE * BOX_TOLERANCE;
}

/** Copies a cell's modes from the past, and returns its bound. Returns 0 if the past has no cell of the same corners and gradients. */
function copyModes(body: BodyRecord, cell: Cell, corners: Rows<Corner>): f32 {
  if (!exists(pastOf(body)) || !exists(pastOf(body).cells)) return 0;
  const past = pastOf(body).cells;
  const index = past.cellOfTetrahedron[cell.seed];
  const old = past.cells[index];
  const oldCorners = cornersOf(past.corners, index);
  if (old.cornerCount !== cell.cornerCount || old.volume !== cell.volume) return 0;
  for (let k: u32 = 0; k < cell.cornerCount; k++) {
    const p = cell.corners[k];
    const differs = v128.any_true(v128.xor(corners[k].gradient, oldCorners[k].gradient));
    if (differs || p !== old.corners[k] || !body.topology.unchanged[p]) return 0;
  }
  for (let k: u32 = 0; k < cell.cornerCount; k++) corners[k].hourglass = oldCorners[k].hourglass;
  cell.hourglass = old.hourglass;
  return past.shearBounds[index];
}

/** Finishes each cell, and gives its corners their parts of its volume and its stiffness. */
function shapeCells(body: BodyRecord, cooked: CookedCells): void {
  const rest = body.particles.rest;
  const work = scratch<v128>(SHAPE_WORK_ROWS);
  const fractions = scratch<f32>(MAX_CORNERS);
  let model = cooked.cells[0];
  let bound: f32 = 0;
  for (let c: u32 = 0; c < cooked.count; c++) {
    const cell = cooked.cells[c];
    const corners = cornersOf(cooked.corners, c);
    const count: u32 = cell.cornerCount;
    for (let k: u32 = 0; k < count; k++) corners[k].gradient = scale(corners[k].gradient, 1 / cell.volume);
    cell.axisScale = splat(1);
    if (count === MAX_CORNERS) findBox(rest, cell, corners, work);
    shareMass(cell, corners, fractions);
    // A box needs no modes of its own, and one like the last has its bound.
    if (c > 0 && isSameBox(cell, model)) cell.hourglass = model.hourglass;
    else {
      bound = copyModes(body, (model = cell), corners);
      if (bound === 0) {
        findHourglassModes(rest, cell, corners, work);
        bound = boundShear(cell, corners, fractions, work);
      }
      cooked.shearBounds[c] = bound;
    }
    for (let k: u32 = 0; k < count; k++) {
      cooked.volumes[cell.corners[k]] += cell.volume * fractions[k];
      cooked.stiffnesses[cell.corners[k]] += cell.volume * fractions[k] * bound;
    }
    cooked.pieceVolumes[body.topology.piece[cell.corners[0]]] += cell.volume;
  }
  free(fractions);
  free(work);
}

/** Selective mass scaling: gives more mass to the particles that would vibrate fastest. */
function weighSlivers(stiffnesses: List<f32>, volumes: List<f32>, count: u32): void {
  const level = levelOf(stiffnesses, volumes, count, SLIVER_MASS_FRACTION);
  for (let p: u32 = 0; p < count; p++) volumes[p] = max(volumes[p], stiffnesses[p] / (level + TINY));
}

function cookCells(body: BodyRecord): CookedCells {
  const cooked = newRecord<CookedCells>(body.topology.cooked);
  const owner = cookedOf(body);
  const ample = changetype<Rows<Cell>>(scratch<u8>((body.topology.cellCount + 3) * offsetof<Cell>()));
  cooked.cells = ample;
  cooked.cellOfTetrahedron = reserveList(owner, cooked.cellOfTetrahedron, body.topology.cellCount);
  groupTetrahedra(body, cooked);
  cooked.cells = clone(owner, ample, (cooked.count + 3) * offsetof<Cell>());
  free(ample);
  cooked.corners = reserveRows(owner, cooked.corners, MAX_CORNERS * (cooked.count + 3));
  cooked.shearBounds = reserveList(owner, cooked.shearBounds, cooked.count);
  cooked.volumes = reserveList(owner, cooked.volumes, body.particles.count);
  cooked.stiffnesses = reserveList(owner, cooked.stiffnesses, body.particles.count);
  cooked.pieceVolumes = reserveList(owner, cooked.pieceVolumes, body.topology.pieceCount);
  sumGradients(body, cooked);
  shapeCells(body, cooked);
  weighSlivers(cooked.stiffnesses, cooked.volumes, body.particles.count);
  return cooked;
}

/**
 * Bounds each cell's ω² over the moduli. That of λ is by Gershgorin's theorem: Σ |√(V V′) Σ bᵢ · b′ᵢ / mᵢ| over the cells
 * that share a corner with it. A pin only lowers these, so they hold whatever is pinned. `masses` are at unit density.
 */
function boundCells(body: BodyRecord, cooked: CookedCells, masses: List<f32>): void {
  const count = body.particles.count;
  const rows = MAX_CORNERS * cooked.count;
  // Each corner's particle, or one past the last for a corner that a cell lacks, and then its √(V / m) b.
  const particles = rawList<u32>(rows);
  const gradients = rawList<v128>(rows);
  for (let row: u32 = 0; row < rows; row++) {
    const cell = cooked.cells[row / MAX_CORNERS];
    const p = (particles[row] = min(cell.corners[row % MAX_CORNERS], count));
    if (p < count) gradients[row] = scale(cooked.corners[row].gradient, sqrt<f32>(cell.volume / masses[p]));
  }
  const starts = scratch<u32>(count + 3);
  const members = rawList<u32>(rows);
  const sums = scratch<f32>(cooked.count);
  invert(particles, rows, 1, count + 1, starts, members);
  for (let c: u32 = 0; c < cooked.count; c++) {
    const first = MAX_CORNERS * c;
    const end = first + cooked.cells[c].cornerCount;
    let shear: f32 = TINY;
    let bulk: f32 = TINY;
    for (let row = first; row < end; row++) {
      const p = particles[row];
      shear = max(shear, cooked.stiffnesses[p] / masses[p]);
      for (let i = starts[p], last = starts[p + 1]; i < last; i++)
        sums[members[i] / MAX_CORNERS] += dot(gradients[row], gradients[members[i]]);
    }
    for (let row = first; row < end; row++) {
      for (let i = starts[particles[row]], last = starts[particles[row] + 1]; i < last; i++) {
        bulk += abs(sums[members[i] / MAX_CORNERS]);
        sums[members[i] / MAX_CORNERS] = 0;
      }
    }
    body.solid.bounds[2 * c] = shear;
    body.solid.bounds[2 * c + 1] = bulk;
  }
  free(sums);
  free(members);
  free(starts);
  free(gradients);
  free(particles);
}

/** Sizes the body's lists for its cells. The history stays if the cells have: a tear adds particles, and a removal takes tetrahedra. */
function reserveSolid(body: BodyRecord, cooked: CookedCells): void {
  const solid = body.solid;
  const count = body.particles.count;
  if (solid.particleCount !== count || solid.tetrahedronCount !== body.topology.cellCount)
    solid.hasHistory = false;
  solid.particleCount = count;
  solid.tetrahedronCount = body.topology.cellCount;
  solid.batchCount = (cooked.count + 3) / 4;
  solid.historyLength = 4 * HISTORY_ROWS * solid.batchCount + 2 * body.topology.pieceCount;
  solid.history = reserveList(body, solid.history, solid.historyLength);
  solid.bounds = reserveList(body, solid.bounds, 2 * cooked.count);
  solid.forces = reserveList(body, solid.forces, count);
  solid.gradients = reserveList(body, solid.gradients, count);
  solid.work = reserveList(body, solid.work, WORK_ROWS);
}

/** After a change of density or of the tetrahedra. */
export function weighSolid(body: BodyRecord): void {
  if (!exists(cookedOf(body).cells)) cookedOf(body).cells = cookCells(body);
  const cooked = cookedOf(body).cells;
  const mass = body.particles.mass;
  const hasParted = body.solid.energy > 0 && body.particles.count > body.solid.particleCount;
  const before = scratch<f32>(body.particles.count);
  if (hasParted)
    memory.copy(before.addressOf(0), mass.addressOf(0), body.solid.particleCount * sizeof<f32>());
  reserveSolid(body, cooked);
  shareMasses(body, cooked.volumes);
  const bytes: usize = 2 * cooked.count * sizeof<f32>();
  const shares = !exists(body.particles.scales);
  if (shares && exists(cooked.bounds))
    memory.copy(body.solid.bounds.addressOf(0), cooked.bounds.addressOf(0), bytes);
  else boundCells(body, cooked, mass);
  if (shares && !exists(cooked.bounds)) cooked.bounds = clone(cooked, body.solid.bounds, bytes);
  body.particles.totalMass = 0;
  for (let p: u32 = 0; p < body.particles.count; p++)
    body.particles.totalMass += mass[p] *= body.params.density;
  if (hasParted) keepMomentum(body, before);
  free(before);
}
