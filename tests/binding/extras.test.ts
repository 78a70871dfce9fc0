/** Proxies, bone chains, tapered capsules and debug lines, in each renderer. tests/babylon has their details. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { expect, test } from 'vitest';
import { character } from './character.js';
import {
  attribute,
  farthest,
  kit,
  measure,
  reshape,
  stage,
  vectors,
  WEIGHTLESS,
  worldVertices,
} from './stage.js';

test('a proxy that is made from a mesh carries it', async () => {
  const { billow, frames, sheet } = stage(WEIGHTLESS);
  const mesh = sheet(30);
  const moved = ({ x, y, z }: Vector3) => new Vector3(1 - y, x + 2, z);
  const expected = worldVertices(mesh).map(moved);
  const body = billow.addCloth(mesh, { proxy: await billow.createProxy(mesh) });
  reshape(body, moved);
  frames();
  expect(body.particleCount).toBeLessThan(expected.length);
  expect(farthest(worldVertices(mesh), expected)).toBeLessThan(1e-4);
});

test("a skinned mesh's proxy follows the animation", async () => {
  const { billow, frames, sheet, pose, skinned } = character();
  const [cape, twin] = [sheet(), sheet()];
  billow.addCloth(cape, { proxy: await billow.createProxy(cape), maxDistance: 0 });
  frames(3, 1 / 60, () => pose(0.2));
  expect(farthest(worldVertices(cape), skinned(twin))).toBeLessThan(0.01);
});

test('a tapered capsule is shown with a radius at each end, facing out', () => {
  const { billow, simulation } = stage();
  const mesh = billow.show(
    simulation.addCollider({ shape: 'capsule', radius: 0.3, topRadius: 0.1, height: 2 }),
  );
  const widest = (side: number) =>
    Math.max(...worldVertices(mesh).map(({ x, y, z }) => (side * y > 0.5 ? Math.hypot(x, z) : 0)));
  expect([widest(-1), widest(1)]).toEqual([expect.closeTo(0.3, 1), expect.closeTo(0.1, 1)]);
  // Two half spheres and a frustum.
  expect(measure(mesh).volume).toBeCloseTo((Math.PI / 3) * (2 * 0.028 + 1.6 * 0.13), 1);
});

test('debug() outlines a collider until it is turned off', () => {
  const { scene, billow, simulation, frames } = stage();
  const find = () => (scene.meshes ?? scene.children).find(({ name }: any) => name === 'billow debug');
  simulation.addCollider({ shape: 'sphere', radius: 0.5 });
  billow.debug({ colliders: true });
  frames();
  const radii = vectors(attribute(find(), 'position')).map((point) => point.length());
  expect(Math.max(...radii)).toBeCloseTo(0.5, 4);
  billow.debug(false);
  expect(find()).toBeUndefined();
});

test('a bone chain that sticks out level falls, and turns its bones onto its rope', () => {
  const { billow, frames, root, bones, sheet } = character(1);
  const mesh = sheet();
  root.rotation.z = -Math.PI / 2;
  frames();
  const rope = billow.addBoneChain(bones[2]);
  frames(30);
  mesh.skeleton.prepare?.(true);
  const joints = bones.slice(2).map((bone) => kit.boneMatrix(bone, mesh).getTranslation());
  expect(joints.at(-1)!.y).toBeLessThan(-0.05);
  expect(farthest(joints, vectors(rope.drawnPositions()))).toBeLessThan(0.01);
});
