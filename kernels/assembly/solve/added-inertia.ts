/**
 * Adds inertia where loaded threads cross, or bear on a contact. Each family of threads is solved by itself, so in a
 * substep a particle between two large forces F is moved h² F / m one way, and then back. That must stay small beside a
 * cell, or the cloth opens there. So such a particle moves as if its mass were μ m, while its weight and every other
 * force stay as they are: where the cloth comes to rest does not change.
 */
import { addVelocity } from '../integrate/body-motion';
import { BodyRecord, hoist, isRope, isSolid } from '../layout/body';
import { ChainBatch } from '../layout/chains';
import { IslandRecord } from '../layout/island';
import {
  add,
  addProduct,
  div,
  greater,
  lane3,
  lesser,
  mix,
  mul,
  scale,
  splat,
  squaredLengths,
  sub,
  sum,
  zero,
} from '../math/vector';
import { next } from '../memory';
import { setLimits } from './chain-limits';

/** How far the moves that cancel one another may take a particle, as a share of its contact radius: a tenth of a cell. */
const MAX_TRAVEL: f32 = 0.167;
/** μ falls by this factor a tick, while the travel is under the second share of its bound. In between it holds still. */
const DECAY: f32 = 0.9;
const DEAD_BAND: f32 = 0.6;
/** The most inertia that is added in all, as a share of the mass of the cloth and of what it may be carrying. */
const MAX_ADDED_SHARE: f32 = 0.15;
/** Under a fast collider, μ is adapted once in so many substeps. That costs as much as a substep. */
const IMPACT_PERIOD: u32 = 4;
/**
 * What contact undoes of a rope's moves is a spring in line with its load, and μ is that spring's stiffness. Raising it
 * under load adds energy. So a rope's μ rises at once, while the travel is still small, and holds while the contact
 * lasts. Its bound is for each particle: a shared one would take from one loaded particle to give to the next.
 */
const MAX_ROPE_TRAVEL: f32 = 0.02;
const ROPE_DEAD_BAND: f32 = 0.05;
const MAX_ROPE_SHARE: f32 = 0.025;

// @inline
function maxTravel(body: BodyRecord): f32 {
  return isRope(body) ? MAX_ROPE_TRAVEL : MAX_TRAVEL;
}

/** Gives a batch's rows the particles' current inverse masses. Right before its solve, it is read from memory only once. */
export function reweighBatch(body: BodyRecord, batch: ChainBatch): void {
  const squared = hoist(body, splat(body.params.step * body.params.step));
  const first = hoist(body, i32x4.splat(i32(body.particles.position.addressOf(0))));
  const w = body.particles.inverseMass;
  let changed = zero();
  for (let row = batch.first, rows = batch.links + 1; rows > 0; rows--, row = next(row)) {
    const old = row.inverseMass;
    const used = f32x4.gt(old, zero());
    const p = v128.and(i32x4.shr_u(i32x4.sub(row.particles, first), 4), used);
    const now = f32x4(
      w[i32x4.extract_lane(p, 0)],
      w[i32x4.extract_lane(p, 1)],
      w[i32x4.extract_lane(p, 2)],
      w[i32x4.extract_lane(p, 3)],
    );
    row.inverseMass = v128.and(mul(now, squared), used);
    changed = v128.or(changed, v128.xor(row.inverseMass, old));
  }
  if (v128.any_true(changed)) setLimits(batch);
}

/** Gives the particles their true inverse masses back. */
function removeInertia(body: BodyRecord): void {
  for (let i: u32 = 0; i < body.inertia.count; i++)
    body.particles.inverseMass[body.inertia.heavy[i].index] = body.inertia.heavy[i].inverseMass;
  body.inertia.count = 0;
}

/** Lists the heavy particles, and divides their inverse masses by μ. */
function applyInertia(body: BodyRecord): void {
  const inertia = body.inertia;
  const inverseMass = body.particles.inverseMass;
  const ratios = body.particles.addedInertia;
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
    for (found &= u32.MAX_VALUE >> (32 - span); found; found &= found - 1) {
      const p = first + ctz(found);
      const heavy = inertia.heavy[inertia.count++];
      heavy.index = p;
      heavy.inverseMass = inverseMass[p];
      heavy.scale = 1 / (1 + ratios[p]);
      inverseMass[p] *= heavy.scale;
    }
  }
  inertia.stale = inertia.count > 0 || inertia.weighed;
  // Joints write their own masses over these, so they cannot wait.
  if (inertia.stale && body.lent.count > 0) {
    for (let i: u32 = 0; i < body.chains.batchCount; i++) reweighBatch(body, body.chains.batches[i]);
    inertia.stale = false;
  }
  inertia.weighed = inertia.count > 0;
}

/** Whether something with a mass may bear on the body. Its load can grow manyfold within a tick. */
function mayCarryLoad(island: IslandRecord): bool {
  let found = island.dynamicCount > 0;
  for (let i: u32 = 0; i < island.bodyCount && !found; i++) found = isSolid(island.bodies[i]);
  return found;
}

/** Before `integrate`. Between ticks, every particle has its true mass. */
export function beginAddedInertia(island: IslandRecord, body: BodyRecord, substep: u32): void {
  const inertia = body.inertia;
  if (substep === 0) applyInertia(body);
  inertia.grounded = false;
  inertia.measuring = isRope(body)
    ? island.pairCount > 0 || body.contact.hasPairs || inertia.count > 0
    : substep + 1 === island.substeps ||
      (island.impact && substep % IMPACT_PERIOD === 0) ||
      (inertia.count > 0 && mayCarryLoad(island));
  for (let i: u32 = 0; i < inertia.count; i++)
    inertia.heavy[i].velocity = body.particles.velocity[inertia.heavy[i].index];
}

/** After `integrate`, which has given every particle the whole of gravity and damping. Its forces knew of μ. */
export function scaleAcceleration(body: BodyRecord): void {
  const h = body.params.step;
  const particles = body.particles;
  const pull = hoist(body, scale(body.params.gravity, h));
  const damped = hoist(body, splat(min<f32>(1, body.params.damping * h)));
  for (let i: u32 = 0; i < body.inertia.count; i++) {
    const heavy = body.inertia.heavy[i];
    const p = heavy.index;
    const gained = sub(pull, mul(heavy.velocity, damped));
    particles.velocity[p] = addProduct(particles.velocity[p], gained, splat(heavy.scale - 1));
    particles.position[p] = addProduct(particles.previous[p], particles.velocity[p], splat(h));
  }
}

export function saveHeavyPositions(body: BodyRecord): void {
  for (let i: u32 = 0; i < body.inertia.count; i++)
    body.inertia.heavy[i].position = body.particles.position[body.inertia.heavy[i].index];
}

/** After the constraints that were cooked for the true masses: a heavy particle takes 1/μ of the move that they gave it. */
export function scaleHeavyMoves(body: BodyRecord): void {
  const position = body.particles.position;
  for (let i: u32 = 0; i < body.inertia.count; i++) {
    const heavy = body.inertia.heavy[i];
    position[heavy.index] = mix(heavy.position, position[heavy.index], heavy.scale);
  }
}

/** Takes the travel that the chains have left in the fourth lane of the positions. */
export function collectTravel(body: BodyRecord): void {
  const position = body.particles.position;
  const travel = body.inertia.travel;
  const radius = body.contact.radius;
  const share = maxTravel(body);
  let exceeded: u32 = 0;
  for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
    const moved = load<f32>(position.addressOf(p), 3 * sizeof<f32>());
    store<u32>(position.addressOf(p), 0, 3 * sizeof<f32>());
    travel[p] = moved;
    exceeded |= u32(moved > share * radius[p]);
  }
  body.inertia.exceeded = exceeded !== 0;
}

/** What the constraints and contacts have done to a particle in this substep. */
// @inline
function netMove(body: BodyRecord, p: u32): v128 {
  const particles = body.particles;
  return sub(
    particles.position[p],
    addProduct(particles.previous[p], particles.velocity[p], splat(body.params.step)),
  );
}

/** Moves each μ towards what would bring the particle's cancelling moves to MAX_TRAVEL. */
function adaptInertia(island: IslandRecord, body: BodyRecord, isLast: bool): void {
  const inertia = body.inertia;
  const particles = body.particles;
  const rope = isRope(body);
  const deadBand = rope ? ROPE_DEAD_BAND : DEAD_BAND;
  let load = f32(particles.totalMass);
  for (let i: u32 = 0; i < island.dynamicCount; i++) load += 1 / island.dynamics[i].inverseMass;
  for (let i: u32 = 0; i < island.bodyCount; i++)
    if (rope ? island.bodies[i] !== body : isSolid(island.bodies[i]))
      load += f32(island.bodies[i].particles.totalMass);
  const one = splat(1);
  const count = particles.count;
  let added = zero();
  // Four at a time, which a body always has room for. `travel` holds the results until their sum is known.
  for (let p: u32 = 0; p < count; p += 4) {
    const net = f32x4.sqrt(
      squaredLengths(netMove(body, p), netMove(body, p + 1), netMove(body, p + 2), netMove(body, p + 3)),
    );
    const travel = v128.load(inertia.travel.addressOf(p));
    const ratio = v128.load(particles.addedInertia.addressOf(p));
    const mass = v128.load(particles.mass.addressOf(p));
    const bound = scale(v128.load(body.contact.radius.addressOf(p)), maxTravel(body));
    const excess = div(sub(travel, net), bound);
    const growth = rope ? excess : scale(add(one, lesser(excess, splat(4))), 0.5);
    const decay = v128.bitselect(splat(isLast ? DECAY : 1), one, f32x4.lt(excess, splat(deadBand)));
    const factor = v128.bitselect(growth, decay, f32x4.gt(excess, one));
    const wanted = greater(zero(), sub(mul(add(one, ratio), factor), one));
    const most = rope ? div(splat(MAX_ROPE_SHARE * load), mass) : wanted;
    v128.store(inertia.travel.addressOf(p), lesser(wanted, most));
    added = add(added, v128.and(mul(wanted, mass), i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - p))));
  }
  const total = sum(added) + lane3(added);
  const allowed = MAX_ADDED_SHARE * load;
  const share: f32 = rope || total <= allowed ? 1 : allowed / total;
  const wanted = inertia.travel;
  const ratios = particles.addedInertia;
  for (let p: u32 = 0; p < count; p++) ratios[p] = wanted[p] * share;
}

/**
 * The added inertia is not there, so what it has taken of the body's momentum in this substep belongs to the true mass.
 * A pinned body's goes to its pins, a grounded rope's to the ground, and a joined one's to its whole island.
 */
function returnMomentum(island: IslandRecord, body: BodyRecord): void {
  const particles = body.particles;
  const step = splat(body.params.step);
  let momentum = zero();
  for (let i: u32 = 0; i < body.inertia.count; i++) {
    const heavy = body.inertia.heavy[i];
    const p = heavy.index;
    const gained = sub(div(sub(particles.position[p], particles.previous[p]), step), heavy.velocity);
    momentum = addProduct(momentum, gained, splat(particles.addedInertia[p] * particles.mass[p]));
  }
  if (body.lent.count > 0) {
    island.lostMomentum = addProduct(island.lostMomentum, momentum, step);
    return;
  }
  const change = scale(momentum, f32(1 / particles.totalMass));
  for (let p: u32 = 0; p < particles.count; p++)
    if (particles.inverseMass[p] > 0) addVelocity(body, p, change);
}

/** After the contacts, and before velocities are updated. */
export function endAddedInertia(island: IslandRecord, body: BodyRecord, substep: u32): void {
  const inertia = body.inertia;
  const isLast = substep + 1 === island.substeps;
  if (inertia.count > 0 && body.particles.pinCount === 0 && !inertia.grounded) returnMomentum(island, body);
  if (!inertia.measuring || !(inertia.exceeded || inertia.count > 0)) return;
  adaptInertia(island, body, isLast);
  removeInertia(body);
  if (!isLast) applyInertia(body);
}
