/** Reads a height field from a ground mesh. */
import { determinant, type Mat4 } from '../../components/math/matrix.js';
import { boundsOf } from '../../components/math/points.js';

export interface Ground {
  heights: Float64Array;
  points: [number, number];
  size: [number, number];
}

/** How far a vertex may be from its place in the grid, in cells. */
const TOLERANCE = 0.02;

/** The heights of vertices, in any order, that make an even grid in x and z. Nothing if they make none. */
export function groundOf(positions: Float32Array): Ground | undefined {
  const box = boundsOf(positions);
  const side = (axis: number): number => box[3 + axis] - box[axis];
  const countAlong = (axis: number, across: number): number => {
    const border = positions
      .filter(
        (_, at) => at % 3 === axis && positions[at - axis + across] - box[across] <= 1e-5 * side(across),
      )
      .sort();
    return border.filter((value, i) => i === 0 || value - border[i - 1] > 1e-5 * side(axis)).length;
  };
  const [columns, rows] = [countAlong(0, 2), countAlong(2, 0)];
  if (columns < 2 || rows < 2 || columns * rows > positions.length / 3) return undefined;
  const heights = new Float64Array(columns * rows).fill(-Infinity);
  for (let at = 0; at < positions.length; at += 3) {
    const i = ((positions[at] - box[0]) / side(0)) * (columns - 1);
    const j = ((positions[at + 2] - box[2]) / side(2)) * (rows - 1);
    if (Math.abs(i - Math.round(i)) + Math.abs(j - Math.round(j)) > TOLERANCE) return undefined;
    const point = Math.round(j) * columns + Math.round(i);
    heights[point] = Math.max(heights[point], positions[at + 1]);
  }
  if (heights.includes(-Infinity)) return undefined;
  return { heights, points: [columns, rows], size: [side(0), side(2)] };
}

/**
 * A height field cuts its cells from (+x, −z) to (−x, +z), and cannot be mirrored. Other ground is seen in a frame whose
 * x and z are swapped or reversed to make it so. Returns the positions in that frame, and what gives its world matrix.
 */
export function alignGround(
  positions: Float32Array,
  indices: Uint32Array,
  world: Mat4,
): [positions: Float32Array, frameOf: (world: Mat4) => Mat4] {
  let lean = 0;
  for (let k = 0; k < 3; k++) {
    const [a, b] = [3 * indices[k], 3 * indices[(k + 1) % 3]];
    lean += (positions[a] - positions[b]) * (positions[a + 2] - positions[b + 2]);
  }
  const sign = lean > 0 ? -1 : 1;
  const swap = lean > 0 !== determinant(world) < 0;
  const source = (axis: number): number => (swap && axis % 2 === 0 ? 2 - axis : axis);
  return [
    positions.map((_, at) => positions[at - (at % 3) + source(at % 3)] * (at % 3 === 0 ? sign : 1)),
    (matrix) => Array.from(matrix, (_, at) => matrix[4 * source(at >> 2) + (at & 3)] * (at < 4 ? sign : 1)),
  ];
}
