/** A tied collider that is teleported beyond what holds it. */
import { expect, test } from 'vitest';
import { box, cords, createSimulation, grid, line, type Collider, type Simulation } from '../../src/index.js';
import { distance, G, pointsOf, run, tie, tripleOf } from '../ropes/measure.js';

function hang() {
  const simulation = createSimulation();
  const rope = simulation.addRope({ mesh: line({ from: [0, 4, 0], to: [0, 2, 0], points: 20 }), pins: [0] });
  const crate = simulation.addCollider({
    shape: 'box',
    size: [0.4, 0.4, 0.4],
    mass: 20,
    position: [0, 1.8, 0],
  });
  tie(simulation, rope, crate, [0, 2, 0]);
  run(simulation, 0.3);
  return { simulation, rope, crate };
}

test.each([
  [0, 0.8, 0],
  [5, 3.8, 0],
  [20, 2, 3],
])('a crate that is teleported to %d, %d, %d goes as far as its rope lets it, and is not flung', (...to) => {
  const { simulation, crate } = hang();
  crate.teleport(to);
  simulation.step();
  expect(distance(tripleOf(crate.position), [0, 3.8, 0])).toBeCloseTo(2, 1);
  const fall = crate.position.y - 1.8 + 0.02;
  run(simulation, 1, () =>
    expect(Math.hypot(...tripleOf(crate.velocity))).toBeLessThan(Math.sqrt(2 * G * fall)),
  );
});

test('it goes the whole way if its rope is teleported too', () => {
  const { simulation, rope, crate } = hang();
  crate.teleport([30, 1.8, 0]);
  rope.teleport([30, 3, 0]);
  run(simulation, 0.2);
  expect(distance(tripleOf(crate.position), [30, 1.8, 0])).toBeLessThan(0.01);
});

test('a new collider has not teleported: an attachment that is too short draws it in', () => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, position: [3, 0, 0] });
  const anchor = simulation.addAnchor();
  simulation.attach({ a: { to: anchor, point: [0, 0, 0] }, b: { to: ball, point: [3, 0, 0] }, length: 1 });
  simulation.step();
  expect(ball.position.x).toBeGreaterThan(2.9);
});

const addCrate = (simulation: Simulation, mass: number) =>
  simulation.addCollider({ shape: 'box', size: [0.3, 0.3, 0.3], mass, position: [0, 1.84, 0] });

/** 2 m long, from y = 4. */
const addBanner = (simulation: Simulation) =>
  simulation.addCloth({
    mesh: grid({ origin: [-0.5, 4, 0], u: [1, 0, 0], v: [0, -2, 0], points: [7, 13] }),
    pins: (p) => p.y > 3.99,
  });

const HOLDERS: Record<string, (simulation: Simulation) => Collider> = {
  'a banner, between two particles'(simulation) {
    const crate = addCrate(simulation, 3);
    const point = [0.05, 2, 0] as const;
    simulation.attach({ a: { to: addBanner(simulation), point }, b: { to: crate, point } });
    return crate;
  },
  "a banner's whole hem"(simulation) {
    const bar = simulation.addCollider({
      shape: 'box',
      size: [1, 0.05, 0.05],
      mass: 3,
      position: [0, 1.96, 0],
    });
    addBanner(simulation).pin((p) => p.y < 2.01, bar);
    return bar;
  },
  'two edges of a soft body'(simulation) {
    const crate = addCrate(simulation, 1);
    const mesh = box({ center: [0, 2.5, 0], size: [0.3, 1, 0.3], points: [3, 4, 3] });
    const body = simulation.addSoftBody({ mesh, pins: (p) => p.y > 2.99 });
    for (const x of [-0.15, 0.15])
      simulation.attach({ a: { to: body, point: [x, 2, 0] }, b: { to: crate, point: [x, 2, 0] } });
    return crate;
  },
};

test.each(Object.keys(HOLDERS))('a load on %s gains no energy after a teleport beyond its reach', (name) => {
  for (const to of [[0, 0.5, 0] as const, [1, 2, 3] as const]) {
    const simulation = createSimulation();
    const load = HOLDERS[name](simulation);
    run(simulation, 0.6);
    load.teleport(to, [0, Math.SQRT1_2, 0, Math.SQRT1_2]);
    simulation.step();
    expect(distance(tripleOf(load.position), [0, 4, 0])).toBeLessThan(2.35);
    // Cloth that is laid out in a twist springs back a little.
    const top = load.position.y + 0.1;
    run(simulation, 0.6, () =>
      expect(load.position.y + Math.hypot(...tripleOf(load.velocity)) ** 2 / (2 * G)).toBeLessThan(top),
    );
  }
});

test('a crate on a banner goes as far as the cloth reaches', () => {
  const simulation = createSimulation();
  const crate = HOLDERS['a banner, between two particles'](simulation);
  crate.teleport([0, 3.84, 9]);
  simulation.step();
  expect(crate.position.z).toBeGreaterThan(1.6);
  expect(simulation.bodies[0].drawnBounds().max.z).toBeLessThan(2.02);
});

test('a chain stays on its beam when its load is teleported, though friction bears much of that load', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'box', size: [0.2, 0.2, 4], friction: 0.5 });
  const corners = [
    [-0.11, -2, 0],
    [-0.11, 0.11, 0],
    [0.11, 0.11, 0],
    [0.11, -2, 0],
  ] as const;
  const positions = [70, 7, 70].flatMap((count, i) =>
    Array.from(line({ from: corners[i], to: corners[i + 1], points: count + 1 }).positions).slice(i && 3),
  );
  const chain = simulation.addRope({ mesh: { positions }, cord: cords.chain, pins: [0] });
  const lamp = simulation.addCollider({ shape: 'sphere', radius: 0.04, position: [0.11, -2.04, 0], mass: 3 });
  tie(simulation, chain, lamp, corners[3]);
  run(simulation, 1);
  lamp.teleport([1.1, -1, 0.2]);
  simulation.step();
  expect(pointsOf(chain.positions()).filter(([x, y]) => Math.max(Math.abs(x), Math.abs(y)) < 0.1)).toEqual(
    [],
  );
  expect(Math.max(...pointsOf(chain.positions()).map(([, y]) => y))).toBeGreaterThan(0.1);
});
