/** Reads and writes the transforms of three.js's scene graph. */
import { Vector3, type Mesh, type Object3D, type Scene } from 'three';
import { invert, transformPoint, translationOf, type Mat4 } from '../../components/math/matrix.js';
import { minus, type Triple } from '../../components/math/vector.js';
import type { Frame } from '../render/frame.js';
import type { Pose } from '../render/pose.js';

export const rootOf = (node: Object3D): Object3D => (node.parent ? rootOf(node.parent) : node);

export function modelOf(node: Object3D): Object3D {
  return node.parent && !(node.parent as Scene).isScene ? modelOf(node.parent) : node;
}

export function meshesUnder(node: Object3D): Mesh[] {
  return node.getObjectsByProperty('isMesh', true).filter((mesh) => mesh !== node) as Mesh[];
}

/**
 * The node's own array, brought up to date: with a frame, once in it. Unlike `updateWorldMatrix`, it leaves `matrixWorldNeedsUpdate` set on the nodes
 * above, whose other children are still to be updated by the renderer.
 */
export function worldMatrixOf(node: Object3D, frame?: Frame): Mat4 {
  const { parent, matrix, matrixWorld } = node;
  if (frame && !frame.isFirstUse(node)) return matrixWorld.elements;
  if (parent) worldMatrixOf(parent, frame);
  if (node.matrixAutoUpdate) node.updateMatrix();
  if (node.matrixWorldAutoUpdate) {
    if (parent) matrixWorld.multiplyMatrices(parent.matrixWorld, matrix);
    else matrixWorld.copy(matrix);
  }
  return matrixWorld.elements;
}

/** Puts a node's origin at a point of its parent's space. With a `pivot`, that is not where its `position` is. */
function placeOrigin(node: Object3D, point: Triple): void {
  if (node.matrixAutoUpdate) node.updateMatrix();
  node.position.add(new Vector3(...minus(point, translationOf(node.matrix.elements))));
  node.matrix.setPosition(...point);
  node.matrixWorldNeedsUpdate = true;
  worldMatrixOf(node);
}

export function moveTo(node: Object3D, position: Triple): void {
  placeOrigin(node, node.parent ? transformPoint(position, invert(worldMatrixOf(node.parent))) : position);
}

export function setPose(node: Object3D, { position, rotation }: Pose): void {
  // Without `matrixAutoUpdate`, the game may have written its scale to `matrix` alone.
  if (!node.matrixAutoUpdate) node.matrix.decompose(node.position, node.quaternion, node.scale);
  node.position.fromArray(position);
  node.quaternion.fromArray(rotation);
  node.updateMatrix();
  placeOrigin(node, position);
}
