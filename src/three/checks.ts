/** Checks the three.js objects that come in. They are recognised by their flags, so that a second copy of three.js passes. */
import type { Camera, Mesh, Object3D } from 'three';
import { meshError } from '../render/checks.js';
import { describe, refusal } from '../validate.js';
import { meshesUnder, rootOf } from './transforms.js';

export function is(value: unknown, className: string): boolean {
  return (value as Record<string, unknown> | null | undefined)?.[`is${className}`] === true;
}

/** A node that is in no scene passes: the game may add it next. */
export function checkNode(node: Object3D, scene: Object3D, call: string, field: string): void {
  if (!is(node, 'Object3D')) throw refusal(call, field, 'a three.js Object3D', node);
  const root = rootOf(node);
  if (root !== rootOf(scene) && is(root, 'Scene'))
    throw refusal(call, field, 'in the scene given to enableBillow', node);
}

export function checkMesh(mesh: Mesh, scene: Object3D, call: string): void {
  if (!is(mesh, 'Mesh')) {
    const part = is(mesh, 'Object3D') && meshesUnder(mesh).at(0);
    const example = part ? `, such as getObjectByName(${describe(part.name)}) under it` : '';
    throw refusal(call, 'mesh', `a three.js Mesh${example}`, mesh);
  }
  checkNode(mesh, scene, call, 'mesh');
  if (is(mesh, 'InstancedMesh') || is(mesh, 'BatchedMesh') || is(mesh.geometry, 'InstancedBufferGeometry'))
    throw meshError(call, mesh, 'is instanced: pass a plain Mesh for each instance that matters');
}

export function checkCamera(camera: Camera, call: string): void {
  if (!is(camera, 'Camera')) throw refusal(call, 'camera', 'a three.js Camera', camera);
}
