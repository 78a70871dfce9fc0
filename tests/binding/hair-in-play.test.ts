/** Hair and a skirt on a character, through what a game does to them. */
import { describe, expect, it } from 'vitest';
import { ball, figure, placeOf, strand, tube } from './figure.js';
import { farthest, kit, scaleOf, vectors } from './stage.js';

const range = (count: number) => Array.from({ length: count }, (_, i) => i);
const topSpeed = (body: any) => Math.max(...vectors(body.velocities()).map((each) => each.length()));

/** He has eight locks, one of which forks, and a skirt of eight linked pleats. */
function dancer(side = 1) {
  const set = figure();
  const legs = [0.09, -0.09].map((x) => kit.joint(`Leg${x}`, set.hips, x, 0, 0));
  const locks = range(8).map((i) =>
    strand(set.head, [0.11 * Math.sin(2 + i / 3), 0.03, 0.11 * Math.cos(2 + i / 3)], [0, -0.08, -0.01], 5),
  );
  const fork = strand(locks[3][2], [0.01, 0, 0], [0.03, -0.05, 0], 3);
  const pleats = range(8).map((i) => {
    const [x, z] = [Math.sin((i * Math.PI) / 4), Math.cos((i * Math.PI) / 4)];
    return strand(set.hips, [0.2 * x, 0, 0.16 * z], [0.02 * x, -0.12, 0.02 * z], 4);
  });
  set.flesh(
    'Body',
    [tube(0.13, 0.45, 0, 1.25, 0), set.hips],
    [ball(0.1, 0, 1.6, 0), set.head],
    ...legs.map((leg): any => [tube(0.06, 0.8, leg.position.x, 0.55, 0), leg]),
  );
  scaleOf(set.root).x = side;
  set.billow.addCapsules(set.root);
  const rootsOf = (chains: any[][]) => chains.map(([root]) => root);
  const bodies = [
    set.billow.addBoneChains(rootsOf(locks), { radius: 0.02, tip: 0.05 }),
    set.billow.addBoneChains(rootsOf(pleats), { radius: 0.02, linked: true }),
  ];
  const joints = [...locks.flat(), ...fork, ...pleats.flat()];
  const stride = (angle: number) => legs.forEach((leg, i) => kit.turnJoint(leg, i ? angle : -angle, 0));
  return { ...set, legs, bodies, joints, stride, places: () => joints.map(placeOf) };
}

it('a mirrored runner teleports about in the wind for a minute, and all then hangs as it did', () => {
  const { billow, simulation, root, frames, bodies, stride, places } = dancer(-1);
  frames(240);
  const rested = places();
  const wind = simulation.addWind({ velocity: [8, 0, 3] });
  let [angle, fastest, before] = [0, 0, rested];
  frames(3600, 1 / 60, (frame) => {
    // He runs round a ring at up to 3 m/s, and every 7 s he is at another, 500 m off.
    const pace = Math.min(1, frame / 60, (3599 - frame) / 60);
    angle += pace / 60;
    root.position.set(
      3 * Math.sin(angle) + 500 * (Math.floor(frame / 420) % 2),
      0.04 * pace * Math.sin(16 * angle),
      3 * Math.cos(angle) - 3,
    );
    root.rotation.y = angle;
    stride(0.7 * pace * Math.sin(8 * angle));
    if (frame % 420 === 0) billow.teleport(root);
    const now = bodies.flatMap((body) => vectors(body.positions()));
    if (frame % 420 > 2) fastest = Math.max(fastest, 60 * farthest(now, before));
    before = now;
  });
  // Over a frame, a hem that a leg kicks goes at 3 m/s + 0.4 m × 5.6 rad/s, and a whip's end at up to twice that.
  expect(fastest).toBeLessThan(10.5);
  wind.remove();
  root.position.set(0, 0, 0);
  root.rotation.y = 0;
  billow.teleport(root);
  frames(480);
  expect(bodies.map(({ asleep }) => asleep)).toEqual([true, true]);
  expect(farthest(places(), rested)).toBeLessThan(0.01);
});

it('a skirt that a leg has got out of goes back round it', () => {
  const { frames, bodies, stride, places } = dancer();
  frames(120);
  const rested = places();
  // It fades in while the legs are far apart, as it does when he runs into view.
  bodies[1].set({ blend: 0 });
  stride(1.2);
  frames(5);
  bodies[1].set({ blend: 1 });
  frames(300, 1 / 60, (frame) => stride(1.2 * Math.max(0, 1 - frame / 60)));
  expect(farthest(places(), rested)).toBeLessThan(0.01);
});

it('removal gives the pose back, and a snapshot from before it replays exactly', () => {
  const { simulation, root, frames, bodies, stride, places } = dancer();
  const posed = places();
  const dance = (first: number) =>
    frames(30, 1 / 60, (frame) => {
      root.position.x = Math.sin((first + frame) / 10);
      stride(Math.sin((first + frame) / 8));
    });
  dance(0);
  const snapshot = simulation.snapshot();
  dance(30);
  const danced = places();
  for (const body of bodies) body.remove();
  root.position.x = 0;
  expect(farthest(places(), posed)).toBeLessThan(1e-6);
  simulation.restore(snapshot);
  dance(30);
  expect(places()).toEqual(danced);
});

it('bones cannot be wound in, even with no skin', () => {
  const [hair] = dancer().bodies;
  hair.setSkin(null);
  expect(() => hair.setLength(2)).toThrow('this rope stands for bones');
});

describe('a bone in two chains', () => {
  it('is turned by the newer, from its animated pose, and then by the older again', () => {
    const { billow, head, frames } = figure();
    const tail = strand(head, [0, 0, 0], [0.1, 0, 0], 4);
    const places = () => tail.map(placeOf);
    const posed = places();
    const older = billow.addBoneChain(tail[0]);
    frames(180);
    const drooped = places();
    expect(farthest(drooped, posed)).toBeGreaterThan(0.03);
    const newer = billow.addBoneChain(tail[0], { gravityScale: 0 });
    frames(30);
    expect(farthest(places(), posed)).toBeLessThan(1e-4);
    newer.remove();
    frames();
    expect(farthest(places(), drooped)).toBeLessThan(1e-3);
    older.remove();
    expect(farthest(places(), posed)).toBeLessThan(1e-6);
  });

  it.each([1, -1])('rests, where a stem and each strand of its fork have a chain: in order %i', (order) => {
    const { billow, head, frames } = figure();
    const stem = strand(head, [0, 0, 0], [0.1, 0, 0], 2);
    const strands = [0.05, -0.05].map((z) => strand(stem[1], [0.1, 0, z], [0.1, 0, 0], 3));
    const roots = [stem[0], ...strands.map(([root]) => root)];
    const bodies = (order > 0 ? roots : roots.reverse()).map((root) => billow.addBoneChain(root));
    frames(240);
    expect(Math.max(...bodies.map(topSpeed))).toBeLessThan(1e-3);
    for (const joints of strands) expect(placeOf(joints[2]).y).toBeLessThan(1.57);
  });
});
