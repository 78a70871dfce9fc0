/** Gives a Rapier body a velocity, where `setLinvel` alone would not do. */
import { composePoses } from '../../components/math/pose.js';
import { rotated } from '../../components/math/quaternion.js';
import { minus, times, type Triple } from '../../components/math/vector.js';
import { pointAt } from '../handles/handle.js';
import { readPose, readVector } from '../rigid/read.js';
import type { Point } from '../types/geometry.js';
import type { RapierBody, RapierWorld } from './types.js';

/** A lock only stops forces, so a velocity along a locked axis would move the body. */
export function setUnlocked(body: RapierBody, velocity: Point, spin: Point): void {
  const { x, y, z } = body.effectiveInvMass();
  const { m11, m22, m33 } = body.effectiveWorldInvInertia();
  const pick = (wanted: Point, own: () => Point, ...free: number[]): Point =>
    free.every(Boolean)
      ? wanted
      : pointAt(readVector(own()).map((part, k) => (free[k] ? readVector(wanted)[k] : part)));
  body.setLinvel(
    pick(velocity, () => body.linvel(), x, y, z),
    false,
  );
  body.setAngvel(
    pick(spin, () => body.angvel(), m11, m22, m33),
    false,
  );
}

/** Whether it is a link of a multibody, whose velocity follows from its joints' and cannot be set. */
export function isLink({ multibodyJoints }: RapierWorld, { handle }: RapierBody): boolean {
  let found = false;
  if (multibodyJoints.len() > 0)
    multibodyJoints.forEachJointHandleAttachedToRigidBody(handle, () => (found = true));
  return found;
}

/** Adds the force and the torque that would give a free body these velocities in a step h. Returns the undo. */
export function push(body: RapierBody, [velocity, spin]: [Point, Point], h: number): () => void {
  const change = minus(readVector(velocity), readVector(body.linvel()));
  const spinChange = minus(readVector(spin), readVector(body.angvel()));
  const [force, torque] = [body.userForce(), body.userTorque()];
  const frames = [body.rotation(), body.principalInertiaLocalFrame()].map((turn) =>
    readPose(undefined, turn),
  );
  const { rotation } = composePoses(frames[0], frames[1]);
  const moments = readVector(body.principalInertia());
  const own = rotated(spinChange, rotation, -1).map((part, k) => (part * moments[k]) / h) as Triple;
  body.addForce(pointAt(times(change, body.mass() / h)), false);
  body.addTorque(pointAt(rotated(own, rotation)), false);
  return () => {
    body.resetForces(false);
    body.resetTorques(false);
    body.addForce(force, false);
    body.addTorque(torque, false);
  };
}
