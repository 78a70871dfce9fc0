/** A detailed mesh embedded in coarse tetrahedra. */
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { expect, test } from 'vitest';
import { box } from '../../src/index.js';
import {
  attribute,
  farthest,
  measure,
  openLength,
  reshape,
  scaleOf,
  stage,
  WEIGHTLESS,
  worldNormals,
  worldVertices,
} from './stage.js';

test('a mirrored, scaled mesh keeps its vertices and UVs, and goes where its tetrahedra go', () => {
  const { meshOf, billow, frames } = stage(WEIGHTLESS);
  const mesh = meshOf(CreateSphereVertexData({ segments: 16 }));
  scaleOf(mesh).set(-2, 1, 1.5);
  mesh.position.set(3, 1, 0);
  const [points, normals, uvs] = [worldVertices(mesh), worldNormals(mesh), attribute(mesh, 'uv')];
  const body = billow.addSoftBody(mesh, { cells: 5 });
  expect(body.particleCount).toBeLessThan(points.length / 2);
  expect(farthest(worldVertices(mesh), points)).toBeLessThan(1e-4);

  // A stretch along y, then a turn: normals go by the inverse transpose.
  const turn = Quaternion.RotationYawPitchRoll(1, 2, 0);
  const deform = (stretch: number) => (point: Vector3) =>
    point.multiplyByFloats(1, stretch, 1).applyRotationQuaternion(turn);
  billow.paused = true;
  reshape(body, deform(2));
  frames();
  expect(farthest(worldVertices(mesh), points.map(deform(2)))).toBeLessThan(1e-4);
  expect(
    farthest(
      worldNormals(mesh),
      normals.map((normal) => deform(0.5)(normal).normalize()),
    ),
  ).toBeLessThan(1e-3);
  expect(attribute(mesh, 'uv')).toEqual(Float32Array.from(uvs));
});

test.each(['outside', 'inside'])(
  'triangles that wind the wrong way are drawn as the rest are, %s out',
  (side) => {
    const [clean, untidy] = [0, 7].map((every) => {
      const { meshOf, billow } = stage(WEIGHTLESS);
      const data = CreateSphereVertexData({ segments: 8 });
      const [indices, normals] = [data.indices as number[], data.normals as number[]];
      if (side === 'inside') indices.reverse();
      for (let i = 150; every && i < indices.length - 150; i += 3 * every) {
        [indices[i], indices[i + 1]] = [indices[i + 1], indices[i]];
        for (let k = 0; k < 3; k++) normals[3 * indices[i] + k] *= -1;
      }
      const mesh = meshOf(data);
      billow.addSoftBody(mesh, { cells: 4 });
      return mesh;
    });
    expect(openLength(untidy)).toBe(0);
    expect(measure(untidy).volume).toBeCloseTo(measure(clean).volume, 4);
    expect(farthest(worldNormals(untidy), worldNormals(clean))).toBeLessThan(0.15);
  },
);

test.each([
  ['a predicate', (p: { y: number }) => p.y > 0.49],
  ['a list', [16, 17, 18, 19]],
])("%s pins the mesh's own vertices", (_, pins) => {
  const { meshOf, billow, frames } = stage();
  const mesh = meshOf(CreateBoxVertexData({}));
  mesh.position.set(5, 7, 0);
  const rest = worldVertices(mesh);
  billow.addSoftBody(mesh, { cells: 3, pins });
  frames(12);
  const now = worldVertices(mesh);
  expect(farthest(now.slice(16, 20), rest.slice(16, 20))).toBeLessThan(1e-3);
  expect(now[20].y).toBeLessThan(rest[20].y - 0.002);
});

test('subdividing lets a box bend, and keeps its shape and its own vertices', () => {
  const { meshOf, billow } = stage();
  const mesh = meshOf(CreateBoxVertexData({}));
  const rest = worldVertices(mesh);
  billow.addSoftBody(mesh, { cells: 4, subdivide: true });
  expect(farthest(rest, worldVertices(mesh))).toBeLessThan(1e-5);
  expect(measure(mesh).longest).toBeLessThan(0.25);
  expect(measure(mesh).volume).toBeCloseTo(1, 4);
  expect(openLength(mesh)).toBe(0);
});

test('a shown block is closed, with crisp edges', () => {
  const { billow, simulation } = stage();
  const mesh = billow.show(simulation.addSoftBody({ mesh: box({ size: [1, 2, 3], points: [3, 3, 3] }) }));
  expect(measure(mesh).volume).toBeCloseTo(6, 4);
  expect(worldVertices(mesh).length).toBe(6 * 9);
  const half = new Vector3(0.5, 1, 1.5);
  const points = worldVertices(mesh);
  worldNormals(mesh).forEach((normal, i) => expect(normal.dot(points[i].divide(half))).toBeCloseTo(1, 4));
});

test('soft bodies of one geometry are each drawn where they are, and another size or cell count is filled anew', () => {
  const { meshOf, billow, frames } = stage(WEIGHTLESS);
  const kinds = [
    [1, 4],
    [1, 4],
    [2, 4],
    [1, 6],
  ];
  const added = kinds.map(([height, cells], i) => {
    const mesh = meshOf(CreateSphereVertexData({ segments: 6 }));
    scaleOf(mesh).set(1, height, 1);
    mesh.position.set(3 * i, 0, 0);
    return { mesh, points: worldVertices(mesh), body: billow.addSoftBody(mesh, { cells }) };
  });
  billow.paused = true;
  reshape(added[0].body, (point) => point.scale(0.5));
  frames();
  const [first, ...others] = added;
  expect(
    farthest(
      worldVertices(first.mesh),
      first.points.map((point) => point.scale(0.5)),
    ),
  ).toBeLessThan(1e-4);
  for (const { mesh, points } of others) expect(farthest(worldVertices(mesh), points)).toBeLessThan(1e-4);
  expect(others[0].body.tetrahedra()).toEqual(first.body.tetrahedra());
  expect(others[2].body.particleCount).toBeGreaterThan(first.body.particleCount);
});
