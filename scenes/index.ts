/** The demo scenes that need no renderer, by name. `openScene(scenes.flag)` builds one. */
import { audio } from './audio.js';
import { balloon } from './balloon.js';
import { camp } from './camp.js';
import { pinned2, pinned4, plane, selfCollision, sphere } from './classroom.js';
import { clay } from './clay.js';
import { pile, shapes } from './contact.js';
import { crowd } from './crowd.js';
import { fabrics } from './fabrics.js';
import { flag } from './flag.js';
import { goal } from './goal.js';
import { gusts } from './gusts.js';
import { rip } from './rip.js';
import { showcase } from './showcase.js';
import { jelly, pull } from './soft-bodies.js';
import { squish } from './squish.js';
import type { SceneDef } from './stage.js';
import { weave } from './weave.js';

export { openScene } from './stage.js';

const list = [
  showcase,
  flag,
  gusts,
  audio,
  fabrics,
  weave,
  rip,
  jelly,
  clay,
  squish,
  pull,
  balloon,
  pile,
  goal,
  camp,
  shapes,
  crowd,
  pinned2,
  pinned4,
  sphere,
  plane,
  selfCollision,
];

export const scenes: Readonly<Record<string, SceneDef>> = Object.fromEntries(
  list.map((def) => [def.name, def]),
);
