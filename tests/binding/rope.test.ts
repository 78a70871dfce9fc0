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
