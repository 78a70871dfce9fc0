import * as v from 'valibot';
import { BillowError } from '../errors.js';
import { checkLimit } from '../limits.js';
import type { SurfaceMesh, Vec3 } from '../types/geometry.js';
import { describe, fields, parse, vec3 } from '../validate.js';
import { gridPoints } from './check-mesh.js';

/** What `grid` takes. */
export interface GridDef {
  /** The corner that holds vertex 0, in m. Default: [0, 0, 0]. */
  origin?: Vec3;
  /** The whole first edge, in m. Required. */
  u: Vec3;
  /** The whole second edge, in m. Required. */
  v: Vec3;
  /** Vertices along each edge, at least 2. Required. */
  points: readonly [number, number];
}

const gridDef = fields({ origin: v.optional(vec3), u: vec3, v: vec3, points: gridPoints });

/**
 * A flat sheet whose vertex (i, j) has index `j * points[0] + i`, with UVs from 0 to 1. Cloth made from it gets the
 * three spring families. Its diagonals alternate, so that it folds as readily one way as the other.
 */
export function grid(def: GridDef): SurfaceMesh {
  const { origin = [0, 0, 0], u, v: w, points } = parse(gridDef, def, 'grid');
  const [columns, rows] = [points[0], points[1]];
  checkLimit('particles', columns * rows, 'grid', 'points');
  if ([0, 1, 2].every((k) => u[(k + 1) % 3] * w[(k + 2) % 3] === u[(k + 2) % 3] * w[(k + 1) % 3])) {
    throw new BillowError(
      'invalid-value',
      `grid: u and v must span an area, got ${describe(u)} and ${describe(w)}`,
    );
  }
  const positions = new Float64Array(3 * columns * rows);
  const uvs = new Float32Array(2 * columns * rows);
  const indices = new Uint32Array(6 * (columns - 1) * (rows - 1));
  // A cell's two triangles, from its first vertex, for each direction of the diagonal.
  const cells = [
    [0, 1, columns + 1, 0, columns + 1, columns],
    [0, 1, columns, 1, columns + 1, columns],
  ];
  for (let j = 0, corner = 0; j < rows; j++) {
    for (let i = 0; i < columns; i++) {
      const a = j * columns + i;
      const s = i / (columns - 1);
      const t = j / (rows - 1);
      for (let k = 0; k < 3; k++) positions[3 * a + k] = origin[k] + s * u[k] + t * w[k];
      uvs[2 * a] = s;
      uvs[2 * a + 1] = t;
      const offsets = cells[(i + j) % 2];
      for (let k = 0; k < 6 && i < columns - 1 && j < rows - 1; k++) indices[corner++] = a + offsets[k];
    }
  }
  return { positions, indices, uvs, points: [columns, rows] };
}
