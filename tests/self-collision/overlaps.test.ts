import { describe, expect, test } from 'vitest';
import { box } from '../../src/index.js';
import { steps, weightless } from '../support/sheets.js';
import { crossings, extent, fastest, mean, middle, minus, norm, points } from './measure.js';
import { cube, GAP, MODES, sheet, withFloor, worst } from './scenes.js';

describe.each([false, ...MODES])('with selfCollision %s', (selfCollision) => {
  test.each([0, 0.003])('two sheets made %s m apart part gently to their gap', (apart) => {
    const simulation = weightless();
    const sheets = [0, apart].map((y) => simulation.addCloth({ mesh: sheet(10, 0.4, y), selfCollision }));
    expect(worst(simulation, 20, () => fastest(...sheets))).toBeLessThan(0.1);
    expect(Math.abs(middle(sheets[0])[1] - middle(sheets[1])[1])).toBeGreaterThan(GAP);
    expect(crossings(...sheets)).toBe(0);
  });

  test('the halves of a cut jelly rest one on the other', () => {
    const simulation = withFloor();
    const jelly = simulation.addSoftBody({
      mesh: cube(6, 0.3),
      position: [0, 0.155, 0],
      tearing: true,
      selfCollision,
    });
    simulation.cut([-2, 0.16, -2], [2, 0.16, -2], [0, 0.16, 3]);
    expect(worst(simulation, 90, () => fastest(jelly))).toBeLessThan(0.6);
    expect(jelly.pieces()).toHaveLength(2);
    expect(crossings(jelly)).toBe(0);
    expect(extent(jelly, 1)[1]).toBeCloseTo(0.305 + GAP / 2, 1.7);
  });

  test('the edges of cut cloth lie still, and one piece then bears the other', () => {
    const simulation = withFloor();
    const cloth = simulation.addCloth({ mesh: sheet(15, 0.6, 0.005), tearing: true, selfCollision });
    simulation.cut([0.001, -1, -2], [0.001, -1, 2], [0.001, 2, 0]);
    expect(worst(simulation, 20, () => fastest(cloth))).toBeLessThan(0.01);
    const [, other] = cloth.pieces();
    const xyz = cloth.positions();
    const side = Math.sign(mean(Array.from(other, (p) => points(xyz)[p]))[0]);
    for (const p of other) xyz.set([xyz[3 * p] - 0.29 * side, 0.15, xyz[3 * p + 2]], 3 * p);
    cloth.setPositions(xyz);
    expect(worst(simulation, 60, () => crossings(cloth), 5)).toBe(0);
    expect(mean(Array.from(other, (p) => points(cloth.positions())[p]))[1]).toBeGreaterThan(
      0.005 + 0.8 * GAP,
    );
  });
});

test.each([
  [0, 0],
  [0.1, 0],
  [0.17, 0.05],
])('two jellies made (%s, %s) m apart ease out of one another', (x, y) => {
  const simulation = weightless();
  const jellies = [0, 1].map((i) =>
    simulation.addSoftBody({ mesh: cube(4, 0.3), position: [i * x, i * y, 0] }),
  );
  expect(worst(simulation, 120, () => fastest(...jellies))).toBeLessThan(1);
  expect(crossings(...jellies)).toBe(0);
  expect(norm(minus(middle(jellies[0]), middle(jellies[1])))).toBeGreaterThan(0.3);
});

test('a small jelly made wholly inside a large one comes out', () => {
  const simulation = weightless();
  const large = simulation.addSoftBody({ mesh: cube(4, 0.5) });
  const small = simulation.addSoftBody({ mesh: cube(3, 0.1), position: [0.1, 0, 0] });
  expect(worst(simulation, 120, () => fastest(large, small))).toBeLessThan(1);
  expect(norm(minus(middle(small), middle(large)))).toBeGreaterThan(0.3);
});

test.each(MODES)('the ends of a bent soft bar meet with selfCollision %s', (selfCollision) => {
  const fold = (setting) => {
    const simulation = withFloor();
    const mesh = box({ size: [1.2, 0.04, 0.08], points: [31, 2, 3] });
    const bar = simulation.addSoftBody({ mesh, selfCollision: setting });
    // A hairpin: the far half lies above the near one, round a bend of 8 cm radius.
    const bent = points(mesh.positions).flatMap(([x, y, z]) => {
      const angle = Math.max(0, Math.min(Math.PI, x / 0.08 + Math.PI / 2));
      const straight = Math.max(0, Math.abs(x) - 0.04 * Math.PI);
      return [(0.08 - y) * Math.sin(angle) - straight, 0.105 - (0.08 - y) * Math.cos(angle), z];
    });
    bar.setPositions(bent);
    return worst(simulation, 40, () => crossings(bar), 4);
  };
  expect(fold(false)).toBeGreaterThan(0);
  expect(fold(selfCollision)).toBe(0);
});

test('a body that goes non-finite leaves the one on it finite', () => {
  const simulation = withFloor();
  const lower = simulation.addSoftBody({ mesh: cube(3, 0.4), position: [0, 0.205, 0] });
  const cloth = simulation.addCloth({ mesh: sheet(8, 0.3, 0.42), selfCollision: 'surface' });
  steps(simulation, 30);
  const faulted = new Set();
  simulation.on('fault', ({ body }) => faulted.add(body));
  const { body: owners, force } = simulation.components.Particle;
  for (const bad of [NaN, Infinity, 1e30]) {
    force.fill(
      bad,
      4 * owners.indexOf(lower.entity, 1) + 4 * 16,
      4 * owners.indexOf(lower.entity, 1) + 4 * 16 + 3,
    );
    expect(worst(simulation, 5, () => fastest(cloth))).toBeLessThan(1);
  }
  expect([...faulted]).toEqual([lower]);
});

test.each([0.3, 0.7, 1])('a sheet that lies through a jelly, tilted by %s, comes to rest', (tilt) => {
  const simulation = withFloor();
  const position = [0, 0.45, 0] as const;
  const cloth = simulation.addCloth({ mesh: sheet(16, 0.7), position, rotation: [tilt, 0.2, 0.1, 1] });
  simulation.addSoftBody({ mesh: cube(5, 0.35), position, solid: { stiffness: 1.2e4, friction: 1 } });
  steps(simulation, 420);
  expect(fastest(cloth)).toBeLessThan(0.05);
});
