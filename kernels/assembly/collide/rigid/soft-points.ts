/**
 * Contact with a body is solved with one collider's mass, so a net under a light crate would not feel a heavy one on top.
 * A collider that is not alone in its group therefore has those contacts solved again, with the group's own.
 */
import { SoftContact } from '../../layout/collide-state';
import { ColliderRecord, PairRecord } from '../../layout/collider';
import { ContactPoint } from '../../layout/rigid';
import { add, cross, scale, sub, transform, zero } from '../../math/vector';
import { List } from '../../memory';
import { addContactPoint } from '../dynamic';
import { toBody } from '../frame';
import { applyReactions } from '../response';

export function addSoftPoint(pair: PairRecord, contact: SoftContact): void {
  const point = addContactPoint(pair.collider);
  point.source = point.pair = changetype<usize>(pair);
  point.isSoft = true;
  point.particles = contact.particles;
  point.shares = contact.shares;
  point.inverseMasses = contact.inverseMasses;
  point.lever = toBody(pair, contact.point);
  point.normal = scale(toBody(pair, contact.normal), -1);
  point.separation = -contact.leastMotion;
  point.friction = pair.friction;
}

function blend(point: ContactPoint, values: List<v128>): v128 {
  return transform(
    values[i32x4.extract_lane(point.particles, 0)],
    values[i32x4.extract_lane(point.particles, 1)],
    values[i32x4.extract_lane(point.particles, 2)],
    point.shares,
  );
}

/** Completes the point, once every other contact has moved the body and the collider. */
export function prepareSoftPoint(rigid: ColliderRecord, point: ContactPoint): void {
  const particles = changetype<PairRecord>(point.pair).body.particles;
  point.position = blend(point, particles.position);
  const moved = sub(point.position, blend(point, particles.previous));
  point.motion = sub(add(rigid.stepDisplacement, cross(rigid.turn, point.lever)), moved);
}

/** How far the solver has moved the body's side of the point. */
export function softDisplacement(point: ContactPoint): v128 {
  return sub(blend(point, changetype<PairRecord>(point.pair).body.particles.position), point.position);
}

/** Gives the body the opposite of an impulse on the collider. */
export function pushSoftPoint(point: ContactPoint, impulse: v128): void {
  const pair = changetype<PairRecord>(point.pair);
  pair.reaction = f32x4.neg(impulse);
  pair.depenetration = zero();
  applyReactions(pair, point.particles, point.shares, point.inverseMasses);
}
