/** three.js's bones and nodes, as bone chains turn them. */
import type { Bone, Object3D, SkinnedMesh } from 'three';
import { IDENTITY } from '../../components/math/matrix.js';
import { quadrupleOf, tripleOf } from '../render/pose.js';
import type { Joint } from '../render/renderer.js';
import { is } from './checks.js';
import { meshesUnder, rootOf, worldMatrixOf } from './transforms.js';

function jointOf(target: Object3D, node: Object3D): Joint<Object3D> {
  return {
    node,
    children: () =>
      target.children
        .filter((child) => is(child, 'Bone') || !is(target, 'Bone'))
        .map((child) => jointOf(child, node)),
    parentMatrix: () => (target.parent ? worldMatrixOf(target.parent) : IDENTITY),
    read: () => ({
      position: tripleOf(target.position),
      rotation: quadrupleOf(target.quaternion),
      scale: tripleOf(target.scale),
    }),
    setRotation(rotation) {
      target.quaternion.fromArray(rotation);
      target.updateMatrix();
    },
  };
}

export function readJoint(root: Object3D): Joint<Object3D> {
  const skinned = meshesUnder(rootOf(root)).find((mesh) =>
    (mesh as SkinnedMesh).skeleton?.bones.includes(root as Bone),
  );
  return jointOf(root, skinned ?? root);
}
