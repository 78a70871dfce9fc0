/** Stretchy cloth gives way until it meets the floor or the scenery, and is then pinched at a slant under its load. */
import { expect, test } from 'vitest';
import { fabrics, grid } from '../../src/index.js';
import { play, report } from './play.js';
import { octahedron, tetrahedron } from './shapes.js';
import { addScenery, drop, scenery, type Kind } from './things.js';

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
