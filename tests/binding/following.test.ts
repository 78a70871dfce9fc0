/** Anchors and colliders that follow nodes and bones. */
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCylinderVertexData } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreatePlaneVertexData } from '@babylonjs/core/Meshes/Builders/planeBuilder.js';
import { CreatePolyhedronVertexData } from '@babylonjs/core/Meshes/Builders/polyhedronBuilder.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { expect, test } from 'vitest';
import { turnOf, vectorOf } from '../colliders/shapes.js';
import type { Collider } from '../../src/index.js';
import {
  farthest,
  kit,
  measure,
  scaleOf,
  setParent,
  stage,
  vectors,
  WEIGHTLESS,
  worldMatrix,
  worldVertices,
} from './stage.js';

const apart = (a: any, b: any) => Vector3.Distance(vectorOf(a), vectorOf(b));
const inWorld = (collider: Collider, point: any) =>
  (point.length ? Vector3.FromArray(point) : vectorOf(point))
    .applyRotationQuaternion(turnOf(collider))
    .add(vectorOf(collider.position));

function hanging() {
  const set = stage();
  const root = set.group();
  const hand = set.group();
  setParent(hand, root);
  const mesh = set.sheet(4);
  const body = set.billow.addCloth(mesh);
  body.pin([0, 4], set.billow.addAnchor(hand));
  return { ...set, root, mesh, body };
}

/** Binds every vertex to a bone that stands at y = 1 and has a child 0.5 m above it. */
function rigged({ group, spine }: any, data: any) {
  const root = group();
  const { bones, skin } = spine(root, [1, 0.5]);
  const mesh = skin(data, Array(data.positions.length / 3).fill([1, 0, 0, 0]));
  setParent(mesh, root);
  return { root, mesh, bones };
}

test.each([60, 144])(
  'drawn pins keep their offset from a node that moves at 10 m/s, at %i frames a second',
  (rate) => {
    const { scene, root, mesh, frames } = hanging();
    const move = () => (root.position.x += 10 / rate);
    // In Babylon, the game's own observer, added after Billow's.
    const observer = scene.onBeforeRenderObservable?.add(move);
    for (let frame = 0; frame < 20; frame++) {
      frames(1, 1 / rate, observer ? undefined : move);
      expect(
        apart(worldVertices(mesh)[0].subtract(vectorOf(root.position)), { x: -0.5, y: 0, z: 0.5 }),
      ).toBeLessThan(1e-3);
    }
  },
);

test('cloth comes along, without being flung, when a parent of its anchor teleports 10 m', () => {
  const [moved, still] = [hanging(), hanging()];
  for (const { frames } of [moved, still]) frames(5);
  moved.root.position.x = 10;
  moved.billow.teleport(moved.root);
  for (const { frames } of [moved, still]) frames(3);
  const expected = worldVertices(still.mesh).map((point) => point.add(vectorOf(moved.root.position)));
  expect(farthest(worldVertices(moved.mesh), expected)).toBeLessThan(2e-3);
});

test('an anchor and a capsule follow a bone of a scaled character', () => {
  const { billow, frames, ...set } = stage();
  const data = CreateCylinderVertexData({ diameter: 0.2, height: 0.5 }).transform(
    Matrix.Translation(0, 1.25, 0),
  );
  const {
    root,
    mesh: arm,
    bones: [bone],
  } = rigged(set, data);
  scaleOf(root).set(2, 2, 2);
  const anchor = billow.addAnchor(arm, bone.children[0]);
  const capsule = billow.addCollider(root, { shape: 'capsule', bone: bone.name });
  expect(capsule.settings).toMatchObject({ radius: expect.closeTo(0.2), height: expect.closeTo(1.4) });
  kit.turnBone(bone, 0, -Math.PI / 2);
  frames();
  expect(apart(anchor.position, { x: 1, y: 2, z: 0 })).toBeLessThan(1e-5);
  expect(apart(inWorld(capsule, [0, 0.5, 0]), { x: 1, y: 2, z: 0 })).toBeLessThan(1e-5);
});

test('skinned cloth starts from the current pose, is not skinned again, and is once more when removed', () => {
  const { billow, frames, ...set } = stage(WEIGHTLESS);
  const { mesh, bones } = rigged(set, CreatePlaneVertexData({}));
  const rest = worldVertices(mesh);
  kit.turnBone(bones[0], 0, Math.PI / 2);
  const body = billow.addCloth(mesh);
  frames();
  const posed = rest.map((point) => new Vector3(1 - point.y, 1 + point.x, 0));
  expect(farthest(vectors(body.positions()), posed)).toBeLessThan(1e-5);
  expect(farthest(vectors(kit.skinnedPositions(mesh)), posed)).toBeLessThan(1e-5);
  body.remove();
  expect(farthest(worldVertices(mesh), rest)).toBe(0);
  expect(farthest(vectors(kit.skinnedPositions(mesh)), posed)).toBeLessThan(1e-5);
});

test('a collider is sized from its mesh, sits on it even off its origin, and follows its moves and scaling', () => {
  const { meshOf, billow, frames } = stage();
  const ball = meshOf(CreateSphereVertexData({ diameter: 1 }).transform(Matrix.Translation(1, 0, 0)));
  const sphere = billow.addCollider(ball, { shape: 'sphere' });
  expect(sphere.settings).toMatchObject({ radius: expect.closeTo(0.5) });
  scaleOf(ball).set(2, 2, 2);
  ball.rotation.z = Math.PI / 2;
  frames();
  expect(sphere.settings).toMatchObject({ radius: expect.closeTo(1) });
  expect(apart(sphere.position, { x: 0, y: 2, z: 0 })).toBeLessThan(1e-4);

  const post = meshOf(CreateCylinderVertexData({ diameter: 0.4, height: 3 }));
  for (const shape of ['cylinder', 'capsule'] as const) {
    expect(billow.addCollider(post, { shape }).settings).toMatchObject({
      radius: expect.closeTo(0.2),
      height: 3,
    });
  }
  expect(billow.addCollider(post, { shape: 'cylinder', radius: 1 }).settings).toMatchObject({
    radius: 1,
    height: 3,
  });
});

test.each(['box', 'tetrahedron', 'mesh'] as const)('a %s fits a turned, scaled, mirrored mesh', (shape) => {
  const { meshOf, billow } = stage();
  const mesh =
    shape === 'tetrahedron'
      ? meshOf(CreatePolyhedronVertexData({ type: 0 }))
      : meshOf(CreateBoxVertexData({}));
  scaleOf(mesh).set(1, -2, 3);
  mesh.rotation.set(0.3, 1, 2);
  mesh.position.set(4, 5, 6);
  const shown = billow.show(billow.addCollider(mesh, { shape }));
  const corners = worldVertices(mesh);
  for (const point of worldVertices(shown)) {
    expect(Math.min(...corners.map((corner) => apart(corner, point)))).toBeLessThan(1e-4);
  }
  expect(measure(shown).volume).toBeCloseTo(-measure(mesh).volume, 3);
});

test('a plane lies on the face of a ground, a wall or a slab', () => {
  const { meshOf, billow, sheet } = stage();
  const slab = meshOf(CreateBoxVertexData({ size: 4, height: 0.2 }));
  for (const [mesh, tip] of [
    [sheet(), [0, 1, 0]],
    [meshOf(CreatePlaneVertexData({})), [0, 0, -1]],
    [slab, [0, 1.1, 0]],
  ] as const) {
    const plane = billow.addCollider(mesh, { shape: 'plane' });
    expect(apart(inWorld(plane, (plane.settings as any).normal), Vector3.FromArray(tip))).toBeLessThan(1e-5);
  }
});

test('a shown collider follows set() and moveTo()', () => {
  const { billow, simulation, frames } = stage();
  const collider = simulation.addCollider({ shape: 'capsule', radius: 0.2, height: 1 });
  const mesh = billow.show(collider);
  collider.set({ height: 2 });
  collider.moveTo([1, 0, 0]);
  frames(3);
  const corners = vectors(kit.boundsOf(mesh)).map((p) => Vector3.TransformCoordinates(p, worldMatrix(mesh)));
  expect(farthest(corners, vectors([0.8, -1, -0.2, 1.2, 1, 0.2]))).toBeLessThan(1e-3);
});

test('a followed collider with a mass keeps to its mesh in the air, and yields to a net without moving the mesh', () => {
  const { meshOf, billow, frames, sheet } = stage();
  billow.addCloth(sheet(12), { pins: (p) => Math.max(Math.abs(p.x), Math.abs(p.z)) > 0.49 });
  const ball = meshOf(CreateSphereVertexData({ diameter: 0.3 }));
  ball.position.y = 0.6;
  const collider = billow.addCollider(ball, { shape: 'sphere', mass: 0.2 });
  const lower = () => (ball.position.y -= 0.02);
  frames(15, 1 / 60, lower);
  expect(apart(collider.position, ball.position)).toBeLessThan(1e-3);
  frames(35, 1 / 60, lower);
  expect(ball.position.y).toBeCloseTo(-0.4, 6);
  expect(collider.position.y).toBeGreaterThan(-0.1);
  expect(collider.impulse.y).toBeGreaterThan(0);
});

test('cloth sleeps on an anchor and beside a collider that follow still nodes, and wakes when they move', () => {
  const { meshOf, billow, root, body, frames } = hanging();
  billow.addCollider(meshOf(CreateSphereVertexData({ diameter: 0.1, segments: 2 })), { shape: 'sphere' });
  root.rotation.y = 0.1;
  body.set({ fabric: { damping: 8 } });
  for (let second = 0; second < 15 && !body.asleep; second++) frames(10, 0.1);
  expect(body.asleep).toBe(true);
  root.position.y += 0.1;
  frames();
  expect(body.asleep).toBe(false);
});

test('a free body makes the jump and the turn that its mesh makes, from where it has got to', () => {
  const { billow, frames, meshOf, group } = stage(WEIGHTLESS);
  const [root, mesh] = [group(), meshOf(CreateBoxVertexData({}))];
  setParent(mesh, root);
  const body = billow.addSoftBody(mesh, { cells: 2 });
  body.teleport([1, 0, 0]);
  frames(2);
  const before = worldVertices(mesh);
  mesh.position.y = 5;
  mesh.rotation.z = Math.PI / 2;
  billow.teleport(mesh);
  frames();
  root.position.z = 3;
  billow.teleport(root);
  frames();
  expect(
    farthest(
      worldVertices(mesh),
      before.map(({ x, y, z }) => new Vector3(-y, x + 5, z + 3)),
    ),
  ).toBeLessThan(1e-4);
  expect(vectorOf(body.motion().velocity).length()).toBeLessThan(1e-3);
});
