/** The planes that a drag may not pass. Nothing else would stop it: a dragged collider or pin never yields. */
import { rotated } from '../../components/math/quaternion.js';
import { dot, minus, unit, type Triple } from '../../components/math/vector.js';
import type { Simulation } from '../types/simulation.js';
import { quadrupleOf, tripleOf } from './pose.js';

export interface Floor {
  normal: Triple;
  /** How far the drag may go against the normal, in m. */
  clearance: number;
}

/** `points` are those of what is dragged, in the world. A plane with all of them behind it is not its floor. */
export function floorsUnder(simulation: Simulation, points: Triple[]): Floor[] {
  return simulation.colliders.flatMap(({ settings, position, rotation }) => {
    if (settings.shape !== 'plane' || settings.mask === 0) return [];
    const normal = unit(rotated(settings.normal as Triple, quadrupleOf(rotation)));
    const heights = points.map((point) => dot(minus(point, tripleOf(position)), normal));
    if (!heights.some((height) => height > 0)) return [];
    return [
      {
        normal,
        clearance: Math.max(
          0,
          heights.reduce((least, height) => Math.min(least, height)),
        ),
      },
    ];
  });
}
