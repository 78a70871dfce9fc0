import { expect, test } from 'vitest';
import { onHair, spokes } from './hair.js';
import { GRAVITY, type Deformable } from './parts.js';
import { play, report } from './play.js';
import type { Scene } from './scene.js';
import { sphere } from './shapes.js';
import { drop } from './things.js';
import { add, distance, type Vector } from './vectors.js';

const { GAUNTLET_SEED } = process.env;
const RARE = [
  // A ring of chains swings down until its bones are crushed.
  69,
  // A link is squeezed between two weights, with one end on the floor.
  1_000_338,
  // A weight presses a sheet on to a heavier bone, next to its pin.
  1_001_214,
  // A loaded chain presses a sheet on to a pin.
  1_000_001,
];
const seeds = GAUNTLET_SEED ? [Number(GAUNTLET_SEED)] : [...Array(10).keys(), ...RARE];

test.each(seeds)('what falls on hair in the scene of seed %i breaks no law', (seed) => {
  const failure = play(seed, onHair);
  if (failure) expect.fail(report(failure, 'hair'));
});

function check(script: (scene: Scene) => void): void {
  const failure = play(0, script);
  if (failure) expect.fail(`${failure.law}: ${failure.message}`);
}

function addHair(scene: Scene, head: Parameters<typeof spokes>[1]): Deformable {
  return drop(scene, 'hair', (make) => spokes(make, head)).parts[0] as Deformable;
}

function addBall(scene: Scene, mass: number, radius: number, position: Vector) {
  const place = ({ thing }: { thing: Scene['things'][0] }) =>
    thing.parts.push(scene.addRigid('ball', sphere(radius), mass, position));
  return drop(scene, 'ball', place).parts[0];
}

test('a piece that is cut off hair falls straight down, whatever its angle limit', () =>
  check((scene) => {
    const hair = addHair(scene, {
      count: 1,
      joints: 5,
      cord: 'chain',
      def: { springBack: 0, maxAngle: 0.1 },
    });
    scene.run(0.5);
    hair.body.set({ tearing: 100 });
    const [x, y, z] = hair.points[2];
    const tip = hair.points[4];
    scene.simulation.cut([x - 1, y - 1, z], [x + 1, y - 1, z], [x, y + 1, z]);
    scene.run(0.2);
    expect(distance(hair.points[4], add(tip, [0, (-GRAVITY * 0.2 ** 2) / 2, 0]))).toBeLessThan(0.04);
  }));

test.each([0, 2])(
  'hair at its angle limit gives way to a 40 kg ball, with a springBack of %i',
  (springBack) =>
    check((scene) => {
      const hair = addHair(scene, {
        count: 10,
        joints: 5,
        cord: 'string',
        def: { springBack, maxAngle: 0.6 },
      });
      scene.run(1);
      const rested = hair.points;
      const ball = addBall(scene, 40, 0.08, add(rested[2], [0, 0.4, 0]));
      scene.run(0.7);
      expect(ball.bounds.min[1]).toBeLessThan(0.05);
    }),
);
