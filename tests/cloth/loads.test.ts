/** Whatever lands on cloth, neither of them gains energy. */
import { expect, test } from 'vitest';
import { box, createSimulation, fabrics, grid } from '../../src/index.js';
import { fastest, G, level, lowest, steps, triangular, weightless } from '../support/sheets.js';

const LOADS = {
  'a 5 kg crate': (simulation, position) =>
    simulation.addCollider({ shape: 'box', size: [0.3, 0.3, 0.3], mass: 5, position }),
  'a 60 kg ball': (simulation, position) =>
    simulation.addCollider({ shape: 'sphere', radius: 0.15, mass: 60, position }),
  'a jelly': (simulation, position) =>
    simulation.addSoftBody({ mesh: box({ size: [0.3, 0.3, 0.3], points: [4, 4, 4] }), position }),
};

test.each(
  Object.keys(LOADS).flatMap((load) => [false, true].map((meetsItself) => [load, meetsItself] as const)),
)('%s lands on a heap of cloth, with selfCollision %s, and throws none of it', (load, selfCollision) => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  // Dropped on its edge, it folds back and forth.
  const mesh = grid({ origin: [-0.3, 0.05, 0], u: [0.6, 0.03, 0], v: [0.02, 0.6, 0.03], points: [18, 18] });
  const cloth = simulation.addCloth({ mesh, selfCollision });
  steps(simulation, 120);
  const { x, z } = cloth.motion().position;
  LOADS[load](simulation, [x, 0.6, z]);
  for (let tick = 0; tick < 60; tick++) {
    simulation.step();
    // It lands at 3 m/s, and a fold that it pinches can flick a corner at a few times that.
    expect(fastest(cloth)).toBeLessThan(15);
    expect(lowest(cloth)).toBeGreaterThan(-0.005);
  }
});

test.each(
  ['woven', 'irregular'].flatMap((kind) =>
    [2, 40].flatMap((mass) => [60, 30].map((rate) => [mass, kind, rate])),
  ),
)(
  'a %i kg ball that is dropped on taut %s cloth, at %i ticks a second, does not come back as high',
  (mass, kind, tickRate) => {
    const simulation = createSimulation({ tickRate });
    const mesh = kind === 'woven' ? level(10) : triangular(10);
    const cloth = simulation.addCloth({ mesh, pins: [0, 9, 90, 99], fabric: fabrics.silk });
    const { x, z } = cloth.motion().position;
    const ball = simulation.addCollider({ shape: 'sphere', radius: 0.12, mass, position: [x, 0.4, z] });
    for (let tick = 0; tick < 2 * tickRate; tick++) {
      simulation.step();
      expect(ball.position.y + ball.velocity.y ** 2 / (2 * G)).toBeLessThanOrEqual(0.4);
      // It may bounce off the edge, which is 0.43 m from the middle or more, but it does not go through.
      if (Math.hypot(ball.position.x - x, ball.position.z - z) > 0.43) break;
      expect(ball.position.y).toBeGreaterThan(lowest(cloth));
    }
  },
);

test('a free sheet and the heavy ball that hits it keep their momentum', () => {
  const simulation = weightless();
  const cloth = simulation.addCloth({ mesh: level(14), fabric: { ...fabrics.leather, damping: 0 } });
  const { x, z } = cloth.motion().position;
  const ball = simulation.addCollider({
    shape: 'sphere',
    radius: 0.1,
    mass: 4,
    position: [x, 0.3, z],
    velocity: [0, -15, 0],
  });
  steps(simulation, 30);
  expect(ball.velocity.y).toBeGreaterThan(-14);
  expect((4 * ball.velocity.y + cloth.mass * cloth.motion().velocity.y) / -60).toBeCloseTo(1, 2);
});
