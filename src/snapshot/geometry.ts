/** Stores a collider's mesh or heights: whole if they are small, and otherwise as a hash to find them by. */
import type { ColliderGeometry } from '../../components/collider.js';
import { COLLIDERS } from '../../systems/runtime/queries.js';
import type { State } from '../../systems/runtime/state.js';
import { refuse } from './container.js';
import type { List, Lists } from './container.js';
import { listOf, sameLists } from './lists.js';

const NAMES = ['mesh.positions', 'mesh.cells', 'heights'] as const;

const listsOf = ({ mesh, heights }: ColliderGeometry): (List | undefined)[] => [
  mesh?.positions,
  mesh?.indices,
  heights,
];

export function storeGeometry(
  lists: Lists,
  state: State,
  geometry: ColliderGeometry,
  standalone: boolean,
): void {
  const hash = !standalone && state.restoreRegistry.geometries.hashIfLarge(geometry);
  if (hash) lists.set('geometry', hash);
  else listsOf(geometry).forEach((list, i) => list && lists.set(NAMES[i], list));
}

/** The geometry, and whether it is one that the simulation already has, which needs no check. */
export function readGeometry(
  { restoreRegistry, entities }: State,
  lists: Lists,
  current: ColliderGeometry = {},
): [geometry: ColliderGeometry, known: boolean] {
  if (lists.has('geometry')) {
    const hash = listOf(lists, 'geometry', Uint32Array, 2);
    const found = restoreRegistry.geometries.find(hash, [current, ...entities.query(COLLIDERS)]);
    if (found) return [found, true];
    refuse(
      'the snapshot has a collider with a large mesh or height field that this simulation does not have; ' +
        'first make the same addCollider and collider.set calls, or save with snapshot({ standalone: true })',
    );
  }
  if (listsOf(current).every((list, i) => sameLists(list, lists.get(NAMES[i])))) return [current, true];
  const [positions, indices] = [listOf(lists, NAMES[0], Float64Array), listOf(lists, NAMES[1], Uint32Array)];
  return [{ mesh: { positions, indices }, heights: listOf(lists, NAMES[2], Float64Array) }, false];
}
