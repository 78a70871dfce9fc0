/** What a game does to a rope while that slides round an edge. */
import { expect, test } from 'vitest';
import { inside } from '../../src/handles/handle.js';
import { createSimulation } from '../../src/index.js';
import type { Body, Simulation } from '../../src/index.js';
import { checkFinite, observe } from '../support/observe.js';
import { pointsOf, run, tie } from './measure.js';

const RADIUS = 0.006;
const DROP = 2;

function withLedge(threads = 1): Simulation {
  const simulation = createSimulation({ threads });
  simulation.addCollider({ shape: 'box', size: [4, 4, 4], position: [-2, -2, 0], friction: 0.3 });
  return simulation;
}

/** From a winch that is `gap` from the ledge's edge, over that edge, and down to a load of 20 kg. */
function hoist(simulation: Simulation, { gap = 1, segment = 0.1, z = 0 } = {}) {
  const [across, down] = [gap, DROP].map((length) => Math.max(1, Math.round(length / segment)));
  const points = [
    ...Array.from({ length: across }, (_, i) => [RADIUS - gap * (1 - i / across), RADIUS, z] as const),
    ...Array.from({ length: down + 1 }, (_, i) => [RADIUS, RADIUS - (i * DROP) / down, z] as const),
  ];
  const rope = simulation.addRope({ mesh: { positions: points.flat() } });
  const position = points.at(-1)!;
  const load = simulation.addCollider({ shape: 'sphere', radius: 0.005, position, mass: 20, mask: 0 });
  tie(simulation, rope, simulation.addAnchor(), points[0]);
  tie(simulation, rope, load, position);
  return { rope, load };
}

/** `speed` is in m/s, and is negative to reel in. */
const wind = (rope: Body, speed: number): void => rope.setLength(rope.length + speed / 60);

/** A rope at rest, whose particle on the edge is about half a segment from its own place. */
function slidRope() {
  const simulation = withLedge();
  const { rope, load } = hoist(simulation);
  rope.setLength(rope.length - 0.35);
  run(simulation, 2);
  expect(Math.max(...rope.springs().restLengths.slice(1))).toBeGreaterThan(0.13);
  return { simulation, rope, load };
}

test.each([0.05, 0.08, 0.1, 0.15, 0.25])('a winch %s m from an edge hauls and lowers evenly', (gap) => {
  const simulation = withLedge();
  const { rope, load } = hoist(simulation, { gap });
  run(simulation, 2 * Math.PI, (tick) => {
    const speed = 0.8 * Math.sin(tick / 60);
    wind(rope, -speed);
    if (tick < 30) return;
    expect(Math.abs(load.velocity.y - speed)).toBeLessThan(0.1);
    expect(Math.max(...pointsOf(rope.positions()).map(([x]) => x))).toBeLessThan(3 * RADIUS);
  });
});

test.each([3, 5, 10])(
  'a load that jerks a rope at %s m/s pulls none of its particles into the ledge',
  (speed) => {
    const { simulation, rope, load } = slidRope();
    load.set({ velocity: [0, -speed, 0] });
    run(simulation, 1, () => {
      for (const [x, y] of pointsOf(rope.positions())) expect(Math.max(x, y)).toBeGreaterThan(0);
    });
  },
);

test.each([1, 2, 3])('a winch that starts and stops at %s m/s leaves every segment some length', (speed) => {
  const simulation = withLedge();
  const { rope } = hoist(simulation, { gap: 1.5 });
  for (const direction of [-1, 0, 1, 0])
    run(simulation, 1.5 / speed, () => {
      wind(rope, direction * speed);
      expect(Math.min(...rope.springs().restLengths)).toBeGreaterThan(0);
    });
});

test('a winch takes in a segment that has lost its rope by sliding, and makes no rope', () => {
  const simulation = withLedge();
  const { rope } = hoist(simulation, { gap: 1.5 });
  run(simulation, 0.5);
  // The slack attachment keeps that particle from going back to its own place.
  const [{ elements }, { topology }] = rope[inside]('test');
  elements.Particle.slid[topology.firstParticle + 1] = -0.06;
  tie(simulation, rope, simulation.addAnchor(), pointsOf(rope.positions())[1], { length: 10 });
  run(simulation, 0.5, () => {
    wind(rope, -0.3);
    expect(Math.min(...rope.springs().restLengths)).toBeGreaterThan(0);
  });
});

test('two ropes that touch while their winches run replay bit for bit in a new simulation', () => {
  const simulation = withLedge();
  const ropes = [0, 2 * RADIUS].map((z) => hoist(simulation, { segment: 0.03, z }).rope);
  run(simulation, 1, (tick) => {
    ropes.forEach((rope, i) => wind(rope, i ? 0.4 : -0.4));
    if (tick % 3 > 0) return;
    const copy = createSimulation();
    copy.restore(simulation.snapshot());
    for (const each of [simulation, copy]) each.step();
    expect(observe(copy)).toEqual(observe(simulation));
  });
});

test('ropes slide on two threads as they do on one', async () => {
  const seen = [];
  for (const threads of [1, 2]) {
    const simulation = withLedge(threads);
    expect(await simulation.threading).toEqual({ threads });
    const ropes = [-1.5, -0.5, 0.5, 1.5].map((z) => hoist(simulation, { z }).rope);
    run(simulation, 1.5, () => ropes.forEach((rope, i) => wind(rope, i % 2 ? 0.5 : -0.5)));
    seen.push(observe(simulation).bodies);
    simulation.dispose();
  }
  expect(seen[1]).toEqual(seen[0]);
});

test('a rope that is placed keeps what has slid only if its particles are spaced for that', () => {
  const { rope } = slidRope();
  const { restLengths } = rope.springs();
  rope.setPositions(rope.positions());
  expect(rope.springs().restLengths).toEqual(restLengths);
  const drops = Array.from({ length: rope.particleCount }, (_, p) => p && restLengths[0] + 0.1 * (p - 1));
  rope.setPositions(drops.flatMap((drop) => [1, -drop, 0]));
  for (const length of rope.springs().restLengths.slice(1)) expect(length).toBeCloseTo(0.1, 5);
});

test('a change of scale changes every segment of a rope that has slid in proportion', () => {
  const { simulation, rope } = slidRope();
  const { restLengths } = rope.springs();
  // A pinned particle keeps its place in the material.
  rope.pin(Array.from({ length: rope.particleCount }, (_, p) => p));
  rope.set({ restScale: 0.3 });
  run(simulation, 2);
  rope.springs().restLengths.forEach((length, i) => expect(length / restLengths[i]).toBeCloseTo(0.3, 3));
});

test.each([NaN, 3e38])('a rope that has slid by %s m recovers after a fault', (slid) => {
  const { simulation, rope, load } = slidRope();
  const { y } = load.position;
  const [{ elements }, { topology }] = rope[inside]('test');
  elements.Particle.slid[topology.firstParticle + 3] = slid;
  rope.applyImpulse([0, 0, 1e-3]);
  run(simulation, 3);
  checkFinite(simulation);
  // A link of 10 cm that comes to rest across the edge takes up a little rope.
  expect(Math.abs(load.position.y - y)).toBeLessThan(0.04);
  expect(rope.springs().restLengths.reduce((sum, length) => sum + length)).toBeCloseTo(rope.length, 4);
});
