/** A soft body follows a skeleton as a garment does, and a cut through its mesh is drawn flat. */
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { expect, test } from 'vitest';
import { sum } from '../geometry/measure.js';
import {
  farthest,
  kit,
  measure,
  openLength,
  stage,
  triangles,
  vectors,
  WEIGHTLESS,
  worldNormals,
  worldVertices,
  worldMatrix,
} from './stage.js';

/** A spine of two bones, and balls round the upper one. */
function creature() {
  const set = stage();
  const root = set.group('root');
  const { bones, skin } = set.spine(root, [0.5, 0.5]);
  function belly(skinned = true) {
    const data = CreateSphereVertexData({ diameter: 0.5, segments: 6 });
    data.transform(Matrix.Translation(0, 1, 0));
    const weights = vectors(data.positions!).map(() =>
      Array.from({ length: kit.INFLUENCES }, (_, i) => +(i === 1)),
    );
    const mesh = skinned ? skin(data, weights, 'belly') : set.meshOf(data, 'belly');
    kit.setParent(mesh, root);
    return mesh;
  }
  const pose = (frame: number) => {
    root.position.z = frame / 30;
    bones.forEach((bone) => kit.turnBone(bone, 0.3 * Math.sin(frame / 8), 0));
  };
  const skinnedVertices = (mesh) =>
    vectors(kit.skinnedPositions(mesh)).map((point) =>
      Vector3.TransformCoordinates(point, worldMatrix(mesh)),
    );
  return { ...set, root, belly, pose, skinnedVertices };
}

test.each([
  ['its own weights', 0, false],
  ['its own weights', 0.03, false],
  ['the weights of its wearer', 0.03, true],
])('a belly follows %s, and strays by up to %f m', (_, maxDistance, isWorn) => {
  const { billow, frames, belly, pose, skinnedVertices } = creature();
  const [mesh, twin] = [belly(!isWorn), belly()];
  billow.addSoftBody(mesh, { maxDistance, cells: 4, ...(isWorn && { wearer: twin }) });
  let most = 0;
  for (let frame = 1; frame <= 30; frame++) {
    frames(1, 1 / 60, () => pose(frame));
    most = Math.max(most, farthest(worldVertices(mesh), skinnedVertices(twin)));
  }
  // The mesh bulges a little past the tetrahedra, which the limit holds.
  expect(most).toBeLessThan(1.3 * maxDistance + 1e-4);
  expect(most).toBeGreaterThanOrEqual(0.7 * maxDistance);
});

test('a hidden belly with a level of detail lies on its skin', () => {
  const { billow, frames, belly, pose } = creature();
  const mesh = belly();
  const body = billow.addSoftBody(mesh, { maxDistance: 0.1, cells: 3, lod: { distance: 10 } });
  if ('visible' in mesh) mesh.visible = false;
  else mesh.setEnabled(false);
  frames(2, 1 / 60, pose);
  expect(body.settings.blend).toBe(0);
});

test('a belly swells without a jolt, and is scaled with its character at once, faded or not', () => {
  const { billow, frames, belly, root } = creature();
  const body = billow.addSoftBody(belly(), { maxDistance: 0.2, springBack: 3, cells: 3 });
  const play = (count: number) =>
    frames(count, 1 / 60, () => expect(Math.max(...body.velocities().map(Math.abs))).toBeLessThan(2.5));
  body.set({ restScale: 1.3 });
  play(20);
  body.set({ restScale: 1 });
  play(20);
  kit.scaleOf(root).set(2, 2, 2);
  play(10);
  body.reset();
  play(10);
  body.set({ blend: 0 });
  play(2);
  kit.scaleOf(root).set(1, 1, 1);
  play(2);
  body.set({ blend: 1 });
  play(10);
});

test('the faces of a slanting cut through a box are drawn on the blade, and shaded flat', () => {
  const { meshOf, billow, frames } = stage(WEIGHTLESS);
  const mesh = meshOf(CreateBoxVertexData({ size: 0.5 }));
  billow.addSoftBody(mesh, { tearing: 100, cells: 6, solid: { thickness: 0 } });
  frames();
  const normal = new Vector3(0.3, 1, 0.2).normalize();
  const on = (x, z) => [x, 0.02 - 0.3 * x - 0.2 * z, z] as const;
  billow.simulation.cut(on(-5, -5), on(9, 0), on(-5, 5));
  frames();
  const [points, normals] = [worldVertices(mesh), worldNormals(mesh)];
  const isInside = (point) => Math.max(...point.asArray().map(Math.abs)) < 0.24;
  const areaOf = ([a, b, c]: number[]) =>
    points[b].subtract(points[a]).cross(points[c].subtract(points[a])).length() / 2;
  const caps = triangles(mesh).filter((corners) => corners.some((i) => isInside(points[i])));
  for (const i of caps.flat())
    expect(Math.abs(points[i].subtract(Vector3.FromArray(on(0, 0))).dot(normal))).toBeLessThan(0.008);
  const flat = caps.filter((corners) => corners.every((i) => Math.abs(normals[i].dot(normal)) > 0.97));
  expect(sum(flat.map(areaOf)) / sum(caps.map(areaOf))).toBeGreaterThan(0.99);
  expect(openLength(mesh)).toBe(0);
  expect(measure(mesh).volume / 0.125).toBeCloseTo(1, 1);
});
