/** Any mesh as cloth: what it keeps, and how it is drawn. */
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { expect, test } from 'vitest';
import { grid } from '../../src/index.js';
import {
  attribute,
  farthest,
  kit,
  measure,
  reshape,
  scaleOf,
  setParent,
  stage,
  triangles,
  vectors,
  WEIGHTLESS,
  worldNormals,
  worldVertices,
} from './stage.js';

test('a box keeps its hard edges and a sphere is smooth, as they turn over under a mirrored, scaled parent', () => {
  const { billow, frames, meshOf, group } = stage(WEIGHTLESS);
  const turned = (vector: Vector3) =>
    vector.applyRotationQuaternion(Quaternion.RotationYawPitchRoll(0.4, 2.5, 0.3));
  const root = group();
  scaleOf(root).set(1.2, 1, -0.9);
  for (const data of [CreateBoxVertexData({}), CreateSphereVertexData({ segments: 10 })]) {
    const mesh = meshOf(data);
    setParent(mesh, root);
    const [points, normals, uvs] = [worldVertices(mesh), worldNormals(mesh), [...attribute(mesh, 'uv')]];
    const body = billow.addCloth(mesh);
    reshape(body, turned);
    frames();
    expect(farthest(worldVertices(mesh), points.map(turned))).toBeLessThan(1e-3);
    expect(farthest(worldNormals(mesh), normals.map(turned))).toBeLessThan(0.08);
    expect(attribute(mesh, 'uv')).toEqual(Float32Array.from(uvs));
    body.remove();
  }
});

test('shown cloth has two sides, and normals on the one that the renderer takes for the front', () => {
  const { billow, simulation } = stage(WEIGHTLESS);
  const mesh = billow.show(
    simulation.addCloth({ mesh: grid({ u: [1, 0, 0], v: [0, 1, 0], points: [3, 3] }) }),
  );
  const [a, b, c] = triangles(mesh)[0].map((vertex) => worldVertices(mesh)[vertex]);
  const front = b.subtract(a).cross(c.subtract(a)).normalize().scale(kit.FRONT);
  expect(farthest(worldNormals(mesh), Array(9).fill(front))).toBeLessThan(1e-6);
  expect(kit.isTwoSided(mesh)).toBe(true);
  expect(measure(mesh).area).toBeCloseTo(1);
});

test("pins see the mesh's own space, at creation and later", () => {
  const { billow, sheet } = stage();
  const mesh = sheet(4);
  mesh.position.set(10, 2, 0);
  scaleOf(mesh).set(5, 5, 5);
  const body = billow.addCloth(mesh, { pins: (p) => p.x < -0.49 });
  expect(Array.from(body.pinned())).toEqual([0, 5, 10, 15, 20]);
  body.unpin((p) => p.z < 0.3);
  body.pin((p, vertex) => p.x > 0.49 && vertex > 20);
  expect(Array.from(body.pinned())).toEqual([0, 24]);
});

test.each([1e5, 1e6])('a still sheet %d m out is drawn exactly, in its own mesh or a shown one', (far) => {
  const { billow, simulation, frames, sheet } = stage(WEIGHTLESS);
  const mesh = sheet(7);
  const rest = vectors(attribute(mesh, 'position'));
  mesh.position.x = far;
  billow.addCloth(mesh);
  const square = grid({ u: [1, 0, 0], v: [0, 0, 1], points: [8, 8] });
  const shown = billow.show(simulation.addCloth({ mesh: square, position: [far, 5, 0] }));
  frames(2);
  expect(farthest(vectors(attribute(mesh, 'position')), rest)).toBeLessThan(1e-6);
  const shift = new Vector3(shown.position.x - far, shown.position.y - 5, shown.position.z);
  const drawn = vectors(attribute(shown, 'position')).map((point) => point.add(shift));
  expect(farthest(drawn, vectors(square.positions))).toBeLessThan(1e-6);
});
