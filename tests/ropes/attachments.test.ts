import { describe, expect, test } from 'vitest';
import { box, createSimulation, grid, line } from '../../src/index.js';
import type { Body, Collider, Simulation } from '../../src/index.js';
import { observe } from '../support/observe.js';
import { centerOf, distance, G, lowest, pointsOf, run, tie, tripleOf } from './measure.js';

/** Each is 0.5 m tall, and has its top at (0, y, 0). A `held` one stays there. */
const THINGS: Record<string, (simulation: Simulation, y: number, held?: boolean) => Body | Collider> = {
  cloth: (simulation, y, held) =>
    simulation.addCloth({
      mesh: grid({ origin: [-0.25, y, 0], u: [0.5, 0, 0], v: [0, -0.5, 0], points: [9, 9] }),
      pins: held ? (p) => p.y === y : [],
      fabric: { damping: 0 },
    }),
  solid: (simulation, y, held) =>
    simulation.addSoftBody({
      mesh: box({ size: [0.1, 0.5, 0.1], points: [3, 6, 3] }),
      position: [0, y - 0.25, 0],
      pins: held ? (p) => p.y > 0.24 : [],
      solid: { damping: 0, density: 300 },
    }),
  rope: (simulation, y, held) =>
    simulation.addRope({
      mesh: line({ from: [0, y, 0], to: [0, y - 0.5, 0], points: 12 }),
      pins: held ? [0] : [],
      cord: { damping: 0 },
    }),
  crate: (simulation, y, held) =>
    simulation.addCollider({
      shape: 'box',
      size: [0.2, 0.5, 0.2],
      position: [0, y - 0.25, 0],
      mass: held ? 0 : 2,
    }),
};
const PAIRS = Object.keys(THINGS).flatMap((a) => Object.keys(THINGS).map((b) => [a, b]));
const isBody = (thing: Body | Collider): thing is Body => 'kind' in thing;
const massOf = (thing: Body | Collider) => (isBody(thing) ? thing.mass : thing.settings.mass!);

function momentumOf({ components: { Particle } }: Simulation, things: (Body | Collider)[]): number[] {
  const total = [0, 0, 0];
  const add = (velocity: ArrayLike<number>, mass: number) =>
    total.forEach((_, k) => (total[k] += mass * velocity[k]));
  for (const thing of things) {
    if (!isBody(thing)) add(tripleOf(thing.velocity), massOf(thing));
    else
      pointsOf(thing.velocities()).forEach((v, p) =>
        add(v, Particle.mass[Particle.body.indexOf(thing.entity) + p]),
      );
  }
  return total;
}

test.each(PAIRS)('a %s holds up a %s, and the attachment reports its weight', (upper, lower) => {
  const simulation = createSimulation();
  const [holder, load] = [THINGS[upper](simulation, 2, true), THINGS[lower](simulation, 1.5)];
  const attachment = tie(simulation, holder, load, [0, 1.5, 0]);
  let mean = 0;
  run(simulation, 2);
  run(simulation, 2, () => (mean += attachment.force / 120));
  expect(mean / (massOf(load) * G)).toBeCloseTo(1, 1);
  expect(isBody(load) ? lowest(load) : load.position.y - 0.25).toBeGreaterThan(0.9);
});

test.each(PAIRS)('a free %s that is joined to a %s keeps their momentum', (first, second) => {
  const simulation = createSimulation({ gravity: [0, 0, 0], airDensity: 0 });
  const pair = [THINGS[first](simulation, 0.5), THINGS[second](simulation, 0)];
  tie(simulation, pair[0], pair[1], [0, 0, 0]);
  const mass = massOf(pair[1]);
  if (isBody(pair[1])) pair[1].applyImpulse([0.5 * mass, -mass, 0]);
  else pair[1].set({ velocity: [0.5, -1, 0] });
  run(simulation, 2);
  expect(distance(momentumOf(simulation, pair), [0.5 * mass, -mass, 0])).toBeLessThan(0.02 * mass);
  // The first has been pulled along: their centre of mass has gone down by 2 s of its speed.
  const fall = (2 * mass) / (mass + massOf(pair[0]));
  expect(isBody(pair[0]) ? centerOf(pair[0])[1] : pair[0].position.y).toBeLessThan(0.25 - fall / 2);
});

function hungBall(options, def = {}) {
  const simulation = createSimulation(def);
  const anchor = simulation.addAnchor({ position: [0, 2, 0] });
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.1, position: [0, 1, 0], mass: 2 });
  const attachment = simulation.attach({
    a: { to: anchor, point: [0, 2, 0] },
    b: { to: ball, point: [0, 1, 0] },
    ...options,
  });
  return { simulation, anchor, ball, attachment };
}

test('an elastic attachment lets a weight down by twice m g / k, in half a period', () => {
  const { simulation, ball } = hungBall({ stiffness: 2 * Math.PI ** 2 });
  run(simulation, 1);
  expect((1 - ball.position.y) / ((2 * G) / Math.PI ** 2)).toBeCloseTo(1, 1);
});

test('an elastic attachment on a rope gives by m g / k', () => {
  const simulation = createSimulation();
  const rope = simulation.addRope({
    mesh: line({ from: [0, 2, 0], to: [0, 1, 0], points: 9 }),
    cord: { density: 1, damping: 8 },
  });
  tie(simulation, rope, simulation.addAnchor(), [0, 2, 0], { stiffness: 100 });
  run(simulation, 3);
  expect((1 - lowest(rope)) / (G / 100)).toBeCloseTo(1, 1);
});

test('a slack attachment does nothing, and one that is shortened winds its load up', () => {
  const { simulation, ball, attachment } = hungBall({ length: 2 });
  run(simulation, 0.3);
  expect([ball.velocity.y, attachment.force]).toEqual([expect.closeTo(-0.3 * G, 4), 0]);
  run(simulation, 3, (tick) => attachment.set({ length: Math.max(0.5, 2 - tick / 100) }));
  expect(ball.position.y).toBeCloseTo(1.5, 3);
});

test.each([
  [0.95, 1],
  [1.05, 0],
])('with a breakForce of %s times the load, it breaks %i times', (share, count) => {
  const { simulation, ball, attachment } = hungBall({ breakForce: share * 2 * G });
  const events: unknown[] = [];
  simulation.on('break', (event) => events.push(event.attachment));
  run(simulation, 1);
  expect(events).toEqual(Array(count).fill(attachment));
  expect([attachment.alive, ball.position.y > 0.99]).toEqual([count === 0, count === 0]);
});

describe('pins on a collider with a mass', () => {
  test('hold it up, and it teleports with the cloth', () => {
    const simulation = createSimulation();
    const mesh = grid({ origin: [-0.25, 2, 0], u: [0.5, 0, 0], v: [0, -1, 0], points: [7, 13] });
    const [banner, pole] = [simulation.addCloth({ mesh }), simulation.addAnchor()];
    const bar = simulation.addCollider({
      shape: 'box',
      size: [0.5, 0.04, 0.04],
      position: [0, 0.98, 0],
      mass: 0.4,
    });
    banner.pin((p) => p.y === 2, pole);
    banner.pin((p) => p.y < 1.01, bar);
    run(simulation, 2);
    expect(Math.abs(bar.position.y - 0.98)).toBeLessThan(0.01);
    pole.teleport([30, 0, 0]);
    simulation.step();
    expect(distance(tripleOf(bar.position), [30, 0.98, 0])).toBeLessThan(0.01);
    expect(Math.max(...banner.velocities().map(Math.abs))).toBeLessThan(0.05);
  });

  test('do not drive it, though they hold a soft body flush against it', () => {
    const simulation = createSimulation({ gravity: [0, 0, 0] });
    const crate = simulation.addCollider({ shape: 'box', size: [0.4, 0.4, 0.4], mass: 10 });
    const jelly = simulation.addSoftBody({
      mesh: box({ size: [0.2, 0.2, 0.2], points: [4, 4, 4] }),
      position: [0.3, 0.05, 0],
    });
    jelly.pin((p) => p.x < -0.099, crate);
    run(simulation, 3);
    expect(Math.hypot(...tripleOf(crate.position))).toBeLessThan(0.002);
  });
});

test('a rope still lies on the ground that it is tied to', () => {
  const simulation = createSimulation();
  const ground = simulation.addCollider({ shape: 'plane' });
  const rope = simulation.addRope({ mesh: line({ from: [0, 0, 0], to: [0.7, 0.7, 0], points: 12 }) });
  const peg = tie(simulation, rope, ground, [0, 0, 0]);
  run(simulation, 4);
  for (const [, y] of pointsOf(rope.positions()).slice(1)) expect(y).toBeGreaterThan(0.005);
  expect(peg.force).toBeLessThan(rope.mass * G);
  expect(rope.asleep).toBe(true);
});

test('an attachment stays on its piece through a cut, and goes with that piece', () => {
  const simulation = createSimulation();
  const rope = simulation.addRope({
    mesh: line({ from: [0, 2, 0], to: [0, 1, 0], points: 11 }),
    pins: [0],
    tearing: 10,
  });
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.05, position: [0, 0.95, 0], mass: 1 });
  const hook = tie(simulation, rope, ball, [0, 1, 0]);
  simulation.cut([-1, 1.52, -1], [-1, 1.52, 1], [2, 1.52, 0]);
  run(simulation, 0.5);
  expect(lowest(rope)).toBeCloseTo(ball.position.y + 0.05, 2);
  expect(ball.position.y).toBeLessThan(0);
  rope.removePiece(10);
  simulation.step();
  expect([hook.alive, simulation.attachments]).toEqual([false, []]);
});

function mobile(def = {}) {
  const simulation = createSimulation(def);
  const anchor = simulation.addAnchor();
  let last: any = anchor;
  Object.values(THINGS).forEach((add, i) => {
    const thing = add(simulation, 2 - i / 2);
    tie(simulation, last, thing, [0, 2 - i / 2, 0], { stiffness: i === 2 ? 5000 : Infinity });
    last = thing;
  });
  last.set({ velocity: [1, 0, 1] });
  return { simulation, anchor, crate: last as Collider };
}

test('what hangs from an anchor teleports with it, and falls when it is removed', () => {
  const [still, moved] = [mobile(), mobile()];
  moved.anchor.teleport([100, 0, 0]);
  for (const { simulation } of [still, moved]) run(simulation, 0.2);
  const { x, y, z } = moved.crate.position;
  expect(distance([x - 100, y, z], tripleOf(still.crate.position))).toBeLessThan(1e-3);
  moved.anchor.remove();
  expect(moved.simulation.attachments).toHaveLength(3);
  run(moved.simulation, 1);
  expect(moved.crate.position.y).toBeLessThan(-2);
});

test('joined things replay bit for bit in a new simulation, on a worker', async () => {
  const { simulation } = mobile();
  run(simulation, 0.3);
  const copy = createSimulation({ threads: 2 });
  await copy.threading;
  copy.restore(simulation.snapshot());
  for (const each of [simulation, copy]) {
    each.addRope({ mesh: line({ from: [9, 0, 0], to: [9, 1, 0], points: 4 }) });
    run(each, 0.5);
  }
  expect(observe(copy)).toEqual(observe(simulation));
  copy.dispose();
});
