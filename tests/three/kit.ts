/** A three.js scene with no GPU, as a kit for tests/binding. `../babylon/kit.ts` says what each member does. */
import { Matrix, Quaternion } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGroundVertexData } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import type { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import * as THREE from 'three';
import { onTestFinished } from 'vitest';
import type { Simulation, SimulationDef } from '../../src/index.js';
import { enableBillow } from '../../src/three/index.js';

function geometryOf({ positions, normals, uvs, colors, indices }: VertexData) {
  // Babylon's fronts are clockwise.
  const geometry = new THREE.BufferGeometry().setIndex(
    Array.from(indices!, (_, i) => indices![i + [0, 1, -1][i % 3]]),
  );
  for (const [name, data] of Object.entries({
    position: positions,
    normal: normals,
    uv: uvs,
    color: colors,
  })) {
    if (data)
      geometry.setAttribute(
        name,
        new THREE.Float32BufferAttribute(data, (3 * data.length) / positions!.length),
      );
  }
  return geometry;
}

/** Of the canvas, whose pixels are metres. */
const SIDE = 8;
const canvases = new WeakMap<THREE.Scene, EventTarget>();

export function stage(given?: Simulation | SimulationDef) {
  const scene = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera(46, 2);
  camera.position.z = -4;
  camera.lookAt(0, 0, 0);
  let viewer: THREE.Camera = camera;
  const billow = enableBillow(scene, given);
  onTestFinished(() => billow.dispose());
  function frames(count = 1, seconds = 1 / 60, before?: (frame: number) => void) {
    for (let frame = 0; frame < count; frame++) {
      before?.(frame);
      billow.update(seconds, viewer);
    }
  }
  function add<Node extends THREE.Object3D>(node: Node, name: string) {
    scene.add(node);
    return Object.assign(node, { name });
  }
  const meshOf = (data: VertexData, name = 'mesh') => add(new THREE.Mesh(geometryOf(data)), name);
  const sheet = (subdivisions = 8) =>
    meshOf(CreateGroundVertexData({ width: 1, height: 1, subdivisions }), 'sheet');
  const group = (name = 'group') => add(new THREE.Group(), name);

  function spine(root: THREE.Object3D, rises: number[]) {
    const bones = rises.map((y, i) => Object.assign(new THREE.Bone().translateY(y), { name: `${i}` }));
    bones.forEach((bone, i) => (bones[i - 1] ?? root).add(bone));
    root.updateMatrixWorld();
    const skeleton = new THREE.Skeleton(bones);
    function skin(data: VertexData, weights: number[][], name = 'mesh') {
      const joints = weights.flatMap(() => [0, 1, 2, 3].map((k) => k % rises.length));
      const geometry = geometryOf(data)
        .setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4))
        .setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights.flat(), 4));
      const mesh = add(new THREE.SkinnedMesh(geometry), name);
      mesh.bind(skeleton, new THREE.Matrix4());
      return mesh;
    }
    return { bones, skin };
  }

  function addCamera(position: number[], target: number[]) {
    const second = camera.clone();
    second.position.fromArray(position);
    lookAt(second, ...target);
    for (const eye of [camera, second]) eye.updateMatrixWorld();
    viewer = new THREE.ArrayCamera([camera, second]);
  }

  const getBoundingClientRect = () => ({ left: -SIDE / 2, top: -SIDE / 2, width: SIDE, height: SIDE });
  const canvas = Object.assign(new EventTarget(), { style: {}, getBoundingClientRect });
  canvases.set(scene, canvas);
  const flat = new THREE.OrthographicCamera(-SIDE / 2, SIDE / 2, SIDE / 2, -SIDE / 2)
    .translateZ(-4)
    .rotateY(Math.PI);
  const makeDraggable = (mesh: THREE.Mesh) => billow.makeDraggable(mesh, flat, canvas as any);
  const { simulation } = billow;
  return { scene, camera, billow, simulation, frames, sheet, meshOf, group, spine, addCamera, makeDraggable };
}

export const FRONT = 1;
export const INFLUENCES = 4;

export const attribute = (mesh: THREE.Mesh, name: string) => mesh.geometry.attributes[name].array;
export const indicesOf = (mesh: THREE.Mesh) =>
  mesh.geometry.index?.array ?? Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) => i);
export const scaleOf = (node: THREE.Object3D) => node.scale;
export const turnBone = (bone: THREE.Bone, x: number, z: number) => bone.rotation.set(x, 0, z);
export const setShown = (node: THREE.Object3D, shown: boolean) => (node.visible = shown);
export const lookAt = (camera: THREE.Camera, ...[x, y, z]: number[]) => camera.lookAt(x, y, z);
export const isTwoSided = ({ material }: any) => material.side === THREE.DoubleSide;
export const destroy = (node: THREE.Object3D) => node.removeFromParent();
export const isDestroyed = (node: THREE.Object3D) => !node.parent;
export const boneMatrix = worldMatrix;

const sceneOf = (node: THREE.Object3D): THREE.Object3D => (node.parent ? sceneOf(node.parent) : node);
export const setParent = (node: THREE.Object3D, parent: THREE.Object3D | null) =>
  (parent ?? sceneOf(node)).add(node);

export function worldMatrix(node: THREE.Object3D) {
  node.updateWorldMatrix(true, false);
  return Matrix.FromArray(node.matrixWorld.elements);
}

export function boundsOf({ geometry }: THREE.Mesh) {
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  return [...geometry.boundingBox!.min, ...geometry.boundingBox!.max];
}

export function skinnedPositions(mesh: THREE.Mesh) {
  sceneOf(mesh).updateMatrixWorld();
  const { count } = mesh.geometry.attributes.position;
  return Array.from({ length: count }, (_, i) =>
    mesh.getVertexPosition(i, new THREE.Vector3()).toArray(),
  ).flat();
}

export function pointerIn(scene: THREE.Scene) {
  const canvas = canvases.get(scene)!;
  const sender =
    (type: string) =>
    (x: number, y: number, pointerId = 1) => {
      let kept = true;
      const controls = () => (kept = false);
      canvas.addEventListener(type, controls);
      canvas.dispatchEvent(
        Object.assign(new Event(type), { clientX: -x, clientY: -y, pointerId, button: 0 }),
      );
      canvas.removeEventListener(type, controls);
      return kept;
    };
  return { down: sender('pointerdown'), move: sender('pointermove'), up: sender('pointerup') };
}

export const setExtras = (node: THREE.Object3D, extras: object) => Object.assign(node.userData, extras);
export const setAttribute = (mesh: THREE.Mesh, name: string, values: number[]) =>
  mesh.geometry.setAttribute(name.toLowerCase(), new THREE.Float32BufferAttribute(values, 1));
export const drawOnly = (mesh: THREE.Mesh, start: number, count: number) =>
  mesh.geometry.setDrawRange(start, count);
export const takeGeometry = (mesh: THREE.Mesh, from: THREE.Mesh) => (mesh.geometry = from.geometry);
export const setPivot = (node: THREE.Object3D, ...point: number[]) =>
  (node.pivot = new THREE.Vector3(...point));

export function joint(name: string, parent: THREE.Object3D, ...position: number[]) {
  const bone = Object.assign(new THREE.Bone(), { name });
  bone.position.fromArray(position);
  parent.add(bone);
  return bone;
}
export const turnJoint = turnBone;
export const rotationOf = (node: THREE.Object3D) => Quaternion.FromArray(node.quaternion.toArray());

export function bindTo({ geometry, name, parent }: THREE.Mesh, joints: THREE.Bone[], owners: number[]) {
  parent!.remove(parent!.getObjectByProperty('geometry', geometry)!);
  geometry
    .setAttribute(
      'skinIndex',
      new THREE.Uint16BufferAttribute(
        owners.flatMap((owner) => [owner, 0, 0, 0]),
        4,
      ),
    )
    .setAttribute(
      'skinWeight',
      new THREE.Float32BufferAttribute(
        owners.flatMap(() => [1, 0, 0, 0]),
        4,
      ),
    );
  const mesh = Object.assign(new THREE.SkinnedMesh(geometry), { name });
  parent!.add(mesh).updateMatrixWorld();
  mesh.bind(new THREE.Skeleton(joints), new THREE.Matrix4());
  return mesh;
}

export const isSkinnedByRenderer = (mesh: THREE.SkinnedMesh) => Boolean(mesh.isSkinnedMesh);

export function shaded(mesh: THREE.SkinnedMesh, kind: 'position' | 'normal') {
  const { skinIndex, skinWeight, [kind]: values } = mesh.geometry.attributes;
  if (!mesh.isSkinnedMesh) return values.array;
  sceneOf(mesh).updateMatrixWorld();
  mesh.skeleton.update();
  return Array.from({ length: values.count }, (_, i) => {
    const bound = new THREE.Vector4(values.getX(i), values.getY(i), values.getZ(i), +(kind === 'position'));
    const sum = new THREE.Vector4(0, 0, 0, 0);
    for (let k = 0; k < 4; k++) {
      const bone = new THREE.Matrix4().fromArray(
        mesh.skeleton.boneMatrices!,
        16 * skinIndex.getComponent(i, k),
      );
      sum.addScaledVector(
        bound.clone().applyMatrix4(bone.multiply(mesh.bindMatrix)),
        skinWeight.getComponent(i, k),
      );
    }
    return sum.applyMatrix4(mesh.bindMatrixInverse).toArray().slice(0, 3);
  }).flat();
}

export function pick(mesh: THREE.Mesh, from: THREE.Vector3, direction: THREE.Vector3) {
  sceneOf(mesh).updateMatrixWorld();
  const [origin, along] = [from, direction].map(({ x, y, z }) => new THREE.Vector3(x, y, z));
  return new THREE.Raycaster(origin, along).intersectObject(mesh, false)[0]?.distance;
}

export const setPlainShader = (mesh: THREE.Mesh) => (mesh.material = new THREE.ShaderMaterial());

export function morph(mesh: THREE.Mesh, offsets: number[]) {
  mesh.geometry.morphAttributes.position = [new THREE.Float32BufferAttribute(offsets, 3)];
  mesh.geometry.morphTargetsRelative = true;
  mesh.morphTargetInfluences = [1];
}
