import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateCylinderVertexData } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { describe, expect, it } from 'vitest';
import { character, isCollar } from './character.js';
import { farthest, kit, scaleOf, setParent, stage, vectors, worldVertices } from './stage.js';

describe('a proxy', () => {
  it.each(['made', 'unskinned'])("follows the mesh's skeleton, %s", async (kind) => {
    const { billow, sheet, frames, pose, skinned } = character();
    const [cape, twin] = [sheet(), sheet()];
    const proxy = kind === 'made' ? await billow.createProxy(cape, { points: 20 }) : sheet(false);
    billow.addCloth(cape, { proxy, pins: isCollar, blend: 0 });
    frames(1, 1 / 60, () => pose(0.3));
    expect(farthest(worldVertices(cape), skinned(twin))).toBeLessThan(0.02);
  });
});

describe('a skeleton as colliders', () => {
  it('gets a capsule as long and as tapered as its limb, which follows the bone', () => {
    const { billow, group, spine, frames } = stage();
    const root = group('root');
    const { bones, skin } = spine(root, [0, 1]);
    const data = CreateCylinderVertexData({
      height: 1,
      diameterBottom: 0.3,
      diameterTop: 0.2,
      subdivisions: 10,
      cap: 0,
    });
    data.transform(Matrix.Translation(0, 0.5, 0));
    const weights = vectors(data.positions!).map(() =>
      Array.from({ length: kit.INFLUENCES }, (_, i) => +(i === 0)),
    );
    setParent(skin(data, weights, 'leg'), root);
    scaleOf(root).set(-2, 2, 2);
    const capsules = billow.addCapsules(root, { friction: 0.2 });
    expect(capsules).toHaveLength(1);
    const { radius, topRadius, height, friction } = capsules[0].settings as any;
    expect(Math.max(radius, topRadius)).toBeCloseTo(0.3, 1);
    expect(Math.min(radius, topRadius)).toBeCloseTo(0.2, 1);
    expect(height).toBeCloseTo(2.5, 0.5);
    expect(friction).toBe(0.2);
    kit.turnBone(bones[0], Math.PI / 2, 0);
    frames();
    expect(Math.abs(capsules[0].position.z)).toBeCloseTo(1, 0.5);
    expect(() => billow.addCapsules(group('empty'))).toThrow('character must be a skinned mesh');
    expect(() => billow.addCapsules(root, { bones: ['tail'] })).toThrow('bones must be one of');
    for (const stranger of [undefined, spine(group('other'), [0]).bones[0]])
      expect(() => billow.addCapsules(root, { bones: [stranger as any] })).toThrow(
        "the character's skeleton",
      );
  });

  it('is a mesh that follows the animation', () => {
    const { billow, sheet, frames, pose, skinned } = character();
    const mesh = sheet();
    const collider = billow.addCollider(mesh, { shape: 'mesh' });
    frames(10, 1 / 60, (frame) => pose(frame / 30));
    const { mesh: shape, position, rotation } = collider.settings as any;
    const toWorld = Matrix.Compose(
      Vector3.One(),
      new Quaternion(rotation.x, rotation.y, rotation.z, rotation.w),
      new Vector3(position.x, position.y, position.z),
    );
    const points = vectors(shape.positions).map((point) => Vector3.TransformCoordinates(point, toWorld));
    expect(farthest(points, skinned(mesh))).toBeLessThan(1e-4);
  });

  it.each([
    { shape: 'sphere', radius: 1 },
    { mesh: { positions: [0, 0, 0, 1, 0, 0, 0, 0, 1], indices: [0, 1, 2] } },
  ])('still follows the character once the mesh is given another shape: %#', (shape) => {
    const { billow, root, sheet, frames } = character();
    const collider = billow.addCollider(sheet(), { shape: 'mesh' });
    collider.set(shape as any);
    root.position.z = 2;
    frames(2);
    expect(collider.position.z).toBeCloseTo(2);
  });
});

it('a skirt takes smooth weights from both legs, and none from a hand that hangs inside it', () => {
  const { billow, group, spine, meshOf, frames } = stage();
  const root = group('root');
  // Each bone is the child of the last: a leg, the other leg, an upper arm far above, and its hand.
  const { bones, skin } = spine(root, [0, 0, 0, 0]);
  const limbs = [
    [-0.1, 0.5],
    [0.1, 0.5],
    [0, 3],
    [0.24, 0.5],
  ].map(([x, y], i) =>
    CreateCylinderVertexData({
      height: i < 2 ? 1 : 0.2,
      diameter: 0.08,
      subdivisions: 8,
      tessellation: 8,
      cap: 0,
    }).transform(Matrix.Translation(x, y, 0)),
  );
  const count = limbs[0].positions!.length / 3;
  const data = limbs[0].merge(limbs.slice(1));
  const weights = vectors(data.positions!).map((_, vertex) =>
    Array.from({ length: kit.INFLUENCES }, (_, i) => +(i === Math.floor(vertex / count))),
  );
  setParent(skin(data, weights, 'hero'), root);
  const tube = CreateCylinderVertexData({ height: 0.4, diameter: 0.6, subdivisions: 4, cap: 0 });
  const skirt = meshOf(tube.transform(Matrix.Translation(0, 0.5, 0)), 'skirt');
  const rest = worldVertices(skirt);
  billow.addCloth(skirt, { wearer: root, maxDistance: 0 });
  kit.turnBone(bones[3], 1, 0);
  frames();
  expect(farthest(worldVertices(skirt), rest)).toBeLessThan(1e-5);
  kit.turnBone(bones[1], 0.5, 0);
  frames();
  const moves = worldVertices(skirt).map((point, i) => point.subtract(rest[i]).length());
  expect(Math.max(...moves)).toBeGreaterThan(0.15);
  // Unsmoothed, the whole of the leg's motion would fall on the one edge between the legs.
  expect(Math.max(...moves.slice(1, 25).map((move, i) => Math.abs(move - moves[i])))).toBeLessThan(
    Math.max(...moves.slice(0, 25)) / 4,
  );
});
