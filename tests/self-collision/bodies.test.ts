import { expect, test } from 'vitest';
import { box, createSimulation, tetrahedralize } from '../../src/index.js';
import { G, steps, weightless } from '../support/sheets.js';
import { crossings, extent, fastest, gaps, mean, median, middle, points, trianglesOf } from './measure.js';
import { ball, cube, fallsAsleep, GAP, sheet, withFloor, worst } from './scenes.js';

const onBorder = (p) => Math.max(Math.abs(p.x), Math.abs(p.z)) > 0.499;

test.each([
  ['a 2 kg ball', 0.08, 0],
  ['a 14 kg ball', 0.15, 0],
  ['a ball at 10 m/s', 0.08, 10],
])('a pinned net of 0.2 kg catches %s of jelly', (_, radius, speed) => {
  const simulation = createSimulation();
  const net = simulation.addCloth({ mesh: sheet(16), pins: onBorder });
  const mesh = tetrahedralize(ball(radius), { cells: 4 });
  const jelly = simulation.addSoftBody({ mesh, position: [0.01, 0.4, 0.02], velocity: [0, -speed, 0] });
  expect(worst(simulation, 60, () => extent(net, 1)[0] - extent(jelly, 1)[0])).toBeLessThan(0);
  expect(crossings(net, jelly)).toBe(0);
  expect(extent(jelly, 1)[0]).toBeGreaterThan(-0.3);
});

test.each([
  ['older', true],
  ['newer', false],
])('a ball of jelly that is %s than a net comes to rest in it', (_, jellyFirst) => {
  const simulation = createSimulation();
  const mesh = tetrahedralize(ball(0.08), { cells: 4 });
  const addJelly = () => simulation.addSoftBody({ mesh, position: [0.01, 0.4, 0.02] });
  const addNet = () => simulation.addCloth({ mesh: sheet(16), pins: onBorder });
  const jelly = jellyFirst ? [addJelly(), addNet()][0] : [addNet(), addJelly()][1];
  expect(fallsAsleep(simulation, jelly, 10)).toBe(true);
  expect(Math.abs(middle(jelly)[1])).toBeLessThan(0.1);
});

test('a piece falls at g while another of the same body lies in a net', () => {
  const simulation = createSimulation({ airDensity: 0 });
  simulation.addCloth({ mesh: sheet(16), pins: onBorder });
  const mesh = box({ size: [0.7, 0.1, 0.1], points: [15, 3, 3] });
  const bar = simulation.addSoftBody({ mesh, position: [0.4, 0.06, 0], tearing: 100, solid: { damping: 0 } });
  simulation.cut([0.55, -5, -5], [0.55, -5, 9], [0.55, 9, 0]);
  const start = bar.positions();
  const [free, kept] = bar.pieces().sort((a, b) => start[3 * b[0]] - start[3 * a[0]]);
  steps(simulation, 120);
  const [falling, lying] = [free, kept].map(
    (piece) => mean([...piece].map((p) => points(bar.velocities())[p]))[1],
  );
  expect(falling / (-2 * G)).toBeCloseTo(1, 1);
  expect(Math.abs(lying)).toBeLessThan(0.1);
});

test('jellies of unlike meshes stack, and fall asleep with their gap between them', () => {
  const simulation = withFloor();
  const lower = simulation.addSoftBody({ mesh: cube(3, 0.5), position: [0, 0.26, 0] });
  const upper = simulation.addSoftBody({
    mesh: cube(6, 0.2),
    position: [0.05, 1, 0.1],
    rotation: [0, 0.3, 0, 1],
  });
  expect(worst(simulation, 90, () => crossings(lower, upper), 5)).toBe(0);
  expect(fallsAsleep(simulation, upper, 8)).toBe(true);
  expect(Math.min(...gaps(points(upper.positions()), trianglesOf(lower)))).toBeCloseTo(GAP, 2);
  expect(middle(upper)[1]).toBeCloseTo(0.6, 1);
});

test('three like slabs stack, corner on corner', () => {
  const simulation = withFloor();
  const mesh = box({ size: [0.4, 0.12, 0.4], points: [5, 3, 5] });
  const slabs = [0, 1, 2].map((i) => simulation.addSoftBody({ mesh, position: [0, 0.07 + 0.16 * i, 0] }));
  expect(fallsAsleep(simulation, slabs[2], 8)).toBe(true);
  const [x, y, z] = middle(slabs[2]);
  expect(Math.hypot(x, z)).toBeLessThan(0.03);
  expect(Math.abs(y - (0.005 + 2.5 * 0.12 + 2 * GAP))).toBeLessThan(0.015);
});

test('fine cloth drapes over a coarse jelly at their thicknesses', () => {
  const simulation = withFloor();
  const jelly = simulation.addSoftBody({ mesh: cube(3, 0.3), position: [0, 0.155, 0] });
  const cloth = simulation.addCloth({ mesh: sheet(24, 0.7, 0.45), selfCollision: true });
  expect(worst(simulation, 120, () => crossings(jelly, cloth), 10)).toBe(0);
  const onTop = points(cloth.positions()).filter(([x, , z]) => Math.max(Math.abs(x), Math.abs(z)) < 0.12);
  expect(Math.abs(median(gaps(onTop, trianglesOf(jelly))) - 1.25 * GAP)).toBeLessThan(0.35 * GAP);
});

test.each(['the floor', 'another jelly'])('a cloth stays between a heavy jelly and %s', (under) => {
  const simulation = withFloor();
  const top = under === 'the floor' ? 0 : 0.41;
  if (top > 0) simulation.addSoftBody({ mesh: cube(4, 0.4), position: [0, 0.205, 0] });
  simulation.addCloth({ mesh: sheet(12, 0.38, top + 0.01) });
  const jelly = simulation.addSoftBody({ mesh: cube(4, 0.2), position: [0, top + 0.3, 0] });
  expect(worst(simulation, 120, () => crossings(...simulation.bodies), 5)).toBe(0);
  expect(Math.abs(extent(jelly, 1)[0] - top)).toBeLessThan(0.03);
});

test.each([0.2, 0.5])('cloth on cloth at 20° obeys Coulomb with friction %s', (friction) => {
  const slope = (20 * Math.PI) / 180;
  const simulation = weightless({ gravity: [G * Math.sin(slope), -G * Math.cos(slope), 0] });
  const fabric = { friction, damping: 0 };
  simulation.addCloth({ mesh: sheet(7, 3), pins: () => true, fabric });
  const patch = simulation.addCloth({ mesh: sheet(5, 0.2, GAP), position: [-1, 0, 0.1], fabric });
  steps(simulation, 60);
  const expected = Math.max(0, G * (Math.sin(slope) - friction * Math.cos(slope)));
  expect(Math.abs(mean(points(patch.velocities()))[0] - expected)).toBeLessThan(0.1 * expected + 0.002);
});

test.each([
  [5, 0],
  [20, 0],
  [30, 2],
  [50, 0],
  [40, 5],
  [50, 6],
])('a sheet thrown at another at %s m/s, turned by %s steps, does not pass through', (speed, turn) => {
  const simulation = weightless();
  const target = simulation.addCloth({ mesh: sheet(12, 0.6), selfCollision: true });
  const thrown = simulation.addCloth({
    mesh: sheet(9, 0.4),
    position: [0.011 + 0.004 * turn, 0.3, 0.007],
    rotation: [0.05, 0.2 + 0.03 * turn, 0, 1],
    velocity: [0, -speed, 0],
    selfCollision: true,
  });
  // Contact by particles lets neighbours within one sheet cross for a moment.
  const between = () => crossings(target, thrown) - crossings(target) - crossings(thrown);
  expect(worst(simulation, 10, between)).toBe(0);
  expect(crossings(target, thrown)).toBe(0);
  expect(mean(points(target.velocities()))[1]).toBeLessThan(-0.2 * speed);
});

test('bodies whose layers and masks disagree pass through one another', () => {
  const simulation = weightless();
  const still = simulation.addSoftBody({ mesh: cube(3, 0.2), layer: 2 });
  const ghost = simulation.addSoftBody({
    mesh: cube(3, 0.2),
    position: [-0.5, 0, 0],
    velocity: [2, 0, 0],
    mask: 1,
  });
  steps(simulation, 30);
  expect(middle(ghost)[0]).toBeGreaterThan(0.4);
  expect(fastest(still)).toBeLessThan(1e-3);
});

test('a stack 1 km from the origin stands as high as one at it', () => {
  const [here, there] = [0, 1000].map((x) => {
    const simulation = withFloor();
    simulation.addSoftBody({ mesh: cube(3, 0.4), position: [x, 0.205, 0] });
    const upper = simulation.addSoftBody({ mesh: cube(3, 0.2), position: [x + 0.03, 0.53, 0] });
    steps(simulation, 120);
    return middle(upper)[1];
  });
  expect(here).toBeGreaterThan(0.48);
  expect(Math.abs(here - there)).toBeLessThan(1e-3);
});
