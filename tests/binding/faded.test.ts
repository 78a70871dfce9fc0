/** A garment that is faded out is skinned by the renderer, which must not show. */
import { describe, expect, test } from 'vitest';
import { character, isCollar } from './character.js';
import { ball, figure, strand, tube } from './figure.js';
import {
  attribute,
  cutAt,
  farthest,
  kit,
  setParent,
  triangles,
  vectors,
  worldNormals,
  worldVertices,
} from './stage.js';

const FAR = { distance: 1 };

type Character = ReturnType<typeof character>;

/** Each makes a mesh and its body, with these options, and returns the meshes that are drawn. */
const GARMENTS: Record<string, (set: Character, def: object) => Promise<[body: any, ...meshes: any[]]>> = {
  async 'its own weights'({ billow, sheet }, def) {
    const cape = sheet();
    return [billow.addCloth(cape, { ...def, pins: isCollar }), cape];
  },
  async 'one bone of its wearer, and a place of its own'({ billow, sheet, bones }, def) {
    const cape = sheet(false);
    setParent(cape, null);
    cape.position.x = 0.3;
    cape.rotation.y = 0.5;
    return [billow.addCloth(cape, { ...def, wearer: sheet(), bone: bones[5] }), cape];
  },
  async 'a morph target'({ billow, sheet }, def) {
    const cape = sheet();
    kit.morph(
      cape,
      vectors(attribute(cape, 'position')).flatMap(({ x }) => [0, 0, -x * x]),
    );
    return [billow.addCloth(cape, { ...def, pins: isCollar }), cape];
  },
  async 'a proxy'({ billow, sheet }, def) {
    const cape = sheet();
    const proxy = await billow.createProxy(cape, { points: 25 });
    return [billow.addCloth(cape, { ...def, proxy, maxDistance: 1 }), cape];
  },
  async 'a slit'({ billow, sheet, simulation }, def) {
    const cape = sheet();
    const body = billow.addCloth(cape, { ...def, pins: isCollar, tearing: 100 });
    cutAt(simulation, 0.05);
    expect(body.particleCount).toBeGreaterThan(49);
    return [body, cape];
  },
  async 'two meshes'({ billow, sheet, group, root }, def) {
    const [node, parts] = [group('cloak'), [sheet(), sheet(true, -1)]];
    setParent(node, root);
    for (const part of parts) setParent(part, node);
    return [billow.addCloth(node, { ...def, maxDistance: 1 }), ...parts];
  },
  async 'a soft body'({ billow, sheet, meshOf, bones }, def) {
    const belly = meshOf(ball(0.2, 0, 1, 0));
    return [billow.addSoftBody(belly, { ...def, wearer: sheet(), bone: bones[4], cells: 3 }), belly];
  },
};

const drawnNormals = (mesh: any) => {
  const normals = worldNormals(mesh);
  return triangles(mesh).flatMap((corners) => corners.map((vertex) => normals[vertex]));
};

/** The same garment on two characters. That of the first has a level of detail. The game fades that of the second, which Billow draws. */
async function twins(kind: string) {
  const [here, there] = [character(), character()];
  const [body, ...meshes] = await GARMENTS[kind](here, { lod: FAR });
  const [twin, ...others] = await GARMENTS[kind](there, {});
  twin.set({ blend: 0 });
  let time = 0;
  function run(count: number) {
    for (let frame = 0; frame < count; frame++) {
      time += 1 / 60;
      for (const { frames, pose } of [here, there]) frames(1, 1 / 60, () => pose(time));
    }
  }
  const gap = (read = worldVertices) => farthest(meshes.flatMap(read), others.flatMap(read));
  return { ...here, body, twin, meshes, others, there, run, gap };
}

describe('the renderer', () => {
  test.each(Object.keys(GARMENTS))(
    'skins a faded garment with %s where Billow would draw it',
    async (kind) => {
      const { meshes, others, body, twin, run, gap } = await twins(kind);
      run(2);
      const written = Array.from(attribute(meshes[0], 'position'));
      for (let look = 0; look < 4; look++) {
        run(9);
        // A proxy rounds its triangles off, which weights cannot.
        expect(gap()).toBeLessThan(kind === 'a proxy' ? 5e-3 : 1e-4);
        expect(gap(drawnNormals)).toBeLessThan(0.1);
        for (const mesh of meshes) {
          const [bounds, local] = [kit.boundsOf(mesh), kit.shaded(mesh, 'position')];
          expect(
            Array.from(local).every((part, i) => part >= bounds[i % 3] && part <= bounds[3 + (i % 3)]),
          ).toBe(true);
        }
      }
      expect(meshes.map(kit.isSkinnedByRenderer)).not.toContain(false);
      expect(Array.from(attribute(meshes[0], 'position'))).toEqual(written);
      expect(farthest(vectors(body.positions()), vectors(twin.positions()))).toBeLessThan(1e-5);
      expect(triangles(meshes[0])).toEqual(triangles(others[0]));
    },
  );

  test('skins a skirt that is lent its weights by seven bones', () => {
    const { billow, frames, flesh, meshOf, root, hips } = figure();
    const legs = [-0.1, 0.1].flatMap((x) => strand(hips, [x, -0.05, 0], [0, -0.25, 0], 3, `leg${x}`));
    const limbs = legs.map((leg, i) => [
      tube(0.07, 0.25, i < 3 ? -0.1 : 0.1, 0.825 - 0.25 * (i % 3), 0),
      leg,
    ]);
    flesh('body', [tube(0.15, 0.2, 0, 1.05, 0), hips], ...limbs);
    const skirt = meshOf(tube(0.35, 0.7, 0, 0.65, 0));
    const body = billow.addCloth(skirt, { wearer: root, lod: FAR });
    const before = worldVertices(skirt);
    frames(2);
    legs.forEach((leg, i) => kit.turnJoint(leg, i < 3 ? 0.4 : -0.3, 0));
    frames();
    const [drawn, particles] = [worldVertices(skirt), vectors(body.drawnPositions())];
    expect(kit.isSkinnedByRenderer(skirt)).toBe(true);
    expect(farthest(drawn, before)).toBeGreaterThan(0.05);
    expect(
      farthest(
        drawn,
        drawn.map((_, vertex) => particles[body.particleOf(vertex)]),
      ),
    ).toBeLessThan(1e-4);
  });

  test("gives the vertices back for its own picking, and Billow's rays meet them too", async () => {
    const { meshes, others, run, simulation, gap } = await twins('its own weights');
    run(30);
    const [a, b, c] = triangles(others[0])[20].map((vertex) => worldVertices(others[0])[vertex]);
    const normal = b.subtract(a).cross(c.subtract(a)).normalize();
    const from = a
      .add(b)
      .add(c)
      .scale(1 / 3)
      .subtract(normal);
    expect(simulation.raycast(from, normal)?.distance).toBeCloseTo(1, 4);
    expect(kit.pick(meshes[0], from, normal)).toBeCloseTo(1, 4);
    run(70);
    expect(kit.isSkinnedByRenderer(meshes[0])).toBe(true);
    expect(gap()).toBeLessThan(1e-4);
  });

  test('gives them back to a material that may not skin, and the mesh has its own skin back at the end', async () => {
    for (const kind of ['its own weights', 'one bone of its wearer, and a place of its own']) {
      const { meshes, others, body, twin, run, gap } = await twins(kind);
      const { material } = meshes[0];
      run(5);
      kit.setPlainShader(meshes[0]);
      run(5);
      expect([kit.isSkinnedByRenderer(meshes[0]), gap()]).toEqual([false, expect.closeTo(0, 4)]);
      meshes[0].material = material;
      run(5);
      for (const each of [body, twin]) each.remove();
      run(5);
      expect([Boolean(meshes[0].skeleton), gap()]).toEqual([Boolean(others[0].skeleton), 0]);
    }
  });

  test('leaves a piece that has come off where it fell, and takes the garment again after a restore', () => {
    const { billow, camera, frames, pose, sheet, simulation, skinned } = character();
    const [cape, twin] = [sheet(), sheet()];
    billow.addCloth(cape, { pins: isCollar, tearing: 100, lod: { distance: 10 } });
    simulation.addCollider({ shape: 'plane' });
    frames(2);
    const whole = simulation.snapshot();
    simulation.cut([-20, 0.9, -20], [20, 0.9, -20], [0, 0.9, 20]);
    camera.position.z = -50;
    frames(60);
    const lying = () => worldVertices(cape).filter(({ y }) => y < 0.3);
    const fallen = lying();
    frames(10, 1 / 60, (frame) => pose(frame / 60));
    expect(fallen.length).toBeGreaterThan(10);
    expect(farthest(lying(), fallen)).toBeLessThan(1e-4);
    simulation.restore(whole);
    frames(40, 1 / 60, (frame) => pose(frame / 60));
    expect(kit.isSkinnedByRenderer(cape)).toBe(true);
    expect(farthest(worldVertices(cape), skinned(twin))).toBeLessThan(1e-4);
  });
});

describe('a garment', () => {
  const LENT = 'one bone of its wearer, and a place of its own';

  test('that is faded stays where it was when its wearer goes', async () => {
    const { meshes, root, run, frames } = await twins(LENT);
    run(30);
    const before = worldVertices(meshes[0]);
    kit.destroy(root);
    frames();
    expect(farthest(worldVertices(meshes[0]), before)).toBeLessThan(1e-4);
  });

  test('that is faded keeps its bounds when its own node jumps and its wearer stands still', async () => {
    const { meshes, run, frames } = await twins(LENT);
    run(3);
    meshes[0].position.y += 10;
    frames();
    const [, least, , , most] = kit.boundsOf(meshes[0]);
    const heights = vectors(kit.shaded(meshes[0], 'position')).map(({ y }) => y);
    expect(heights.filter((y) => y < least || y > most)).toEqual([]);
  });

  test('lists no bones that it was lent', async () => {
    const { billow, meshes, run } = await twins(LENT);
    run(3);
    expect(() => billow.addAnchor(meshes[0], 'Spine')).toThrow('has no skeleton');
  });

  test.each([
    ['its own weights', 1],
    ['its own weights', 100],
    [LENT, 1],
  ])('with %s and a distance of %i m is cloned as the game made it', async (kind, distance) => {
    const set = character();
    const [body, mesh] = await GARMENTS[kind](set, { lod: { distance }, tearing: 100 });
    cutAt(set.simulation, 0.05);
    set.frames(10, 1 / 60, (frame) => set.pose(frame / 60));
    const clone = mesh.clone();
    mesh.parent?.add?.(clone);
    body.remove();
    expect(triangles(clone)).toEqual(triangles(mesh));
    expect(Boolean(clone.skeleton)).toBe(kind !== LENT);
    expect(farthest(set.skinned(clone), set.skinned(mesh))).toBeLessThan(1e-6);
  });

  test.each([
    [1, true],
    [100, true],
    [100, false],
  ])(
    'with a distance of %i m stays on a wearer who moves during a pause, teleported: %s',
    (distance, jumps) => {
      const { billow, frames, sheet, root, simulation } = character();
      const cape = sheet();
      const body = billow.addCloth(cape, { pins: isCollar, lod: { distance } });
      frames(3);
      billow.paused = true;
      const read = () => [...worldVertices(cape), ...vectors(body.drawnPositions())];
      const [moved, { time }] = [read().map((point) => point.addInPlaceFromFloats(5, 0, 0)), simulation];
      root.position.x = 5;
      if (jumps) billow.teleport(root);
      frames();
      expect(farthest(read(), moved)).toBeLessThan(1e-4);
      expect(simulation.time).toBe(time);
    },
  );
});
