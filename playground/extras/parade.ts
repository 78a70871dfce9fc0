/** Fifty dressed knights who run round a track. Only the clothes that are near the camera, and seen, are simulated. */
import type { PlaygroundScene, SceneView } from '../scene-view.js';
import { createKnight, type Knight } from './knight.js';
import { stride } from './knight-animation.js';
import { CAPE_DEF, createCape, createKilt, KILT_DEF } from './knight-clothes.js';

const [KNIGHTS, FILES] = [50, 2];
/** The track's inner radius and the gap between files, in m; and the knights' speed, in m/s. */
const [RADIUS, GAP, SPEED] = [9, 1.3, 3];
const COLORS = ['#c8202f', '#1f4f9e', '#1f8a70', '#f0b429', '#7a3fa0'];
const LOD = { distance: 9, offScreen: true };

function dress(sceneView: SceneView, knight: Knight, index: number): void {
  const { billow, materialCache, shadows } = sceneView;
  const { mesh, hips, chest, legs } = knight;
  const [cape, kilt] = [createCape(knight, [12, 14]), createKilt(knight, [20, 5])];
  mesh.material = materialCache.get({ color: '#ffffff', glossy: true });
  cape.material = materialCache.get({ color: COLORS[index % COLORS.length] });
  kilt.material = materialCache.get({ color: COLORS[(index + 2) % COLORS.length] });
  for (const part of [mesh, kilt]) shadows.addShadowCaster(Object.assign(part, { isPickable: false }), false);
  billow.addCapsules(mesh, {
    bones: [hips, chest, ...legs.flatMap((leg) => leg.slice(0, 2))],
    friction: 0.1,
  });
  sceneView.registerBody(`cape${index + 1}`, billow.addCloth(cape, { ...CAPE_DEF, lod: LOD }), cape);
  billow.addCloth(kilt, { ...KILT_DEF, lod: LOD });
}

function place(knight: Knight, index: number, time: number): void {
  const angle = (2 * Math.PI * (index - (index % FILES))) / KNIGHTS + (SPEED * time) / RADIUS;
  const radius = RADIUS + GAP * (index % FILES);
  knight.mesh.position.set(radius * Math.sin(angle), 0, RADIUS - radius * Math.cos(angle));
  knight.mesh.rotation.y = Math.PI / 2 - angle;
  stride(knight, 9 * time + index, 0.6);
}

export const paradeScene: PlaygroundScene = {
  name: 'parade',
  title: 'Parade',
  hint: 'Fifty knights. Clothes that are far away or out of sight fade to their skin, and are not simulated.',
  view: { center: [0, 1.2, 0], size: [8, 4.5], azimuth: -25, elevation: 14 },
  weather: { speed: 1.4, heading: 170, turbulence: 0.4 },
  build: () => undefined,
  setUpView(sceneView) {
    const { billow, scene, stage } = sceneView;
    const knights = Array.from({ length: KNIGHTS }, () => createKnight(scene));
    knights.forEach((knight, index) => {
      dress(sceneView, knight, index);
      place(knight, index, 0);
      billow.teleport(knight.mesh);
    });
    let time = 0;
    sceneView.onFrame(() => {
      const frame = Math.min(0.1, scene.getEngine().getDeltaTime() / 1000);
      time = billow.paused ? Math.max(time, stage.simulation.time) : time + frame;
      knights.forEach((knight, index) => place(knight, index, time));
    });
  },
};
