/** What is Rapier's own: its level, its shapes and groups, its snapshots, and the calls of its link. */
import { expect, test } from 'vitest';
import { BillowError, connectRigidEngine, createSimulation, line, type Simulation } from '../../src/index.js';
import { connectRapier } from '../../src/rapier/index.js';
import { distance, pointsOf, vectorOf, add, rotate, mix, type Vector } from '../gauntlet/vectors.js';
import { point, rapier, RAPIER } from './rapier.js';
import { addFloor, addNet, GRAVITY, hang, sheet, start } from './scenes.js';
import { ball, cuboid, play } from './world.js';

const { ColliderDesc: Desc, RigidBodyDesc } = RAPIER;
const OCTAHEDRON = Float32Array.of(1, 0, 0, -1, 0, 0, 0, 0.3, 0, 0, -0.3, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0);
const corners = [point([-1, 0, -1]), point([1, 0.2, -1]), point([0, 0, 1])] as const;
const shapes: Record<string, () => RAPIER.ColliderDesc> = {
  ball: () => Desc.ball(0.4),
  cuboid: () => Desc.cuboid(0.4, 0.2, 0.3),
  capsule: () => Desc.capsule(0.2, 0.3),
  cylinder: () => Desc.cylinder(0.2, 0.4),
  cone: () => Desc.cone(0.2, 0.5),
  'round cuboid': () => Desc.roundCuboid(0.1, 0.1, 0.2, 0.2),
  'round cylinder': () => Desc.roundCylinder(0.1, 0.1, 0.2),
  hull: () => Desc.convexHull(OCTAHEDRON)!,
  'round hull': () => Desc.roundConvexHull(OCTAHEDRON, 0.03)!,
  triangle: () => Desc.triangle(...corners),
  'round triangle': () => Desc.roundTriangle(...corners, 0.05),
  trimesh: () => Desc.trimesh(OCTAHEDRON, Uint32Array.of(0, 2, 4, 4, 2, 1, 1, 2, 5, 5, 2, 0)),
  'height field': () =>
    Desc.heightfield(2, 3, Float32Array.of(0, 1, 3, 2, 0, 1, 3, 1, 0, 2, 2, 1), point([2, 0.1, 1])),
  'half-space': () => new Desc(new RAPIER.HalfSpace(point([0, 0.96, 0.28]))),
  voxels: () => Desc.voxels(Int32Array.of(0, 0, 0, -1, -1, 0, 0, -1, -1, -1, -1, -1), point([0.5, 0.2, 0.5])),
};
if ('compound' in Desc)
  shapes.compound = () =>
    Desc.compound(
      [new RAPIER.Ball(0.2), new RAPIER.Cuboid(0.5, 0.05, 0.5)],
      [point([0.1, 0.05, 0]), point([0, 0, 0])],
      [0, 1].map(() => ({ x: 0, y: 0, z: 0, w: 1 })),
    );

test.each(Object.keys(shapes))("cloth lands on a %s where Rapier's own surface is", (name) => {
  const set = start(rapier);
  const body = set.world.createRigidBody(RigidBodyDesc.fixed().setTranslation(0, -0.3, 0));
  const desc = shapes[name]().setTranslation(0.02, 0.1, 0).setRotation({ x: 0, y: 0.28, z: 0, w: 0.96 });
  const collider = set.world.createCollider(desc.setFriction(9), body);
  const scraps = [-0.12, 0.14].map((x) =>
    set.simulation.addCloth({ mesh: sheet(0.4, 0.02, 2), position: [x, 0, x / 2], velocity: [0, -3, 0] }),
  );
  play(set, 0.5);
  for (const scrap of scraps) {
    const gaps = pointsOf(scrap.positions()).map((at) =>
      distance(at, vectorOf(collider.projectPoint(point(at), true)!.point)),
    );
    expect(Math.min(...gaps)).toBeGreaterThan(0);
    expect(Math.min(...gaps)).toBeLessThan(0.01);
  }
});

test.each<[string, (collider: RAPIER.Collider, world: RAPIER.World) => void]>([
  ['is removed', (collider, world) => world.removeCollider(collider, true)],
  ['becomes a sensor', (collider) => collider.setSensor(true)],
  ['is disabled', (collider) => collider.setEnabled(false)],
  ["leaves the cloth's group out", (collider) => collider.setCollisionGroups(0xffff0002)],
  ['is moved away', (collider) => collider.setTranslation(point([9, 0, 0]))],
  ['is made lower', (collider) => collider.setHalfExtents(point([1, 0.1, 1]))],
  ['gets another shape', (collider) => collider.setShape(new RAPIER.Ball(0.1))],
])('cloth that sleeps on a table falls when that %s', (_, change) => {
  const set = start(rapier);
  const table = set.world.createCollider(Desc.cuboid(1, 1, 1).setFriction(0.25));
  const cloth = set.simulation.addCloth({ mesh: sheet(1.005, 1, 3) });
  play(set, 1.2);
  expect([cloth.asleep, set.simulation.colliders[0].settings.friction]).toEqual([true, 0.25]);
  change(table, set.world);
  play(set, 0.5);
  expect(cloth.drawnBounds().max.y).toBeLessThan(0.5);
});

test('only what is near has a collider, in a level of 5,000, and a new bullet is met in its first step', () => {
  const set = start(rapier);
  for (let i = 0; i < 5000; i++)
    set.world.createCollider(
      Desc.cuboid(1, 1, 1).setTranslation(2 * (i % 100) - 100, 0.8, 2 * Math.floor(i / 100) - 50),
    );
  const net = addNet(set.simulation);
  play(set, 0.1);
  expect(set.simulation.colliders.length).toBe(9);
  net.teleport([0, 50, 0]);
  play(set, 1.1);
  expect(set.simulation.colliders.length).toBe(0);
  const bullet = set.add({ shapes: ball(0.1), mass: 0.4, position: [0, 50.5, 0] });
  bullet.setVelocity([0, -50, 0]);
  play(set, 0.3, 60, () => expect(bullet.position()[1]).toBeGreaterThan(49));
});

test("a hook stays where it is on a body whose shapes and type change, and feels the body's new mass", () => {
  const set = start(rapier);
  const { crate, hook } = hang(set);
  const { body } = crate as ReturnType<typeof set.add>;
  const { collider } = crate;
  set.world.createCollider(Desc.ball(0.1).setTranslation(0, -0.5, 0).setMass(10), body);
  for (const type of ['Dynamic', 'KinematicPositionBased', 'Dynamic'] as const) {
    body.setBodyType(RAPIER.RigidBodyType[type], true);
    play(set, 0.5, 60, () => expect(distance(crate.position(), [0, 1.8, 0])).toBeLessThan(0.01));
  }
  expect(crate.collider).toBe(collider);
  expect(hook.force / (30 * GRAVITY)).toBeCloseTo(1, 1);
});

test("a body's additional mass, and its locked rotation, outlast a load", () => {
  const set = start(rapier);
  const { crate } = hang(set, 0, { mass: 1 });
  const { body } = crate as ReturnType<typeof set.add>;
  body.setAdditionalMassProperties(
    1,
    point([0.1, 0, 0.05]),
    point([0.02, 0.03, 0.04]),
    { x: 0, y: 0.6, z: 0, w: 0.8 },
    true,
  );
  body.lockRotations(true, true);
  play(set, 0.1);
  const read = () => [body.mass(), ...vectorOf(body.localCom()), ...vectorOf(body.principalInertia()).sort()];
  const before = read();
  crate.join(set.add({ shapes: ball(0.1), mass: 60, position: [0, 1.2, 0] }), [0, 1.6, 0]);
  play(set, 1);
  expect(read()).toEqual(before.map((value) => expect.closeTo(value, 5)));
  expect(distance(crate.position(), [0, 1.8, 0])).toBeLessThan(0.03);
});

test.each([30, 60, 120])(
  'a rope is drawn at its crate where the game interpolates %i steps a second',
  (rate) => {
    const set = start(rapier);
    const { crate, rope } = hang(set, 0.8);
    const top = (): Vector => add(crate.position(), rotate(crate.rotation(), [0, 0.2, 0]));
    set.world.timestep = 1 / rate;
    let [due, before, farthest] = [0, top(), 0];
    for (let frame = 0; frame < 100; frame++) {
      const seconds = (1 + 0.2 * Math.sin(7 * frame)) / 90;
      for (due += seconds; due >= 1 / rate; due -= 1 / rate) {
        before = top();
        set.step();
      }
      set.simulation.advance(seconds);
      const end = pointsOf(rope.drawnPositions()).at(-1)!;
      farthest = Math.max(farthest, distance(end, mix(before, top(), due * rate)));
    }
    // It moves 60 mm in a tick.
    expect(farthest).toBeLessThan(0.006);
  },
);

test('cloth passes through the shape of a dynamic body that is in another group, and lies on the other', () => {
  const set = start(rapier);
  const body = set.world.createRigidBody(RigidBodyDesc.dynamic().setGravityScale(0));
  const scraps = [-1, 1].map((x) => {
    set.world.createCollider(
      Desc.cuboid(0.5, 0.1, 0.5)
        .setTranslation(x, 0, 0)
        .setMass(500)
        .setCollisionGroups(x < 0 ? 0x00020002 : 0x00010001),
      body,
    );
    return set.simulation.addCloth({ mesh: sheet(0.15, 0.2, 3), position: [x, 0, 0] });
  });
  play(set, 0.5);
  expect(scraps[0].drawnBounds().max.y).toBeLessThan(-0.2);
  expect(scraps[1].drawnBounds().min.y).toBeCloseTo(0.105, 2);
});

test('a rope pulls no body along an axis that is locked', () => {
  const set = start(rapier);
  const { crate } = hang(set, 0.5);
  const [x] = crate.position();
  (crate as ReturnType<typeof set.add>).body.setEnabledTranslations(false, true, true, true);
  play(set, 0.5);
  expect(crate.position()[0]).toBe(x);
});

test("a rope holds up a multibody's link, whose own force stays as the game set it", () => {
  const set = start(rapier);
  const { crate, hook } = hang(set);
  const { body } = crate as ReturnType<typeof set.add>;
  const post = set.world.createRigidBody(RigidBodyDesc.fixed().setTranslation(-1, 1.8, 0));
  const hinge = RAPIER.JointData.revolute(point([0, 0, 0]), point([-1, 0, 0]), point([0, 0, 1]));
  set.world.createMultibodyJoint(hinge, post, body, true);
  body.addForce(point([0, -100, 0]), true);
  play(set, 1.5);
  expect(hook.force / (20 * GRAVITY + 100)).toBeCloseTo(1, 1);
  expect(vectorOf(body.userForce())).toEqual([0, -100, 0]);
});

test('snapshots of both replay bit for bit, in a new world and a new link', () => {
  const set = start(rapier);
  const { simulation } = set;
  addFloor(set);
  const { crate } = hang(set, 0.5, { mass: 2 });
  crate.join(
    set.add({ shapes: cuboid(0.2, 0.2, 0.2), mass: 40, position: add(crate.position(), [0, -0.4, 0]) }),
    add(crate.position(), [0, -0.2, 0]),
  );
  simulation.addRope({ mesh: line({ from: [3, 1.5, 0], to: [4, 1.5, 0], points: 5 }) });
  play(set, 0.3, 75, undefined, 0.2);
  const saved = [simulation.snapshot(), set.world.takeSnapshot()];
  for (let step = 0; step < 50; step++) set.step();
  const positions = (target: Simulation) => target.bodies.map((body) => body.positions());
  const original = positions(simulation);
  const mirrors = simulation.colliders.length;
  set.link.dispose();
  for (const target of [simulation, createSimulation()]) {
    target.restore(saved[0]);
    const world = RAPIER.World.restoreSnapshot(saved[1]);
    const link = connectRapier(target, world);
    for (let step = 0; step < 50; step++) {
      link.beforeStep();
      world.step();
      link.afterStep();
    }
    expect([target.colliders.length, target.attachments.length]).toEqual([mirrors, 1]);
    expect(positions(target)).toEqual(original);
  }
});

test('bad calls name their cause and change nothing, and a disposed link gives the ticks back', () => {
  const { simulation, world, link, step } = start(rapier);
  const stranger = new RAPIER.World(point([0, 0, 0])).createRigidBody(RigidBodyDesc.dynamic());
  const refuses = (call: () => void, message: RegExp) => {
    expect(call).toThrow(BillowError);
    expect(call).toThrow(message);
  };
  refuses(() => connectRapier({} as any, world), /simulation must be a Simulation/);
  refuses(() => connectRapier(simulation, {} as any), /world must be a World of Rapier/);
  refuses(() => connectRapier(simulation, world), /already has a rigid-body engine/);
  refuses(() => connectRigidEngine(simulation, {} as any), /engine.timeStep must be a function/);
  refuses(() => link.colliderOf(stranger), /body must be a RigidBody of this world/);
  refuses(() => link.afterStep(), /call beforeStep/);
  refuses(() => (link.blend = 2), /blend must be/);
  world.timestep = 16;
  refuses(() => link.beforeStep(), /the time step must be/);
  world.timestep = 1 / 60;
  link.beforeStep();
  refuses(() => link.beforeStep(), /call afterStep/);
  link.afterStep();
  step();
  simulation.advance(1);
  expect(simulation.time).toBeCloseTo(2 / 60, 9);
  link.dispose();
  refuses(() => link.beforeStep(), /disposed/);
  simulation.advance(1 / 60);
  expect(simulation.time).toBeCloseTo(3 / 60, 9);
});
