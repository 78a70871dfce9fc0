/** Sets a loaded file up from its nodes' custom properties. They are data: nothing in them is ever run. */
import { BillowError } from '../../errors.js';
import type { Body } from '../../types/body.js';
import type { Collider } from '../../types/collider.js';
import { describe, oneOf, parse, refusal, isObject } from '../../validate.js';
import { addMeshCloth, addMeshSoftBody } from '../add-bodies.js';
import { addMeshCollider } from '../add-followers.js';
import type { Named } from '../checks.js';
import type { Context } from '../context.js';
import { addBoneChains } from '../hair/add-chains.js';
import { latestOf } from '../recipes.js';
import type { Renderer } from '../renderer.js';
import { addCapsules } from '../skinning/capsules.js';
import type { Model } from '../types.js';
import { authoredName, propertyIn, readProperty, simplifyName, TYPES, type Options } from './extras.js';

const CALL = 'addModel';

/**
 * A file may hold several characters, whose parts have the same names, so the nearest is taken.
 * @param rings The candidates, in lists from the nearest to the farthest.
 */
function findNamed(renderer: Renderer, rings: Named[][], name: unknown, field: string, kind: string): Named {
  const namesOf = (each: Named): string[] => [authoredName(renderer, each), each.name];
  for (const ring of typeof name === 'string' ? rings : []) {
    const found =
      ring.find((each) => namesOf(each).includes(name as string)) ??
      ring.find((each) =>
        namesOf(each)
          .map(simplifyName)
          .includes(simplifyName(name as string)),
      );
    if (found) return found;
  }
  const names = [...new Set(rings.at(-1)!.map((each) => describe(namesOf(each)[0])))].join(', ');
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
  root: Named,
  node: Named,
  { type, ...given }: Options,
): Body | Collider[] {
  const { renderer } = context;
  const kind = parse(oneOf(...TYPES), type, CALL, 'type');
  const options: Options = { ...given };
  const lineOf = (from: Named): Named[] =>
    from === root ? [root] : [from, ...lineOf(renderer.parentOf(from)!)];
  const nodesIn = (top: Named): Named[] => [top, ...renderer.nodesUnder(top)];
  const bonesIn = (top: Named): Named[] => [top, ...renderer.meshesUnder(top)].flatMap(renderer.bonesOf);
  for (const field of ['wearer', 'proxy'])
    if (field in given)
      options[field] = findNamed(renderer, lineOf(node).map(nodesIn), given[field], field, 'node');
  const isNode = (bone: Named): boolean => renderer.identityOf(bone) === node;
  const ownBone = bonesIn(root).find(isNode);
  const isCharacter = (top: Named): boolean =>
    ownBone ? renderer.meshesUnder(top).flatMap(renderer.bonesOf).some(isNode) : bonesIn(top).length > 0;
  const character = lineOf((options.wearer as Named | undefined) ?? node).find(isCharacter) ?? root;
  const findBone = (name: unknown, field: string): Named =>
    findNamed(renderer, [bonesIn(character)], name, field, 'bone');
  for (const field of ['bone', 'to']) if (field in given) options[field] = findBone(given[field], field);
  if ('bones' in given) options.bones = [given.bones].flat().map((name) => findBone(name, 'bones'));

  if (kind === 'capsules') return addCapsules(context, ownBone ? character : node, options);
  if (kind === 'collider') {
    if (ownBone) options.bone ??= ownBone;
    return [addMeshCollider(context, options.bone ? character : node, options as never)];
  }
  if (kind === 'boneChains') {
    const { roots, ...def } = options;
    const near = lineOf(node).map((top) => [...nodesIn(top), ...bonesIn(top)]);
    const found =
      roots === undefined
        ? [node]
        : [roots].flat().map((name) => findNamed(renderer, near, name, 'roots', 'bone'));
    if (isObject(def.radius))
      def.radius = Object.fromEntries(
        Object.entries(def.radius).map(([name, radius]) => [
          findNamed(renderer, near, name, 'radius', 'bone').name,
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
  const [ownBodies, ownColliders] = [bodies.toReversed(), colliders.toReversed()];
  return {
    bodies,
    colliders,
    remove() {
      for (const handle of [...ownColliders, ...ownBodies.map(latestOf)]) handle.remove();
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
      const added = at(node, () => addEntry(context, root, node, options));
      if (Array.isArray(added)) colliders.push(...added);
      else bodies.push(added);
    }
  } catch (error) {
    modelOf(bodies, colliders).remove();
    throw error;
  }
  return modelOf(bodies, colliders);
}
