/** The capsules and the hair of a faded character rest, which must not show. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { describe, expect, test } from 'vitest';
import { ball, figure, strand, tube } from './figure.js';
import { farthest, isResting, kit, setParent, vectors, worldMatrix } from './stage.js';

/** He runs along x at 3 m/s and swings a leg, in a skirt and with a braid, in the wind. */
function runner(lod: { distance: number } | undefined) {
  const set = figure();
  const { billow, simulation, root, hips, head, flesh, meshOf, camera, frames } = set;
  const legs = [-0.1, 0.1].map((x) => kit.joint(`Leg${x}`, hips, x, -0.05, 0));
  const braid = strand(head, [0, 0, -0.15], [0, -0.1, 0], 4);
  flesh(
    'body',
    [ball(0.12, 0, 1.6, 0), head],
    [tube(0.13, 0.4, 0, 1.2, 0), hips],
    ...legs.map((leg) => [tube(0.07, 0.8, leg.position.x, 0.5, 0), leg]),
  );
  const skirt = meshOf(tube(0.25, 0.4, 0, 0.8, 0), 'skirt');
  setParent(skirt, root);
  const capsules = billow.addCapsules(root);
  const cloth = billow.addCloth(skirt, { wearer: root, maxDistance: ({ y }) => 0.99 - y, lod });
  const hair = billow.addBoneChains([braid[0]], { lod });
  simulation.addWind({ velocity: [0, 0, 3] });
  camera.position.z = -50;
  const clock = { time: 0 };
  const run = (count: number, seconds = 1 / 60, look?: () => void) =>
    frames(count, seconds, () => {
      look?.();
      clock.time += seconds;
      root.position.x = 3 * clock.time;
      legs.forEach((leg, i) => kit.turnJoint(leg, 0.6 * Math.sin(8 * clock.time + Math.PI * i), 0));
    });
  const resting = () => capsules.filter(isResting).length;
  return { ...set, braid, skirt, capsules, cloth, hair, clock, run, resting };
}

const placesOf = (colliders: any[]) => colliders.map(({ position: { x, y, z } }) => new Vector3(x, y, z));

describe('a faded character', () => {
  test('rests his capsules and his hair, which are where he is when the game asks', () => {
    const [faded, full] = [runner({ distance: 10 }), runner(undefined)];
    for (const { run } of [faded, full]) run(40);
    expect([faded.resting(), full.resting()]).toEqual([faded.capsules.length, 0]);
    expect(kit.isSkinnedByRenderer(faded.skirt)).toBe(true);
    expect(farthest(placesOf(faded.capsules), placesOf(full.capsules))).toBeLessThan(1e-5);
    const bones = faded.braid.map((joint) => worldMatrix(joint).getTranslation());
    expect(farthest(bones, vectors(faded.hair.positions()))).toBeLessThan(1e-5);
  });

  test('kicks a ball and parts a curtain in his way, and leaves nothing behind where he began to rest', () => {
    const [faded, full] = [runner({ distance: 10 }), runner(undefined)].map((set) => {
      const { simulation, billow, cloth, hair, run, meshOf, resting } = set;
      for (const body of [cloth, hair]) body.set({ mask: 0 });
      const add = (x: number) =>
        simulation.addCollider({
          shape: 'sphere',
          radius: 0.1,
          mass: 1,
          gravityScale: 0,
          position: [x, 1.2, 0.1],
        });
      const curtain = billow.addCloth(meshOf(tube(0.1, 1, 9, 1.5, 0)), {
        pins: ({ y }) => y > 1.99,
        fabric: { drag: 0, skinDrag: 0 },
      });
      run(80);
      const [rested, behind] = [resting(), add(0.05)];
      run(104);
      const swing = curtain.drawnBounds().max.x - 9;
      curtain.remove();
      const ahead = add(14);
      run(110);
      return { rested, swing, behind: behind.position, kick: placesOf([{ position: ahead.velocity }])[0] };
    });
    expect(faded.rested).toBeGreaterThan(0);
    expect(faded.behind).toEqual({ x: 0.05, y: 1.2, z: 0.1 });
    expect(Math.min(full.kick.length(), full.swing / 0.3)).toBeGreaterThan(1);
    expect(Vector3.Distance(faded.kick, full.kick)).toBeLessThan(1e-3);
    expect(faded.swing).toBeCloseTo(full.swing, 3);
  });

  test('rests when hair is all that he wears', () => {
    const { billow, camera, frames, flesh, root, head } = figure();
    const braid = strand(head, [0, 0, -0.15], [0, -0.1, 0], 3);
    flesh('body', [ball(0.12, 0, 1.6, 0), head], [ball(0.01, 0, 1.4, -0.15), braid[2]]);
    billow.addBoneChains([braid[0]], { lod: { distance: 10 } });
    const capsules = billow.addCapsules(root);
    camera.position.z = -50;
    frames(2);
    expect(capsules.map(isResting)).toEqual([true]);
  });

  test('throws a ball from his hand, which parts a curtain far out of his reach', () => {
    const { billow, meshOf, head, run, resting } = runner({ distance: 10 });
    const prop = meshOf(ball(0.15, 0, 0, 0));
    setParent(prop, head);
    billow.addCollider(prop, { shape: 'sphere' });
    const curtain = billow.addCloth(meshOf(tube(0.1, 1, 0, 1.5, 30)), { pins: ({ y }) => y > 1.99 });
    run(5);
    setParent(prop, null);
    prop.position.set(0, 1.2, 29);
    billow.teleport(prop);
    run(15, 1 / 60, () => (prop.position.z += 0.1));
    expect(resting()).toBeGreaterThan(0);
    expect(curtain.drawnBounds().max.z).toBeGreaterThan(30.3);
  });

  test('does not rest on a skirt that has been hung up elsewhere', () => {
    const { simulation, cloth, hair, run, resting } = runner({ distance: 10 });
    hair.remove();
    run(5);
    cloth.setSkin({ anchor: simulation.addAnchor({ position: [0, 1, 5] }) });
    run(1);
    expect(resting()).toBe(0);
  });

  test('carries what is attached to a capsule, or hangs from his skirt', () => {
    const { simulation, capsules, cloth, run } = runner({ distance: 10 });
    run(30);
    const weights = [capsules[0], cloth].map((to) => {
      const { position: point } = to.motion?.() ?? to;
      const weight = simulation.addCollider({
        shape: 'sphere',
        radius: 0.02,
        mass: 0.01,
        mask: 0,
        position: point,
      });
      simulation.attach({ a: { to, point }, b: { to: weight, point } });
      return weight;
    });
    run(60);
    for (const { position } of weights) expect(position.x).toBeCloseTo(4.5, 0);
  });

  test.each([60, 144])(
    'fades in the same whatever was read, and from a snapshot, at %i frames a second',
    (rate) => {
      const [quiet, watched] = [runner({ distance: 10 }), runner({ distance: 10 })];
      quiet.run(20, 1 / rate);
      watched.run(20, 1 / rate, () => [
        watched.cloth.positions(),
        watched.hair.motion(),
        placesOf(watched.capsules),
      ]);
      const [bytes, { time }] = [watched.simulation.snapshot(), watched.clock];
      function approach({ camera, run, cloth, hair, resting }: typeof quiet) {
        camera.position.z = -4;
        run(rate / 2 + 1, 1 / rate);
        return [resting(), cloth.settings.blend, cloth.positions(), hair.positions()];
      }
      const expected = approach(quiet);
      expect(expected.slice(0, 2)).toEqual([0, 1]);
      expect(approach(watched)).toEqual(expected);
      watched.simulation.restore(bytes);
      watched.clock.time = time;
      expect(approach(watched)).toEqual(expected);
    },
  );
});
