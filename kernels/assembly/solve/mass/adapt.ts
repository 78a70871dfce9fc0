/**
 * Adapts each particle's added mass μ to its load, so that the moves which cancel one another in a substep stay short.
 *
 * Taking mass away only ever takes energy. Adding Δμ would add two kinds, and both are prevented:
 *
 * - Kinetic, ½ Δμ v². New mass first comes from particles that have some to spare, with the energy that it had there, as
 *   along a rope that runs over a pulley. The rest arrives at rest in the island's frame, and slows the particle.
 * - Elastic. A particle that contact holds a distance b from where its constraints want it is a spring, which stores
 *   ½ (m + μ) b² / h². A small raise finds b at its bound, and adds next to nothing. Where the mass more than doubles,
 *   b is shortened so that the energy does not, and the rest becomes an offset that shrinks slowly.
 */
import {
  ADDED_MASS_DEAD_BAND,
  ADDED_MASS_DECAY,
  LOADED_DEAD_BAND,
  MAX_ADDED_MASS_FRACTION,
  MAX_CLOTH_TRAVEL,
  MAX_RELEASE_SPEED,
  MAX_ROPE_TRAVEL,
  MAX_SOLVER_MASS_GROWTH,
  MIN_ROPE_TRAVEL,
  ROPE_TRAVEL_ACCELERATION,
} from '../../../tolerances/solve';
import { addVelocity } from '../../integrate/body-motion';
import { BodyRecord, isRope } from '../../layout/body';
import { IslandRecord } from '../../layout/island';
import {
  add,
  addProduct,
  clamp,
  div,
  dot,
  greater,
  length,
  scale,
  splat,
  squaredLengths,
  sub,
  TINY,
  zero,
} from '../../math/vector';
import { growList, growRows } from '../../memory';
import { countLostMomentum, frameVelocityOf } from './frame';
import { listHeavyParticles, reserveOffsets, restoreTrueMasses } from './index';

// @inline
function travelBounds(body: BodyRecord, p: u32): v128 {
  const h = body.params.step;
  return isRope(body)
    ? splat(clamp(ROPE_TRAVEL_ACCELERATION * h * h, MIN_ROPE_TRAVEL, MAX_ROPE_TRAVEL))
    : scale(v128.load(body.contact.radius.addressOf(p)), MAX_CLOTH_TRAVEL);
}

/** How far the constraints and contacts have moved a particle in this substep. */
// @inline
function netMove(body: BodyRecord, p: u32): v128 {
  const particles = body.particles;
  return sub(
    particles.position[p],
    addProduct(particles.previous[p], particles.velocity[p], splat(body.params.step)),
  );
}

// @inline
function netDistances(body: BodyRecord, p: u32): v128 {
  return f32x4.sqrt(
    squaredLengths(netMove(body, p), netMove(body, p + 1), netMove(body, p + 2), netMove(body, p + 3)),
  );
}

/** Adds the travel that the chains have left in the fourth lane of the positions. Tethers count by the net move. */
export function collectTravel(body: BodyRecord): void {
  const masses = body.solverMass;
  const position = body.particles.position;
  const count = body.particles.count;
  const travel = masses.travel;
  const hasChains = body.chains.batchCount > 0;
  const hasSprings = body.constraints.springBatchCount > 0;
  for (let p: u32 = 0; hasChains && p < count; p++) {
    const moved = load<f32>(position.addressOf(p), 3 * sizeof<f32>());
    store<u32>(position.addressOf(p), 0, 3 * sizeof<f32>());
    travel[p] = hasSprings ? travel[p] + moved : moved;
  }
  let exceeded: u32 = 0;
  for (let p: u32 = 0; p < count; p += 4) {
    if (!hasChains)
      v128.store(travel.addressOf(p), greater(v128.load(travel.addressOf(p)), netDistances(body, p)));
    exceeded |= lanesIn(f32x4.gt(v128.load(travel.addressOf(p)), travelBounds(body, p)), count - p);
  }
  masses.exceeded = exceeded !== 0;
}

/** A bit for each true lane among the first `count`. */
// @inline
function lanesIn(mask: v128, count: u32): u32 {
  return i32x4.bitmask(mask) & ((1 << min<u32>(4, count)) - 1);
}

/** After the body's solve, in an island with a load. */
export function keepSolvedPositions(body: BodyRecord): void {
  const count = body.particles.count;
  const solved = (body.solverMass.solved = growList(body, body.solverMass.solved, count));
  memory.copy(solved.addressOf(0), body.particles.position.addressOf(0), count * sizeof<v128>());
}

/** Lists the particles that have added mass or need some, and returns how many there are. */
function listChanges(island: IslandRecord, body: BodyRecord): u32 {
  const masses = body.solverMass;
  const particles = body.particles;
  const deadBand = island.hasLoad ? LOADED_DEAD_BAND : ADDED_MASS_DEAD_BAND;
  let listed: u32 = 0;
  for (let first: u32 = 0, count = particles.count; first < count; first += 4) {
    const cancelled = sub(v128.load(masses.travel.addressOf(first)), netDistances(body, first));
    const excesses = div(cancelled, travelBounds(body, first));
    const ratios = v128.load(particles.addedMass.addressOf(first));
    let lanes = lanesIn(v128.or(f32x4.gt(excesses, splat(1)), f32x4.gt(ratios, zero())), count - first);
    if (!lanes) continue;
    v128.store(masses.travel.addressOf(first), excesses);
    masses.changes = growRows(body, masses.changes, listed + 4);
    for (; lanes; lanes &= lanes - 1) {
      const p = first + ctz(lanes);
      const excess = clamp(masses.travel[p], 0, f32.MAX_VALUE);
      const ratio = particles.addedMass[p];
      let growth: f32 = 0;
      if (excess > 1)
        growth = island.hasLoad ? excess - 1 : clamp((excess - 1) / 2, 0, MAX_SOLVER_MASS_GROWTH);
      else if (excess < deadBand) growth = (2 * excess) / (1 + ADDED_MASS_DEAD_BAND) - 1;
      const change = masses.changes[listed++];
      change.index = p;
      change.wanted = growth * (1 + ratio) * particles.mass[p];
      change.spare = clamp(-change.wanted, 0, ratio * particles.mass[p]);
    }
  }
  return listed;
}

// @inline
function velocityIn(body: BodyRecord, p: u32, frame: v128): v128 {
  return sub(
    div(sub(body.particles.position[p], body.particles.previous[p]), splat(body.params.step)),
    frame,
  );
}

/** Turns a fraction of the distance by which contact holds a particle from where its constraints want it into an offset. */
function relieve(body: BodyRecord, p: u32, fraction: f32): void {
  const masses = body.solverMass;
  reserveOffsets(body);
  const relief = scale(sub(masses.solved[p], body.particles.position[p]), fraction);
  masses.offsets[p] = add(masses.offsets[p], relief);
  masses.solved[p] = sub(masses.solved[p], relief);
}

/**
 * Keeps the energy of a particle whose solver mass has grown by `added` kg. The fraction `paid` of that mass came from
 * other particles, with its kinetic energy.
 */
function keepEnergy(
  island: IslandRecord,
  body: BodyRecord,
  p: u32,
  added: f32,
  paid: f32,
  frame: v128,
): void {
  const mass = body.particles.mass[p];
  const grown = added / (mass * (1 + body.particles.addedMass[p]));
  const braking = scale(velocityIn(body, p, frame), sqrt<f32>(1 - (1 - paid) * grown) - 1);
  addVelocity(body, p, braking);
  island.lostMomentum = addProduct(island.lostMomentum, braking, splat(-mass));
  if (!island.hasLoad) return;
  if (grown > 0.5) relieve(body, p, 1 - sqrt<f32>(2 * (1 - grown)));
}

/** A load can be too great even for the most added mass. The body then stretches, and stores no more elastic energy. */
function limitViolation(body: BodyRecord, p: u32): void {
  const violation = length(sub(body.solverMass.solved[p], body.particles.position[p]));
  const most = MAX_RELEASE_SPEED * body.params.step;
  if (violation > most) relieve(body, p, 1 - most / violation);
}

function adaptAddedMass(island: IslandRecord, body: BodyRecord, isLast: bool): void {
  const masses = body.solverMass;
  const particles = body.particles;
  const count = listChanges(island, body);
  const frame = frameVelocityOf(island);
  // In kg, and twice the kinetic energies in J.
  let held: f32 = 0;
  let lacking: f32 = 0;
  let spare: f32 = 0;
  let lackingEnergy: f32 = TINY;
  let spareEnergy: f32 = TINY;
  for (let i: u32 = 0; i < count; i++) {
    const change = masses.changes[i];
    held += particles.addedMass[change.index] * particles.mass[change.index];
    if (change.wanted === 0) continue;
    const velocity = velocityIn(body, change.index, frame);
    if (change.wanted > 0) {
      lacking += change.wanted;
      lackingEnergy += change.wanted * dot(velocity, velocity);
    } else {
      spare += change.spare;
      spareEnergy += change.spare * dot(velocity, velocity);
    }
  }
  const decay: f32 = isLast ? ADDED_MASS_DECAY : 0;
  const taken = min<f32>(1, min<f32>(lacking / (spare + TINY), lackingEnergy / spareEnergy));
  const paid = min<f32>(1, (taken * spareEnergy) / lackingEnergy);
  const allowed = min<f32>(
    1,
    (MAX_ADDED_MASS_FRACTION * island.mass) / (held + lacking - taken * spare + TINY),
  );
  let hasOffsets = false;
  for (let i: u32 = 0; i < count; i++) {
    const p = masses.changes[i].index;
    const mass = particles.mass[p];
    const before = particles.addedMass[p] * mass;
    const wanted = masses.changes[i].wanted;
    const change = wanted > 0 ? wanted : -clamp(-decay * wanted, taken * masses.changes[i].spare, before);
    const added = allowed * (before + change);
    if (added !== before) particles.addedMass[p] = added > 0 ? added / mass : 0;
    if (added > before && wanted > 0) keepEnergy(island, body, p, added - before, paid, frame);
    if (island.hasLoad) limitViolation(body, p);
    if (masses.offsetCount === 0 || !v128.any_true(masses.offsets[p])) continue;
    // Only a heavy particle's offset is applied.
    hasOffsets = true;
    particles.addedMass[p] = max<f32>(particles.addedMass[p], TINY);
  }
  if (!hasOffsets) masses.offsetCount = 0;
}

/** After the contacts, and before velocities are updated. */
export function endSolverMass(island: IslandRecord, body: BodyRecord, substep: u32): void {
  const masses = body.solverMass;
  const isLast = substep + 1 === island.substeps;
  if (!island.isPinned) countLostMomentum(island, body);
  const adapts = masses.measuring && (masses.exceeded || masses.heavyCount > 0);
  if (adapts) adaptAddedMass(island, body, isLast);
  if (adapts || isLast) restoreTrueMasses(body);
  if (adapts && !isLast) listHeavyParticles(body);
  if (isLast) masses.borrows = false;
}
