/** Fits a capsule, cylinder or sphere along a bone, as thick as the vertices that the bone moves. */
import { invert, transformPoint, translationOf, type Mat4 } from '../../components/math/matrix.js';
import { multiplyRotations, rotated } from '../../components/math/quaternion.js';
import { cross, minus, norm, plus, times, unit, type Triple } from '../../components/math/vector.js';
import { BillowError } from '../errors.js';
import { describe, oneOf, parse } from '../validate.js';
import type { Named } from './checks.js';
import { missingFields, type Fit } from './collider-fit.js';
import type { Frame } from './frame.js';
import { evenScaleOf, isJump, isRescaled, rotationOf, shortestArc } from './pose.js';
import type { FittedColliderDef } from './types.js';

/** A renderer's bone, as fitting needs it. */
export interface BoneSource extends Named {
  readonly mesh: Named;
  worldMatrix(frame?: Frame): Mat4;
  /** The world position of the joint at which the bone ends, if there is one. */
  end(): Triple | undefined;
  /** The world positions of the vertices that this bone moves more than any other does. */
  vertices(): Triple[];
}

/** The fraction of a bone's vertices that lie inside the fitted radius. */
const COVERED = 0.8;

export function fitToBone(bone: BoneSource, def: FittedColliderDef): Fit {
  const shape = parse(oneOf('capsule', 'cylinder', 'sphere'), def.shape, 'addCollider', 'shape, on a bone,');
  const missing = missingFields(def);
  const world = bone.worldMatrix();
  const head = translationOf(world);
  const vertices = bone.vertices();
  const middle = vertices.reduce((sum, point) => plus(sum, minus(point, head)), [0, 0, 0]);
  const end = bone.end();
  const reach = end ? minus(end, head) : times(middle, 2 / Math.max(1, vertices.length));
  const center = plus(head, times(reach, 0.5));
  const axis = norm(reach) > 0 ? unit(reach) : rotated([0, 1, 0], rotationOf(world));

  const distances = vertices.map((point) => {
    const offset = minus(point, center);
    return norm(shape === 'sphere' ? offset : cross(offset, axis));
  });
  const radius =
    (def as { radius?: number }).radius ??
    distances.sort((a, b) => a - b)[Math.floor(COVERED * vertices.length)];
  if (radius === undefined) {
    const why = `bone ${describe(bone.name)} moves no vertex of mesh ${describe(bone.mesh.name)}`;
    throw new BillowError('invalid-value', `addCollider: radius is required, since ${why}`);
  }
  // A capsule's caps are centred on the joints, so that a bent limb has no gap.
  const height = shape === 'capsule' ? norm(reach) + 2 * radius : norm(reach) || 2 * radius;
  const sizes: Record<string, number> = { radius, height };

  return fitAlong(
    bone.worldMatrix,
    center,
    axis,
    Object.fromEntries(missing.map((field) => [field, sizes[field]])),
  );
}

/** A shape that follows a bone, from this centre and with its y along this unit axis, both in the world now. It scales with the bone. */
export function fitAlong(
  worldMatrix: BoneSource['worldMatrix'],
  center: Triple,
  axis: Triple,
  sizes: Record<string, number>,
): Fit {
  const world = worldMatrix();
  const localCenter = transformPoint(center, invert(world));
  const tilt = shortestArc([0, 1, 0], rotated(axis, rotationOf(world), -1));
  const fitted = evenScaleOf(world);
  let [scale, sized] = [1, 1];
  return {
    pose: (frame) => {
      const now = worldMatrix(frame);
      scale = evenScaleOf(now) / fitted;
      return {
        position: transformPoint(localCenter, now),
        rotation: multiplyRotations(rotationOf(now), tilt),
      };
    },
    sizes: () => {
      sized = scale;
      return Object.fromEntries(Object.entries(sizes).map(([field, size]) => [field, sized * size]));
    },
    resized: () => isRescaled(sized, scale),
    jumped: () => isJump(sized, scale),
  };
}
