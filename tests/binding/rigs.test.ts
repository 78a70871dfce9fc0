import { describe, expect, it } from 'vitest';
import { ball, figure, placeOf, strand, tube } from './figure.js';
import { farthest, kit, scaleOf, setParent, worldVertices } from './stage.js';

/** The head has the most vertices, and a mesh that lists no other bone. */
function person() {
  const set = figure();
  const thigh = kit.joint('Thigh', set.hips, 0, -0.1, 0);
  const shin = kit.joint('Shin', thigh, 0, -0.45, 0);
  set.flesh('Face', [ball(0.1, 0, 1.6, 0), set.head]);
  const body = set.flesh(
    'Body',
    [tube(0.13, 0.45, 0, 1.25, 0), set.hips],
    [tube(0.06, 0.34, 0, 0.72, 0), thigh],
    [tube(0.05, 0.32, 0, 0.21, 0), shin],
  );
  return { ...set, thigh, shin, body };
}

const topDown = (capsules: any[]) => capsules.toSorted((a, b) => b.position.y - a.position.y);
const widthOf = ({ settings }: any) => Math.max(settings.radius, settings.topRadius ?? 0);

describe('a character whose meshes each list only their own bones', () => {
  it('gets a capsule on every bone, and those of a limb overlap at its joint', () => {
    const { billow, root } = person();
    const capsules = topDown(billow.addCapsules(root));
    expect(capsules.map((capsule) => +widthOf(capsule).toFixed(2))).toEqual([
      expect.closeTo(0.1, 1),
      0.13,
      0.06,
      0.05,
    ]);
    const [, , thigh, shin] = capsules;
    expect(thigh.position.y - thigh.settings.height / 2).toBeLessThan(0.45 - 0.04);
    expect(shin.position.y + shin.settings.height / 2).toBeGreaterThan(0.45 + 0.04);
  });

  it('lends a skirt the weights of the bones inside it', () => {
    const { billow, root, head, hips, meshOf, frames } = person();
    const skirt = meshOf(tube(0.2, 0.3, 0, 0.9, 0));
    const rest = worldVertices(skirt);
    billow.addCloth(skirt, { wearer: root, maxDistance: 0 });
    kit.turnJoint(head, 0.6, 0);
    hips.position.z = 0.5;
    frames();
    expect(
      farthest(
        worldVertices(skirt),
        rest.map((point) => point.addInPlaceFromFloats(0, 0, 0.5)),
      ),
    ).toBeLessThan(1e-4);
  });

  it('has a garment of several meshes, each skinned by its own list', () => {
    const { billow, root, hips, thigh, flesh, group, frames } = person();
    const dress = group('Dress');
    setParent(dress, root);
    const make = () => [
      flesh('Bodice', [tube(0.2, 0.2, 0, 1.1, 0), hips]),
      flesh('Hem', [tube(0.2, 0.2, 0, 0.85, 0), thigh]),
    ];
    const [parts, twins] = [make(), make()];
    for (const part of parts) setParent(part, dress);
    billow.addCloth(dress, { maxDistance: 0 });
    kit.turnJoint(thigh, 0.5, 0.2);
    frames();
    parts.forEach((part, i) => {
      const skinned = kit.skinnedPositions(twins[i]);
      worldVertices(part)
        .flatMap((point) => point.asArray())
        .forEach((value, k) => expect(value).toBeCloseTo(skinned[k], 4));
    });
  });
});

describe('colliders leave out what is simulated', () => {
  it.each(['before', 'after'])('capsules that are added %s a garment fit the body', (order) => {
    const { billow, root, thigh, flesh } = person();
    const gown = flesh('Gown', [tube(0.2, 0.5, 0, 0.7, 0), thigh], [tube(0.21, 0.5, 0, 0.7, 0), thigh]);
    if (order === 'after') billow.addCloth(gown, { maxDistance: 0.1 });
    const [capsule] = billow.addCapsules(root, { bones: ['Thigh'] });
    if (order === 'before') billow.addCloth(gown, { maxDistance: 0.1 });
    expect(widthOf(capsule)).toBeCloseTo(0.06, 2);
  });

  it("a character's own mesh loses the triangles of a garment", () => {
    const { billow, root, thigh, flesh } = person();
    const count = (collider: any) => collider.settings.mesh.indices.length;
    const bare = count(billow.addCollider(root, { shape: 'mesh' }));
    const gown = flesh('Gown', [tube(0.2, 0.5, 0, 0.7, 0), thigh]);
    const collider = billow.addCollider(root, { shape: 'mesh' });
    expect(count(collider)).toBeGreaterThan(bare);
    billow.addCloth(gown, { maxDistance: 0.1 });
    expect(count(collider)).toBe(bare);
  });
});

it('a wearer that is cloth itself still lends its weights', () => {
  const { billow, hips, flesh, meshOf, frames } = person();
  const [coat, belt] = [flesh('Coat', [tube(0.2, 0.4, 0, 1.1, 0), hips]), meshOf(tube(0.25, 0.1, 0, 1.1, 0))];
  billow.addCloth(coat, { maxDistance: 0 });
  const body = billow.addCloth(belt, { wearer: coat, maxDistance: 0 });
  hips.position.x = 1;
  frames(2);
  expect(body.motion().position.x).toBeCloseTo(1, 2);
});

it.each([
  [2, 1],
  [0.5, 1],
  [2, 60],
])('capsules, hair and clothes scale with their character, by %f in %i frames', (scale, count) => {
  const { billow, root, head, hips, flesh, frames } = person();
  const capsules = [
    ...billow.addCapsules(root),
    billow.addCollider(root, { shape: 'capsule', bone: 'Shin' }),
  ];
  const hair = strand(head, [0, 0, -0.2], [0, -0.1, 0], 5);
  const skirt = flesh('Skirt', [tube(0.2, 0.4, 0, 0.8, 0), hips]);
  const bodies = [
    billow.addBoneChains([hair[0]]),
    billow.addCloth(skirt, { pins: ({ y }: any) => y > 0.99 }),
    billow.addCloth(flesh('Sash', [tube(0.3, 0.1, 0, 1.3, 0), hips]), { maxDistance: 0.05 }),
  ];
  frames(30);
  const measure = () => [
    ...capsules.flatMap(({ settings, position }) => [settings.radius, settings.height, position.y]),
    ...hair.map((joint) => placeOf(joint).y),
    ...bodies.map((body) => body.drawnBounds().min.y),
  ];
  const before = measure();
  frames(count, 1 / 60, (frame: number) =>
    scaleOf(root).set(...(Array(3).fill(scale ** ((frame + 1) / count)) as [1, 1, 1])),
  );
  frames(count > 1 ? 60 : 3);
  measure().forEach((size, i) => expect(size).toBeCloseTo(scale * before[i], 1.7));
  bodies[1].set({ restScale: 1.5 });
  expect([bodies[1].settings.restScale, billow.describe(bodies[1]).restScale]).toEqual([
    expect.closeTo(1.5 * scale),
    1.5,
  ]);
});

it.each([{ pins: ({ y }: any) => y > 1.29 }, {}])(
  'a piece that is cut off a garment is left on the ground: %#',
  (options) => {
    const { billow, simulation, root, hips, flesh, frames } = figure();
    simulation.addCollider({ shape: 'plane' });
    const coat = flesh('Coat', [tube(0.2, 0.6, 0, 1, 0), hips]);
    const body = billow.addCloth(coat, {
      ...options,
      maxDistance: 0.05,
      springBack: 2,
      inertia: 0.2,
      tearing: 20,
    });
    simulation.cut([-9, 0.85, -9], [9, 0.85, -9], [0, 0.85, 9]);
    const middles = () =>
      body
        .pieces()
        .map((piece: Uint32Array) =>
          [0, 1].map(
            (k) => piece.reduce((sum, p) => sum + body.drawnPositions()[3 * p + k], 0) / piece.length,
          ),
        );
    frames(90);
    frames(30, 1 / 60, (frame) => (root.position.x = frame / 10));
    body.set({ blend: 0 });
    frames(10, 1 / 60, (frame) => (root.position.x = 3 + frame / 9));
    expect(middles()).toEqual([
      [expect.closeTo(4, 0.5), expect.closeTo(1.1, 0.5)],
      [expect.closeTo(0, 0), expect.closeTo(0.05, 0.8)],
    ]);
  },
);
