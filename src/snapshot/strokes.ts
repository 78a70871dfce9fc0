/** The strokes that are under way. */
import type { Quadruple } from '../../components/math/quaternion.js';
import { tripleAt } from '../../components/math/vector.js';
import { HUGE } from '../../components/schema.js';
import { cornerOf, MAX_STROKES } from '../../components/stroke.js';
import type { Incision } from '../../components/stroke.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { checkRange, doublesOf, indicesOf, isUnit, listOf } from './lists.js';
import { records } from './records.js';
import type { SavedBody, SimulationPart } from './saved.js';

const CUTS = records('strokes', { corners: 9, time: 1 });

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
      edges.every((key) => cornerOf(key, 0) < cornerOf(key, 1) && cornerOf(key, 1) < mesh.cellStride),
    `${stroke} does not fit its body`,
  );
  return {
    positions: vectors(`${stroke}.positions`),
    rest: vectors(`${stroke}.rest`),
    cells: indicesOf(lists, `${stroke}.cells`, count, structure.cells.length).slice(),
    carriers: indicesOf(lists, `${stroke}.carriers`, count).slice(),
    pose: { position: tripleAt(blade, 0), rotation: [...blade.subarray(3, 7)] as Quadruple },
    edges: edges.slice(),
    shares: shares.slice(),
    time: blade[10],
    heading: tripleAt(blade, 7),
  };
}

/** Each stroke's incision in a body is among that body's lists. */
export const STROKES: SimulationPart = {
  store(lists, { state: { strokes }, listsOf }) {
    CUTS.store(
      lists,
      strokes.map(({ corners, time }) => ({ corners: corners.flat(), time })),
    );
    strokes.forEach(({ incisions }, i) =>
      incisions.forEach(({ pose, heading, time, ...shape }, body) => {
        const own = {
          ...shape,
          blade: Float64Array.of(...pose.position, ...pose.rotation, ...heading, time),
        };
        for (const [name, list] of Object.entries(own)) listsOf(body).set(`stroke${i}.${name}`, list);
      }),
    );
  },
  read(lists, { state: { strokes } }, saved) {
    const cuts = CUTS.read(lists);
    requireValid(cuts.length <= MAX_STROKES, 'it has too many strokes');
    const incisions = cuts.map((_, i) =>
      saved.flatMap(({ body, lists: own }, place) =>
        body && own.has(`stroke${i}.blade`) ? [[place, readIncision(own, `stroke${i}`, body)] as const] : [],
      ),
    );
    return (_, entities) => {
      strokes.length = 0;
      cuts.forEach(({ corners, time }, i) =>
        strokes.push({
          corners: [0, 3, 6].map((at) => tripleAt(corners, at)),
          time,
          incisions: new Map(incisions[i].map(([place, incision]) => [entities[place], incision])),
        }),
      );
    };
  },
};
