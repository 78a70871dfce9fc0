/** three.js's bones and nodes, as bone chains turn them. */
import type { Bone, Object3D, SkinnedMesh } from 'three';
import { IDENTITY, type Mat4 } from '../../components/math/matrix.js';
import type { Joint } from '../render/renderer.js';
import { is } from './checks.js';
import { meshesUnder, rootOf, worldMatrixOf } from './transforms.js';

export class ThreeJoint implements Joint<Object3D> {
  readonly target: Object3D;
  readonly node: Object3D;

  constructor(target: Object3D, node: Object3D) {
    this.target = target;
    this.node = node;
  }

  get parent(): Object3D | null {
    return this.target.parent;
  }

  children(): ThreeJoint[] {
    const { target, node } = this;
    return target.children
      .filter((child) => is(child, 'Bone') || !is(target, 'Bone'))
      .map((child) => new ThreeJoint(child, node));
  }

  parentMatrix(): Mat4 {
    return this.target.parent ? worldMatrixOf(this.target.parent) : IDENTITY;
  }

  read(out: Float64Array, at: number): void {
    const { position, quaternion, scale } = this.target;
    out[at] = position.x;
    out[at + 1] = position.y;
    out[at + 2] = position.z;
    out[at + 3] = quaternion.x;
    out[at + 4] = quaternion.y;
    out[at + 5] = quaternion.z;
    out[at + 6] = quaternion.w;
    out[at + 7] = scale.x;
    out[at + 8] = scale.y;
    out[at + 9] = scale.z;
  }

  turn(rotation: Float64Array, at: number): void {
    const { target } = this;
    target.quaternion.set(rotation[at], rotation[at + 1], rotation[at + 2], rotation[at + 3]);
    if (!target.matrixAutoUpdate) target.updateMatrix();
  }
}

export function readJoint(root: Object3D): ThreeJoint {
  const skinned = meshesUnder(rootOf(root)).find((mesh) =>
    (mesh as SkinnedMesh).skeleton?.bones.includes(root as Bone),
  );
  return new ThreeJoint(root, skinned ?? root);
}
