/** Faded and disabled bodies that are not all that holds their load, or that no pin holds. */
import { describe, expect, test } from 'vitest';
import { box, createSimulation, grid, line } from '../../src/index.js';
import { fastest, largestGap, steps } from '../support/sheets.js';
import { addBanner, moved, tie } from './chain.js';

describe('a bar that hangs from two banners', () => {
  function sign() {
    const simulation = createSimulation({ airDensity: 0 });
    const bar = simulation.addCollider({
      shape: 'box',
      size: [1.5, 0.04, 0.04],
      position: [0, 1.97, 0],
      mass: 1,
    });
    const banners = [-0.5, 0.5].map((x) => {
      const banner = addBanner(simulation, x);
      banner.pin((p) => p.y === 3);
      tie(simulation, banner, bar, [x, 2, 0]);
      return banner;
    });
    steps(simulation, 30);
    return { simulation, bar, banners };
  }

  test('is still held by one that is faded, and still swings on the other', () => {
    const { simulation, bar, banners } = sign();
    banners[0].set({ blend: 0 });
    steps(simulation, 60);
    expect(bar.position.y).toBeCloseTo(1.97, 1);
    expect(simulation.attachments[0].force / (9.81 / 2)).toBeCloseTo(1, 1);
    bar.set({ velocity: [0, 0, 1] });
    steps(simulation, 10);
    expect(bar.position.z).toBeGreaterThan(0.05);
  });

  test('is let go by one that is disabled, and waits once both are', () => {
    const { simulation, bar, banners } = sign();
    banners[0].set({ enabled: false });
    steps(simulation, 20);
    const { position } = bar;
    expect([position.y < 1.8, simulation.attachments[0].force]).toEqual([true, 0]);
    banners[1].set({ enabled: false });
    steps(simulation, 20);
    expect(bar.position).toEqual(position);
  });

  test('teleports with the second of them', () => {
    const { simulation, bar, banners } = sign();
    const arrivals = banners.map((banner) => {
      const { x, y, z } = banner.motion().position;
      banner.teleport([x + 20, y, z]);
      return Math.round(bar.position.x) + 0;
    });
    steps(simulation, 30);
    expect([...arrivals, bar.position.x, bar.position.y]).toEqual([
      0,
      20,
      expect.closeTo(20, 2),
      expect.closeTo(1.97, 1),
    ]);
  });
});

test('a faded flag does not stop the rope that it hangs from, and rides on it', () => {
  const simulation = createSimulation();
  const [hand, flag] = [simulation.addAnchor(), addBanner(simulation)];
  const rope = simulation.addRope({ mesh: line({ from: [0, 4, 0], to: [0, 3, 0], points: 6 }) });
  rope.pin([0], hand);
  tie(simulation, rope, flag, [0, 3, 0]);
  flag.set({ blend: 0 });
  for (let tick = 1; tick <= 60; tick++) {
    hand.moveTo([tick / 30, 0, 0]);
    simulation.step();
  }
  const end = rope.positions().slice(15);
  expect(end[0]).toBeGreaterThan(1.5);
  expect(largestGap(flag.positions().slice(6, 9), end)).toBeLessThan(1e-4);
});

test('weights wait with a loose rope that lies over a pole, and with a jelly that lies on a table', () => {
  const simulation = createSimulation();
  simulation.addCollider({
    shape: 'cylinder',
    radius: 0.2,
    height: 1,
    position: [0, 2.78, 0],
    rotation: [1, 0, 0, 1],
  });
  const rope = simulation.addRope({ mesh: line({ from: [-1, 3, 0], to: [1, 3, 0], points: 21 }) });
  const weight = (position) => simulation.addCollider({ shape: 'sphere', radius: 0.05, mass: 1, position });
  const weights = [weight([-1, 2.94, 0]), weight([1, 2.94, 0]), weight([5.25, 0.2, 0])];
  for (const i of [0, 1]) tie(simulation, rope, weights[i], [2 * i - 1, 3, 0]);
  simulation.addCollider({ shape: 'box', size: [0.4, 0.1, 0.4], position: [5, -0.05, 0] });
  const jelly = simulation.addSoftBody({
    mesh: box({ size: [0.4, 0.4, 0.4], points: [3, 3, 3] }),
    position: [5, 0.21, 0],
  });
  jelly.pin((p) => p.x > 0.19 && p.y === 0, weights[2]);
  simulation.settle({ seconds: 3 });
  steps(simulation, 10);
  const before = weights.map(({ position }) => position);
  for (const body of [rope, jelly]) body.set({ blend: 0 });
  steps(simulation, 30);
  expect(weights.map(({ position }) => position)).toEqual(before);
});

test('bars wait with a sheet that lies over a rail, in another simulation too', () => {
  const simulation = createSimulation();
  simulation.addCollider({
    shape: 'cylinder',
    radius: 0.2,
    height: 2,
    position: [0, 2.79, 0],
    rotation: [1, 0, 0, 1],
  });
  const sheet = simulation.addCloth({
    mesh: grid({ origin: [-1, 3, -0.2], u: [2, 0, 0], v: [0, 0, 0.4], points: [15, 3] }),
  });
  for (const x of [-1, 1])
    sheet.pin(
      (p) => p.x * x > 0.99,
      simulation.addCollider({ shape: 'box', size: [0.04, 0.04, 0.4], mass: 1, position: [1.03 * x, 3, 0] }),
    );
  simulation.settle({ seconds: 2 });
  sheet.set({ blend: 0 });
  const other = createSimulation();
  other.restore(simulation.snapshot());
  const places = ({ colliders }) => colliders.map(({ position }) => position);
  const before = places(simulation);
  for (const each of [simulation, other]) steps(each, 30);
  expect([simulation, other].map(places)).toEqual([before, before]);
});

test('a crate on the floor is still free to move while a rope that trails from it is faded', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane', friction: 0 });
  const crate = simulation.addCollider({
    shape: 'box',
    size: [0.4, 0.4, 0.4],
    position: [0, 0.2, 0],
    mass: 10,
  });
  const rope = simulation.addRope({ mesh: line({ from: [0, 0.2, 0.21], to: [0, 0.01, 1], points: 6 }) });
  tie(simulation, rope, crate, [0, 0.2, 0.21]);
  steps(simulation, 30);
  rope.set({ blend: 0 });
  crate.set({ velocity: [1, 0, 0] });
  steps(simulation, 60);
  expect([crate.position.x, rope.positions()[0]]).toEqual([1, 1].map((x) => expect.closeTo(x, 1)));
});

test.each(['pins in the world', 'pins on a ship', 'attachments to a ship'])(
  'a faded banner keeps taut the ropes that it is strung between, on %s',
  (how) => {
    const simulation = createSimulation({ airDensity: 0 });
    const [ship, banner] = [simulation.addAnchor(), addBanner(simulation)];
    for (const side of [-1, 1]) {
      const [from, to] = [
        [2 * side, 3.5, 0],
        [side / 4, 3, 0],
      ] as any;
      const rope = simulation.addRope({ mesh: line({ from, to, points: 8 }), cord: { damping: 0 } });
      if (how === 'attachments to a ship') tie(simulation, rope, ship, from);
      else rope.pin([0], how === 'pins on a ship' ? ship : undefined);
      tie(simulation, rope, banner, to);
    }
    simulation.settle();
    const places = () => simulation.bodies.flatMap((body) => [...body.positions()]);
    const before = places();
    banner.set({ blend: 0 });
    const travel = how === 'pins in the world' ? 0 : 1;
    for (let tick = 1; tick <= 120; tick++) {
      ship.moveTo([travel * ((tick / 120) ** 2 * (3 - tick / 60)), 0, 0]);
      simulation.step();
    }
    banner.set({ blend: 1 });
    steps(simulation, 5);
    expect(largestGap(places(), moved(before, [travel, 0, 0]))).toBeLessThan(0.03);
    expect(fastest(banner)).toBeLessThan(0.3);
  },
);
