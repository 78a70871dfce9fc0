/** Limits, growth, running out, and giving it all back. */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { getAllEntities } from 'bitecs';
import { afterEach, expect, test, vi } from 'vitest';
import { box, createSimulation, grid, limits, tetrahedralize } from '../../src/index.js';
import { buildYard, stirYard } from '../snapshots/yard.js';
import { observe, observeBody } from '../support/observe.js';
import { level, steps } from '../support/sheets.js';

afterEach(() => void vi.restoreAllMocks());

const refused = (pattern) =>
  expect.objectContaining({ code: 'limit', message: expect.stringMatching(pattern) });

test('a call past a limit is refused without reading or allocating what it asks for', () => {
  const simulation = createSimulation();
  const { memory } = simulation.stats;
  const triangle = [0, 0, 0, 1, 0, 0, 0, 1, 0];
  // These lists have a length and nothing else.
  const past = {
    particles: [
      () => grid({ u: [1, 0, 0], v: [0, 1, 0], points: [1e6, 1e6] }),
      () => box({ size: [1, 1, 1], points: [1e4, 1e4, 1e4] }),
      () => simulation.addCloth({ mesh: { positions: { length: 3e9 }, indices: [0, 1, 2] } }),
    ],
    cells: [
      () => simulation.addSoftBody({ mesh: { positions: triangle, tetrahedra: { length: 4e9 } } }),
      () =>
        simulation.addCollider({ shape: 'mesh', mesh: { positions: triangle, indices: { length: 3e9 } } }),
    ],
    tetrahedralizerCells: [() => tetrahedralize(level(2), { cells: limits.tetrahedralizerCells + 1 })],
  };
  for (const [limit, acts] of Object.entries(past))
    for (const act of acts) expect(act).toThrow(refused(`limits.${limit}`));
  for (const name of ['substeps', 'iterations'])
    expect(() => simulation.set({ [name]: limits[name] + 1 })).toThrow(
      `${name} must be an integer from 1 to ${limits[name]}`,
    );
  expect(simulation.stats.memory).toBe(memory);
});

test('a mesh that will not fit beside the others is refused before it is cooked', () => {
  const simulation = createSimulation();
  simulation.addCloth({ mesh: level(2) });
  // Cooking would have found that it has no area.
  const mesh = { positions: new Float32Array(3 * limits.particles), indices: [0, 1, 2] };
  expect(() => simulation.addCloth({ mesh })).toThrow(refused('limits.particles'));
});

test('there is room for as many wind zones as the limit says, and no more', () => {
  const simulation = createSimulation();
  const add = () => simulation.addWind({ velocity: [1, 0, 0] });
  for (let i = 0; i < limits.winds; i++) add();
  expect(add).toThrow(refused('limits.winds'));
});

test('a body moves the same however the memory grows around it', () => {
  const [growing, still] = [buildYard(), buildYard()];
  const { memory } = growing.simulation.stats;
  for (const points of [8, 20, 50]) {
    growing.simulation.addCloth({ mesh: level(points, [100, 50, 0]), layer: 0 });
    for (const { simulation } of [growing, still]) steps(simulation, 3);
  }
  expect(growing.simulation.stats.memory).toBeGreaterThan(4 * memory);
  for (const name of ['flag', 'jelly', 'balloon'])
    expect(observeBody(growing[name])).toEqual(observeBody(still[name]));
  for (const column of Object.values(growing.simulation.components.Particle))
    expect(column.length).toBeGreaterThan(2500);
});

test('a body for which the memory runs out, at whatever point, is refused and leaves the rest as it was', () => {
  const { grow } = WebAssembly.Memory.prototype;
  const reference = buildYard().simulation;
  steps(reference, 4);
  let refusals = 0;
  for (let allowed = 0; allowed === refusals; allowed++) {
    const { simulation } = buildYard();
    steps(simulation, 2);
    const elements = getAllEntities(simulation.elements).length;
    let left = allowed;
    vi.spyOn(WebAssembly.Memory.prototype, 'grow').mockImplementation(function (this: any, pages) {
      if (left-- <= 0) throw new RangeError('Unable to grow instance memory');
      return grow.call(this, pages);
    });
    try {
      simulation.addCloth({ mesh: level(28, [100, 0, 0]) }).remove();
    } catch (error) {
      expect(error).toEqual(refused('out of memory'));
      refusals++;
    }
    vi.restoreAllMocks();
    expect(getAllEntities(simulation.elements)).toHaveLength(elements);
    steps(simulation, 2);
    expect(observe(simulation)).toEqual(observe(reference));
  }
  expect(refusals).toBeGreaterThan(2);
});

test('adding and removing entities 1,000 times leaves entities and memory where they were', () => {
  const simulation = createSimulation({ substeps: 1 });
  const census = () => [
    getAllEntities(simulation.world).length,
    getAllEntities(simulation.elements).length,
    simulation.stats.memory,
  ];
  const live = () => {
    const handles = [
      simulation.addCloth({ mesh: level(3), pins: [0], tearing: true, selfCollision: true }),
      simulation.addSoftBody({ mesh: box({ size: [1, 1, 1], points: [2, 2, 2] }) }),
      simulation.addCollider({ shape: 'mesh', mesh: level(2) }),
      simulation.addWind({ velocity: [1, 0, 0] }),
      simulation.addAnchor(),
    ];
    simulation.cut([0.4, -5, -5], [0.4, -5, 5], [0.4, 9, 0]);
    simulation.step();
    for (const handle of handles) handle.remove();
  };
  for (let i = 0; i < 5; i++) live();
  const [, , memory] = census();
  for (let i = 0; i < 1000; i++) live();
  expect(census()).toEqual([0, 0, memory]);
});

test('rolling back over a tear again and again takes no more memory', () => {
  const yard = buildYard({ substeps: 1 });
  const saved = yard.simulation.snapshot();
  const memories = Array.from({ length: 40 }, () => {
    stirYard(yard);
    yard.rock.remove();
    yard.simulation.restore(saved);
    return yard.simulation.stats.memory;
  });
  expect(memories.at(-1)).toBe(memories[5]);
});

test('a removed handle that the game has let go of is collected, and its entity can still come back', async () => {
  setFlagsFromString('--expose-gc');
  const simulation = createSimulation();
  const reference = new WeakRef(simulation.addCloth({ mesh: level(3) }));
  simulation.step();
  const saved = simulation.snapshot();
  simulation.bodies[0].remove();
  simulation.step();
  await new Promise((resolve) => setTimeout(resolve));
  runInNewContext('gc')();
  expect(reference.deref()).toBeUndefined();
  simulation.restore(saved);
  expect(simulation.bodies[0].particleCount).toBe(9);
});

test('disposal frees the memory, even while the game keeps the handles', async () => {
  const simulation = createSimulation();
  const handles = [simulation.addCloth({ mesh: level(4) }), simulation.addCollider({ shape: 'plane' })];
  simulation.step();
  const memory = new WeakRef(simulation.components.Particle.position.buffer);
  simulation.dispose();
  // A weak reference holds on until the end of the task that made it.
  await new Promise((resolve) => setTimeout(resolve));
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  expect(memory.deref()).toBeUndefined();
  expect([simulation, ...handles].map((handle) => handle.alive)).toEqual([false, false, false]);
});
