import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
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

  it('takes 1 and 0 for every flag of a chain', () => {
    const { billow, root, hair } = dressed();
    strand(hair[1], [0.1, 0, 0], [0.1, 0, 0], 1);
    kit.setExtras(hair[0], { billow: { type: 'boneChains', branches: 0, linked: '0', tip: 0.1 } });
    expect(billow.addModel(root).bodies[0].particleCount).toBe(4);
  });

  it.each(['', '_1'])("finds each character's own parts, where the second's names end in %j", (suffix) => {
    const { billow, root, group, flesh, meshOf } = dressed();
    const [file, other] = [group('File'), group('Other')];
    // As three.js's loader does, where a name is taken.
    const named = (node: any, name: string) => {
      kit.setExtras(node, { name });
      return Object.assign(node, { name: name + suffix });
    };
    const hips = named(kit.joint('', other, 5, 1, 0), 'Hips');
    const tail = strand(hips, [0, 0, -0.3], [0, -0.1, 0], 3).map((joint, i) => named(joint, `Hair_${i}`));
    const body = named(flesh('', [tube(0.15, 0.5, 5, 1.2, 0), hips]), 'Body');
    const skirt = meshOf(tube(0.25, 0.4, 5, 0.8, 0));
    for (const node of [body, skirt]) setParent(node, other);
    for (const node of [root, other]) setParent(node, file);
    kit.setExtras(hips, { billow: { type: 'capsules' }, name: 'Hips' });
    kit.setExtras(tail[0], { billow: { type: 'boneChains', roots: 'Hair_0' }, name: 'Hair_0' });
    kit.setExtras(skirt, { billow: { type: 'cloth', wearer: 'Body', bone: 'Hips' } });
    const { bodies, colliders } = billow.addModel(file);
    for (const { position } of [...bodies.map((each) => each.motion()), ...colliders])
      expect(position.x).toBeCloseTo(5, 1);
    expect(bodies.map(billow.describe)).toMatchObject([
      { roots: ['Hair_0'] },
      { wearer: 'Body', bone: 'Hips' },
    ]);
  });

  it('removes the body that a new geometry has put in the place of its own', () => {
    const { billow, simulation, root, skirt, meshOf, frames } = dressed();
    kit.setExtras(skirt, { billow: { type: 'cloth' } });
    const model = billow.addModel(root);
    kit.takeGeometry(skirt, meshOf(tube(0.3, 0.4, 0, 0.8, 0)));
    frames();
    expect([model.bodies[0].alive, simulation.bodies.length]).toEqual([false, 1]);
    model.remove();
    expect(simulation.bodies).toEqual([]);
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
    const { billow, hair } = made[0];
    const [prop, twin] = made.map(({ meshOf, root }) => {
      const crate = meshOf(CreateBoxVertexData({ size: 0.4 }));
      setParent(crate, root);
      return crate;
    });
    const bodies = [
      billow.addBoneChain(hair[0], { tip: 0.05, maxAngle: 0.5, cord: 'chain' }),
      billow.addSoftBody(prop, { cells: 3, pins: ({ y }) => y > 0.19 }),
    ];
    bodies[0].setSkin({ maxDistance: ({ y }) => -y / 10 });
    kit.setExtras(made[1].root, { billow: billow.describe(bodies[0]) });
    kit.setExtras(twin, { billow: billow.describe(bodies[1]) });
    const factsOf = (body: any) => [body.settings, body.particleCount, body.pinned()];
    const copies = made[1].billow.addModel(made[1].root).bodies;
    expect(copies.map(factsOf)).toEqual(bodies.map(factsOf));
    expect(made[1].billow.describe(copies[0]).maxDistance[2]).toBeCloseTo(0.02);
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
