/** The cage: the coarse tetrahedra that a render mesh is embedded in, at rest in its local space, with point location. */
import { invert, type Mat4 } from '../../../components/math/matrix.js';
import type { TetMesh } from '../../types/geometry.js';
import {
  boundsOf,
  triangleCross,
  dotAt,
  squaredDistance,
  transformPoints,
} from '../../../components/math/points.js';

/** For each point, the tetrahedron that it is embedded in, and its four barycentric weights there. */
export interface Embedding {
  cells: Uint32Array;
  weights: Float32Array;
}

/** The face opposite each corner, wound so that (b − a) × (c − a) points out. */
export const FACES: readonly (readonly number[])[] = [
  [1, 2, 3],
  [0, 3, 2],
  [0, 1, 3],
  [0, 2, 1],
];

/** Bins along the side of a cube as large as the mean tetrahedron's box. */
const BINS_PER_CELL = 2;

export class Cage {
  /** x, y, z of each node. */
  readonly rest: Float64Array;
  /** Four nodes a tetrahedron, each of positive volume. */
  readonly nodes: Uint32Array;
  readonly count: number;
  /** x, y, z of each node in the body's own space. */
  readonly positions: ArrayLike<number>;
  /** For each tetrahedron, the gradients of the barycentric weights of its corners 1, 2 and 3. */
  readonly gradients: Float64Array;
  readonly volumes: Float64Array;
  /** From the mesh's own space to one with the world's proportions. */
  readonly toRest: Mat4;
  /** The mean edge, in m. */
  readonly spacing: number;

  private readonly bins: Map<number, number[]> = new Map();
  private readonly least: number[];
  private readonly binSize: number[];
  private readonly binCount: number[];

  constructor({ positions, tetrahedra }: TetMesh, toRest: Mat4) {
    this.toRest = toRest;
    this.positions = positions;
    const rest = (this.rest = transformPoints(positions, invert(toRest), new Float64Array(positions.length)));
    const nodes = (this.nodes = Uint32Array.from(tetrahedra));
    this.count = nodes.length / 4;
    this.gradients = new Float64Array(9 * this.count);
    this.volumes = new Float64Array(this.count);
    const boxes: number[][] = [];
    let edges = 0;
    for (let cell = 0; cell < this.count; cell++) {
      if (this.measure(cell) < 0) {
        nodes.subarray(4 * cell, 4 * cell + 2).reverse();
        this.measure(cell);
      }
      const corners = Array.from(nodes.subarray(4 * cell, 4 * cell + 4));
      boxes.push(
        boundsOf(corners.flatMap((node) => [rest[3 * node], rest[3 * node + 1], rest[3 * node + 2]])),
      );
      corners.forEach(
        (node, i) => (edges += Math.sqrt(squaredDistance(positions, node, positions, corners[(i + 1) % 4]))),
      );
    }
    this.spacing = edges / nodes.length;

    const whole = boundsOf(rest);
    this.least = whole.slice(0, 3);
    this.binSize = this.least.map(
      (_, axis) =>
        boxes.reduce((sum, box) => sum + box[3 + axis] - box[axis], 0) / this.count / BINS_PER_CELL,
    );
    this.binCount = this.least.map(
      (least, axis) => Math.floor((whole[3 + axis] - least) / this.binSize[axis]) + 1,
    );
    boxes.forEach((box, cell) =>
      this.visitBins(this.binOf(box, 0), this.binOf(box, 1), 0, (key) => {
        if (!this.bins.get(key)?.push(cell)) this.bins.set(key, [cell]);
      }),
    );
  }

  /** Writes a point's barycentric weights, and returns how far outside it is: minus the sum of the negative weights. */
  barycentric(
    cell: number,
    points: ArrayLike<number>,
    point: number,
    out: Float32Array,
    offset: number,
  ): number {
    const { gradients, rest } = this;
    const first = 3 * this.nodes[4 * cell];
    const x = points[3 * point] - rest[first];
    const y = points[3 * point + 1] - rest[first + 1];
    const z = points[3 * point + 2] - rest[first + 2];
    let remainder = 1;
    let outside = 0;
    for (let corner = 1, at = 9 * cell; corner < 4; corner++, at += 3) {
      const share = gradients[at] * x + gradients[at + 1] * y + gradients[at + 2] * z;
      out[offset + corner] = share;
      remainder -= share;
      if (share < 0) outside -= share;
    }
    out[offset] = remainder;
    return remainder < 0 ? outside - remainder : outside;
  }

  /** Gives each point the tetrahedron that contains it, or else the nearby one that it is least far outside. */
  embed(points: ArrayLike<number>): Embedding {
    const cells = new Uint32Array(points.length / 3);
    const weights = new Float32Array(4 * cells.length);
    const around = new Map<number, number[]>();
    for (let point = 0; point < cells.length; point++) {
      const bin = this.binOf(points, point);
      const key = this.keyOf(bin[0], bin[1], bin[2]);
      let best = Infinity;
      const consider = (cell: number): boolean => {
        const outside = this.barycentric(cell, points, point, weights, 4 * point);
        if (outside < best) cells[point] = cell;
        best = Math.min(best, outside);
        return best < 1e-6;
      };
      this.bins.get(key)?.some(consider);
      if (best > 0.25) {
        if (!around.has(key)) around.set(key, this.cellsAround(bin));
        around.get(key)!.some(consider);
      }
      this.barycentric(cells[point], points, point, weights, 4 * point);
    }
    return { cells, weights };
  }

  /** The same tetrahedra with some nodes at other places. It measures, and does not locate points. */
  moved(rest: Float64Array, nodes: Uint8Array): Cage {
    const own = { rest, gradients: this.gradients.slice(), volumes: this.volumes.slice() };
    const cage: Cage = Object.assign(Object.create(this), own);
    for (let cell = 0; cell < this.count; cell++)
      if (this.nodes.subarray(4 * cell, 4 * cell + 4).some((node) => nodes[node])) cage.measure(cell);
    return cage;
  }

  private cellsAround(bin: number[]): number[] {
    const found = new Set<number>();
    for (let margin = 1; found.size === 0; margin *= 2) {
      this.visitBins(bin, bin, margin, (key) => this.bins.get(key)?.forEach((cell) => found.add(cell)));
    }
    return [...found];
  }

  /** Sets a tetrahedron's gradients and volume, and returns the volume. */
  private measure(cell: number): number {
    const [origin, ...others] = this.nodes.subarray(4 * cell, 4 * cell + 4);
    const gradients = this.gradients.subarray(9 * cell, 9 * cell + 9);
    for (let i = 0; i < 3; i++) {
      triangleCross(this.rest, origin, others[(i + 1) % 3], others[(i + 2) % 3], gradients.subarray(3 * i));
    }
    const sixfold = dotAt(gradients, 0, this.rest, others[0]) - dotAt(gradients, 0, this.rest, origin);
    for (let i = 0; i < 9; i++) gradients[i] /= sixfold;
    return (this.volumes[cell] = sixfold / 6);
  }

  private binOf(points: ArrayLike<number>, point: number): number[] {
    return this.least.map((least, axis) => {
      const bin = Math.floor((points[3 * point + axis] - least) / this.binSize[axis]);
      return Math.min(Math.max(bin, 0), this.binCount[axis] - 1);
    });
  }

  private keyOf(x: number, y: number, z: number): number {
    return (z * this.binCount[1] + y) * this.binCount[0] + x;
  }

  private visitBins(from: number[], to: number[], margin: number, visit: (key: number) => void): void {
    const [x0, y0, z0] = from.map((bin) => Math.max(0, bin - margin));
    const [x1, y1, z1] = to.map((bin, axis) => Math.min(this.binCount[axis] - 1, bin + margin));
    for (let z = z0; z <= z1; z++) {
      for (let y = y0; y <= y1; y++) for (let x = x0; x <= x1; x++) visit(this.keyOf(x, y, z));
    }
  }
}
