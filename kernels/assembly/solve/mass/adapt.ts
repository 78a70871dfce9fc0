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
  ADDED_MASS_FLOW,
  LOADED_DEAD_BAND,
  MAX_ADDED_MASS_FRACTION,
  MAX_CLOTH_TRAVEL,
  MAX_RELEASE_SPEED,
  MAX_ROPE_TRAVEL,
  MAX_SOLVER_MASS_GROWTH,
  MAX_TRAVEL_SPEED,
  MIN_ROPE_TRAVEL,
  ROPE_TRAVEL_ACCELERATION,
} from '../../../tolerances/solve';
import { addVelocity } from '../../integrate/body-motion';
import { BodyRecord, isCloth, isRope } from '../../layout/body';
import { IslandRecord } from '../../layout/island';
import { ws } from '../../math/lanes';
import {
  add,
  addProduct,
  clamp,
  div,
  greater,
  length,
  lesser,
  mul,
  scale,
  splat,
  squaredLengths,
  sub,
  TINY,
  total,
  xyz,
  zero,
} from '../../math/vector';
import { growList } from '../../memory';
import { countLostMomentum, frameVelocityOf } from './frame';
import { addMassAhead } from './impact';
import { listHeavyParticles, reserveOffsets, restoreTrueMasses } from './index';

// @inline
function travelBounds(body: BodyRecord, p: u32): v128 {
  const h = body.params.step;
  return isRope(body)
    ? splat(clamp(ROPE_TRAVEL_ACCELERATION * h * h, MIN_ROPE_TRAVEL, MAX_ROPE_TRAVEL))
    : lesser(
        scale(v128.load(body.contact.radius.addressOf(p)), MAX_CLOTH_TRAVEL),
        splat(MAX_TRAVEL_SPEED * h),
      );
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

/** Takes the travel that chains and springs have left in the fourth lane of the positions. Tethers count by the net move. */
export function collectTravel(body: BodyRecord): void {
  const position = body.particles.position;
  const hasChains = body.chains.batchCount > 0;
  let exceeded: u32 = 0;
  for (let p: u32 = 0, count = body.particles.count; p < count; p += 4) {
    let travel = ws(position[p], position[p + 1], position[p + 2], position[p + 3]);
    for (let i = p; i < min(p + 4, count); i++) position[i] = xyz(position[i]);
    if (!hasChains) travel = greater(travel, netDistances(body, p));
    v128.store(body.solverMass.travel.addressOf(p), travel);
    exceeded |= lanesIn(f32x4.gt(travel, travelBounds(body, p)), count - p);
  }
  body.solverMass.exceeded = exceeded !== 0;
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

// @inline
function velocityIn(body: BodyRecord, p: u32, frame: v128): v128 {
  return sub(
    scale(sub(body.particles.position[p], body.particles.previous[p]), body.solverMass.inverseStep),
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

/** A load can be too great even for the most added mass. The body then stretches, and stores no more elastic energy. */
function limitViolation(body: BodyRecord, p: u32): void {
  const violation = length(sub(body.solverMass.solved[p], body.particles.position[p]));
  const most = MAX_RELEASE_SPEED * body.params.step;
  if (violation > most) relieve(body, p, 1 - most / violation);
}

/**
 * The fraction of the spare mass that may move in a substep. On a rope a load passes from one particle to the next as the
 * rope runs. Mass that left faster would leave a particle that is still loaded, whenever its travel dips.
 */
// @inline
function mostTaken(body: BodyRecord): f32 {
  if (!isRope(body)) return 1;
  return min<f32>(
    1,
    (ADDED_MASS_FLOW * body.bounds.speed * body.params.step) / (body.contact.spacing + TINY),
  );
}

/**
 * Replaces each particle's `travel` with the change that its solver mass needs, in kg: by the factor that would bring its
 * travel to the bound, or from below the dead band to near the bound. Then decides how much of that each can have.
 */
function planChanges(island: IslandRecord, body: BodyRecord, frame: v128): void {
  const masses = body.solverMass;
  const particles = body.particles;
  const one = splat(1);
  const deadBand = splat(island.hasLoad ? LOADED_DEAD_BAND : ADDED_MASS_DEAD_BAND);
  // In kg, and twice the kinetic energies in J.
  let held = zero();
  let lacking = zero();
  let spare = zero();
  let lackingEnergy = zero();
  let spareEnergy = zero();
  for (let p: u32 = 0, count = particles.count; p < count; p += 4) {
    const cancelled = sub(v128.load(masses.travel.addressOf(p)), netDistances(body, p));
    const excess = greater(zero(), div(cancelled, travelBounds(body, p)));
    const over = sub(excess, one);
    const growth = island.hasLoad ? over : lesser(scale(over, 0.5), splat(MAX_SOLVER_MASS_GROWTH));
    const shrinkage = v128.and(
      sub(scale(excess, 2 / (1 + ADDED_MASS_DEAD_BAND)), one),
      f32x4.lt(excess, deadBand),
    );
    const mass = v128.and(
      v128.load(particles.mass.addressOf(p)),
      i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - p)),
    );
    const isUsed = f32x4.gt(mass, zero());
    const added = v128.and(mul(mass, v128.load(particles.addedMass.addressOf(p))), isUsed);
    const wanted = v128.and(
      mul(v128.bitselect(growth, shrinkage, f32x4.gt(excess, one)), add(mass, added)),
      isUsed,
    );
    v128.store(masses.travel.addressOf(p), wanted);
    held = add(held, added);
    const lack = greater(zero(), wanted);
    const surplus = lesser(added, greater(zero(), f32x4.neg(wanted)));
    if (!v128.any_true(v128.or(lack, surplus))) continue;
    const squares = v128.and(
      squaredLengths(
        velocityIn(body, p, frame),
        velocityIn(body, p + 1, frame),
        velocityIn(body, p + 2, frame),
        velocityIn(body, p + 3, frame),
      ),
      isUsed,
    );
    lacking = add(lacking, lack);
    spare = add(spare, surplus);
    lackingEnergy = addProduct(lackingEnergy, lack, squares);
    spareEnergy = addProduct(spareEnergy, surplus, squares);
  }
  const energyRatio = (total(lackingEnergy) + TINY) / (total(spareEnergy) + TINY);
  masses.taken = min<f32>(mostTaken(body), min<f32>(total(lacking) / (total(spare) + TINY), energyRatio));
  masses.paid = min<f32>(1, masses.taken / energyRatio);
  const wantedInAll = total(held) + total(lacking) - masses.taken * total(spare);
  masses.allowed = min<f32>(1, (MAX_ADDED_MASS_FRACTION * island.mass) / (wantedInAll + TINY));
}

/** Under a load: keeps a heavy particle's elastic energy, given the fraction of its solver mass that is new. */
function updateOffset(body: BodyRecord, p: u32, grown: f32): bool {
  if (grown > 0.5) relieve(body, p, 1 - sqrt<f32>(2 * (1 - grown)));
  limitViolation(body, p);
  return hasOffset(body, p);
}

// @inline
function hasOffset(body: BodyRecord, p: u32): bool {
  return body.solverMass.offsetCount > 0 && v128.any_true(body.solverMass.offsets[p]);
}

function adaptAddedMass(island: IslandRecord, body: BodyRecord, isLast: bool): void {
  const masses = body.solverMass;
  const particles = body.particles;
  const frame = frameVelocityOf(island);
  masses.inverseStep = 1 / body.params.step;
  planChanges(island, body, frame);
  const decay = splat(isLast ? ADDED_MASS_DECAY : 0);
  const watchesOffsets = island.hasLoad || masses.offsetCount > 0;
  let hasOffsets = false;
  let braked = zero();
  for (let first: u32 = 0, count = particles.count; first < count; first += 4) {
    const wanted = v128.load(masses.travel.addressOf(first));
    const ratios = v128.load(particles.addedMass.addressOf(first));
    const involved = lanesIn(f32x4.gt(greater(ratios, wanted), zero()), count - first);
    if (!involved) continue;
    const mass = v128.load(particles.mass.addressOf(first));
    const before = mul(ratios, mass);
    const surplus = greater(zero(), f32x4.neg(wanted));
    const dropped = greater(mul(surplus, decay), scale(lesser(before, surplus), masses.taken));
    const added = scale(greater(zero(), add(sub(before, dropped), greater(zero(), wanted))), masses.allowed);
    v128.store(particles.addedMass.addressOf(first), v128.and(div(added, mass), f32x4.gt(added, zero())));
    const grown = div(greater(zero(), sub(added, before)), add(mass, added));
    // `travel` now holds the fraction of each solver mass that is new.
    v128.store(masses.travel.addressOf(first), grown);
    for (let lanes = involved & i32x4.bitmask(f32x4.gt(grown, zero())); lanes; lanes &= lanes - 1) {
      const p = first + ctz(lanes);
      const braking = scale(
        velocityIn(body, p, frame),
        sqrt<f32>(1 - (1 - masses.paid) * masses.travel[p]) - 1,
      );
      addVelocity(body, p, braking);
      braked = addProduct(braked, braking, splat(particles.mass[p]));
    }
    for (let lanes = watchesOffsets ? involved : 0; lanes; lanes &= lanes - 1) {
      const p = first + ctz(lanes);
      if (!(island.hasLoad ? updateOffset(body, p, masses.travel[p]) : hasOffset(body, p))) continue;
      // Only a heavy particle's offset is applied.
      hasOffsets = true;
      particles.addedMass[p] = max<f32>(particles.addedMass[p], TINY);
    }
  }
  island.lostMomentum = sub(island.lostMomentum, braked);
  if (!hasOffsets) masses.offsetCount = 0;
}

/** After the contacts, and before velocities are updated. */
export function endSolverMass(island: IslandRecord, body: BodyRecord, substep: u32): void {
  const masses = body.solverMass;
  const isLast = substep + 1 === island.substeps;
  if (!island.isPinned) countLostMomentum(island, body);
  let adapts = masses.measuring && (masses.exceeded || masses.hasAdded);
  if (adapts) adaptAddedMass(island, body, isLast);
  if (masses.measuring && island.impact && isCloth(body) && addMassAhead(island, body)) adapts = true;
  if (adapts || isLast) restoreTrueMasses(body);
  if (adapts && !isLast) listHeavyParticles(body);
  if (isLast) masses.borrows = false;
}
