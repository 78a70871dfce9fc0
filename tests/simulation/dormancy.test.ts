/** Sleeping bodies leave the tick, and nothing can tell. */
import { query } from 'bitecs';
import { expect, test } from 'vitest';
import { inside } from '../../src/handles/handle.js';
import { createSimulation } from '../../src/index.js';
import { rouseAll } from '../../systems/bodies/dormancy.js';
import { DORMANT_BODIES } from '../../systems/runtime/queries.js';
import { level, steps } from '../support/sheets.js';

/** Two sheets lie on one another on a table, and two apart on the floor. */
function stage() {
  const simulation = createSimulation();
  const floor = simulation.addCollider({ shape: 'plane' });
  const table = simulation.addCollider({ shape: 'box', size: [2, 0.2, 2], position: [0.5, 0.1, 0.5] });
  const [under, over, near, far] = [
    [0, 0.21, 0],
    [0.1, 0.23, 0],
    [3, 0.01, 0],
    [9, 0.01, 0],
  ].map((position: any) => simulation.addCloth({ mesh: level(3), position }));
  const breeze = simulation.addWind({ velocity: [0.05, 0, 0], turbulence: 0 });
  const state = (simulation as any)[inside]('test');
  return { simulation, state, floor, table, breeze, under, over, near, far, awake: simulation.snapshot() };
}

const CHANGES: Record<string, (scene: ReturnType<typeof stage>) => unknown> = {
  'the table is removed': ({ table }) => table.remove(),
  'the table teleports': ({ table }) => table.teleport([50, 0, 0]),
  'the floor changes its mask': ({ floor }) => floor.set({ mask: 0 }),
  'the lower sheet is removed': ({ under }) => under.remove(),
  'the lower sheet is disabled': ({ under }) => under.set({ enabled: false }),
  'the lower sheet fades': ({ under }) => under.set({ blend: 0 }),
  'the lower sheet teleports': ({ under }) => under.teleport([20, 1, 0]),
  'a sheet is kicked': ({ near }) => near.applyImpulse([0, 1, 0]),
  'a sheet falls': ({ simulation }) => simulation.addCloth({ mesh: level(3), position: [3, 0.3, 0] }),
  'a ball falls': ({ simulation }) =>
    simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, position: [0.5, 0.6, 0.5] }),
  'a wall appears': ({ simulation }) =>
    simulation.addCollider({ shape: 'box', size: [1, 1, 1], position: [3, 0, 0] }),
  'two are joined': ({ simulation, near, far }) =>
    simulation.attach({ a: { to: near, point: [3, 0, 0] }, b: { to: far, point: [9, 0, 0] }, length: 5 }),
  'a gale blows': ({ simulation }) => simulation.addWind({ velocity: [30, 9, 0] }),
  'the breeze freshens': ({ breeze }) => breeze.set({ velocity: [30, 9, 0] }),
  'the breeze rises by itself': ({ breeze, simulation: { time } }) =>
    breeze.set({ velocity: (now) => [now > time + 0.1 ? 30 : 0.05, 0, 0] }),
  'the breeze gets a region': ({ breeze }) => breeze.set({ region: { center: [3, 0, 0], radius: 2 } }),
  'a gust comes later': ({ breeze }) => breeze.gust({ velocity: [30, 9, 0], duration: 0.2, delay: 0.1 }),
  'a blast goes off': ({ simulation }) => simulation.blast({ center: [3, 0, 0], radius: 2, speed: 40 }),
  'the game pushes': ({ simulation: { elements, components } }) =>
    query(elements, [components.Particle]).forEach(
      (particle) => (components.Particle.force[4 * particle + 1] = 9),
    ),
  'sleeping is turned off': ({ simulation }) => simulation.set({ sleeping: false }),
  'the start is restored': ({ simulation, awake }) => simulation.restore(awake),
};

test.each(Object.keys(CHANGES))('when %s, dormant bodies do just what sleeping ones do', (name) => {
  const [dormant, visited] = [false, true].map((isVisited) => {
    const scene = stage();
    const { simulation, state } = scene;
    steps(simulation, 100);
    expect(state.entities.query(DORMANT_BODIES)).toHaveLength(4);
    CHANGES[name](scene);
    return Array.from({ length: 20 }, (_, tick) => {
      if (isVisited) rouseAll(state);
      simulation.step();
      return [simulation.stats.awakeBodies, tick % 19 === 0 && simulation.snapshot().join()];
    });
  });
  expect(dormant).toEqual(visited);
  expect(dormant.some(([awake]) => awake)).toBe(true);
});
