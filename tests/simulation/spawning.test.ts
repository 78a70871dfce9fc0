/** Adding and resetting reuse what was cooked, and that changes nothing that a game can see. */
import { query, removeEntity } from 'bitecs';
import { expect, test } from 'vitest';
import { box, createSimulation, grid } from '../../src/index.js';
import type { Body, Simulation } from '../../src/index.js';

const sheet = () => grid({ origin: [-0.4, 0, -0.4], u: [0.8, 0, 0], v: [0, 0, 0.8], points: [9, 9] });
const start = { position: [0.05, 0.4, 0], rotation: [0.1, 0.3, 0, 1], velocity: [0.2, -1, 0] } as const;

const BODIES: Record<string, (simulation: Simulation) => Body> = {
  cloth: (simulation) => simulation.addCloth({ mesh: sheet(), pins: [0], selfCollision: true, ...start }),
  'a soft body': (simulation) =>
    simulation.addSoftBody({ mesh: box({ size: [0.2, 0.2, 0.2], points: [3, 3, 3] }), ...start }),
};

const MISHAPS: Record<string, (simulation: Simulation, body: Body) => void> = {
  'a fall': () => {},
  'other pins': (simulation, body) => body.pin([3], simulation.addAnchor()),
  'the loss of a spring': ({ elements, components }) =>
    removeEntity(elements, query(elements, [components.Spring])[5]),
  'a cut': (simulation, body) => {
    const { particleCount } = body;
    const x = body.positions().reduce((sum, part, at) => sum + (at % 3 ? 0 : part), 0) / particleCount + 0.01;
    body.set({ tearing: true });
    simulation.cut([x, -9, -9], [x, 9, -9], [x, 0, 9]);
    body.set({ tearing: false });
    expect(body.particleCount).toBeGreaterThan(particleCount);
  },
};

function stage() {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  simulation.addCollider({ shape: 'box', size: [0.3, 0.2, 0.3], position: [0, 0.1, 0] });
  return simulation;
}

function play(simulation: Simulation, body: Body) {
  for (let tick = 0; tick < 30; tick++) simulation.step();
  return [...body.positions(), ...body.velocities()];
}

test.each(Object.keys(BODIES).flatMap((kind) => Object.keys(MISHAPS).map((mishap) => [kind, mishap])))(
  '%s that is reset after %s moves as it did when it was new',
  (kind, mishap) => {
    const simulation = stage();
    const body = BODIES[kind](simulation);
    const first = play(simulation, body);
    MISHAPS[mishap](simulation, body);
    simulation.step();
    for (let again = 0; again < 2; again++) {
      body.reset();
      expect(play(simulation, body)).toEqual(first);
    }
  },
);

test('resetting an untorn body keeps its elements', () => {
  const simulation = stage();
  const body = BODIES.cloth(simulation);
  const { revision } = body;
  play(simulation, body);
  body.reset();
  expect(body.revision).toBe(revision);
});

test.each<[string, (mesh: any) => unknown]>([
  ['a position', (mesh) => (mesh.positions[1] += 0.05)],
  ['a triangle', (mesh) => (mesh.indices[0] = mesh.indices[1])],
  ['a UV', (mesh) => (mesh.uvs[0] = 0.5)],
  ['whether it is a grid', (mesh) => delete mesh.points],
])('a mesh in which the game has changed %s is cooked again', (_, change) => {
  const [used, fresh] = [stage(), stage()];
  const mesh = { ...sheet() };
  used.addCloth({ mesh }).remove();
  fresh.addSoftBody({ mesh: box({ size: [1, 1, 1], points: [2, 2, 2] }) }).remove();
  change(mesh);
  for (const simulation of [used, fresh]) simulation.addCloth({ mesh });
  expect(used.snapshot()).toEqual(fresh.snapshot());
});

test('cutting one of two bodies of a mesh leaves the other, and the next, whole', () => {
  const simulation = stage();
  const [cut, whole] = [0, 3].map((x) => simulation.addCloth({ mesh: sheet(), position: [x, 1, 0] }));
  MISHAPS['a cut'](simulation, cut);
  const next = simulation.addCloth({ mesh: sheet() });
  expect([cut, whole, next].map((body) => body.pieces().length)).toEqual([2, 1, 1]);
});
