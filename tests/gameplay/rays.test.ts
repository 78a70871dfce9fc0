import { expect, test } from 'vitest';
import { box, createSimulation, grid, line } from '../../src/index.js';
import { randomFrom } from '../support/deformation.js';
import { at, level, steps } from '../support/sheets.js';
import { ADDERS, expectNear } from './shapes.js';

test.each(['cloth', 'soft body'])("a hit's triangle and weights give its point on a %s", (kind) => {
  const simulation = createSimulation();
  const body = ADDERS[kind](simulation, { pins: ({ x }) => Math.abs(x) > 0.49 });
  steps(simulation, 20);
  const [positions, triangles, random] = [body.positions(), body.triangles(), randomFrom(1)];
  for (let ray = 0; ray < 30; ray++) {
    const hit = simulation.raycast([0.6 * random(), 2, 0.3 * random()], [0.02, -1, 0.01]);
    if (!hit) continue;
    const corners = [0, 1, 2].map((k) => at(positions, triangles[3 * hit.triangle + k]));
    const weights = Object.values(hit.barycentric);
    expectNear(
      hit.point,
      [0, 1, 2].map((k) => weights.reduce((sum, weight, i) => sum + weight * corners[i][k], 0)),
    );
    expect(Math.min(...weights)).toBeGreaterThanOrEqual(0);
  }
  expect(simulation.raycast([0, 2, 0], [0, -1, 0])?.body).toBe(body);
});

test('a filter passes over bodies by layer, by name and by distance', () => {
  const simulation = createSimulation();
  const sheets = [0, 1, 2].map((layer) => simulation.addCloth({ mesh: level(3, [0, -layer, 0]), layer }));
  const met = (filter) => sheets.indexOf(simulation.raycast([0.3, 1, 0.4], [0, -5, 0], filter)?.body as any);
  expect([{}, { mask: 3 }, { mask: 2 }, { mask: 4 }].map(met)).toEqual([0, 1, 2, -1]);
  expect([0.99, 1.01].map((maxDistance) => met({ maxDistance }))).toEqual([-1, 0]);
  sheets[0].remove();
  expect(met({ ignore: sheets.slice(0, 2) })).toBe(2);
});

test('a ray meets a rope at its radius: square on, at a slant, and end on', () => {
  const simulation = createSimulation();
  simulation.addRope({
    mesh: line({ from: [0, 0, 0], to: [1, 0, 0], points: 5 }),
    cord: { thickness: 0.05 },
  });
  const square = simulation.raycast([0.3, 1, 0.03], [0, -1, 0])!;
  expectNear(square.point, [0.3, 0.04, 0.03]);
  expectNear(square.normal, [0, 0.8, 0.6]);
  expectNear(square.barycentric, [0.8, 0.2, 0]);
  expect([square.triangle, square.particle]).toEqual([1, 1]);
  expectNear(simulation.raycast([-2.4, 1, 0], [3, -1, 0])!.point, [0.45, 0.05, 0]);
  expectNear(simulation.raycast([3, 0.03, 0], [-1, 0, 0])!.point, [1.04, 0.03, 0]);
  expect(simulation.raycast([0.3, 1, 0.051], [0, -1, 0])).toBeUndefined();
  expect(simulation.raycast([1.051, 1, 0], [0, -1, 0])).toBeUndefined();
  expect(simulation.raycast([0.3, 1, 0], [0, 1, 0])).toBeUndefined();
});

test.each([
  [
    'cloth',
    (simulation) =>
      simulation.addCloth({ mesh: grid({ u: [1, 0, 0], v: [0, 0, 1], points: [15, 15] }), pins: [0, 14] }),
  ],
  [
    'soft body',
    (simulation) => simulation.addSoftBody({ mesh: box({ size: [1, 1, 1], points: [5, 5, 5] }), pins: [0] }),
  ],
  [
    'rope',
    (simulation) =>
      simulation.addRope({ mesh: line({ from: [0, 0, 0], to: [1, 0, 0], points: 300 }), pins: [0] }),
  ],
])('many rays and attachments in a row find on a %s what each would alone', (_, add) => {
  const simulation = createSimulation();
  const body = add(simulation);
  const anchor = simulation.addAnchor();
  for (const move of [() => simulation.step(), () => body.teleport([3, 1, 0], [0.3, 0.2, 0, 1])]) {
    move();
    const positions = body.positions();
    const [together, alone] = [false, true].map((isAlone) =>
      Array.from({ length: 80 }, (_, i) => {
        // A change to the body starts the count of searches again.
        if (isAlone) body.set({});
        const at = 3 * ((i * 7) % body.particleCount);
        const away = [Math.sin(i), i % 2, Math.cos(i)];
        const point = away.map((part, k) => positions[at + k] + part * (i % 5) + 0.002) as any;
        const hit = simulation.raycast(point, away.map((part) => -part) as any);
        const attachment = simulation.attach({ a: { to: body, point }, b: { to: anchor, point } });
        const { length } = attachment.settings;
        attachment.remove();
        return [hit?.distance, hit?.particle, length];
      }),
    );
    expect(together).toEqual(alone);
    expect(together.filter(([distance]) => distance).length).toBeGreaterThan(30);
  }
});
