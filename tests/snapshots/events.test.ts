/** Events that have yet to fire come back with a snapshot. */
import { expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import { steps } from '../support/sheets.js';

const CONTACTS = ['contactStart', 'contactEnd'];

/** Two cubes on a floor, one on the other. */
function stack() {
  const simulation = createSimulation();
  const floor = simulation.addCollider({ shape: 'plane' });
  const mesh = box({ size: [0.3, 0.3, 0.3], points: [3, 3, 3] });
  const [lower, upper] = [0.155, 0.465].map((y) => simulation.addSoftBody({ mesh, position: [0, y, 0] }));
  return { simulation, floor, lower, upper };
}

function listen(simulation, names: string[]) {
  const log: any[] = [];
  for (const name of names) simulation.on(name, (event) => log.push({ name, ...event }));
  return log;
}

test.each([
  ['floor', 1],
  ['lower', 2],
  ['upper', 1],
])('the contacts of a removed %s end again, with the same handles', (name, count) => {
  const { simulation, ...things } = stack();
  const log = listen(simulation, CONTACTS);
  steps(simulation, 40);
  things[name].remove();
  const bytes = simulation.snapshot();
  const sides = Object.values(things);
  const [first, again] = [0, 1].map(() => {
    log.length = 0;
    steps(simulation, 3);
    simulation.restore(bytes);
    return log.map((event) => ({
      ...event,
      body: sides.indexOf(event.body),
      other: sides.indexOf(event.other),
    }));
  });
  expect(again).toEqual(first);
  const ends = first.filter(({ body, other }) => [body, other].includes(sides.indexOf(things[name])));
  expect(ends.map((event) => event.name)).toEqual(Array(count).fill('contactEnd'));
});

test('an end fires in another simulation, though nothing listened when the snapshot was taken', () => {
  const { simulation, floor } = stack();
  steps(simulation, 40);
  floor.remove();
  const other = createSimulation();
  other.restore(simulation.snapshot());
  const log = listen(other, CONTACTS);
  other.step();
  expect([log[0].name, log[0].body === other.bodies[0], log[0].other.alive]).toEqual([
    'contactEnd',
    true,
    false,
  ]);
});

test("a listener's snapshot holds the events that were to follow its own", () => {
  const simulation = createSimulation();
  const hook = simulation.addAnchor();
  const ties = [0, 1].map((x) => {
    const point = [x, 0, 0] as const;
    const weight = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, position: point });
    return simulation.attach({ a: { to: hook, point }, b: { to: weight, point }, breakForce: 1 });
  });
  let bytes: Uint8Array | undefined;
  simulation.on('break', () => void (bytes ??= simulation.snapshot()));
  const log = listen(simulation, ['break']);
  steps(simulation, 5);
  simulation.restore(bytes!);
  steps(simulation, 5);
  expect(log.map(({ attachment }) => ties.indexOf(attachment))).toEqual([0, 1, 1]);
});
