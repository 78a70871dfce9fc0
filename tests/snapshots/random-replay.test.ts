/** After a restore, any calls give the bits that they gave before. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createSimulation, grid, line } from '../../src/index.js';
import { calls, Game, runs } from '../robustness/calls.js';
import { observe, undrawn } from '../support/observe.js';
import { run } from './yard.js';

function playAll(game: Game, list) {
  game.events = [];
  for (const call of list) game.play(call);
  return { ...observe(game.simulation, game.anchors), events: game.events };
}

test('a snapshot between an absurd impulse and another makes no difference', () => {
  const [plain, saved] = [[], [['save']]].map((between) =>
    playAll(new Game({}), [
      ['addCloth', { mesh: { kind: 'grid', size: 0.3, points: [2, 2, 2] }, fabric: { density: 1e-6 } }],
      ['impulse', 0, [0, -1e9, 0]],
      ...between,
      ['impulse', 0, [1e-6, 0, 0]],
      ['step', 2],
    ]),
  );
  expect(saved).toEqual(plain);
});

test('a snapshot while a rope is pinned for a moment, after a hard landing, makes no difference', () => {
  const cord = { damping: 0, thickness: 0.00005, friction: 0, skinDrag: 1000, density: 0.006194410750767812 };
  const mesh = { kind: 'line', size: 0.3, points: [2, 2, 2] };
  const [plain, saved] = [[], [['save'], ['load', 0]]].map((between) =>
    playAll(new Game({ tickRate: 30 }), [
      ['addCollider', { shape: 'plane', normal: [-1, 0, 0] }],
      [
        'addRope',
        { mesh, cord, selfCollision: 'surface', velocity: [-1e4, -3, -3], stiffnessScale: [0.2, 4.1456] },
      ],
      ['step', 1],
      ['setSkin', 0, 0, { maxDistance: 0 }],
      ...between,
      ['remove', 851, false],
      ['step', 2],
    ]),
  );
  expect(saved).toEqual(plain);
});

test('a snapshot of cloth that is thrown kilometres in a substep makes no difference', () => {
  const [plain, saved] = [[], [['save'], ['load', 0]]].map((between) =>
    playAll(new Game({ substeps: 1 }), [
      ['addCloth', { mesh: { kind: 'grid', size: 0.3, points: [3, 3, 2] }, stiffnessScale: [0.2, 1e6] }],
      ['spin', 0, [-0.1, -1e-9, -1e9]],
      ['step', 1],
      ...between,
      ['step', 2],
    ]),
  );
  expect(saved).toEqual(plain);
});

test('a reset forgets a body’s contacts with itself, whether or not a restore has rebuilt the body', () => {
  const simulation = createSimulation({ gravity: [-10_000, -1e-9, -12] });
  simulation.addWind({ velocity: [-3, -3, -3] });
  const mesh = grid({ u: [0.3, 0, 0], v: [0, 0, 0.3], points: [3, 3] });
  simulation.addCloth({
    mesh,
    selfCollision: 'surface',
    gravityScale: 0.00912,
    velocity: [-19.19, -2.988, 0],
  });
  const bytes = simulation.snapshot();
  function play() {
    const [cloth] = simulation.bodies;
    run(simulation, 8);
    cloth.pin([0, 1]);
    run(simulation, 6);
    cloth.reset();
    run(simulation, 2);
    return observe(simulation);
  }
  const expected = play();
  simulation.bodies[0].remove();
  simulation.restore(bytes);
  expect(play()).toEqual(expected);
});

test('cloth that has lost its last piece steps on after a restore', () => {
  const [plain, saved] = [[], [['save'], ['load', 0]]].map((between) =>
    playAll(new Game({}), [
      ['addCloth', { mesh: { kind: 'grid', size: 0.3, points: [2, 2, 2] }, pins: [0] }],
      ['step', 1],
      ['removePiece', 0, 0],
      ...between,
      ['step', 2],
    ]),
  );
  expect(saved).toEqual(plain);
});

test('cloth that is tied to a needle of 1 mg has no fault', () => {
  const simulation = createSimulation();
  const needle = simulation.addCollider({ shape: 'cylinder', radius: 1e-6, height: 0.05, mass: 1e-6 });
  const cloth = simulation.addCloth({
    mesh: grid({ u: [0.3, 0, 0], v: [0, 0, 0.3], points: [2, 2] }),
    pins: [0],
  });
  simulation.attach({
    a: { to: cloth, point: [0, 0, 0] },
    b: { to: needle, point: [0, 0, -1000] },
    length: 0,
  });
  simulation.on('fault', () => expect.fail('a fault'));
  run(simulation, 10);
  expect(cloth.motion().position.y).toBeLessThan(-0.01);
});

test('a pin is none the worse for a joint whose lever is too long to weigh', () => {
  const simulation = createSimulation();
  const weight = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, position: [1e9, 0, 0] });
  const rope = simulation.addRope({ mesh: line({ from: [0, 0, 0], to: [1, 0, 0], points: 3 }), pins: [0] });
  // It keeps the speed of this move, and ends 70 million km away.
  weight.moveTo([0, 0, 0]);
  run(simulation, 70);
  const tie = simulation.attach({ a: { to: rope, point: [0, 0, 0] }, b: { to: weight, point: [0, 0, 0] } });
  run(simulation, 2);
  tie.remove();
  rope.reset();
  simulation.on('fault', () => expect.fail('a fault'));
  run(simulation, 10);
  expect(rope.motion().position.y).toBeLessThan(-0.01);
});

test('a winch that starts after a restore forgets how heavy the rope had become', () => {
  const game = new Game({ tickRate: 1 });
  playAll(game, [
    ['addRope', { mesh: { kind: 'line', size: 0.3, points: [2, 2, 2] }, velocity: [-3, 0, -3] }],
    ['setLength', 0, 0.46087, 'first'],
  ]);
  const bytes = game.simulation.snapshot();
  const future = [
    ['attach', 0, 0, [-0.6, -0.6, -0.6], undefined, {}],
    ['set', { gravity: [-12, -1e-9, -12], airDensity: 78 }],
    ['step', 2],
  ];
  const expected = playAll(game, future);
  game.simulation.restore(bytes);
  expect(playAll(game, future)).toEqual(expected);
});

test('a winch drops a loose particle together with its pin on a weight', () => {
  const game = new Game({});
  playAll(game, [
    ['addCollider', { shape: 'sphere', radius: 0.05, mass: 1, position: [1, 0, 0] }],
    ['addRope', { mesh: { kind: 'line', size: 0.3, points: [2, 5, 2] } }],
    ['setLength', 0, 0.001, 'last'],
    ['removeElement', 0, 'Particle', 0],
    ['pin', 0, [5, 0, 6], 0],
    ['step', 20],
  ]);
  const bytes = game.simulation.snapshot();
  const expected = playAll(game, [['step', 2]]);
  game.simulation.restore(bytes);
  expect(playAll(game, [['step', 2]])).toEqual(expected);
});

describe.each([
  ['the sizes that games use', false],
  ['the whole range of every parameter', true],
])('random calls over %s', (_, wild) => {
  const { settings, setUp, play } = calls(wild, 14);

  test('replay bit for bit after a restore, over the same entities and over none', () => {
    fc.assert(
      fc.property(settings, setUp, play, play, (def, first, past, future) => {
        const game = new Game(def);
        const { simulation } = game;
        playAll(game, [...first, ...past]);
        const bytes = simulation.snapshot();
        const then = undrawn(observe(simulation, game.anchors));
        const [saves, cancels] = [[...game.saves], [...game.cancels]];
        const { blade } = game;
        const expected = playAll(game, [...future, ['step', 2]]);
        for (const emptied of [false, true]) {
          for (const handle of emptied
            ? [...simulation.bodies, ...simulation.colliders, ...simulation.winds]
            : [])
            handle.remove();
          simulation.restore(bytes);
          expect(undrawn(observe(simulation, game.anchors))).toEqual(then);
          Object.assign(game, { saves: [...saves], cancels: [...cancels], blade });
          expect(playAll(game, [...future, ['step', 2]])).toEqual(expected);
        }
        simulation.dispose();
      }),
      runs(30),
    );
  });

  test('give the same bits whether or not the game looks, or takes snapshots, in between', () => {
    fc.assert(
      fc.property(settings, setUp, play, (def, first, rest) => {
        const [watched, unwatched] = [new Game(def), new Game(def)];
        for (const call of [...first, ...rest]) {
          watched.play(call);
          observe(watched.simulation);
          watched.simulation.restore(watched.simulation.snapshot());
        }
        playAll(unwatched, [...first, ...rest]);
        expect(playAll(watched, [['step', 2]])).toEqual(playAll(unwatched, [['step', 2]]));
        for (const { simulation } of [watched, unwatched]) simulation.dispose();
      }),
      runs(20),
    );
  });
});
