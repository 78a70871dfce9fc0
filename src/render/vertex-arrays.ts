/** The arrays that a body's mesh is drawn from. They grow with room to spare, so that most tears only refill them. */
import { boundsOf } from '../../components/math/points.js';
import type { Attribute, Layout } from './layout/types.js';

/** A run of indices that is drawn with one material. */
export interface IndexRange {
  start: number;
  count: number;
}

/** Collapses the triangles that no range draws, onto a vertex that is drawn. */
export function collapseOutside(indices: Uint32Array, ranges: readonly IndexRange[]): Uint32Array {
  const drawn = ranges
    .filter(({ start, count }) => count > 0 && start < indices.length)
    .sort((a, b) => a.start - b.start);
  if (drawn.length === 0) return indices;
  const vertex = indices[drawn[0].start];
  let end = 0;
  for (const { start, count } of drawn) {
    indices.fill(vertex, end, start);
    end = Math.max(end, start + count);
  }
  return indices.fill(vertex, end);
}

const SPARE = 1.25;

export class VertexArrays {
  readonly attributes: Map<string, Attribute> = new Map();
  /** Spare triangles are collapsed onto vertex 0. */
  indices: Uint32Array = new Uint32Array();
  /** Vertices in the arrays, spare ones included. */
  capacity: number = 0;
  /** For each vertex, the one that it copies: as in `Layout`. */
  sources: Uint32Array = new Uint32Array();

  private vertexCount: number = 0;
  private fewest: number = Infinity;
  private triangleStarts: Uint32Array | undefined;

  /** Takes the layout's triangles and the attributes that do not move. Returns whether that took new arrays. */
  load(layout: Layout): boolean {
    const count = (this.vertexCount = layout.vertexSources.length);
    const outgrown = count > this.capacity || layout.indices.length > this.indices.length;
    const shrunk = count <= this.fewest && count !== this.capacity;
    const replaced = outgrown || shrunk || this.capacity === 0;
    if (replaced) this.allocate(layout, count <= this.fewest ? 1 : SPARE);
    this.fewest = Math.min(this.fewest, count);

    for (const [kind, { data, size }] of layout.attributes) {
      if (kind === 'position' || kind === 'normal') continue;
      const target = this.attributes.get(kind)!.data;
      for (let vertex = 0; vertex < count; vertex++) {
        const from = size * layout.vertexSources[vertex];
        for (let part = 0; part < size; part++) target[size * vertex + part] = data[from + part];
      }
    }
    this.indices.fill(0).set(layout.indices);
    this.sources = layout.vertexSources;
    this.triangleStarts = layout.triangleStarts;
    return replaced;
  }

  /** Call it after the vertices have moved. Returns the box round them, which it finds if none is given. */
  finish(box: number[] | undefined): number[] {
    const positions = this.attributes.get('position')!.data;
    const count = Math.max(1, this.vertexCount);
    // Spare vertices lie on a real one, for any code that measures the whole buffer.
    for (let i = 3 * count; i < positions.length; i++) positions[i] = positions[i - 3];
    return box ?? boundsOf(positions, count);
  }

  /** Where ranges of the game's mesh lie now. Triangles that it never had, such as a fracture cap's, join the last. */
  moved(ranges: readonly IndexRange[]): IndexRange[] {
    const { triangleStarts } = this;
    const moved = (index: number): number =>
      triangleStarts ? 3 * triangleStarts[Math.floor(index / 3)] : index;
    const lastEnd = Math.max(...ranges.map(({ start, count }) => start + count));
    return ranges.map(({ start, count }) => ({
      start: moved(start),
      count: (start + count === lastEnd ? this.indices.length : moved(start + count)) - moved(start),
    }));
  }

  private allocate(layout: Layout, room: number): void {
    const triangles = Math.max(1, layout.indices.length / 3);
    const grows = layout.indices.length > this.indices.length;
    this.capacity = Math.max(1, Math.ceil(room * layout.vertexSources.length));
    this.indices = new Uint32Array(3 * Math.ceil(grows ? room * triangles : triangles));
    const sizes = new Map([['position', 3]]);
    if (layout.hasNormals) sizes.set('normal', 3);
    for (const [kind, { size }] of layout.attributes) if (!sizes.has(kind)) sizes.set(kind, size);
    for (const [kind, size] of sizes)
      this.attributes.set(kind, { data: new Float32Array(size * this.capacity), size });
  }
}
