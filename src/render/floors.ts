/** The planes and height fields that a drag may not pass. Nothing else would stop a pin, or a collider without a mass. */
import { rotated } from '../../components/math/quaternion.js';
import { dot, minus, plus, times, unit, type Triple } from '../../components/math/vector.js';
import type { Collider, ColliderDef } from '../types/collider.js';
import type { Simulation } from '../types/simulation.js';
import { quadrupleOf, tripleOf } from './pose.js';

export interface Floor {
  up: Triple;
  /** Whether a drag that meets it goes on along it, towards the viewer, and does not just press on it. */
  slides: boolean;
  /** How far this shift would take what is dragged into it, in m. */
  depthAt(shift: Triple): number;
}

/** Where a pointer's ray meets a floor is found to 1/2ⁿ of the ray's length: well within a pixel. */
const BISECTIONS = 20;

/** The ground's y in the field's own frame, or −Infinity beside it. */
function groundAt(
  { heights, points, size }: ColliderDef & { shape: 'heightfield' },
  x: number,
  z: number,
): number {
  const [u, v] = [x, z].map((along, k) => (along / size[k] + 0.5) * (points[k] - 1));
  if (!(u >= 0 && v >= 0 && u < points[0] - 1 && v < points[1] - 1)) return -Infinity;
  const [s, t] = [u % 1, v % 1];
  const at = (i: number, j: number): number => heights[(Math.floor(v) + j) * points[0] + Math.floor(u) + i];
  return s + t < 1
    ? (1 - s - t) * at(0, 0) + s * at(1, 0) + t * at(0, 1)
    : (s + t - 1) * at(1, 1) + (1 - t) * at(1, 0) + (1 - s) * at(0, 1);
}

/** A floor that all the points are under already is none. */
function floorOf(collider: Collider, points: Triple[], slides: boolean): Floor | undefined {
  const { settings } = collider;
  if (settings.mask === 0 || (settings.shape !== 'plane' && settings.shape !== 'heightfield'))
    return undefined;
  const turned = (axis: Triple): Triple => unit(rotated(axis, quadrupleOf(collider.rotation)));
  const up = turned(settings.shape === 'plane' ? (settings.normal as Triple) : [0, 1, 0]);
  const axes = [turned([1, 0, 0]), up, turned([0, 0, 1])];
  const inFrame = (vector: Triple): number[] => axes.map((axis) => dot(vector, axis));
  const locals = points.map((point) => inFrame(minus(point, tripleOf(collider.position))));
  const depthsAt = (shift: Triple): number[] => {
    const [dx, dy, dz] = inFrame(shift);
    return locals.map(
      ([x, y, z]) => (settings.shape === 'plane' ? 0 : groundAt(settings as never, x + dx, z + dz)) - y - dy,
    );
  };
  const greatest = (depths: number[]): number => depths.reduce((a, b) => Math.max(a, b));
  const first = depthsAt([0, 0, 0]);
  if (!first.some((depth) => depth < 0)) return undefined;
  const allowed = Math.max(0, greatest(first));
  return { up, slides, depthAt: (shift) => greatest(depthsAt(shift)) - allowed };
}

/** `points` are those of what is dragged, in the world. */
export function floorsUnder(simulation: Simulation, points: Triple[], slides: boolean): Floor[] {
  return simulation.colliders.flatMap((collider) => floorOf(collider, points, slides) ?? []);
}

/** The shift that keeps a drag above its floors. `eye` is the shift that would take it to where the pointer's ray starts. */
export function keepAbove(floors: Floor[], eye: Triple, wanted: Triple): Triple {
  return floors.reduce((shift, { up, slides, depthAt }) => {
    const depth = depthAt(shift);
    if (!(depth > 0)) return shift;
    if (!slides || depthAt(eye) >= 0) return plus(shift, times(up, depth));
    let [above, below] = [eye, shift];
    for (let i = 0; i < BISECTIONS; i++) {
      const middle = times(plus(above, below), 0.5);
      if (depthAt(middle) > 0) below = middle;
      else above = middle;
    }
    return above;
  }, wanted);
}
