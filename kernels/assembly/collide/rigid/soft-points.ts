/**
 * Contact with a body is solved with one collider's mass. So a net under a light crate would not feel a heavy one on top, nor
 * a jelly on a light crate the floor under it. Such contacts are solved again, together with those between colliders.
 */
import { LIGHT_PARTICLE_FRACTION, MAX_SOFT_POINT_DEPTH } from '../../../tolerances/rigid';
import { INTO_SUPPORT_COSINE } from '../../../tolerances/solve';
import { ColliderRecord, ContactPoint, PairRecord } from '../../layout/collider';
import { ON_BODY, RigidPairRecord } from '../../layout/rigid-pair';
import { add, cross, dot, lane0, lane1, lane2, scale, sub, transform, zero } from '../../math/vector';
import { List } from '../../memory';
import { addContactPoint, isAlone } from '../dynamic';
import { letsSlip } from '../edges';
import { toBody } from '../frame';
import { applyReactions } from '../response';
import { reducePoints } from './reduce';

/** Takes the contact of the pair's `particles` and `weights`. `overlap` is the depth that it had before this substep. */
export function addSoftPoint(
  pair: PairRecord,
  local: v128,
  normal: v128,
  overlap: f32,
  inverseMasses: v128,
): void {
  const rigid = pair.collider;
  const isLight = LIGHT_PARTICLE_FRACTION * dot(pair.weights, inverseMasses) > rigid.inverseMass;
  if (isAlone(rigid) && isLight) return;
  if (overlap > MAX_SOFT_POINT_DEPTH * pair.thickness || letsSlip(pair)) return;
  const point = addContactPoint(rigid);
  const fractions = (point.fractions = pair.weights);
  point.source = ON_BODY;
  point.pair = changetype<usize>(pair);
  point.isSoft = true;
  point.particles = pair.particles;
  point.particle = i32x4.extract_lane(pair.particles, 0);
  if (lane1(fractions) > lane0(fractions)) point.particle = i32x4.extract_lane(pair.particles, 1);
  if (lane2(fractions) > max(lane0(fractions), lane1(fractions)))
    point.particle = i32x4.extract_lane(pair.particles, 2);
  point.inverseMasses = inverseMasses;
  point.lever = toBody(pair, local);
  point.normal = scale(toBody(pair, normal), -1);
  point.separation = -overlap;
  point.friction = pair.friction;
}

/** The other collider's soft point on the same particle, from the other side. */
function opposite(point: ContactPoint, other: ColliderRecord): ContactPoint {
  for (let i: u32 = 0; i < other.contactPointCount; i++) {
    const found = other.contactPoints[i];
    if (
      found.particle !== point.particle ||
      !found.isSoft ||
      !(dot(found.normal, point.normal) < INTO_SUPPORT_COSINE)
    )
      continue;
    const isSameBody = changetype<PairRecord>(found.pair).body === changetype<PairRecord>(point.pair).body;
    // Two points inside triangles may be a cell apart.
    if (isSameBody && (lane0(found.fractions) === 1 || lane0(point.fractions) === 1)) return found;
  }
  return changetype<ContactPoint>(0);
}

/**
 * Adds contact points between two dynamic colliders where they squeeze a body. A particle is too light for the solver to
 * pass a load through it, so the load goes round it, and the particles' friction is then told of it.
 */
export function addSqueezedPoints(rigid: ColliderRecord, pair: RigidPairRecord): void {
  const other = changetype<ColliderRecord>(pair.collider);
  const first = rigid.contactPointCount;
  for (let i: u32 = 0; i < first; i++) {
    if (!rigid.contactPoints[i].isSoft) continue;
    const far = opposite(rigid.contactPoints[i], other);
    if (!far) continue;
    const point = addContactPoint(rigid);
    const near = rigid.contactPoints[i];
    // A point inside a triangle is the more exact, since a corner or a ball has made it.
    const isFar = lane0(far.fractions) < 1;
    const offset = sub(add(pair.start, other.displacement), rigid.displacement);
    point.lever = isFar ? add(far.lever, offset) : near.lever;
    point.otherLever = sub(point.lever, offset);
    point.normal = isFar ? scale(far.normal, -1) : near.normal;
    point.motion = sub(
      add(rigid.stepDisplacement, cross(rigid.turn, point.lever)),
      add(other.stepDisplacement, cross(other.turn, point.otherLever)),
    );
    point.separation = near.separation + far.separation;
    point.friction = min(near.friction, far.friction);
    point.source = pair.source;
    point.other = other;
    point.rolls = rigid.radius + other.radius > 0;
    point.squeezer = near.squeezer = far.squeezer = pair;
  }
  pair.squeezeCount = rigid.contactPointCount - first;
  reducePoints(rigid, first);
}

/** Sets each pair's `squeezeLoad` from the impulses so far. Returns whether the group has any soft point. */
export function shareSqueezeLoads(first: ColliderRecord): bool {
  let anySoft = false;
  for (let rigid = first; rigid; rigid = rigid.next) {
    for (let i: u32 = 0; i < rigid.rigidPairCount; i++) rigid.rigidPairs[i].squeezeLoad = 0;
    for (let i: u32 = 0; i < rigid.contactPointCount; i++) {
      const point = rigid.contactPoints[i];
      if (point.isSoft) anySoft = true;
      else if (point.squeezer)
        point.squeezer.squeezeLoad += point.normalImpulse / f32(point.squeezer.squeezeCount);
    }
  }
  return anySoft;
}

function blend(point: ContactPoint, values: List<v128>, fractions: v128): v128 {
  return transform(
    values[i32x4.extract_lane(point.particles, 0)],
    values[i32x4.extract_lane(point.particles, 1)],
    values[i32x4.extract_lane(point.particles, 2)],
    fractions,
  );
}

/**
 * What the corners that the point can push add to its position. A supported corner may be moved by another point. If this one
 * felt that and could not push back, the system would not be symmetric, and the solver could diverge.
 */
function movablePart(point: ContactPoint): v128 {
  const free = v128.and(point.fractions, f32x4.gt(point.inverseMasses, zero()));
  return blend(point, changetype<PairRecord>(point.pair).body.particles.position, free);
}

/** Completes the point, once every other contact has moved the body and the collider. */
export function prepareSoftPoint(rigid: ColliderRecord, point: ContactPoint): void {
  const particles = changetype<PairRecord>(point.pair).body.particles;
  point.position = movablePart(point);
  const moved = sub(
    blend(point, particles.position, point.fractions),
    blend(point, particles.previous, point.fractions),
  );
  point.motion = sub(add(rigid.stepDisplacement, cross(rigid.turn, point.lever)), moved);
}

/** How far the solver has moved the body's side of the point. */
export function softDisplacement(point: ContactPoint): v128 {
  return sub(movablePart(point), point.position);
}

/** Gives the body the opposite of an impulse on the collider. */
export function pushSoftPoint(point: ContactPoint, impulse: v128): void {
  const pair = changetype<PairRecord>(point.pair);
  pair.reaction = f32x4.neg(impulse);
  pair.depenetration = zero();
  applyReactions(pair, point.particles, point.fractions, point.inverseMasses);
}
