import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateGroundVertexData } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { describe, expect, it } from 'vitest';
import { fabrics } from '../../src/index.js';
import { bodyOf } from '../../src/render/bound-mesh.js';
import {
  attribute,
  cutAt,
  farthest,
  kit,
  measure,
  reshape,
  scaleOf,
  setParent,
  stage,
  vectors,
  WEIGHTLESS,
  worldNormals,
  worldVertices,
} from './stage.js';

/** A level banner of 1 × 2 m and 5 × 9 points, in two meshes that meet at z = 0. The first is painted along z = 1. */
function banner(set: any, name = 'Banner') {
  const node = set.group(name);
  const parts = [0.5, -0.5].map((z) => {
    const data = CreateGroundVertexData({ width: 1, height: 1, subdivisions: 4 }).transform(
      Matrix.Translation(0, 0, z),
    );
    const points = vectors(data.positions!);
    data.colors = points.flatMap(({ z }) => [+(z > 0.99), 0.5, (1 - z) / 2, 1]);
    const mesh = set.meshOf(data, `${name}${z}`);
    if (z > 0)
      kit.setAttribute(
        mesh,
        '__PIN',
        points.map(({ z }) => z * 0.6),
      );
    setParent(mesh, node);
    return mesh;
  });
  return { node, parts };
}

describe('an object of several meshes', () => {
  it('is one cloth, that each mesh draws its own part of, through a tear too', () => {
    const set: any = stage(WEIGHTLESS);
    const { node, parts } = banner(set);
    // The second is a mirrored copy of the first, as a trim often is.
    parts[1].position.z = -1;
    scaleOf(parts[1]).z = -1;
    node.position.y = 2;
    const before = parts.map(worldVertices);
    const body = set.billow.addCloth(node, { tearing: true });
    expect([body.particleCount, body.pieces().length]).toEqual([45, 1]);
    reshape(body, ({ x, y, z }) => new Vector3(x, y + z, z));
    set.frames(1, 0);
    parts.forEach((mesh, i) => {
      expect(bodyOf(mesh)!.body).toBe(body);
      expect(
        farthest(
          worldVertices(mesh),
          before[i].map(({ x, y, z }) => new Vector3(x, y + z, z)),
        ),
      ).toBeLessThan(1e-5);
      for (const normal of worldNormals(mesh)) expect(normal.y).toBeCloseTo(Math.SQRT1_2, 3);
    });
    body.reset();
    cutAt(set.simulation, 0.1);
    set.frames(1, 0);
    expect(body.pieces()).toHaveLength(2);
    for (const mesh of parts) expect(measure(mesh).area).toBeCloseTo(1, 3);
    kit.destroy(parts[1]);
    set.frames();
    expect(body.alive).toBe(false);
    expect(farthest(worldVertices(parts[0]), before[0])).toBeLessThan(1e-6);
  });

  it('is carried by one proxy, which has its paint', async () => {
    const set: any = stage();
    const { node, parts } = banner(set);
    const proxy = await set.billow.createProxy(node, { points: 20 });
    const body = set.billow.addCloth(node, { proxy, pins: { channel: 'r' }, fabric: { damping: 5 } });
    set.frames(120);
    expect([body.particleCount <= 20, body.pieces().length]).toEqual([true, 1]);
    expect(parts.map((mesh) => Math.min(...worldVertices(mesh).map(({ y }) => y)))).toEqual([
      expect.closeTo(-1, 0.7),
      expect.closeTo(-2, 0.5),
    ]);
  });

  it('is one soft body, or one collider', () => {
    const { billow, group, meshOf, frames, simulation }: any = stage();
    const node = group();
    const halves = [-0.25, 0.25].map((x) => {
      const half = meshOf(CreateBoxVertexData({ width: 0.5, height: 0.4, depth: 0.4 }));
      half.position.x = x;
      setParent(half, node);
      return half;
    });
    const collider = billow.addCollider(node, { shape: 'box' });
    collider.settings.size.forEach((side: number, k: number) => expect(side).toBeCloseTo([1, 0.4, 0.4][k]));
    collider.remove();
    simulation.addCollider({ shape: 'plane', position: [0, -0.4, 0] });
    const body = billow.addSoftBody(node, { cells: 5, solid: 'foam' });
    frames(40);
    expect(body.pieces()).toHaveLength(1);
    for (const half of halves) {
      expect(measure(half).volume).toBeCloseTo(0.08, 2);
      expect(Math.min(...worldVertices(half).map(({ y }) => y))).toBeCloseTo(-0.4, 1);
    }
  });
});

describe('paint', () => {
  it.each([{ attribute: '__PIN' }, { attribute: '_Pin' }, { channel: 'r' }])(
    'pins where it is over a half: %o',
    (pins) => {
      const set: any = stage();
      const body = set.billow.addCloth(banner(set).node, { pins });
      expect(Array.from(body.pinned(), (p: number) => body.positions()[3 * p + 2])).toEqual([1, 1, 1, 1, 1]);
      body.unpin(pins);
      expect(body.pinned()).toHaveLength(0);
    },
  );

  it('gives densities and limits', () => {
    const set: any = stage();
    const { node, parts } = banner(set);
    const body = set.billow.addCloth(node, {
      densityScale: { channel: 'g', scale: 6 },
      stiffnessScale: { channel: 'a', scale: 0.001 },
      fabric: 'knit',
      maxDistance: { channel: 'b', scale: 0.1 },
    });
    expect(body.mass).toBeCloseTo(2 * 3 * fabrics.knit.density);
    set.frames(60);
    for (const { y, z } of worldVertices(parts[1])) expect(-y).toBeCloseTo((0.1 * (1 - z)) / 2, 2);
  });

  it('that is missing, or too faint, is refused by name', () => {
    const set: any = stage();
    const { node } = banner(set);
    expect(() => set.billow.addCloth(node, { pins: { attribute: 'hem' } })).toThrow(
      /no attribute "hem", which pins asks for: it has .*__pin/i,
    );
    expect(() => set.billow.addCloth(node, { pins: { channel: 'g' } })).toThrow('the greatest is 0.5');
    expect(set.simulation.bodies).toEqual([]);
  });
});

describe('a mesh that draws part of its vertex buffer', () => {
  function stacked({ meshOf }: any) {
    const [lower, upper] = [0, 1.6].map((y) =>
      CreateBoxVertexData({ size: 0.2 }).transform(Matrix.Translation(0, y, 0)),
    );
    const mesh = meshOf(lower.merge(upper));
    kit.drawOnly(mesh, 36, 36);
    return mesh;
  }

  it('is a collider, or cloth, of that part alone', () => {
    const set: any = stage();
    const collider = set.billow.addCollider(stacked(set), { shape: 'sphere' });
    expect(collider.position.y).toBeCloseTo(1.6);
    expect(collider.settings.radius).toBeCloseTo(0.1);
    const body = set.billow.addCloth(stacked(set), { pins: ({ y }: Vector3) => y > 1.6 });
    expect([body.particleCount, body.pinned().length]).toEqual([8, 4]);
  });
});

it('a mesh that is given another geometry becomes cloth of that, with the settings that it had', () => {
  const { billow, sheet, frames, simulation }: any = stage();
  const mesh = sheet(2);
  const body = billow.addCloth(mesh, { pins: ({ z }: Vector3) => z > 0.49 });
  body.set({ fabric: 'denim' });
  frames(5);
  kit.takeGeometry(mesh, sheet(4));
  frames(20);
  const [next] = simulation.bodies;
  expect([body.alive, simulation.bodies.length, bodyOf(mesh)!.body]).toEqual([false, 1, next]);
  expect([next.particleCount, next.pinned().length, next.settings.fabric]).toEqual([25, 5, fabrics.denim]);
  expect(attribute(mesh, 'position')[3 * 24 + 1]).toBeLessThan(-0.2);
});

it('a node with a pivot rides a body from where it is', () => {
  const { billow, sheet, group, frames }: any = stage(WEIGHTLESS);
  const body = billow.addCloth(sheet());
  const node = group();
  node.rotation.y = 1;
  kit.setPivot(node, 0.4, 0, 0);
  const before = kit.worldMatrix(node);
  billow.attachNode(node, body);
  frames(2);
  kit.worldMatrix(node).m.forEach((part: number, i: number) => expect(part).toBeCloseTo(before.m[i], 4));
});

it.each(['no index', 'a back'])(
  'a mesh with %s gets a proxy of no more points than were asked for',
  async (kind) => {
    const { billow, meshOf }: any = stage();
    const data = CreateGroundVertexData({ width: 1, height: 1, subdivisions: 16 });
    const corners = Array.from(data.indices!);
    if (kind === 'a back') corners.push(...corners.toReversed());
    const points = vectors(data.positions!);
    const loose = Object.assign(new VertexData(), {
      positions: corners.flatMap((i) => points[i].asArray()),
      indices: [...corners.keys()],
    });
    const count = attribute(await billow.createProxy(meshOf(loose), { points: 50 }), 'position').length / 3;
    expect(count).toBeLessThanOrEqual(50);
    expect(count).toBeGreaterThan(40);
  },
);

it.each([1, -1])('terrain that is laid flat by its rotation is a height field: turned by %i', (sign) => {
  const { billow, meshOf, simulation, frames }: any = stage();
  const data = CreateGroundVertexData({ width: 8, height: 6, subdivisionsX: 8, subdivisionsY: 4 });
  data.positions = vectors(data.positions!).flatMap(({ x, z }) => [
    x,
    sign * z,
    -sign * (0.3 + 0.05 * z + 0.02 * x),
  ]);
  const ground = meshOf(data);
  ground.rotation.x = (sign * Math.PI) / 2;
  billow.addCollider(ground, { shape: 'heightfield' });
  const rope = simulation.addRope({ mesh: { positions: [0.9, 0.5, 2, 1.1, 0.5, 2] } });
  frames(40);
  expect(rope.motion().position.y).toBeCloseTo(0.42 + rope.settings.cord.thickness, 2);
});

it('a collider is fitted again to a new geometry', () => {
  const { billow, meshOf, frames }: any = stage();
  const mesh = meshOf(CreateBoxVertexData({ size: 1 }));
  const collider = billow.addCollider(mesh, { shape: 'sphere' });
  kit.takeGeometry(mesh, meshOf(CreateBoxVertexData({ size: 3 })));
  frames();
  expect(collider.settings.radius).toBe(1.5);
});
