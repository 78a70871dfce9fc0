import { describe, expect, test } from 'vitest';
import { createSimulation, fabrics, grid } from '../../src/index.js';
import {
  along,
  at,
  fastest,
  G,
  largestGap,
  level,
  lowest,
  mean,
  meanStrain,
  PLAIN,
  steps,
  strains,
  topEdge,
  upright,
  vacuum,
  weightless,
} from '../support/sheets.js';

const corners = (n) => [0, n - 1, n * (n - 1), n * n - 1];

/** How far a level sheet on four corners sags on average, once it has settled. */
function sag(n, fabric, def = {}, cloth = {}) {
  const simulation = vacuum(def);
  const body = simulation.addCloth({
    mesh: level(n),
    pins: corners(n),
    fabric: { damping: 8, ...fabric },
    ...cloth,
  });
  steps(simulation, 150);
  return -mean(along(body.positions(), 1));
}

test.each([24, 40, 64])(
  'a sheet of %i² points hung by two corners hardly stretches, and falls asleep',
  (n) => {
    const simulation = createSimulation();
    const body = simulation.addCloth({ mesh: level(n), pins: [0, n - 1] });
    steps(simulation, 1500);
    expect(meanStrain(body)).toBeLessThan(0.002);
    expect(body.asleep).toBe(true);
    expect(lowest(body)).toBeLessThan(-0.98);
  },
);

test.each([
  ['cotton', 0.3],
  ['cotton', 1],
  ['knit', 0.4],
])('%s that its corners have stretched by %f comes to rest', (name, pull) => {
  const simulation = createSimulation();
  const body = simulation.addCloth({ mesh: level(32), pins: [0], fabric: { ...fabrics[name], damping: 2 } });
  const hand = simulation.addAnchor({ position: [1, 0, 0] });
  body.pin([31], hand);
  for (let tick = 1; tick <= 60; tick++) {
    hand.moveTo([1 + (pull * tick) / 60, 0, 0]);
    simulation.step();
  }
  steps(simulation, 480);
  expect(fastest(body)).toBeLessThan(0.01);
});

test.each([false, true])('no seam opens midway between two pins, with tearing %s', (tearing) => {
  const simulation = vacuum();
  const body = simulation.addCloth({ mesh: level(48), pins: [0, 47], tearing, fabric: { damping: 5 } });
  steps(simulation, 200);
  // The sheet weighs 2 N, and its threads are 2,000 N/m: even the corners' should stretch by a few per cent at most.
  expect(Math.max(...strains(body))).toBeLessThan(0.05);
});

test('tethers to a second pin go round a slot, and leave cloth at rest alone', () => {
  const { positions, indices } = level(9);
  const inSlot = (vertex) => vertex % 9 === 4 && vertex < 63;
  const kept = Array.from({ length: indices.length / 3 }, (_, i) => at(indices, i)).filter(
    (corners) => !corners.some(inSlot),
  );
  const simulation = weightless();
  const fabric = { ...PLAIN, structural: Infinity };
  const body = simulation.addCloth({ mesh: { positions, indices: kept.flat() }, pins: [0, 8], fabric });
  const rest = body.positions();
  steps(simulation, 5);
  expect(largestGap(body.positions(), rest)).toBeLessThan(1e-5);
  // One arm of the U is folded back over its far end. That stretches nothing, and takes it far from the other's pin.
  const folded = Array.from({ length: body.particleCount }, (_, p) => at(rest, p)).flatMap(([x, y, z]) =>
    x > 0.5 && z < 0.75 ? [x, y, 1.5 - z] : [x, y, z],
  );
  body.setPositions(folded);
  steps(simulation, 5);
  expect(largestGap(body.positions(), folded)).toBeLessThan(1e-3);
});

test('a grid has springs to the next point, along both diagonals, and two points on', () => {
  const { families, restLengths } = vacuum()
    .addCloth({ mesh: level(5), fabric: { bending: 1 } })
    .springs();
  const lengths = (family) => Array.from(restLengths).filter((_, i) => families[i] === family);
  expect(lengths(0)).toEqual(Array(2 * 5 * 4).fill(0.25));
  expect(lengths(1)).toEqual(Array(2 * 4 * 4).fill(Math.fround(0.25 * Math.SQRT2)));
  expect(lengths(2)).toEqual(Array(2 * 5 * 3).fill(0.5));
});

describe('mass', () => {
  test('10 × 10 and 60 × 60 points have the same mass, and about the same sag', () => {
    const [coarse, fine] = [10, 60].map((n) => {
      const simulation = createSimulation();
      const body = simulation.addCloth({ mesh: level(n), pins: [0, n - 1], fabric: { damping: 3 } });
      steps(simulation, 240);
      return body;
    });
    expect(coarse.mass).toBeCloseTo(fabrics.cotton.density, 6);
    expect(fine.mass).toBeCloseTo(fabrics.cotton.density, 6);
    expect(lowest(fine) / lowest(coarse)).toBeCloseTo(1, 1);
  });

  test('50 × 50 points weighing 10 g in all settle', () => {
    const simulation = createSimulation();
    const body = simulation.addCloth({ mesh: level(50), pins: [0, 49], fabric: { density: 0.01 } });
    steps(simulation, 720);
    expect(fastest(body)).toBeLessThan(0.02);
    expect(meanStrain(body)).toBeLessThan(0.015);
  });
});

describe('stiffness', () => {
  const soft = {
    density: 1,
    structural: 200,
    shear: 0,
    bending: 0,
    flexuralRigidity: 0,
    maxStretch: Infinity,
  };

  test.each([
    ['structural', [50, 200, 1e3, 1e4, Infinity]],
    ['shear', [0, 10, 100, 1e3, Infinity]],
    ['bending', [0, 10, 100, 1e3, Infinity]],
    ['flexuralRigidity', [0, 0.01, 0.1, 1, 10]],
  ])('a sheet sags less at each higher %s', (field, values) => {
    const sags = values.map((value) => sag(10, { ...soft, [field]: value }));
    for (let i = 1; i < sags.length; i++) expect(sags[i]).toBeLessThan(sags[i - 1]);
  });

  test('force springs and constraints agree at rest within 2%', () => {
    const fabric = { ...soft, shear: 50, bending: 20 };
    const [force, constraint] = ['force', 'constraint'].map((springs) =>
      sag(12, fabric, { substeps: 20 }, { springs }),
    );
    expect(Math.abs(force / constraint - 1)).toBeLessThan(0.02);
  });

  test('force springs that would blow up are refused, and the substeps that the error names are enough', () => {
    const def = { mesh: level(12), pins: [0, 11], springs: 'force' } as const;
    const simulation = createSimulation();
    let needed = 0;
    try {
      simulation.addCloth(def);
    } catch (error) {
      expect(error.code).toBe('unstable');
      needed = Number(/needs (\d+) substeps/.exec(error.message)[1]);
    }
    expect(needed).toBeGreaterThan(10);
    simulation.set({ substeps: needed });
    const body = simulation.addCloth(def);
    steps(simulation, 240);
    expect(meanStrain(body)).toBeLessThan(0.01);
    expect(() => simulation.set({ substeps: needed - 1 })).toThrow(`needs ${needed} substeps`);
    expect(() => body.set({ fabric: { shear: Infinity } })).toThrow(/finite fabric\.shear/);
  });

  test('ten iterations of one substep reach the same rest as ten substeps', () => {
    const fabric = { ...soft, structural: 10, density: 0.5 };
    expect(sag(5, fabric, { substeps: 1, iterations: 10 }) / sag(5, fabric)).toBeCloseTo(1, 1);
  });

  test.each(['constraint', 'force'])(
    'the cap holds %s springs under a load that would double them',
    (springs) => {
      const simulation = vacuum();
      const fabric = { ...PLAIN, density: 5, structural: 10, maxStretch: 1.1, damping: 8 };
      const body = simulation.addCloth({ mesh: upright(8), pins: topEdge, fabric, springs } as any);
      steps(simulation, 120);
      expect(Math.max(...strains(body))).toBeCloseTo(0.1, 2);
    },
  );

  test('tethers leave stretchy fabric its stretch of σgL²/2k, however fine it is', () => {
    for (const n of [12, 48]) {
      const simulation = vacuum();
      const body = simulation.addCloth({
        mesh: upright(n),
        pins: topEdge,
        fabric: { ...PLAIN, structural: 10, damping: 12 },
      });
      steps(simulation, 120);
      expect((-1 - lowest(body)) / ((0.2 * G) / 20)).toBeGreaterThan(0.85);
      expect((-1 - lowest(body)) / ((0.2 * G) / 20)).toBeLessThan(1.1);
    }
  });

  test('every setting can be changed while it runs, and ends where a body made with it does', () => {
    const changes = {
      fabric: {
        density: 2,
        structural: 80,
        shear: 5,
        bending: 3,
        flexuralRigidity: 0.01,
        damping: 8,
        maxStretch: 1.3,
      },
      tethers: false,
      springs: 'force',
    } as const;
    const simulation = vacuum();
    const body = simulation.addCloth({ mesh: level(10), pins: corners(10) });
    steps(simulation, 30);
    body.set(changes);
    steps(simulation, 200);
    expect(body.settings).toMatchObject(changes);
    expect(body.mass).toBeCloseTo(2, 5);
    expect(-mean(along(body.positions(), 1))).toBeCloseTo(
      sag(10, changes.fabric, {}, { tethers: false, springs: 'force' }),
      2,
    );
  });
});

describe('place', () => {
  test.each([
    ['its mesh', true],
    ['position', false],
  ])('the same drop 1 km away, by %s, has the same shape within 1 mm', (_, inMesh) => {
    const [near, far] = [0, 1000].map((distance) => {
      const simulation = createSimulation();
      const offset = [distance, distance, distance];
      const body = simulation.addCloth({
        mesh: level(20, inMesh ? offset : undefined),
        position: inMesh ? [0, 0, 0] : offset,
        pins: [0, 19],
      } as any);
      steps(simulation, 120);
      return body.positions().map((part) => part - distance);
    });
    expect(largestGap(near, far)).toBeLessThan(1e-3);
  });

  test('a sheet that has fallen 2 km still gains speed at g, and keeps its shape', () => {
    const simulation = vacuum({ substeps: 20 });
    const body = simulation.addCloth({ mesh: upright(6), fabric: { damping: 0 } });
    steps(simulation, 1200);
    expect(-mean(along(body.velocities(), 1)) / (20 * G)).toBeCloseTo(1, 2);
    expect(meanStrain(body)).toBeLessThan(2e-3);
  });

  test('position and rotation place the mesh about its own origin', () => {
    const mesh = grid({ origin: [1, 0, 0], u: [1, 0, 0], v: [0, 1, 0], points: [2, 2] });
    const body = vacuum().addCloth({ mesh, position: { x: 0, y: 5, z: 0 }, rotation: [0, 1, 0, 1] });
    expect(largestGap(at(body.positions(), 3), [0, 6, -2])).toBeLessThan(1e-6);
  });
});
