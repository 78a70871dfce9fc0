import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { expect, test } from 'vitest';
import { character, isCollar } from '../binding/character.js';
import { tube } from '../binding/figure.js';
import { cutAt, isResting } from '../binding/stage.js';

test('clones that share a skeleton rest and wake each by himself', () => {
  const { billow, simulation, camera, frames, spine, sheet } = character(1);
  const shape = tube(0.15, 1, 0, 1, 0);
  const first = spine(null, [1]).skin(shape, Array(shape.positions!.length / 3).fill([1, 0, 0, 0]));
  const second = first.clone();
  const capsules = [first, second].map((wearer) => {
    billow.addCloth(sheet(false), { wearer, pins: isCollar, lod: { distance: 10 } });
    return billow.addCapsules(wearer)[0];
  });
  camera.position.z = -50;
  const position = [20, 1, 0.1] as const;
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, gravityScale: 0, position });
  frames(2);
  expect(capsules.map(isResting)).toEqual([true, true]);
  frames(105, 1 / 60, () => (second.position.x += 0.2));
  expect(ball.velocity.x).toBeGreaterThan(1);
  expect(isResting(capsules[0])).toBe(true);
});

test('a clone of a torn garment has the submeshes that the game gave it, and may be disposed', () => {
  const { billow, simulation, frames, sheet } = character();
  const cape = sheet();
  cape.subMeshes = [];
  for (const start of [0, 108]) new SubMesh(start / 108, 0, 49, start, 108, cape);
  const body = billow.addCloth(cape, { pins: isCollar, tearing: 100 });
  cutAt(simulation, 0.05);
  frames();
  const clone = cape.clone();
  const ranges = clone.subMeshes.map((each) => [each.materialIndex, each.indexStart, each.indexCount]);
  expect(ranges.flat()).toEqual([0, 0, 108, 1, 108, 108]);
  clone.dispose();
  body.remove();
  expect(cape.getVerticesData('position')).toHaveLength(3 * 49);
});
