/** A short link between long ones, as at a mesh's support loops or in a rope along a drawn path, bears what the others do. */
import { expect, test } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import { run, tie } from '../ropes/measure.js';
import { fastest, lowest, steps, strains } from '../support/sheets.js';

const N = 19;
/** Every sixth point is moved towards the one before, to `gap` of a cell from it. */
const along = (i, gap) => (i % 6 === 3 ? i - 1 + gap : i) / (N - 1);

function quads(gap) {
  const { indices } = grid({ u: [1, 0, 0], v: [0, 0, 1], points: [N, N] });
  const point = (p) => [along(p % N, gap), 0, along(Math.floor(p / N), gap)];
  return { indices, positions: Array.from({ length: N * N }, (_, p) => point(p)).flat() };
}

test.each([0.2, 0.02])('quads with rows %s of a cell apart sag as even ones do, and come to rest', (gap) => {
  const [body, right] = [gap, 1].map((each) => {
    const simulation = createSimulation();
    const cloth = simulation.addCloth({ mesh: quads(each), pins: [0, N - 1, N * N - N, N * N - 1] });
    steps(simulation, 240);
    return cloth;
  });
  expect(Math.abs(lowest(body) / lowest(right) - 1)).toBeLessThan(0.15);
  expect(Math.max(...strains(body))).toBeLessThan(0.25);
  expect(fastest(body)).toBeLessThan(0.01);
});

test('a tearable flag of such quads outlasts 15 m/s', () => {
  const simulation = createSimulation();
  simulation.addWind({ velocity: [15, 0, 0] });
  const flag = simulation.addCloth({ mesh: quads(0.1), pins: (p) => p.x === 0, tearing: true });
  steps(simulation, 180);
  expect(flag.particleCount).toBe(N * N);
});

function loadedRope(gap) {
  const simulation = createSimulation();
  const positions = Array.from({ length: N }, (_, i) => [along(i, gap), 0, 0]).flat();
  const rope = simulation.addRope({ mesh: { positions }, pins: [0] });
  const weight = simulation.addCollider({ shape: 'sphere', radius: 0.05, mass: 5, position: [1.06, 0, 0] });
  tie(simulation, rope, weight, [1, 0, 0]);
  return { simulation, rope };
}

test.each([0.3, 0.02])(
  'a rope with segments %s as long as the others swings 5 kg, and keeps its length',
  (gap) => {
    const { simulation, rope } = loadedRope(gap);
    run(simulation, 2, () => expect(Math.max(...strains(rope))).toBeLessThan(0.1));
  },
);

test('such a rope replays exactly from any tick while it is reeled in, and after', () => {
  const { simulation, rope } = loadedRope(0.1);
  for (let round = 0; round < 12; round++) {
    if (round < 8) rope.setLength(0.98 - 0.02 * round);
    const copy = createSimulation();
    copy.restore(simulation.snapshot());
    for (const each of [simulation, copy]) steps(each, 7);
    expect(copy.bodies[0].positions()).toEqual(rope.positions());
  }
});
