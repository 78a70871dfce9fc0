/** Finds the quads that a sheet's triangles were cut from, and whether they line up as woven cloth. */
import { squaredDistance } from './measures.js';
import { cornerAfter, sideAcross } from './triangles.js';
import type { Sheet } from './triangles.js';

/** The cosine at every corner of a quad is under this. */
const MAX_SKEW = 0.7;
/** Its worst corner is under this on average. Equilateral triangles pair up at 0.5, and are no weave. */
const MAX_MEAN_SKEW = 0.45;
/** The least share of the triangles that are in quads, and of the inner vertices that have four threads. */
const MIN_PAIRED = 0.8;
const MIN_REGULAR = 0.9;

/** A mesh has a patch of irregular triangles if it has more knots than this. A sphere of quads has two, at its poles. */
const MAX_KNOTS = 4;
/** They must also be this fraction of its vertices. A garment of quads has a few, where its triangles were paired wrongly. */
const MAX_KNOT_FRACTION = 0.04;

/** The largest |cosine| at the corners of a quad. */
function skewOf(rest: Float32Array, corners: number[]): number {
  const cosines = corners.map((corner, i) => {
    const [before, after] = [corners[(i + 3) % 4], corners[(i + 1) % 4]];
    const [a, b] = [squaredDistance(rest, corner, before), squaredDistance(rest, corner, after)];
    return Math.abs(a + b - squaredDistance(rest, before, after)) / (2 * Math.sqrt(a * b));
  });
  return Math.max(...cosines);
}

/** The edges at each inner vertex that are no diagonals. It is 0 for the other vertices. */
function countThreads(sheet: Sheet, diagonals: Uint8Array, count: number): Uint32Array {
  const { edges, firstSide } = sheet;
  const threads = new Uint32Array(count);
  const onBorder = new Uint8Array(count);
  for (let end = 0; end < 2 * edges.count; end++) {
    threads[edges.ends[end]] += 1 - diagonals[end >> 1];
    if (sideAcross(sheet, firstSide[end >> 1]) < 0) onBorder[edges.ends[end]] = 1;
  }
  return threads.map((threadCount, p) => (onBorder[p] ? 0 : threadCount));
}

function isRegular(sheet: Sheet, diagonals: Uint8Array, count: number): boolean {
  const inner = countThreads(sheet, diagonals, count).filter((threadCount) => threadCount > 0);
  return inner.filter((threadCount) => threadCount === 4).length >= MIN_REGULAR * inner.length;
}

/** Whether a weave's edges fail to run on as threads somewhere. A knot is a vertex of a lone triangle that has not four. */
export function hasIrregularPatch(sheet: Sheet, diagonals: Uint8Array, count: number): boolean {
  const { triangles, edgeOfSide } = sheet;
  const threads = countThreads(sheet, diagonals, count);
  const knots = new Set<number>();
  for (let c = 0; c < triangles.length; c += 3) {
    if (diagonals[edgeOfSide[c]] | diagonals[edgeOfSide[c + 1]] | diagonals[edgeOfSide[c + 2]]) continue;
    for (const p of triangles.subarray(c, c + 3)) if (threads[p] > 0 && threads[p] !== 4) knots.add(p);
  }
  return knots.size > Math.max(MAX_KNOTS, MAX_KNOT_FRACTION * count);
}

/** Pairs the triangles, squarest first. Returns a 1 for each edge that is a quad's diagonal, or nothing if they make no weave. */
export function findWeave(sheet: Sheet, rest: Float32Array): Uint8Array | undefined {
  const { triangles, edges, firstSide } = sheet;
  const skews = Float64Array.from({ length: edges.count }, (_, edge) => {
    const side = firstSide[edge];
    const across = sideAcross(sheet, side);
    if (across < 0) return Infinity;
    return skewOf(
      rest,
      [side, cornerAfter(side, 1), across, cornerAfter(side, 2)].map((at) => triangles[at]),
    );
  });
  const candidates = [...skews.keys()].filter((edge) => skews[edge] < MAX_SKEW);
  const paired = new Uint8Array(triangles.length / 3);
  const diagonals = new Uint8Array(edges.count);
  let [quads, totalSkew] = [0, 0];
  for (const edge of candidates.sort((a, b) => skews[a] - skews[b])) {
    const [first, second] = [firstSide[edge], sideAcross(sheet, firstSide[edge])].map((side) =>
      Math.floor(side / 3),
    );
    if (paired[first] || paired[second]) continue;
    diagonals[edge] = paired[first] = paired[second] = 1;
    quads++;
    totalSkew += skews[edge];
  }
  const isWeave =
    2 * quads >= MIN_PAIRED * paired.length &&
    totalSkew < MAX_MEAN_SKEW * quads &&
    isRegular(sheet, diagonals, rest.length / 4);
  return isWeave ? diagonals : undefined;
}
