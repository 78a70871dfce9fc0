/** Cleans welded triangles and winds them all one way. */
import { EdgeTable } from './edge-table.js';
import { signedVolume } from './measures.js';

/** Triangles with their edges. Side `3t + k` of triangle t is the one opposite its corner k. */
export interface Sheet {
  triangles: Uint32Array;
  sources: Uint32Array;
  edges: EdgeTable;
  edgeOfSide: Uint32Array;
  /** The sides on an edge form a list: the edge's first side, then each side's next, until −1. */
  firstSide: Int32Array;
  nextSide: Int32Array;
}

/** The corner `steps` on from this one, in its triangle. */
export const cornerAfter = (corner: number, steps: number): number =>
  corner - (corner % 3) + ((corner + steps) % 3);

/** Links triangles by their edges, leaving out those that collapsed in welding or repeat an earlier one. */
export function linkTriangles(input: Uint32Array): Sheet {
  const triangles = new Uint32Array(input.length);
  const sources = new Uint32Array(input.length / 3);
  const edges = new EdgeTable(input.length);
  const edgeOfSide = new Uint32Array(input.length);
  const firstSide = new Int32Array(input.length).fill(-1);
  const nextSide = new Int32Array(input.length);
  let count = 0;
  for (let t = 0; t < sources.length; t++) {
    const [a, b, c] = [input[3 * t], input[3 * t + 1], input[3 * t + 2]];
    if (a === b || b === c || c === a) continue;
    let twin = firstSide[edges.find(a, b)] ?? -1;
    while (twin >= 0 && triangles[twin] !== c) twin = nextSide[twin];
    if (twin >= 0) continue;
    for (let k = 0, side = 3 * count; k < 3; k++, side++) {
      triangles[side] = input[3 * t + k];
      const edge = (edgeOfSide[side] = edges.add(input[3 * t + ((k + 1) % 3)], input[3 * t + ((k + 2) % 3)]));
      nextSide[side] = firstSide[edge];
      firstSide[edge] = side;
    }
    sources[count++] = t;
  }
  return {
    triangles: triangles.slice(0, 3 * count),
    sources: sources.slice(0, count),
    edges,
    edgeOfSide,
    firstSide,
    nextSide,
  };
}

/** The side across the edge from this one, or −1 unless exactly two triangles meet there. */
export function sideAcross({ edgeOfSide, firstSide, nextSide }: Sheet, side: number): number {
  const first = firstSide[edgeOfSide[side]];
  const second = nextSide[first];
  if (second < 0 || nextSide[second] >= 0) return -1;
  return first === side ? second : first;
}

export function isClosed({ edges, firstSide, nextSide }: Sheet): boolean {
  return firstSide.subarray(0, edges.count).every((side) => nextSide[side] >= 0);
}

/** The triangles, rewound so that neighbours agree: outwards on a closed patch, and as most of it was on an open one. */
export function windConsistently(sheet: Sheet, rest: Float32Array): Uint32Array {
  const { triangles } = sheet;
  const wound = triangles.slice();
  const signs = new Int8Array(triangles.length / 3);
  for (let seed = 0; seed < signs.length; seed++) {
    if (signs[seed] !== 0) continue;
    signs[seed] = 1;
    const patch = [seed];
    let [votes, volume, closed] = [0, 0, true];
    for (const t of patch) {
      votes += signs[t];
      volume -=
        signs[t] *
        signedVolume(rest, triangles[3 * t], triangles[3 * t + 1], triangles[3 * t + 2], triangles[3 * seed]);
      for (let side = 3 * t; side < 3 * t + 3; side++) {
        const across = sideAcross(sheet, side);
        closed &&= sheet.nextSide[sheet.firstSide[sheet.edgeOfSide[side]]] >= 0;
        const neighbour = Math.floor(across / 3);
        if (across < 0 || signs[neighbour] !== 0) continue;
        // Neighbours agree when they run along their shared edge in opposite directions.
        signs[neighbour] =
          triangles[cornerAfter(side, 1)] === triangles[cornerAfter(across, 1)] ? -signs[t] : signs[t];
        patch.push(neighbour);
      }
    }
    const wanted = (closed && volume !== 0 ? volume : votes) < 0 ? -1 : 1;
    for (const t of patch)
      if (signs[t] !== wanted) wound.set([triangles[3 * t + 2], triangles[3 * t + 1]], 3 * t + 1);
  }
  return wound;
}
