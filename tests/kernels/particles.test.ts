import { query } from 'bitecs';
import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { at, largestGap, level, PLAIN, triangular, weightless } from '../support/sheets.js';
import { add, cross, dot, jiggled, massesOf, noise, norm, points, sub, times, unit } from './scalar.js';

const H = 1 / 60;
const LOOSE = { ...PLAIN, structural: 0 };

function trianglesOf(body) {
  return points(body.triangles());
}

test('integration matches the scalar formula, with gravity, damping and a force', () => {
  const gravity = [1, -9, 2];
  const simulation = weightless({ substeps: 1, gravity });
  const body = simulation.addCloth({
    mesh: level(3),
    velocity: [3, 1, -2],
    fabric: { ...LOOSE, damping: 4 },
  });
  const masses = massesOf(simulation, body);
  const start = points(body.positions());
  const { Particle } = simulation.components;
  for (const particle of query(simulation.elements, [Particle]))
    Particle.force.set([0.1, 0.2, 0.3], 4 * particle);
  simulation.step();
  const velocities = masses.map((mass) =>
    add(times([3, 1, -2], 1 - 4 * H), times(add(gravity, times([0.1, 0.2, 0.3], 1 / mass)), H)),
  );
  expect(largestGap(body.velocities(), velocities.flat())).toBeLessThan(1e-5);
  expect(
    largestGap(
      body.positions(),
      start.flatMap((x, p) => add(x, times(velocities[p], H))),
    ),
  ).toBeLessThan(1e-6);
});

test('the wind kernel matches ½ρA|v|(C vₙ + Cₛ vₜ) on crumpled quads, shared among their corners', () => {
  const simulation = createSimulation({ substeps: 1, gravity: [0, 0, 0], airDensity: 1.1 });
  const body = simulation.addCloth({
    mesh: level(4),
    fabric: { ...LOOSE, density: 5, drag: 1.3, skinDrag: 0.2 },
    selfCollision: false,
  });
  const wind = simulation.addWind({ velocity: [2, 5, -3], turbulence: 0.4 });
  body.setPositions(jiggled(body.positions(), 0.1, noise(3)));
  const x = points(body.positions());
  const air = x.map((point) => Object.values(wind.velocityAt(point as any)));
  const forces = x.map(() => [0, 0, 0]);
  for (const first of [0, 1, 2, 4, 5, 6, 8, 9, 10]) {
    const corners = [first, first + 1, first + 5, first + 4];
    const flow = times(corners.map((p) => air[p]).reduce(add), 1 / 4);
    const across = cross(sub(x[corners[2]], x[corners[0]]), sub(x[corners[3]], x[corners[1]]));
    const normal = times(unit(across), dot(flow, unit(across)));
    const force = times(
      add(times(normal, 1.3), times(sub(flow, normal), 0.2)),
      0.5 * 1.1 * (norm(across) / 2) * norm(flow),
    );
    for (const p of corners) forces[p] = add(forces[p], times(force, 1 / 4));
  }
  const expected = massesOf(simulation, body).flatMap((mass, p) => times(forces[p], H / mass));
  simulation.step();
  expect(Math.max(...expected)).toBeGreaterThan(0.05);
  expect(largestGap(body.velocities(), expected)).toBeLessThan(1e-5);
});

test('a tether brings each particle back to its straight rest distance from the pin', () => {
  const simulation = weightless({ substeps: 1 });
  const body = simulation.addCloth({
    mesh: triangular(9),
    pins: [0],
    springs: 'force',
    fabric: { ...PLAIN, structural: 1e-6, maxStretch: 1 },
  });
  const rest = body.positions();
  // Blown up evenly about the pin, the sheet is put back exactly by its tethers, which leaves the springs nothing to do.
  body.setPositions(rest.map((part) => 1.5 * part));
  simulation.step();
  expect(largestGap(body.positions(), rest)).toBeLessThan(1e-4);
});

test('drawn normals and bounds match the scalar sums over the triangles', () => {
  const body = weightless().addCloth({ mesh: level(5) });
  body.setPositions(jiggled(body.positions(), 0.1, noise(9)));
  const x = points(body.positions());
  const sums = x.map(() => [0, 0, 0]);
  for (const [a, b, c] of trianglesOf(body)) {
    for (const p of [a, b, c]) sums[p] = add(sums[p], cross(sub(x[b], x[a]), sub(x[c], x[a])));
  }
  expect(largestGap(body.drawnNormals(), sums.flatMap(unit))).toBeLessThan(1e-5);
  const { min, max } = body.drawnBounds();
  const extremes = [Math.min, Math.max].flatMap((pick) =>
    [0, 1, 2].map((k) => pick(...x.map((point) => point[k]))),
  );
  expect(largestGap([...Object.values(min), ...Object.values(max)], extremes)).toBeLessThan(1e-6);
});

test('a ray meets the nearer of two sheets where the geometry says, from either side', () => {
  const simulation = weightless();
  const [low, high] = [0, 1].map((y) => simulation.addCloth({ mesh: level(5, [0, y, 0]) }));
  const down = simulation.raycast([0.1, 3, 0.5], [0.2, -1, 0]);
  expect(down.body).toBe(high);
  expect(largestGap(Object.values(down.point), [0.5, 1, 0.5])).toBeLessThan(1e-6);
  expect(down.distance).toBeCloseTo(2 * Math.hypot(1, 0.2), 6);
  expect(down.normal.y).toBeCloseTo(1, 6);
  expect(at(high.positions(), down.particle)).toEqual([0.5, 1, 0.5]);
  const up = simulation.raycast([0.3, -1, 0.3], [0, 5, 0]);
  expect([up.body === low, up.distance, up.normal.y]).toEqual([true, 1, -1]);
  expect(simulation.raycast([0.3, 2, 0.3], [0, 1, 0])).toBeUndefined();
});

test("a solid's dampers slow its wobble, and keep its momentum and its spin", () => {
  const spin = (viscosity) => {
    const simulation = weightless();
    const mesh = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], tetrahedra: [0, 1, 2, 3] };
    const body = simulation.addSoftBody({ mesh, solid: { viscosity, damping: 0 } });
    body.applyImpulse([200, 100, 0], { point: [1, 0, 0], radius: 0.1 });
    for (let tick = 0; tick < 60; tick++) simulation.step();
    const [x, v, mass] = [points(body.positions()), points(body.velocities()), body.mass / 4];
    return {
      momentum: times(v.reduce(add), mass),
      turning: times(v.map((velocity, p) => cross(x[p], velocity)).reduce(add), mass),
      energy: v.reduce((sum, velocity) => sum + dot(velocity, velocity), 0),
    };
  };
  const damped = spin(5000);
  expect(largestGap(damped.momentum, [200, 100, 0])).toBeLessThan(0.5);
  expect(largestGap(damped.turning, [0, 0, 100])).toBeLessThan(2);
  expect(damped.energy).toBeLessThan(spin(0).energy);
});
