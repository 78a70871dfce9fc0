/** The lattice laid over a surface, and the finer grid of voxels in which the surface is sampled. */
import { boundsOfCells } from '../../../components/math/points.js';
import type { Triple } from '../../../components/math/vector.js';
import type { SurfaceMesh } from '../../types/geometry.js';

/** A cell is at least this share of the longest side's cell thick, so that a slab gets no flat tetrahedra. */
const THINNEST_CELL = 0.2;
/** In cells. */
const LARGE_LATTICE = 40_000;

/**
 * The lattice spans the surface's bounds, with one empty cell on every side. All the work is done in
 * lattice units, in which a cell is a unit cube, so that it does not depend on the model's size.
 */
export interface Frame {
  /** Cells along each axis, the empty ones included. */
  cells: Triple;
  /** In m. */
  center: Triple;
  /** A cell's edges on the surface, in m. */
  spacing: Triple;
  /** A cell's edges in the result, in m: the same, but for a very thin slab. */
  paddedSpacing: Triple;
}

export interface Voxels {
  /** Voxels along a cell's edge. It is odd, so that no voxel's centre lies on a face between two tetrahedra. */
  perCell: number;
  /** Voxels along each axis. */
  counts: Triple;
  /** The step in a voxel's index along each axis. */
  strides: Triple;
  total: number;
}

export const byAxis = (value: (axis: number) => number): Triple => [value(0), value(1), value(2)];

/** Returns nothing for a surface whose bounds are flat. */
export function frameAround({ positions, indices }: SurfaceMesh, cells: number): Frame | undefined {
  const [low, high] = boundsOfCells(positions, indices);
  const size = byAxis((axis) => high[axis] - low[axis]);
  const edge = Math.max(...size) / cells;
  if (Math.min(...size) <= 1e-7 * Math.max(...size)) return undefined;
  const filled = byAxis((axis) => Math.max(1, Math.ceil(size[axis] / edge - 0.25)));
  const spacing = byAxis((axis) => size[axis] / filled[axis]);
  return {
    cells: byAxis((axis) => filled[axis] + 2),
    center: byAxis((axis) => (low[axis] + high[axis]) / 2),
    spacing,
    paddedSpacing: byAxis((axis) => Math.max(spacing[axis], THINNEST_CELL * edge)),
  };
}

/** The corners of every triangle in lattice units: nine numbers a triangle. */
export function cornersIn(
  { cells, center, spacing }: Frame,
  { positions, indices }: SurfaceMesh,
): Float64Array {
  const corners = new Float64Array(3 * indices.length);
  for (let i = 0; i < indices.length; i++) {
    for (let axis = 0; axis < 3; axis++) {
      corners[3 * i + axis] =
        (positions[3 * indices[i] + axis] - center[axis]) / spacing[axis] + cells[axis] / 2;
    }
  }
  return corners;
}

/** As many voxels as fit in `across` along the longest side, and at least five a cell where that is cheap. */
export function voxelsIn({ cells }: Frame, across: number): Voxels {
  const least = cells[0] * cells[1] * cells[2] > LARGE_LATTICE ? 3 : 5;
  const perCell = Math.max(least, (Math.floor(across / Math.max(...cells)) - 1) | 1);
  const counts = byAxis((axis) => cells[axis] * perCell);
  const strides: Triple = [1, counts[0], counts[0] * counts[1]];
  return { perCell, counts, strides, total: strides[2] * counts[2] };
}
