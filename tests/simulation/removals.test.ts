/** Removing an anchor or a collider reaches the bodies that depend on it, however many are removed between two ticks. */
import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { level, steps } from '../support/sheets.js';

test.each(['pin', 'restore'])(
  'pins that a %s adds between removals are released with their anchor',
  (how) => {
    const simulation = createSimulation();
    const sheet = simulation.addCloth({ mesh: level(3) });
    const hook = simulation.addAnchor();
    sheet.pin([0, 2], hook);
    const spares = [0, 1].map(() => simulation.addAnchor());
    const pinned = simulation.snapshot();
    sheet.unpin([0, 2]);
    for (const spare of spares) spare.remove();
    if (how === 'pin') sheet.pin([0, 2], hook);
    else simulation.restore(pinned);
    hook.remove();
    const [, before] = sheet.positions();
    steps(simulation, 30);
    expect(sheet.positions()[1]).toBeLessThan(before - 0.2);
  },
);

test('each of several tables ends its contact when it is removed', () => {
  const simulation = createSimulation();
  const tables = [0, 3, 6, 9].map((x) => {
    simulation.addCloth({ mesh: level(3), position: [x, 0.11, 0] });
    return simulation.addCollider({ shape: 'box', size: [2, 0.2, 2], position: [x + 0.5, 0, 0.5] });
  });
  steps(simulation, 100);
  let ended = 0;
  for (const table of tables) {
    table.remove();
    if (table === tables[2]) simulation.on('contactEnd', () => ended++);
  }
  simulation.step();
  expect(ended).toBe(4);
});
