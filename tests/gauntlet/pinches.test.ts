/** What is pinched at a slant: stretchy cloth between its load and the scenery, and a line in the fold of a rope. */
import { expect, test } from 'vitest';
import { irregular } from '../../scenes/irregular.js';
import { cords, createSimulation, fabrics, grid, line } from '../../src/index.js';
import type { Builder } from './builder.js';
import { Dice } from './dice.js';
import { play, report } from './play.js';
import { octahedron, tetrahedron } from './shapes.js';
import { addScenery, drop, scenery, type Kind } from './things.js';
import type { Vector } from './vectors.js';

const POINTS = 10;
const border = Array.from({ length: POINTS ** 2 }, (_, i) => i).filter((i) =>
  [i % POINTS, Math.floor(i / POINTS)].some((place) => place % (POINTS - 1) === 0),
);

const knitNet: Kind = (make) =>
  make.cloth('net', {
    mesh: grid({ origin: [-0.55, 0.1, -0.55], u: [1.1, 0, 0], v: [0, 0, 1.1], points: [POINTS, POINTS] }),
    pins: border,
    fabric: fabrics.knit,
  });

const tip: Kind = (make) =>
  make.shapedWeight([0, 0.5, 0], make.dice.pick([tetrahedron, octahedron])(0.16), make.dice.rotation());
const softBody: Kind = (make) => make.solid([0, 0.6, 0]);

test.each([
  ['the tip of a weight', 'the floor', tip],
  ['the tip of a weight', 'scenery', tip],
  ['a soft body', 'the floor', softBody],
])('%s does not get through cloth that it presses on to %s', (_, ground, load) => {
  const failures = Array.from({ length: 25 }, (_, seed) =>
    play(seed, (scene) => {
      if (ground === 'scenery') addScenery(scene, scene.dice.entry(scenery)[0]);
      drop(scene, 'net', knitNet);
      drop(scene, 'load', load);
      scene.run(1);
    }),
  );
  expect(failures.flatMap((failure) => (failure ? report(failure) : []))).toEqual([]);
});

test('a coarse string that folds shut on a thin line does not get through it', () => {
  const string = (from: Vector, to: Vector, points: number, pins: number[]) => (make: Builder) =>
    make.cord('string', { mesh: line({ from, to, points }), cord: cords.string, pins });
  const failures = Array.from({ length: 30 }, (_, seed) =>
    play(seed, (scene) => {
      drop(scene, 'line', string([-0.85, 1, 0], [0.85, 1, 0], 13, [0, 12]));
      drop(scene, 'string', string([-0.6, 0.2, 0], [0.6, 0.2, 0], 7, []));
      scene.run(1.5);
    }),
  );
  expect(failures.flatMap((failure) => (failure ? report(failure) : []))).toEqual([]);
});

test.each([3, 13, 26])(
  'two layers of silk under a heavy crate do not lever each other away (seed %i)',
  (seed) => {
    const dice = new Dice(seed);
    const simulation = createSimulation({ tickRate: 30 });
    const sheet = (y: number, points: number) =>
      grid({ origin: [-0.4, y, -0.4], u: [0.8, 0, 0], v: [0, 0, 0.8], points: [points, points] });
    const sheets = [
      simulation.addCloth({ mesh: sheet(0, 22), pins: [0, 21, 462, 483], fabric: fabrics.silk }),
      simulation.addCloth({
        mesh: irregular(sheet(0, 16)),
        position: [0, 0.65, 0],
        rotation: dice.rotation(),
        fabric: fabrics.silk,
      }),
    ];
    for (let tick = 0; tick < 45; tick++) simulation.step();
    simulation.addCollider({
      shape: 'box',
      size: [0.3, 0.2, 0.25],
      mass: 40,
      position: [0, 0.6, 0],
      rotation: dice.rotation(),
    });
    let most = 0;
    for (let tick = 0; tick < 90; tick++) {
      simulation.step();
      for (const body of sheets)
        most = body.velocities().reduce((a, part) => Math.max(a, Math.abs(part)), most);
    }
    simulation.dispose();
    // A corner may be whipped, but no fall of a metre makes this speed, in m/s.
    expect(most).toBeLessThan(40);
  },
);
