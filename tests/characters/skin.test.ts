import { describe, expect, it } from 'vitest';
import { BillowError } from '../../src/index.js';
import { COLLAR, farthest, gaps, loosening, normals, placed, rest, rig, SIDE, swayed, yaw } from './rig.js';

const LIMP = { structural: 0, shear: 0, flexuralRigidity: 0, damping: 0, maxStretch: Infinity };
const limitOf = loosening(0.2);
const excess = (distances: number[]) => Math.max(...distances.map((gap, p) => gap - limitOf(0, p)));

describe('a skin', () => {
  it('holds loose particles as the scalar formulas do, substep by substep', () => {
    const [h, substeps] = [1 / 600, 10];
    const maxDistance = Array.from({ length: SIDE * SIDE }, (_, p) => (p % 7 ? 0.01 * (p % 7) : Infinity));
    const backstop = maxDistance.map((_, p) => (p % 5 ? 0.004 * (p % 4) : Infinity));
    const { body, simulation } = rig({ maxDistance, backstop }, { fabric: LIMP }, { airDensity: 0 });
    const tilted = rest.map((_, i) => [0.36, 0.48, 0.8][(i + Math.floor(i / 3)) % 3]);
    const [x, v] = [Float64Array.from(rest), new Float64Array(rest.length)];
    for (let tick = 0; tick < 8; tick++) {
      const [from, to] = [swayed(tick / 60), swayed((tick + 1) / 60)];
      body.moveSkinTo(to, tilted);
      simulation.step();
      for (let substep = 1; substep <= substeps; substep++) {
        for (let p = 0; p < SIDE * SIDE; p++) {
          const axes = [3 * p, 3 * p + 1, 3 * p + 2];
          v[3 * p + 1] -= 9.81 * h;
          const skin = axes.map((i) => from[i] + ((to[i] - from[i]) * substep) / substeps);
          let d = axes.map((i, k) => x[i] + v[i] * h - skin[k]);
          const depth = Math.max(0, -axes.reduce((sum, i, k) => sum + d[k] * tilted[i], backstop[p]));
          d = axes.map((i, k) => d[k] + tilted[i] * depth);
          const kept = Math.min(1, maxDistance[p] / Math.hypot(...d));
          axes.forEach((i, k) => {
            v[i] = (skin[k] + d[k] * kept - x[i]) / h;
            x[i] = skin[k] + d[k] * kept;
          });
        }
      }
    }
    expect(farthest(x, rest)).toBeGreaterThan(0.1);
    expect(farthest(body.positions(), x)).toBeLessThan(1e-4);
  });

  it('keeps every vertex within its distance through a sprint and a spin, and pins those at 0', () => {
    const { anchor, body, ticks } = rig({ maxDistance: limitOf });
    expect([...body.pinned()]).toEqual(COLLAR);
    let strayed = 0;
    ticks(
      90,
      (time) => {
        anchor.moveTo([0, 0, 10 * time], yaw(12 * time));
        body.moveSkinTo(swayed(time));
      },
      (time) => {
        const distances = gaps(body.positions(), placed(swayed(time), [0, 0, 10 * time], 12 * time));
        expect(excess(distances)).toBeLessThan(1e-5);
        strayed = Math.max(strayed, ...distances);
      },
    );
    expect(strayed).toBeCloseTo(0.2, 3);
  });

  it.each([0, 0.05])('stops a gale at a backstop %f m behind it, and lets one blow outwards', (backstop) => {
    const { body, simulation, ticks } = rig({ maxDistance: loosening(2), backstop });
    const depths = () => body.positions().filter((_, i) => i % 3 === 2);
    const wind = simulation.addWind({ velocity: [0, 0, 10] });
    ticks(40);
    expect(Math.max(...depths())).toBeCloseTo(backstop, 4);
    wind.set({ velocity: [0, 0, -10] });
    ticks(40);
    expect(Math.min(...depths())).toBeLessThan(-0.5);
  });

  it('is swept evenly over the ticks of one call', () => {
    const { body, simulation } = rig({ maxDistance: 0 });
    body.moveSkinTo(placed(rest, [0.5, 0, 0]));
    simulation.advance(5 / 60);
    expect(farthest(body.positions(), placed(rest, [0.5, 0, 0]))).toBeLessThan(1e-6);
    expect(body.velocities()[0]).toBeCloseTo(0.5 / (5 / 60), 3);
  });

  it.each(['moveTo', 'track'] as const)('is drawn on the character at 144 frames a second, by %s', (move) => {
    const { anchor, body, simulation } = rig({ maxDistance: limitOf });
    for (let time = 0; time < 0.5; time += 1 / 144) {
      anchor[move]([6 * time, 0, 0], yaw(4 * time));
      body.moveSkinTo(swayed(time));
      simulation.advance(1 / 144);
      const skin = placed(swayed(time), [6 * time, 0, 0], 4 * time);
      expect(farthest(body.drawnPositions().slice(0, 3 * SIDE), skin)).toBeLessThan(1e-5);
    }
  });

  it('does not shake what hangs from a tracked anchor when frames and ticks do not line up', () => {
    const { anchor, body, simulation } = rig(
      { maxDistance: loosening(9) },
      { velocity: [0, 0, 6], fabric: { damping: 0 } },
      { airDensity: 0 },
    );
    for (let frame = 1; frame <= 100; frame++) {
      const shift = [0, 0, (6 * frame) / 144] as const;
      anchor.track(shift);
      simulation.advance(1 / 144);
      // In a vacuum, steady motion is the same as rest. The character moves 42 mm a frame.
      if (frame > 3) expect(farthest(body.drawnPositions(), placed(rest, shift))).toBeLessThan(0.001);
    }
    for (let frame = 0; frame < 100; frame++) simulation.advance(1 / 144);
    expect(anchor.position.z).toBe(600 / 144);
  });

  it('teleports with its anchor, and swings on as if it had stayed', () => {
    const [stays, jumps] = [0, 1].map(() => rig({ maxDistance: limitOf }, { inertia: 0.5 }));
    for (const { body, ticks } of [stays, jumps]) ticks(20, (time) => body.moveSkinTo(swayed(time)));
    jumps.anchor.teleport([100, 0, 0], yaw(2));
    for (const { ticks } of [stays, jumps]) ticks(5);
    expect(farthest(jumps.body.positions(), placed(stays.body.positions(), [100, 0, 0], 2))).toBeLessThan(
      1e-3,
    );
  });

  it('takes a new pose at once when its anchor teleports', () => {
    const { anchor, body, simulation } = rig({ maxDistance: limitOf }, {}, { gravity: [0, 0, 0] });
    anchor.teleport([0, 0, 0]);
    body.moveSkinTo(placed(rest, [0, 0, 3]));
    simulation.advance(0);
    expect(excess(gaps(body.drawnPositions(), placed(rest, [0, 0, 3])))).toBeLessThan(1e-5);
    expect(Math.max(...body.velocities().map(Math.abs))).toBe(0);
  });

  it('sleeps while the pose repeats, and wakes when the pose or the anchor moves', () => {
    const { anchor, body, ticks } = rig({ maxDistance: 0.01 });
    for (const move of [() => body.moveSkinTo(swayed(0.01)), () => anchor.moveTo([0.01, 0, 0])]) {
      move();
      ticks(1);
      expect(body.asleep).toBe(false);
      ticks(600, move);
      expect(body.asleep).toBe(true);
    }
  });

  it('holds both sides of a cut that leaves the garment in one piece', () => {
    const { body, simulation, ticks } = rig({ maxDistance: limitOf }, { tearing: true });
    simulation.cut([0.1, 1.12, -5], [0.1, 1.12, 5], [-5, 1.12, 0]);
    ticks(40, (time) => body.moveSkinTo(swayed(time)));
    expect([body.pieces().length, body.particleCount > rest.length / 3]).toEqual([1, true]);
    const [positions, skin] = [body.positions(), swayed(40 / 60)];
    for (let p = 0; p < body.particleCount; p++) {
      const vertex = body.vertexOf(p);
      const gap = farthest(positions.slice(3 * p, 3 * p + 3), skin.slice(3 * vertex, 3 * vertex + 3));
      expect(gap).toBeLessThan(limitOf(0, vertex) + 1e-5);
    }
  });

  it.each(['reset', 'enable'])('is where the body comes back, at rest, on %s', (how) => {
    const { anchor, body, ticks } = rig({ maxDistance: limitOf });
    body.set({ enabled: how === 'reset' });
    ticks(10, (time) => {
      anchor.moveTo([30 * time, 0, 0], yaw(6 * time));
      body.moveSkinTo(swayed(time));
    });
    if (how === 'reset') body.reset();
    else body.set({ enabled: true });
    expect(farthest(body.positions(), placed(swayed(1 / 6), [5, 0, 0], 1))).toBeLessThan(1e-5);
    expect(Math.max(...body.velocities().map(Math.abs))).toBe(0);
    expect([...body.pinned()]).toEqual(COLLAR);
  });

  it('takes new distances, and lets go when its anchor is removed', () => {
    const { anchor, body, ticks } = rig({ maxDistance: 0 });
    body.setSkin({ maxDistance: limitOf });
    expect([...body.pinned()]).toEqual(COLLAR);
    anchor.remove();
    ticks(30);
    expect(body.positions()[1]).toBeLessThan(1);
    expect(() => body.moveSkinTo(rest)).toThrow('no skin');
  });

  it('replays bit for bit from a snapshot taken between ticks, here and in a fresh simulation', () => {
    const make = () => rig({ maxDistance: limitOf, backstop: 0.01 }, { inertia: 0.4, tearing: true });
    const play = ({ anchor, body, simulation }: ReturnType<typeof make>, first: number) => {
      for (let frame = first; frame < first + 40; frame++) {
        anchor.track([frame / 20, 0, 0], yaw(frame / 15));
        body.moveSkinTo(swayed(frame / 144), normals);
        simulation.advance(1 / 144);
      }
      return [body.positions(), body.velocities(), body.drawnPositions()];
    };
    const first = make();
    first.simulation.cut([0.01, -5, -5], [0.01, -5, 5], [0.01, 1.2, 0]);
    const drawn = play(first, 0)[2];
    const snapshot = first.simulation.snapshot();
    const expected = play(first, 40);
    first.anchor.remove();
    for (const other of [first, make()]) {
      other.simulation.restore(snapshot);
      expect(other.body.drawnPositions()).toEqual(drawn);
      expect(play(other, 40)).toEqual(expected);
    }
  });

  it('refuses bad input, naming it, and changes nothing', () => {
    const { body, simulation } = rig({ maxDistance: limitOf });
    const before = simulation.snapshot();
    const calls: [() => void, string][] = [
      [() => body.setSkin({ maxDistance: -1 }), 'maxDistance must be a number from 0 to Infinity, got -1'],
      [() => body.setSkin({ maxDistance: 1, backstop: () => NaN }), 'backstop[0]'],
      [() => body.setSkin({ maxDistance: [1, 2] }), '81 numbers'],
      [() => body.setSkin({ distance: 1 } as never), 'distance is not a known field'],
      [() => body.setSkin({ anchor: rig().anchor }), 'anchor must be'],
      [() => rig().body.setSkin({ maxDistance: 1 }), 'anchor must be'],
      [() => body.moveSkinTo(swayed(1), [0, 0, 1]), 'normals must be 243 numbers'],
      [() => body.moveSkinTo(rest.map(() => NaN)), 'positions[0]'],
      [() => body.set({ inertia: 2 }), 'inertia must be'],
    ];
    for (const [call, message] of calls) {
      expect(call).toThrow(BillowError);
      expect(call).toThrow(message);
    }
    expect(simulation.snapshot()).toEqual(before);
  });
});
