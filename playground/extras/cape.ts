/** A knight who sprints, spins and teleports, in a cape and a kilt that follow his skinned animation. */
import { CreateTorus } from '@babylonjs/core/Meshes/Builders/torusBuilder.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Body } from '../../src/index.js';
import type { SceneView, PlaygroundScene } from '../scene-view.js';
import { createKnight, type Knight } from './knight.js';
import { animate, placeAt, LOOP_DURATION } from './knight-animation.js';
import { CAPE, CAPE_DEF, createCape, createKilt, KILT_DEF } from './knight-clothes.js';

/** How fast the camera follows him, in 1/s. */
const CAMERA_PULL = 12;

function dress(sceneView: SceneView, knight: Knight): Record<'cape' | 'kilt', Body> {
  const { billow, materialCache } = sceneView;
  const [cape, kilt] = [createCape(knight), createKilt(knight)];
  cape.material = materialCache.get({ color: '#c8202f' });
  kilt.material = materialCache.get({
    pattern: 'tartan',
    colors: ['#1f4f9e', '#0f2247', '#1f8a70', '#f0b429'],
    repeat: [5, 1.5],
  });
  const bodies = { cape: billow.addCloth(cape, CAPE_DEF), kilt: billow.addCloth(kilt, KILT_DEF) };
  sceneView.registerBody('cape', bodies.cape, cape);
  sceneView.registerBody('kilt', bodies.kilt, kilt);
  return bodies;
}

function addCapsules({ billow }: SceneView, { mesh, hips, chest, head, arms, legs }: Knight): void {
  const capsule = { shape: 'capsule', friction: 0.1 } as const;
  for (const bone of legs.flatMap((leg) => leg.slice(0, 2))) billow.addCollider(mesh, { ...capsule, bone });
  const forCape = { ...capsule, mask: CAPE };
  for (const bone of [...arms.flatMap((arm) => arm.slice(0, 2)), ...legs.map((leg) => leg[2])])
    billow.addCollider(mesh, { ...forCape, bone });
  billow.addCollider(mesh, { ...forCape, bone: chest, to: head, radius: 0.14, height: 0.44 });
  billow.addCollider(mesh, { ...forCape, shape: 'sphere', bone: head, radius: 0.13 });
  // These keep the cape off the kilt, which it does not collide with.
  billow.addCollider(mesh, { ...forCape, bone: hips, to: chest, radius: 0.15 });
  for (const [bone] of legs) billow.addCollider(mesh, { ...forCape, bone, radius: 0.14, height: 0.5 });
}

function addPads({ scene, materialCache }: SceneView): void {
  for (const done of [0, 1]) {
    const ring = CreateTorus('pad', { diameter: 1.3, thickness: 0.05, tessellation: 48 }, scene);
    ring.position = placeAt(done);
    ring.material = materialCache.get({ color: '#19b8d9', glossy: true });
  }
}

export const capeScene: PlaygroundScene = {
  name: 'cape',
  title: 'Cape',
  hint: 'He sprints, spins and teleports. Change how much of it his clothes feel.',
  view: { center: [0, 0.95, 0], size: [3.2, 2.5], azimuth: -25, elevation: 12 },
  uprightView: { size: [2.4, 2.5] },
  weather: { speed: 1.4, heading: 170, turbulence: 0.4 },
  build: () => undefined,
  setUpView(sceneView) {
    const { billow, scene, stage, playground } = sceneView;
    const knight = createKnight(scene);
    Object.assign(knight.mesh, { isPickable: false, receiveShadows: true });
    knight.mesh.material = sceneView.materialCache.get({ color: '#ffffff', glossy: true });
    sceneView.shadows.addShadowCaster(knight.mesh, false);
    addCapsules(sceneView, knight);
    const garments = dress(sceneView, knight);
    addPads(sceneView);
    animate(knight, 0);
    billow.teleport(knight.mesh);

    const { camera } = playground.environment;
    const followed = Vector3.Zero();
    let time = 0;
    sceneView.onFrame(() => {
      const before = time;
      const frame = Math.min(0.1, scene.getEngine().getDeltaTime() / 1000);
      time = billow.paused ? Math.max(time, stage.simulation.time) : time + frame;
      animate(knight, time);
      if (Math.floor(time / LOOP_DURATION) > Math.floor(before / LOOP_DURATION)) billow.teleport(knight.mesh);
      const pan = knight.mesh.position.subtract(followed).multiplyByFloats(1, 0, 1);
      pan.scaleInPlace(1 - Math.exp(-CAMERA_PULL * (time - before)));
      followed.addInPlace(pan);
      camera.target.addInPlace(pan);
    });
    sceneView.onClose(() => camera.target.subtractInPlace(followed));

    for (const [name, body] of Object.entries(garments)) {
      stage.controls.push({
        type: 'number',
        key: `${name}Inertia`,
        label: `${name} inertia`,
        min: 0,
        max: 1,
        get: () => body.settings.inertia,
        set: (inertia) => body.set({ inertia }),
      });
    }
  },
};
