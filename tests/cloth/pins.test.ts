import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import {
  along,
  at,
  fastest,
  G,
  largestGap,
  lowest,
  mean,
  meanStrain,
  steps,
  topEdge,
  upright,
  vacuum,
  weightless,
} from '../support/sheets.js';

function onAnchor(simulation = createSimulation()) {
  const anchor = simulation.addAnchor();
  const body = simulation.addCloth({ mesh: upright(10) });
  body.pin(topEdge, anchor);
  return { simulation, anchor, body };
}

test('pins are on an anchor that moves at 10 m/s after the same tick', () => {
  const { simulation, anchor, body } = onAnchor();
  for (let tick = 1; tick <= 30; tick++) {
    anchor.moveTo([0, 0, tick / 6]);
    simulation.step();
    expect(largestGap(at(body.positions(), 9), [1, 0, tick / 6])).toBeLessThan(1e-5);
  }
  expect(at(body.velocities(), 9)[2]).toBeCloseTo(10, 3);
  expect(meanStrain(body)).toBeLessThan(0.03);
});

test('pins turn with their anchor', () => {
  const { simulation, anchor, body } = onAnchor();
  anchor.moveTo([0, 0, 0], [0, 1, 0, 1]);
  simulation.advance(0.1);
  expect(largestGap(at(body.positions(), 9), [0, 0, -1])).toBeLessThan(1e-5);
});

test('one move is spread evenly over the ticks of the call, and the latest target wins', () => {
  const { simulation, anchor, body } = onAnchor();
  anchor.moveTo([5, 5, 5]);
  anchor.moveTo([0, 0, 0.3]);
  simulation.advance(0.1);
  expect(anchor.position).toEqual({ x: 0, y: 0, z: 0.3 });
  expect(at(body.velocities(), 0)[2]).toBeCloseTo(3, 3);
});

test('at 60 ticks and 144 frames a second, the drawn pins keep their offset from the drawn anchor', () => {
  const { simulation, anchor, body } = onAnchor();
  for (let frame = 1; frame <= 72; frame++) {
    anchor.moveTo([(5 * frame) / 144, 0, 0]);
    simulation.advance(1 / 144);
    const drawn = body.drawnPositions();
    expect(anchor.drawnPosition.x).toBe((5 * frame) / 144);
    expect(drawn[3 * 9] - anchor.drawnPosition.x).toBeCloseTo(1, 5);
    // The cloth is drawn along with its pins, not left a tick behind them.
    expect(Math.hypot(drawn[3 * 19] - drawn[3 * 9], drawn[3 * 19 + 1] - drawn[3 * 9 + 1])).toBeLessThan(
      1.15 / 9,
    );
  }
});

test('cloth comes along with an anchor that teleports 10 m and turns, without being flung', () => {
  const { simulation, anchor, body } = onAnchor();
  steps(simulation, 60);
  const before = body.positions();
  anchor.teleport([10, 0, 0], [0, 1, 0, 0]);
  simulation.step();
  const expected = before.map((part, i) => [10 - part, part, -part][i % 3]);
  expect(largestGap(body.positions(), expected)).toBeLessThan(1e-3);
  expect(fastest(body)).toBeLessThan(0.02);
});

test('a body whose two anchors both teleport is carried once', () => {
  const simulation = weightless();
  const body = simulation.addCloth({ mesh: upright(4) });
  const anchors = [0, 3].map((vertex) => {
    const anchor = simulation.addAnchor();
    body.pin([vertex], anchor);
    return anchor;
  });
  const before = body.positions();
  for (const anchor of anchors) anchor.teleport([0, 7, 0]);
  steps(simulation, 2);
  expect(
    largestGap(
      body.positions(),
      before.map((part, i) => part + (i % 3 === 1 ? 7 : 0)),
    ),
  ).toBeLessThan(1e-5);
});

test.each([
  ['unpin', ({ body }) => body.unpin()],
  ['removing the anchor', ({ anchor }) => anchor.remove()],
])('after %s the cloth falls at g', (_, letGo) => {
  const scene = onAnchor(vacuum());
  scene.body.set({ fabric: { damping: 0 } });
  steps(scene.simulation, 100);
  letGo(scene);
  steps(scene.simulation, 30);
  expect(scene.body.pinned()).toHaveLength(0);
  expect(mean(along(scene.body.velocities(), 1))).toBeCloseTo(-G / 2, 1);
});

test('a disabled body stands still, and rejoins its anchor without being flung', () => {
  const { simulation, anchor, body } = onAnchor();
  steps(simulation, 60);
  const before = body.positions();
  body.set({ enabled: false });
  anchor.moveTo([0, 20, 0]);
  steps(simulation, 5);
  expect(body.positions()).toEqual(before);
  body.set({ enabled: true });
  simulation.step();
  expect(lowest(body)).toBeCloseTo(19, 1);
  expect(fastest(body)).toBeLessThan(0.02);
});

test('vertices, particles and a predicate select alike, and a predicate that matches nothing is refused', () => {
  const pinned = (pins) => [
    ...vacuum()
      .addCloth({ mesh: upright(3), position: [0, 9, 0], pins })
      .pinned(),
  ];
  for (const pins of [[0, 1, 2], { particles: Uint8Array.of(2, 1, 0) }, topEdge, (_, vertex) => vertex < 3])
    expect(pinned(pins)).toEqual([0, 1, 2]);
  expect(() => pinned((p) => p.y > 1)).toThrow(/pins is a predicate that matches none/);
});

test('reset gives back the shape, velocity and pins that the body was made with', () => {
  const simulation = createSimulation();
  const body = simulation.addCloth({ mesh: upright(6), pins: [0], velocity: [0, 0, 1], position: [3, 4, 5] });
  const made = [body.positions(), body.velocities(), body.pinned()];
  body.unpin();
  steps(simulation, 90);
  body.reset();
  expect([body.positions(), body.velocities(), body.pinned()]).toEqual(made);
});
