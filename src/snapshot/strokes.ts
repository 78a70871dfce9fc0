/** Stores, checks and restores the strokes that are under way. */
import type { EntityRecord } from '../../components/entity.js';
import type { Quadruple } from '../../components/math/quaternion.js';
import { tripleAt } from '../../components/math/vector.js';
import { HUGE } from '../../components/schema.js';
import { edgeOf, MAX_STROKES } from '../../components/stroke.js';
import type { Incision, Stroke } from '../../components/stroke.js';
import type { State } from '../../systems/runtime/state.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { checkRange, doublesOf, indicesOf, isUnit, listOf } from './lists.js';
import type { Saved, SavedBody } from './saved.js';

/** A stroke's last corners, and its time. */
const STROKE_WIDTH = 10;

/** Its incisions are by each body's place in the snapshot. */
export type SavedStroke = Omit<Stroke, 'incisions'> & { incisions: [number, Incision][] };

/** `listsOf` gives a body's own lists. */
export function storeStrokes({ strokes }: State, lists: Lists, listsOf: (body: EntityRecord) => Lists): void {
  lists.set('strokes', new Float64Array(strokes.flatMap(({ corners, time }) => [...corners.flat(), time])));
  strokes.forEach(({ incisions }, i) =>
    incisions.forEach(({ pose, heading, time, crossings, ...shape }, body) => {
      const own = {
        ...shape,
        blade: Float64Array.of(...pose.position, ...pose.rotation, ...heading, time),
        edges: Uint32Array.from(crossings.keys()),
        shares: Float64Array.from(crossings.values()),
      };
      for (const [name, list] of Object.entries(own)) listsOf(body).set(`stroke${i}.${name}`, list);
    }),
  );
}

function readIncision(lists: Lists, stroke: string, { structure, mesh }: SavedBody): Incision {
  const count = listOf(lists, `${stroke}.rest`, Float32Array).length >> 2;
  const vectors = (name: string): Float32Array =>
    checkRange(listOf(lists, name, Float32Array, 4 * count), name, -HUGE, HUGE).slice();
  const blade = doublesOf(lists, `${stroke}.blade`, 11);
  const edges = indicesOf(lists, `${stroke}.edges`, 16 * structure.cellSources.length);
  const shares = checkRange(listOf(lists, `${stroke}.shares`, Float64Array, edges.length), stroke, 0, 1);
  requireValid(
    count <= structure.particleSources.length &&
      isUnit(blade, 3, 4) &&
      Array.from(edges, edgeOf).every(([, i, j]) => i < j && j < mesh.cellStride),
    `${stroke} does not fit its body`,
  );
  return {
    positions: vectors(`${stroke}.positions`),
    rest: vectors(`${stroke}.rest`),
    cells: indicesOf(lists, `${stroke}.cells`, count, structure.cells.length).slice(),
    carriers: indicesOf(lists, `${stroke}.carriers`, count).slice(),
    pose: { position: tripleAt(blade, 0), rotation: [...blade.subarray(3, 7)] as Quadruple },
    crossings: new Map(Array.from(edges, (key, i) => [key, shares[i]])),
    time: blade[10],
    heading: tripleAt(blade, 7),
  };
}

export function readStrokes(lists: Lists, entities: readonly Saved[]): SavedStroke[] {
  const count = Math.min(
    MAX_STROKES,
    Math.floor(listOf(lists, 'strokes', Float64Array).length / STROKE_WIDTH),
  );
  const numbers = doublesOf(lists, 'strokes', STROKE_WIDTH * count);
  return Array.from({ length: count }, (_, i) => ({
    corners: [0, 3, 6].map((at) => tripleAt(numbers, STROKE_WIDTH * i + at)),
    time: numbers[STROKE_WIDTH * i + 9],
    incisions: entities.flatMap(({ body, lists: own }, place): SavedStroke['incisions'] =>
      body && own.has(`stroke${i}.blade`) ? [[place, readIncision(own, `stroke${i}`, body)]] : [],
    ),
  }));
}

export function restoreStrokes(
  { strokes }: State,
  saved: readonly SavedStroke[],
  entities: readonly EntityRecord[],
): void {
  strokes.length = 0;
  for (const { corners, time, incisions } of saved)
    strokes.push({
      corners,
      time,
      incisions: new Map(incisions.map(([place, its]) => [entities[place], its])),
    });
}
