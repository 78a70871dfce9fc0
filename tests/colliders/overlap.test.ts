/** What starts out overlapping parts gently, and what is squeezed recovers. */
import { expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import { addCurtain, addSheet, fastest, gapOf, pointsOf, run, strainOf } from './scenes.js';
import { SHAPES } from './shapes.js';

test.each(Object.entries(SHAPES))('a %s teleported into a curtain leaves it gently', (_, shape) => {
  const simulation = createSimulation();
  const curtain = addCurtain(simulation, 14, { position: [0, 0.28, 0] });
  const collider = simulation.addCollider({ ...shape, position: [5, 0, 0] });
  run(simulation, 0.1);
  collider.teleport([0.02, 0, -0.13]);
  expect(gapOf(curtain, collider)).toBeLessThan(-0.01);
  run(simulation, 2.5, () => expect(fastest(curtain)).toBeLessThan(2.5));
  expect(gapOf(curtain, collider)).toBeGreaterThan(-0.001);
  expect(strainOf(curtain)).toBeLessThan(0.02);
});

test('a sphere made in the very middle of a sheet causes no explosion', () => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const cloth = addSheet(simulation, 1, 15, 0);
  simulation.addCollider({ shape: 'sphere', radius: 0.2 });
  run(simulation, 2, () => expect(fastest(cloth)).toBeLessThan(2.5));
  expect(strainOf(cloth)).toBeLessThan(0.05);
});

test('jelly that starts half under the floor rises onto it without a jump', () => {
  const simulation = createSimulation();
  const floor = simulation.addCollider({ shape: 'plane' });
  const jelly = simulation.addSoftBody({ mesh: box({ size: [0.4, 0.4, 0.4], points: [5, 5, 5] }) });
  run(simulation, 1.5, () => expect(gapOf(jelly, floor)).toBeLessThan(0.03));
  expect(gapOf(jelly, floor)).toBeGreaterThan(0.004);
});

test('a curtain pinned inside its rod hangs still', () => {
  const simulation = createSimulation();
  simulation.addCollider({
    shape: 'capsule',
    radius: 0.03,
    height: 1.2,
    position: [0, 0.5, 0],
    rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2],
  });
  const curtain = addCurtain(simulation, 14, { fabric: { damping: 3 } });
  run(simulation, 4);
  expect(curtain.asleep).toBe(true);
});

test.each(['sphere', 'box', 'mesh'] as const)(
  'cloth that a %s presses into a table stays on it, and recovers',
  (name) => {
    const simulation = createSimulation();
    const table = simulation.addCollider({ shape: 'box', size: [3, 0.02, 3], position: [0, -0.01, 0] });
    const press = simulation.addCollider({ ...SHAPES[name], position: [0, 0.4, 0] });
    const cloth = addSheet(simulation, 1, 14, 0.005);
    run(simulation, 1.5, (time) => press.moveTo([0, 0.4 - 0.15 * Math.sin((Math.PI * time) / 1.5), 0]));
    press.remove();
    run(simulation, 1.5);
    expect(gapOf(cloth, table)).toBeGreaterThan(0.004);
    expect(Math.min(...pointsOf(cloth).map(({ y }) => y))).toBeGreaterThan(0);
    expect(strainOf(cloth)).toBeLessThan(0.01);
  },
);
