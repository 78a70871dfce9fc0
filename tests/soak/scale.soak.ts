/** Time and memory grow in step with the work. Times are of the processor, and only their ratios are judged. */
import { expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import { level, steps } from '../support/sheets.js';
import { objectBytes } from './measure.js';

const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const root = (base, times, power) => Math.round(base * times ** (1 / power));

const WORK = {
  'one cloth': (simulation, times) => simulation.addCloth({ mesh: level(root(64, times, 2)), pins: [0] }),
  'one self-colliding cloth': (simulation, times) =>
    simulation.addCloth({ mesh: level(root(40, times, 2)), selfCollision: true }),
  'one soft body': (simulation, times) =>
    simulation.addSoftBody({ mesh: box({ size: [1, 1, 1], points: [10, 10, 10 * times] }) }),
  bodies: (simulation, times) =>
    repeat(50 * times, (i) => simulation.addCloth({ mesh: level(8, [3 * i, 0, 0]), pins: [0] })),
  colliders: (simulation, times) => {
    simulation.addCloth({ mesh: level(8), pins: [0] });
    repeat(500 * times, (i) =>
      simulation.addCollider({ shape: 'sphere', radius: 1, position: [i % 70, 5, i / 70] }),
    );
  },
};

function seconds(act): number {
  const before = process.cpuUsage();
  act();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

function costsOf(build, times: number) {
  const before = objectBytes();
  const simulation = createSimulation();
  const adding = seconds(() => (build(simulation, times), simulation.step()));
  const memory = objectBytes() - before + simulation.stats.memory;
  const stepping = seconds(() => steps(simulation, 20));
  const saving = seconds(() => repeat(10, () => simulation.restore(simulation.snapshot())));
  const removing = seconds(() =>
    [...simulation.bodies, ...simulation.colliders].forEach((handle) => handle.remove()),
  );
  return { adding, stepping, saving, removing, memory };
}

/** Some take under a millisecond, and one collection or compilation would swamp them. */
function leastCostsOf(build, times: number) {
  const runs = repeat(3, () => costsOf(build, times));
  return Object.fromEntries(
    Object.keys(runs[0]).map((cost) => [cost, Math.min(...runs.map((run) => run[cost]))]),
  );
}

test.each(Object.entries(WORK))('ten times the size of %s costs about ten times as much', (name, build) => {
  const [usual, large] = [leastCostsOf(build, 1), leastCostsOf(build, 10)];
  const ratios = Object.fromEntries(
    Object.keys(usual).map((cost) => [cost, Math.round(large[cost] / usual[cost])]),
  );
  console.log(name, ratios);
  // A cost that went with the square would be 100 times. Caches and the collector make a linear one up to 30.
  for (const [cost, ratio] of Object.entries(ratios))
    expect(ratio, cost).toBeLessThan(cost === 'memory' ? 15 : 40);
});
