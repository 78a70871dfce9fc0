/** A light collider between a rope and a load of many times its mass. */
import { describe, expect, test } from 'vitest';
import { cords, createSimulation, line } from '../../src/index.js';
import type { Simulation } from '../../src/index.js';
import { observe } from '../support/observe.js';
import { G, tie } from '../ropes/measure.js';

/** In kg. */
const LIGHT = 0.5;

function run(simulation: Simulation, seconds: number, each?: () => void): void {
  for (let tick = 0; tick < seconds * simulation.settings.tickRate; tick++) {
    simulation.step();
    each?.();
  }
}

/** A chain from (0, 4, 0), a hook, and a ball on a sling, in a line at an angle from the vertical. */
function hooked(tickRate: number, mass: number, angle = 0) {
  const simulation = createSimulation({ tickRate });
  const at = (down: number) => [down * Math.sin(angle), 4 - down * Math.cos(angle), 0] as const;
  const chain = simulation.addRope({
    mesh: line({ from: at(0), to: at(2), points: 24 }),
    cord: cords.chain,
    pins: [0],
  });
  const hook = simulation.addCollider({ shape: 'sphere', radius: 0.05, mass: LIGHT, position: at(2.05) });
  const load = simulation.addCollider({ shape: 'sphere', radius: 0.2, mass, position: at(2.8) });
  const upper = tie(simulation, chain, hook, at(2));
  const sling = simulation.attach({ a: { to: hook, point: at(2.1) }, b: { to: load, point: at(2.6) } });
  return { simulation, hook, load, upper, sling };
}

describe.each([30, 60])('at %i ticks a second', (tickRate) => {
  test.each([100, 500])('a hook holds %i kg, and reads its weight', (mass) => {
    const { simulation, load, upper } = hooked(tickRate, mass);
    run(simulation, 4, () => expect(Math.abs(load.position.y - 1.2)).toBeLessThan(0.15));
    expect(load.position.y).toBeCloseTo(1.2, 2);
    expect(upper.force / ((mass + LIGHT) * G)).toBeCloseTo(1, 2);
  });

  test('200 kg swings on a hook as a pendulum does, and never climbs', () => {
    const { simulation, load } = hooked(tickRate, 200, 0.5);
    const start = load.position.y;
    run(simulation, 3);
    let [top, side] = [0, 1];
    const crossings: number[] = [];
    run(simulation, 15, () => {
      top = Math.max(top, load.position.y);
      if (side !== (side = Math.sign(load.position.x))) crossings.push(simulation.time);
    });
    const period = 2 * Math.PI * Math.sqrt(2.8 / G) * (1 + 0.5 ** 2 / 16);
    expect((crossings[6] - crossings[0]) / 3 / period).toBeCloseTo(1, 1);
    expect(top).toBeLessThan(start);
    expect(top).toBeGreaterThan(start - 0.1);
  });

  test('a tray on four chains catches 100 kg', () => {
    const simulation = createSimulation({ tickRate });
    const tray = simulation.addCollider({
      shape: 'box',
      size: [0.8, 0.04, 0.8],
      mass: LIGHT,
      position: [0, 2, 0],
    });
    for (const x of [-0.38, 0.38]) {
      for (const z of [-0.38, 0.38]) {
        const mesh = line({ from: [x, 4, z], to: [x, 2.02, z], points: 12 });
        tie(simulation, simulation.addRope({ mesh, cord: cords.chain, pins: [0] }), tray, [x, 2.02, z]);
      }
    }
    const load = simulation.addCollider({
      shape: 'box',
      size: [0.4, 0.4, 0.4],
      mass: 100,
      position: [0, 2.5, 0],
    });
    run(simulation, 5, () => expect(load.position.y).toBeLessThan(2.5));
    expect(load.position.y).toBeCloseTo(2.22, 1);
  });
});

test('a hook that loses its load and its chain falls freely, and a snapshot replays that', () => {
  const { simulation, hook, upper, sling } = hooked(60, 200);
  run(simulation, 0.5);
  const bytes = simulation.snapshot();
  const play = () => {
    hook.set({ mask: 0 });
    sling.remove();
    upper.set({ length: 10 });
    run(simulation, 0.1);
    const speed = hook.velocity.y;
    run(simulation, 0.5);
    expect(speed - hook.velocity.y).toBeCloseTo(0.5 * G, 1);
    return observe(simulation);
  };
  const expected = play();
  simulation.restore(bytes);
  expect(play()).toEqual(expected);
});
