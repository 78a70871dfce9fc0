/** Reads a height field from a ground mesh. */
import { determinant, type Mat4 } from '../../components/math/matrix.js';
import { boundsOf } from '../../components/math/points.js';
import { normAt } from '../../components/math/vector.js';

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

/** Another frame for a mesh: its axis k is the mesh's `axes[k]`, times `signs[k]`. */
interface Axes {
  axes: number[];
  signs: number[];
}

const positionsIn = (positions: Float32Array, { axes, signs }: Axes): Float32Array =>
  positions.map((_, at) => signs[at % 3] * positions[at - (at % 3) + axes[at % 3]]);

const matrixIn = (matrix: Mat4, { axes, signs }: Axes): Mat4 =>
  Array.from(matrix, (part, at) => (at < 12 ? signs[at >> 2] * matrix[4 * axes[at >> 2] + (at & 3)] : part));

/**
 * A height field rises along y, cuts its cells from (+x, −z) to (−x, +z), and cannot be mirrored. Other ground is seen in a
 * frame whose axes are swapped or reversed to make it so: a plane that was laid flat by its rotation rises along its own z.
 * Returns the positions in that frame, and what gives its world matrix.
 */
export function alignGround(
  positions: Float32Array,
  indices: Uint32Array,
  world: Mat4,
): [positions: Float32Array, frameOf: (world: Mat4) => Mat4] {
  const risesAlong = (up: number, sign: number = 1): Axes => ({
    axes: [(up + 2) % 3, up, (up + 1) % 3],
    signs: [1, sign, 1],
  });
  const heightOf = (axis: number): number => world[4 * axis + 1] / normAt(world, 4 * axis);
  const byHeight = [1, 2, 0].sort((a, b) => Math.abs(heightOf(b)) - Math.abs(heightOf(a)));
  const up = byHeight.find((axis) => groundOf(positionsIn(positions, risesAlong(axis)))) ?? 1;
  // Ground that was modelled along y keeps its sides, even as a ceiling.
  const frame = risesAlong(up, up !== 1 && heightOf(up) < -0.5 ? -1 : 1);
  const [x, , z] = frame.axes;
  let lean = 0;
  for (let k = 0; k < 3; k++) {
    const [a, b] = [3 * indices[k], 3 * indices[(k + 1) % 3]];
    lean += (positions[a + x] - positions[b + x]) * (positions[a + z] - positions[b + z]);
  }
  if (lean > 0) frame.signs[0] = -1;
  if (determinant(matrixIn(world, frame)) < 0) frame.axes.reverse();
  return [positionsIn(positions, frame), (matrix) => matrixIn(matrix, frame)];
}
