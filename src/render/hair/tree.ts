/** Lays a tree of joints out as a rope: which bones turn, and which joints are particles. */
import {
  compose,
  invert,
  multiply,
  transformPoint,
  translationOf,
  type Mat4,
} from '../../../components/math/matrix.js';
import type { Quadruple } from '../../../components/math/quaternion.js';
import { minus, norm, plus, times, tripleAt, unit, type Triple } from '../../../components/math/vector.js';
import type { Joint } from '../renderer.js';

/** Joints that are nearer than this are in one place, in m. */
export const MIN_LINK = 1e-4;

/** A joint, or the tip of a last bone. A list of them has parents before children, and a main child before its siblings. */
export interface Link {
  /** A tip has none. */
  joint: Joint | undefined;
  /** A tip's position in its parent's space. */
  offset?: Triple;
  parent: Link | undefined;
  /** The child at which its bone points, if the bone is turned. */
  aim?: Link;
  /** The nearest link above it whose bone is turned. */
  carrier: Link | undefined;
  /** In the world, when the tree was made. */
  place: Triple;
  /** Its particle, or -1. */
  particle: number;
  /** How many turned bones are above it. */
  depth: number;
}

/** Says how a tree goes on from a joint, which has this world matrix. */
export type Branching = (
  joint: Joint,
  world: Mat4,
  parent: Link | undefined,
) => {
  /** What its bone points at: one of `children`, a tip in its own space, or nothing if it is not turned. */
  aim: Joint | Triple | undefined;
  children: Joint[];
};

export interface Tree {
  links: Link[];
  /** The link of each particle. */
  particles: Link[];
  /** Two particles for each turned bone, from its joint to its end. */
  segments: number[];
}

function localPoseOf(joint: Joint): Float64Array {
  const pose = new Float64Array(10);
  joint.read(pose, 0);
  return pose;
}

function worldMatrixOf(joint: Joint, parent: Mat4): Mat4 {
  const pose = localPoseOf(joint);
  const local = compose([...pose.subarray(3, 7)] as Quadruple, tripleAt(pose, 0), new Float64Array(16));
  for (let i = 0; i < 12; i++) local[i] *= pose[7 + (i >> 2)];
  return multiply(local, parent, local);
}

export function growTree(roots: Joint[], branching: Branching): Tree {
  const tree: Tree = { links: [], particles: [], segments: [] };
  function addLink(joint: Joint | undefined, parent: Link | undefined, place: Triple, isAim: boolean): Link {
    const link: Link = { joint, parent, place, carrier: parent?.carrier, particle: -1, depth: 0 };
    if (isAim && norm(minus(place, parent!.place)) > MIN_LINK) {
      parent!.aim = link;
      if (parent!.particle < 0) parent!.particle = tree.particles.push(parent!) - 1;
      tree.segments.push(parent!.particle, (link.particle = tree.particles.push(link) - 1));
    } else if (isAim) link.particle = parent!.particle;
    if (parent?.aim) link.carrier = parent;
    link.depth = link.carrier ? link.carrier.depth + 1 : 0;
    tree.links.push(link);
    return link;
  }
  function visit(joint: Joint, parent: Link | undefined, parentMatrix: Mat4, isAim: boolean): void {
    const world = worldMatrixOf(joint, parentMatrix);
    const link = addLink(joint, parent, translationOf(world), isAim);
    const { aim, children } = branching(joint, world, parent);
    if (Array.isArray(aim)) addLink(undefined, link, transformPoint(aim, world), true).offset = aim;
    else if (aim) visit(aim, link, world, true);
    for (const child of children) if (child !== aim) visit(child, link, world, false);
  }
  for (const root of roots) visit(root, undefined, Float64Array.from(root.parentMatrix()), false);
  return tree;
}

const offsetOf = (joint: Joint): number => norm(tripleAt(localPoseOf(joint), 0));

/** A side branch starts at most this many times as far from a joint as the child that the bone points at. */
const MAX_LEVER = 2;

/** The most bones of any length from this joint's parent down through it. */
function heightOf(joint: Joint): number {
  return Number(offsetOf(joint) > 0) + Math.max(0, ...joint.children().map(heightOf));
}

/**
 * A bone points along its longest branch, and the others ride on it.
 * @param tip The length of each last bone, in m.
 * @param branches Whether those others are simulated too. A root that forks then stays as it is: it holds them all.
 */
export function longestFirst(tip: number, branches: boolean): Branching {
  return (joint, world, parent) => {
    const ranked = joint.children().map((child) => ({ child, height: heightOf(child) }));
    const all = ranked.filter(({ height }) => height > 0).sort((a, b) => b.height - a.height);
    const children = all.slice(0, branches ? undefined : 1).map(({ child }) => child);
    const strands = branches ? all.filter(({ height }) => height > 1 || tip > 0) : [];
    const isHub = !parent?.aim && !parent?.carrier && strands.length > 1;
    // A rider does not pull on its bone, so on a much shorter one it would be whipped about by every small move of that.
    const reach = Math.max(0, ...strands.map(({ child }) => offsetOf(child)));
    const aim = children.find((child) => !offsetOf(child) || MAX_LEVER * offsetOf(child) >= reach);
    if (aim) return { aim: isHub ? undefined : aim, children };
    const place = translationOf(world);
    const along = unit(parent ? minus(place, parent.place) : tripleAt(world, 4));
    return {
      aim: tip > 0 ? transformPoint(plus(place, times(along, tip)), invert(world)) : undefined,
      children,
    };
  };
}

/** The particles of each chain that starts at a pin, past that pin. */
function chainsOf({ particles, segments }: Tree): Link[][] {
  const next = new Map<Link, Link>();
  for (let i = 0; i < segments.length; i += 2) next.set(particles[segments[i]], particles[segments[i + 1]]);
  const follow = (link: Link | undefined): Link[] => (link ? [link, ...follow(next.get(link))] : []);
  return particles.filter(({ carrier }) => !carrier).map((root) => follow(next.get(root)));
}

/** Chains close into a ring unless its last gap is this many times the widest of the others. */
const OPENING = 1.5;

/** Segments that join each chain to its two nearest neighbours, joint by joint, in a row or a ring. */
export function crossLinks(tree: Tree): number[] {
  const chains = chainsOf(tree);
  const gapOf = (a: Link, b: Link): number => norm(minus(a.place, b.place));
  const pairs = chains
    .flatMap((a, i) => chains.slice(0, i).map((b) => ({ a, b, gap: gapOf(a[0], b[0]) })))
    .sort((first, second) => first.gap - second.gap);
  /** For each chain at an end of a row, the one at its other end. */
  const ends = new Map(chains.map((chain) => [chain, chain]));
  const joined = pairs.filter(({ a, b }) => {
    const [first, last] = [ends.get(a), ends.get(b)];
    if (!first || !last || first === b) return false;
    ends.delete(a);
    ends.delete(b);
    ends.set(first, last).set(last, first);
    return true;
  });
  const closing = pairs.find(({ a, b }) => ends.get(a) === b);
  if (closing && chains.length > 2 && closing.gap < OPENING * joined.at(-1)!.gap) joined.push(closing);
  return joined.flatMap(({ a, b }) =>
    a.flatMap((link, i) => (b[i] && gapOf(link, b[i]) > MIN_LINK ? [link.particle, b[i].particle] : [])),
  );
}
