/** Engines whose steps do not line up with the ticks. */
import { describe, expect, test } from 'vitest';
import { line } from '../../src/index.js';
import { add, distance } from '../gauntlet/vectors.js';
import { havok } from './havok.js';
import { rapier } from './rapier.js';
import { addNet, addSwing, hang, sheet, start } from './scenes.js';
import { cuboid, play, type Engine } from './world.js';

/** Frames a second, and how uneven they are. */
const RATES = [
  [30, 0],
  [60, 0.2],
];

test("Havok's stack in a net falls asleep at 120 uneven frames a second", () => {
  const world = start(havok);
  const net = addNet(world.simulation);
  const shapes = cuboid(0.5, 0.2, 0.5);
  for (const k of [0, 1, 2]) world.add({ shapes, mass: 10, position: [0, 2.12 + 0.21 * k, 0] });
  play(world, 6, 120, undefined, 0.05);
  expect(net.asleep).toBe(true);
});

describe.each(Object.entries<Engine>({ rapier, havok }))('on %s', (_, engine) => {
  test('a stack in a net does not rock after a short frame has put the ticks out of phase', () => {
    const world = start(engine);
    addNet(world.simulation);
    const shapes = cuboid(0.5, 0.2, 0.5);
    const [lowest] = [0, 1, 2].map((k) => world.add({ shapes, mass: 10, position: [0, 2.12 + 0.21 * k, 0] }));
    world.frame(0.1 / 60);
    play(world, 5);
    play(world, 0.5, 60, () => expect(Math.hypot(...lowest.spin())).toBeLessThan(0.03));
  });

  test('light planks under 80 kg do not tremble at a steady 59 frames a second, and fall asleep', () => {
    const world = start(engine);
    const ropes = [-0.45, 0.45].map((z) =>
      world.simulation.addRope({
        mesh: line({ from: [-3, 3, z], to: [3, 3, z], points: 49, length: 6.1 }),
        pins: [0, 48],
      }),
    );
    world.simulation.settle();
    const planks = Array.from({ length: 12 }, (_, i) => {
      const [x, y] = ropes[0].positions().subarray(3 * (4 * i + 2));
      const plank = world.add({ shapes: cuboid(0.4, 0.04, 0.86), mass: 3, position: [x, y, 0] });
      for (const rope of ropes) rope.pin([4 * i + 1, 4 * i + 3], plank.collider);
      return plank;
    });
    play(world, 1, 59);
    world.add({ shapes: cuboid(0.3, 0.2, 0.5), mass: 80, position: add(planks[6].position(), [0, 0.14, 0]) });
    play(world, 6, 59);
    play(world, 0.5, 59, () => expect(Math.hypot(...planks[6].velocity())).toBeLessThan(0.1));
    for (let second = 0; second < 8 && !ropes[0].asleep; second++) play(world, 1, 59);
    expect(ropes[0].asleep).toBe(true);
  });

  // Both keep the ticks nearly a whole tick ahead for a while. The ropes' own stretch bounces it at 0.06 m/s.
  test.each([59, 62])('a light seat does not throw or shake 80 kg at %i frames a second', (rate) => {
    const world = start(engine);
    const { seat, load } = addSwing(world, 0);
    play(world, 1.5, rate, () => expect(load.velocity()[1]).toBeLessThan(0.1));
    play(world, 0.5, rate, () => expect(Math.hypot(...seat.velocity())).toBeLessThan(0.2));
  });

  test('uneven steps of about a tick come to take one tick each', () => {
    const world = start(engine);
    hang(world, 0.5);
    play(world, 1.5, 60, undefined, 0.05);
    let last = world.simulation.time;
    const expectOneTick = () => {
      expect(60 * (world.simulation.time - last)).toBeCloseTo(1);
      last = world.simulation.time;
    };
    play(world, 1, 60, expectOneTick, 0.05);
  });

  test.each(RATES)('a platform carries a crate on a rug, at %i frames a second ± %d', (rate, uneven) => {
    const world = start(engine);
    const platform = world.add({
      shapes: cuboid(3, 0.2, 3),
      mass: 0,
      kinematic: true,
      position: [0, -0.1, 0],
    });
    world.simulation.addCloth({ mesh: sheet(0.006, 1, 7) });
    const crate = world.add({ shapes: cuboid(0.4, 0.4, 0.4), mass: 10, position: [0, 0.212, 0] });
    for (let time = 0, k = 0; time < 1.5; k++) {
      const seconds = (1 + uneven * Math.sin(7 * k)) / rate;
      const x = 1 - Math.cos((time += seconds));
      platform.moveTo([x, x / 2 - 0.1, 0]);
      world.frame(seconds);
    }
    expect(distance(crate.position(), add(platform.position(), [0, 0.31, 0]))).toBeLessThan(0.02);
  });
});
