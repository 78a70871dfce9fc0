/**
 * Finds the colliders of a chain's own character, and how near each joint and bone may come to each. That is its radius, or
 * as near as it lies in its pose, if that is nearer: hair is modelled into the head, and a capsule is only roughly a head.
 */
import { rotated } from '../../../components/math/quaternion.js';
import { minus, norm, plus, times, type Triple } from '../../../components/math/vector.js';
import { STRAND_MIDDLE } from '../../../kernels/tolerances/strands.js';
import { hasMass } from '../../body-source.js';
import type { ColliderHandle } from '../../handles/collider.js';
import { inside } from '../../handles/handle.js';
import type { Collider, ColliderDef } from '../../types/collider.js';
import type { Named } from '../checks.js';
import { readVector } from '../collider-view.js';
import type { Context } from '../context.js';
import { followedBy } from '../followers.js';
import { quadrupleOf, tripleOf } from '../pose.js';
import type { Link, Tree } from './tree.js';

/** The signed distance from a point in the shape's own frame. Other shapes are never a character's own. */
function distanceTo(def: ColliderDef, [x, y, z]: Triple): number {
  const beyond = (sides: number[]): number =>
    Math.min(0, Math.max(...sides)) + Math.hypot(...sides.map((side) => Math.max(0, side)));
  if (def.shape === 'sphere') return norm([x, y, z]) - def.radius;
  if (def.shape === 'box')
    return beyond(readVector(def.size).map((side, k) => Math.abs([x, y, z][k]) - side / 2));
  if (def.shape === 'cylinder') return beyond([Math.hypot(x, z) - def.radius, Math.abs(y) - def.height / 2]);
  if (def.shape !== 'capsule') return Infinity;
  // A tapered capsule is the balls between those of its ends.
  const { radius, topRadius = radius, height } = def;
  const [bottom, top, across] = [radius - height / 2, height / 2 - topRadius, Math.hypot(x, z)];
  const slope = top > bottom ? Math.max(-0.999, Math.min(0.999, (topRadius - radius) / (top - bottom))) : 0;
  const ball = Math.max(bottom, Math.min(top, y + (across * slope) / Math.sqrt(1 - slope * slope)));
  return Math.hypot(across, y - ball) - (radius + slope * (ball - bottom));
}

export interface Hair {
  tree: Tree;
  /** The tree's segments, and then the links between its chains. */
  segments: number[];
  /** The characters that it belongs to, by `Renderer.modelOf`. */
  models: Set<object>;
  /** The bones and nodes that it moves, by `Renderer.identityOf`. */
  moved: Set<object>;
  /** Where a file says which colliders each joint meets: those colliders, and the rule. */
  authored?: { colliders: Collider[]; meets(link: Link, collider: Collider): boolean };
}

/** So many points of a bone are measured. */
const SAMPLES = 5;

/**
 * @param places x, y, z of each particle in the animated pose, in the world.
 * @param radii Of each particle, in m.
 * @returns A row of `StrandsRecord.radii`, or nothing for a collider of the world.
 */
export function clearancesFor(
  { renderer }: Context,
  { tree, segments, models, moved, authored }: Hair,
  collider: Collider,
  places: Triple[],
  radii: number[],
): number[] | undefined {
  const rowOf = (measure: (a: number, b: number) => number[]): number[] =>
    segments.flatMap((a, i) => (i % 2 ? [] : measure(a, segments[i + 1])));
  if (authored?.colliders.includes(collider))
    return rowOf((_, b) => [
      authored.meets(tree.particles[b].carrier!, collider) ? radii[b] : -Infinity,
      -Infinity,
    ]);
  const { mesh, heights } = (collider as ColliderHandle)[inside]('mesh')[1];
  if (mesh || heights || hasMass(collider)) return undefined;

  const followed = followedBy(collider);
  const part = followed && (renderer.identityOf(followed.bone ?? followed.node) as Named);
  // It would push the bone that moves it.
  for (let node: Named | null | undefined = part; node; node = renderer.parentOf(node))
    if (moved.has(node)) return rowOf(() => [-Infinity, -Infinity]);
  const def = collider.settings;
  const pose = followed?.pose() ?? {
    position: tripleOf(collider.position),
    rotation: quadrupleOf(collider.rotation),
  };
  const distanceAt = (point: Triple): number =>
    distanceTo(def, rotated(minus(point, pose.position), pose.rotation, -1));
  const isRound = def.shape === 'sphere' || def.shape === 'capsule';
  const isWorn =
    followed &&
    (isRound || followed.bone) &&
    [part!, followed.node].some((each) => models.has(renderer.modelOf(each)));
  const holdsRoot = tree.particles.some(({ carrier }, p) => !carrier && distanceAt(places[p]) < radii[p]);
  if (!isWorn && !holdsRoot) return undefined;
  return rowOf((a, b) => {
    const along = Array.from({ length: SAMPLES }, (_, i) => {
      const t = STRAND_MIDDLE + ((1 - 2 * STRAND_MIDDLE) * i) / (SAMPLES - 1);
      return distanceAt(plus(times(places[a], 1 - t), times(places[b], t)));
    });
    return [Math.min(radii[b], distanceAt(places[b])), Math.min(radii[a], radii[b], ...along)];
  });
}
