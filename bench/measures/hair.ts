/** 24 strands of 5 joints on a running character with five colliders, through the three.js binding, beside three-vrm's own. */
import {
  VRMSpringBoneCollider,
  VRMSpringBoneColliderShapeSphere,
  VRMSpringBoneJoint,
  VRMSpringBoneManager,
} from '@pixiv/three-vrm';
import { Bone, Group, Scene, Vector3, type Object3D } from 'three';
import { enableBillow } from '../../dist/src/three/index.js';
import { type Figure, ratio } from '../figure.js';
import { interleave, repeat } from '../timing.js';

const [STRANDS, JOINTS] = [24, 5];
/** In s, and in m. */
const [FRAME, BONE, HAIR_RADIUS] = [1 / 60, 0.07, 0.02];
/** A frame is too short for the clock, so each timed call runs this many. */
const FRAMES = 20;

function bonesFrom(parent: Object3D, first: Vector3, step: Vector3, count: number): Bone[] {
  return Array.from({ length: count }, (_, i) => {
    const bone = new Bone();
    bone.position.copy(i > 0 ? step : first);
    parent.add(bone);
    return (parent = bone);
  });
}

/** three-vrm's types are those of an older three.js. */
const asNode = (collider: VRMSpringBoneCollider): Object3D => collider as unknown as Object3D;

interface Character {
  scene: Scene;
  root: Group;
  strands: Bone[][];
  colliders: VRMSpringBoneCollider[];
}

/** The hair hangs round the back and sides of the head, and lies on the shoulders. Each of its joints turns, the last by a tip. */
function createCharacter(): Character {
  const [scene, root] = [new Scene(), new Group()];
  const [, , chest, neck, head] = bonesFrom(root, new Vector3(0, 1, 0), new Vector3(0, 0.15, 0), 5);
  const strands = Array.from({ length: STRANDS }, (_, i) => {
    const out = new Vector3().setFromCylindricalCoords(1, 0.8 + (4.7 * i) / STRANDS, 0);
    const step = out.clone().multiplyScalar(0.005).setY(-BONE);
    return bonesFrom(head, out.multiplyScalar(0.12).setY(0.05), step, JOINTS);
  });
  const balls: [Bone, x: number, radius: number][] = [
    [head, 0, 0.1],
    [neck, 0, 0.05],
    [chest, 0, 0.1],
    [chest, 0.15, 0.06],
    [chest, -0.15, 0.06],
  ];
  const colliders = balls.map(([bone, x, radius]) => {
    const collider = new VRMSpringBoneCollider(new VRMSpringBoneColliderShapeSphere({ radius }));
    bone.add(asNode(collider).translateX(x));
    return collider;
  });
  scene.add(root).updateMatrixWorld();
  return { scene, root, strands, colliders };
}

function springsOf({ strands, colliders }: Character): VRMSpringBoneManager {
  const manager = new VRMSpringBoneManager();
  for (const bones of strands)
    bones.forEach((bone, i) =>
      manager.addJoint(
        new VRMSpringBoneJoint(bone, bones[i + 1] ?? null, { hitRadius: HAIR_RADIUS }, [{ colliders }]),
      ),
    );
  manager.setInitState();
  return manager;
}

/** He runs round a ring at 3 m/s, and bobs. */
function running(dress: (character: Character) => () => void): () => void {
  const character = createCharacter();
  const update = dress(character);
  let time = 0;
  return () =>
    repeat(FRAMES, () => {
      time += FRAME;
      character.root.position.setFromCylindricalCoords(3, time, 0.04 * Math.sin(16 * time));
      character.root.rotation.y = time + Math.PI / 2;
      update();
    });
}

export function measure(): Figure[] {
  const works = [
    running((character) => {
      const manager = springsOf(character);
      return () => manager.update(FRAME);
    }),
    running((character) => {
      const [billow, manager] = [enableBillow(character.scene), springsOf(character)];
      const vrm = { scene: character.root, springBoneManager: manager, update: () => manager.update(FRAME) };
      billow.addVrm(vrm);
      return () => (vrm.update(), billow.update(FRAME));
    }),
    running(({ scene, strands, colliders }) => {
      const billow = enableBillow(scene);
      for (const node of colliders)
        billow.addCollider(asNode(node), {
          shape: 'sphere',
          radius: (node.shape as VRMSpringBoneColliderShapeSphere).radius,
        });
      billow.addBoneChains(
        strands.map(([root]) => root),
        { tip: BONE, radius: HAIR_RADIUS },
      );
      return () => billow.update(FRAME);
    }),
  ];
  interleave(works, 200);
  const [own, vrm, chains] = interleave(works, 200).map((time) => time / FRAMES);
  return [
    ratio("24 strands of hair: `addBoneChains`, over three-vrm's spring bones", chains, own, { most: 2 }),
    ratio('The same, by `addVrm`', vrm, own, { most: 2 }),
  ];
}
