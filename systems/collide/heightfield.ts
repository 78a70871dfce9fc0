/** Cooks a height field for the kernels: its heights, and a quadtree of how high and how sharp each tile is. */
import type { Triple } from '../../components/math/vector.js';
import { HeightfieldRecord } from '../../kernels/generated/records.js';
import type { ColliderRecord } from '../../kernels/generated/records.js';

/** The bend of the border, and the most that counts: a mesh's is at most this. */
const SHARP = 2;

/** Writes the top and the bend of each cell. `steepness` turns a height into a slope. */
function boundCells(tiles: Float32Array, heights: Float32Array, columns: number, steepness: number): void {
  const rows = heights.length / columns;
  const raise = (cell: number, bend: number): void => {
    if (bend > tiles[2 * cell + 1]) tiles[2 * cell + 1] = Math.min(bend, SHARP);
  };
  // An edge turns down by as much as its ends stand above its wings, and its ends are as sharp as it is.
  const fold = (cell: number, a: number, b: number, left: number, right: number): void => {
    const bend = steepness * (heights[a] + heights[b] - heights[left] - heights[right]);
    raise(cell, bend);
    raise(a, bend);
    raise(b, bend);
  };
  for (let j = 0, at = 0; j < rows; j++) {
    for (let i = 0; i < columns; i++, at++) {
      const across = i < columns - 1 ? 1 : 0;
      const along = j < rows - 1 ? columns : 0;
      tiles[2 * at] = Math.max(
        heights[at],
        heights[at + across],
        heights[at + along],
        heights[at + across + along],
      );
      if (!(i && j && across && along)) raise(at, SHARP);
      if (!(across && along)) continue;
      fold(at, at + 1, at + columns, at, at + columns + 1);
      if (j) fold(at, at, at + 1, at + columns, at + 1 - columns);
      if (i) fold(at, at, at + columns, at + 1, at + columns - 1);
    }
  }
}

/** `upper` is the corner of its box. */
export function cookHeightfield(
  record: ColliderRecord,
  heights: Float64Array,
  columns: number,
  upper: Triple,
): void {
  const { heap } = record;
  const rows = heights.length / columns;
  const field = new HeightfieldRecord(heap, heap.allocate(HeightfieldRecord.BYTES, record.address));
  record.heightfield = field.address;
  const [x, z] = [(2 * upper[0]) / (columns - 1), (2 * upper[2]) / (rows - 1)];
  field.setOrigin(-upper[0], 0, -upper[2]);
  field.setSpacing(x, 0, z);
  field.setInverseSpacing(1 / x, 0, 1 / z);
  field.lastI = columns - 1;
  field.lastJ = rows - 1;

  const count = 33 - Math.clz32(Math.max(field.lastI, field.lastJ));
  const widthAt = (level: number): number => ((columns - 1) >> level) + 1;
  const lengths = Array.from(
    { length: count },
    (_, level) => 2 * widthAt(level) * (((rows - 1) >> level) + 1),
  );
  const allocate = (length: number): number => heap.allocate(4 * length, field.address);
  const view = (address: number, length: number): Float32Array =>
    heap.f32.subarray(address >>> 2, (address >>> 2) + length);
  const addresses = lengths.map(allocate);
  field.levels = allocate(count);
  field.heights = allocate(heights.length);
  heap.u32.set(addresses, field.levels >>> 2);
  heap.f32.set(heights, field.heights >>> 2);

  const levels = addresses.map((address, level) => view(address, lengths[level]));
  boundCells(levels[0], view(field.heights, heights.length), columns, Math.sqrt(1 / (x * x) + 1 / (z * z)));
  for (let level = 1; level < count; level++) {
    const [from, to, width, half] = [
      levels[level - 1],
      levels[level].fill(-Infinity),
      widthAt(level - 1),
      widthAt(level),
    ];
    for (let j = 0, at = 0; at < from.length; j++) {
      for (let i = 0; i < width; i++, at += 2) {
        const tile = 2 * ((j >> 1) * half + (i >> 1));
        to[tile] = Math.max(to[tile], from[at]);
        to[tile + 1] = Math.max(to[tile + 1], from[at + 1]);
      }
    }
  }
}
