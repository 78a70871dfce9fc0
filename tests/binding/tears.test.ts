/** Tears open the drawn mesh, for cloth and for soft bodies. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { CreateTorusVertexData } from '@babylonjs/core/Meshes/Builders/torusBuilder.js';
import { expect, test } from 'vitest';
import { bodyOf } from '../../src/render/bound-mesh.js';
import { box, grid, type Body } from '../../src/index.js';
import {
  attribute,
  cutAt,
  farthest,
  kit,
  measure,
  openLength,
  reshape,
  stage,
  triangles,
  vectors,
  WEIGHTLESS,
  worldVertices,
} from './stage.js';

/** Lifts each piece 3 m above the one before. */
function spread(body: Body) {
  const pieces = body.pieces();
  expect(pieces.length).toBeGreaterThan(1);
  reshape(body, (point, particle) =>
    point.add(new Vector3(0, 3 * pieces.findIndex((piece) => piece.includes(particle)), 0)),
  );
}

test.each(['added', 'shown'])('%s cloth opens along a cut with its UVs, and a reset repairs it', (how) => {
  const { billow, simulation, frames, sheet } = stage(WEIGHTLESS);
  billow.paused = true;
  const source = grid({ origin: [-0.5, 0, -0.5], u: [1, 0, 0], v: [0, 0, 1], points: [9, 9] });
  const mesh = how === 'added' ? sheet() : billow.show(simulation.addCloth({ mesh: source, tearing: true }));
  const body = bodyOf(mesh)?.body ?? billow.addCloth(mesh, { tearing: true });
  const subMesh = mesh.subMeshes?.[0];
  const rest = worldVertices(mesh);
  cutAt(simulation, 0.06);
  spread(body);
  frames();

  expect(measure(mesh).area).toBeCloseTo(1, 3);
  // No edge spans the gap. One whose end has slid onto the cut is at most two cells long.
  expect(measure(mesh).longest).toBeLessThan(0.25);
  const [points, uvs] = [worldVertices(mesh), attribute(mesh, 'uv')];
  const particles = vectors(body.positions());
  for (const vertex of triangles(mesh).flat()) {
    expect(uvs[2 * vertex]).toBeCloseTo(points[vertex].x + 0.5, 3);
    expect(uvs[2 * vertex + 1]).toBeCloseTo(points[vertex].z + 0.5, 3);
    expect(Vector3.Distance(points[vertex], particles[bodyOf(mesh)!.particleOfVertex[vertex]])).toBeLessThan(
      1e-6,
    );
  }
  expect(mesh.subMeshes?.[0]).toBe(subMesh);

  body.removePiece(body.pieces()[1][0]);
  frames();
  expect(measure(mesh).area).toBeLessThan(0.7);
  expect(kit.boundsOf(mesh)[4]).toBeLessThan(0.01);
  body.reset();
  frames();
  expect(farthest(worldVertices(mesh), rest)).toBeLessThan(1e-6);
  expect(triangles(mesh)).toHaveLength(128);
});

test('a shown block that is cut in two shows two closed pieces', () => {
  const { billow, simulation, frames } = stage(WEIGHTLESS);
  billow.paused = true;
  const body = simulation.addSoftBody({ mesh: box({ size: [1, 1, 1], points: [5, 4, 4] }), tearing: true });
  const mesh = billow.show(body);
  cutAt(simulation, 0.1);
  spread(body);
  frames();
  expect(measure(mesh).volume).toBeCloseTo(1, 3);
  expect(measure(mesh).area).toBeGreaterThan(7.99);
  expect(openLength(mesh)).toBe(0);
});

test.each([
  ['sphere', () => CreateSphereVertexData({ segments: 16 })],
  ['box', () => CreateBoxVertexData({})],
  ['torus', () => CreateTorusVertexData({ diameter: 0.7, thickness: 0.3, tessellation: 20 })],
])('an embedded %s splits into closed pieces, with nothing across the gap', (_, make) => {
  const { meshOf, billow, simulation, frames } = stage(WEIGHTLESS);
  billow.paused = true;
  const mesh = meshOf(make());
  const { volume, area } = measure(mesh);
  const body = billow.addSoftBody(mesh, { cells: 5, tearing: true });
  cutAt(simulation, 0.07);
  spread(body);
  frames();
  const torn = measure(mesh);
  expect(torn.longest).toBeLessThan(0.5);
  expect(openLength(mesh)).toBe(0);
  expect(torn.volume / volume).toBeCloseTo(1, 1);
  expect(torn.area).toBeGreaterThan(1.05 * area);

  body.removePiece(body.pieces()[1][0]);
  frames();
  expect(openLength(mesh)).toBe(0);
  expect(measure(mesh).volume).toBeLessThan(0.8 * volume);
  body.reset();
  frames();
  expect(measure(mesh).area).toBeCloseTo(area, 4);
});

test('an embedded mesh stays closed round a cut that goes only part of the way', () => {
  const { meshOf, billow, simulation, frames } = stage(WEIGHTLESS);
  const mesh = meshOf(CreateSphereVertexData({ segments: 16 }));
  const body = billow.addSoftBody(mesh, { cells: 5, tearing: true });
  const count = body.particleCount;
  simulation.cut([0.07, 0.05, -20], [0.07, 0.05, 20], [0.07, 20, 0]);
  for (const side of [-1, 1])
    body.applyImpulse([30 * side, 0, 0], { point: [0.3 * side, 0.35, 0], radius: 0.22 });
  frames(4);
  expect(body.particleCount).toBeGreaterThan(count);
  expect(body.pieces()).toHaveLength(1);
  expect(openLength(mesh)).toBe(0);
});

test('an embedded mesh stays closed, and keeps its volume, through slanting cuts that cross', () => {
  const { meshOf, billow, simulation, frames } = stage(WEIGHTLESS);
  billow.paused = true;
  const mesh = meshOf(CreateSphereVertexData({ segments: 12 }));
  const { volume } = measure(mesh);
  const body = billow.addSoftBody(mesh, { cells: 5, tearing: true });
  simulation.cut([-9, -7, -9], [-4, -3.1, 9], [9, 7, 0]);
  simulation.cut([0.3, -9, -9], [3, -9, 9], [-1.5, 9, 0]);
  simulation.cut([-9, 2, 0.2], [9, -1, 0.1], [0, 9, -0.3]);
  spread(body);
  frames();
  expect(openLength(mesh)).toBe(0);
  expect(measure(mesh).longest).toBeLessThan(0.6);
  expect(measure(mesh).volume / volume).toBeCloseTo(1, 1);
});
