import { describe, expect, it } from 'vitest';
import { COLLAR, farthest, loosening, placed, rest, rig, swayed, yaw } from './rig.js';

const LOOSE = { maxDistance: loosening(2) };

describe('blend', () => {
  it('draws the body that share of the way from its skin, and leaves the simulation as it is', () => {
    const [full, part] = [1, 0.25].map((blend) => {
      const { simulation, body, ticks } = rig(LOOSE, { blend });
      simulation.addWind({ velocity: [0, 0, 6] });
      ticks(40);
      return body;
    });
    expect(part.positions()).toEqual(full.positions());
    const simulated = full.drawnPositions();
    expect(farthest(simulated, rest)).toBeGreaterThan(0.3);
    const between = rest.map((value, i) => value + 0.25 * (simulated[i] - value));
    expect(farthest(part.drawnPositions(), between)).toBeLessThan(1e-5);
  });

  it('at 0 lies on the latest pose at any frame rate, asleep, whatever blows on it or stands in it', () => {
    const { simulation, anchor, body } = rig(LOOSE, { blend: 0 });
    simulation.addWind({ velocity: [0, 0, 20] });
    simulation.addCollider({ shape: 'sphere', radius: 0.5, position: [0, 1, 0] });
    for (let frame = 1; frame <= 40; frame++) {
      const time = frame / 144;
      anchor.track([7 * time, 0, 0], yaw(9 * time));
      body.moveSkinTo(swayed(time));
      simulation.advance(1 / 144);
      expect(farthest(body.drawnPositions(), placed(swayed(time), [7 * time, 0, 0], 9 * time))).toBeLessThan(
        1e-5,
      );
      expect(simulation.stats.awakeBodies).toBe(0);
    }
  });

  it('at 0 is still where rays find it', () => {
    const { simulation, anchor, body, ticks } = rig(LOOSE, { blend: 0 });
    anchor.teleport([500, 0, 3]);
    ticks(1);
    expect(simulation.raycast([500.01, 1, 0], [0, 0, 1])).toMatchObject({
      body,
      distance: expect.closeTo(3, 4),
    });
  });

  it.each([
    ['a skin', LOOSE],
    ['pins on an anchor', undefined],
  ])('fades in at the speed of its wearer, with %s', (_, skin) => {
    const { anchor, body, ticks } = rig(skin, { blend: 0, fabric: { damping: 0 } }, { airDensity: 0 });
    ticks(60, (time) => anchor.moveTo([0, 0, 8 * time], yaw(Math.min(1, 2 * time))));
    expect(farthest(body.positions(), placed(rest, [0, 0, 8], 1))).toBeLessThan(1e-4);
    body.set({ blend: 1 });
    ticks(
      20,
      (time) => anchor.moveTo([0, 0, 8 + 8 * time]),
      (time) => expect(farthest(body.positions(), placed(rest, [0, 0, 8 + 8 * time], 1))).toBeLessThan(0.005),
    );
  });

  it('at 0 with no skin stands still, and then goes on as if it had never stopped', () => {
    const [stopped, steady] = [30, 0].map((pause) => {
      const { body, ticks } = rig(undefined, {}, { airDensity: 0 });
      body.pin(COLLAR);
      body.applyImpulse([0, 0, 0.1]);
      ticks(10);
      const before = body.positions();
      body.set({ blend: 0 });
      ticks(pause);
      expect(body.drawnPositions()).toEqual(before);
      body.set({ blend: 1 });
      ticks(10);
      return body.positions();
    });
    expect(farthest(stopped, steady)).toBeLessThan(1e-5);
  });

  it('replays from a snapshot that was taken while it was faded out', () => {
    const { simulation, anchor, body, ticks } = rig(LOOSE, { blend: 0 });
    ticks(5, (time) => anchor.moveTo([3 * time, 0, 0]));
    const snapshot = simulation.snapshot();
    const [first, second] = [0, 1].map(() => {
      expect(body.settings.blend).toBe(0);
      ticks(3, (time) => anchor.moveTo([0.25, time, 0]));
      body.set({ blend: 0.5 });
      ticks(10);
      const drawn = body.drawnPositions();
      simulation.restore(snapshot);
      return drawn;
    });
    expect(second).toEqual(first);
  });
});
