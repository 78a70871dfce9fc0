/** A cut through a solid leaves two flat faces, and only what would break a real jelly breaks it. */
import { expect, test } from 'vitest';
import { box, createSimulation, tetrahedralize } from '../../src/index.js';
import { sphere } from '../geometry/shapes.js';
import { along, cellVolumes, run } from '../support/deformation.js';

const MESHES = {
  block: box({ size: [0.5, 0.5, 0.5], points: [7, 7, 7] }),
  ball: tetrahedralize(sphere(0.25, [0, 0, 0], 16), { cells: 6 }),
};
const CELL = 0.5 / 6;
const heightAt = (x, z) => 0.02 - 0.3 * x - 0.2 * z;

test.each([
  ['block', 1],
  ['block', 30],
  ['ball', 1],
  ['ball', 7],
])(
  'a slanting stroke through a %s in %i ticks leaves two pieces with flat faces, and all the mass',
  (name, ticks) => {
    const simulation = createSimulation({ gravity: [0, 0, 0] });
    const body = simulation.addSoftBody({ mesh: MESHES[name], tearing: 100 });
    const [{ mass }, count] = [body, body.particleCount];
    const on = (x, z) => [x, heightAt(x, z), z] as const;
    const tip = (tick) => on(-1 + (2 * tick) / ticks, -4);
    for (let tick = 0; tick < ticks; tick++) {
      simulation.cut(on(0, 4), tip(tick), tip(tick + 1));
      simulation.step();
    }
    expect(body.pieces()).toHaveLength(2);
    expect(body.mass / mass).toBeCloseTo(1, 5);
    const [x, y, z] = [0, 1, 2].map((k) => along(body.restPositions(), k).slice(count));
    const strays = y.map((height, i) => Math.abs(height - heightAt(x[i], z[i])) / CELL).sort((a, b) => a - b);
    expect(strays[Math.floor(0.9 * strays.length)]).toBeLessThan(0.1);
    run(simulation, 0.5);
    expect(Math.min(...cellVolumes(body))).toBeGreaterThan(0);
  },
);

test.each(['block', 'ball'])(
  'a tearable jelly %s survives a throw at 6 m/s, and a squash to half its height',
  (name) => {
    const simulation = createSimulation();
    simulation.addCollider({ shape: 'plane' });
    const def = {
      mesh: MESHES[name],
      position: [0, 0.45, 0],
      rotation: [0.2, 0.1, 0.3, 1],
      velocity: [2, -6, 0],
    } as const;
    const body = simulation.addSoftBody({ ...def, tearing: true });
    const count = body.particleCount;
    run(simulation, 2.5);
    const press = simulation.addCollider({ shape: 'plane', normal: [0, -1, 0], position: [0, 1, 0] });
    run(simulation, 1, (time) => press.moveTo([0, Math.max(0.25, 1 - time), 0]));
    expect(body.particleCount).toBe(count);
  },
);

test('the top of a jelly that is sliced slowly rests on the bottom, a thickness of each above it', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const body = simulation.addSoftBody({ mesh: MESHES.block, position: [0, 0.255, 0], tearing: 100 });
  const top = () => Math.max(...along(body.positions(), 1));
  run(simulation, 1);
  const before = top();
  const tip = (time) => [2 * time - 1, 0.22, -4] as const;
  run(simulation, 1, (time) => simulation.cut([0, 0.22, 4], tip(time - 1 / 60), tip(time)));
  run(simulation, 1);
  expect([body.pieces().length, top() - before]).toEqual([2, expect.closeTo(0.01, 2)]);
});

test.each([
  ['is cut', { tearing: true }, 2],
  ['collides with itself', { selfCollision: 'surface' }, 1],
] as const)('a plate that is thinner than its contact gap keeps its shape when it %s', (_, def, pieces) => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const mesh = box({ size: [0.2, 0.008, 0.2], points: [6, 2, 6] });
  const plate = simulation.addSoftBody({ mesh, ...def });
  if (pieces > 1) simulation.cut([0.01, 5, -5], [0.01, -5, -5], [0.01, 0, 9]);
  for (let tick = 0; tick < 20; tick++) simulation.step();
  expect(plate.pieces()).toHaveLength(pieces);
  const heights = plate.positions().filter((_part, i) => i % 3 === 1);
  expect(Math.max(...heights) - Math.min(...heights)).toBeCloseTo(0.008, 3);
});
