/** Fills a closed surface with tetrahedra: it carves a lattice to the shape, then fits it to the surface. */
import { BillowError } from '../errors.js';
import { checkLimit } from '../limits.js';
import type { SurfaceMesh, TetMesh } from '../types/geometry.js';
import { fields, optionals, parse, such } from '../validate.js';
import { checkSurfaceMesh } from './check-mesh.js';
import { bridgeShells } from './fill/bridge.js';
import { carve } from './fill/carve.js';
import { Complex } from './fill/complex.js';
import { fit } from './fill/fit.js';
import { type Interior, interiorOf } from './fill/inside.js';
import { sampleSurface } from './fill/samples.js';
import type { Frame } from './fill/voxels.js';

/** What `tetrahedralize` takes. */
export interface TetrahedralizeDef {
  /** Cells along the longest side, up to `limits.tetrahedralizerCells`. Default: 10, and up to 20 for a slender shape. */
  cells?: number;
}

type Filled = TetMesh & { positions: Float64Array; tetrahedra: Uint32Array };

const USUAL_CELLS = 10;
/** By default a slender shape gets finer cells, up to `MOST_CELLS` along it, until it fills this many. */
const FEWEST_FILLED = 100;
const MAX_CELLS = 20;

const tetrahedralizeDef = fields(
  optionals({
    cells: such<number>('an integer of at least 1', (n) => Number.isInteger(n) && Number(n) >= 1),
  }),
);

/** The kept tetrahedra and their points alone, back in the surface's own space. */
function gather(frame: Frame, complex: Complex, kept: Uint8Array, places: Float64Array): Filled {
  const { cells, center, paddedSpacing } = frame;
  const corners = complex.corners.filter((_, at) => kept[at >> 2]);
  const vertexOf = new Int32Array(complex.pointCount).fill(-1);
  const positions: number[] = [];
  const tetrahedra = corners.map((point) => {
    if (vertexOf[point] < 0) {
      vertexOf[point] = positions.length / 3;
      for (let axis = 0; axis < 3; axis++) {
        positions.push(center[axis] + paddedSpacing[axis] * (places[3 * point + axis] - cells[axis] / 2));
      }
    }
    return vertexOf[point];
  });
  return { positions: Float64Array.from(positions), tetrahedra };
}

function interiorByDefault(surface: SurfaceMesh): Interior | undefined {
  const usual = interiorOf(surface, USUAL_CELLS);
  if (!usual) return undefined;
  const filledAt = (cells: number): number =>
    (usual.volume * cells * cells * cells) / (USUAL_CELLS * USUAL_CELLS * USUAL_CELLS);
  let cells = USUAL_CELLS;
  while (cells < MAX_CELLS && filledAt(cells) < FEWEST_FILLED) cells++;
  return (cells > USUAL_CELLS && interiorOf(surface, cells)) || usual;
}

/**
 * Fills a closed surface with tetrahedra of positive volume and similar size. Winding, split seams, small gaps
 * and overlaps do not matter. Parts thinner than a cell come out thicker, hollows inside are filled, and separate
 * shells are joined.
 */
export function tetrahedralize(surface: SurfaceMesh, def: TetrahedralizeDef = {}): Filled {
  const { cells } = parse(tetrahedralizeDef, def, 'tetrahedralize');
  checkLimit('tetrahedralizerCells', cells ?? MAX_CELLS, 'tetrahedralize', 'cells');
  const mesh = checkSurfaceMesh(surface, 'tetrahedralize', 'surface');
  const interior = cells ? interiorOf(mesh, cells) : interiorByDefault(mesh);
  if (!interior) {
    throw new BillowError(
      'invalid-mesh',
      'tetrahedralize: surface encloses no volume. Close it, or make it cloth if it is a sheet',
    );
  }
  checkLimit('cells', Math.round(5 * interior.volume), 'tetrahedralize', 'the number of tetrahedra');
  const samples = sampleSurface(interior);
  const complex = new Complex(interior.frame.cells);
  const carving = carve(complex, interior, samples);
  bridgeShells(complex, carving);
  const places = fit(complex, carving, samples);
  return gather(interior.frame, complex, carving.kept, places);
}
