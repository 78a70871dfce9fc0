/** The game's own code may throw, or call back in, wherever Billow calls it. */
import {
  addEntity,
  createWorld,
  entityExists,
  getAllEntities,
  observe,
  onAdd,
  onRemove,
  removeEntity,
} from 'bitecs';
import { describe, expect, test } from 'vitest';
import { BillowError, createSimulation } from '../../src/index.js';
import { checkFinite, observeBody } from '../support/observe.js';
import { steps, upright } from '../support/sheets.js';
import { checkTopology } from '../support/topology.js';

function scene() {
  const world = createWorld();
  const simulation = createSimulation({ world });
  const anchor = simulation.addAnchor();
  const cloth = simulation.addCloth({ mesh: upright(4), tearing: true });
  cloth.pin([0, 3], anchor);
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.2, position: [0.5, -0.5, 0.19] });
  return { world, simulation, anchor, cloth, ball, saved: simulation.snapshot() };
}

const slash = (simulation) => simulation.cut([-5, -0.5, -5], [9, -0.5, 0], [-5, -0.5, 5]);
const spare = (simulation) => simulation.addCloth({ mesh: upright(2), position: [50, 0, 0] });
const watch = (hook, worldOf, component) => (simulation, callback) => {
  const early = spare(simulation);
  observe(simulation[worldOf], hook(simulation.components[component]), callback);
  if (hook === onAdd) spare(simulation);
  else early.remove();
};

/** Each has the callback called, by the end of the next step at the latest. */
const PLACES = {
  'a system': (simulation, run) => simulation.addSystem({ name: 'game', run }, { after: 'solve' }),
  'a system after renderSync': (simulation, run) =>
    simulation.addSystem({ name: 'game', run }, { after: 'renderSync' }),
  'a listener': (simulation, callback) => (simulation.on('tear', callback), slash(simulation)),
  "a wind's function in a tick": (simulation, callback) => {
    let added = false;
    simulation.addWind({ velocity: () => (added && callback(), [0, 0, 0]) });
    added = true;
  },
  "a wind's function in addWind": (simulation, callback) =>
    simulation.addWind({ velocity: () => (callback(), [0, 0, 0]) }),
  'a predicate in addCloth': (simulation, callback) =>
    simulation.addCloth({ mesh: upright(2), position: [50, 0, 0], pins: () => (callback(), true) }),
  'a predicate in pin': (simulation, callback) =>
    simulation.bodies[0].pin((_, vertex) => (callback(), vertex > 9)),
  'an observer of new bodies': watch(onAdd, 'world', 'Body'),
  'an observer of new transforms': watch(onAdd, 'world', 'Transform'),
  'an observer of removed bodies': watch(onRemove, 'world', 'Transform'),
  'an observer of new particles': watch(onAdd, 'elements', 'Particle'),
  'an observer of removed springs': watch(onRemove, 'elements', 'Spring'),
};

const DEEDS = {
  step: ({ simulation }) => simulation.step(),
  dispose: ({ simulation }) => simulation.dispose(),
  restore: ({ simulation, saved }) => simulation.restore(saved),
  snapshot: (game) => (game.saved = game.simulation.snapshot()),
  set: ({ simulation }) => simulation.set({ substeps: 3, tickRate: 100 }),
  cut: ({ simulation }) => slash(simulation),
  add: ({ simulation }) => simulation.addCloth({ mesh: upright(12), position: [9, 0, 0] }),
  reset: ({ cloth }) => cloth.reset(),
  read: ({ simulation }) => (
    simulation.bodies.map((body) => body?.positions()),
    simulation.raycast([0.4, -0.1, 1], [0, 0, -1])
  ),
  remove: ({ cloth, anchor, ball }) => [anchor, ball, cloth].forEach((handle) => handle.remove()),
  removeEntity: ({ world }) => getAllEntities(world).forEach((entity) => removeEntity(world, entity)),
};

function once(deed) {
  const callback = () => {
    if (callback.done) return;
    callback.done = true;
    deed();
  };
  callback.done = false;
  return callback;
}

function thrownBy(...acts) {
  return acts.flatMap((act) => {
    try {
      act();
      return [];
    } catch (error) {
      return [error];
    }
  });
}

describe.each(Object.entries(PLACES))('%s', (place, install) => {
  test('that throws has its error passed on once, and the simulation goes on', () => {
    const [troubled, calm] = [scene(), scene()];
    const error = new Error('from the game');
    const { simulation } = troubled;
    const fail = once(() => {
      throw error;
    });
    const step = () => simulation.step();
    expect(thrownBy(() => install(simulation, fail), step, step, step)).toEqual([error]);
    // A predicate that throws has pinned nothing.
    if (place !== 'a predicate in pin') install(calm.simulation, () => {});
    steps(calm.simulation, 3);
    expect(observeBody(troubled.cloth)).toEqual(observeBody(calm.cloth));
    simulation.dispose();
    expect(getAllEntities(troubled.world)).toEqual([]);
  });

  test('may make any call, which works or is refused by name', () => {
    for (const [name, deed] of Object.entries(DEEDS)) {
      const game = scene();
      const { simulation } = game;
      const callback = once(() => deed(game));
      for (const error of thrownBy(
        () => install(simulation, callback),
        () => simulation.step(),
      )) {
        if (!(error instanceof BillowError)) throw error;
        expect(['busy', 'removed'], `${name}: ${error.message}`).toContain(error.code);
      }
      expect(callback.done).toBe(true);
      if (simulation.alive) {
        simulation.step();
        checkFinite(simulation);
        for (const body of simulation.bodies) checkTopology(body);
        const { particles, springs } = simulation.stats;
        expect(getAllEntities(simulation.elements), name).toHaveLength(particles + springs);
        simulation.restore(game.saved);
        simulation.dispose();
      }
      expect(getAllEntities(game.world), name).toEqual([]);
    }
  });
});

test("an id that the game takes over inside a tick stays the game's", () => {
  const { simulation, world, ball } = scene();
  let own = 0;
  const run = once(() => {
    const { entity } = ball;
    ball.remove();
    removeEntity(world, entity);
    own = addEntity(world);
    expect(own).toBe(entity);
  });
  simulation.addSystem({ name: 'game', run }, { after: 'forces' });
  simulation.step();
  expect([entityExists(world, own), simulation.colliders.length]).toEqual([true, 0]);
});

test('an observer of new bodies finds each one whole', () => {
  const { simulation, cloth, saved } = scene();
  const masses: number[] = [];
  observe(simulation.world, onAdd(simulation.components.Body), (entity) => {
    masses.push(simulation.bodies.find((body) => body.entity === entity)!.mass);
  });
  spare(simulation);
  cloth.remove();
  simulation.restore(saved);
  const mass = expect.closeTo(cloth.settings.fabric!.density, 6);
  expect(masses).toEqual([mass, mass]);
});
