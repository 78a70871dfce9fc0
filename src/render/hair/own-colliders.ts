/**
 * Finds the colliders of a chain's own character, and how near each joint and bone may come to each. That is its radius, or
 * as near as it lies in its pose, if that is nearer: hair is modelled into the head, and a capsule is only roughly a head.
 */
import type { EntityRecord } from '../../../components/entity.js';
import { rotated } from '../../../components/math/quaternion.js';
import { minus, norm, plus, times, unit, type Triple } from '../../../components/math/vector.js';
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

/** The step over which a normal is taken, in m: far less than any limb. */
const NORMAL_STEP = 1e-4;

function normalAt(def: ColliderDef, point: Triple): Triple {
  const along = (axis: number, step: number): number =>
    distanceTo(def, point.map((part, k) => (k === axis ? part + step : part)) as Triple);
  return unit([0, 1, 2].map((axis) => along(axis, NORMAL_STEP) - along(axis, -NORMAL_STEP)) as Triple);
}

export interface Hair {
  tree: Tree;
  /** The tree's segments, and then the links between its chains. */
  segments: number[];
  /** The characters that it belongs to, by `Renderer.modelOf`. */
  models: Set<object>;
  /** The bones and nodes that it moves, by `Renderer.identityOf`. */
  moved: Set<object>;
  /** Where a file says which colliders each joint meets: those colliders, the ones that keep it inside them, and the rule. */
  authored?: { colliders: Collider[]; hollow: Collider[]; meets(link: Link, collider: Collider): boolean };
}

/** So many points of a bone are measured. */
const SAMPLES = 5;

interface Row {
  /** Two for each segment: from its second end, and from its middle. */
  distances: number[];
  /** As in `StrandsRecord`. Default: zeros. */
  normals?: number[];
}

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
  const rowOf = (measure: (a: number, b: number) => number[], first: number = 0): number[] =>
    segments.flatMap((a, i) => (i % 2 || i < first ? [] : measure(a, segments[i + 1])));
  if (authored?.colliders.includes(collider))
    return {
      distances: rowOf((_, b) => [
        authored.meets(tree.particles[b].carrier!, collider) ? Infinity : -Infinity,
        -Infinity,
      ]),
    };
  const { mesh, heights } = (collider as ColliderHandle)[inside]('mesh')[1];
  if (mesh || heights || hasMass(collider)) return undefined;

  const followed = followedBy(collider);
  const part = followed && (renderer.identityOf(followed.bone ?? followed.node) as Named);
  // It would push the bone that moves it.
  for (let node: Named | null | undefined = part; node; node = renderer.parentOf(node))
    if (moved.has(node)) return { distances: segments.map(() => -Infinity) };
  const def = collider.settings;
  const pose = followed?.pose() ?? {
    position: tripleOf(collider.position),
    rotation: quadrupleOf(collider.rotation),
  };
  const toLocal = (point: Triple): Triple => rotated(minus(point, pose.position), pose.rotation, -1);
  const distanceAt = (point: Triple): number => distanceTo(def, toLocal(point));
  const isRound = def.shape === 'sphere' || def.shape === 'capsule';
  const isWorn =
    followed &&
    (isRound || followed.bone) &&
    [part!, followed.node].some((each) => models.has(renderer.modelOf(each)));
  const holdsRoot = (): boolean =>
    tree.particles.some(({ carrier }, p) => !carrier && distanceAt(places[p]) < radii[p]);
  if (!isWorn && !holdsRoot()) return undefined;
  const distances = rowOf((a, b) => {
    const along = Array.from({ length: SAMPLES }, (_, i) => {
      const t = STRAND_MIDDLE + ((1 - 2 * STRAND_MIDDLE) * i) / (SAMPLES - 1);
      return distanceAt(plus(times(places[a], 1 - t), times(places[b], t)));
    });
    return [distanceAt(places[b]), Math.min(...along)];
  });
  const normals = rowOf(
    (a, b) => [...normalAt(def, toLocal(times(plus(places[a], places[b]), 0.5))), 0],
    tree.segments.length,
  );
  return { distances, normals };
}

/** A soft body that hair grows out of would push it out for ever, so the two do not meet. */
function growsFrom(body: Body, { tree }: Hair, places: Triple[]): boolean {
  if (body.kind !== 'softBody') return false;
  const { min, max } = body.drawnBounds();
  const [least, most] = [tripleOf(min), tripleOf(max)];
  const isInside = (place: Triple): boolean => place.every((part, k) => part >= least[k] && part <= most[k]);
  return tree.particles.some(({ carrier }, p) => !carrier && isInside(places[p]));
}

/** How many removed colliders are remembered, in case `restore()` brings them back: a few characters' capsules. */
const MAX_REMOVED = 256;

/** A collider is measured once, and again only if it is fitted anew: later, a leg may be in the middle of a kick. */
export class OwnColliders {
  private readonly context: Context;
  private readonly hair: Hair;
  private readonly seen: WeakSet<object> = new WeakSet();
  /** With what each followed, and its distances at the hair's first size.  */
  private readonly own: Map<Collider | Body, Row & { serial: number; followed: unknown }> = new Map();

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
  ): Pick<Strands, 'colliders' | 'radii' | 'sides' | 'normals'> {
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
      const row = distancesFrom(this.context, hair, collider, places, radii);
      seen.add(collider);
      if (!row) continue;
      const distances = row.distances.map((distance) => distance / scale);
      own.set(collider, { ...row, serial, followed: followedBy(collider), distances });
    }
    const removed = [...own.keys()].filter(({ alive }) => !alive);
    for (const handle of removed.slice(0, -MAX_REMOVED)) own.delete(handle);
    const noNormals: number[] = Array(2 * (hair.segments.length - hair.tree.segments.length)).fill(0);
    const live = [...own].flatMap(([handle, entry]) => (handle.alive ? [{ handle, ...entry }] : []));
    const limitOf = (at: number): number =>
      at % 2
        ? Math.min(radii[hair.segments[at - 1]], radii[hair.segments[at]])
        : radii[hair.segments[at + 1]];
    return {
      colliders: Float64Array.from(live, ({ serial }) => serial),
      sides: Float32Array.from(live, ({ handle }) =>
        hair.authored?.hollow.includes(handle as Collider) ? -1 : 1,
      ),
      normals: Float32Array.from(live.flatMap(({ normals }) => normals ?? noNormals)),
      radii: Float32Array.from(
        live.flatMap(({ distances }) =>
          distances.map((distance, at) => Math.min(limitOf(at), scale * distance)),
        ),
      ),
    };
  }
}
