import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { expect, test } from 'vitest';
import { line } from '../../src/index.js';
import {
  attribute,
  cutAt,
  kit,
  measure,
  openLength,
  scaleOf,
  stage,
  vectors,
  WEIGHTLESS,
  worldNormals,
  worldVertices,
} from './stage.js';

/** Of the octagon that stands for a circle of radius 0.05 m. */
const SECTION = 2 * Math.SQRT2 * 0.05 ** 2;
const cord = { thickness: 0.05 };

test('show() draws a closed tube of the right size, facing out, wherever its mesh is and after a cut', () => {
  const { billow, simulation, frames } = stage(WEIGHTLESS);
  const rope = billow.addRope({
    mesh: line({ from: [0, 0, 0], to: [2, 0, 0], points: 9 }),
    cord,
    tearing: true,
  });
  const mesh = billow.show(rope);
  mesh.position.set(1, 2, 3);
  scaleOf(mesh).set(2, 1, 3);
  frames();
  expect(measure(mesh).volume / (2 * SECTION)).toBeCloseTo(1, 3);
  const [normals, points] = [worldNormals(mesh), worldVertices(mesh)];
  points.forEach(({ x, y, z }, i) => {
    expect(Math.hypot(y, z)).toBeCloseTo(0.05, 5);
    const isCap = Math.abs(normals[i].x) > 0.5;
    expect(normals[i].dot(isCap ? new Vector3(x - 1, 0, 0) : new Vector3(0, 20 * y, 20 * z))).toBeCloseTo(
      1,
      3,
    );
  });
  cutAt(simulation, 0.9);
  rope.removePiece(0);
  frames();
  expect(measure(mesh).volume / SECTION).toBeCloseTo(1, 2);
  expect(openLength(mesh)).toBe(0);
  billow.dispose();
  expect([rope.alive, kit.isDestroyed(mesh)]).toEqual([false, true]);
});

test('the tube does not twist as a rope swings through the vertical', () => {
  const { billow, frames } = stage();
  const mesh = billow.show(
    billow.addRope({ mesh: line({ from: [0, 0, 0], to: [1, 0, 0], points: 12 }), pins: [0], cord }),
  );
  // The rope stays in the plane z = 0, so each vertex keeps its distance from it.
  const depths = () => vectors(attribute(mesh, 'position')).map(({ z }) => z);
  const before = depths();
  frames(90, 1 / 60, () =>
    expect(Math.max(...depths().map((z, i) => Math.abs(z - before[i])))).toBeLessThan(1e-3),
  );
});

test.each(['first', 'last'] as const)('the texture keeps to the rope while its %s end winds', (end) => {
  const { billow, frames } = stage();
  const rope = billow.addRope({
    mesh: line({ from: [0, 0, 0], to: [0, -1, 0], points: 6 }),
    pins: [0],
    cord,
  });
  const mesh = billow.show(rope);
  const marker = rope.addMarker([0, -0.5, 0]);
  const seam = worldVertices(mesh)[0];
  for (const speed of [0.7, -0.7]) {
    frames(120, 1 / 90, () => {
      const [points, uvs] = [worldVertices(mesh), attribute(mesh, 'uv')];
      // Three rings a segment, one to close the side, and two caps.
      points.slice(0, 9 * 3 * rope.particleCount).forEach((point, i) => {
        const along = 0.5 + marker.drawnPosition.y - point.y;
        expect(Math.abs(uvs[2 * i + 1] * 2 * Math.PI * 0.05 - along)).toBeLessThan(1e-3);
        if (i % 9 === 0) expect(Math.hypot(point.x - seam.x, point.z - seam.z)).toBeLessThan(1e-4);
      });
      rope.setLength(rope.length + speed / 90, end);
    });
    expect(measure(mesh).volume / SECTION).toBeCloseTo(rope.length, 1);
  }
});
