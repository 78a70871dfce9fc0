import { describe, expect, it } from 'vitest';
import { farthest, loosening, placed, rest, rig, yaw } from './rig.js';

describe.each([
  ['pinned to an anchor', undefined],
  ['on a skin', { maxDistance: loosening(10) }],
])('a cape %s', (_, skin) => {
  /** Its shape in the anchor's frame after half a second of speeding up along z, and of turning. */
  function shape(inertia: number, acceleration: number, turning = 0) {
    const { anchor, body, ticks } = rig(skin, { inertia });
    const travel = (time: number) => 0.5 * acceleration * time * time;
    const angle = (time: number) => 0.5 * turning * time * time;
    ticks(30, (time) => anchor.moveTo([0, 0, travel(time)], yaw(angle(time))));
    return placed(placed(body.positions(), [0, 0, -travel(0.5)]), [0, 0, 0], -angle(0.5));
  }

  it('hangs as if it stood still with no inertia, through a sprint and a spin', () => {
    const flung = farthest(shape(1, 16, 20), rest);
    expect(flung).toBeGreaterThan(0.5);
    // What is left comes from a tick's turn of up to 10° being taken along its chord.
    expect(farthest(shape(0, 16, 20), rest)).toBeLessThan(0.03 * flung);
  });

  it('feels a quarter of a sprint as it would feel all of one a quarter as fast', () => {
    const slow = shape(1, 4);
    expect(farthest(slow, rest)).toBeGreaterThan(0.2);
    expect(farthest(shape(0.25, 16), slow)).toBeLessThan(0.01);
  });

  it('feels half of a spin as it would feel all of one half as fast', () => {
    const slow = shape(1, 0, 12);
    expect(farthest(slow, rest)).toBeGreaterThan(0.1);
    expect(farthest(shape(0.5, 0, 24), slow)).toBeLessThan(0.02);
  });
});
