/** What the collider of a Havok body meets, besides bodies. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { PhysicsShapeType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import { PhysicsAggregate } from '@babylonjs/core/Physics/v2/physicsAggregate.js';
import { expect, test } from 'vitest';
import { withHavok } from './havok.js';

function weightless() {
  const set = withHavok();
  set.scene.getPhysicsEngine()!.setGravity(Vector3.Zero());
  function addBall(x: number, speed: number) {
    const mesh = CreateSphere('ball', { diameter: 0.2, segments: 4 }, set.scene);
    mesh.position.x = x;
    const { body } = new PhysicsAggregate(
      mesh,
      PhysicsShapeType.SPHERE,
      { mass: 1, restitution: 0.25 },
      set.scene,
    );
    body.setLinearVelocity(new Vector3(speed, 0, 0));
    return body;
  }
  return { ...set, addBall };
}

test('two Havok bodies collide just as they do when Billow does not know of them', () => {
  const [plain, mirrored] = [false, true].map((isMirrored) => {
    const { billow, addBall, frames } = weightless();
    const bodies = [addBall(0, 3), addBall(0.5, 0)];
    if (isMirrored) for (const body of bodies) billow.addPhysicsBody(body);
    frames(30, 1 / 60);
    return bodies.map((body) => body.getLinearVelocity().x);
  });
  expect(plain[1]).toBeGreaterThan(1);
  expect(mirrored).toEqual(plain);
});

test("a Havok body shares its momentum with one of Billow's own colliders, at the restitution of its shape", () => {
  const { billow, addBall, frames } = weightless();
  const body = addBall(0, 3);
  billow.addPhysicsBody(body);
  const own = billow.simulation.addCollider({
    shape: 'sphere',
    radius: 0.1,
    mass: 1,
    restitution: 0,
    gravityScale: 0,
    position: [0.5, 0, 0],
  });
  frames(30, 1 / 60);
  expect(own.velocity.x).toBeCloseTo(1.5 * 1.25, 1);
  expect(own.velocity.x + body.getLinearVelocity().x).toBeCloseTo(3, 1);
});
