/** A block of tetrahedra, for soft bodies. */
import * as v from 'valibot';
import { checkLimit } from '../limits.js';
import type { TetMesh, Vec3 } from '../types/geometry.js';
import { fields, isList, parse, such, vec3, vector } from '../validate.js';
import { cutCell, INDICES_A_CELL } from './lattice.js';

/** What `box` takes. */
export interface BoxDef {
  /** In m. Default: [0, 0, 0]. */
  center?: Vec3;
  /** The whole edges along x, y and z, in m. Required. */
  size: Vec3;
  /** Vertices along x, y and z, each at least 2. Required. */
  points: readonly [number, number, number];
}

const boxDef = fields({
  center: v.optional(vec3),
  size: vector(1e-6, 1e6),
  points: such<BoxDef['points']>(
    'three integers, each at least 2',
    (value) =>
      isList(value) &&
      value.length === 3 &&
      Array.from(value).every((count) => Number.isInteger(count) && Number(count) >= 2),
  ),
});

/** A block with five tetrahedra a cell. Vertex (x, y, z) has index (z * points[1] + y) * points[0] + x. */
export function box(def: BoxDef): TetMesh & { positions: Float64Array; tetrahedra: Uint32Array } {
  const { center = [0, 0, 0], size, points } = parse(boxDef, def, 'box');
  const [nx, ny, nz] = [points[0], points[1], points[2]];
  const cells = (nx - 1) * (ny - 1) * (nz - 1);
  checkLimit('particles', nx * ny * nz, 'box', 'points');
  checkLimit('cells', 5 * cells, 'box', 'points');

  const positions = new Float64Array(3 * nx * ny * nz);
  const tetrahedra = new Uint32Array(INDICES_A_CELL * cells);
  for (let z = 0, vertex = 0, cell = 0; z < nz; z++) {
    for (let y = 0; y < ny; y++) {
      for (let x = 0; x < nx; x++, vertex++) {
        positions[3 * vertex] = center[0] + size[0] * (x / (nx - 1) - 0.5);
        positions[3 * vertex + 1] = center[1] + size[1] * (y / (ny - 1) - 0.5);
        positions[3 * vertex + 2] = center[2] + size[2] * (z / (nz - 1) - 0.5);
        if (x < nx - 1 && y < ny - 1 && z < nz - 1) {
          cutCell([x, y, z], [nx, ny, nz], tetrahedra, INDICES_A_CELL * cell++);
        }
      }
    }
  }
  return { positions, tetrahedra };
}
