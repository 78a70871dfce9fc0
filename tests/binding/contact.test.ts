/** Contact between colliders that follow meshes, and others. */
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { expect, test } from 'vitest';
import { stage } from './stage.js';

test("a ball bounces at the restitution of a mesh's collider", () => {
  const { meshOf, billow, frames } = stage();
  billow.addCollider(meshOf(CreateBoxVertexData({ size: 1 })), { shape: 'box', restitution: 0.9 });
  const ball = billow.simulation.addCollider({
    shape: 'sphere',
    radius: 0.1,
    mass: 1,
    gravityScale: 0,
    position: [0, 1, 0],
    velocity: [0, -4, 0],
  });
  frames(15, 1 / 60);
  expect(ball.velocity.y).toBeCloseTo(3.6, 2);
});

test('two colliders with a mass stay on their meshes, though those overlap', () => {
  const { meshOf, billow, frames } = stage();
  const colliders = [0, 0.3].map((x) => {
    const mesh = meshOf(CreateBoxVertexData({ size: 1 }));
    mesh.position.x = x;
    return billow.addCollider(mesh, { shape: 'box', mass: 1 });
  });
  frames(15, 1 / 60);
  expect(colliders[1].position.x - colliders[0].position.x).toBeCloseTo(0.3, 5);
});
