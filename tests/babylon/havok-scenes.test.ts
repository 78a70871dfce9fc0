/** The Havok scenes that games build: floors, crates, props, triggers, filters and fixed steps. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { PhysicsShapeType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import { PhysicsAggregate } from '@babylonjs/core/Physics/v2/physicsAggregate.js';
import { expect, test } from 'vitest';
import { withHavok } from './havok.js';
import { worldVertices } from './stage.js';

const { BOX, CYLINDER, SPHERE } = PhysicsShapeType;

function onFloor(useDelta = true) {
  const set = withHavok(useDelta);
  function add(mesh: Mesh, type: PhysicsShapeType, mass: number, position: number[]) {
    mesh.position.fromArray(position);
    const { body } = new PhysicsAggregate(mesh, type, { mass, restitution: 0 }, set.scene);
    return { mesh, body, collider: set.billow.addPhysicsBody(body) };
  }
  function drop(y: number, def = {}, cells = 12) {
    const mesh = set.sheet(cells);
    mesh.position.y = y;
    const heights = () => worldVertices(mesh).map((point) => point.y);
    return {
      body: set.billow.addCloth(mesh, def),
      lowest: () => Math.min(...heights()),
      highest: () => Math.max(...heights()),
    };
  }
  const floor = add(CreateGround('floor', { width: 6, height: 6 }, set.scene), BOX, 0, [0, 0, 0]);
  return { ...set, add, drop, floor };
}

test('a sheet lands on the usual floor, a box round a ground of no height', () => {
  const { drop, frames } = onFloor();
  const sheet = drop(0.5, { velocity: [0, -10, 0] });
  frames(60);
  expect(sheet.lowest()).toBeCloseTo(0.005, 2);
  expect(sheet.highest()).toBeLessThan(0.02);
});

test.each([
  ['a trigger', { isTrigger: true }, false],
  ['a shape that collides with another group only', { filterCollideMask: 2 }, false],
  ['a shape in a group that the cloth leaves out', { filterMembershipMask: 4 }, false],
  ['a shape in a group that the cloth takes', { filterMembershipMask: 2 }, true],
])('%s, %o, is solid: %s', (_, change, solid) => {
  const { drop, frames, floor } = onFloor();
  Object.assign(floor.body.shape!, change);
  const sheet = drop(0.05, { mask: 3 }, 3);
  frames(30);
  expect(sheet.lowest() > 0).toBe(solid);
});

test.each([
  ['on', 0.42, 0],
  ['beside', 0.02, 0.704],
])('cloth sleeps %s a resting dynamic crate, and wakes when that is kicked', (_, y, x) => {
  const { scene, add, drop, frames } = onFloor();
  const crate = add(CreateBox('crate', { size: 0.4 }, scene), BOX, 5, [x, 0.2, 0]);
  const { body } = drop(y);
  for (let second = 0; second < 15 && !body.asleep; second++) frames(60);
  expect(body.asleep).toBe(true);
  crate.body.applyImpulse(new Vector3(-10, 0, 0), crate.mesh.position);
  frames(3);
  expect(body.asleep).toBe(false);
});

test('with a fixed step at 144 frames a second, a net catches a ball at 20 m/s', () => {
  const { scene, add, drop, frames } = onFloor(false);
  const net = drop(2, { pins: (p: Vector3) => Math.max(Math.abs(p.x), Math.abs(p.z)) > 0.49 });
  const ball = add(CreateSphere('ball', { diameter: 0.22 }, scene), SPHERE, 0.4, [0.03, 3, 0.02]);
  ball.body.setLinearVelocity(new Vector3(0, -20, 0));
  frames(30, 1 / 144, () => expect(ball.mesh.position.y).toBeGreaterThan(net.lowest()));
  expect(ball.mesh.position.y).toBeGreaterThan(1.8);
});

test.each([30, 60, 144])('a plate, a coin and a box rest on a tablecloth, at %i frames a second', (rate) => {
  const { scene, add, drop, frames } = onFloor();
  add(CreateBox('table', { size: 0.8 }, scene), BOX, 0, [0, 0.4, 0]);
  drop(0.81, {}, 20);
  frames(30);
  const disc = (diameter: number, height: number) => CreateCylinder('disc', { diameter, height }, scene);
  const props = [
    [add(disc(0.24, 0.02), CYLINDER, 0.5, [-0.2, 0.85, 0]), 0.01],
    [add(disc(0.025, 0.004), CYLINDER, 0.008, [0.12, 0.85, 0.23]), 0.002],
    [add(CreateBox('box', { size: 0.1 }, scene), BOX, 1, [0.2, 0.9, -0.2]), 0.05],
  ] as const;
  frames(1.5 * rate, 1 / rate);
  // The cloth's middle is 5 mm above the table, and its top 10 mm.
  expect(props.map(([{ mesh }, half]) => mesh.position.y - half - 0.8)).toEqual(
    Array(3).fill(expect.closeTo(0.01, 2)),
  );
});
