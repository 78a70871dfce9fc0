/** Lays a capsule, cylinder or sphere along a bone, as thick as the skin that the bone moves. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { BillowError } from '../errors.js';
import { describe, oneOf, parse } from '../validate.js';
import { readBone } from './bones.js';
import { missingFields, type Fit } from './collider-fit.js';
import { rotationOf, worldMatrixOf } from './pose.js';
import type { MeshColliderDef } from './types.js';

/** The share of a bone's skin that lies inside the fitted radius. */
const COVERED = 0.8;

export function fitToBone(mesh: AbstractMesh, bone: Bone, def: MeshColliderDef): Fit {
  const end = readBone(def.to, [mesh], 'addCollider', 'to') ?? bone.children[0];
  const shape = parse(oneOf('capsule', 'cylinder', 'sphere'), def.shape, 'addCollider', 'shape, on a bone,');
  const missing = missingFields(def);
  const world = worldMatrixOf(mesh, bone);
  const head = world.getTranslation();
  const skin = skinOf(mesh, bone);
  const middle = skin.reduce((sum, point) => sum.add(point.subtract(head)), Vector3.Zero());
  const reach = end
    ? worldMatrixOf(mesh, end).getTranslation().subtract(head)
    : middle.scale(2 / Math.max(1, skin.length));
  const center = head.add(reach.scale(0.5));
  const axis =
    reach.lengthSquared() > 0
      ? reach.normalizeToNew()
      : Vector3.Up().applyRotationQuaternion(rotationOf(world));

  const distances = skin.map((point) => {
    const offset = point.subtract(center);
    return (shape === 'sphere' ? offset : offset.cross(axis)).length();
  });
  const radius =
    (def as { radius?: number }).radius ?? distances.sort((a, b) => a - b)[Math.floor(COVERED * skin.length)];
  if (radius === undefined) {
    const why = `bone ${describe(bone.name)} moves no vertex of mesh ${describe(mesh.name)}`;
    throw new BillowError('invalid-value', `addCollider: radius is required, since ${why}`);
  }
  // A capsule's caps are centred on the joints, so that a bent limb has no gap.
  const height = shape === 'capsule' ? reach.length() + 2 * radius : reach.length() || 2 * radius;
  const sizes: Record<string, number> = { radius, height };

  const localCenter = Vector3.TransformCoordinates(center, world.clone().invert());
  const localAxis = axis.applyRotationQuaternion(rotationOf(world).conjugate());
  const tilt = Quaternion.FromUnitVectorsToRef(Vector3.Up(), localAxis, new Quaternion());
  return {
    pose: (frame) => {
      const now = worldMatrixOf(mesh, bone, frame);
      return {
        position: Vector3.TransformCoordinates(localCenter, now),
        rotation: rotationOf(now).multiply(tilt),
      };
    },
    sizes: () => Object.fromEntries(missing.map((field) => [field, sizes[field]])),
    resized: () => false,
  };
}

/** Where in the world the vertices are that this bone moves more than any other does. */
function skinOf(mesh: AbstractMesh, bone: Bone): Vector3[] {
  const joints = mesh.getVerticesData('matricesIndices');
  const weights = mesh.getVerticesData('matricesWeights');
  if (mesh.skeleton !== bone.getSkeleton() || !joints || !weights) return [];
  const positions = mesh.getPositionData(true, true)!;
  const joint = bone.getIndex();
  const points: Vector3[] = [];
  for (let i = 0; i < weights.length; i += 4) {
    let heaviest = i;
    for (let other = i + 1; other < i + 4; other++) if (weights[other] > weights[heaviest]) heaviest = other;
    if (joints[heaviest] !== joint) continue;
    points.push(
      Vector3.TransformCoordinates(Vector3.FromArray(positions, (3 * i) / 4), mesh.getWorldMatrix()),
    );
  }
  return points;
}
