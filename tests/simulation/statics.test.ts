import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inside } from '../../src/handles/handle.js';
import { createSimulation } from '../../src/index.js';
import { StaticTree } from '../../components/storage/static-tree.js';
import { ACTIVE_ANCHORS } from '../../systems/runtime/queries.js';
import { level, lowest, steps } from '../support/sheets.js';

test('the tree finds the boxes that a test of each would, through any adding, moving and removing', () => {
  const corner = fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 3, maxLength: 3 });
  const box = fc
    .tuple(corner, fc.constantFrom(0, 1, 5))
    .map(([low, size]) => [...low, ...low.map((x) => x + size)]);
  const edits = fc.array(fc.tuple(fc.nat(39), fc.option(box), box), { maxLength: 150, size: 'max' });
  fc.assert(
    fc.property(edits, (list) => {
      const items = Array.from({ length: 40 }, (_, serial): any => ({ serial }));
      const tree = new StaticTree();
      for (const [i, place, probe] of list) {
        items[i].box = place;
        if (place) tree.set(items[i], place);
        else tree.delete(items[i]);
        const found = [];
        tree.query(probe, found);
        const meets = ({ box }) =>
          box && [0, 1, 2].every((k) => Math.max(box[k], probe[k]) <= Math.min(box[3 + k], probe[3 + k]));
        expect(found.sort((a, b) => a.serial - b.serial)).toEqual(items.filter(meets));
      }
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a tick visits only the anchors and colliders that move, even if all are given their pose each frame', () => {
  const simulation = createSimulation();
  const frames = [0, 1, 2, 3].map((x) =>
    x % 2
      ? simulation.addAnchor({ position: [x, 0, 0] })
      : simulation.addCollider({ shape: 'sphere', radius: 1, position: [x, 0, 0] }),
  );
  const { entities } = (simulation as any)[inside]('test');
  const active = () => entities.query(ACTIVE_ANCHORS).map(({ handle }) => frames.indexOf(handle));
  simulation.step();
  frames.forEach((frame, x) => frame.moveTo([x, x === 2 ? 1 : 0, 0]));
  expect(active()).toEqual([2]);
  steps(simulation, 2);
  expect(active()).toEqual([]);
  expect(simulation.colliders[1].velocity).toEqual({ x: 0, y: 0, z: 0 });
});

test.each<[string, (table: any, simulation: any) => void]>([
  ['moved', (table) => table.moveTo([0.5, 0, 0.5])],
  ['teleported', (table) => table.teleport([0.5, 0, 0.5])],
  ['enlarged', (table) => table.set({ size: [30, 0.2, 2] })],
  [
    'put back by a restore',
    (table, simulation) => {
      table.teleport([0.5, 0, 0.5]);
      steps(simulation, 2);
      const saved = simulation.snapshot();
      table.teleport([10, 0, 0.5]);
      steps(simulation, 2);
      simulation.restore(saved);
    },
  ],
])('a table that stood still catches a sheet once it is %s', (_, change) => {
  const simulation = createSimulation();
  const table = simulation.addCollider({ shape: 'box', size: [2, 0.2, 2], position: [10, 0, 0.5] });
  steps(simulation, 3);
  change(table, simulation);
  steps(simulation, 3);
  const sheet = simulation.addCloth({ mesh: level(4, [0, 0.2, 0]) });
  steps(simulation, 40);
  expect(lowest(sheet)).toBeCloseTo(0.105, 2);
  table.remove();
  steps(simulation, 30);
  expect(lowest(sheet)).toBeLessThan(-0.2);
});
