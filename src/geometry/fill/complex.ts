/** Every tetrahedron of the lattice, and which ones touch. */
import type { Triple } from '../../../components/math/vector.js';
import { cutCell, INDICES_A_CELL } from '../lattice.js';
import { byAxis } from './voxels.js';
import type { Voxels } from './voxels.js';

const UNKNOWN = -2;

export class Complex {
  /** Lattice points along each axis. */
  readonly points: Triple;
  /** Four lattice points a tetrahedron. Cell `c` holds tetrahedra `5 * c` to `5 * c + 4`. */
  readonly corners: Uint32Array;
  readonly pointCount: number;
  readonly count: number;
  private readonly starStarts: Uint32Array;
  private readonly stars: Uint32Array;
  private readonly neighbours: Int32Array;

  constructor(cells: Triple) {
    this.points = byAxis((axis) => cells[axis] + 1);
    this.pointCount = this.points[0] * this.points[1] * this.points[2];
    this.count = 5 * cells[0] * cells[1] * cells[2];
    const corners = (this.corners = new Uint32Array(4 * this.count));
    for (let z = 0, cell = 0; z < cells[2]; z++) {
      for (let y = 0; y < cells[1]; y++) {
        for (let x = 0; x < cells[0]; x++) cutCell([x, y, z], this.points, corners, INDICES_A_CELL * cell++);
      }
    }
    const starts = (this.starStarts = new Uint32Array(this.pointCount + 1));
    for (let i = 0; i < corners.length; i++) starts[corners[i]]++;
    for (let point = 1; point < starts.length; point++) starts[point] += starts[point - 1];
    this.stars = new Uint32Array(corners.length);
    for (let i = 0; i < corners.length; i++) this.stars[--starts[corners[i]]] = i >> 2;
    this.neighbours = new Int32Array(corners.length).fill(UNKNOWN);
  }

  /** In lattice units. */
  placeOf(point: number): Triple {
    const [nx, ny] = this.points;
    return [point % nx, Math.floor(point / nx) % ny, Math.floor(point / (nx * ny))];
  }

  /** The tetrahedra around a lattice point. */
  star(point: number): Uint32Array {
    return this.stars.subarray(this.starStarts[point], this.starStarts[point + 1]);
  }

  sharedCorners(first: number, second: number): number {
    let shared = 0;
    for (let i = 0; i < 16; i++) {
      if (this.corners[4 * first + (i >> 2)] === this.corners[4 * second + (i & 3)]) shared++;
    }
    return shared;
  }

  /** The tetrahedron across the face that lies opposite a corner, or -1. */
  neighbour(tetrahedron: number, corner: number): number {
    const at = 4 * tetrahedron + corner;
    if (this.neighbours[at] === UNKNOWN) this.neighbours[at] = this.findNeighbour(tetrahedron, corner);
    return this.neighbours[at];
  }

  private findNeighbour(tetrahedron: number, corner: number): number {
    const { corners, stars, starStarts } = this;
    const a = corners[4 * tetrahedron + (corner ^ 1)];
    const b = corners[4 * tetrahedron + (corner ^ 2)];
    const c = corners[4 * tetrahedron + (corner ^ 3)];
    for (let i = starStarts[a]; i < starStarts[a + 1]; i++) {
      let shared = 0;
      for (let at = 4 * stars[i]; at < 4 * stars[i] + 4; at++) {
        if (corners[at] === b || corners[at] === c) shared++;
      }
      if (shared === 2 && stars[i] !== tetrahedron) return stars[i];
    }
    return -1;
  }
}

/** For each voxel, the tetrahedron that holds its centre. The order within a cell is that of `cutCell`. */
export function ownersOf({ perCell, counts, total }: Voxels): Uint32Array {
  const owners = new Uint32Array(total);
  const [cellsX, cellsY] = byAxis((axis) => counts[axis] / perCell);
  for (let k = 0, voxel = 0; k < counts[2]; k++) {
    for (let j = 0; j < counts[1]; j++) {
      const cellY = Math.floor(j / perCell);
      const cellZ = Math.floor(k / perCell);
      const y = (j + 0.5) / perCell - cellY;
      const z = (k + 0.5) / perCell - cellZ;
      for (let cellX = 0; cellX < cellsX; cellX++) {
        const first = 5 * ((cellZ * cellsY + cellY) * cellsX + cellX);
        const mirrored = (cellX + cellY + cellZ) & 1;
        for (let i = 0; i < perCell; i++) {
          const x = (mirrored ? perCell - i - 0.5 : i + 0.5) / perCell;
          owners[voxel++] =
            first + (x + y + z < 1 ? 0 : x + y - z > 1 ? 1 : x + z - y > 1 ? 2 : y + z - x > 1 ? 3 : 4);
        }
      }
    }
  }
  return owners;
}
