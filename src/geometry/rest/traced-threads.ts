/** Weaves irregular triangles: traces threads over them, cuts those into links, and packs them for the solver. */
import { NO_NODE, type TracedThreads } from '../../../components/traced-threads.js';
import { layGrain, type Faces } from './grain.js';
import { Linker, VertexSet, type Thread } from './links.js';
import { Tracer } from './trace.js';
import { cornerAfter, sideAcross, type Sheet } from './triangles.js';

/** Short threads fill a batch up to this many rows, since each batch has a cost of its own. */
const MIN_BATCH_ROWS = 8;
/** A batch is closed once this many threads have shared a vertex with it. It bounds the cost. */
const MAX_MISFITS = 64;

/** Four lanes of threads that lie end to end. */
interface Batch {
  lanes: Thread[][];
  rows: number;
}

/** The guides are the borders, and the sides of those rectangles that have only rectangles round them. */
function facesOf(
  sheet: Sheet,
  cells: Uint32Array,
  isRectangle: (edge: number) => boolean,
  count: number,
): Faces {
  // A triangle that was rewound has its second and third corners swapped.
  const rewound = (side: number): number =>
    side < 0 || cells[side] === sheet.triangles[side] ? side : side + (side % 3 === 1 ? 1 : -1);
  const isDiagonal = (side: number): boolean => isRectangle(sheet.edgeOfSide[rewound(side)]);
  const isLoose = new Uint8Array(count);
  for (let c = 0; c < cells.length; c += 3) {
    if (isDiagonal(c) || isDiagonal(c + 1) || isDiagonal(c + 2)) continue;
    isLoose[cells[c]] = isLoose[cells[c + 1]] = isLoose[cells[c + 2]] = 1;
  }
  const across = new Int32Array(cells.length);
  const guides = new Uint8Array(cells.length);
  for (let side = 0; side < cells.length; side++) {
    const from = cells[cornerAfter(side, 1)];
    const other = rewound(sideAcross(sheet, rewound(side)));
    // Neighbours that cannot be wound to agree, as on a Möbius strip, count as borders.
    across[side] = other >= 0 && from === cells[cornerAfter(other, 2)] ? other : -1;
    const isQuad = !(isLoose[cells[side]] | isLoose[from] | isLoose[cells[cornerAfter(side, 2)]]);
    guides[side] = Number(across[side] < 0 || (isQuad && !isDiagonal(side)));
  }
  return { cells, across, guides };
}

/** Packs threads with no vertex twice in a batch. The longest come last, and so are met best. */
function pack(threads: Thread[], used: VertexSet): Batch[] {
  const batches: Batch[] = [];
  const waiting = threads.sort((a, b) => a.nodes.length - b.nodes.length);
  while (waiting.length > 0) {
    const lanes: Thread[][] = [[], [], [], []];
    const filled = [0, 0, 0, 0];
    const room = Math.max(MIN_BATCH_ROWS, waiting[waiting.length - 1].nodes.length);
    const fits = (thread: Thread): boolean => Math.min(...filled) + thread.nodes.length <= room;
    used.clear();
    for (let i = waiting.length - 1, misfits = 0; i >= 0 && misfits < MAX_MISFITS && fits(waiting[0]); i--) {
      const { points, nodes } = waiting[i];
      if (!fits(waiting[i])) continue;
      if (nodes.some((node) => used.touches(points[node]))) {
        misfits++;
        continue;
      }
      for (const node of nodes) used.add(points[node]);
      const lane = filled.indexOf(Math.min(...filled));
      filled[lane] += nodes.length;
      lanes[lane].push(...waiting.splice(i, 1));
    }
    batches.push({ lanes, rows: Math.max(...filled) });
  }
  return batches.reverse();
}

function listThreads(batches: Batch[], biasBatches: number, cellCount: number): TracedThreads {
  const rows = Uint32Array.from(batches, (batch) => batch.rows);
  const slots = 4 * rows.reduce((sum, count) => sum + count, 0);
  const points = batches
    .flatMap(({ lanes }) => lanes.flat())
    .reduce((sum, thread) => sum + thread.points.length, 0);
  const nodes = new Uint32Array(slots).fill(NO_NODE);
  const widths = new Float32Array(slots);
  const corners = new Uint32Array(2 * points);
  const fractions = new Float32Array(points);
  const byCell = Array.from({ length: cellCount }, (): number[] => []);
  for (let batch = 0, first = 0, point = 0; batch < rows.length; first += 4 * rows[batch++]) {
    for (let lane = 0; lane < 4; lane++) {
      let slot = first + lane;
      for (const thread of batches[batch].lanes[lane]) {
        for (let i = 0; i < thread.nodes.length; i++, slot += 4) {
          nodes[slot] = point + thread.nodes[i];
          if (i < thread.widths.length) widths[slot] = thread.widths[i];
          for (
            let segment = thread.nodes[i] >> 1;
            segment <= thread.nodes[widths[slot] > 0 ? i + 1 : i] >> 1;
            segment++
          )
            byCell[Math.floor(thread.points[2 * segment].near / 3)].push(slot);
        }
        for (let i = 0; i < thread.points.length; i++, point++) {
          corners[2 * point] = thread.points[i].near;
          corners[2 * point + 1] = thread.points[i].far;
          fractions[point] = thread.points[i].fraction;
        }
      }
    }
  }
  const cellStarts = new Uint32Array(cellCount + 1);
  byCell.forEach(({ length }, cell) => (cellStarts[cell + 1] = cellStarts[cell] + length));
  const cellSlots = new Uint32Array(byCell.flat());
  return { corners, fractions, rows, biasBatches, nodes, widths, cellStarts, cellSlots };
}

/** `isRectangle` tells whether an edge of the sheet is a rectangle's diagonal. */
export function traceThreads(
  sheet: Sheet,
  cells: Uint32Array,
  rest: Float32Array,
  isRectangle: (edge: number) => boolean,
): TracedThreads {
  const count = rest.length / 4;
  const faces = facesOf(sheet, cells, isRectangle, count);
  const tracer = new Tracer(faces, layGrain(faces, rest), count);
  const linker = new Linker(faces, rest);
  const used = new VertexSet(cells, count);
  // What is solved last is met best.
  const sets = [linker.link(tracer, 1), linker.link(tracer, 0), linker.stitchSlivers()].map((threads) =>
    pack(threads, used),
  );
  return listThreads(sets.flat(), sets[0].length, cells.length / 3);
}
