import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { describe, expect, it } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { ball, figure, placeOf, strand, tube } from './figure.js';
import { farthest, kit, setParent, vectors } from './stage.js';

const range = (count: number) => Array.from({ length: count }, (_, i) => i);
const angleOf = (joint: any) =>
  2 * Math.acos(Math.min(1, Math.abs(Quaternion.Dot(kit.rotationOf(joint), Quaternion.Identity()))));

/** The farthest that any of the joints moves in a frame, after some time, in m. */
function restlessness({ frames }: any, joints: any[], wait = 240) {
  frames(wait);
  const before = joints.map(placeOf);
  frames();
  return farthest(joints.map(placeOf), before);
}

/** Strands round the hips, which hang straight down. */
const skirtOf = (hips: any, count: number, arc = 2 * Math.PI) =>
  range(count).map((i) =>
    strand(
      hips,
      [0.15 * Math.sin((arc * i) / count), 0, 0.15 * Math.cos((arc * i) / count)],
      [0, -0.12, 0],
      4,
      `s${i}_`,
    ),
  );

describe('a head of hair', () => {
  it('is one body, whose side branches ride their parents and are simulated too', () => {
    const set = figure();
    const hub = kit.joint('Hair', set.head, 0, 0.1, 0);
    const [main, other] = [1, -1].map((x) => strand(hub, [0.1 * x, 0, 0], [0.1 * x, 0, 0], 5));
    const side = strand(main[2], [0, 0, 0.05], [0, 0, 0.1], 2);
    const body = set.billow.addBoneChains([hub, main[0], hub], { springBack: 1 });
    expect([set.simulation.bodies.length, body.particleCount, body.pinned().length]).toEqual([1, 12, 2]);
    expect(restlessness(set, [...main, ...side], 420)).toBeLessThan(1e-4);
    expect(angleOf(hub)).toBe(0);
    expect(placeOf(other[4]).y).toBeLessThan(1.55);
    expect(placeOf(side[1]).y).toBeLessThan(placeOf(side[0]).y - 0.03);
    expect(farthest([...main, ...side, ...other].map(placeOf), vectors(body.drawnPositions()))).toBeLessThan(
      0.01,
    );
  });

  it('keeps its curl, however stiff its cord', () => {
    const set = figure();
    const curl = strand(set.head, [0, 0, 0], [0, -0.05, 0], 7);
    for (const joint of curl.slice(1)) kit.turnJoint(joint, 0, 0.6);
    const posed = curl.map(placeOf);
    set.billow.addBoneChains([curl[0]], { gravityScale: 0, springBack: 0, cord: { flexuralRigidity: 0.01 } });
    set.frames(120);
    expect(farthest(curl.map(placeOf), posed)).toBeLessThan(1e-3);
  });

  it('turns no bone past maxAngle, though it be shaken', () => {
    const set = figure();
    const tail = strand(set.head, [0, 0, 0], [0.1, 0, 0], 5);
    set.billow.addBoneChains([tail[0]], { springBack: 0, maxAngle: 0.3, cord: { damping: 4 } });
    let most = 0;
    set.frames(120, 1 / 60, (frame) => {
      set.root.position.z = 0.1 * Math.sin(frame / 4);
      most = Math.max(most, ...tail.map(angleOf));
    });
    expect(most).toBeLessThan(0.33);
    expect(restlessness(set, tail)).toBeLessThan(1e-4);
    expect(angleOf(tail[0])).toBeCloseTo(0.3, 1.5);
  });

  it('a curl that hangs at its angle limits comes to rest', () => {
    const set = figure();
    const curl = strand(set.head, [0, 0, 0], [0.05, 0, 0], 8);
    for (const joint of curl) kit.turnJoint(joint, 0.4, 0.4);
    const body = set.billow.addBoneChains([curl[0]], { springBack: 0, maxAngle: 0.4 });
    set.frames(360);
    expect(body.asleep).toBe(true);
  });

  it.each([[[0.01, 0.02, 0.05]], [{ hair0: 0.01, hair2: 0.05 }]])(
    "keeps each joint's radius from its character: %j",
    (radius) => {
      const set = figure();
      const tail = strand(set.head, [0, 0, 0], [0.1, 0, 0], 4);
      const shoulder = set.meshOf(ball(2, 0, -0.5, 0));
      setParent(shoulder, set.root);
      set.billow.addCollider(shoulder, { shape: 'sphere', radius: 2, friction: 0 });
      set.billow.addBoneChains([tail[0]], { springBack: 0, radius, cord: { damping: 5 } });
      set.frames(120);
      expect(Vector3.Distance(placeOf(tail[3]), new Vector3(0, -0.5, 0))).toBeCloseTo(2.05, 2);
      expect(() => set.billow.addBoneChains([set.head], { radius: { hare: 1 } })).toThrow(
        'each name in radius must be one of',
      );
    },
  );

  it.each(['before', 'after'])('rests as it was modelled, inside capsules that are added %s it', (order) => {
    const set = figure();
    const hair = strand(set.head, [0, 0.05, -0.06], [0, -0.06, 0], 6);
    set.flesh(
      'Body',
      [ball(0.12, 0, 1.6, 0), set.head],
      ...range(5).map((i): any => [tube(0.04, 0.06, 0, 1.62 - 0.06 * i, -0.06), hair[i]]),
    );
    const posed = hair.map(placeOf);
    const capsules = order === 'before' ? set.billow.addCapsules(set.root) : [];
    const body = set.billow.addBoneChains([hair[0]], { radius: 0.03 });
    if (order === 'after') capsules.push(...set.billow.addCapsules(set.root));
    expect(capsules.filter(({ settings }) => settings.mask !== 0)).toHaveLength(1);
    expect(restlessness(set, hair, 90)).toBeLessThan(1e-5);
    expect(farthest(hair.map(placeOf), posed)).toBeLessThan(2e-3);
    expect(body.asleep).toBe(true);
    body.remove();
    set.frames();
    expect(capsules.every(({ settings }) => settings.mask !== 0)).toBe(true);
  });

  it('takes wind, and lies on the floor', () => {
    const set = figure();
    const tail = strand(set.hips, [0, 0, 0], [0, -0.3, 0], 4);
    set.billow.addBoneChains([tail[0]], { springBack: 0, cord: { thickness: 0.02, damping: 3 } });
    const wind = set.simulation.addWind({ velocity: [8, 0, 0], turbulence: 0 });
    set.frames(90);
    expect(placeOf(tail[3]).x).toBeGreaterThan(0.3);
    wind.remove();
    set.simulation.addCollider({ shape: 'plane' });
    set.frames(180, 1 / 60, (frame) => (set.root.position.y = -0.5 * Math.min(1, frame / 30)));
    expect(placeOf(tail[3]).y).toBeCloseTo(0.02, 2);
  });
});

describe('linked chains', () => {
  it.each([
    [2 * Math.PI, 8],
    [Math.PI, 7],
  ])('join their neighbours, in whatever order they are given: an arc of %f', (arc, gaps) => {
    const set = figure();
    const chains = skirtOf(set.hips, 8, arc);
    const roots = [3, 0, 6, 1, 7, 2, 5, 4].map((i) => chains[i][0]);
    const { restLengths } = set.billow.addBoneChains(roots, { linked: true }).springs();
    expect(restLengths).toHaveLength(3 * 8 + 3 * gaps);
    for (const length of restLengths.slice(24)) expect(length).toBeCloseTo(0.3 * Math.sin(arc / 16), 4);
  });

  it('let no leg out between them', () => {
    const set = figure();
    const chains = skirtOf(set.hips, 6);
    const thigh = kit.joint('Thigh', set.hips, 0, 0, 0);
    set.flesh('Leg', [tube(0.03, 0.6, 0, 0.7, 0), thigh]);
    set.billow.addCapsules(set.root);
    set.billow.addBoneChains(
      chains.map(([root]) => root),
      { linked: true },
    );
    // The leg swings out towards +x, where there is a gap.
    set.frames(60, 1 / 60, (frame) => kit.turnJoint(thigh, 0, 0.8 * Math.min(1, frame / 20)));
    expect(restlessness(set, chains.flat())).toBeLessThan(2e-4);
    const hem = Vector3.Center(placeOf(chains[1][3]), placeOf(chains[2][3]));
    expect(Math.atan2(hem.x, 1 - hem.y)).toBeGreaterThan(0.8);
  });
});

it('strands that are bodies of their own do not fight one another, and a side strand rests on its parent', () => {
  const set = figure();
  const main = strand(set.head, [0, 0, 0], [0.1, 0, 0], 5);
  const [side, twin] = [
    strand(main[2], [0, 0, 0], [0, 0, 0.1], 2),
    strand(set.head, [0, 0, 0.01], [0.1, 0, 0], 5),
  ];
  for (const [root] of [side, main, twin]) set.billow.addBoneChain(root, { cord: { thickness: 0.03 } });
  expect(restlessness(set, [...main, ...side, ...twin])).toBeLessThan(1e-4);
  expect(placeOf(twin[4]).z - placeOf(main[4]).z).toBeCloseTo(0.01, 3);
});

it('hair replays from a snapshot, in another simulation too', () => {
  const set = figure();
  const chains = skirtOf(set.hips, 5);
  strand(chains[0][1], [0.02, 0, 0], [0.05, -0.05, 0], 2);
  set.flesh('Leg', [ball(0.13, 0, 0.7, 0), set.hips]);
  set.billow.addCapsules(set.root);
  const body = set.billow.addBoneChains(
    chains.map(([root]) => root),
    { linked: true, maxAngle: 0.4, radius: 0.03, tearing: true },
  );
  set.frames(10, 1 / 60, (frame) => (set.root.position.x = 0.05 * frame));
  const other = createSimulation();
  other.restore(set.simulation.snapshot());
  for (const simulation of [set.simulation, other]) {
    for (let tick = 0; tick < 20; tick++) simulation.step();
    simulation.cut([-9, 0.8, -9], [9, 0.8, -9], [0, 0.8, 9]);
    for (let tick = 0; tick < 5; tick++) simulation.step();
  }
  expect(other.bodies[0].positions()).toEqual(body.positions());
  set.frames(2);
  expect(chains.flat().every((joint) => Number.isFinite(placeOf(joint).y))).toBe(true);
});

it('a rotation that an animation saved and puts back is not taken for the pose', () => {
  const set = figure();
  const tail = strand(set.head, [0, 0, 0], [0.1, 0, 0], 3);
  set.billow.addBoneChain(tail[0]);
  set.frames(150);
  const before = placeOf(tail[2]);
  const { x, y, z, w } = (tail[0].quaternion ?? tail[0].rotationQuaternion).clone();
  set.frames(20, 1 / 60, (frame) => kit.turnJoint(tail[0], 0, 0.02 * (frame >> 2)));
  (tail[0].quaternion ?? tail[0].rotationQuaternion).set(x, y, z, w);
  set.frames(150);
  expect(Vector3.Distance(placeOf(tail[2]), before)).toBeLessThan(1e-3);
});

it('a long bone lies on a small ball, by its end or by its middle', () => {
  for (const x of [0.4, 0.2]) {
    const set = figure();
    const tail = strand(set.head, [0, 0, 0], [0.4, 0, 0], 2);
    const knob = set.meshOf(ball(0.05, x, 1.53, 0));
    setParent(knob, set.root);
    set.billow.addCollider(knob, { shape: 'sphere' });
    set.billow.addBoneChains([tail[0]], { springBack: 0, radius: 0.01 });
    set.frames(30);
    expect(placeOf(tail[1]).y).toBeCloseTo(1.6 - (0.01 * 0.4) / x, 2);
  }
});

it('a leg that is in mid-kick in the first frame, or when other things are added, still pushes a skirt', () => {
  const set = figure();
  const [pleat] = skirtOf(set.hips, 1);
  const thigh = kit.joint('Thigh', set.hips, 0, 0, 0);
  set.flesh('Leg', [tube(0.07, 0.6, 0, 0.7, 0), thigh]);
  set.billow.addBoneChains([pleat[0]]);
  set.billow.addCapsules(set.root);
  kit.turnJoint(thigh, -0.33, 0);
  set.frames(30);
  set.billow.addCloth(set.meshOf(tube(0.1, 0.1, 5, 5, 5)));
  set.frames(90);
  const axis = new Vector3(0, -Math.cos(0.33), Math.sin(0.33));
  expect(placeOf(pleat[3]).subtractFromFloats(0, 1, 0).cross(axis).length()).toBeGreaterThan(0.07);
});

it('hair that grows out of a soft body rests', () => {
  const set = figure();
  const hair = strand(set.head, [0, 0, -0.05], [0, -0.06, -0.02], 5);
  set.billow.addBoneChains([hair[0]]);
  set.billow.addSoftBody(set.flesh('Slime', [ball(0.12, 0, 1.6, 0), set.head]), {
    maxDistance: 0.02,
    cells: 3,
  });
  expect(restlessness(set, hair, 90)).toBeLessThan(1e-4);
});
