/** Cusick's drape test: a 30 cm disc on an 18 cm support, and the share of the ring that its shadow still covers. */
import { createSimulation, fabrics } from '../../src/index.js';
import type { Body, Fabric, SurfaceMesh } from '../../src/index.js';
import { run, sheetOf } from './rig.js';
import type { Case } from './rig.js';

const [RADIUS, SUPPORT] = [0.15, 0.09];
const POINTS = 25;
const CELL = (2 * RADIUS) / (POINTS - 1);

/** A disc: a square sheet with the outer triangles left out, and the points near either circle moved onto it. */
function disc(irregular: boolean): SurfaceMesh {
  const sheet = sheetOf(
    {
      origin: [-RADIUS, 0, -RADIUS],
      u: [2 * RADIUS, 0, 0],
      v: [0, 0, 2 * RADIUS],
      points: [POINTS, POINTS],
    },
    irregular,
  );
  const positions = Array.from(sheet.positions);
  const inside: boolean[] = [];
  for (let i = 0; i < positions.length; i += 3) {
    const radius = Math.hypot(positions[i], positions[i + 2]);
    const circle = [SUPPORT, RADIUS].find((candidate) => Math.abs(radius - candidate) < CELL / 2);
    for (const k of circle ? [i, i + 2] : []) positions[k] *= (circle as number) / radius;
    inside.push(radius < RADIUS + CELL / 2);
  }
  const all = Array.from(sheet.indices);
  const indices = all.filter((_, i) => [0, 1, 2].every((k) => inside[all[i - (i % 3) + k]]));
  return { positions, indices, points: sheet.points };
}

/** The area that a body covers from above, outside the support, counted on a 1 mm raster. */
function shadowArea(body: Body): number {
  const [xyz, triangles] = [body.positions(), body.triangles()];
  const covered = new Set<number>();
  for (let t = 0; t < triangles.length; t += 3) {
    const [xs, zs] = [0, 2].map((axis) => [0, 1, 2].map((k) => 1000 * xyz[3 * triangles[t + k] + axis]));
    for (let x = Math.ceil(Math.min(...xs)); x <= Math.max(...xs); x++) {
      for (let z = Math.ceil(Math.min(...zs)); z <= Math.max(...zs); z++) {
        const sides = [0, 1, 2].map(
          (k) => (xs[(k + 1) % 3] - xs[k]) * (z - zs[k]) - (zs[(k + 1) % 3] - zs[k]) * (x - xs[k]),
        );
        const within = sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
        if (within && Math.hypot(x, z) > 1000 * SUPPORT) covered.add(1000 * x + z);
      }
    }
  }
  return covered.size / 1e6;
}

/** In per cent. */
function drapeCoefficient(fabric: Partial<Fabric>, substeps: number, irregular: boolean): number {
  const simulation = createSimulation({ substeps });
  const body = simulation.addCloth({
    mesh: disc(irregular),
    pins: (p) => Math.hypot(p.x, p.z) < SUPPORT * 1.001,
    // Damping only shortens the wait: the shape at rest does not depend on it.
    fabric: { ...fabric, damping: 15 },
  });
  const flat = shadowArea(body);
  run(simulation, 1.5);
  return (100 * shadowArea(body)) / flat;
}

const BANDS = { silk: [20, 40], cotton: [60, 76], denim: [70, 90] } as const;

export const drapeCases: Case[] = Object.entries(BANDS).map(([name, right]) => ({
  name: `Drape coefficient of ${name} (%)`,
  right,
  substeps: 40,
  tolerance: 0,
  hasIrregular: true,
  measure: (substeps, irregular) =>
    drapeCoefficient(fabrics[name as keyof typeof BANDS], substeps, irregular),
}));
