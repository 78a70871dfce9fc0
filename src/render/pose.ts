/** The rigid part of a world transform: a position and a rotation. */
import {
  compose,
  determinant,
  invert,
  matrixLike,
  multiply,
  quaternionFromMatrix,
  translationOf,
  type Mat4,
  type MutableMat4,
} from '../../components/math/matrix.js';
import type { Pose } from '../../components/math/pose.js';
import type { Quadruple } from '../../components/math/quaternion.js';
import {
  cross,
  dot,
  norm,
  normAt,
  times,
  tripleAt,
  unit,
  type Triple,
} from '../../components/math/vector.js';
import { LARGEST } from '../../components/schema.js';
import type { Point, Rotation } from '../types/geometry.js';

export type { Pose };

export const tripleOf = ({ x, y, z }: Point): Triple => [x, y, z];
export const quadrupleOf = ({ x, y, z, w }: Rotation): Quadruple => [x, y, z, w];

/** A typed array costs more to make than a pose does to find, so one of each precision is kept. */
const [FLOATS, DOUBLES] = [new Float32Array(16), new Float64Array(16)];

/** The rotation that keeps a matrix's y axis and, as nearly as shear allows, its x axis. A mirror is assigned to z. */
export function rotationOf(matrix: Mat4): Quadruple {
  const y = unit(tripleAt(matrix, 4));
  const z = unit(cross(tripleAt(matrix, 0), y));
  const x = cross(y, z);
  if (!(dot(x, x) > 0.5)) return [0, 0, 0, 1];
  const basis = matrix instanceof Float32Array ? FLOATS : DOUBLES;
  const scale = 1 / norm(x);
  for (let k = 0; k < 3; k++) {
    basis[k] = x[k] * scale;
    basis[4 + k] = y[k];
    basis[8 + k] = z[k];
  }
  return quaternionFromMatrix(basis);
}

export function poseOf(matrix: Mat4): Pose {
  return { position: translationOf(matrix), rotation: rotationOf(matrix) };
}

/** Turns a local-to-world matrix into one from the same local space to the pose's space, whose unit is the metre. */
export function intoPose(
  matrix: Mat4,
  { position, rotation }: Pose,
  out: MutableMat4 = matrixLike(matrix),
): MutableMat4 {
  compose(rotation, position, out);
  return multiply(matrix, invert(out, out instanceof Float32Array ? FLOATS : DOUBLES), out);
}

/** The least rotation from one unit vector to another. Between opposites, a half turn. */
export function shortestArc(from: Triple, to: Triple): Quadruple {
  const w = 1 + dot(from, to);
  if (w < 1e-9) return [...unit(cross(from, Math.abs(from[0]) < 0.5 ? [-1, 0, 0] : [0, 1, 0])), 0];
  const axis = cross(from, to);
  const scale = 1 / Math.sqrt(dot(axis, axis) + w * w);
  return [...times(axis, scale), w * scale];
}

/** Whether the simulation would accept it. */
export function isFinitePose({ position, rotation }: Pose): boolean {
  return norm(position) <= LARGEST && Number.isFinite(normAt(rotation, 0) + rotation[3]);
}

/** The scale that, along all three axes, would change volumes as this matrix does. */
export const evenScaleOf = (matrix: Mat4): number => Math.cbrt(Math.abs(determinant(matrix)));

/** A smaller change of scale, as a fraction, is not worth cooking for. */
const SCALE_STEP = 1e-3;
/** A game hides a node by scaling it to nothing, so a scale is followed only between this and its inverse. */
const LEAST_SCALE = 0.01;

/** Whether what was sized for one scale must be sized again for another. Both are relative to the first that it had. */
export function isRescaled(before: number, now: number): boolean {
  return Math.abs(now - before) > SCALE_STEP * before && now >= LEAST_SCALE && now <= 1 / LEAST_SCALE;
}

/** A change of scale by more than this fraction in one frame is no growth, which would fling things, but a jump. */
const SCALE_JUMP = 0.1;

export const isJump = (before: number, now: number): boolean => Math.abs(now - before) > SCALE_JUMP * before;
