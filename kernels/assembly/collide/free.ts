/** Moves a collider that has a mass, as a rigid body whose centre of mass is its position. */
import { ROLLING, SETTLING_RATE, SETTLING_SHARE } from '../cradle';
import { add, addProduct, capped, cross, div, dot, length, mul, scale, splat, spread3, sub } from '../vector';
import { conjugate, rotate, toBody, unitQuaternion, xyz } from './frame';
import { ColliderRecord, PairRecord, Shape } from './records';
import { probeOf } from './shapes';

/** Slower than this, in m/s, it has sunk into a dent of its own and is harder to turn. */
const BARELY_ROLLING: f32 = 0.03;

/** q turned on by a small rotation vector: q + ½ (turn, 0) q. */
function turned(q: v128, turn: v128): v128 {
  if (dot(turn, turn) === 0) return q;
  const change = probeOf(addProduct(cross(turn, xyz(q)), turn, spread3(q)), -dot(turn, q));
  return unitQuaternion(addProduct(q, change, splat(0.5)));
}

/** I⁻¹ times an angular impulse, both about the world's axes. */
export function spinFrom(collider: ColliderRecord, angular: v128): v128 {
  return rotate(
    collider.endRotation,
    mul(rotate(conjugate(collider.endRotation), angular), collider.inverseInertia),
  );
}

function angularMomentum(collider: ColliderRecord): v128 {
  const own = rotate(conjugate(collider.endRotation), collider.angularVelocity);
  return rotate(collider.endRotation, div(own, probeOf(collider.inverseInertia, 1)));
}

/** One substep with nothing in the way. It is the angular momentum that stays, so an uneven shape tumbles. */
export function fly(collider: ColliderRecord, step: f32): void {
  collider.velocity = addProduct(collider.velocity, collider.gravity, splat(step));
  collider.stride = scale(collider.velocity, step);
  collider.moved = add(collider.moved, collider.stride);
  collider.turn = scale(collider.angularVelocity, step);
  const momentum = angularMomentum(collider);
  collider.startRotation = collider.endRotation;
  collider.endRotation = turned(collider.endRotation, collider.turn);
  if (collider.shape !== Shape.sphere) collider.angularVelocity = spinFrom(collider, momentum);
}

/** Applies impulses times the substep, as if they had acted all through it. */
export function kick(collider: ColliderRecord, push: v128, torque: v128, step: f32): void {
  const shift = scale(push, collider.inverseMass);
  const twist = spinFrom(collider, torque);
  collider.moved = add(collider.moved, shift);
  collider.stride = add(collider.stride, shift);
  collider.velocity = addProduct(collider.velocity, shift, splat(1 / step));
  collider.turn = add(collider.turn, twist);
  collider.angularVelocity = addProduct(collider.angularVelocity, twist, splat(1 / step));
  collider.endRotation = turned(collider.endRotation, twist);
}

/** The torque, of at most `most`, that stops the collider's spin. */
export function brake(collider: ColliderRecord, most: f32, step: f32): v128 {
  return capped(scale(angularMomentum(collider), -step), most);
}

function receive(pair: PairRecord, push: v128, torque: v128, step: f32): void {
  pair.impulse = add(pair.impulse, push);
  pair.angularImpulse = add(pair.angularImpulse, torque);
  if (pair.free) kick(pair.collider, push, torque, step);
}

/** Books what the collider has received since the frame was set, and moves a free one by it. A pinned body cradles it. */
export function book(pair: PairRecord, step: f32): void {
  if (!v128.any_true(v128.or(pair.push, pair.torque))) return;
  receive(pair, toBody(pair, pair.push), toBody(pair, pair.torque), step);
  if (!pair.free || pair.body.pinCount === 0) return;
  const collider = pair.collider;
  const load = length(pair.push);
  const share = min<f32>(1, SETTLING_RATE * step);
  const relative = sub(collider.velocity, pair.body.touch.pinVelocity);
  const drag = capped(scale(relative, (-share * step) / collider.inverseMass), SETTLING_SHARE * load);
  const rolling =
    length(collider.angularVelocity) * collider.extent < BARELY_ROLLING ? SETTLING_SHARE : ROLLING;
  receive(pair, drag, brake(collider, rolling * load * collider.extent, step), step);
}
