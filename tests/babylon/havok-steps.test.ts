/** The ways in which a Babylon game steps, pauses and places its Havok bodies. */
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { PhysicsPrestepType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import { expect, test } from 'vitest';
import { distance, pointsOf, vectorOf } from '../gauntlet/vectors.js';
import { havok } from '../rigid/havok.js';
import { GRAVITY, hang, sheet, start } from '../rigid/scenes.js';
import { cuboid, play } from '../rigid/world.js';

const bodyOf = (crate: object) => (crate as { body: PhysicsBody }).body;

test("with a sub-step, a rope is drawn at its crate, and the frames' impulses add up to its weight", () => {
  const world = start(havok);
  world.scene.getPhysicsEngine()!.setSubTimeStep(1000 / 120);
  const { crate, rope } = hang(world, 0.1);
  let impulse = 0;
  play(world, 2, 50, () => {
    impulse += crate.collider.impulse.y;
    expect(distance(pointsOf(rope.drawnPositions()).at(-1)!, crate.position())).toBeCloseTo(0.2, 2);
  });
  expect(impulse / (2 * 20 * GRAVITY)).toBeCloseTo(1, 1);
});

test('a game that draws its mesh elsewhere, or leaves the prestep on, does not change the swing', () => {
  const [plain, interpolated, prestepped] = [0, 1, 2].map((mode) => {
    const world = start(havok);
    const { crate } = hang(world, 0.5);
    bodyOf(crate).disablePreStep = mode !== 2;
    play(world, 1, 90, () => mode === 1 && (bodyOf(crate).transformNode.position.x -= 0.05));
    return crate.velocity();
  });
  expect(interpolated).toEqual(plain);
  expect(distance(prestepped, plain)).toBeLessThan(0.01);
});

test.each(['TELEPORT', 'ACTION'] as const)(
  'an animated body that follows its node by %s lifts cloth',
  (type) => {
    const world = start(havok);
    const lift = world.add({
      shapes: cuboid(1.2, 0.1, 1.2),
      mass: 0,
      kinematic: true,
      position: [0, -0.05, 0],
    });
    lift.body.setPrestepType(PhysicsPrestepType[type]);
    const cloth = world.simulation.addCloth({ mesh: sheet(0.005, 1, 5) });
    for (let frame = 1; frame <= 60; frame++) {
      lift.body.transformNode.position.y = (frame / 60) ** 2 - 0.05;
      world.frame(1 / 60);
    }
    expect(cloth.drawnBounds().min.y).toBeCloseTo(1.005, 2);
  },
);

test('after billow.teleport, an animated body jumps a short way past cloth', () => {
  const world = start(havok);
  const lift = world.add({ shapes: cuboid(0.3, 0.1, 0.3), mass: 0, kinematic: true, position: [0, -0.2, 0] });
  const cloth = world.simulation.addCloth({ mesh: sheet(0, 1, 5), gravityScale: 0 });
  world.frame(1 / 60);
  lift.teleport([0, 0.2, 0]);
  world.billow.teleport(lift.body.transformNode);
  play(world, 0.1);
  expect([lift.collider.position.y, cloth.drawnBounds().max.y]).toEqual([expect.closeTo(0.2), 0]);
});

test('a swing goes on as it was after a pause, and Billow runs on alone while only physics is off', () => {
  const [plain, paused] = [0, 0.5].map((seconds) => {
    const world = start(havok);
    const { crate } = hang(world, 0.5);
    play(world, 0.5);
    [world.billow.paused, world.scene.physicsEnabled] = [true, false];
    play(world, seconds);
    [world.billow.paused, world.scene.physicsEnabled] = [false, true];
    play(world, 0.5);
    return { world, crate };
  });
  expect(paused.crate.position()).toEqual(plain.crate.position());
  const { world, crate } = paused;
  const [position, { time }] = [crate.position(), world.simulation];
  world.scene.physicsEnabled = false;
  play(world, 0.5);
  expect(world.simulation.time - time).toBeCloseTo(0.5, 6);
  expect(distance(position, vectorOf(crate.collider.position))).toBeLessThan(0.001);
  world.scene.physicsEnabled = true;
  play(world, 1, 60, () => expect(distance(crate.position(), [0, 4, 0])).toBeCloseTo(2.2, 1));
});

test('a hanging body falls by its own gravity once the binding is disposed, even from sleep', () => {
  const world = start(havok);
  const { crate } = hang(world);
  play(world, 2);
  expect(crate.asleep()).toBe(true);
  world.billow.dispose();
  play(world, 0.5);
  expect(crate.velocity()[1] / (-0.5 * GRAVITY)).toBeCloseTo(1, 1);
});

test('disabling the physics engine removes its colliders, and frames run the ticks again', () => {
  const world = start(havok);
  const { crate } = hang(world);
  play(world, 0.1);
  world.scene.disablePhysicsEngine();
  play(world, 0.1);
  expect([crate.collider.alive, world.simulation.time]).toEqual([false, expect.closeTo(0.2, 6)]);
  // Babylon 8 cannot dispose of a body once its world is gone.
  bodyOf(crate).transformNode.onDisposeObservable.clear();
});

test("a collider that Babylon animates is simulated in the same frame's step", () => {
  const world = start(havok);
  hang(world);
  const mesh = CreateBox('paddle', { size: 0.2 }, world.scene);
  const paddle = world.billow.addCollider(mesh, { shape: 'box' });
  world.scene.onAfterAnimationsObservable.add(() => (mesh.position.x += 0.1));
  play(world, 0.1);
  expect(paddle.position.x).toBeCloseTo(mesh.position.x, 5);
});
