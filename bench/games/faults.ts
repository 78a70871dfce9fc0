/** What an engine gets wrong in a game, measured from positions by the same code for every engine. */
import { rotated } from '../../components/math/quaternion.js';
import type { Triple } from '../../components/math/vector.js';
import type { ColliderDef } from '../../src/index.js';
import { countCrossings, pierces } from '../crossings.js';
import { short } from '../figure.js';
import { distance, tripleOf } from '../geometry.js';
import { type SceneBody, TICK } from '../scene.js';
import type { Play } from './billow.js';
import { type Game, type Pose, ticksOf } from './scenes.js';

export interface Faults {
  /** The stretch of cloth's structural springs: the mean, and the worst of any one. */
  stretch: number;
  worstStretch: number;
  /** The deepest that any point of an edge is inside a collider, in m. */
  depth: number;
  /** At the end, how many springs pierce a triangle of another body. */
  crossings: number;
  /** Whether the fast collider went through the cloth. */
  tunnelled: boolean;
}

/** Depth is taken at so many points an edge. */
const SAMPLES = 8;

/** Negative inside. `point` is in the collider's frame. */
function signedDistance(def: ColliderDef, point: Triple): number {
  const [x, y, z] = point;
  const outside = (...gaps: number[]): number =>
    Math.min(0, Math.max(...gaps)) + Math.hypot(...gaps.map((gap) => Math.max(0, gap)));
  switch (def.shape) {
    case 'plane':
      return tripleOf(def.normal ?? [0, 1, 0]).reduce((sum, part, axis) => sum + part * point[axis], 0);
    case 'sphere':
      return Math.hypot(x, y, z) - def.radius;
    case 'capsule':
      return Math.hypot(x, Math.max(0, Math.abs(y) - def.height / 2 + def.radius), z) - def.radius;
    case 'cylinder':
      return outside(Math.hypot(x, z) - def.radius, Math.abs(y) - def.height / 2);
    case 'box':
      return outside(...tripleOf(def.size).map((side, axis) => Math.abs(point[axis]) - side / 2));
    default:
      throw new Error(`no distance to a ${def.shape} is defined`);
  }
}

/** How far the farthest particle is from the first, in m. */
function reachOf(points: Float32Array): number {
  let reach = 0;
  for (let particle = 1; 3 * particle < points.length; particle++)
    reach = Math.max(reach, distance(points, 0, particle));
  return reach;
}

function depthIn(
  def: ColliderDef,
  pose: Pose,
  { triangles }: SceneBody,
  points: Float32Array,
  reach: number,
): number {
  const { position, rotation = [0, 0, 0, 1] } = pose;
  const distanceAt = (a: number, b: number, fraction: number): number => {
    const at = (axis: number): number =>
      points[3 * a + axis] * (1 - fraction) + points[3 * b + axis] * fraction - position[axis];
    return signedDistance(def, rotated([at(0), at(1), at(2)], rotation, -1));
  };
  if (distanceAt(0, 0, 0) > reach) return 0;
  const gaps = new Float64Array(points.length / 3).map((_, particle) => distanceAt(particle, particle, 0));
  let depth = 0;
  for (const corners of triangles) {
    for (let side = 0; side < 3; side++) {
      const a = corners[side];
      const b = corners[(side + 1) % 3];
      // A distance changes no faster than the point moves, so no point of the edge is deeper than this.
      if ((distance(points, a, b) - gaps[a] - gaps[b]) / 2 <= depth) continue;
      for (let sample = 0; sample < SAMPLES; sample++)
        depth = Math.max(depth, -distanceAt(a, b, sample / SAMPLES));
    }
  }
  return depth;
}

/** All the crossings of the bodies taken as one, less those within each. */
function crossingsBetween(bodies: SceneBody[], positions: Float32Array[]): number {
  const whole: Pick<SceneBody, 'springs' | 'triangles'> = { springs: [], triangles: [] };
  let first = 0;
  let within = 0;
  bodies.forEach((body, index) => {
    for (const [a, b, c] of body.triangles) whole.triangles.push([first + a, first + b, first + c]);
    for (const { ends, ...spring } of body.springs)
      whole.springs.push({ ...spring, ends: [first + ends[0], first + ends[1]] });
    first += positions[index].length / 3;
    within += countCrossings(body, positions[index]);
  });
  return countCrossings(whole, Float32Array.from(positions.flatMap((points) => [...points]))) - within;
}

/** Whether the line between two points passes from one side of the cloth to the other. */
function passesThrough({ triangles }: SceneBody, points: Float32Array, from: Triple, to: Triple): boolean {
  const all = Float32Array.from([...points, ...from, ...to]);
  const count = points.length / 3;
  return triangles.filter((triangle) => pierces(all, [count, count + 1], triangle)).length % 2 === 1;
}

/** Plays the game to its end, and looks at every tick. A collider with a mass is taken to stay where it starts. */
export function measureFaults(game: Game, bodies: SceneBody[], play: Play): Faults {
  const faults: Faults = { stretch: 0, worstStretch: 0, depth: 0, crossings: 0, tunnelled: false };
  const { impact } = game;
  let springCount = 0;
  for (let tick = 1; tick <= ticksOf(game); tick++) {
    play.tick();
    const isImpact = impact !== undefined && tick === Math.round(impact.time / TICK);
    const poses = game.colliders.map(
      ({ def, path }) => path?.(tick * TICK) ?? { position: tripleOf(def.position ?? [0, 0, 0]) },
    );
    play.positions().forEach((points, index) => {
      const body = bodies[index];
      if (isImpact)
        faults.tunnelled ||= passesThrough(
          body,
          points,
          impact.path(0).position,
          impact.path(impact.time).position,
        );
      const reach = reachOf(points);
      game.colliders.forEach(({ def }, collider) => {
        faults.depth = Math.max(faults.depth, depthIn(def, poses[collider], body, points, reach));
      });
      for (const { ends, family } of game.solids ? [] : body.springs) {
        if (family !== 'structural') continue;
        const stretch = Math.max(0, distance(points, ...ends) / distance(body.positions, ...ends) - 1);
        faults.stretch += (stretch - faults.stretch) / ++springCount;
        faults.worstStretch = Math.max(faults.worstStretch, stretch);
      }
    });
  }
  if (bodies.length > 1) faults.crossings = crossingsBetween(bodies, play.positions());
  return faults;
}

export function describeFaults({ stretch, worstStretch, depth, crossings, tunnelled }: Faults): string {
  const percent = (share: number): string => `${short(Number((100 * share).toFixed(2)))}%`;
  const found = [
    tunnelled && 'the ball passes through',
    worstStretch >= 1e-3 && `stretch ${percent(stretch)}, at worst ${percent(worstStretch)}`,
    depth >= 1e-4 && `${short(Number((1000 * depth).toFixed(1)))} mm inside a collider`,
    crossings > 0 && `${crossings} crossings between bodies`,
  ];
  return found.filter(Boolean).join('; ') || 'none';
}
