import { expect, test, vi } from 'vitest';
import { box, createSimulation, line } from '../../src/index.js';
import { fastest, largestGap, level, lowest, steps, topEdge, upright } from '../support/sheets.js';

/** It starts level, and is pinned along z = 0. */
const addBanner = (simulation, x = 0) =>
  simulation.addCloth({ mesh: level(8, [x, 2, 0]), pins: (p) => p.z === 0 });

test.each([true, false])('a level opens at rest, with sleeping %s', (sleeping) => {
  const simulation = createSimulation({ sleeping });
  simulation.addCollider({ shape: 'plane' });
  const banner = addBanner(simulation);
  const rug = simulation.addCloth({ mesh: level(5, [3, 1, 0]) });
  const jelly = simulation.addSoftBody({
    mesh: box({ size: [0.4, 0.4, 0.4], points: [3, 3, 3] }),
    position: [-3, 1, 0],
  });
  const run = vi.fn();
  simulation.addSystem({ name: 'game', run }, { after: 'forces' });
  expect(simulation.settle()).toBe(true);
  expect([simulation.time, run.mock.calls.length, simulation.stats.awakeBodies]).toEqual([
    0,
    0,
    sleeping ? 0 : 3,
  ]);
  expect([banner, rug, jelly].map(lowest)).toEqual([1, 0.005, 0.005].map((y) => expect.closeTo(y, 1)));
  expect(largestGap(banner.drawnPositions(), banner.positions())).toBe(0);
  const before = simulation.bodies.map((body) => body.positions());
  steps(simulation, 60);
  simulation.bodies.forEach((body, i) => expect(largestGap(body.positions(), before[i])).toBeLessThan(0.006));
});

test('it says when the time was too short, and leaves the other bodies alone', () => {
  const simulation = createSimulation();
  const [banner, other] = [0, 5].map((x) => addBanner(simulation, x));
  steps(simulation, 5);
  const before = [other.positions(), other.velocities(), other.asleep];
  expect(simulation.settle({ seconds: 0.5, bodies: [banner] })).toBe(false);
  expect(simulation.settle({ bodies: [banner] })).toBe(true);
  expect([other.positions(), other.velocities(), other.asleep]).toEqual(before);
  expect(fastest(banner)).toBe(0);
});

test('colliders, anchors and skins stand still, and then go on as they were', () => {
  const simulation = createSimulation();
  const crate = simulation.addCollider({ shape: 'box', size: [2, 0.2, 2], mass: 5, velocity: [0, -1, 0] });
  const sheet = simulation.addCloth({ mesh: level(4, [-0.5, 0.4, -0.5]) });
  const anchor = simulation.addAnchor();
  const cape = simulation.addCloth({ mesh: upright(4), position: [9, 0, 0] });
  cape.setSkin({ anchor, maxDistance: (p) => -p.y });
  cape.moveSkinTo(cape.positions().map((part) => part + 0.01));
  anchor.moveTo([0.02, 0, 0]);
  expect(simulation.settle()).toBe(true);
  expect([crate.position.y, crate.velocity.y, crate.impulse.y, cape.positions()[0]]).toEqual([0, -1, 0, 9]);
  expect(lowest(sheet)).toBeCloseTo(0.105, 3);
  simulation.step();
  expect(crate.position.y).toBeLessThan(-1 / 60);
  expect(cape.positions()[0]).toBeCloseTo(9.03, 5);
});

test('a curtain settles leaning in the wind, whose eddies stir it again afterwards', () => {
  const simulation = createSimulation();
  const wind = simulation.addWind({ velocity: [0, 0, 1.5] });
  const body = simulation.addCloth({ mesh: upright(6), pins: topEdge });
  const air = wind.velocityAt([0, 0, 0]);
  expect(simulation.settle()).toBe(true);
  expect(body.drawnBounds().max.z).toBeGreaterThan(0.2);
  expect(wind.velocityAt([0, 0, 0])).toEqual(air);
  simulation.step();
  expect(body.asleep).toBe(false);
});

test('bad input is refused, and so is a call from inside a frame', () => {
  const simulation = createSimulation();
  const stranger = addBanner(createSimulation());
  expect(() => simulation.settle({ seconds: -1 })).toThrow('settle: seconds must be');
  expect(() => simulation.settle({ bodies: [stranger] })).toThrow('settle: bodies[0] must be a body of this');
  simulation.addSystem({ name: 'game', run: () => void simulation.settle() }, { after: 'forces' });
  expect(() => simulation.step()).toThrow('settle: not allowed');
});

test('a weight comes to rest below the rope that it hangs from, which then bears it', () => {
  const simulation = createSimulation();
  const rope = simulation.addRope({ mesh: line({ from: [0, 3, 0], to: [1, 3, 0], points: 11 }), pins: [0] });
  const lamp = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 2, position: [1.1, 3, 0] });
  const hook = simulation.attach({ a: { to: rope, point: [1, 3, 0] }, b: { to: lamp, point: [1, 3, 0] } });
  expect(simulation.settle()).toBe(true);
  expect(hook.force / (2 * 9.81)).toBeCloseTo(1, 1);
  for (const ticks of [0, 60]) {
    steps(simulation, ticks);
    const { x, y, z } = lamp.drawnPosition;
    expect(largestGap([x, y, z], [0, 1.9, 0])).toBeLessThan(0.01);
  }
});

test('a weight that is tied straight to an anchor settles too, unless only some bodies are asked for', () => {
  const simulation = createSimulation();
  addBanner(simulation, 9);
  const lamp = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 2, position: [2, 3, 0] });
  simulation.attach({
    a: { to: simulation.addAnchor(), point: [0, 3, 0] },
    b: { to: lamp, point: [2, 3, 0] },
  });
  simulation.settle({ bodies: [] });
  expect(lamp.position.y).toBe(3);
  expect([simulation.settle({ seconds: 1.5 }), simulation.settle()]).toEqual([false, true]);
  const { x, y, z } = lamp.position;
  expect(largestGap([x, y, z], [0, 1, 0])).toBeLessThan(0.005);
});
