import {
  VRMSpringBoneCollider,
  VRMSpringBoneColliderShapeCapsule,
  VRMSpringBoneColliderShapePlane,
  VRMSpringBoneColliderShapeSphere,
  VRMSpringBoneJoint,
  VRMSpringBoneManager,
} from '@pixiv/three-vrm';
import * as THREE from 'three';
import { expect, it } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { placeOf, strand } from '../binding/figure.js';
import { farthest, isResting } from '../binding/stage.js';
import { joint, stage } from './kit.js';

/** A braid that droops onto a shoulder, a stiff lock that stands up, and a fringe that passes through the shoulder's collider. */
function avatar(scene: THREE.Scene, hasCenter = false) {
  const root = new THREE.Group();
  const head = joint('Head', root, 0, 1.5, 0);
  const colliders = [
    new VRMSpringBoneColliderShapeSphere({ radius: 0.1 }),
    new VRMSpringBoneColliderShapeCapsule({
      radius: 0.05,
      offset: new THREE.Vector3(0.25, -0.15, -0.3),
      tail: new THREE.Vector3(0.25, -0.15, 0.3),
    }),
  ].map((shape) => new VRMSpringBoneCollider(shape));
  head.add(...colliders);
  const strands = [
    strand(head, [0.12, 0, 0], [0.06, 0, 0], 4),
    strand(head, [0, 0.12, 0], [0, 0.08, 0], 2),
    strand(head, [0.25, 0, 0.1], [0, -0.07, 0], 3),
  ];
  const settings = [
    { stiffness: 0.5, gravityPower: 0.4, dragForce: 0.4, hitRadius: 0.03 },
    { stiffness: 3, dragForce: 0.3 },
    { stiffness: 1.5, dragForce: 0.5, hitRadius: 0.02 },
  ];
  const springBoneManager = new VRMSpringBoneManager();
  strands.forEach((bones, i) =>
    bones.forEach((bone, k) => {
      const spring = new VRMSpringBoneJoint(
        bone,
        bones[k + 1] ?? null,
        settings[i],
        i === 0 ? [{ colliders }] : [],
      );
      spring.center = hasCenter ? root : null;
      springBoneManager.addJoint(spring);
    }),
  );
  scene.add(root).updateMatrixWorld();
  springBoneManager.setInitState();
  const places = () => strands.flat().map(placeOf);
  return {
    scene: root,
    springBoneManager,
    update: (seconds: number) => springBoneManager.update(seconds),
    places,
    strands,
  };
}

it.each([false, true])('an avatar moves much as it did in three-vrm, with a centre: %s', (hasCenter) => {
  const { scene, billow, frames } = stage();
  const [own, taken] = [avatar(new THREE.Scene(), hasCenter), avatar(scene, hasCenter)];
  const posed = own.places();
  const { bodies, colliders } = billow.addVrm(taken);
  expect([bodies.length, colliders.length]).toEqual([1, 2]);
  const walk = (count: number, speed: number) =>
    frames(count, 1 / 60, () => {
      for (const vrm of [own, taken]) {
        vrm.scene.position.z += speed / 60;
        vrm.scene.updateMatrixWorld();
        vrm.update(1 / 60);
      }
    });
  walk(120, 0);
  expect(farthest(own.places(), posed)).toBeGreaterThan(0.08);
  expect(farthest(taken.places(), own.places())).toBeLessThan(0.005);
  walk(60, 1.5);
  expect(farthest(taken.places(), own.places())).toBeLessThan(0.005);
});

it.each([false, true])(
  'a far avatar rests its colliders until it fades in, with a centre: %s',
  (hasCenter) => {
    const { scene, billow, camera, frames } = stage();
    const [near, far] = [undefined, { distance: 30 }].map((lod, i) => {
      const vrm = avatar(scene, hasCenter);
      vrm.scene.position.x = 10 * i;
      return { ...vrm, ...billow.addVrm(vrm, { lod }) };
    });
    const walk = (count: number) =>
      frames(count, 1 / 60, () => [near, far].forEach(({ scene }) => (scene.position.z += 0.02)));
    camera.position.z = -50;
    walk(30);
    expect(far.colliders.map(isResting)).toEqual([true, true]);
    camera.position.z = -4;
    walk(120);
    expect(
      farthest(
        far.places().map((place) => place.subtractFromFloats(10, 0, 0)),
        near.places(),
      ),
    ).toBeLessThan(0.005);
  },
);

const vector = (...parts: number[]) => new THREE.Vector3(...parts);
const offset = vector(0.1, 0, 0);

it.each([
  [
    'the inside of a sphere',
    new VRMSpringBoneColliderShapeSphere({ radius: 0.22, offset: vector(0.2, 0.1, 0), inside: true }),
  ],
  [
    'the inside of a capsule',
    new VRMSpringBoneColliderShapeCapsule({ radius: 0.08, offset, tail: vector(0.5, 0, 0), inside: true }),
  ],
  ['a plane', new VRMSpringBoneColliderShapePlane({ offset: vector(0, -0.06, 0), normal: vector(0, 1, 0) })],
])('%s holds a braid of version 1.0 up as in three-vrm, whatever its mask', (_, shape) => {
  const { scene, billow, simulation, frames } = stage();
  const [free, own, taken] = [new THREE.Scene(), new THREE.Scene(), scene].map((parent, i) => {
    const root = new THREE.Group();
    const head = joint('Head', root, 0, 0, 0);
    const collider = new VRMSpringBoneCollider(shape);
    head.add(collider);
    // In 1.0, the last joint only ends the chain.
    const bones = strand(head, [0.1, 0, 0], [0.07, 0, 0], 4);
    const springBoneManager = new VRMSpringBoneManager();
    const settings = { stiffness: 0.2, gravityPower: 0.5, hitRadius: 0.02 };
    for (const k of [0, 1, 2])
      springBoneManager.addJoint(
        new VRMSpringBoneJoint(bones[k], bones[k + 1], settings, i ? [{ colliders: [collider] }] : []),
      );
    parent.add(root).updateMatrixWorld();
    springBoneManager.setInitState();
    const update = (seconds: number) => springBoneManager.update(seconds);
    return { scene: root, springBoneManager, update, places: () => bones.map(placeOf) };
  });
  const [body] = billow.addVrm(taken, { mask: 0 }).bodies;
  frames(180, 1 / 60, () => [free, own, taken].forEach((vrm) => vrm.update(1 / 60)));
  expect(farthest(own.places(), free.places())).toBeGreaterThan(0.05);
  expect(farthest(taken.places(), own.places())).toBeLessThan(0.01);

  const other = createSimulation();
  for (const each of [other, simulation]) each.restore(simulation.snapshot());
  for (const each of [other, simulation]) {
    each.addWind({ velocity: [0, -5, 0] });
    for (let tick = 0; tick < 20; tick++) each.step();
  }
  expect(other.bodies[0].positions()).toEqual(body.positions());
});

it('it takes wind and meets the world, and three-vrm has it back afterwards', () => {
  const { scene, billow, simulation, frames, sheet } = stage();
  const vrm = avatar(scene);
  const [, lock, fringe] = vrm.strands;
  const model = billow.addVrm(vrm);
  expect(() => billow.addVrm(vrm)).toThrow('has not been added already');
  expect(() => billow.addVrm({} as any)).toThrow('vrm must be a three-vrm VRM');
  const play = (count: number) => frames(count, 1 / 60, () => vrm.update(1 / 60));
  const wind = simulation.addWind({ velocity: [0, 0, 8], turbulence: 0 });
  play(30);
  expect(placeOf(lock[1]).z).toBeGreaterThan(0.01);
  wind.remove();
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.05, position: [0.25, 1.36, 0] });
  frames(60, 1 / 60, (frame) => ball.moveTo([0.25, 1.36, Math.min(0.09, frame / 300)]));
  expect(placeOf(fringe[2]).subtractFromFloats(0.25, 1.36, 0.09).length()).toBeGreaterThan(0.055);
  // Its colliders are for its hair alone.
  const cloth = billow.addCloth(sheet(4).translateY(1.75).translateX(-0.55));
  play(40);
  expect(cloth.drawnBounds().max.y).toBeLessThan(1.4);
  model.remove();
  const before = placeOf(vrm.strands[0][3]);
  play(30);
  expect(placeOf(vrm.strands[0][3]).y).toBeLessThan(before.y - 0.05);
});
