import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { query } from 'bitecs';
import { describe, expect, it } from 'vitest';
import type { Simulation } from '../../src/index.js';
import { attribute, farthest, kit, scaleOf, setParent, vectors, worldVertices } from './stage.js';
import { character, isCollar } from './character.js';

const anchorCount = ({ world, components }: Simulation) => query(world, [components.Anchor]).length;

describe('a skinned mesh as cloth', () => {
  it.each([1, -1])(
    'is drawn where the renderer skins it by all its bones, at 144 frames a second, mirror %i',
    (mirror) => {
      const { billow, frames, sheet, pose, skinned } = character(mirror);
      const [cape, twin] = [sheet(), sheet()];
      pose(0.3);
      billow.addCloth(cape, { maxDistance: 0 });
      for (let frame = 1; frame <= 24; frame++) {
        frames(1, 1 / 144, () => pose(0.3 + frame / 144));
        expect(farthest(worldVertices(cape), skinned(twin))).toBeLessThan(1e-5);
      }
    },
  );

  it('strays as far as its vertex colours allow', () => {
    const { billow, frames, sheet, pose, skinned } = character();
    const [cape, twin] = [sheet(true, 1, ({ y }) => [1, Math.max(0, 1.4 - y), 1, 1]), sheet()];
    const greens = vectors(attribute(cape, 'position')).map(({ y }) => Math.max(0, 1.4 - y));
    const body = billow.addCloth(cape, { maxDistance: { channel: 'g', scale: 0.1 } });
    frames(20, 1 / 60, (frame) => pose(frame / 60));
    const places = vectors(body.positions());
    const gaps = skinned(twin).map((point, vertex) =>
      Vector3.Distance(point, places[body.particleOf(vertex)]),
    );
    gaps.forEach((gap, vertex) => expect(gap).toBeLessThan(0.1 * greens[vertex] + 1e-5));
    expect(Math.max(...gaps)).toBeCloseTo(0.09, 3);
  });

  it.each([
    [1, 1],
    [1, -1],
    [-1, 1],
    [-1, -1],
  ])('has its backstop on the side of the bones, mirror %i, facing %i', (mirror, facing) => {
    const { billow, simulation, frames, sheet } = character(mirror);
    const cape = sheet(true, facing);
    billow.addCloth(cape, { pins: isCollar, backstop: 0.03 });
    simulation.addWind({ velocity: [0, 0, 10] });
    frames(15);
    expect(Math.max(...worldVertices(cape).map(({ z }) => z))).toBeCloseTo(-0.17, 3);
  });

  it('keeps its shape through a sprint, a spin and a teleport, among capsules', () => {
    const { billow, root, bones, frames, sheet, pose } = character();
    const [cape, hero] = [sheet(), sheet()];
    const body = billow.addCloth(cape, { pins: isCollar });
    billow.addCollider(hero, { shape: 'capsule', bone: bones[1], to: bones[6], radius: 0.15 });
    frames(60, 1 / 60, (frame) => pose((frame / 60) ** 2));
    const relative = () =>
      vectors(body.positions()).map((point) =>
        point.subtract(new Vector3(root.position.x, root.position.y, root.position.z)),
      );
    const before = relative();
    root.position.x += 500;
    billow.teleport(root);
    frames(1, 1e-4);
    expect(farthest(relative(), before)).toBeLessThan(1e-3);
    frames(30);
    const [places, { ends, restLengths }] = [vectors(body.positions()), body.springs()];
    const stretches = restLengths.map(
      (rest, i) => Vector3.Distance(places[ends[2 * i]], places[ends[2 * i + 1]]) / rest,
    );
    expect(Math.max(...stretches)).toBeLessThan(1.1);
    expect(Math.max(...relative().map((point) => point.length()))).toBeLessThan(2.6);
  });

  it("copies the weights of its wearer's nearest vertices, or follows one bone", () => {
    const { billow, root, bones, frames, sheet, pose, skinned } = character();
    const [hero, shirt, cape] = [sheet(), sheet(false), sheet(false)];
    for (const mesh of [shirt, cape]) setParent(mesh, null);
    scaleOf(shirt).x = -1;
    const start = worldVertices(cape);
    billow.addCloth(shirt, { wearer: root, maxDistance: 0 });
    billow.addCloth(cape, { wearer: root, bone: bones[5], maxDistance: 0 });
    const boneMatrix = () => kit.boneMatrix(bones[5], hero);
    const intoBone = boneMatrix().invert();
    frames(3, 1 / 60, () => pose(0.4));
    expect(farthest(worldVertices(shirt), skinned(hero))).toBeLessThan(1e-5);
    const carried = start.map((point) =>
      Vector3.TransformCoordinates(point, intoBone.multiply(boneMatrix())),
    );
    expect(farthest(worldVertices(cape), carried)).toBeLessThan(1e-5);
  });

  it('takes its anchor with it when removed, and follows again after a restore', () => {
    const { billow, simulation, frames, sheet, pose, skinned } = character();
    const [cape, twin] = [sheet(), sheet()];
    const body = billow.addCloth(cape, { maxDistance: 1 });
    body.setSkin({ maxDistance: ({ y }) => -y });
    const snapshot = simulation.snapshot();
    expect(anchorCount(simulation)).toBe(1);
    body.remove();
    expect(anchorCount(simulation)).toBe(0);
    simulation.restore(snapshot);
    frames(2, 1 / 60, () => pose(0.1));
    expect(farthest(worldVertices(cape), skinned(twin))).toBeLessThan(1e-5);
  });

  it('sleeps once the character stands still, though frames and ticks do not line up, and wakes when a bone turns', () => {
    const { billow, bones, frames, sheet, pose } = character();
    const [cape, hero] = [sheet(), sheet()];
    const body = billow.addCloth(cape, { maxDistance: ({ y }) => 0.01 * (1.4 - y), fabric: { damping: 10 } });
    billow.addCollider(hero, { shape: 'capsule', bone: bones[3], radius: 0.15 });
    frames(5, 1 / 47, (frame) => pose(frame / 470));
    frames(140, 1 / 47);
    expect(body.asleep).toBe(true);
    kit.turnBone(bones[3], 0.1, 0);
    frames(1, 1 / 47);
    expect(body.asleep).toBe(false);
  });

  it("takes a bone by its name, and lists the skeleton's names when there is no such bone", () => {
    const { billow, simulation, bones, frames, sheet, pose } = character();
    const hero = sheet();
    const [named, given] = ['3', bones[3]].map((bone) => ({
      anchor: billow.addAnchor(hero, bone),
      capsule: billow.addCollider(hero, { shape: 'capsule', bone, to: '5', radius: 0.1, mask: 0 }),
      cape: billow.addCloth(sheet(false), { wearer: hero.parent, bone, maxDistance: 0 }),
    }));
    frames(3, 1 / 60, (frame) => pose(frame / 10));
    expect(named.anchor.position).toEqual(given.anchor.position);
    expect(named.capsule.settings).toEqual(given.capsule.settings);
    expect(named.cape.positions()).toEqual(given.cape.positions());

    expect(() => billow.addCollider(hero, { shape: 'capsule', bone: 'Chest' })).toThrow(
      /addCollider: bone must be one of "0", .*"7", got "Chest"/,
    );
    expect(() => billow.addAnchor(sheet(false), '3')).toThrow('"cape" has no skeleton');
    expect(() => billow.addAnchor(hero, hero as never)).toThrow(/got the \w*Mesh "cape"/);
    expect(simulation.colliders).toHaveLength(2);
  });

  it('refuses bad options before it adds anything', () => {
    const { billow, simulation, bones, sheet } = character();
    const add = (def: object) => () => billow.addCloth(sheet(false), def);
    expect(add({ maxDistance: -1 })).toThrow(
      'addCloth: maxDistance must be a number from 0 to Infinity, got -1',
    );
    expect(add({ backstop: { channel: 'r', scale: 1 } })).toThrow('has no vertex colours');
    expect(add({ backstop: { channel: 'x', scale: 1 } })).toThrow('backstop.channel');
    expect(add({ wearer: 'hero' })).toThrow('wearer must be');
    expect(add({ bone: bones[0] })).toThrow('bone must be');
    expect([simulation.bodies.length, anchorCount(simulation)]).toEqual([0, 0]);
  });
});
