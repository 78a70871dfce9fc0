/**
 * Solver mass: the one mechanism for large mass ratios.
 *
 * Constraints are solved one after the other. So a particle of mass m between two opposite forces F is moved h² F / m one
 * way, and then back. For a string that carries a crate, that is metres. Such a particle is therefore solved as a heavier
 * one. During the substeps `inverseMass` holds 1 / (m + μ + λ), and every constraint and contact reads that:
 *
 * - μ is added mass, which keeps those moves short (adapt.ts). It resists acceleration but has no weight, so the rest state is exact.
 * - λ is lent by a joint, out of the mass at the joint's other end (../joints/loans.ts).
 *
 * Against a push into a collider that the particle lies on, its solver mass is that collider's (support.ts).
 */
import { IMPACT_ADAPT_PERIOD, MIN_OFFSET, OFFSET_DECAY_RATE } from '../../../tolerances/solve';
import { BodyRecord, hoist, isRope, isSolid } from '../../layout/body';
import { IslandRecord } from '../../layout/island';
import { HeavyParticle } from '../../layout/solver-mass';
import { add, addProduct, div, dot, lesser, mix, mul, scale, splat, sub, zero } from '../../math/vector';
import { growList, growRows, next } from '../../memory';
import { isFixed, isOnBody } from '../joints/ends';

/** The row after the last heavy particle's. */
// @inline
function endOfHeavy(body: BodyRecord): HeavyParticle {
  return body.solverMass.heavy[body.solverMass.heavyCount];
}

/** Lists the heavy particles, and gives them their solver masses. Every particle must have its true mass. */
export function listHeavyParticles(body: BodyRecord): void {
  const masses = body.solverMass;
  const inverseMass = body.particles.inverseMass;
  const ratios = body.particles.addedMass;
  masses.hasAdded = false;
  // Which particles are heavy cannot be predicted, so they are found 32 at a time, with no branch for each.
  for (let first: u32 = 0, count = body.particles.count; first < count; first += 32) {
    const span = min<u32>(32, count - first);
    let found: u32 = 0;
    for (let i: u32 = 0; i < span; i += 4) {
      const least = lesser(
        v128.load(ratios.addressOf(first + i)),
        v128.load(inverseMass.addressOf(first + i)),
      );
      found |= i32x4.bitmask(f32x4.gt(least, zero())) << i;
    }
    found &= u32.MAX_VALUE >> (32 - span);
    if (found) masses.hasAdded = true;
    if (masses.borrows) found |= masses.borrowers[first / 32];
    if (found) masses.heavy = growRows(body, masses.heavy, masses.heavyCount + popcnt(found));
    let heavy = endOfHeavy(body);
    masses.heavyCount += popcnt(found);
    for (; found; found &= found - 1, heavy = next(heavy)) {
      const p = first + ctz(found);
      const trueInverseMass = inverseMass[p];
      const trueFraction: f32 = 1 / (1 + ratios[p]);
      heavy.index = p;
      heavy.trueInverseMass = trueInverseMass;
      heavy.trueFraction = trueFraction;
      inverseMass[p] = trueInverseMass * trueFraction;
    }
  }
  masses.stale = masses.heavyCount > 0 || masses.weighed;
  masses.weighed = masses.heavyCount > 0;
}

/** The solver's inverse masses of the particles whose positions are at four addresses; 0 in the lanes that are not `used`. */
// @inline
export function inverseMassesAt(body: BodyRecord, addresses: v128, used: v128): v128 {
  const first = i32x4.splat(i32(body.particles.position.addressOf(0)));
  const p = v128.and(i32x4.shr_u(i32x4.sub(addresses, first), 4), used);
  const w = body.particles.inverseMass;
  const inverseMasses = f32x4(
    w[i32x4.extract_lane(p, 0)],
    w[i32x4.extract_lane(p, 1)],
    w[i32x4.extract_lane(p, 2)],
    w[i32x4.extract_lane(p, 3)],
  );
  return v128.and(inverseMasses, used);
}

/**
 * An XPBD constraint removes the fraction f of its error. If its particles become so heavy that their inverse masses are
 * s times what they were, the same stiffness removes s f / (1 − f + s f).
 */
// @inline
export function weighFactors(factors: v128, s: v128): v128 {
  const scaled = mul(factors, s);
  return v128.and(div(scaled, add(sub(splat(1), factors), scaled)), f32x4.gt(scaled, zero()));
}

/** Takes the joints' loans off the solver masses. */
export function removeLoans(body: BodyRecord): void {
  for (let i: u32 = 0; i < body.solverMass.heavyCount; i++) {
    const heavy = body.solverMass.heavy[i];
    body.particles.inverseMass[heavy.index] = heavy.trueInverseMass * heavy.trueFraction;
  }
}

export function restoreTrueMasses(body: BodyRecord): void {
  const inverseMass = body.particles.inverseMass;
  for (let heavy = body.solverMass.heavy[0], end = endOfHeavy(body); heavy !== end; heavy = next(heavy))
    inverseMass[heavy.index] = heavy.trueInverseMass;
  body.solverMass.heavyCount = 0;
}

/** Before a tick's first substep. */
export function weighIsland(island: IslandRecord): void {
  island.lostMomentum = zero();
  island.mass = 0;
  island.isPinned = island.joinsBodies = false;
  island.hasLoad = island.dynamicCount + island.jointCount > 0;
  for (let i: u32 = 0; i < island.dynamicCount; i++) island.mass += 1 / island.dynamics[i].inverseMass;
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    island.mass += f32(body.particles.totalMass);
    if (body.particles.pinCount > 0) island.isPinned = true;
    if (isRope(body) || (isSolid(body) && island.bodyCount > 1)) island.hasLoad = true;
  }
  for (let i: u32 = 0; i < island.pairCount; i++) if (island.pairs[i].isLoad) island.hasLoad = true;
  for (let i: u32 = 0; i < 2 * island.jointCount; i++)
    if (isFixed(island.jointEnds[i])) island.isPinned = true;
  for (let i: u32 = 0; i < island.jointCount; i++)
    if (isOnBody(island.joints[i].b)) island.joinsBodies = true;
}

/** Whether a collider that is a load has pushed the body in this tick, or another body may. */
function isPressed(island: IslandRecord, body: BodyRecord): bool {
  for (let i: u32 = 0; i < island.pairCount; i++) {
    const pair = island.pairs[i];
    if (pair.body === body && pair.isLoad && v128.any_true(pair.impulse)) return true;
  }
  return island.bodyCount > 1 && body.contact.hasPairs;
}

/**
 * Whether to adapt the added mass in this substep. An outside load can grow manyfold within a tick. A cloth's own
 * weight cannot, so for that weight once a tick is enough.
 */
function isMeasured(island: IslandRecord, body: BodyRecord, substep: u32): bool {
  const hasAdded = body.solverMass.hasAdded;
  if (isSolid(body) || !(body.chains.batchCount > 0 || hasAdded || island.hasLoad)) return false;
  if (hasAdded && island.hasLoad) return true;
  if (isRope(body)) return island.pairCount > 0 || body.contact.hasPairs || island.joinsBodies;
  if (substep + 1 === island.substeps) return true;
  return (
    (island.hasLoad && isPressed(island, body)) || (island.impact && substep % IMPACT_ADAPT_PERIOD === 0)
  );
}

/** Before the prediction. Between ticks, every particle has its true mass. */
export function beginSolverMass(island: IslandRecord, body: BodyRecord, substep: u32): void {
  const masses = body.solverMass;
  if (substep === 0) {
    dropPinnedOffsets(body);
    listHeavyParticles(body);
  }
  masses.hasSupports = masses.needsSupports = false;
  masses.measuring = isMeasured(island, body, substep);
  if (masses.measuring) masses.travel = growList(body, masses.travel, body.particles.count + 3);
  const velocity = body.particles.velocity;
  for (let heavy = body.solverMass.heavy[0], end = endOfHeavy(body); heavy !== end; heavy = next(heavy))
    heavy.velocity = velocity[heavy.index];
}

/**
 * The prediction has applied gravity and damping to the whole solver mass. This takes back the part on the added mass.
 */
export function scaleAcceleration(body: BodyRecord): void {
  const h = body.params.step;
  const position = body.particles.position;
  const previous = body.particles.previous;
  const velocity = body.particles.velocity;
  const step = hoist(body, splat(h));
  const pull = hoist(body, scale(body.params.gravity, h));
  const damped = hoist(body, splat(min<f32>(1, body.params.damping * h)));
  for (let heavy = body.solverMass.heavy[0], end = endOfHeavy(body); heavy !== end; heavy = next(heavy)) {
    const p = heavy.index;
    const gained = sub(pull, mul(heavy.velocity, damped));
    const v = addProduct(velocity[p], gained, splat(heavy.trueFraction - 1));
    velocity[p] = v;
    position[p] = addProduct(previous[p], v, step);
  }
}

/** Makes sure that every particle has an offset. Those that are new are zero. */
export function reserveOffsets(body: BodyRecord): void {
  const masses = body.solverMass;
  const count = body.particles.count;
  masses.offsets = growList(body, masses.offsets, count);
  for (let p = masses.offsetCount; p < count; p++) masses.offsets[p] = zero();
  masses.offsetCount = count;
}

/** A pin has no offset. That is left to the tick, so that it does not matter whether a pin which came and went was cooked. */
function dropPinnedOffsets(body: BodyRecord): void {
  for (let p: u32 = 0; p < body.solverMass.offsetCount; p++)
    if (body.particles.inverseMass[p] === 0) body.solverMass.offsets[p] = zero();
}

/** Before the body's solve: shrinks the offsets, and moves the particles to where its constraints see them. */
export function enterSolve(body: BodyRecord): void {
  const masses = body.solverMass;
  const position = body.particles.position;
  const kept: f32 = 1 / (1 + OFFSET_DECAY_RATE * body.params.step);
  for (let i: u32 = 0; masses.offsetCount > 0 && i < masses.heavyCount; i++) {
    const p = masses.heavy[i].index;
    const offset = scale(masses.offsets[p], kept);
    masses.offsets[p] = dot(offset, offset) > MIN_OFFSET * MIN_OFFSET ? offset : zero();
    position[p] = add(position[p], masses.offsets[p]);
  }
}

export function leaveSolve(body: BodyRecord): void {
  const masses = body.solverMass;
  const position = body.particles.position;
  for (let i: u32 = 0; masses.offsetCount > 0 && i < masses.heavyCount; i++) {
    const p = masses.heavy[i].index;
    position[p] = sub(position[p], masses.offsets[p]);
  }
}

/** Before the constraints whose masses are cooked into them. */
export function beginCookedSweep(body: BodyRecord): void {
  const position = body.particles.position;
  for (let heavy = body.solverMass.heavy[0], end = endOfHeavy(body); heavy !== end; heavy = next(heavy))
    heavy.beforeSweep = position[heavy.index];
}

/** After the constraints with cooked masses: scales each move by the true mass over the solver mass. */
export function endCookedSweep(body: BodyRecord): void {
  const position = body.particles.position;
  const inverseMass = body.particles.inverseMass;
  for (let heavy = body.solverMass.heavy[0], end = endOfHeavy(body); heavy !== end; heavy = next(heavy)) {
    const p = heavy.index;
    position[p] = mix(heavy.beforeSweep, position[p], inverseMass[p] / heavy.trueInverseMass);
  }
}
