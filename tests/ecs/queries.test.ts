import { expect, test } from 'vitest';
import { inside } from '../../src/handles/handle.js';
import { createSimulation } from '../../src/index.js';
import { DYNAMIC_COLLIDERS, SKINNED_BODIES, TEARABLE_BODIES } from '../../systems/runtime/queries.js';
import { level } from '../support/sheets.js';

/** The matches of a query, as indices in `handles`. */
const matches = (simulation, query, handles) =>
  simulation[inside]('test')
    .entities.query(query)
    .map(({ handle }) => handles.indexOf(handle));

test('a query stays in creation order through changes of tags, removal and restore', () => {
  const simulation = createSimulation();
  const bodies = [false, true, true].map((tearing) => simulation.addCloth({ mesh: level(2), tearing }));
  const tearable = () => matches(simulation, TEARABLE_BODIES, bodies);
  expect(tearable()).toEqual([1, 2]);
  bodies[0].set({ tearing: true });
  expect(tearable()).toEqual([0, 1, 2]);
  const snapshot = simulation.snapshot();
  bodies[1].remove();
  bodies[2].set({ enabled: false });
  expect(tearable()).toEqual([0]);
  simulation.restore(snapshot);
  expect(tearable()).toEqual([0, 1, 2]);
});

test('a collider is dynamic while it has a mass, and a body skinned while its anchor exists', () => {
  const simulation = createSimulation();
  const ball = simulation.addCollider({ shape: 'sphere', radius: 1 });
  const body = simulation.addCloth({ mesh: level(2) });
  const counts = () =>
    [DYNAMIC_COLLIDERS, SKINNED_BODIES].map((query) => matches(simulation, query, []).length);
  const snapshot = simulation.snapshot();
  expect(counts()).toEqual([0, 0]);
  ball.set({ mass: 1 });
  body.setSkin({ anchor: ball });
  expect(counts()).toEqual([1, 1]);
  simulation.restore(snapshot);
  expect(counts()).toEqual([0, 0]);
  body.setSkin({ anchor: ball });
  ball.remove();
  expect(counts()).toEqual([0, 0]);
});
