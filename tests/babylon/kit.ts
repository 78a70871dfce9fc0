/** A Babylon scene with no GPU, whose frames last as long as a test says, as a kit for tests/binding. */
import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { PointerEventTypes, PointerInfoPre } from '@babylonjs/core/Events/pointerEvents.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';
import { Scene } from '@babylonjs/core/scene.js';
import { onTestFinished } from 'vitest';
import { enableBillow } from '../../src/babylon/billow-scene.js';
import type { Simulation, SimulationDef } from '../../src/index.js';

Logger.LogLevels = Logger.ErrorLogLevel | Logger.WarningLogLevel;

export function stage(given?: Simulation | SimulationDef, rightHanded = false) {
  const engine = new NullEngine();
  const scene = new Scene(engine);
  scene.useRightHandedSystem = rightHanded;
  const camera = new FreeCamera('camera', new Vector3(0, 0, -4), scene);
  camera.setTarget(Vector3.Zero());
  const billow = enableBillow(scene, given);
  onTestFinished(() => engine.dispose());
  function frames(count = 1, seconds = 1 / 60, before?: (frame: number) => void) {
    engine.getDeltaTime = () => 1000 * seconds;
    for (let frame = 0; frame < count; frame++) {
      before?.(frame);
      scene.render();
    }
  }
  /** A level 1 m square. */
  const sheet = (subdivisions = 8) => CreateGround('sheet', { width: 1, height: 1, subdivisions }, scene);
  function meshOf(data: VertexData, name = 'mesh') {
    const mesh = new Mesh(name, scene);
    data.applyToMesh(mesh);
    return mesh;
  }
  const group = (name = 'group') => new TransformNode(name, scene);
  /** A chain of bones named by their numbers, each so far above the one before. `skin` binds a mesh to it. */
  function spine(_root: unknown, rises: number[]) {
    // NullEngine reports room for no bones, and Babylon would warn of it.
    engine.getCaps().maxVertexUniformVectors = 1024;
    const skeleton = new Skeleton('spine', 'spine', scene);
    const bones: Bone[] = [];
    for (const y of rises)
      bones.push(new Bone(`${bones.length}`, skeleton, bones.at(-1), Matrix.Translation(0, y, 0)));
    /** `weights` has a list for each vertex, of the first four or eight bones' weights. */
    function skin(data: VertexData, weights: number[][], name?: string) {
      const mesh = meshOf(data, name);
      ['', 'Extra'].slice(0, weights[0].length / 4).forEach((suffix, half) => {
        mesh.setVerticesData(
          `matricesIndices${suffix}`,
          weights.flatMap(() => [0, 1, 2, 3].map((k) => (k + 4 * half) % rises.length)),
        );
        mesh.setVerticesData(
          `matricesWeights${suffix}`,
          weights.flatMap((all) => all.slice(4 * half, 4 * half + 4)),
        );
      });
      return Object.assign(mesh, { skeleton, numBoneInfluencers: weights[0].length });
    }
    return { bones, skin };
  }
  function addCamera(position: number[], target: number[]) {
    scene.activeCameras = [camera, new FreeCamera('second', Vector3.FromArray(position), scene)];
    lookAt(scene.activeCameras[1] as FreeCamera, ...target);
  }
  const { simulation } = billow;
  const makeDraggable = (mesh: Mesh) => billow.makeDraggable(mesh);
  return {
    engine,
    scene,
    camera,
    billow,
    simulation,
    frames,
    sheet,
    meshOf,
    group,
    spine,
    addCamera,
    makeDraggable,
  };
}

/** 1 where (b − a) × (c − a) points out of a triangle's front. */
export const FRONT = -1;
/** The most bones that move a vertex. */
export const INFLUENCES = 8;

export const attribute = (mesh: Mesh, name: string) => mesh.getVerticesData(name)!;
export const indicesOf = (mesh: Mesh) => mesh.getIndices()!;
export const scaleOf = (node: TransformNode) => node.scaling;
export const setParent = (node: TransformNode, parent: TransformNode | null) => (node.parent = parent);
export const worldMatrix = (node: TransformNode) => node.computeWorldMatrix(true).clone();
export const boneMatrix = (bone: Bone, mesh: Mesh) => bone.getFinalMatrix().multiply(worldMatrix(mesh));
export const turnBone = (bone: Bone, x: number, z: number) => (bone.rotation = new Vector3(x, 0, z));
export const setShown = (node: TransformNode, shown: boolean) => node.setEnabled(shown);
export const lookAt = (camera: FreeCamera, ...point: number[]) => camera.setTarget(Vector3.FromArray(point));
export const isTwoSided = ({ material }: any) => !material.backFaceCulling && material.twoSidedLighting;
export const destroy = (node: TransformNode) => node.dispose();
export const isDestroyed = (node: TransformNode) => node.isDisposed();

/** The box that the mesh is culled by, in its own space: the least x, y, z, then the greatest. */
export function boundsOf(mesh: Mesh) {
  const { minimum, maximum } = mesh.getBoundingInfo();
  return [...minimum.asArray(), ...maximum.asArray()];
}

/** The vertices in the mesh's own space, as the renderer itself skins them. */
export function skinnedPositions(mesh: Mesh) {
  mesh.skeleton?.prepare(true);
  return mesh.getPositionData(true)!;
}

/** Pointers that look straight along z. */
export function pointerIn(scene: Scene) {
  /** Returns whether the event was kept from the camera. */
  const sender =
    (type: number) =>
    (x: number, y: number, pointerId = 1) => {
      const info = new PointerInfoPre(type, { pointerId, button: 0 } as any, 0, 0);
      info.ray = new Ray(new Vector3(x, y, -4), new Vector3(0, 0, 1));
      scene.onPrePointerObservable.notifyObservers(info, type);
      return info.skipOnPointerObservable;
    };
  const { POINTERDOWN, POINTERMOVE, POINTERUP } = PointerEventTypes;
  return { down: sender(POINTERDOWN), move: sender(POINTERMOVE), up: sender(POINTERUP) };
}

export const setExtras = (node: TransformNode, extras: object) => (node.metadata = { gltf: { extras } });
export const setAttribute = (mesh: Mesh, name: string, values: number[]) =>
  mesh.setVerticesData(name, values, false, 1);
export const drawOnly = (mesh: Mesh, indexStart: number, indexCount: number) =>
  Object.assign(mesh.subMeshes[0], { indexStart, indexCount });
export function takeGeometry(mesh: Mesh, from: Mesh) {
  from.geometry!.applyToMesh(mesh);
  drawOnly(mesh, 0, from.getTotalIndices());
}
export const setPivot = (node: TransformNode, ...point: number[]) =>
  node.setPivotPoint(Vector3.FromArray(point));

/** A joint, as a glTF file's are: a node, which the bones of any skeletons follow. */
export function joint(name: string, parent: TransformNode, ...position: number[]) {
  const node = new TransformNode(name, parent.getScene());
  return Object.assign(node, {
    parent,
    position: Vector3.FromArray(position),
    rotationQuaternion: Quaternion.Identity(),
  });
}
export const turnJoint = (node: TransformNode, x: number, z: number) =>
  (node.rotationQuaternion = Quaternion.FromEulerAngles(x, 0, z));
export const rotationOf = (node: TransformNode) => node.rotationQuaternion!.clone();

/** Skins a mesh that stands in the world by a skeleton of its own. `owners` has an index in `joints` for each vertex. */
export function bindTo(mesh: Mesh, joints: TransformNode[], owners: number[]) {
  mesh.getEngine().getCaps().maxVertexUniformVectors = 1024;
  const skeleton = new Skeleton(mesh.name, mesh.name, mesh.getScene());
  const bones = new Map<unknown, Bone>();
  function boneOf(node: TransformNode | null): Bone | undefined {
    if (!node?.rotationQuaternion) return undefined;
    if (bones.has(node)) return bones.get(node);
    const local = Matrix.Compose(node.scaling, node.rotationQuaternion, node.position);
    const bone = new Bone(
      node.name,
      skeleton,
      boneOf(node.parent as TransformNode),
      local,
      null,
      null,
      joints.indexOf(node),
    );
    bone.linkTransformNode(node);
    return bones.set(node, bone).get(node);
  }
  joints.forEach(boneOf);
  mesh.setVerticesData(
    'matricesIndices',
    owners.flatMap((owner) => [owner, 0, 0, 0]),
  );
  mesh.setVerticesData(
    'matricesWeights',
    owners.flatMap(() => [1, 0, 0, 0]),
  );
  return Object.assign(mesh, { skeleton });
}

/** Whether the renderer moves the vertices after Billow has written them. */
export function isSkinnedByRenderer(mesh: Mesh) {
  return mesh.useBones && attribute(mesh, 'matricesIndices')[0] < mesh.skeleton!.bones.length;
}

/** Positions or normals in the mesh's own space, as its vertex shader gives them. */
export function shaded(mesh: Mesh, kind: 'position' | 'normal') {
  mesh.skeleton?.prepare(true);
  return kind === 'position' ? mesh.getPositionData(true)! : mesh.getNormalsData(true)!;
}

/** How far the renderer's own picking finds the mesh along a ray. */
export function pick(mesh: Mesh, from: Vector3, direction: Vector3) {
  const { hit, distance } = new Ray(from, direction).intersectsMesh(mesh);
  return hit ? distance : undefined;
}

/** Gives it a material whose vertex shader does not skin. */
export const setPlainShader = (mesh: Mesh) =>
  (mesh.material = new ShaderMaterial('plain', mesh.getScene(), {
    vertexSource: 'void main(){}',
    fragmentSource: 'void main(){}',
  }));

/** Adds a morph target, at full influence, that moves each vertex by its three of these numbers. */
export function morph(mesh: Mesh, offsets: number[]) {
  const target = new MorphTarget('morph', 1, mesh.getScene());
  target.setPositions(offsets.map((offset, i) => offset + attribute(mesh, 'position')[i]));
  const manager = new MorphTargetManager(mesh.getScene());
  manager.addTarget(target);
  mesh.morphTargetManager = manager;
}
