/** The layers of a crumpled stack cross here and there, and the floor can give what rests on it any momentum. */
import { expect, test } from 'vitest';
import { laws } from './laws/index.js';
import { play, report } from './play.js';
import type { Scene } from './scene.js';
import { cuboid } from './shapes.js';
import { drop } from './things.js';

function stack(scene: Scene): void {
  for (let i = 0; i < 3; i++) {
    drop(scene, 'loose sheet');
    scene.run(0.9);
  }
  drop(scene, 'crate', (make) =>
    make.shapedWeight([0, 2, 0], cuboid([0.3, 0.2, 0.25]), make.dice.rotation()),
  );
  scene.run(1);
}

test('a crate that lands on a stack of crumpled sheets throws nothing', () => {
  const failures = Array.from({ length: 70 }, (_, seed) => play(seed, stack, { energy: laws.energy }));
  expect(failures.flatMap((failure) => (failure ? report(failure) : []))).toEqual([]);
});
