/** Light ropes that carry heavy weights over poles and over one another. */
import { expect, test } from 'vitest';
import { cords, createSimulation, fabrics, grid, line } from '../../src/index.js';
import { observe } from '../support/observe.js';
import { G, lowest, pointsOf, run, tie } from './measure.js';

function hang(simulation, rope, [x, y, z], mass) {
  const weight = simulation.addCollider({ shape: 'sphere', radius: 0.05, position: [x, y - 0.06, z], mass });
  tie(simulation, rope, weight, [x, y, z]);
  return weight;
}

test.each([0.06, 0.02, 0.007])(
  'over a smooth pole, a rope of %s m segments is an Atwood machine',
  (segment) => {
    const simulation = createSimulation();
    const [radius, leg] = [0.12, 2];
    simulation.addCollider({ shape: 'cylinder', radius, height: 1, rotation: [1, 0, 0, 1], friction: 0 });
    const reach = radius + cords.rope.thickness;
    const length = 2 * leg + Math.PI * reach;
    const count = Math.round(length / segment);
    const points = Array.from({ length: count + 1 }, (_, i) => {
      const along = (i * length) / count - leg;
      const turned = Math.min(Math.PI, Math.max(0, along / reach));
      return [-reach * Math.cos(turned), reach * Math.sin(turned) - Math.abs(along - reach * turned), 0];
    });
    const rope = simulation.addRope({ mesh: { positions: points.flat() }, cord: { damping: 0 } });
    hang(simulation, rope, points[0], 8);
    const heavy = hang(simulation, rope, points[count], 12);
    run(simulation, 1);
    const acceleration = (G * (12 - 8)) / (12 + 8 + rope.mass);
    expect(Math.abs(-heavy.velocity.y / acceleration - 1)).toBeLessThan(0.12);
  },
);

/** A level rope with a weight at each end, just above a taut one and square to it. */
function laidAcross(points, cord, mass, offset, tickRate = 60) {
  const simulation = createSimulation({ tickRate });
  const mesh = line({ from: [-1, 0, 0], to: [1, 0, 0], points });
  const rail = simulation.addRope({ mesh, cord, pins: [0, points - 1] });
  const [from, to] = [-1, 1].map((z) => [0.07 + offset, 0.05, z + offset / 2] as const);
  const rope = simulation.addRope({ mesh: line({ from, to, points }), cord });
  for (const end of [from, to]) hang(simulation, rope, end, mass);
  return { simulation, rail, rope };
}

test.each([
  [3, 'string', 5],
  [5, 'rope', 20],
  [7, 'string', 5],
  [15, 'rope', 1],
  [41, 'string', 10],
] as const)(
  'a weighted rope of %i points, of %s, with %i kg at each end, stays on another',
  (points, name, mass) => {
    for (const offset of [0, 0.011, 0.023]) {
      const { simulation, rail, rope } = laidAcross(points, cords[name], mass, offset);
      run(simulation, 1.5);
      const top = Math.max(...pointsOf(rope.positions()).map(([, y]) => y));
      expect(top).toBeGreaterThan(lowest(rail));
    }
  },
);

test.each([
  [3, 40, 0.011],
  [41, 40, 0],
  [100, 2, 0.023],
  [100, 40, 0.05],
])(
  'at 30 ticks a second, a string of %i points with %i kg at each end stays on another',
  (points, mass, offset) => {
    const { simulation, rail, rope } = laidAcross(points, cords.string, mass, offset, 30);
    for (let tick = 0; tick < 45; tick++) simulation.step();
    expect(Math.max(...pointsOf(rope.positions()).map(([, y]) => y))).toBeGreaterThan(lowest(rail));
  },
);

test('a rope that a load has just snapped taut over another replays bit for bit', () => {
  const { simulation } = laidAcross(15, cords.string, 20, 0);
  const copy = createSimulation();
  run(simulation, 0.8, () => {
    copy.restore(simulation.snapshot());
    const saved = simulation.snapshot();
    for (const each of [simulation, copy]) run(each, 0.05);
    expect(observe(copy)).toEqual(observe(simulation));
    simulation.restore(saved);
  });
});

test('two ropes that are tied end to end stay together under a heavy weight', () => {
  const simulation = createSimulation();
  const [upper, lower] = [0, -1].map((y) =>
    simulation.addRope({
      mesh: line({ from: [0, y, 0], to: [0, y - 1, 0], points: 20 }),
      pins: y ? [] : [0],
    }),
  );
  const knot = tie(simulation, upper, lower, [0, -1, 0]);
  hang(simulation, lower, [0, -2, 0], 40);
  run(simulation, 3);
  expect(lowest(upper) - lower.positions()[1]).toBeCloseTo(0, 4);
  expect(knot.force / ((40 + lower.mass) * G)).toBeCloseTo(1, 2);
});

test.each([10, 40])('a string stops a ball of %s kg as soon through a sheet as bare', (mass) => {
  const dips = [false, true].map((covered) => {
    const simulation = createSimulation();
    for (const z of [-0.06, 0.06]) {
      const mesh = line({ from: [-0.5, 0, z], to: [0.5, 0, z], points: 40 });
      simulation.addRope({ mesh, cord: cords.string, pins: [0, 39] });
    }
    const mesh = grid({ origin: [-0.3, 0.03, -0.3], u: [0.6, 0, 0], v: [0, 0, 0.6], points: [14, 14] });
    if (covered) simulation.addCloth({ mesh, fabric: fabrics.leather });
    const ball = simulation.addCollider({ shape: 'sphere', radius: 0.2, position: [0, 0.8, 0], mass });
    let least = Infinity;
    for (let tick = 0; tick < 60 && ball.velocity.y <= 0; tick++) {
      simulation.step();
      least = Math.min(least, ball.position.y);
    }
    return 0.2 - least;
  });
  expect(dips[0]).toBeLessThan(0.4);
  expect(dips[1]).toBeLessThan(1.15 * dips[0]);
});
