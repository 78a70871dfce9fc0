/**
 * Narrows a search of a body's surface, or of a rope's line, to the cells that could be its answer. Building a tree costs as
 * much as some dozens of searches without one, so a body gets one only after that many while nothing has changed.
 */
import { BoxTree, squaredDistanceToBox } from '../../components/math/box-tree.js';
import type { Bound } from '../../components/math/box-tree.js';
import { norm, normAt } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { has, Has } from '../../components/tags.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { vectorsOf, wordsAt } from './columns.js';

const SEARCHES_BEFORE_TREE = 32;
/** Fewer cells are as quick to scan. */
const MIN_CELLS = 256;
/** A cell is a candidate if it misses by this fraction of the sizes at play: more than the kernels round, or widen a triangle. */
const SLACK = 1e-4;

/** The candidates, ascending so that a tie goes as in a scan, or `undefined` for all the cells. */
export type Candidates = number[] | undefined;

/** The body's record must be current. */
function cellsOf(state: State, body: BodyState): [cells: Uint32Array, corners: number] {
  const { triangles, triangleCount } = body.record.surface;
  return has(body, Has.Rope)
    ? [body.topology.triangles.view(), 2]
    : [wordsAt(state, triangles, 3 * triangleCount), 3];
}

function treeOf(state: State, body: BodyState): BoxTree | undefined {
  const { elements, status, surfaceTrees } = state;
  if (status.ticking || body.topology.sources.length < MIN_CELLS) return undefined;
  let kept = surfaceTrees.get(body);
  if (kept?.changes !== elements.changes)
    surfaceTrees.set(body, (kept = { changes: elements.changes, searches: 0 }));
  if (++kept.searches <= SEARCHES_BEFORE_TREE) return undefined;
  return (kept.tree ??= new BoxTree(vectorsOf(state, body, 'position'), 4, ...cellsOf(state, body)));
}

/** In m. */
const slackOf = ({ boxes }: BoxTree, point: Triple): number =>
  SLACK * (norm(point) + normAt(boxes, 0) + normAt(boxes, 3));

function collect(tree: BoxTree, bound: Bound, limitAfter: (cell: number) => number): number[] {
  const found: number[] = [];
  tree.search(bound, (cell) => (found.push(cell), limitAfter(cell)));
  return found.sort((a, b) => a - b);
}

/** The cells that may be nearest to a point in the body's frame: none is farther than another's first corner. */
export function cellsNear(state: State, body: BodyState, point: Triple): Candidates {
  const tree = treeOf(state, body);
  if (!tree) return undefined;
  const [cells, corners] = cellsOf(state, body);
  const positions = vectorsOf(state, body, 'position');
  const slack = slackOf(tree, point);
  return collect(
    tree,
    (boxes, at) => Math.sqrt(squaredDistanceToBox(point, boxes, at)),
    (cell) => {
      const at = 4 * cells[corners * cell];
      return (
        norm([positions[at] - point[0], positions[at + 1] - point[1], positions[at + 2] - point[2]]) + slack
      );
    },
  );
}

/** The cells whose boxes a ray in the body's frame passes within `radius` of. */
export function cellsAlong(
  state: State,
  body: BodyState,
  from: Triple,
  direction: Triple,
  radius: number,
): Candidates {
  const tree = treeOf(state, body);
  if (!tree) return undefined;
  const reach = radius + slackOf(tree, from);
  const entryInto: Bound = (boxes, at) => {
    let [enter, leave] = [0, Infinity];
    for (let k = 0; k < 3; k++) {
      const low = (boxes[at + k] - reach - from[k]) / direction[k];
      const high = (boxes[at + 3 + k] + reach - from[k]) / direction[k];
      enter = Math.max(enter, Math.min(low, high));
      leave = Math.min(leave, Math.max(low, high));
    }
    return enter <= leave ? enter : Infinity;
  };
  return collect(tree, entryInto, () => Infinity);
}

/** Runs a kernel on candidates, which it gets as an address and a count. For all the cells the address is 0. */
export function searchCells(
  { heap }: State,
  cells: Candidates,
  kernel: (list: number, count: number) => number,
): number {
  if (!cells) return kernel(0, 0);
  const list = heap.allocate(4 * cells.length);
  heap.u32.set(cells, list >>> 2);
  const found = kernel(list, cells.length);
  heap.free(list);
  return found;
}
