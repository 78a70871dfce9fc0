/** Rigid poses and rotation vectors. Sines and arc tangents are series, so that every machine rounds them alike. */
import { multiplyRotations, rotated, type Quadruple } from './quaternion.js';
import { dot, minus, norm, plus, times, tripleAt, type Triple } from './vector.js';

export interface Pose {
  position: Triple;
  rotation: Quadruple;
}

const inverseRotation = ([x, y, z, w]: Quadruple): Quadruple => [-x, -y, -z, w];

/** A pose that is given in the frame of `parent`, in the frame that `parent` is in. */
export const composePoses = (parent: Pose, { position, rotation }: Pose): Pose => ({
  position: plus(parent.position, rotated(position, parent.rotation)),
  rotation: multiplyRotations(parent.rotation, rotation),
});

/** The inverse of `composePoses`: a pose as seen from `frame`. */
export const relativePose = (frame: Pose, { position, rotation }: Pose): Pose => ({
  position: rotated(minus(position, frame.position), frame.rotation, -1),
  rotation: multiplyRotations(inverseRotation(frame.rotation), rotation),
});

/** The rotation from one orientation to another, as a world axis times an angle in rad. */
export function rotationVector(from: Quadruple, to: Quadruple): Triple {
  const turn = multiplyRotations(to, inverseRotation(from));
  const axis = tripleAt(turn, 0);
  const sine = norm(axis);
  if (sine === 0) return axis;
  // The angle of (cosine, sine) is halved three times, to at most π/16, where atan t = t − t³/3 + t⁵/5 − … is quick.
  let cosine = Math.abs(turn[3]);
  for (let i = 0; i < 3; i++) cosine += Math.sqrt(cosine * cosine + sine * sine);
  const square = (sine * sine) / (cosine * cosine);
  let series = 0;
  for (let n = 13; n > 0; n -= 2) series = 1 / n - square * series;
  return times(axis, ((turn[3] < 0 ? -16 : 16) * series) / cosine);
}

/** An orientation turned on by a rotation vector. */
export function turnedBy(rotation: Quadruple, turn: Triple): Quadruple {
  if (dot(turn, turn) === 0) return rotation;
  // A sixteenth of the quaternion's angle is small enough for Taylor's series, and is then doubled four times.
  const square = dot(turn, turn) / 1024;
  let sine = (1 - (square / 6) * (1 - (square / 20) * (1 - square / 42))) / 32;
  let cosine = 1 - (square / 2) * (1 - (square / 12) * (1 - square / 30));
  for (let i = 0; i < 4; i++) {
    sine *= 2 * cosine;
    cosine = 2 * cosine * cosine - 1;
  }
  return unitRotation(multiplyRotations([turn[0] * sine, turn[1] * sine, turn[2] * sine, cosine], rotation));
}

export function unitRotation([x, y, z, w]: Quadruple): Quadruple {
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  return [x / length, y / length, z / length, w / length];
}

/** A pose after a translation, and a rotation about its own position. */
export const movedBy = ({ position, rotation }: Pose, shift: Triple, turn: Triple): Pose => ({
  position: plus(position, shift),
  rotation: turnedBy(rotation, turn),
});
