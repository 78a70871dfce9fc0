/** Merges vertices that lie at one place, as they do along UV seams and hard edges, with a spatial hash. */

export interface WeldedPoints {
  pointOfVertex: Uint32Array;
  /** The first vertex of each point. */
  vertexOfPoint: Uint32Array;
}

/**
 * Merges the vertices that differ by at most `tolerance` along every axis; 0 merges only equal ones. Points keep the
 * order of their first vertices, so where nothing is welded the mapping is the identity.
 */
export function weld(vertices: Float64Array, tolerance: number): WeldedPoints {
  const count = vertices.length / 3;
  // Cells far wider than the tolerance: nearly every vertex then has only its own cell to search.
  const width = 64 * tolerance || 1;
  const mask = (1 << (33 - Math.clz32(count))) - 1;
  const heads = new Int32Array(mask + 1).fill(-1);
  const nexts = new Int32Array(count);
  const bucket = (i: number, j: number, k: number): number => {
    const mixed = Math.imul(i, 0x9e3779b1) ^ Math.imul(j, 0x85ebca6b) ^ Math.imul(k, 0xc2b2ae35);
    return (mixed ^ (mixed >>> 15)) & mask;
  };
  const cell = (value: number): number => Math.round(value / width);
  const findMatch = (x: number, y: number, z: number): number => {
    for (let i = cell(x - tolerance); i <= cell(x + tolerance); i++) {
      for (let j = cell(y - tolerance); j <= cell(y + tolerance); j++) {
        for (let k = cell(z - tolerance); k <= cell(z + tolerance); k++) {
          for (let other = heads[bucket(i, j, k)]; other >= 0; other = nexts[other]) {
            const gap = Math.max(
              Math.abs(vertices[3 * other] - x),
              Math.abs(vertices[3 * other + 1] - y),
              Math.abs(vertices[3 * other + 2] - z),
            );
            if (gap <= tolerance) return other;
          }
        }
      }
    }
    return -1;
  };

  const pointOfVertex = new Uint32Array(count);
  const firsts: number[] = [];
  for (let vertex = 0; vertex < count; vertex++) {
    const [x, y, z] = [vertices[3 * vertex], vertices[3 * vertex + 1], vertices[3 * vertex + 2]];
    // A stray vertex can lie so far out that its cell is past the exact integers.
    const countable = Number.isSafeInteger(2 * cell(Math.max(Math.abs(x), Math.abs(y), Math.abs(z))));
    const match = countable ? findMatch(x, y, z) : -1;
    pointOfVertex[vertex] = match >= 0 ? pointOfVertex[match] : firsts.push(vertex) - 1;
    if (match >= 0) continue;
    const head = bucket(cell(x), cell(y), cell(z));
    nexts[vertex] = heads[head];
    heads[head] = vertex;
  }
  return { pointOfVertex, vertexOfPoint: Uint32Array.from(firsts) };
}
