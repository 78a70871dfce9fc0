/** Babylon.js as a `Renderer`. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Node } from '@babylonjs/core/node.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Attribute } from '../render/layout/types.js';
import { pickVertices } from '../render/proxy/create-proxy.js';
import type { Renderer } from '../render/renderer.js';
import { checkDeformable, checkMesh, checkNode } from './checks.js';
import { setShape } from './collider-view.js';
import { readJoint } from './joints.js';
import { createLines } from './lines.js';
import { BabylonBuffers } from './mesh-buffers.js';
import { drawnIndices, frontOf, posedPositions, readMesh } from './read-mesh.js';
import { skeletonsOf } from './skeletons.js';
import { moveTo, setPose, worldMatrixOf } from './transforms.js';
import { makeTwoSided, materialsOf } from './two-sided.js';
import { isHidden, viewpointsOf, withdraw } from './visibility.js';

function createMesh(scene: Scene, name: string): Mesh {
  const mesh = new Mesh(name, scene);
  const material = (mesh.material = new StandardMaterial(name, scene));
  material.specularColor.set(0.1, 0.1, 0.1);
  mesh.receiveShadows = true;
  mesh.onDisposeObservable.add(() => {
    if (material.getBindedMeshes().every((user) => user === mesh)) material.dispose();
  });
  return mesh;
}

function createChild(
  node: TransformNode,
  attributes: Map<string, Attribute>,
  indices: Uint32Array,
  { sideOrientation }: Mesh,
): Mesh {
  const child = new Mesh(`${node.name} proxy`, node.getScene(), node);
  for (const [kind, { data, size }] of attributes) child.setVerticesData(kind, data, false, size);
  const { skeleton, numBoneInfluencers } = node as Mesh;
  if (skeleton) Object.assign(child, { skeleton, numBoneInfluencers });
  return Object.assign(child.setIndices(indices) as Mesh, {
    sideOrientation,
    isVisible: false,
    isPickable: false,
  });
}

function extractMesh(mesh: Mesh, vertices: readonly number[], indices: Uint32Array): Mesh {
  const attributes = new Map<string, Attribute>();
  for (const kind of mesh.getVerticesDataKinds()) {
    const buffer = mesh.getVertexBuffer(kind)!;
    const [data, size] = [mesh.getVerticesData(kind), buffer.getSize()];
    if (data && !buffer.getIsInstanced())
      attributes.set(kind, { data: pickVertices(data, size, vertices), size });
  }
  return createChild(mesh, attributes, indices, mesh);
}

/** The glTF loader leaves an empty node where a skinned mesh was, and copies its properties to the mesh, which has its name. */
function extrasOf(node: TransformNode): unknown {
  const extras = node.metadata?.gltf?.extras ?? node.metadata;
  const isSkin = ({ skeleton, name, parent }: AbstractMesh): boolean =>
    Boolean(skeleton) &&
    (name === node.name || (parent?.name === node.name && name.startsWith(`${node.name}_primitive`)));
  const isEmpty = (): boolean =>
    [node as AbstractMesh, ...node.getChildMeshes(true)].every(({ skeleton }) => !skeleton);
  return node.metadata?.gltf?.extras && isEmpty() && node.getScene().meshes.some(isSkin) ? undefined : extras;
}

const modelOf = (node: Node): Node => (node.parent ? modelOf(node.parent) : node);

export function babylonRenderer(scene: Scene): Renderer<TransformNode, Bone> {
  return {
    onDispose(node, listener) {
      const observer = node.onDisposeObservable.add(listener);
      return () => observer.remove();
    },
    isDisposed: (node) => node.isDisposed(),
    dispose: (node) => node.dispose(),
    checkNode: (node, call, field) => checkNode(node, scene, call, field),
    parentOf: (node) => node.parent as TransformNode | null,
    rootOf(node) {
      while (node.parent) node = node.parent as TransformNode;
      return node;
    },
    modelOf,
    nodesUnder: (node) => node.getChildTransformNodes(),
    extrasOf,
    meshesUnder: (node) => node.getChildMeshes(),
    worldMatrix: worldMatrixOf,
    readJoint: (root, call) => readJoint(root, scene, call),
    createLines: () => createLines(scene),
    viewpoints: () => viewpointsOf(scene),
    moveTo,
    setPose,

    checkMesh: (mesh: AbstractMesh, call) => checkMesh(mesh, scene, call),
    checkDeformable,
    vertexCount: (mesh: AbstractMesh) => mesh.getTotalVertices?.() ?? 0,
    geometryOf: (mesh: AbstractMesh) => mesh.geometry,
    drawnIndices,
    readMesh,
    posedPositions,
    frontOf,
    isHidden,
    withdraw,
    levelsOf: (mesh: Mesh) => mesh.getLODLevels?.().flatMap((level) => level.mesh ?? []) ?? [],
    extractMesh,
    createChild,
    createMesh: (name) => createMesh(scene, name),
    setShape,
    createBuffers: (mesh: Mesh, arrays) => new BabylonBuffers(mesh, arrays),
    materialsOf,
    makeTwoSided,
    ...skeletonsOf(scene),
  };
}
