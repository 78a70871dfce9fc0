/** What hangs from a body that teleports. */
import { expect, test } from 'vitest';
import { multiplyRotations } from '../../components/math/quaternion.js';
import { quadrupleOf, tripleOf } from '../../src/render/pose.js';
import { largestGap, steps } from '../support/sheets.js';
import { chain, moved, yaw } from './chain.js';

function jump(body, shift: number[], turn = yaw(0)) {
  const { position, rotation } = body.motion();
  body.teleport(moved(tripleOf(position), shift, turn), multiplyRotations(turn, quadrupleOf(rotation)));
}

test.each([
  ['pins', {}],
  ['attachments', {}],
  ['pins', { blend: 0 }],
  ['attachments', { enabled: false }],
] as const)('a swinging chain on %s goes and turns with a banner that is %o, and swings on', (hem, pause) => {
  const [there, here] = [true, false].map((jumps) => {
    const { simulation, banner, lantern, places } = chain('the world', hem);
    lantern.set({ velocity: [0, 0, 1] });
    steps(simulation, 10);
    banner.set(pause);
    if (jumps) jump(banner, [20, 1, 0], yaw(2));
    steps(simulation, 2);
    banner.set({ blend: 1, enabled: true });
    steps(simulation, 10);
    return places();
  });
  expect(largestGap(there, moved(here, [20, 1, 0], yaw(2)))).toBeLessThan(0.005);
});

test.each(['before', 'after'])('a game may teleport the bar itself, %s the banner', (when) => {
  const { simulation, banner, bar, places } = chain('the world');
  steps(simulation, 60);
  const [before, target] = [places(), moved(tripleOf(bar.position), [20, 0, 0]) as any];
  if (when === 'after') jump(banner, [20, 0, 0]);
  bar.teleport(target);
  if (when === 'before') jump(banner, [20, 0, 0]);
  steps(simulation, 5);
  expect(largestGap(places(), moved(before, [20, 0, 0]))).toBeLessThan(0.005);
});

test('a chain goes to the new pose that a skin takes as it teleports', () => {
  const { simulation, anchor, banner, lantern } = chain('a skin');
  banner.setSkin({ maxDistance: 0.01 });
  banner.moveSkinTo(moved([...banner.positions()], [0, 0, 2]));
  anchor.teleport([20, 0, 0]);
  simulation.step();
  expect(largestGap(tripleOf(lantern.position), [20, 1.44, 2])).toBeLessThan(0.02);
});

test('a chain on attachments goes back with a banner that is reset', () => {
  const { simulation, banner, places, speeds } = chain('the world', 'attachments');
  const before = places();
  jump(banner, [20, 0, 0], yaw(2));
  steps(simulation, 5);
  banner.reset();
  expect(largestGap(places(), before)).toBeLessThan(0.015);
  expect(Math.max(...speeds().map(Math.abs))).toBe(0);
});
