/** three.js as a `Renderer`. */
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Mesh,
  MeshStandardMaterial,
  SkinnedMesh,
  type Camera,
  type Material,
  type Object3D,
} from 'three';
import type { Attribute } from '../render/layout/types.js';
import { pickVertices } from '../render/proxy/create-proxy.js';
import type { Renderer } from '../render/renderer.js';
import { checkMesh, checkNode } from './checks.js';
import { setShape } from './collider-view.js';
import type { Departures } from './departures.js';
import { readJoint } from './joints.js';
import { createLines } from './lines.js';
import { materialsOf, ownGeometryOf, ThreeBuffers } from './mesh-buffers.js';
import { drawnIndices, posedPositions, readMesh, unpack, vertexCount } from './read-mesh.js';
import { skeletons } from './skeletons.js';
import { meshesUnder, modelOf, moveTo, setPose, worldMatrixOf } from './transforms.js';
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

function createChild(
  node: Object3D,
  attributes: Map<string, Attribute>,
  indices: Uint32Array,
  { material }: Mesh,
): Mesh {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
  for (const [name, { data, size }] of attributes)
    geometry.setAttribute(name, new BufferAttribute(data, size));
  const { skeleton, bindMatrix, bindMode } = node as SkinnedMesh;
  const child = skeleton ? new SkinnedMesh(geometry, material) : new Mesh(geometry, material);
  if (skeleton) Object.assign(child as SkinnedMesh, { bindMode }).bind(skeleton, bindMatrix);
  // A raycaster meets hidden meshes too.
  node.add(Object.assign(child, { name: `${node.name} proxy`, visible: false, raycast() {} }));
  return child;
}

function extractMesh(mesh: Mesh, vertices: readonly number[], indices: Uint32Array): Mesh {
  const attributes = new Map<string, Attribute>();
  for (const [name, attribute] of Object.entries(mesh.geometry.attributes)) {
    const { data, size } = unpack(attribute);
    attributes.set(name, { data: pickVertices(data, size, vertices), size });
  }
  return createChild(mesh, attributes, indices, mesh);
}

/** Rays and `Box3` take no notice of `visible`, so the proxy leaves its parent's list. It still has that parent. */
function withdraw(proxy: Object3D): () => void {
  const { visible, parent } = proxy;
  const place = proxy.children.length === 0 ? (parent?.children.indexOf(proxy) ?? -1) : -1;
  proxy.visible = false;
  if (place >= 0) parent!.children.splice(place, 1);
  return () => {
    proxy.visible = visible;
    if (place >= 0 && proxy.parent === parent && !parent!.children.includes(proxy))
      parent!.children.splice(place, 0, proxy);
  };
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
    rootOf(node) {
      while (node.parent && node.parent !== scene) node = node.parent;
      return node;
    },
    modelOf,
    nodesUnder: (node) => node.getObjectsByProperty('isObject3D', true).slice(1),
    extrasOf: (node) => node.userData,
    meshesUnder,
    worldMatrix: (node, bone, frame) => worldMatrixOf(bone ?? node, frame),
    moveTo,
    setPose,
    readJoint(root, call) {
      checkNode(root, scene, call, 'root');
      return readJoint(root);
    },
    createLines: () => createLines(scene),
    viewpoints: () => viewpointsOf(camera()),

    checkMesh: (mesh: Mesh, call) => checkMesh(mesh, scene, call),
    checkDeformable() {},
    vertexCount,
    geometryOf: ownGeometryOf,
    drawnIndices,
    readMesh,
    posedPositions,
    frontOf: () => 1,
    isHidden,
    withdraw,
    levelsOf: () => [],
    extractMesh,
    createChild,
    createMesh: (name) => createMesh(scene, name),
    setShape,
    createBuffers: (mesh: Mesh, arrays) => new ThreeBuffers(mesh, arrays),
    materialsOf,
    makeTwoSided,
    ...skeletons,
  };
}
