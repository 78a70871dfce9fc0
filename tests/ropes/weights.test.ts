/** A 1 m rope that carries a rigid weight, 500 times its own. */
import { describe, expect, test } from 'vitest';
import { cords, createSimulation, line } from '../../src/index.js';
import type { Cord } from '../../src/index.js';
import { G, lengthOf, run, tie } from './measure.js';

/** The rope's top is at (0, 2, 0). `below` is how far under its other end the weight's centre is. */
function pendulum(
  x: number,
  y: number,
  { tied = false, below = 0, mass = 50, cord = cords.rope as Cord } = {},
) {
  const simulation = createSimulation();
  const mesh = line({
    from: [0, 2, 0],
    to: [x, y, 0],
    points: 32,
    length: Math.max(1, Math.hypot(x, y - 2)),
  });
  const rope = simulation.addRope({ mesh, cord, pins: tied ? [] : [0] });
  if (tied) tie(simulation, rope, simulation.addAnchor(), [0, 2, 0]);
  const weight = simulation.addCollider({ shape: 'sphere', radius: 0.1, position: [x, y - below, 0], mass });
  return { simulation, rope, weight, hook: tie(simulation, rope, weight, [x, y, 0]) };
}

describe.each([
  ['pinned', false],
  ['attached', true],
])('50 kg on a rope that is %s at its top', (_, tied) => {
  test.each([0, 0.1])(
    'stretches it by m g / EA, reports its weight and sleeps, %s m from its centre',
    (below) => {
      const { simulation, rope, hook } = pendulum(0, 1, { tied, below });
      run(simulation, 3);
      expect((lengthOf(rope) - 1) / ((50 * G) / cords.rope.stiffness)).toBeCloseTo(1, 1);
      expect(hook.force / (50 * G)).toBeCloseTo(1, 2);
      expect(rope.asleep).toBe(true);
    },
  );

  test('swings with the period of a pendulum', () => {
    const { simulation, weight } = pendulum(Math.sin(0.1), 2 - Math.cos(0.1), { tied });
    const crossings: number[] = [];
    let last = 1;
    run(simulation, 7, (tick) => {
      const { x } = weight.position;
      if (last > 0 && x <= 0) crossings.push((tick + x / (last - x)) / 60);
      last = x;
    });
    expect((crossings[3] - crossings[0]) / 3 / ((2 * Math.PI) / Math.sqrt(G))).toBeCloseTo(1, 2);
  });
});

test.each([
  ['rope', 50, 0],
  ['rope', 50, 0.1],
  ['string', 5, 0.1],
  ['chain', 500, 0.1],
] as const)(
  'a %s that %i kg snaps taut, %s m from its centre, stretches no more than the fall can pay for',
  (name, mass, below) => {
    for (const x of [0.2, 0.45]) {
      const { simulation, rope, weight } = pendulum(x, 2, { below, mass, cord: cords[name] });
      // ½ k s² = m g h, with a tenth more for the turns that it takes round the weight.
      const most = Math.sqrt((2 * mass * G * 1.1) / cords[name].stiffness) + below / 2;
      run(simulation, 2.5, () => {
        expect(lengthOf(rope) - 1).toBeLessThan(most);
        expect(weight.position.y).toBeLessThanOrEqual(2 - below);
      });
      expect(weight.position.y).toBeGreaterThan(0.85);
      expect(weight.position.y).toBeLessThan(1.3);
    }
  },
);

test.each([1, 2])('50 kg swings on a rigid rope and stretches it under 1 cm, at %i substeps', (substeps) => {
  const simulation = createSimulation({ substeps });
  const rope = simulation.addRope({
    mesh: line({ from: [0, 2, 0], to: [0.6, 1.2, 0], points: 32 }),
    cord: { density: 0.1, stiffness: Infinity },
    pins: [0],
    densityScale: Array.from({ length: 32 }, (_, i) => (i < 31 ? 1 : 50 / (0.05 / 31))),
  });
  run(simulation, 3, () => expect(Math.abs(lengthOf(rope) - 1)).toBeLessThan(0.01));
});

test.each([
  [0.2, 2, 3],
  [0.2, 3, 3],
  [0.5, 5, 3],
  [0.7, 3.5, 4],
  [0.7, 3.75, 6],
  [0.7, 5.375, 6],
])(
  'a ball that is thrown up into its own %s m of coarse rope at %s m/s gains no energy',
  (length, speed, points) => {
    const simulation = createSimulation();
    const rope = simulation.addRope({
      mesh: line({ from: [0, length, 0], to: [0, 0, 0], points }),
      pins: [0],
    });
    const ball = simulation.addCollider({ shape: 'sphere', radius: 0.1, position: [0, -0.1, 0], mass: 20 });
    tie(simulation, rope, ball, [0, 0, 0]);
    run(simulation, 1);
    ball.set({ velocity: [0, speed, 0] });
    const energy = () => ball.velocity.y ** 2 / 2 + G * ball.position.y;
    const given = energy();
    for (let tick = 0; tick < 120; tick++) {
      simulation.step();
      expect(energy()).toBeLessThan(given + 0.05);
    }
  },
);

test('a taut bungee that a short tie holds to a crate on the floor comes to rest', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const crate = simulation.addCollider({
    shape: 'box',
    size: [0.2, 0.2, 0.2],
    position: [0, 0.9, 0],
    mass: 60,
  });
  const rope = simulation.addRope({
    mesh: line({ from: [0, 1.8, 0], to: [0, 1.06, 0], points: 41 }),
    cord: cords.bungee,
    pins: [0],
  });
  simulation.attach({ a: { to: rope, point: [0, 1.06, 0] }, b: { to: crate, point: [0, 1, 0] } });
  run(simulation, 8);
  expect(crate.position.y).toBeCloseTo(0.1, 2);
  expect(rope.asleep).toBe(true);
});

test.each([7, 13, 41])(
  'a slack string of %i points that is tied to a crate on the floor stops whipping',
  (points) => {
    const simulation = createSimulation();
    simulation.addCollider({ shape: 'plane' });
    const crate = simulation.addCollider({
      shape: 'box',
      size: [0.2, 0.2, 0.2],
      position: [0, 0.1, 0],
      mass: 40,
    });
    const mesh = line({ from: [0.5, 0.7, 0], to: [0.06, 0.25, 0], points, length: 0.65 });
    const string = simulation.addRope({ mesh, cord: cords.string, pins: [0] });
    simulation.attach({
      a: { to: string, point: [0.06, 0.25, 0] },
      b: { to: crate, point: [0.1, 0.2, 0] },
      length: 0.04,
    });
    string.applyImpulse([0, 0, 4 * string.mass]);
    run(simulation, 20);
    expect(Math.max(...string.velocities().map(Math.abs))).toBeLessThan(0.05);
  },
);

test.each([
  {
    shape: 'mesh',
    mesh: { positions: [-9, 0, -9, 99, 0, -9, 0, 0, 9, 0, 30, 9, 99, 30, 9], indices: [0, 1, 2, 2, 3, 4] },
  },
  { shape: 'heightfield', heights: [30, ...Array<number>(63).fill(0)], points: [8, 8], size: [200, 200] },
] as const)('a $shape that a fast lantern does not come near adds no substeps to its rope', (level) => {
  const [alone, inLevel] = [false, true].map((hasLevel) => {
    const simulation = createSimulation();
    if (hasLevel) simulation.addCollider(level);
    const car = simulation.addAnchor();
    const rope = simulation.addRope({ mesh: line({ from: [0, 5, 0], to: [0, 4, 0], points: 31 }) });
    rope.pin([0], car);
    const lantern = simulation.addCollider({ shape: 'sphere', radius: 0.1, position: [0, 3.9, 0], mass: 5 });
    tie(simulation, rope, lantern, [0, 4, 0]);
    run(simulation, 1, (tick) => car.moveTo([5 * (tick / 60) ** 2, 0, 0]));
    return rope.positions().slice();
  });
  expect(inLevel).toEqual(alone);
});

test('a crate is not thrown when the end of its string comes out of the floor', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const string = simulation.addRope({
    mesh: line({ from: [0, -0.2, 0], to: [2, -0.2, 0], points: 21 }),
    cord: cords.string,
  });
  const crate = simulation.addCollider({
    shape: 'box',
    size: [0.2, 0.2, 0.2],
    position: [-1, 0.1, 0],
    mass: 20,
  });
  simulation.attach({
    a: { to: string, point: [0, -0.2, 0] },
    b: { to: crate, point: [-1, 0.2, 0] },
    length: 0,
  });
  run(simulation, 0.3, () => expect(crate.position.y).toBeLessThan(0.11));
});

test('an anchor that lifts a load by jerks, on a rope with one short link, does not fling it', () => {
  const simulation = createSimulation();
  const heights = [3, ...Array.from({ length: 13 }, (_, i) => 2.88 - 0.24 * i)];
  const rope = simulation.addRope({ mesh: { positions: heights.flatMap((y) => [0, y, 0]) } });
  const hand = simulation.addAnchor({ position: [0, 3, 0] });
  rope.pin([0], hand);
  const load = simulation.addCollider({
    shape: 'box',
    size: [0.4, 0.4, 0.4],
    mass: 20,
    position: [0, -0.2, 0],
  });
  tie(simulation, rope, load, [0, 0, 0]);
  for (let tick = 0; tick < 150; tick++) {
    hand.moveTo([0, hand.position.y + (0.8 + 0.3 * Math.sin(tick * tick)) / 60, 0]);
    simulation.step();
    expect(Math.max(...rope.velocities().map(Math.abs))).toBeLessThan(6);
    expect(load.velocity.y).toBeLessThan(2);
  }
});
