/**
 * Adds inertia where loaded threads cross, or bear on a contact. Each family of threads is solved by itself, so in a
 * substep a particle between two large forces F is moved h² F / m one way, and then back. That must stay small beside a
 * cell, or the cloth opens there. So such a particle moves as if its mass were μ m, while its weight and every other
 * force stay as they are: where the cloth comes to rest does not change.
 */
import { addVelocity } from '../integrate/body-motion';
import { BodyRecord, isRope, isSolid } from '../layout/body';
import { IslandRecord } from '../layout/island';
import { addProduct, div, length, mix, mul, scale, splat, sub, zero } from '../math/vector';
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

/** Gives the chains' rows the particles' current inverse masses. */
function reweighChains(body: BodyRecord): void {
  const chains = body.chains;
  const squared = splat(body.params.step * body.params.step);
  const w = body.particles.inverseMass;
  for (let i: u32 = 0; i < chains.batchCount; i++) {
    const batch = chains.batches[i];
    let changed = false;
    for (let row = batch.first, rows = batch.links + 1; rows > 0; rows--, row = next(row)) {
      const old = row.inverseMass;
      const used = f32x4.gt(old, zero());
      const first = i32x4.splat(i32(body.particles.position.addressOf(0)));
      const p = v128.and(i32x4.shr_u(i32x4.sub(row.particles, first), 4), used);
      const now = f32x4(
        w[i32x4.extract_lane(p, 0)],
        w[i32x4.extract_lane(p, 1)],
        w[i32x4.extract_lane(p, 2)],
        w[i32x4.extract_lane(p, 3)],
      );
      row.inverseMass = v128.and(mul(now, squared), used);
      if (v128.any_true(f32x4.ne(row.inverseMass, old))) changed = true;
    }
    if (changed) setLimits(batch);
  }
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
  for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
    if (!reinterpret<u32>(body.particles.addedInertia[p]) || inverseMass[p] === 0) continue;
    const heavy = inertia.heavy[inertia.count++];
    heavy.index = p;
    heavy.inverseMass = inverseMass[p];
    heavy.scale = 1 / (1 + body.particles.addedInertia[p]);
    inverseMass[p] *= heavy.scale;
  }
  if (inertia.count > 0 || inertia.weighed) reweighChains(body);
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
  const pull = scale(body.params.gravity, h);
  for (let i: u32 = 0; i < body.inertia.count; i++) {
    const heavy = body.inertia.heavy[i];
    const p = heavy.index;
    const gained = sub(pull, scale(heavy.velocity, min<f32>(1, body.params.damping * h)));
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
  let exceeded = false;
  for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
    const moved = load<f32>(position.addressOf(p), 3 * sizeof<f32>());
    store<u32>(position.addressOf(p), 0, 3 * sizeof<f32>());
    travel[p] = moved;
    if (moved > share * radius[p]) exceeded = true;
  }
  body.inertia.exceeded = exceeded;
}

/** Moves each μ towards what would bring the particle's cancelling moves to MAX_TRAVEL. */
function adaptInertia(island: IslandRecord, body: BodyRecord, isLast: bool): void {
  const inertia = body.inertia;
  const particles = body.particles;
  const step = splat(body.params.step);
  const rope = isRope(body);
  const deadBand = rope ? ROPE_DEAD_BAND : DEAD_BAND;
  let load = f32(particles.totalMass);
  for (let i: u32 = 0; i < island.dynamicCount; i++) load += 1 / island.dynamics[i].inverseMass;
  for (let i: u32 = 0; i < island.bodyCount; i++)
    if (rope ? island.bodies[i] !== body : isSolid(island.bodies[i]))
      load += f32(island.bodies[i].particles.totalMass);
  let added: f32 = 0;
  for (let p: u32 = 0, count = particles.count; p < count; p++) {
    const travel = inertia.travel[p];
    const ratio = body.particles.addedInertia[p];
    const bound = maxTravel(body) * body.contact.radius[p];
    if (!reinterpret<u32>(ratio) && !(travel > bound)) continue;
    const net = length(
      sub(particles.position[p], addProduct(particles.previous[p], particles.velocity[p], step)),
    );
    const excess = (travel - net) / bound;
    const growth: f32 = rope ? excess : 0.5 * (1 + min<f32>(excess, 4));
    const factor: f32 = excess > 1 ? growth : isLast && excess < deadBand ? DECAY : 1;
    const wanted = max<f32>(0, (1 + ratio) * factor - 1);
    particles.addedInertia[p] = rope ? min<f32>(wanted, (MAX_ROPE_SHARE * load) / particles.mass[p]) : wanted;
    added += wanted * particles.mass[p];
  }
  const allowed = MAX_ADDED_SHARE * load;
  if (rope || added <= allowed) return;
  for (let p: u32 = 0, count = particles.count; p < count; p++)
    body.particles.addedInertia[p] *= allowed / added;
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
