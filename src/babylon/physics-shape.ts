/** Reads a Physics V2 body's shape as a collider's. */
import { PhysicsShapeType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import { boundsOf } from '../../components/math/points.js';
import { MIN_SIZE } from '../render/collider-fit.js';
import { groundOf } from '../render/heightfield-fit.js';
import type { ColliderShape } from '../types/collider.js';

const LEAST = MIN_SIZE / 2;

/** The shape, centred on its bounding box: a primitive if it is aligned with its node's axes, or else its triangles. */
export function shapeOf(body: PhysicsBody, isDynamic: boolean): ColliderShape {
  const { type } = body.shape!;
  // A box round a ground mesh has no height.
  const half = body.shape!.getBoundingBox().extendSize.clone().maximizeInPlaceFromFloats(LEAST, LEAST, LEAST);
  if (type === PhysicsShapeType.SPHERE) return { shape: 'sphere', radius: half.x };
  const { positions, indices } = body.getGeometry() as { positions: Float32Array; indices: Uint32Array };
  // Havok lists a convex shape without its rounded margin, so the triangles are stretched to its true box.
  const [box, reach] = [boundsOf(positions), half.asArray()];
  const centred = positions.map((value, i) => {
    const [least, greatest] = [box[i % 3], box[3 + (i % 3)]];
    return ((2 * value - least - greatest) * reach[i % 3]) / (greatest - least || 1);
  });
  const near = (a: number, b: number): boolean => Math.abs(a - b) <= 0.02 * b + LEAST;
  // A height field cannot have a mass.
  const ground = type === PhysicsShapeType.HEIGHTFIELD && !isDynamic && groundOf(centred);
  if (ground) return { shape: 'heightfield', ...ground };
  if (type === PhysicsShapeType.BOX && centred.every((value, i) => near(Math.abs(value), reach[i % 3]))) {
    return { shape: 'box', size: half.scale(2) };
  }
  const upright =
    near(half.z, half.x) &&
    centred.every((x, i) => i % 3 > 0 || Math.hypot(x, centred[i + 2]) <= 1.02 * half.x);
  if (upright && type === PhysicsShapeType.CAPSULE) {
    return { shape: 'capsule', radius: half.x, height: 2 * Math.max(half.x, half.y) };
  }
  if (upright && type === PhysicsShapeType.CYLINDER)
    return { shape: 'cylinder', radius: half.x, height: 2 * half.y };
  return { shape: 'mesh', mesh: { positions: centred, indices } };
}
