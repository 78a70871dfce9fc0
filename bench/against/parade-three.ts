/** The knights of `parade.ts` in a three.js scene. They are modelled and animated in Babylon, and copied. */
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Scene } from '@babylonjs/core/scene.js';
import * as THREE from 'three';
import { createKnight, type Knight } from '../../playground/extras/knight.js';
import { LOOP_DURATION } from '../../playground/extras/knight-animation.js';
import { createCape, createKilt } from '../../playground/extras/knight-clothes.js';
import type * as Binding from '../../src/three/index.js';
import { march, type Parade, type Wearer } from './parade.js';

const KINDS = { position: 3, normal: 3, uv: 2, skinIndex: 4, skinWeight: 4 };
const BABYLON_KINDS: Record<string, string> = { skinIndex: 'matricesIndices', skinWeight: 'matricesWeights' };

function copyMesh(source: Knight['mesh'], skeleton: THREE.Skeleton, parent: THREE.Object3D): THREE.Mesh {
  const geometry = new THREE.BufferGeometry().setIndex(Array.from(source.getIndices()!).reverse());
  for (const [kind, size] of Object.entries(KINDS)) {
    const data = source.getVerticesData(BABYLON_KINDS[kind] ?? kind)!;
    geometry.setAttribute(kind, new THREE.Float32BufferAttribute(data, size));
  }
  const mesh = new THREE.SkinnedMesh(geometry);
  parent.add(mesh);
  mesh.bind(skeleton, new THREE.Matrix4());
  return mesh;
}

function copyKnight(model: Knight, root: THREE.Object3D): { wearer: Wearer; skeleton: THREE.Skeleton } {
  const sources = model.mesh.skeleton!.bones;
  const bones = sources.map(() => new THREE.Bone());
  const copyOf = (bone: Knight['hips'] | null): THREE.Object3D => bones[sources.indexOf(bone!)] ?? root;
  for (const bone of sources) {
    copyOf(bone).position.copy(bone.position);
    copyOf(bone.getParent()).add(copyOf(bone));
  }
  root.updateMatrixWorld();
  const skeleton = new THREE.Skeleton(bones);
  const wearer = {
    mesh: copyMesh(model.mesh, skeleton, root),
    hips: copyOf(model.hips),
    chest: copyOf(model.chest),
    head: copyOf(model.head),
    arms: model.arms.map((arm) => arm.map(copyOf)),
    legs: model.legs.map((leg) => leg.map(copyOf)),
    cape: (cells?: [number, number]) => copyMesh(createCape(model, cells), skeleton, root),
    kilt: () => copyMesh(createKilt(model), skeleton, root),
  };
  return { wearer: wearer as unknown as Wearer, skeleton };
}

export const threeParade: Parade = async (entry, count, dress, looksAway) => {
  const [scene, camera] = [new THREE.Scene(), new THREE.PerspectiveCamera(46, 2, 1, 1e4)];
  camera.position.set(10 * count, 2, -40 * count);
  camera.lookAt(10 * count, 0, looksAway ? -80 * count : 0);
  const billow = (entry as unknown as typeof Binding).enableBillow(scene);
  const model = createKnight(new Scene(new NullEngine()));
  const knights = Array.from({ length: count }, () => {
    const root = new THREE.Group();
    scene.add(root);
    return { root, ...copyKnight(model, root) };
  });
  for (const { wearer } of knights) await dress(billow as never, wearer);
  // Played from a recording, as a clip is.
  const clip = Array.from({ length: 60 * LOOP_DURATION }, (_, step) => {
    march(model, 0, 1, step);
    const { position, rotation, skeleton } = model.mesh;
    const turns = [rotation.toQuaternion(), ...skeleton!.bones.map((bone) => bone.rotationQuaternion)];
    return { position: position.asArray(), turns: turns.flatMap((turn) => turn.asArray()) };
  });
  let frame = 0;
  return () => {
    knights.forEach(({ root, skeleton }, i) => {
      const step = (frame + Math.round((i * clip.length) / count)) % clip.length;
      const { position, turns } = clip[step];
      root.position.fromArray(position).x += 20 * i;
      root.quaternion.fromArray(turns);
      skeleton.bones.forEach((bone, joint) => bone.quaternion.fromArray(turns, 4 * joint + 4));
      if (frame === 0 || step === 0) billow.teleport(root);
    });
    frame++;
    billow.update(1 / 60, camera);
    // What a renderer does before it draws.
    scene.updateMatrixWorld();
  };
};
