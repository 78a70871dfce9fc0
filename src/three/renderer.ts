/** three.js as a `Renderer`. */
import { DoubleSide, Mesh, MeshStandardMaterial, type Camera, type Material, type Object3D } from 'three';
import type { Renderer } from '../render/renderer.js';
import { checkMesh, checkNode } from './checks.js';
import { setShape } from './collider-view.js';
import type { Departures } from './departures.js';
import { materialsOf, ThreeBuffers } from './mesh-buffers.js';
import { posedPositions, readMesh, vertexCount } from './read-mesh.js';
import { skeletons } from './skeletons.js';
import { meshesUnder, moveTo, setPose, worldMatrixOf } from './transforms.js';
import { isHidden, viewpointsOf } from './visibility.js';

/** The material that each mesh from `createMesh` began with. One that the game gives it later is the game's. */
const ownMaterials = new WeakMap<Object3D, Material>();

function createMesh(scene: Object3D, name: string): Mesh {
  const mesh = new Mesh(undefined, new MeshStandardMaterial());
  ownMaterials.set(mesh, mesh.material);
  scene.add(Object.assign(mesh, { name, castShadow: true, receiveShadow: true }));
  return mesh;
}

function disposeMesh(mesh: Mesh): void {
  mesh.removeFromParent().geometry.dispose();
  ownMaterials.get(mesh)?.dispose();
}

function makeTwoSided(material: Material): () => void {
  const { side } = material;
  Object.assign(material, { side: DoubleSide, needsUpdate: true });
  return () => Object.assign(material, { side, needsUpdate: true });
}

/** @param camera Returns the camera of the latest `update()`. */
export function threeRenderer(
  scene: Object3D,
  departures: Departures,
  camera: () => Camera | undefined,
): Renderer<Object3D, Object3D> {
  return {
    onDispose: (node, listener) => departures.watch(node, listener),
    // A node that has left the scene is still whole, and may come back.
    isDisposed: () => false,
    dispose: disposeMesh,
    checkNode: (node, call, field) => checkNode(node, scene, call, field),
    parentOf: (node) => node.parent,
    meshesUnder,
    worldMatrix: (node, bone) => worldMatrixOf(bone ?? node),
    moveTo,
    setPose,
    viewpoints: () => viewpointsOf(camera()),

    checkMesh: (mesh: Mesh, call) => checkMesh(mesh, scene, call),
    checkDeformable() {},
    vertexCount,
    readMesh,
    posedPositions,
    frontOf: () => 1,
    isHidden,
    createMesh: (name) => createMesh(scene, name),
    setShape,
    createBuffers: (mesh: Mesh, arrays) => new ThreeBuffers(mesh, arrays),
    materialsOf,
    makeTwoSided,
    ...skeletons,
  };
}
