/** Real rigid bodies on ropes and cloth, the same on each engine. */
import { describe, expect, test } from 'vitest';
import { createSimulation, line } from '../../src/index.js';
import { add, distance, dot, rotate, vectorOf, type Quaternion, type Vector } from '../gauntlet/vectors.js';
import { havok } from './havok.js';
import { rapier } from './rapier.js';
import { addFloor, addNet, addSwing, GRAVITY, hang, periodOf, sheet, start } from './scenes.js';
import { ball, cuboid, play, type Engine, type EngineBody, type World } from './world.js';

/** Frames a second, and how uneven they are. */
const RATES = [
  [30, 0],
  [60, 0.2],
  [144, 0.2],
];

describe.each(Object.entries<Engine>({ rapier, havok }))('on %s', (_, engine) => {
  test.each(RATES)('a swing gains no energy and loses little, at %i frames a second ± %d', (rate, uneven) => {
    const world = start(engine);
    const { crate } = hang(world, Math.PI / 4);
    const energy = () =>
      GRAVITY * (crate.position()[1] - 1.8) +
      (dot(crate.velocity(), crate.velocity()) + (0.16 / 6) * dot(crate.spin(), crate.spin())) / 2;
    const first = energy();
    let most = 0;
    play(world, 3, rate, () => (most = Math.max(most, energy())), uneven);
    expect(most / first).toBeLessThan(1.005);
    expect(energy() / first).toBeGreaterThan(0.9);
  });

  test.each([
    [1, 20, 90],
    [0.2, 80, 60],
    [20, 300, 240],
  ])(
    '%d kg with %i kg joined below it gains no energy in a wide swing, at %i frames a second',
    (mass, loadMass, rate) => {
      const world = start(engine);
      const { crate } = hang(world, 1, { mass });
      const load = world.add({
        shapes: ball(0.1),
        mass: loadMass,
        position: add(crate.position(), [0, -0.6, 0]),
      });
      crate.join(load, add(crate.position(), [0, -0.2, 0]));
      // As a height, in m. The swing is 0.9 m high.
      const energyOf = (body: typeof load) =>
        body.position()[1] + dot(body.velocity(), body.velocity()) / (2 * GRAVITY);
      const energy = () => (mass * energyOf(crate) + loadMass * energyOf(load)) / (mass + loadMass);
      const first = energy();
      play(world, 3, rate, () => expect(energy() - first).toBeLessThan(0.04), 0.1);
    },
  );

  test('a hook reads the weight by the gravity scale, both sides sleep, and each wakes the other', () => {
    const world = start(engine);
    const { crate, rope, hook } = hang(world);
    crate.setGravityScale(0.5);
    play(world, 4, 45, undefined, 0.2);
    expect(hook.force / (10 * GRAVITY)).toBeCloseTo(1, 1);
    expect([rope.asleep, crate.asleep(), ...crate.settings()]).toEqual([true, true, 20, 0.5]);
    crate.setVelocity([0.2, 0, 0]);
    play(world, 0.05);
    expect(rope.asleep).toBe(false);
  });

  test.each(['hook', 'rope'] as const)('a sleeping crate falls freely once its %s is removed', (part) => {
    const world = start(engine);
    const hung = hang(world);
    play(world, 3.5, 30);
    expect(hung.crate.asleep()).toBe(true);
    hung[part].remove();
    play(world, 0.5);
    expect(hung.crate.velocity()[1] / (-0.5 * GRAVITY)).toBeCloseTo(1, 1);
  });

  test('a net sags under three stacked crates as under one of their weight', () => {
    const [world, alone] = [start(engine), createSimulation()];
    for (const simulation of [world.simulation, alone]) addNet(simulation);
    const shapes = cuboid(0.5, 0.2, 0.5);
    const [lowest] = [0, 1, 2].map((k) => world.add({ shapes, mass: 10, position: [0, 2.12 + 0.21 * k, 0] }));
    const one = alone.addCollider({ ...shapes[0], mass: 30, position: [0, 2.12, 0] });
    // The stack bounces for longer than the one crate.
    play(world, 5, 60, () => alone.step());
    expect((2.1 - lowest.position()[1]) / (2.1 - one.position.y)).toBeCloseTo(1, 1);
  });

  test("a light seat under 80 kg swings with a pendulum's period, and keeps its own mass", () => {
    const world = start(engine);
    const { seat } = addSwing(world, 0.2);
    const period = periodOf(world, 5.8, () => seat.position()[0]);
    expect(Math.abs(period / (2 * Math.PI * Math.sqrt(1.89 / GRAVITY)) - 1.04)).toBeLessThan(0.07);
    expect(seat.settings()).toEqual([expect.closeTo(3, 5), 1]);
  });

  test.each(['sits on', 'is joined below'])(
    'a swing of 3 kg that 80 kg %s keeps most of its height',
    (how) => {
      const world = start(engine);
      let load: EngineBody;
      if (how === 'sits on') load = addSwing(world, 0.5).load;
      else {
        const { crate } = hang(world, 0.5, { mass: 3 });
        load = world.add({ shapes: ball(0.1), mass: 80, position: add(crate.position(), [0, -0.6, 0]) });
        crate.join(load, add(crate.position(), [0, -0.2, 0]));
      }
      const first = load.position()[1];
      play(world, 6);
      const heights: number[] = [];
      play(world, 1.8, 60, () => heights.push(load.position()[1]));
      const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
      expect((highest - lowest) / (first - lowest)).toBeGreaterThan(0.5);
      expect(highest).toBeLessThan(first);
    },
  );

  test('a body rocks about a pin with the period that its centre of mass and its inertia tensor give', () => {
    const world = start(engine);
    // The principal axes are turned by 30° about x. Two pins leave it free to turn only about z.
    const axes: Quaternion = [Math.sin(Math.PI / 12), 0, 0, Math.cos(Math.PI / 12)];
    const balance = { center: [0.05, -0.1, 0] as Vector, gyration: [0.08, 0.09, 0.03] as Vector, axes };
    const body = world.add({ shapes: cuboid(0.4, 0.4, 0.4), mass: 5, position: [0, 0, 0], balance });
    const anchor = world.simulation.addAnchor();
    for (const z of [-0.2, 0.2])
      world.simulation.attach({
        a: { to: anchor, point: [0, 0.2, z] },
        b: { to: body.collider, point: [0, 0.2, z] },
      });
    const period = periodOf(world, 3, () => add(body.position(), rotate(body.rotation(), balance.center))[0]);
    const moment = 0.09 / 4 + (0.03 * 3) / 4 + 0.3 ** 2 + 0.05 ** 2;
    expect(period / (2 * Math.PI * Math.sqrt(moment / (GRAVITY * Math.hypot(0.3, 0.05))))).toBeCloseTo(
      1,
      1.4,
    );
  });

  test('a dumbbell lies in a net on both its ends, and a rope lies on its bar', () => {
    const world = start(engine);
    const net = addNet(world.simulation);
    const ends = [-0.4, 0.4].map((x) => ({ ...ball(0.15)[0], at: [x, 0, 0] as Vector }));
    const body = world.add({
      shapes: [...ends, ...cuboid(0.8, 0.05, 0.05)],
      mass: 3,
      position: [0, 2.17, 0],
    });
    const rope = world.simulation.addRope({
      mesh: line({ from: [0, 2.25, -0.4], to: [0, 2.25, 0.4], points: 17 }),
    });
    play(world, 1.5);
    const [, y] = body.position();
    expect(y - net.drawnBounds().min.y).toBeCloseTo(0.155, 1);
    expect(rope.drawnBounds().max.y - y).toBeCloseTo(0.04, 1.4);
  });

  test("a rope carries what the engine's joint hangs from its crate", () => {
    const world = start(engine);
    const { crate, hook } = hang(world, 0, { mass: 2 });
    const load = world.add({ shapes: ball(0.2), mass: 48, position: [0, 1.2, 0] });
    crate.join(load, [0, 1.6, 0]);
    play(world, 2);
    expect(hook.force / (50 * GRAVITY)).toBeCloseTo(1, 1);
    expect(load.position()[1]).toBeCloseTo(1.2, 1);
  });

  test('a hook of 300 g between two ropes bears 200 kg', () => {
    const world = start(engine);
    const { simulation } = world;
    const { crate: hook } = hang(world, 0, { shapes: ball(0.2), mass: 0.3 });
    const load = world.add({ shapes: ball(0.2), mass: 200, position: [0, 0.6, 0] });
    const sling = simulation.addRope({ mesh: line({ from: [0, 1.6, 0], to: [0, 0.8, 0], points: 4 }) });
    for (const [{ collider }, y] of [
      [hook, 1.6],
      [load, 0.8],
    ] as const)
      simulation.attach({ a: { to: sling, point: [0, y, 0] }, b: { to: collider, point: [0, y, 0] } });
    play(world, 2);
    expect(load.position()[1]).toBeCloseTo(0.58, 1);
  });

  test("a tied body falls through a collider of Billow's that has no mass", () => {
    const world = start(engine);
    world.simulation.addCollider({ shape: 'box', size: [2, 0.1, 2], position: [0, 2.5, 0], layer: 2 });
    const crate = world.add({ shapes: cuboid(0.4, 0.4, 0.4), mass: 20, position: [0, 3, 0] });
    const point = [0.2, 3, 0] as const;
    const mesh = line({ from: [1.5, 2.5, 0], to: point, points: 9, length: 2 });
    const rope = world.simulation.addRope({ mesh, pins: [0], mask: 1 });
    world.simulation.attach({ a: { to: rope, point }, b: { to: crate.collider, point } });
    play(world, 0.45);
    expect(crate.position()[1]).toBeCloseTo(3 - (GRAVITY * 0.45 ** 2) / 2, 1);
  });

  test("a ball on a slack rope keeps its bounce off the engine's floor", () => {
    const world = start(engine);
    world.add({ shapes: cuboid(9, 1, 9), mass: 0, position: [0, 0.5, 0], restitution: 0.8 });
    const body = world.add({ shapes: ball(0.2), mass: 20, position: [0, 2.2, 0], restitution: 0.8 });
    const point = [0.2, 2.2, 0] as const;
    const mesh = line({ from: [0.9, 2, 0], to: point, points: 9, length: 1.3 });
    const rope = world.simulation.addRope({ mesh, pins: [0] });
    world.simulation.attach({ a: { to: rope, point }, b: { to: body.collider, point } });
    play(world, 0.55);
    let highest = 0;
    play(world, 0.5, 60, () => (highest = Math.max(highest, body.position()[1] - 1.2)));
    // It fell 1 m.
    expect(highest).toBeCloseTo(0.8 ** 2, 1);
  });

  test('a kinematic body carries the cloth that lies on it and the rope that is pinned to it', () => {
    const world = start(engine);
    const lift = world.add({
      shapes: cuboid(1.2, 0.1, 1.2),
      mass: 0,
      kinematic: true,
      position: [0, -0.05, 0],
    });
    const cloth = world.simulation.addCloth({ mesh: sheet(0.005) });
    const rope = world.simulation.addRope({ mesh: line({ from: [0, -0.2, 0], to: [0, -1, 0], points: 5 }) });
    rope.pin([0], lift.collider);
    for (let frame = 1; frame <= 90; frame++) {
      lift.moveTo([0, (frame / 90) ** 2 - 0.05, 0]);
      world.frame(1 / 90);
    }
    expect(cloth.drawnBounds().min.y).toBeCloseTo(1.005, 2);
    expect(rope.drawnBounds().max.y).toBeCloseTo(0.8, 1.5);
  });

  test('a teleported body sweeps through nothing, and a crate goes along with the anchor that it hangs from', () => {
    const world = start(engine);
    const net = addNet(world.simulation);
    const body = world.add({ shapes: ball(0.2), mass: 5, position: [0.5, 3, 0.5] });
    play(world, 0.1);
    body.teleport([0.5, 1, 0.5]);
    play(world, 0.1);
    expect(net.drawnBounds().min.y).toBeGreaterThan(1.85);
    net.remove();
    const { crate, anchor } = hang(world);
    play(world, 0.2);
    anchor.teleport([50, 4, 0]);
    play(world, 0.2);
    expect(distance(crate.position(), [50, 1.8, 0])).toBeLessThan(0.01);
  });

  test('bodies that Billow does not touch move bit for bit as they do without it', () => {
    const [linked, plain] = [true, false].map((isLinked) => {
      const world = start(engine, {}, isLinked);
      addFloor(world);
      const bodies = [0, 1].map((k) =>
        world.add({
          shapes: cuboid(0.3, 0.2, 0.5),
          mass: 2,
          position: [0.1 * k, 0.4 + 0.6 * k, 0],
          restitution: 0.3,
        }),
      );
      bodies[1].setVelocity([0.5, 0, 0], [3, 5, 1]);
      // They are within its box, and under it.
      const mesh = line({ from: [-2, 0.1, -2], to: [2, 6, -2], points: 5 });
      mesh.positions = [...Array.from(mesh.positions), 2, 6, 2] as any;
      world.simulation.addRope({ mesh, pins: () => true });
      play(world, 2, 75, undefined, 0.2);
      expect(world.simulation.colliders.length).toBe(isLinked ? 3 : 0);
      return bodies.map((body) => [body.position(), body.rotation(), body.asleep()]);
    });
    expect(linked).toEqual(plain);
  });

  test("a weight of Billow's that lands on a light crate does not drive its collider through the floor", () => {
    const world: World = start(engine);
    addFloor(world);
    const crate = world.add({ shapes: cuboid(0.4, 0.2, 0.4), mass: 0.3, position: [0, 0.1, 0] });
    world.simulation.addCollider({
      shape: 'box',
      size: [0.3, 0.3, 0.3],
      mass: 40,
      position: [0, 0.5, 0],
      velocity: [0, -5, 0],
    });
    let farthest = 0;
    play(
      world,
      0.5,
      60,
      () => (farthest = Math.max(farthest, distance(crate.position(), vectorOf(crate.collider.position)))),
    );
    expect(farthest).toBeLessThan(0.03);
    expect(crate.position()[1]).toBeCloseTo(0.1, 1.7);
  });
});
