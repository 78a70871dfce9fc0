/** Makes bones into a rope: one chain, or all the branches below some roots. */
import * as v from 'valibot';
import { sequence } from '../../../components/math/points.js';
import { minus } from '../../../components/math/vector.js';
import { readLimit } from '../../definitions/skin.js';
import type { Body } from '../../types/body.js';
import { describe, flag, isList, merge, number, parse, refusal } from '../../validate.js';
import { checkDef, type Named } from '../checks.js';
import type { Context } from '../context.js';
import { addLevelOfDetail, distance, readLod } from '../lod/fade.js';
import { keepRecipe } from '../recipes.js';
import type { Joint } from '../renderer.js';
import type { BoneChainDef, BoneChainsDef } from '../types.js';
import { bindChains, type Chains } from './bind.js';
import { crossLinks, growTree, longestFirst, type Link, type Tree } from './tree.js';
import { unturn } from './turners.js';

/** In Hz. Gravity then holds a free end about 6 cm from its pose, at most. */
const SPRING_BACK = 2;
/** Bones are few and long, and are drawn at their own lengths however the rope stretches, so one substep will do. */
export const HAIR_SUBSTEPS = 1;
/**
 * Linked chains are solved one after another, as cloth's threads are. With fewer substeps they are left stretched, and jump when
 * a body that takes more comes near.
 */
const LINKED_SUBSTEPS = 10;

const radiusCheck = number(0, 100);

/** Returns the radius at the end of the bone that starts at a link. */
function readRadii(given: unknown, { links }: Tree, call: string): (link: Link) => number | undefined {
  if (typeof given !== 'object' || given === null) {
    const radius = parse(v.optional(radiusCheck), given, call, 'radius');
    return () => radius;
  }
  const radii = new Map(
    Object.entries(given).map(([key, value]) => [key, parse(radiusCheck, value, call, `radius.${key}`)]),
  );
  if (isList(given)) return ({ depth }) => radii.get(String(Math.min(depth, given.length - 1)));
  const names = links.flatMap(({ joint }) => joint?.target.name ?? []);
  for (const name of radii.keys())
    if (!names.includes(name))
      throw refusal(call, 'each name in radius', `one of ${names.map(describe).join(', ')}`, name);
  const radiusOf = (link: Link | undefined): number | undefined =>
    link && (radii.get(link.joint!.target.name) ?? radiusOf(link.parent));
  return radiusOf;
}

/** What the rope takes besides its mesh. */
export type RopeSettings = Omit<BoneChainDef, 'tip' | 'radius' | 'maxAngle'>;

/** Makes the body of a tree. Its roots are pinned by default. */
export function addTree(
  context: Context,
  chains: Omit<Chains, 'models' | 'moved'>,
  { maxDistance = Infinity, lod: givenLod, ...settings }: RopeSettings,
  call: string,
): Body {
  const { renderer, simulation, bindings } = context;
  const { tree, segments } = chains;
  const { place: position } = tree.particles[0];
  const vertices = tree.particles.flatMap(({ place }) => minus(place, position));
  const all = sequence(tree.particles.length);
  const mesh = { vertices, particleOfVertex: all, vertexOfParticle: all };
  const limits = readLimit(maxDistance, mesh, call, 'maxDistance')!;
  const lod = readLod(givenLod, call);

  const body = simulation.addRope({
    ...settings,
    mesh: { positions: vertices, segments },
    position,
    pins: settings.pins ?? tree.particles.flatMap(({ carrier }, p) => (carrier ? [] : [p])),
  });
  const below = (joint: Joint): Joint[] => [joint, ...joint.children().flatMap(below)];
  const tops = tree.links.flatMap(({ joint, aim, carrier }) => (aim && !carrier ? [joint!] : []));
  const moved = new Set(tops.flatMap(below).map(({ target }) => renderer.identityOf(target)));
  const [{ node, target }] = tops;
  const models = new Set([renderer.identityOf(target) as Named, node].map(renderer.modelOf));
  const sync = bindChains(context, body, { ...chains, models, moved }, limits);
  bindings.add({ handle: body, node, part: target, sync });
  // All the outfits of a character list all his bones, and the game may have hidden any of them.
  const isMoved = (mesh: Named): boolean =>
    renderer.bonesOf(mesh).some((bone) => moved.has(renderer.identityOf(bone)));
  if (lod)
    addLevelOfDetail(
      context,
      node,
      body,
      lod,
      renderer.meshesUnder(renderer.modelOf(node) as Named).filter(isMoved),
    );
  return body;
}

function addChains(
  context: Context,
  roots: Named[],
  def: BoneChainsDef,
  call: string,
  defaults: BoneChainsDef,
): Body {
  const joints = roots.map((root) => context.renderer.readJoint(root, call));
  checkDef(def, call, ['mesh', 'position', 'rotation']);
  const {
    tip = 0,
    radius,
    maxAngle = Infinity,
    linked = false,
    branches,
    ...settings
  } = merge(defaults, def);
  parse(number(0), tip, call, 'tip');
  const angle = parse(distance, maxAngle, call, 'maxAngle');
  parse(flag, linked, call, 'linked');
  const branching = longestFirst(tip, parse(flag, branches, call, 'branches'));
  for (const joint of joints) unturn(context.renderer, joint);
  // A root that is given twice, or that another's tree has, counts once.
  const trees = joints.map((joint) => growTree([joint], branching).links.map((link) => link.joint?.target));
  const isOwn = ({ target }: Joint, i: number): boolean =>
    trees.every((targets, other) => (targets[0] === target ? other >= i : !targets.includes(target)));
  const tree = growTree(joints.filter(isOwn), branching);
  if (tree.segments.length === 0)
    throw refusal(
      call,
      roots.length > 1 ? 'each root' : 'root',
      'a bone with a child some way from it, or given a tip',
      roots[0].name,
    );
  const radiusOf = readRadii(radius, tree, call);
  const segments = [...tree.segments, ...(linked ? crossLinks(tree) : [])];
  const settingsOf: Chains['settingsOf'] = (link) => ({ radius: radiusOf(link), maxAngle: angle });
  const body = addTree(context, { tree, segments, settingsOf }, settings, call);
  const vertices = tree.particles.flatMap(({ place }) => minus(place, tree.particles[0].place));
  keepRecipe(body, 'boneChains', { ...merge({ branches }, def as object), roots: [...roots] }, vertices);
  return body;
}

export function addBoneChain(context: Context, root: Named, def: BoneChainDef): Body {
  return addChains(context, [root], def, 'addBoneChain', { springBack: SPRING_BACK, branches: false });
}

export function addBoneChains(context: Context, roots: readonly Named[], def: BoneChainsDef): Body {
  if (!Array.isArray(roots) || roots.length === 0)
    throw refusal('addBoneChains', 'roots', 'an array of one or more bones', roots);
  return addChains(context, roots, def, 'addBoneChains', {
    springBack: SPRING_BACK,
    branches: true,
    substeps: def?.linked ? LINKED_SUBSTEPS : HAIR_SUBSTEPS,
  });
}
