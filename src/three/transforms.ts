/** Reads and writes the transforms of three.js's scene graph. */
import { Vector3, type Mesh, type Object3D } from 'three';
import type { Mat4 } from '../../components/math/matrix.js';
import type { Triple } from '../../components/math/vector.js';
import type { Pose } from '../render/pose.js';

export const rootOf = (node: Object3D): Object3D => (node.parent ? rootOf(node.parent) : node);

export function meshesUnder(node: Object3D): Mesh[] {
  return node.getObjectsByProperty('isMesh', true).filter((mesh) => mesh !== node) as Mesh[];
}

/** The node's own array, brought up to date. */
export function worldMatrixOf(node: Object3D): Mat4 {
  // Without `matrixAutoUpdate`, the game may have written `matrix` and told nobody.
  node.matrixWorldNeedsUpdate = true;
  node.updateWorldMatrix(true, false);
  return node.matrixWorld.elements;
}

export function moveTo(node: Object3D, position: Triple): void {
  const point = new Vector3(...position);
  node.position.copy(node.parent?.worldToLocal(point) ?? point);
  node.updateMatrix();
  worldMatrixOf(node);
}

export function setPose(node: Object3D, { position, rotation }: Pose): void {
  node.position.fromArray(position);
  node.quaternion.fromArray(rotation);
  node.updateMatrix();
  worldMatrixOf(node);
}
