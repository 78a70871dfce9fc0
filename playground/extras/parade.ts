/** Fifty dressed knights. Far clothes take fewer substeps, and those that are out of sight are not simulated. */
import type { PlaygroundScene, SceneView } from '../scene-view.js';
import { createKnight, type Knight } from './knight.js';
import { createClothes, dress, KNIGHTS, LEVELS, place, VIEW } from './knight-parade.js';

const COLORS = ['#c8202f', '#1f4f9e', '#1f8a70', '#f0b429', '#7a3fa0'];

function show(sceneView: SceneView, knight: Knight, index: number): void {
  const { billow, materialCache, shadows } = sceneView;
  const { mesh } = knight;
  const [cape, kilt] = createClothes(knight);
  mesh.material = materialCache.get({ color: '#ffffff', glossy: true });
  cape.material = materialCache.get({ color: COLORS[index % COLORS.length] });
  kilt.material = materialCache.get({ color: COLORS[(index + 2) % COLORS.length] });
  for (const part of [mesh, kilt]) shadows.addShadowCaster(Object.assign(part, { isPickable: false }), false);
  sceneView.registerBody(`cape${index + 1}`, dress(billow, knight, [cape, kilt], LEVELS), cape);
}

export const paradeScene: PlaygroundScene = {
  name: 'parade',
  title: 'Parade',
  hint: 'Fifty knights. Far capes take fewer substeps. Far kilts, and clothes out of sight, are not simulated.',
  view: VIEW,
  weather: { speed: 1.4, heading: 170, turbulence: 0.4 },
  build: () => undefined,
  setUpView(sceneView) {
    const { billow, scene, stage } = sceneView;
    const knights = Array.from({ length: KNIGHTS }, () => createKnight(scene));
    knights.forEach((knight, index) => {
      show(sceneView, knight, index);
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
