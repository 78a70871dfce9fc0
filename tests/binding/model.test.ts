import { describe, expect, it } from 'vitest';
import { fabrics } from '../../src/index.js';
import { bodyOf } from '../../src/render/bound-mesh.js';
import { ball, figure, strand, tube } from './figure.js';
import { kit, setParent } from './stage.js';

function dressed() {
  const set = figure();
  const hair = strand(set.head, [0, 0, -0.15], [0, -0.1, 0], 3, 'Hair_');
  const body = set.flesh('Body', [tube(0.15, 0.5, 0, 1.2, 0), set.hips], [ball(0.1, 0, 1.6, 0), set.head]);
  const [skirt, prop] = [
    set.meshOf(tube(0.25, 0.4, 0, 0.8, 0), 'Skirt'),
    set.meshOf(ball(0.2, 1, 1, 0), 'Prop'),
  ];
  for (const mesh of [skirt, prop]) setParent(mesh, set.root);
  return { ...set, hair, body, skirt, prop };
}

describe('addModel', () => {
  it('sets up every kind of thing, with nodes and bones by name, and removes them all', () => {
    const { billow, simulation, root, head, skirt, prop, body, frames } = dressed();
    kit.setExtras(root, { billow: { type: 'capsules', bones: 'head' } });
    kit.setExtras(head, {
      billow: { type: 'boneChains', roots: ['Hair 0'], springBack: 3, radius: { 'hair 1': '0.02' } },
    });
    kit.setExtras(skirt, { billow: { type: 'cloth', wearer: 'Body', bone: 'Hips', maxDistance: 0.1 } });
    kit.setExtras(prop, { billow: { type: 'softBody', solid: 'foam', cells: 3 } });
    kit.setExtras(body, { billow: [{ type: 'collider', shape: 'capsule', bone: 'Hips', friction: 0.1 }] });
    const model = billow.addModel(root);
    expect(model.bodies.map(({ kind }) => kind).sort()).toEqual(['cloth', 'rope', 'softBody']);
    expect(model.colliders.map(({ settings }) => [settings.friction, +settings.radius.toFixed(1)])).toEqual([
      [0.5, 0.1],
      [0.1, expect.closeTo(0.15, 0.9)],
    ]);
    frames(30, 1 / 60, (frame) => (root.position.x = -frame / 29));
    expect(bodyOf(skirt)!.body.motion().position.x).toBeCloseTo(-1, 0.5);
    model.remove();
    model.remove();
    expect([simulation.bodies, simulation.colliders, bodyOf(skirt)]).toEqual([[], [], undefined]);
  });

  it.each([
    { billow: { type: 'cloth', fabric: 'silk', tearing: true, gravityScale: 0.5, lod: { distance: 9 } } },
    { billow: '{"type": "cloth", "fabric": "silk", "tearing": true, "gravityScale": 0.5}' },
    {
      Billow: { Type: 'Cloth', FABRIC: 'Silk ', tearing: 1, gravityscale: '0.5', LOD: '{"Distance": "inf"}' },
    },
    { BILLOW: '{"TYPE": "CLOTH", "fabric": "SILK", "tearing": "True", "gravity_scale": " .5"}' },
  ])('reads a property however it was typed: %#', (extras) => {
    const { billow, root, skirt } = dressed();
    kit.setExtras(skirt, extras);
    expect(billow.addModel(root).bodies[0].settings).toMatchObject({
      fabric: fabrics.silk,
      tearing: true,
      gravityScale: 0.5,
    });
  });

  it.each([
    [{ type: 'clothe' }, 'type must be one of'],
    [{ fabric: 'silk' }, 'type must be one of'],
    ['{type: cloth}', 'billow is not JSON'],
    ['cloth', 'billow must be an object'],
    [{ type: 'cloth', fabrik: 'silk' }, 'fabrik is not a known field'],
    [{ type: 'cloth', fabric: { density: 'heavy' } }, 'fabric.density must be a number'],
    [{ type: 'cloth', pins: '(p) => p.y > 0' }, 'pins must be'],
    [{ type: 'cloth', wearer: 'Nobody' }, 'wearer must be the name of a node'],
    [
      { type: 'collider', shape: 'capsule', bone: 'Tail' },
      'bone must be the name of a bone of the model \\("Hips", "Head"',
    ],
    ['{"type": "cloth", "__proto__": {"polluted": 1}}', '__proto__ is not a known field'],
  ])('names the node and the field, and adds nothing: %j', (property, message) => {
    const { billow, simulation, root, skirt, prop } = dressed();
    kit.setExtras(skirt, { billow: { type: 'cloth' } });
    kit.setExtras(prop, { billow: property });
    expect(() => billow.addModel(root)).toThrow(new RegExp(`^addModel: on "Prop", ${message}`));
    expect([simulation.bodies, simulation.colliders, bodyOf(skirt)]).toEqual([[], [], undefined]);
  });

  it('leaves a child that has a property of its own out of the object above it', () => {
    const { billow, root, skirt, prop, group } = dressed();
    const object = group('Dress');
    for (const [child, parent] of [
      [object, root],
      [skirt, object],
      [prop, object],
    ])
      setParent(child, parent);
    kit.setExtras(object, { billow: { type: 'cloth' } });
    kit.setExtras(prop, { billow: { type: 'collider', shape: 'sphere' } });
    expect(billow.addModel(root).bodies[0].pieces()).toHaveLength(1);
    expect(bodyOf(prop)).toBeUndefined();
  });
});

describe('describe', () => {
  it('does so for hair and for a soft body', () => {
    const made = [0, 1].map(dressed);
    const { billow, hair, prop } = made[0];
    const bodies = [
      billow.addBoneChain(hair[0], { tip: 0.05, maxAngle: 0.5, cord: 'chain' }),
      billow.addSoftBody(prop, { cells: 3, pins: ({ y }, _: number) => y > 1.19 }),
    ];
    kit.setExtras(made[1].root, { billow: billow.describe(bodies[0]) });
    kit.setExtras(made[1].prop, { billow: billow.describe(bodies[1]) });
    const factsOf = (body: any) => [body.settings, body.particleCount, body.pinned()];
    expect(made[1].billow.addModel(made[1].root).bodies.map(factsOf)).toEqual(bodies.map(factsOf));
  });

  it('gives tuned values back as JSON, from which addModel makes the same body', () => {
    const made = [0, 1].map(dressed);
    const { billow, skirt, body: wearer, frames } = made[0];
    const body = billow.addCloth(skirt, {
      wearer,
      pins: ({ y }) => y > 0.99,
      maxDistance: 0.1,
      lod: { distance: 1e3 },
    });
    body.set({ fabric: { ...fabrics.rubber, friction: 0.3 }, inertia: 0.4 });
    body.setSkin({ maxDistance: ({ y }) => (y > 0.7 ? 0.02 : Infinity) });
    body.pin([0]);
    const described = billow.describe(body);
    expect(JSON.parse(JSON.stringify(described))).toEqual(described);
    expect(described).toMatchObject({
      type: 'cloth',
      wearer: 'Body',
      inertia: 0.4,
      fabric: { maxStretch: null },
    });
    kit.setExtras(made[1].skirt, { billow: JSON.stringify(described) });
    const [twin] = made[1].billow.addModel(made[1].root).bodies;
    expect(twin.settings).toEqual(body.settings);
    for (const step of [frames, made[1].frames]) step(10);
    twin.positions().forEach((part: number, i: number) => expect(part).toBeCloseTo(body.positions()[i], 4));
    expect(() => billow.describe(twin)).toThrow(
      "describe: body must be cloth, a soft body or bone chains made from this scene's",
    );
  });
});
