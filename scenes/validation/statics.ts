/** Things that hang, bend and settle under their own weight. */
import { box } from '../../src/index.js';
import { G, heightOf, meanOf, PLAIN, run, sheetOf, vacuum } from './rig.js';
import type { Case } from './rig.js';

const hangingStrip: Case = {
  name: 'Extension of a 1 m strip, 0.2 kg/m², 25 N/m (m)',
  right: (0.2 * G) / (2 * 25),
  substeps: 40,
  tolerance: 0.02,
  irregularTolerance: 0.05,
  hasIrregular: true,
  measure(substeps, irregular) {
    // Wide, because n columns of springs carry only n − 1 columns of cells.
    const [columns, rows] = [101, 11];
    const simulation = vacuum(substeps);
    const strip = simulation.addCloth({
      mesh: sheetOf({ u: [10, 0, 0], v: [0, -1, 0], points: [columns, rows] }, irregular),
      pins: (p) => p.y === 0,
      fabric: { ...PLAIN, density: 0.2, structural: 25, damping: 20 },
    });
    run(simulation, 1);
    return -1 - heightOf(strip, columns * (rows - 1), columns);
  },
};

function catenary(length: number, sag: number): Case {
  return {
    name: `Sag of an inextensible ${length} m strip over 1 m (m)`,
    right: sag,
    substeps: 60,
    tolerance: 0.02,
    hasIrregular: true,
    measure(substeps, irregular) {
      // Only inner points can be irregular.
      const [columns, rows] = [irregular ? 5 : 2, 41];
      const simulation = vacuum(substeps);
      const strip = simulation.addCloth({
        mesh: sheetOf(
          { u: [0, 0, 0.05 * (columns - 1)], v: [length, 0, 0], points: [columns, rows] },
          irregular,
          [(rows - 1) / 2],
        ),
        pins: (_, vertex) => vertex < columns,
        fabric: { ...PLAIN, structural: Infinity, damping: 5 },
      });
      const end = simulation.addAnchor({ position: [length, 0, 0] });
      strip.pin((_, vertex) => vertex >= columns * (rows - 1), end);
      for (let tick = 1; tick <= 60; tick++) {
        end.moveTo([length - ((length - 1) * tick) / 60, 0, 0]);
        simulation.step();
      }
      run(simulation, 3);
      return -heightOf(strip, (columns * (rows - 1)) / 2, columns);
    },
  };
}

/** `load` is σ g L³ / B, and `droop` the tip's drop over its reach by the heavy elastica. */
function cantilever(load: number, droop: number): Case {
  return {
    name: `Drop over reach of a clamped strip, σgL³/B = ${load}`,
    right: droop,
    substeps: 100,
    tolerance: 0.1,
    irregularTolerance: 0.15,
    hasIrregular: true,
    measure(substeps, irregular) {
      const [columns, rows, density] = [4, 12, 0.2];
      // Two pinned rows make the clamp, and its edge lies midway between them, at x = 0.
      const cell = 1 / (rows - 1.5);
      const simulation = vacuum(substeps);
      const strip = simulation.addCloth({
        mesh: sheetOf(
          {
            origin: [-cell / 2, 0, 0],
            u: [0, 0, (columns - 1) * cell],
            v: [1 + cell / 2, 0, 0],
            points: [columns, rows],
          },
          irregular,
          [1],
        ),
        pins: (p) => p.x < cell,
        fabric: {
          density,
          structural: Infinity,
          shear: Infinity,
          flexuralRigidity: (density * G) / load,
          damping: 7 * Math.sqrt(G / load),
        },
      });
      run(simulation, 3);
      const tip = (axis: number): number => meanOf(strip.positions(), axis, columns * (rows - 1), columns);
      return -tip(1) / tip(0);
    },
  };
}

const column: Case = {
  name: 'Shortening of a 1 m column, 1000 kg/m³, 200 kPa (m)',
  right: (1000 * G) / (2 * 2e5),
  substeps: 40,
  tolerance: 0.1,
  measure(substeps) {
    const simulation = vacuum(substeps);
    const solid = { density: 1000, stiffness: 2e5, volumeStiffness: 2e5, damping: 20 };
    const mesh = box({ center: [0, 0.5, 0], size: [0.4, 1, 0.4], points: [5, 11, 5] });
    // It stands on a floor with no friction, since a clamped foot could not spread.
    simulation.addCollider({ shape: 'plane', friction: 0 });
    const body = simulation.addSoftBody({ mesh, solid: { ...solid, thickness: 0 } });
    run(simulation, 1.5);
    const heights = body.positions().filter((_, i) => i % 3 === 1 && mesh.positions[i] > 0.99);
    return 1 - heights.reduce((sum, height) => sum + height) / heights.length;
  },
};

export const staticCases: Case[] = [
  hangingStrip,
  catenary(1.05, 0.1393),
  catenary(1.2, 0.2923),
  catenary(1.5, 0.5026),
  catenary(2, 0.7964),
  cantilever(1, 0.1246),
  cantilever(4, 0.4776),
  cantilever(8, 0.8843),
  cantilever(20, 1.864),
  column,
];
