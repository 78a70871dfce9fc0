/** What follows the scene, while a rigid-body engine's steps run the ticks. */
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { expect, test } from 'vitest';
import { rapier } from '../rigid/rapier.js';
import { character, isCollar } from './character.js';
import { farthest, vectors, worldVertices } from './stage.js';

function withEngine() {
  const set = character();
  const engine = rapier(set.billow.simulation);
  const cape = set.sheet();
  const body = set.billow.addCloth(cape, { pins: isCollar, maxDistance: 0 });
  const hand = set.billow.addCollider(cape, { shape: 'sphere', radius: 0.05, bone: set.bones[7], mask: 0 });
  const ball = set.meshOf(CreateSphereVertexData({ diameter: 0.2, segments: 2 }), 'ball');
  ball.position.y = 9;
  const collider = set.billow.addCollider(ball, { shape: 'sphere' });
  function frame(seconds: number, before: () => void, after?: () => void) {
    before();
    engine.world.timestep = seconds;
    engine.step();
    after?.();
    set.frames(1, seconds);
  }
  return { ...set, cape, body, hand, ball, collider, frame };
}

test("colliders and skins that are posed before the engine's step are simulated in that step", () => {
  const { frame, pose, ball, collider, body, cape } = withEngine();
  for (let k = 1; k <= 10; k++) frame(1 / 60, () => (pose(k / 60), (ball.position.x = k / 10)));
  expect(collider.position.x).toBeCloseTo(1, 5);
  const simulated = vectors(body.positions());
  const drawn = worldVertices(cape).map((_, particle, all) => all[body.vertexOf(particle)]);
  expect(farthest(simulated, drawn)).toBeLessThan(1e-3);
});

test.each(['before', 'after'])(
  'a bone that moves %s the step keeps an even speed in uneven frames',
  (when) => {
    const { frame, root, hand } = withEngine();
    for (let k = 0, time = 0; time < 1.5; k++) {
      const seconds = (1 + 0.15 * Math.sin(7 * k)) / 60;
      const move = () => (root.position.z = 3 * time);
      time += seconds;
      if (when === 'before') frame(seconds, move);
      else frame(seconds, () => {}, move);
      if (time > 1) expect(hand.velocity.z / 3).toBeCloseTo(1, when === 'before' ? 3 : 1);
    }
  },
);

test('a pose that the game corrects after the step is simulated as corrected', () => {
  const { frame, root, hand } = withEngine();
  const { z } = hand.position;
  for (let k = 0; k < 10; k++) {
    frame(
      1 / 60,
      () => (root.position.z = 1),
      () => (root.position.z = 0),
    );
    expect(hand.position.z).toBeCloseTo(z, 5);
  }
});

test('a teleport before the step sweeps nothing', () => {
  const { frame, root, hand, billow } = withEngine();
  for (let k = 0; k < 3; k++) frame(1 / 60, () => {});
  frame(1 / 60, () => ((root.position.z = 50), billow.teleport(root)));
  frame(1 / 60, () => expect(hand.velocity.z).toBe(0));
  expect([hand.position.z, hand.velocity.z]).toEqual([expect.closeTo(50, 0), 0]);
});

test('what follows a mesh keeps an even speed when a frame has two steps', () => {
  const set = character();
  const engine = rapier(set.billow.simulation);
  const ball = set.meshOf(CreateSphereVertexData({ diameter: 0.2, segments: 2 }), 'ball');
  const followers = [set.billow.addCollider(ball, { shape: 'sphere' }), set.billow.addAnchor(ball)];
  for (let frame = 1; frame <= 45; frame++) {
    ball.position.z = (3 * frame) / 30;
    for (let step = 0; step < 2; step++) {
      const before = followers.map(({ position }) => position.z);
      engine.step();
      if (frame > 30)
        followers.forEach(({ position }, i) => expect(60 * (position.z - before[i])).toBeCloseTo(3, 1));
    }
    set.frames(1, 1 / 30);
  }
});
