/**
 * Finds the colliders of a chain's own character, and how near each joint and bone may come to each. That is its radius, or
 * as near as it lies in its pose, if that is nearer: hair is modelled into the head, and a capsule is only roughly a head.
 */
import type { EntityRecord } from '../../../components/entity.js';
import { rotated } from '../../../components/math/quaternion.js';
import { minus, norm, plus, times, type Triple } from '../../../components/math/vector.js';
import type { Strands } from '../../../components/topology.js';
import { STRAND_MIDDLE } from '../../../kernels/tolerances/strands.js';
import { hasMass } from '../../body-source.js';
import type { ColliderHandle } from '../../handles/collider.js';
import { inside } from '../../handles/handle.js';
import type { Body } from '../../types/body.js';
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

/** Two distances for each segment: from its second end, and from its middle. */
type Row = number[];

/**
 * How far the hair is from a collider, or nothing for a collider of the world. −∞ is for one that it ignores.
 * @param places Of each particle in the animated pose, in the world.
 * @param radii Of each particle, in m.
 */
function distancesFrom(
  { renderer }: Context,
  { tree, segments, models, moved, authored }: Hair,
  collider: Collider,
  places: Triple[],
  radii: number[],
): Row | undefined {
  const rowOf = (measure: (a: number, b: number) => number[]): Row =>
    segments.flatMap((a, i) => (i % 2 ? [] : measure(a, segments[i + 1])));
  if (authored?.colliders.includes(collider))
    return rowOf((_, b) => [
      authored.meets(tree.particles[b].carrier!, collider) ? Infinity : -Infinity,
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
  const holdsRoot = (): boolean =>
    tree.particles.some(({ carrier }, p) => !carrier && distanceAt(places[p]) < radii[p]);
  if (!isWorn && !holdsRoot()) return undefined;
  return rowOf((a, b) => {
    const along = Array.from({ length: SAMPLES }, (_, i) => {
      const t = STRAND_MIDDLE + ((1 - 2 * STRAND_MIDDLE) * i) / (SAMPLES - 1);
      return distanceAt(plus(times(places[a], 1 - t), times(places[b], t)));
    });
    return [distanceAt(places[b]), Math.min(...along)];
  });
}

/** A soft body that hair grows out of would push it out for ever, so the two do not meet. */
function growsFrom(body: Body, { tree }: Hair, places: Triple[]): boolean {
  if (body.kind !== 'softBody') return false;
  const { min, max } = body.drawnBounds();
  const [least, most] = [tripleOf(min), tripleOf(max)];
  const isInside = (place: Triple): boolean => place.every((part, k) => part >= least[k] && part <= most[k]);
  return tree.particles.some(({ carrier }, p) => !carrier && isInside(places[p]));
}

/** A collider is measured once, and again only if it is fitted anew: later, a leg may be in the middle of a kick. */
export class OwnColliders {
  private readonly context: Context;
  private readonly hair: Hair;
  private readonly seen: WeakSet<object> = new WeakSet();
  /** With what each followed, and its distances at the hair's first size. A removed one is kept, for a restore. */
  private readonly own: Map<Collider | Body, { serial: number; followed: unknown; distances: Row }> =
    new Map();

  constructor(context: Context, hair: Hair) {
    this.context = context;
    this.hair = hair;
  }

  /**
   * Returns the fields of `Strands`.
   * @param all The simulation's colliders, oldest first, and `bodies` its bodies.
   * @param scale How many times its first size the hair is.
   */
  measure(
    all: readonly EntityRecord[],
    bodies: readonly EntityRecord[],
    places: Triple[],
    radii: number[],
    scale: number,
  ): Pick<Strands, 'colliders' | 'radii'> {
    const { own, seen, hair } = this;
    const due = [...own]
      .filter(([collider, { followed }]) => collider.alive && followed !== followedBy(collider as Collider))
      .map(([handle, { serial }]) => ({ handle, serial }));
    const unseen = (list: readonly EntityRecord[]): EntityRecord[] =>
      list.slice(list.findLastIndex(({ handle }) => seen.has(handle!)) + 1);
    for (const { handle, serial } of unseen(bodies)) {
      seen.add(handle!);
      if (growsFrom(handle as Body, hair, places))
        own.set(handle as Body, {
          serial,
          followed: undefined,
          distances: hair.segments.map(() => -Infinity),
        });
    }
    for (const { handle, serial } of [...due, ...unseen(all)]) {
      const collider = handle as Collider;
      const distances = distancesFrom(this.context, hair, collider, places, radii)?.map(
        (distance) => distance / scale,
      );
      seen.add(collider);
      if (distances) own.set(collider, { serial, followed: followedBy(collider), distances });
    }
    const live = [...own].flatMap(([{ alive }, entry]) => (alive ? [entry] : []));
    const limitOf = (at: number): number =>
      at % 2
        ? Math.min(radii[hair.segments[at - 1]], radii[hair.segments[at]])
        : radii[hair.segments[at + 1]];
    return {
      colliders: Float64Array.from(live, ({ serial }) => serial),
      radii: Float32Array.from(
        live.flatMap(({ distances }) =>
          distances.map((distance, at) => Math.min(limitOf(at), scale * distance)),
        ),
      ),
    };
  }
}
