/** Refuses force springs that explicit integration would blow up. */
import type { Settings } from '../../components/settings.js';
import type { RestMesh } from '../../components/topology.js';
import { BillowError } from '../errors.js';
import { squaredDistance, triangleArea } from '../geometry/rest/measures.js';
import { limits } from '../limits.js';
import type { BodySettings } from '../types/body.js';

const FAMILIES = ['structural', 'shear', 'bending'] as const;

/** Each particle's area, shared out as the kernels share mass. A body that is refused has no masses to ask. */
function particleAreas({ cells, rest }: RestMesh): Float64Array {
  const areas = new Float64Array(rest.length / 4);
  for (let i = 0; i < cells.length; i += 3) {
    const [a, b, c] = cells.subarray(i, i + 3);
    const opposite = [squaredDistance(rest, b, c), squaredDistance(rest, c, a), squaredDistance(rest, a, b)];
    const widest = opposite.indexOf(Math.max(...opposite));
    const share = Math.min(0.5, opposite[widest] / (opposite[0] + opposite[1] + opposite[2]));
    for (let k = 0; k < 3; k++)
      areas[cells[i + k]] += triangleArea(rest, a, b, c) * (k === widest ? share : (1 - share) / 2);
  }
  const least = (1e-3 * areas.reduce((sum, area) => sum + area)) / areas.length;
  return areas.map((area) => Math.max(area, least));
}

/** Verlet is stable while ω h < 2. Gershgorin's theorem bounds ω² by Σ k (1/mᵢ + 1/√(mᵢ mⱼ)) over a particle's springs. */
export function checkStable(
  { fabric, springs, substeps: own }: BodySettings,
  mesh: RestMesh,
  scales: Float32Array,
  simulation: Settings,
  call: string,
): void {
  if (springs !== 'force' || !fabric) return;
  const { ends, families, weights } = mesh.springs;
  const areas = particleAreas(mesh).map((area, p) => area * (scales[2 * p] ?? 1));
  const bounds = new Float64Array(areas.length);
  families.forEach((family, i) => {
    const pair = ends.subarray(2 * i, 2 * i + 2);
    const scale = 2 / pair.reduce((sum, end) => sum + 1 / (scales[2 * end + 1] ?? 1), 0);
    const rate = (fabric[FAMILIES[family]] * weights[i] * scale) / fabric.density;
    if (rate === Infinity) {
      const field = `fabric.${FAMILIES[family]}`;
      throw new BillowError(
        'unstable',
        `${call}: springs: 'force' needs a finite ${field}, got Infinity, which no number of substeps holds`,
      );
    }
    for (const end of pair)
      bounds[end] += rate / areas[end] + rate / Math.sqrt(areas[pair[0]] * areas[pair[1]]);
  });
  const frequency = Math.sqrt(bounds.reduce((most, bound) => Math.max(most, bound)));
  const needed = Math.ceil(frequency / (2 * simulation.tickRate));
  const substeps = own ?? simulation.substeps;
  if (needed <= substeps) return;
  const mend = needed > limits.substeps ? 'raise tickRate' : `raise ${own ? "the body's " : ''}substeps`;
  throw new BillowError(
    'unstable',
    `${call}: springs: 'force' needs ${needed} substeps for this fabric and mesh, got ${substeps}; ${mend}, soften the fabric, or use 'constraint'`,
  );
}
