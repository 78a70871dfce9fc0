/** The gauntlet's scenes, seen by a camera that comes and goes, so that a level of detail keeps changing each body's substeps. */
import { inside } from '../../src/handles/handle.js';
import { Dice } from './dice.js';
import { laws } from './laws/index.js';
import type { Law } from './scene.js';

/** It only moves the camera. It has dice of its own, so a seed's scene is the same as without it. */
const camera: Law = (scene) => {
  const dice = new Dice(scene.tickRate);
  const targets = new Map<unknown, number>();
  return () => {
    for (const body of scene.simulation.bodies) {
      const [{ tables }, { slot }] = (body as any)[inside]('afar');
      if (!targets.has(body) || (!scene.leftAlone && dice.chance(1 / scene.tickRate)))
        targets.set(body, dice.pick([0, 0.5, 1, 1]));
      const gap = targets.get(body)! - tables.Body.coarseness[slot];
      tables.Body.coarseness[slot] += Math.sign(gap) * Math.min(Math.abs(gap), 1 / scene.tickRate);
    }
    return undefined;
  };
};

export const fromAfar: Record<string, Law> = { ...laws, camera };
