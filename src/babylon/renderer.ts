/** Babylon.js as a `Renderer`. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { pickVertices } from '../render/proxy/create-proxy.js';
import type { Renderer } from '../render/renderer.js';
import { checkDeformable, checkMesh, checkNode } from './checks.js';
import { setShape } from './collider-view.js';
import { readJoint } from './joints.js';
import { createLines } from './lines.js';
import { BabylonBuffers } from './mesh-buffers.js';
import { frontOf, posedPositions, readMesh } from './read-mesh.js';
import { skeletonsOf } from './skeletons.js';
import { worldMatrixOf } from './transforms.js';
import { makeTwoSided, materialsOf } from './two-sided.js';
import { hide, isHidden, viewpointsOf } from './visibility.js';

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

function extractMesh(mesh: Mesh, vertices: readonly number[], indices: Uint32Array): Mesh {
  const part = new Mesh(`${mesh.name} proxy`, mesh.getScene(), mesh);
  for (const kind of mesh.getVerticesDataKinds()) {
    const buffer = mesh.getVertexBuffer(kind)!;
    const [data, size] = [mesh.getVerticesData(kind), buffer.getSize()];
    if (data && !buffer.getIsInstanced())
      part.setVerticesData(kind, pickVertices(data, size, vertices), false, size);
  }
  const { skeleton, numBoneInfluencers, sideOrientation } = mesh;
  return Object.assign(part.setIndices(indices) as Mesh, { skeleton, numBoneInfluencers, sideOrientation });
}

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
    meshesUnder: (node) => node.getChildMeshes(),
    worldMatrix: worldMatrixOf,
    readJoint: (root, call) => readJoint(root, scene, call),
    createLines: () => createLines(scene),
    viewpoints: () => viewpointsOf(scene),
    moveTo: (node, position) =>
      node.setAbsolutePosition(Vector3.FromArray(position)).computeWorldMatrix(true),
    setPose(node, { position, rotation }) {
      node.position.fromArray(position);
      node.rotationQuaternion = Quaternion.FromArray(rotation);
      node.computeWorldMatrix(true);
    },

    checkMesh: (mesh: AbstractMesh, call) => checkMesh(mesh, scene, call),
    checkDeformable,
    vertexCount: (mesh: AbstractMesh) => mesh.getTotalVertices(),
    readMesh,
    posedPositions,
    frontOf,
    isHidden,
    hide,
    levelsOf: (mesh: Mesh) => mesh.getLODLevels().flatMap((level) => level.mesh ?? []),
    extractMesh,
    createMesh: (name) => createMesh(scene, name),
    setShape,
    createBuffers: (mesh: Mesh, arrays) => new BabylonBuffers(mesh, arrays),
    materialsOf,
    makeTwoSided,
    ...skeletonsOf(scene),
  };
}
