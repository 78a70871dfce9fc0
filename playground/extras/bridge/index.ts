/** Havok's crates and a heavy ball on a plank bridge, and a crane whose winch lifts a cargo net. */
import { along } from '../../../scenes/maths.js';
import type { PlaygroundScene } from '../../scene-view.js';
import { showCrane } from './crane-view.js';
import { Crane } from './crane.js';
import type { Rigging } from './havok.js';
import { HOOK } from './layout.js';
import { addBridge, addCargoNet } from './rigging.js';
import { showRiver } from './river.js';

export const bridgeScene: PlaygroundScene<Rigging> = {
  name: 'bridge',
  title: 'Bridge and crane',
  hint: 'Drag the ball and the crates, which are Havok’s. The arrow keys work the crane.',
  view: { center: [0.2, 2.3, -0.6], size: [11.4, 6.7], azimuth: 13, elevation: 14 },
  uprightView: { center: [0.9, 2.3, -0.3], size: [7, 6.5], azimuth: 45 },
  ground: '#8fba68',
  build(stage) {
    const crane = new Crane(stage);
    const slings = addCargoNet(stage, along(crane.hook, [0, -2 * HOOK.radius, 0]));
    return { crane, slings, decks: addBridge(stage) };
  },
  setUpView(sceneView, rigging) {
    showRiver(sceneView);
    showCrane(sceneView, rigging.crane);
    sceneView.waitFor(import('./havok.js').then(({ addRigidBodies }) => addRigidBodies(sceneView, rigging)));
  },
};
