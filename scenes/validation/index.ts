/** Experiments with known answers. The tests run them, and `npm run validate` writes them into the manual. */
import { drapeCases } from './drape.js';
import { motionCases } from './motion.js';
import type { Case } from './rig.js';
import { solidCases } from './solids.js';
import { staticCases } from './statics.js';

export const validationCases: readonly Case[] = [
  ...motionCases,
  ...staticCases,
  ...solidCases,
  ...drapeCases,
];
