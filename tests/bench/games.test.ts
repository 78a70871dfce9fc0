/** The faults that the benchmark reports in a game are those of geometry. */
import { expect, test } from 'vitest';
import { playInBillow } from '../../bench/games/billow.js';
import { bodiesOf } from '../../bench/games/bodies.js';
import { fewestSubsteps } from '../../bench/games/equal-quality.js';
import { measureFaults } from '../../bench/games/faults.js';
import { curtain, games } from '../../bench/games/scenes.js';
import * as library from '../../src/index.js';

/** The faults of an engine in which the bodies stand still, at their rest positions times `scale`. */
function faultsOf(game, scale = 1) {
  const bodies = bodiesOf(library, game);
  const positions = () => bodies.map((body) => body.positions.map((x) => scale * x));
  return measureFaults({ ticks: 30, ...game }, bodies, { tick() {}, positions, dispose() {} });
}

const cloths = [{ def: curtain(library, 2) }];

test('an edge through a collider counts, though its ends are outside', () => {
  const def = { shape: 'box', size: [0.2, 0.2, 0.06], position: [0, 0.2, 0] };
  expect(faultsOf({ cloths, colliders: [{ def }] }).depth).toBeCloseTo(0.03, 6);
});

test('stretch is that of the threads', () => {
  const { stretch, worstStretch } = faultsOf({ cloths, colliders: [] }, 1.25);
  expect([stretch, worstStretch]).toEqual([expect.closeTo(0.25, 5), expect.closeTo(0.25, 5)]);
});

test('a small sheet through a large one crosses it with two threads', () => {
  const mesh = library.grid({ origin: [0.3, 1, -0.1], u: [0.1, 0, 0], v: [0, 0, 0.2], points: [2, 2] });
  expect(faultsOf({ cloths: [...cloths, { def: { mesh } }], colliders: [] }).crossings).toBe(2);
});

test('the shot passes through a curtain that does not give way, and not through a real one', () => {
  const game = { ...games.shot(library), cloths: [{ def: curtain(library, 16) }], ticks: 30 };
  expect(faultsOf(game).tunnelled).toBe(true);
  expect(measureFaults(game, bodiesOf(library, game), playInBillow(library, game)).tunnelled).toBe(false);
});

test('the race at equal quality finds the fewest substeps that are enough, if any are', () => {
  const found = [1, 23, 64, 65].map((needed) => fewestSubsteps((substeps) => substeps >= needed, 64));
  expect(found).toEqual([1, 23, 64, undefined]);
});
