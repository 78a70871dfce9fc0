/** Bodies share what is cooked from their mesh, and a change cooks only a part again. Neither may show in the motion. */
import { expect, test } from 'vitest';
import { irregular } from '../../scenes/irregular.js';
import { box, createSimulation, grid, line } from '../../src/index.js';
import type { Body, Simulation } from '../../src/index.js';

const sheet = (side = 0.8, points = 9) =>
  grid({ u: [side, 0, 0], v: [0, 0, side], points: [points, points] });

function play(simulation: Simulation, ticks = 12) {
  for (let tick = 0; tick < ticks; tick++) simulation.step();
  return [...simulation.bodies.at(-1)!.positions()];
}

type Change = (body: Body, simulation: Simulation) => void;
const set =
  (def: object): Change =>
  (body) =>
    body.set(def);
const each = (group: string, values: object) =>
  Object.entries(values).map(([name, value]): [string, Change] => [
    name,
    set({ [group]: { [name]: value } }),
  ]);

const FOR_ALL: [string, Change][] = [
  ['a pin', (body) => body.pin([5])],
  ['the loss of the pins', (body) => body.unpin()],
  ['gravityScale', set({ gravityScale: 2 })],
  ...Object.entries({ gravity: [3, -9, 0], airDensity: 20, iterations: 3, substeps: 7, tickRate: 50 }).map(
    ([name, value]): [string, Change] => [name, (_, simulation) => simulation.set({ [name]: value })],
  ),
];
const COMMON = { friction: 0.01, damping: 3, thickness: 0.03, density: 7, drag: 30 };
const FABRIC = { structural: 40, shear: 0, bending: 5, flexuralRigidity: 0.01, internalDamping: 0.1 };

const KINDS: [string, (simulation: Simulation) => Body, [string, Change][]][] = [
  [
    'cloth',
    (simulation) => simulation.addCloth({ mesh: sheet(), pins: [0, 8], position: [0, 0.1, 0] }),
    each('fabric', { ...COMMON, ...FABRIC, maxStretch: 1 }),
  ],
  [
    'irregular cloth',
    (simulation) =>
      simulation.addCloth({ mesh: irregular(sheet()), pins: [0, 20, 30, 31], position: [0, 0.1, 0] }),
    [],
  ],
  [
    'a solid',
    (simulation) =>
      simulation.addSoftBody({
        mesh: box({ size: [0.2, 0.2, 0.2], points: [3, 3, 3] }),
        pins: [0],
        position: [0, 0.2, 0],
      }),
    each('solid', { density: 300, stiffness: 4e5, volumeStiffness: 10, viscosity: 90 }),
  ],
  [
    'a rope',
    (simulation) =>
      simulation.addRope({ mesh: line({ from: [0, 0.1, 0], to: [1, 0.1, 0], points: 9 }), pins: [0] }),
    each('cord', { ...COMMON, stiffness: 20, flexuralRigidity: 0.5 }),
  ],
];

for (const [kind, add, changes] of KINDS) {
  test.each([...FOR_ALL, ...changes])(
    `${kind} moves after a change of %s as if cooked from scratch`,
    (_, change) => {
      const [changed, fresh] = [createSimulation(), createSimulation()];
      changed.addCollider({ shape: 'plane' });
      const body = add(changed);
      play(changed, 6);
      change(body, changed);
      fresh.restore(changed.snapshot());
      expect(play(changed)).toEqual(play(fresh));
      for (const simulation of [changed, fresh]) simulation.dispose();
    },
  );
}

const FATES: Record<string, Change> = {
  'is cut': (body, simulation) => {
    body.set({ tearing: true });
    expect(simulation.cut([5.33, -9, -9], [5.33, 9, -9], [5.33, 0, 9])).toEqual([body]);
  },
  'is removed': (body) => body.remove(),
  'is of another fabric': set({ fabric: { shear: 0, density: 3, flexuralRigidity: 0 } }),
};

test.each(Object.entries(FATES))('cloth moves as it does alone when another of its mesh %s', (_, befall) => {
  const [alone, together] = [createSimulation(), createSimulation()];
  const other = together.addCloth({ mesh: sheet(), pins: [4], position: [5, 0, 0] });
  for (const simulation of [alone, together]) {
    simulation.addCloth({ mesh: sheet(), pins: [0, 8] });
    play(simulation, 3);
  }
  befall(other, together);
  expect(play(together)).toEqual(play(alone));
});

test('cloths of one mesh take less memory than cloths of many, also after a restore', () => {
  const [one, many] = [0, 0.01].map((growth) => {
    const [simulation, restored] = [createSimulation(), createSimulation()];
    for (let i = 0; i < 12; i++)
      simulation.addCloth({ mesh: sheet(1 + growth * i, 24), position: [3 * i, 0, 0] });
    restored.restore(simulation.snapshot());
    return [simulation, restored].map((each) => {
      each.step();
      return each.stats.memory;
    });
  });
  expect(one[0]).toBeLessThan(0.9 * many[0]);
  expect(one[1]).toBeLessThan(0.9 * many[1]);
});

test('cloth with no stretch limit yields to its pins exactly as cloth does whose limit is out of reach', () => {
  const [unlimited, limited] = [Infinity, 1e6].map((maxStretch) => {
    const simulation = createSimulation();
    const anchor = simulation.addAnchor();
    simulation.addCloth({ mesh: sheet(), pins: [0, 1], fabric: { maxStretch } }).pin([80], anchor);
    return Array.from({ length: 30 }, (_, tick) => {
      anchor.moveTo([0.02 * tick, 0, 0.02 * tick]);
      return play(simulation, 1);
    });
  });
  expect(unlimited).toEqual(limited);
});

test.each([
  ['the same', [0, 80]],
  ['other', [0, 8]],
])('cloth yields to its pins as it does alone after another of its mesh with %s pins', (_, pins) => {
  const [alone, second] = [false, true].map((isSecond) => {
    const simulation = createSimulation();
    if (isSecond) simulation.addCloth({ mesh: sheet(), pins, position: [5, 0, 0] });
    const anchor = simulation.addAnchor();
    simulation.addCloth({ mesh: sheet(), pins: [0] }).pin([80], anchor);
    anchor.moveTo([0.6, 0, 0.6]);
    return play(simulation);
  });
  expect(second).toEqual(alone);
});

test('what was cooked for meshes that are no longer used is freed', () => {
  const simulation = createSimulation();
  const memory = Array.from({ length: 60 }, (_, i) => {
    const cloth = simulation.addCloth({ mesh: sheet(1 + i / 100, 16) });
    simulation.step();
    cloth.remove();
    return simulation.stats.memory;
  });
  expect(memory[59]).toBe(memory[29]);
});
