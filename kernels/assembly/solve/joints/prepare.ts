/** Readies an island's joints for a tick: lists the particles that they hold, and decides how much mass each may lend. */
import { IslandRecord } from '../../layout/island';
import { JointEndRecord, JointRecord } from '../../layout/joint';
import { clamp, dot, length, mul, sub, sum, turn, zero } from '../../math/vector';
import { growList, growRows } from '../../memory';
import { cornersOf, isOnBody, isOnCollider, particleAt, weightAt } from './ends';
import { findJoinedLanes } from './lent-mass';
import { tieEnds } from './ties';

/**
 * A joint lends all of its load at an error that is called its reach. Lent mass also resists turning about the joint, so
 * the reach grows with its length, its stretch and its spread over a cell, between bounds in m. Hanging at the most, it lends 2%.
 */
const LEAST_REACH: f32 = 6e-3;
const MOST_REACH: f32 = 6;
const REACH_PER_SIZE: f32 = 60;
/** In m/s². */
const USUAL_ACCELERATION: f32 = 10;
/** Nothing gives mass up for a joint between two bodies, so in a free island it lends at most this share of the whole. */
const MAX_FREE_SHARE: f32 = 0.15;
/** In kg. What holds an island can pull far harder than the island's weight, so its load counts as at least this. */
const MIN_HELD_LOAD: f32 = 2;

function listParticles(end: JointEndRecord): void {
  for (let corners = cornersOf(end); corners; corners &= corners - 1) {
    const lent = end.body.lent;
    const p = particleAt(end, ctz(corners));
    if (lent.places[p]) continue;
    lent.places[p] = changetype<usize>(lent.particles[lent.count]);
    lent.particles[lent.count++].index = p;
  }
}

/** How far an end's particles are from the first of them at rest, on average, in m. */
function spreadOf(end: JointEndRecord): f32 {
  const rest = end.body.particles.rest;
  const first = rest[particleAt(end, ctz(cornersOf(end)))];
  let spread: f32 = 0;
  for (let corners = cornersOf(end); corners; corners &= corners - 1)
    spread += weightAt(end, ctz(corners)) * length(sub(rest[particleAt(end, ctz(corners))], first));
  return spread;
}

/** The least mass that a point of a dynamic collider shows in any direction: 1 over the greatest eigenvalue of 1/m − r× I⁻¹ r×. */
function leastEffectiveMass(end: JointEndRecord): f32 {
  const inverse = end.collider.inverseInertia;
  const squares = mul(end.place, end.place);
  const half: f32 = 0.5 * (sum(inverse) * sum(squares) - dot(inverse, squares));
  const product = sum(squares) * dot(squares, mul(turn(inverse), turn(turn(inverse))));
  return 1 / (end.collider.inverseMass + half + sqrt<f32>(max<f32>(0, half * half - product)));
}

function planLending(island: IslandRecord, joint: JointRecord): void {
  joint.lendingRate = joint.leastLent = joint.mostLent = 0;
  if (!isOnBody(joint.a)) return;
  const b = joint.b;
  let load = island.held ? max<f32>(island.mass, MIN_HELD_LOAD) : island.mass;
  joint.mostLent = load;
  if (isOnCollider(b)) {
    load = 1 / (b.collider.inverseMass * f32(b.shares));
    joint.mostLent = leastEffectiveMass(b) / f32(b.shares);
  } else if (isOnBody(b) && !island.held) {
    joint.mostLent *= MAX_FREE_SHARE;
  }
  const size = joint.length + spreadOf(joint.a) + (load * USUAL_ACCELERATION) / joint.stiffness;
  const reach = isOnBody(b) ? MOST_REACH : clamp(REACH_PER_SIZE * size, LEAST_REACH, MOST_REACH);
  joint.lendingRate = load / sqrt<f32>(reach);
  // A ball joint on one particle is never slack, and has nothing to turn.
  if (reach === LEAST_REACH && joint.stiffness === Infinity) joint.leastLent = joint.mostLent;
}

export function prepareJoints(island: IslandRecord): void {
  island.mass = 0;
  island.held = false;
  island.lostMomentum = zero();
  for (let i: u32 = 0; i < island.dynamicCount; i++) island.mass += 1 / island.dynamics[i].inverseMass;
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    const count = body.particles.count;
    island.mass += f32(body.particles.totalMass);
    if (body.particles.pinCount > 0) island.held = true;
    body.lent.particles = growRows(body, body.lent.particles, min(count, 8 * island.jointCount));
    body.lent.places = growList(body, body.lent.places, count);
    body.lent.places.fillBytes(0, count);
  }
  for (let i: u32 = 0; i < 2 * island.jointCount; i++) {
    const end = island.jointEnds[i];
    listParticles(end);
    if (!isOnBody(end) && !isOnCollider(end)) island.held = true;
  }
  for (let i: u32 = 0; i < island.bodyCount; i++)
    if (island.bodies[i].lent.count > 0) findJoinedLanes(island.bodies[i]);
  for (let i: u32 = 0; i < island.jointCount; i++) {
    const joint = island.joints[i];
    joint.force = zero();
    joint.broken = 0;
    planLending(island, joint);
    tieEnds(joint);
  }
}
