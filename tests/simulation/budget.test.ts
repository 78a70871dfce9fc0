import { query } from 'bitecs';
import { expect, test } from 'vitest';
import { inside } from '../../src/handles/handle.js';
import { box, createSimulation } from '../../src/index.js';
import { Frame } from '../../src/render/frame.js';
import { along, G, level, mean, steps, topEdge, upright, vacuum, weightless } from '../support/sheets.js';

/** The substeps of the next tick, in the island that takes the most. */
function countSubsteps(simulation): number {
  let count = 0;
  const undo = simulation.addSystem({ name: 'count', run: () => void count++ }, { after: 'forces' });
  simulation.step();
  undo();
  return count;
}

/** Semi-implicit Euler falls g t² (1 + 1/n) / 2 in n steps, so one tick's fall tells a body's substeps. */
function substepsByFall(body): number {
  return Math.round(1 / ((-2 * 3600 * mean(along(body.positions(), 1))) / G - 1));
}

const FALLING = { fabric: { damping: 0 } };

test('a body takes its own substeps, and bodies that touch take the most among them', () => {
  const simulation = vacuum();
  const bodies = [
    [0, 3],
    [5, null],
    [10, 2],
    [11.012, 6],
  ].map(([x, substeps]) => simulation.addCloth({ mesh: level(2, [x, 0, 0]), substeps, ...FALLING }));
  simulation.step();
  expect(bodies.map(substepsByFall)).toEqual([3, 10, 6, 6]);
  bodies[0].set({ substeps: null });
  expect(bodies.map((body) => body.settings.substeps)).toEqual([null, null, 2, 6]);
});

function shot(def, substeps = null) {
  const simulation = createSimulation(def);
  simulation.addCloth({ mesh: upright(12), pins: topEdge, substeps });
  simulation
    .addCollider({ shape: 'sphere', radius: 0.05, position: [0.5, -0.5, -0.3] })
    .moveTo([0.5, -0.5, 0.3]);
  return simulation;
}

function stiffSolid(def, substeps = null) {
  const simulation = createSimulation(def);
  const mesh = box({ size: [0.2, 0.2, 0.2], points: [4, 4, 4] });
  simulation.addSoftBody({ mesh, solid: { stiffness: 1e7 }, substeps });
  return simulation;
}

test.each([shot, stiffSolid])(
  'maxSubsteps bounds what raises the count, and lowers no setting: %o',
  (scene) => {
    expect(countSubsteps(scene({}))).toBeGreaterThan(13);
    expect(countSubsteps(scene({ maxSubsteps: 13 }))).toBe(13);
    expect(countSubsteps(scene({ maxSubsteps: 4 }))).toBe(10);
    expect(countSubsteps(scene({ maxSubsteps: 4 }, 16))).toBe(16);
    expect(countSubsteps(scene({ maxSubsteps: 4 }, 2))).toBe(4);
  },
);

/** Sets what a level of detail sets for a body that is very far away. */
function fromAfar(simulation) {
  const [{ tables }, { slot }] = simulation.bodies[0][inside]('test');
  tables.Body.coarseness[slot] = 1;
  return simulation;
}

test.each([shot, stiffSolid])('maxSubsteps leaves a far body its setting when it needs that: %o', (scene) => {
  expect(countSubsteps(fromAfar(scene({ maxSubsteps: 4 })))).toBe(10);
});

test('far cloth takes fewer substeps, but not force springs, which would blow up', () => {
  const counts = (['constraint', 'force'] as const).map((springs) => {
    const simulation = createSimulation();
    simulation.addCloth({ mesh: level(10), springs, fabric: { structural: 120, shear: 20 } });
    return countSubsteps(fromAfar(simulation));
  });
  expect(counts).toEqual([3, 10]);
});

test('far cloth keeps its substeps under a weight', () => {
  const simulation = createSimulation();
  simulation.addCloth({ mesh: level(10), pins: [0, 9, 90, 99] });
  const { x, y, z } = simulation.bodies[0].motion().position;
  simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, position: [x, y + 0.1, z] });
  expect(countSubsteps(fromAfar(simulation))).toBe(10);
});

test("force springs are checked against the body's own substeps", () => {
  const simulation = createSimulation();
  const def = { mesh: level(10), springs: 'force', fabric: { structural: 2000, shear: 0 } } as const;
  expect(() => simulation.addCloth(def)).toThrow(/got 10; raise substeps/);
  const body = simulation.addCloth({ ...def, substeps: 60, pins: [0, 9] });
  expect(() => body.set({ substeps: 12 })).toThrow(/got 12; raise the body's substeps/);
  expect(() => body.set({ substeps: null })).toThrow(/got 10/);
  simulation.set({ substeps: 1, maxSubsteps: 1 });
  steps(simulation, 30);
  expect(Math.min(...along(body.positions(), 1))).toBeGreaterThan(-1.2);
});

test('advance() runs maxTicks at most, and never makes up the time that it drops', () => {
  const simulation = createSimulation({ maxTicks: 2 });
  simulation.advance(1);
  simulation.advance(0);
  simulation.advance(1 / 60);
  expect(simulation.time).toBe(3 / 60);
});

test('frames that jitter about a tick lose no time with maxTicks at 1', () => {
  const simulation = createSimulation({ maxTicks: 1 });
  for (let frame = 0; frame < 60; frame++) simulation.advance((frame % 2 ? 0.9 : 1.1) / 60);
  expect(simulation.time).toBe(1);
});

test('maxTicks follows the tick rate until it is set', () => {
  const simulation = createSimulation();
  const at = (tickRate) => (simulation.set({ tickRate }), simulation.settings.maxTicks);
  expect([60, 240, 144, 2].map(at)).toEqual([6, 24, 15, 1]);
  simulation.set({ maxTicks: 3 });
  expect(at(240)).toBe(3);
});

test('timeScale multiplies what advance() is given, and leaves step() alone', () => {
  const simulation = createSimulation({ timeScale: 0.25 });
  for (let frame = 0; frame < 120; frame++) simulation.advance(1 / 60);
  expect(simulation.time).toBe(0.5);
  simulation.set({ timeScale: 0 });
  simulation.advance(1);
  steps(simulation, 30);
  expect(simulation.time).toBe(1);
});

test("a renderer's frame expects the ticks that advance() then runs", () => {
  const simulation = createSimulation({ timeScale: 1.7, maxTicks: 3 });
  const frame = new Frame(simulation);
  for (const seconds of [0.004, 0.02, 1, 0.011, 0.031, 0.06, 0.009]) {
    frame.begin(seconds);
    const [expected, before] = [frame.span, simulation.time];
    frame.advance();
    expect(simulation.time - before).toBeCloseTo(expected, 9);
  }
  expect(simulation.time).toBeCloseTo(13 / 60, 9);
});

test('a snapshot holds the budget, and changing it wakes nothing', () => {
  const simulation = weightless();
  const body = simulation.addCloth({ mesh: level(2), substeps: 4 });
  steps(simulation, 70);
  const plain = simulation.snapshot();
  const budget = { maxSubsteps: 20, maxTicks: 2, timeScale: 0.5 };
  simulation.set(budget);
  expect(body.asleep).toBe(true);
  const other = createSimulation();
  other.restore(simulation.snapshot());
  expect([other.settings, other.bodies[0].settings]).toMatchObject([budget, { substeps: 4 }]);
  other.restore(plain);
  other.set({ tickRate: 120 });
  expect(other.settings).toMatchObject({ maxSubsteps: 240, maxTicks: 12, timeScale: 1 });
});

test.each([{ maxSubsteps: 0 }, { maxTicks: 0 }, { maxTicks: 1.5 }, { timeScale: -1 }, { timeScale: NaN }])(
  '%o is refused',
  (def) => expect(() => createSimulation().set(def)).toThrow(`set: ${Object.keys(def)[0]} must be`),
);

test.each([0, 2.5, 1001, '4'])('a body with %o substeps is refused', (substeps: any) => {
  expect(() => createSimulation().addCloth({ mesh: level(2), substeps })).toThrow(
    'addCloth: substeps must be',
  );
});

test("a game's system changes no bit of a body, though another takes more substeps", () => {
  const [plain, watched] = [false, true].map((watch) => {
    const simulation = shot({});
    const far = simulation.addCloth({ mesh: level(6, [9, 0, 0]), pins: [0, 5], substeps: 7 });
    const { Particle } = simulation.components;
    for (const particle of query(simulation.elements, [Particle])) Particle.force[4 * particle] = 0.3;
    if (watch) simulation.addSystem({ name: 'watch', run: () => {} }, { after: 'forces' });
    steps(simulation, 5);
    return far.positions();
  });
  expect(watched).toEqual(plain);
});

/** Free sheets of 3, 10 and 16 substeps, and a system that accelerates every particle upwards. */
function lifted(simulation, after, acceleration) {
  const bodies = [3, 10, 16].map((substeps) =>
    simulation.addCloth({ mesh: level(2, [substeps, 0, 0]), substeps, ...FALLING }),
  );
  const { Particle } = simulation.components;
  const run = ({ elements }, dt) => {
    const lift = acceleration(dt);
    for (const particle of query(elements, [Particle]))
      Particle.force[4 * particle + 1] += Particle.mass[particle] * lift;
  };
  simulation.addSystem({ name: 'lift', run }, { after });
  return bodies;
}

test("a system's steady force holds up bodies of any substep count", () => {
  const simulation = vacuum();
  const bodies = lifted(simulation, 'forces', () => G);
  steps(simulation, 30);
  for (const body of bodies) expect(mean(along(body.positions(), 1))).toBeCloseTo(0, 5);
});

test.each(['forces', 'solve'])(
  'a force from one run after %s gives every body the impulse force × dt',
  (after) => {
    for (const chosen of [0, 1, 5, 15]) {
      const simulation = weightless();
      let run = 0;
      const bodies = lifted(simulation, after, (dt) => (run++ === chosen ? 1 / dt : 0));
      steps(simulation, 2);
      for (const body of bodies) expect(mean(along(body.velocities(), 1))).toBeCloseTo(1, 4);
    }
  },
);
