import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { describe, expect, it } from 'vitest';
import {
  cutAt,
  farthest,
  measure,
  reshape,
  stage,
  vectors,
  WEIGHTLESS,
  worldNormals,
  worldVertices,
} from './stage.js';

/** A fine sheet with a loose 4 cm box above it, whose 24 vertices come last. */
function withClasp({ scene, sheet }: ReturnType<typeof stage>) {
  const clasp = CreateBox('clasp', { size: 0.04 }, scene);
  clasp.position.set(0.2, 0.03, 0.1);
  return Mesh.MergeMeshes([sheet(30), clasp])!;
}

describe('a proxy', () => {
  it('carries vertices, normals and tangents exactly through a rigid motion, under a mirrored and uneven scale', () => {
    const set = stage(WEIGHTLESS);
    const [mesh, proxy] = [withClasp(set), set.sheet(4)];
    mesh.setVerticesData(
      'tangent',
      worldVertices(mesh).flatMap(() => [1, 0, 0, 1]),
    );
    for (const each of [mesh, proxy]) each.scaling.set(-2, 1, 0.7);
    const motion = Matrix.RotationYawPitchRoll(1, 2, 0.5).multiply(Matrix.Translation(1, 2, 3));
    const points = worldVertices(mesh).map((point) => Vector3.TransformCoordinates(point, motion));
    const normals = worldNormals(mesh).map((normal) => Vector3.TransformNormal(normal, motion));
    const body = set.billow.addCloth(mesh, { proxy });
    reshape(body, (point) => Vector3.TransformCoordinates(point, motion));
    set.frames();
    expect([body.particleCount, proxy.isVisible]).toEqual([25, false]);
    expect(farthest(worldVertices(mesh), points)).toBeLessThan(1e-4);
    expect(farthest(worldNormals(mesh), normals)).toBeLessThan(1e-3);
    const tangent = Vector3.TransformNormal(
      vectors(mesh.getVerticesData('tangent')!, 4)[99],
      mesh.getWorldMatrix(),
    );
    expect(farthest([tangent.normalize()], [Vector3.TransformNormal(Vector3.Left(), motion)])).toBeLessThan(
      1e-3,
    );
    body.remove();
    expect(proxy.isVisible).toBe(true);
  });

  it('rounds off its coarse triangles', () => {
    const { billow, sheet, frames } = stage(WEIGHTLESS);
    const mesh = sheet(32);
    const body = billow.addCloth(mesh, { proxy: sheet(4) });
    reshape(body, ({ x, z }) => new Vector3(0.5 * Math.sin(2 * x), 0.5 * Math.cos(2 * x), z));
    frames(1, 0);
    const inner = worldVertices(mesh).filter(({ y, z }) => y > 0.44 && Math.abs(z) < 0.25);
    const sagitta = 0.5 * (1 - Math.cos(0.25));
    expect(Math.max(...inner.map(({ x, y }) => Math.abs(Math.hypot(x, y) - 0.5)))).toBeLessThan(sagitta / 4);
  });

  it('parts the mesh where it is cut, and keeps a loose part whole', () => {
    const set = stage(WEIGHTLESS);
    const mesh = withClasp(set);
    const [before, count] = [measure(mesh), mesh.getTotalVertices()];
    const body = set.billow.addCloth(mesh, { proxy: set.sheet(5), tearing: 100 });
    cutAt(set.simulation, 0.19);
    set.frames();
    expect(body.pieces()).toHaveLength(2);
    const right = new Set(body.pieces()[1]);
    reshape(body, (point, particle) => point.addInPlaceFromFloats(0, +right.has(particle), 0));
    set.frames(1, 0);
    expect(measure(mesh).longest).toBeCloseTo(before.longest, 3);
    expect(measure(mesh).area).toBeCloseTo(before.area, 3);
    const heights = worldVertices(mesh).map(({ y }) => Math.round(y));
    expect(new Set(heights).size).toBe(2);
    expect(new Set(heights.slice(count - 24, count)).size).toBe(1);
  });

  it('is made by createProxy, without the loose parts', async () => {
    const set = stage();
    const mesh = withClasp(set);
    const proxy = await set.billow.createProxy(mesh, { points: 100 });
    expect(proxy.getTotalVertices()).toBeGreaterThan(90);
    expect(proxy.getTotalVertices()).toBeLessThanOrEqual(100);
    expect(measure(proxy).area).toBeCloseTo(1, 2);
    expect(measure(proxy).longest).toBeLessThan(1 / 3);
    expect(set.billow.addCloth(mesh, { proxy }).pieces()).toHaveLength(1);
    await expect(set.billow.createProxy(set.sheet(), { points: 2.5 })).rejects.toThrow(
      'points must be a whole',
    );
    expect(() => set.billow.addCloth(set.sheet(), { proxy: 3 as any })).toThrow('addCloth: proxy must be');
  });
});

it("a mesh's own levels of detail follow its cloth", () => {
  const { billow, sheet, frames } = stage({ airDensity: 0 });
  const [mesh, level] = [sheet(8), sheet(2)];
  mesh.position.x = 3;
  const body = billow.addCloth(mesh.addLODLevel(2, level));
  frames(30);
  const drop = body.drawnPositions()[1];
  expect(drop).toBeLessThan(-1);
  const expected = worldVertices(sheet(2)).map((point) => point.addInPlaceFromFloats(0, drop, 0));
  expect(farthest(vectors(level.getVerticesData('position')!), expected)).toBeLessThan(1e-4);
});
