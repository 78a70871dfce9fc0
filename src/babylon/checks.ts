/** Checks the Babylon objects that come in. They are recognised by their methods, so that a second copy of Babylon passes. */
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { BillowError } from '../errors.js';
import { hasMethod, meshError } from '../render/checks.js';
import { describe, refusal } from '../validate.js';

export function checkNode(node: TransformNode, scene: Scene, call: string, field: string): void {
  if (!hasMethod(node, 'setPivotMatrix')) throw refusal(call, field, 'a Babylon mesh or TransformNode', node);
  if (node.isDisposed())
    throw new BillowError('removed', `${call}: ${field} ${describe(node.name)} is disposed`);
  if (node.getScene() !== scene) throw refusal(call, field, 'in the scene given to enableBillow', node.name);
}

export function checkMesh(mesh: AbstractMesh, scene: Scene, call: string): void {
  if (!hasMethod(mesh, 'getVerticesData')) throw refusal(call, 'mesh', 'a Babylon mesh', mesh);
  checkNode(mesh, scene, call, 'mesh');
  if (mesh.hasThinInstances)
    throw meshError(call, mesh, 'has thin instances: pass a clone without them, for each one that matters');
}

export function checkDeformable(mesh: AbstractMesh, call: string): void {
  if (!mesh.isAnInstance) return;
  throw meshError(
    call,
    mesh,
    "is an instance, with no vertices of its own: pass mesh.sourceMesh.clone('name')",
  );
}
