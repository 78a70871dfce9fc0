/** Joins vertices that lie at one place, as they do along UV seams and hard edges. */

/** Vertices closer than this share of the mesh's size are one. It covers the rounding of 32-bit floats. */
const TOLERANCE = 1e-6;

export interface Welding {
  particleOfVertex: Uint32Array;
  vertexOfParticle: Uint32Array;
}

export function noWelding(count: number): Welding {
  const identity = new Uint32Array(count).map((_, i) => i);
  return { particleOfVertex: identity, vertexOfParticle: identity };
}

/** The middle and the longest side of the box round the vertices that the cells use. */
export function boundsOf(
  vertices: Float64Array,
  cells: Uint32Array,
): { center: [number, number, number]; size: number } {
  const lower = [Infinity, Infinity, Infinity];
  const upper = [-Infinity, -Infinity, -Infinity];
  for (const vertex of cells) {
    for (let k = 0; k < 3; k++) {
      lower[k] = Math.min(lower[k], vertices[3 * vertex + k]);
      upper[k] = Math.max(upper[k], vertices[3 * vertex + k]);
    }
  }
  const middle = (k: number): number => (lower[k] + upper[k]) / 2;
  return {
    center: [middle(0), middle(1), middle(2)],
    size: Math.max(...upper.map((high, k) => high - lower[k])),
  };
}

/** Particles keep the order of their first vertices, so where nothing is welded the mapping is the identity. */
export function weld(vertices: Float64Array, size: number): Welding {
  const count = vertices.length / 3;
  const tolerance = TOLERANCE * size;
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
  const twinOf = (x: number, y: number, z: number): number => {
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

  const particleOfVertex = new Uint32Array(count);
  const firsts: number[] = [];
  for (let vertex = 0; vertex < count; vertex++) {
    const [x, y, z] = [vertices[3 * vertex], vertices[3 * vertex + 1], vertices[3 * vertex + 2]];
    // A stray vertex can lie so far out that its cell is past the exact integers.
    const countable = Number.isSafeInteger(2 * cell(Math.max(Math.abs(x), Math.abs(y), Math.abs(z))));
    const twin = countable ? twinOf(x, y, z) : -1;
    particleOfVertex[vertex] = twin >= 0 ? particleOfVertex[twin] : firsts.push(vertex) - 1;
    if (twin >= 0) continue;
    const head = bucket(cell(x), cell(y), cell(z));
    nexts[vertex] = heads[head];
    heads[head] = vertex;
  }
  return { particleOfVertex, vertexOfParticle: Uint32Array.from(firsts) };
}
