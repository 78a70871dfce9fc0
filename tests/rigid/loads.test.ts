/** What lies on an engine's body or between two of them, and how they land. */
import { describe, expect, test } from 'vitest';
import { createSimulation, line, type Collider, type Simulation } from '../../src/index.js';
import { add, distance, length, vectorOf } from '../gauntlet/vectors.js';
import { havok } from './havok.js';
import { point, RAPIER, rapier } from './rapier.js';
import { addFloor, addNet, GRAVITY, hang, sheet, start } from './scenes.js';
import { ball, cuboid, play, type Engine, type EngineBody, type World } from './world.js';

/** Of a crate on the floor and of its load, in kg. */
const MASSES = [
  [5, 5],
  [5, 10],
  [1, 20],
];

function addCrate(world: World, mass: number) {
  addFloor(world);
  return world.add({ shapes: cuboid(0.6, 0.2, 0.6), mass, position: [0, 0.1, 0] });
}

/** With a slack string on its top. */
function addTiedCrate(world: World, y: number) {
  const crate = world.add({ shapes: cuboid(0.2, 0.2, 0.2), mass: 5, position: [0, y, 0] });
  const top = [0, y + 0.1, 0] as const;
  const rope = world.simulation.addRope({
    mesh: line({ from: top, to: [0, y + 0.6, 0], points: 6 }),
    cord: 'string',
  });
  world.simulation.attach({ a: { to: rope, point: top }, b: { to: crate.collider, point: top } });
  return crate;
}

test("a tied crate falls freely through a platform that the game's hook lets it through", () => {
  const set = start(rapier);
  set.world.createCollider(
    RAPIER.ColliderDesc.cuboid(1, 0.3, 1).setActiveHooks(RAPIER.ActiveHooks.FILTER_CONTACT_PAIRS),
  );
  const crate = addTiedCrate(set, 1.2);
  // The hook does not know of the string.
  set.simulation.bodies[0].set({ mask: 0 });
  const [events, hooks] = [
    new RAPIER.EventQueue(true),
    { filterContactPair: () => null, filterIntersectionPair: () => false },
  ];
  for (let step = 0; step < 48; step++) {
    set.link.beforeStep();
    set.world.step(events, hooks);
    set.link.afterStep();
  }
  expect(set.simulation.colliders.length).toBe(2);
  expect(crate.position()[1]).toBeCloseTo(1.2 - (GRAVITY * 0.8 ** 2) / 2, 0.7);
  expect(distance(crate.position(), vectorOf(crate.collider.position))).toBeLessThan(0.02);
});

test.each([0.1, 2])('a gate is winched at %d m/s into the wall that it is jointed to', (speed) => {
  const set = start(rapier);
  const wall = set.add({ shapes: cuboid(3, 2, 0.6), mass: 0, position: [0, 3.02, 0] });
  const gate = set.add({ shapes: cuboid(2, 2, 0.1), mass: 50, position: [0, 1, 0] });
  const slider = RAPIER.JointData.prismatic(point([0, -2.02, 0]), point([0, 0, 0]), point([0, 1, 0]));
  set.world.createImpulseJoint(slider, wall.body, gate.body, true).setContactsEnabled(false);
  const top = [0, 2, 0] as const;
  const rope = set.simulation.addRope({
    mesh: line({ from: [0, 7, 0], to: top, points: 9 }),
    pins: [0],
    mask: 0,
  });
  set.simulation.attach({ a: { to: rope, point: top }, b: { to: gate.collider, point: top } });
  play(set, 0.2 / speed, 60, () => rope.setLength(rope.length - speed / 60));
  play(set, 1);
  expect(gate.position()[1]).toBeCloseTo(1.2, 1.4);
});

test("cloth stays with a Havok ball that bounces, and takes as much of its energy as of Billow's own ball", () => {
  const floor = { position: [0, -0.5, 0] as [number, number, number], restitution: 0.8 };
  const plan = { mass: 2, position: [0, 1.02, 0] as [number, number, number], restitution: 0.8 };
  const cover = (simulation: Simulation, collider: Collider) =>
    simulation.addCloth({ mesh: sheet(1.175, 0.4, 7) }).pin([24], collider);
  const heightOf = ({ position, velocity }: Collider) => position.y + velocity.y ** 2 / (2 * GRAVITY);

  const alone = createSimulation();
  alone.addCollider({ ...floor, shape: 'box', size: [9, 1, 9] });
  const own = alone.addCollider({ ...plan, shape: 'sphere', radius: 0.15 });
  cover(alone, own);
  for (let tick = 0; tick < 42; tick++) alone.step();

  const world = start(havok);
  world.add({ ...floor, shapes: cuboid(9, 1, 9), mass: 0 });
  const body = world.add({ ...plan, shapes: ball(0.15) });
  cover(world.simulation, body.collider);
  // It leaves the floor at 0.05 m a step.
  play(world, 0.7, 60, () =>
    expect(distance(body.position(), vectorOf(body.collider.drawnPosition))).toBeLessThan(0.015),
  );
  expect(heightOf(body.collider)).toBeCloseTo(heightOf(own), 1);
});

/** The mean force on the floor in the third second, under a tray and a load of these masses. */
function forceUnder(trayMass: number, loadMass: number) {
  const set = start(rapier, { sleeping: false });
  const floor = set.add({ shapes: cuboid(9, 1, 9), mass: 0, position: [0, -0.5, 0] });
  const tray = set.add({ shapes: cuboid(0.6, 0.2, 0.6), mass: trayMass, position: [0, 0.1, 0] });
  if (loadMass)
    set.simulation.addCollider({
      shape: 'box',
      size: [0.4, 0.2, 0.4],
      mass: loadMass,
      position: [0, 0.301, 0],
    });
  floor.body.collider(0).setActiveEvents(RAPIER.ActiveEvents.CONTACT_FORCE_EVENTS);
  const events = new RAPIER.EventQueue(true);
  let force = 0;
  for (let step = 0; step < 180; step++) {
    tray.body.wakeUp();
    set.link.beforeStep();
    set.world.step(events);
    set.link.afterStep();
    events.drainContactForceEvents((event) => (force += step < 120 ? 0 : event.totalForceMagnitude() / 60));
  }
  expect(tray.position()[1]).toBeCloseTo(0.1, 2);
  return force;
}

// Rapier 0.19 reports a quarter more than any weight, so the load is set against a tray that weighs as much.
test("Rapier's floor feels the weight of Billow's load on a tray", () => {
  expect(forceUnder(5, 50) / forceUnder(55, 0)).toBeCloseTo(1, 1);
});

describe.each(Object.entries<Engine>({ rapier, havok }))('on %s', (_, engine) => {
  test.each(MASSES)("a crate of %i kg under %i kg of Billow's does not hop", (mass, loadMass) => {
    const world = start(engine);
    const crate = addCrate(world, mass);
    const load = world.simulation.addCollider({
      shape: 'box',
      size: [0.4, 0.2, 0.4],
      mass: loadMass,
      position: [0, 0.4, 0],
    });
    play(world, 3);
    play(world, 0.3, 60, () => expect(Math.abs(load.velocity.y)).toBeLessThan(0.02));
    expect(load.position.y - crate.position()[1]).toBeCloseTo(0.2, 1.35);
  });

  test("a load of Billow's of 100 times a crate's mass comes to rest on it, within 1 cm of its top", () => {
    const world = start(engine);
    const crate = addCrate(world, 1);
    const load = world.simulation.addCollider({
      shape: 'box',
      size: [0.4, 0.2, 0.4],
      mass: 100,
      position: [0, 0.4, 0],
    });
    play(world, 4.5);
    expect(crate.asleep()).toBe(true);
    expect(Math.abs(load.position.y - crate.position()[1] - 0.2)).toBeLessThan(0.01);
  });

  test.each(MASSES)(
    'cloth is not crushed between a crate of %i kg and one of %i kg on it',
    (mass, loadMass) => {
      const world = start(engine);
      const crate = addCrate(world, mass);
      const cloth = world.simulation.addCloth({ mesh: sheet(0.21, 0.55) });
      const load = world.add({ shapes: cuboid(0.4, 0.2, 0.4), mass: loadMass, position: [0, 0.4, 0] });
      play(world, 3);
      expect(load.collider.position.y - crate.collider.position.y).toBeCloseTo(
        0.2 + 2 * cloth.settings.fabric!.thickness,
        2,
      );
      expect(Math.hypot(...load.velocity())).toBeLessThan(0.01);
    },
  );

  test('a double pendulum of 2 kg on a rope and 48 kg on a joint gains no energy', () => {
    const world = start(engine);
    const { crate } = hang(world, 1, { shapes: ball(0.2), mass: 2 });
    const load = world.add({
      shapes: ball(0.1),
      mass: 48,
      position: add(crate.position(), [0.84, -0.54, 0]),
    });
    crate.join(load, crate.position());
    const headOf = (body: EngineBody) => body.position()[1] + length(body.velocity()) ** 2 / (2 * GRAVITY);
    const head = () => (2 * headOf(crate) + 48 * headOf(load)) / 50;
    const first = head();
    play(world, 4, 60, () => expect(head()).toBeLessThan(first + 0.02));
  });

  /** The farthest that a body and its collider are apart in so many seconds, in m. */
  function widestGap(world: World, body: EngineBody, seconds: number): number {
    let widest = 0;
    play(
      world,
      seconds,
      60,
      () => (widest = Math.max(widest, distance(body.position(), vectorOf(body.collider.position)))),
    );
    return widest;
  }

  test('the collider of a crate that lands at 7 m/s stops on the floor with it', () => {
    const world = start(engine);
    addFloor(world);
    const crate = addTiedCrate(world, 0.93);
    crate.setVelocity([0, -6, 0]);
    // It travels 0.12 m in a step.
    expect(widestGap(world, crate, 0.5)).toBeLessThan(0.02);
    expect(crate.position()[1]).toBeCloseTo(0.1, 1.7);
  });

  test('a net gives way at once under a light crate that a heavy one strikes', () => {
    const world = start(engine);
    addNet(world.simulation);
    const light = world.add({ shapes: cuboid(0.4, 0.2, 0.4), mass: 1, position: [0, 2.11, 0] });
    play(world, 0.5);
    world.add({ shapes: ball(0.15), mass: 30, position: [0, 2.8, 0] }).setVelocity([0, -3, 0]);
    // The ball travels 0.07 m in a step.
    expect(widestGap(world, light, 0.5)).toBeLessThan(0.06);
  });

  test('a ball bounces on a rug as it does on the floor under it', () => {
    const world = start(engine);
    world.add({ shapes: cuboid(9, 1, 9), mass: 0, position: [0, -0.5, 0], restitution: 0.8 });
    world.simulation.addCloth({ mesh: sheet(0.005, 1, 12) });
    const body = world.add({ shapes: ball(0.1), mass: 1, position: [0.02, 1.11, 0.01], restitution: 0.8 });
    play(world, 0.8);
    expect(body.position()[1] - 0.11 + body.velocity()[1] ** 2 / (2 * GRAVITY)).toBeCloseTo(0.8 ** 2, 1);
  });
});
