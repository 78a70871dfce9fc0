/** Sets a loaded file up from its nodes' custom properties. They are data: nothing in them is ever run. */
import { BillowError } from '../../errors.js';
import type { Body } from '../../types/body.js';
import type { Collider } from '../../types/collider.js';
import { describe, oneOf, parse, refusal } from '../../validate.js';
import { addMeshCloth, addMeshSoftBody } from '../add-bodies.js';
import { addMeshCollider } from '../add-followers.js';
import type { Named } from '../checks.js';
import type { Context } from '../context.js';
import { addBoneChains } from '../hair/add-chains.js';
import { addCapsules } from '../skinning/capsules.js';
import type { Model } from '../types.js';
import { isObject, propertyIn, readProperty, TYPES, type Options } from './extras.js';

const CALL = 'addModel';

/** three.js's loader drops some marks from a name, and turns spaces into underscores. */
const simplify = (name: string): string =>
  name
    .replace(/[[\].:/]/g, '')
    .replace(/\s/g, '_')
    .toLowerCase();

function findNamed(candidates: readonly Named[], name: unknown, field: string, kind: string): Named {
  const found =
    typeof name === 'string' &&
    (candidates.find((each) => each.name === name) ??
      candidates.find((each) => simplify(each.name) === simplify(name)));
  if (found) return found;
  const names = [...new Set(candidates.map((each) => describe(each.name)))].join(', ');
  throw refusal(CALL, field, `the name of a ${kind} of the model (${names || 'it has none'})`, name);
}

/** Runs `work`, and makes its error name the node in place of the inner call. */
function at<Result>(node: Named, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof BillowError)) throw error;
    throw new BillowError(
      error.code,
      `${CALL}: on ${describe(node.name)}, ${error.message.replace(/^\w+: /, '')}`,
    );
  }
}

function addEntry(
  context: Context,
  nodes: Named[],
  node: Named,
  { type, ...given }: Options,
): Body | Collider[] {
  const { renderer } = context;
  const kind = parse(oneOf(...TYPES), type, CALL, 'type');
  const options: Options = { ...given };
  for (const field of ['wearer', 'proxy'])
    if (field in given) options[field] = findNamed(nodes, given[field], field, 'node');
  // A file may hold several characters, whose bones have the same names.
  const bonesIn = (top: Named): Named[] => [top, ...renderer.meshesUnder(top)].flatMap(renderer.bonesOf);
  let character = (options.wearer as Named | undefined) ?? node;
  const ownBone = bonesIn(nodes[0]).find((bone) => renderer.identityOf(bone) === node);
  if (ownBone) character = nodes[0];
  while (character !== nodes[0] && bonesIn(character).length === 0) character = renderer.parentOf(character)!;
  const findBone = (name: unknown, field: string): Named =>
    findNamed(bonesIn(character), name, field, 'bone');
  for (const field of ['bone', 'to']) if (field in given) options[field] = findBone(given[field], field);
  if ('bones' in given) options.bones = [given.bones].flat().map((name) => findBone(name, 'bones'));

  if (kind === 'capsules') return addCapsules(context, ownBone ? character : node, options);
  if (kind === 'collider') {
    if (ownBone) options.bone ??= ownBone;
    return [addMeshCollider(context, options.bone ? character : node, options as never)];
  }
  if (kind === 'boneChains') {
    const { roots, ...def } = options;
    const near = [...renderer.nodesUnder(node), ...nodes, ...bonesIn(character)];
    const found =
      roots === undefined ? [node] : [roots].flat().map((name) => findNamed(near, name, 'roots', 'bone'));
    if (isObject(def.radius))
      def.radius = Object.fromEntries(
        Object.entries(def.radius).map(([name, radius]) => [
          findNamed(near, name, 'radius', 'bone').name,
          radius,
        ]),
      );
    return addBoneChains(context, found, def);
  }
  if (options.bone) options.wearer ??= character;
  return (kind === 'cloth' ? addMeshCloth : addMeshSoftBody)(context, node, options);
}

/** `remove` takes them away in the reverse of the order in which they came. */
export function modelOf(bodies: Body[], colliders: Collider[]): Model {
  const handles = [...bodies, ...colliders].reverse();
  return {
    bodies,
    colliders,
    remove() {
      for (const handle of handles) handle.remove();
    },
  };
}

export function addModel(outer: Context, root: Named): Model {
  const { renderer } = outer;
  renderer.checkNode(root, CALL, 'root');
  const nodes = [root, ...renderer.nodesUnder(root)];
  const propertyOf = (node: Named): unknown => propertyIn(renderer.extrasOf(node));
  const context: Context = { ...outer, isApart: (node) => propertyOf(node) !== undefined };
  const entries = nodes
    .filter((node) => propertyOf(node) !== undefined)
    .flatMap((node) => at(node, () => readProperty(propertyOf(node))).map((options) => ({ node, options })));

  const [bodies, colliders]: [Body[], Collider[]] = [[], []];
  // Bodies go first, since colliders leave out what is simulated.
  const isFitted = ({ options }: (typeof entries)[number]): number =>
    Number(options.type === 'collider' || options.type === 'capsules');
  try {
    for (const { node, options } of entries.toSorted((a, b) => isFitted(a) - isFitted(b))) {
      const added = at(node, () => addEntry(context, nodes, node, options));
      if (Array.isArray(added)) colliders.push(...added);
      else bodies.push(added);
    }
  } catch (error) {
    modelOf(bodies, colliders).remove();
    throw error;
  }
  return modelOf(bodies, colliders);
}
