/**
 * Contact between a dynamic collider and those without a mass. It touches them with its corners; a sphere is one corner.
 * The corners, and the cloth that it squeezes, share its weight by sequential impulses (Catto 2005), whose totals are
 * what Coulomb's law limits.
 */
import { Shape } from '../../../components/enums';
import { ColliderRecord, ContactPoint, PairRecord } from '../layout/collider';
import { FeatureRecord } from '../layout/shape';
import { rotate } from '../math/quaternion';
import {
  add,
  addProduct,
  capped,
  cross,
  dot,
  normalize,
  scale,
  splat,
  sub,
  transform,
  vector,
  zero,
} from '../math/vector';
import { reserveRows } from '../memory';
import { applyImpulse, integrateRigidBody, inverseInertiaWorld, solveRollingResistance } from './dynamic';
import { localMotion, localPosition, setFrame, toBody, toCollider } from './frame';
import { rollingLimit } from './rolling';
import { distanceOf } from './shapes';
import {
  finishBracedPoint,
  MAX_BRACED_POINTS,
  prepareBracedPoint,
  solveBracedFriction,
  tangentOf,
} from './squeeze';
import { sweepPoint } from './sweep';

/** The share of its speed with which a sphere bounces, where it lands faster than MIN_BOUNCE m/s. */
const RESTITUTION: f32 = 0.4;
const MIN_BOUNCE: f32 = 0.5;
/** The passes stop once the last has changed the impulses by less than this share of the load. */
const TOLERANCE: f32 = 1e-3;
const PASSES = 12;
const MAX_CONTACT_POINTS: u32 = 256;

/** The displacement of a point of the dynamic collider, in the other collider's frame. */
function motionAt(pair: PairRecord, rigid: ColliderRecord, lever: v128): v128 {
  const position = add(rigid.displacement, lever);
  return add(
    localMotion(pair, position, position),
    toCollider(pair, add(rigid.stepDisplacement, cross(rigid.turn, lever))),
  );
}

/** Fills in `point`, and returns whether the corner touches or nearly does. */
function findContactPoint(
  pair: PairRecord,
  rigid: ColliderRecord,
  corner: FeatureRecord,
  point: ContactPoint,
): bool {
  const arm = rotate(rigid.endRotation, corner.a);
  const gap = max<f32>(corner.radius, pair.thickness);
  const local = localPosition(pair, add(rigid.displacement, arm));
  const plane = sweepPoint(pair.collider, pair.proximityCaches[0], local, motionAt(pair, rigid, arm), gap, 0);
  const depth = gap - distanceOf(plane);
  if (!(depth > -pair.thickness && dot(plane, plane) > 0)) return false;
  point.normal = toBody(pair, plane);
  point.lever = addProduct(arm, point.normal, splat(-corner.radius));
  point.motion = toBody(pair, motionAt(pair, rigid, point.lever));
  point.depth = min<f32>(depth, -dot(point.normal, point.motion));
  point.overlap = min<f32>(depth - point.depth, pair.recovery);
  point.friction = pair.friction;
  point.pair = 0;
  return true;
}

// @inline
function twistOf(rigid: ColliderRecord, torque: v128): v128 {
  return transform(rigid.inverseInertiaX, rigid.inverseInertiaY, rigid.inverseInertiaZ, torque);
}

function inverseEffectiveMass(rigid: ColliderRecord, lever: v128, direction: v128): f32 {
  const arm = cross(lever, direction);
  return rigid.inverseMass + dot(arm, twistOf(rigid, arm));
}

/** Updates one point's normal and friction impulses, given the totals over all points. Returns the change. */
function solveContactPoint(rigid: ColliderRecord, point: ContactPoint, push: v128, torque: v128): v128 {
  const normal = point.normal;
  const displaced = add(scale(push, rigid.inverseMass), cross(twistOf(rigid, torque), point.lever));
  const before = addProduct(point.frictionImpulse, normal, splat(point.normalImpulse));
  point.normalImpulse = max<f32>(
    0,
    point.normalImpulse + (point.depth - dot(normal, displaced)) * point.normalMass,
  );
  const slide = tangentOf(add(point.motion, displaced), normal);
  const k = inverseEffectiveMass(rigid, point.lever, normalize(slide));
  point.frictionImpulse = point.pair
    ? solveBracedFriction(point, slide, k)
    : capped(addProduct(point.frictionImpulse, slide, splat(-1 / k)), point.friction * point.normalImpulse);
  return sub(addProduct(point.frictionImpulse, normal, splat(point.normalImpulse)), before);
}

function solveContactPoints(rigid: ColliderRecord, count: u32, step: f32): void {
  rigid.inverseInertiaX = inverseInertiaWorld(rigid, vector(1, 0, 0));
  rigid.inverseInertiaY = inverseInertiaWorld(rigid, vector(0, 1, 0));
  rigid.inverseInertiaZ = inverseInertiaWorld(rigid, vector(0, 0, 1));
  for (let i: u32 = 0; i < count; i++) {
    const point = rigid.contactPoints[i];
    if (point.pair) prepareBracedPoint(rigid, point);
    point.normalMass = 1 / inverseEffectiveMass(rigid, point.lever, point.normal);
    point.normalImpulse = 0;
    point.frictionImpulse = zero();
  }
  let push = zero();
  let torque = zero();
  for (let pass = 0; pass < PASSES; pass++) {
    let changed: f32 = 0;
    for (let i: u32 = 0; i < count; i++) {
      const point = rigid.contactPoints[i];
      const change = solveContactPoint(rigid, point, push, torque);
      push = add(push, change);
      torque = add(torque, cross(point.lever, change));
      changed += dot(change, change);
    }
    if (changed <= TOLERANCE * TOLERANCE * dot(push, push)) break;
  }
  // A body that has gone non-finite must not take the collider with it.
  if (!(dot(push, push) < Infinity)) return;
  applyImpulse(rigid, push, torque, step);

  let depenetration = zero();
  for (let i: u32 = 0; i < count; i++) {
    const point = rigid.contactPoints[i];
    depenetration = addProduct(
      depenetration,
      point.normal,
      splat(max<f32>(0, point.overlap - dot(depenetration, point.normal))),
    );
    if (point.pair) {
      finishBracedPoint(point);
      continue;
    }
    rigid.rigidRollingLimit += rollingLimit(point.normalImpulse, rigid.extent, false);
    const approach = -dot(point.normal, point.motion);
    if (rigid.shape === Shape.sphere && point.normalImpulse > 0 && approach > MIN_BOUNCE * step) {
      const missing = (RESTITUTION * approach + approach - point.depth) / step;
      rigid.velocity = addProduct(rigid.velocity, point.normal, splat(missing));
    }
  }
  rigid.displacement = add(rigid.displacement, depenetration);
}

export function solveRigidContacts(rigid: ColliderRecord, substep: u32, substeps: u32, step: f32): void {
  let count = rigid.contactPointCount;
  for (let i: u32 = 0; i < rigid.rigidPairCount; i++) {
    const pair = rigid.rigidPairs[i];
    setFrame(pair, substep, substeps);
    for (let f: u32 = 0; f < rigid.featureCount; f++) {
      const corner = rigid.features[f];
      if (!corner.isCorner || !findContactPoint(pair, rigid, corner, rigid.contactPoints[count])) continue;
      if (++count < MAX_CONTACT_POINTS) continue;
      solveContactPoints(rigid, count, step);
      count = 0;
    }
  }
  if (count > 0) solveContactPoints(rigid, count, step);
  solveRollingResistance(rigid, step);
}

/** Makes room for a tick's work, since a substep cannot allocate. */
export function reserveRigidContacts(rigid: ColliderRecord, nearBody: bool): void {
  rigid.contactPoints = reserveRows(
    rigid,
    rigid.contactPoints,
    min<u32>(
      MAX_CONTACT_POINTS,
      rigid.rigidPairCount * rigid.featureCount + (nearBody ? MAX_BRACED_POINTS : 0),
    ),
  );
}

/** A whole tick of a dynamic collider that no awake body is near. */
export function stepDynamicAlone(collider: ColliderRecord, substeps: u32, tickRate: f64): void {
  const step = f32(1 / (tickRate * substeps));
  for (let substep: u32 = 0; substep < substeps; substep++) {
    integrateRigidBody(collider, step);
    solveRigidContacts(collider, substep, substeps, step);
  }
}
