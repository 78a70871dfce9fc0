/** A 128 × 128 hanging sheet at hang's quality bar, counted in Jolt's ticks of the 64 × 64 one. */
import { workloads } from '../../scenes/workloads.js';
import { findSetting } from '../compare.js';
import { engine } from '../engines/billow.js';
import { describeSetting } from '../engines/engine.js';
import { type Figure, ratio } from '../figure.js';
import { library } from '../library.js';
import { TICKS } from '../quality.js';
import { sceneOf } from '../scene.js';
import { interleave } from '../timing.js';
import { startJolt } from './shared.js';

export async function measure(): Promise<Figure[]> {
  const scene = sceneOf(workloads.hang(library, 128));
  const setting = findSetting(engine, 'hang', scene);
  if (!setting) throw new Error('no setting meets the quality bar of hang');
  const [ours, jolt] = interleave([engine.start(scene, setting).tick, (await startJolt('hang')).tick], TICKS);
  return [ratio(`128 × 128 (${describeSetting(setting)}), in Jolt's hang ticks`, ours, jolt, { most: 3 })];
}
