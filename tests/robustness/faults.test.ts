/** One NaN gets in: it stays in that body, which recovers and says so. */
import { query } from 'bitecs';
import { expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import { checkFinite, observeBody } from '../support/observe.js';
import { level, steps } from '../support/sheets.js';
import { Game } from './calls.js';

/** The victim touches a floor, a dynamic ball and another cloth. The bystander is far from it. */
function scene(kind: string) {
  const simulation = createSimulation({ substeps: 4 });
  simulation.addCollider({ shape: 'plane' });
  const def = {
    tearing: true,
    selfCollision: kind === 'surface' ? kind : true,
    position: [0, 0.02, 0],
  } as const;
  const victim =
    kind === 'soft'
      ? simulation.addSoftBody({
          ...def,
          mesh: box({ center: [0.5, 0.05, 0.5], size: [1, 0.1, 1], points: [3, 2, 3] }),
        })
      : simulation.addCloth({ ...def, mesh: level(5) });
  simulation.addCloth({ mesh: level(5, [0.1, 0.13, 0.1]) });
  simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 0.05, position: [0, 0.1, 0] });
  const bystander = simulation.addCloth({ mesh: level(5, [30, 2, 0]), pins: [0, 4] });
  const faults: unknown[] = [];
  simulation.on('fault', ({ body, point }) =>
    faults.push(body === victim && Object.values(point).every(Number.isFinite)),
  );
  return { simulation, victim, bystander, faults };
}

function poison({ simulation, victim }, column: string, value: number): void {
  const { Particle } = simulation.components;
  const [first] = query(simulation.elements, [Particle]).filter(
    (entity) => Particle.body[entity] === victim.entity,
  );
  Particle[column][4 * first + 1] = value;
}

const MOMENTS = ['between ticks', 'forces', 'wind', 'integrate', 'solve', 'collide', 'selfCollide'];

test.each(['cloth', 'surface', 'soft'])('a NaN in %s stays there, wherever it gets in', (kind) => {
  const [game, clean] = [scene(kind), scene(kind)];
  const { simulation, victim, faults } = game;
  steps(simulation, 10);
  steps(clean.simulation, 14);
  const [saved, particles] = [simulation.snapshot(), victim.particleCount];
  for (const moment of MOMENTS) {
    for (const [column, value] of [
      ['force', NaN],
      ['position', NaN],
      ['position', -Infinity],
      ['velocity', Infinity],
    ] as const) {
      simulation.restore(saved);
      faults.length = 0;
      const run = () => (poison(game, column, value), undo());
      const undo =
        moment === 'between ticks'
          ? () => {}
          : simulation.addSystem({ name: 'poison', run }, { after: moment });
      if (moment === 'between ticks') run();
      for (let tick = 0; tick < 4; tick++) {
        simulation.step();
        checkFinite(simulation);
      }
      const label = `${value} in ${column} after ${moment}`;
      expect(faults, label).toEqual([true]);
      expect(victim.particleCount, label).toBe(particles);
      expect(observeBody(game.bystander), label).toEqual(observeBody(clean.bystander));
    }
  }
});

test.each(['force', 'position'])(
  "a NaN in a sleeping body's %s is reported, and the body recovers",
  (column) => {
    const simulation = createSimulation();
    const floor = simulation.addCollider({ shape: 'plane' });
    const victim = simulation.addCloth({ mesh: level(3, [0, 0.005, 0]) });
    let faults = 0;
    simulation.on('fault', () => faults++);
    steps(simulation, 90);
    expect(victim.asleep).toBe(true);
    const undo = simulation.addSystem(
      { name: 'poison', run: () => (poison({ simulation, victim }, column, NaN), undo()) },
      { after: 'forces' },
    );
    simulation.step();
    floor.moveTo([0, 0.001, 0]);
    steps(simulation, 3);
    expect(faults).toBe(1);
    checkFinite(simulation);
  },
);

test('a snapshot taken just after a NaN got in can be restored, and still reports it', () => {
  const game = scene('cloth');
  poison(game, 'position', NaN);
  game.simulation.restore(game.simulation.snapshot());
  game.simulation.step();
  expect(game.faults).toEqual([true]);
  checkFinite(game.simulation);
});

test('a rope that a fault has hit replays a snapshot from before it', () => {
  const game = new Game({});
  const { simulation } = game;
  const play = (...list) => list.forEach((call) => game.play(call));
  play(
    ['addCollider', { shape: 'box', size: [0.05, 1e-6, 0.05], position: [0, -0.6, -1e9], mass: 1e-6 }],
    ['addRope', { mesh: { kind: 'line', size: 0.3, points: [2, 2, 2] }, pins: [] }],
    ['addCloth', { mesh: { kind: 'grid', size: 0.001, points: [2, 2, 2] } }],
  );
  const saved = simulation.snapshot();
  const firstTick = () => {
    play(['attach', 0, 507, [-1e-9, -0.6, -0.6], undefined, {}], ['step', 1]);
    return simulation.bodies[0].positions();
  };
  const first = firstTick();
  let faults = 0;
  simulation.on('fault', () => faults++);
  poison({ simulation, victim: simulation.bodies[0] }, 'velocity', NaN);
  play(['moveTo', 0, [0, -0.6, -0.6], undefined], ['step', 1]);
  expect(faults).toBeGreaterThan(0);
  simulation.restore(saved);
  expect(firstTick()).toEqual(first);
});
