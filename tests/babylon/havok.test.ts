/** Physics V2 bodies against cloth, with the real Havok. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCapsule } from '@babylonjs/core/Meshes/Builders/capsuleBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { PhysicsMotionType, PhysicsShapeType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import { PhysicsAggregate } from '@babylonjs/core/Physics/v2/physicsAggregate.js';
import { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import { PhysicsShapeHeightField } from '@babylonjs/core/Physics/v2/physicsShape.js';
import { expect, test } from 'vitest';
import { fabrics, grid, line } from '../../src/index.js';
import { withHavok } from './havok.js';
import { pointerIn, vectors } from './stage.js';

function ballOverNet(speed: number) {
  const set = withHavok();
  const net = set.sheet(15);
  net.scaling.setAll(2);
  const cloth = set.billow.addCloth(net, { pins: (p) => Math.max(Math.abs(p.x), Math.abs(p.z)) > 0.49 });
  const ball = CreateSphere('ball', { diameter: 0.22, segments: 4 }, set.scene);
  ball.position.set(0.03, 1, 0.02);
  const { body } = new PhysicsAggregate(
    ball,
    PhysicsShapeType.SPHERE,
    { mass: 0.4, radius: 0.11 },
    set.scene,
  );
  body.setLinearVelocity(new Vector3(0, -speed, 0));
  return { ...set, cloth, ball, body, collider: set.billow.addPhysicsBody(body) };
}

test.each([
  [5, 60],
  [20, 144],
  [20, 30],
  [50, 60],
])('a net stops a ball at %i m/s and gives it no energy, at %i frames a second', (speed, rate) => {
  const { ball, body, frames } = ballOverNet(speed);
  let [lowest, fastestUp] = [Infinity, 0];
  frames(0.6 * rate, 1 / rate, () => {
    lowest = Math.min(lowest, ball.position.y);
    fastestUp = Math.max(fastestUp, body.getLinearVelocity().y);
  });
  expect(lowest).toBeGreaterThan(-0.6);
  expect(ball.position.y).toBeGreaterThan(-0.3);
  expect(fastestUp).toBeGreaterThan(0);
  expect(fastestUp).toBeLessThan(speed);
});

test('a ball comes to rest in the net, which sags under it and carries its weight', () => {
  const { ball, cloth, collider, frames } = ballOverNet(0);
  frames(210);
  const { y } = ball.position;
  let impulse = 0;
  frames(30, 1 / 60, () => (impulse += collider.impulse.y));
  expect(impulse / 0.5 / (0.4 * 9.81)).toBeCloseTo(1, 1);
  expect(ball.position.y).toBeCloseTo(y, 2);
  expect(Math.abs(ball.position.y - 0.11 - cloth.drawnBounds().min.y)).toBeLessThan(0.03);
});

test('each kind of body gets its shape, a static one has no mass, and disposal removes the collider', () => {
  const { scene, billow, frames } = withHavok();
  const crate = CreateBox('crate', { width: 1, height: 2, depth: 3 }, scene);
  const add = (mesh: any, type: PhysicsShapeType) =>
    billow.addPhysicsBody(new PhysicsAggregate(mesh, type, { mass: 0 }, scene).body);
  const box = add(crate, PhysicsShapeType.BOX);
  expect(box.settings).toMatchObject({ shape: 'box', mass: 0 });
  expect(billow.show(box).getBoundingInfo().maximum.asArray()).toEqual(
    [0.5, 1, 1.5].map((half) => expect.closeTo(half)),
  );
  expect(
    add(CreateCapsule('pill', { radius: 0.2, height: 1 }, scene), PhysicsShapeType.CAPSULE).settings,
  ).toMatchObject({
    shape: 'capsule',
    radius: expect.closeTo(0.2),
    height: expect.closeTo(1),
  });
  expect(add(CreateBox('rock', {}, scene), PhysicsShapeType.CONVEX_HULL).settings.shape).toBe('mesh');
  crate.physicsBody!.dispose();
  frames();
  expect(box.alive).toBe(false);
});

test('the pointer carries a dynamic body, which falls when let go', () => {
  const { scene, billow, ball, cloth, frames } = ballOverNet(0);
  cloth.remove();
  billow.makeDraggable(ball);
  const { down, move, up } = pointerIn(scene);
  down(0.04, 1.01);
  move(1.04, 1.01);
  frames(30);
  expect(Vector3.Distance(ball.position, new Vector3(1.03, 1, 0.02))).toBeLessThan(0.02);
  up(1.04, 1.01);
  frames(30);
  expect(ball.position.y).toBeLessThan(0);
});

test('while paused, a dynamic body follows the pointer and gains no speed', () => {
  const { scene, billow, ball, frames } = ballOverNet(0);
  billow.makeDraggable(ball);
  billow.paused = true;
  scene.physicsEnabled = false;
  const { down, move, up } = pointerIn(scene);
  const { x } = ball.position;
  down(0.04, 1.01);
  move(1.04, 1.01);
  up(1.04, 1.01);
  frames(2);
  expect(ball.position.x - x).toBeCloseTo(1, 4);
  expect(ball.physicsBody!.getLinearVelocity().length()).toBe(0);
});

test("cloth lies on a height field where Havok's own rays meet it", () => {
  const { scene, billow, frames, sheet } = withHavok();
  const node = new TransformNode('ground', scene);
  node.position.set(0.3, -1, 0.2);
  node.rotation.y = 0.4;
  const body = new PhysicsBody(node, PhysicsMotionType.STATIC, false, scene);
  const heights = Float32Array.from({ length: 49 }, (_, i) => 0.7 + 0.02 * ((i * i * i) % 11));
  body.shape = new PhysicsShapeHeightField(4, 3, 7, 7, heights, scene);
  expect(billow.addPhysicsBody(body).settings.shape).toBe('heightfield');
  const cloth = billow.addCloth(sheet());
  frames(90);
  const gaps = vectors(cloth.positions()).map(
    ({ x, y, z }) =>
      y - scene.getPhysicsEngine()!.raycast(new Vector3(x, 9, z), new Vector3(x, -9, z)).hitPointWorld.y,
  );
  expect(Math.min(...gaps)).toBeCloseTo(0.005, 3);
});

test.each([30, 144])('a body that is pinned to a banner hangs from it, at %i frames a second', (rate) => {
  const { scene, billow, simulation, frames } = withHavok();
  const mesh = grid({ origin: [-0.25, 2, 0], u: [0.5, 0, 0], v: [0, -1, 0], points: [7, 13] });
  const banner = simulation.addCloth({ mesh, pins: (p) => p.y === 2 });
  const bar = CreateBox('bar', { width: 0.5, height: 0.04, depth: 0.04 }, scene);
  bar.position.y = 0.98;
  const { body } = new PhysicsAggregate(bar, PhysicsShapeType.BOX, { mass: 1 }, scene);
  banner.pin((p) => p.y < 1.01, billow.addPhysicsBody(body));
  frames(1.5 * rate, 1 / rate);
  frames(0.5 * rate, 1 / rate, () => expect(Math.abs(bar.position.y - 0.98)).toBeLessThan(0.01));
});

test.each([30, 144])('a body that is attached to a rope swings on it, at %i frames a second', (rate) => {
  const { scene, billow, simulation, frames } = withHavok();
  const end = [Math.sin(0.5), -Math.cos(0.5), 0] as const;
  const rope = simulation.addRope({ mesh: line({ from: [0, 0, 0], to: end, points: 16 }), pins: [0] });
  const ball = CreateSphere('ball', { diameter: 0.2, segments: 4 }, scene);
  ball.position.set(...end).scaleInPlace(1.1);
  const { body } = new PhysicsAggregate(ball, PhysicsShapeType.SPHERE, { mass: 20, radius: 0.1 }, scene);
  simulation.attach({ a: { to: rope, point: end }, b: { to: billow.addPhysicsBody(body), point: end } });
  let farthest = 0;
  frames(2 * rate, 1 / rate, () => {
    expect(Math.abs(ball.position.length() - 1.1)).toBeLessThan(0.01);
    farthest = Math.max(farthest, -ball.position.x / ball.position.length());
  });
  expect(farthest / Math.sin(0.5)).toBeCloseTo(0.97, 1);
});

test('a bridge of two ropes and planks of cloth carries a 70 kg capsule across', () => {
  const { scene, billow, simulation, frames } = withHavok();
  const ropes = [-0.4, 0.4].map((z) =>
    simulation.addRope({ mesh: line({ from: [-2, 0, z], to: [2, 0, z], points: 41 }), pins: [0, 40] }),
  );
  for (let i = 0; i < 8; i++) {
    const start = -1.98 + i / 2;
    const mesh = grid({ origin: [start, 0, -0.4], u: [0.46, 0, 0], v: [0, 0, 0.8], points: [5, 9] });
    const plank = simulation.addCloth({ mesh, fabric: fabrics.leather });
    for (let k = 0; k < 10; k++) {
      const point = [start + (k >> 1) * 0.115, 0, k % 2 ? 0.4 : -0.4] as const;
      simulation.attach({ a: { to: plank, point }, b: { to: ropes[k % 2], point } });
    }
  }
  // Each bank slopes down at 30° from the ropes' ends, and stops 0.9 m out from them.
  for (const side of [-1, 1]) {
    const bank = CreateBox('bank', { size: 2 }, scene);
    bank.position.set(2.5 * side, -Math.cos(Math.PI / 6), 0);
    bank.rotation.z = (side * Math.PI) / 6;
    new PhysicsAggregate(bank, PhysicsShapeType.BOX, { mass: 0 }, scene);
  }
  const walker = CreateCapsule('walker', { height: 1.8, radius: 0.3 }, scene);
  walker.position.set(-2.3, 1.12, 0);
  const { body } = new PhysicsAggregate(walker, PhysicsShapeType.CAPSULE, { mass: 70 }, scene);
  body.setMassProperties({ mass: 70, inertia: Vector3.Zero() });
  billow.addPhysicsBody(body);
  let lowest = 0;
  frames(270, 1 / 60, () => {
    body.setLinearVelocity(new Vector3(walker.position.x < 2.3 ? 1.2 : 0, body.getLinearVelocity().y, 0));
    lowest = Math.min(lowest, walker.position.y - 0.9);
  });
  expect(walker.position.x).toBeGreaterThan(2.2);
  expect(walker.position.y).toBeCloseTo(1.12, 1);
  expect(lowest).toBeGreaterThan(-0.6);
});
