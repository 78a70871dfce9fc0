import { Worker } from 'node:worker_threads';
import { afterEach, expect, test, vi } from 'vitest';
import { irregular } from '../../scenes/irregular.js';
import { box, createSimulation } from '../../src/index.js';
import { Pool } from '../../systems/runtime/threads/pool.js';
import { Control } from '../../systems/runtime/threads/worker-source.js';
import { level, steps } from '../support/sheets.js';

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

/** Many islands of every kind, on one floor, with more added midway so that the memory grows under the workers. */
async function run(threads) {
  const simulation = createSimulation({ threads });
  const threading = await simulation.threading;
  const floor = simulation.addCollider({ shape: 'plane' });
  simulation.addWind({ velocity: [2, 0, 5] });
  for (let round = 0; round < 2; round++) {
    for (let i = 0; i < 8; i++) {
      const [x, z] = [4 * i, 20 * round];
      simulation.addCloth({
        mesh: i % 2 ? irregular(level(14, [x, 0.6, z])) : level(14, [x, 0.6, z]),
        pins: [0, 13],
        tearing: 1.05,
        selfCollision: i === 3,
      });
      simulation.addSoftBody({
        mesh: box({ center: [x, 0.4, z + 6], size: [0.5, 0.5, 0.5], points: [4, 4, 4] }),
      });
      simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 0.1, position: [x + 0.5, 0.75, z + 0.2] });
    }
    steps(simulation, 30);
  }
  const state = [
    floor.impulse,
    ...simulation.bodies.flatMap((body) => [body.positions(), body.drawnNormals()]),
  ];
  simulation.dispose();
  return { threading, state };
}

test('three threads give the same bits as one', async () => {
  const [one, three] = [await run(1), await run(3)];
  expect([one.threading, three.threading]).toEqual([{ threads: 1 }, { threads: 3 }]);
  expect(three.state).toEqual(one.state);
});

test("workers start where another library has made Node's Worker the global one", async () => {
  vi.stubGlobal('Worker', Worker);
  expect((await run(2)).threading).toEqual({ threads: 2 });
});

test('a worker runs bodies that touch, whose lists grow, to the same bits', async () => {
  const play = async (threads) => {
    const simulation = createSimulation({ threads });
    await simulation.threading;
    simulation.addCollider({ shape: 'plane' });
    for (const y of [0.01, 0.04, 0.07])
      simulation.addCloth({ mesh: level(16, [y, y, y]), selfCollision: true });
    steps(simulation, 20);
    const positions = simulation.bodies.map((body) => body.positions());
    simulation.dispose();
    return positions;
  };
  const alone = await play(1);
  // The calling thread is late for every job, so the worker takes them all.
  const prototype: any = Pool.prototype;
  const { finish } = prototype;
  vi.spyOn(prototype, 'finish').mockImplementation(function (this: any) {
    while (Atomics.load(this.control, Control.waiting) > 0) this.serveRequests();
    finish.call(this);
  });
  expect(await play(2)).toEqual(alone);
});

test('where memory cannot be shared, it says why and runs on one thread', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  vi.stubGlobal('crossOriginIsolated', false);
  const simulation = createSimulation({ threads: 2 });
  const body = simulation.addCloth({ mesh: level(4) });
  steps(simulation, 10);
  expect(body.positions()[1]).toBeLessThan(-0.05);
  expect(await simulation.threading).toEqual({
    threads: 1,
    reason: expect.stringContaining('Cross-Origin-Opener-Policy'),
  });
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('one thread'));
});

test('a simulation can be stepped and disposed before its workers are up', async () => {
  const simulation = createSimulation({ threads: 2 });
  const { threading } = simulation;
  const body = simulation.addCloth({ mesh: level(4) });
  steps(simulation, 10);
  expect(body.positions()[1]).toBeLessThan(-0.05);
  simulation.dispose();
  expect(await threading).toEqual({ threads: 1, reason: 'the simulation was disposed' });
});

test.each([
  [8192, { threads: 2 }],
  [0, { threads: 1, reason: 'the runtime refused shared memory' }],
])('where shared memory may have at most %i pages, it runs with %o', async (most, expected) => {
  const { Memory } = WebAssembly;
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  vi.spyOn(WebAssembly, 'Memory').mockImplementation(function (def) {
    if (def.shared && def.maximum > most) throw new RangeError('Out of memory');
    return new Memory(def);
  });
  const simulation = createSimulation({ threads: 2, airDensity: 0 });
  expect(await simulation.threading).toEqual(expected);
  const sheets = [0, 5].map((x) =>
    simulation.addCloth({ mesh: level(8, [x, 0, 0]), fabric: { damping: 0 } }),
  );
  steps(simulation, 60);
  for (const sheet of sheets) expect(sheet.positions()[1]).toBeCloseTo(-9.81 / 2, 1);
  simulation.dispose();
});
