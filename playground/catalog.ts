/** The scenes in the menu, in order. The first is the one that the page opens on. */
import { scenes } from '../scenes/index.js';
import type { PlaygroundScene } from './scene-view.js';
import { audioScene } from './extras/audio.js';
import { bridgeScene } from './extras/bridge/index.js';
import { capeScene } from './extras/cape.js';
import { modelScene } from './extras/model.js';
import { paradeScene } from './extras/parade.js';
import { squishScene } from './extras/squish.js';

export const catalog: readonly PlaygroundScene[] = [
  scenes.showcase,
  bridgeScene,
  scenes.flag,
  scenes.gusts,
  audioScene,
  capeScene,
  paradeScene,
  scenes.fabrics,
  scenes.weave,
  scenes.rip,
  scenes.jelly,
  scenes.clay,
  squishScene,
  scenes.pull,
  scenes.balloon,
  scenes.pile,
  scenes.goal,
  scenes.camp,
  scenes.shapes,
  modelScene,
  scenes.crowd,
  scenes.pinned2,
  scenes.pinned4,
  scenes.sphere,
  scenes.plane,
  scenes['self-collision'],
];
