/** Takes vectors from an engine's form to Billow's, and back. */
import { unitRotation, type Pose } from '../../components/math/pose.js';
import type { Quadruple } from '../../components/math/quaternion.js';
import type { Triple } from '../../components/math/vector.js';
import type { Point, Rotation } from '../types/geometry.js';

export const ZERO: Triple = [0, 0, 0];

export const readVector = (point?: Point): Triple => (point ? [point.x, point.y, point.z] : ZERO);

export const writeRotation = ([x, y, z, w]: Quadruple): Rotation => ({ x, y, z, w });

/** An engine's rotation is of unit length only to the last bit of a 32-bit float. */
export const readPose = (position?: Point, rotation?: Rotation): Pose => ({
  position: readVector(position),
  rotation: rotation ? unitRotation([rotation.x, rotation.y, rotation.z, rotation.w]) : [0, 0, 0, 1],
});
