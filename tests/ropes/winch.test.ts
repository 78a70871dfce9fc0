/** Winches: `rope.setLength()`, and an attachment's `length`. */
import { describe, expect, test } from 'vitest';
import { BillowError, cords, createSimulation, line } from '../../src/index.js';
import type { Body, Collider, RopeDef, SimulationDef } from '../../src/index.js';
import { observe, undrawn } from '../support/observe.js';
import { level } from '../support/sheets.js';
import { distance, G, lengthOf, lowest, pointsOf, run, tie, tripleOf } from './measure.js';

const TOP = 40;
const MASS = 20;

/** A weight on 2 m of rope, at rest. */
function crane(def: Partial<RopeDef> = {}, settings: SimulationDef = {}) {
  const simulation = createSimulation(settings);
  const mesh = line({ from: [0, TOP, 0], to: [0, TOP - 2, 0], points: 21 });
  const rope = simulation.addRope({ mesh, pins: [0], ...def });
  const load = simulation.addCollider({
    shape: 'sphere',
    radius: 0.1,
    mass: MASS,
    position: [0, TOP - 2.1, 0],
  });
  const hook = tie(simulation, rope, load, [0, TOP - 2, 0]);
  run(simulation, 1);
  return { simulation, rope, load, hook, drop: () => TOP - 0.1 - load.position.y };
}

const restLength = (rope: Body) => rope.springs().restLengths.reduce((sum, length) => sum + length);
const cutAt = (simulation, y: number) => simulation.cut([-1, y, -1], [1, y, -1], [0, y, 1]);

describe.each(['first', 'last'] as const)('at the %s end', (end) => {
  test('a winch whose speed jitters does not fling its load', () => {
    const { simulation, rope, load } = crane({
      mesh: line({ from: [0, TOP, 0], to: [0, TOP - 2, 0], points: 9 }),
    });
    for (let tick = 0; tick < 100; tick++) {
      rope.setLength(rope.length - (0.8 + 0.3 * Math.sin(2 * tick)) / 60, end);
      simulation.step();
      expect(load.velocity.y).toBeLessThan(1.5);
    }
  });

  test.each([30, 144])('a load is lowered and lifted smoothly at %i uneven frames a second', (rate) => {
    const { simulation, rope, hook, drop } = crane();
    for (const [from, speed] of [
      [2, 1],
      [6, -1],
    ]) {
      for (let time = 0, k = 0; time < 5; k++) {
        const frame = (1 + 0.1 * Math.sin(7 * k)) / rate;
        time += frame;
        rope.setLength(from + speed * Math.min(time, 4), end);
        simulation.advance(frame);
        if (time < 1 || time > 4) continue;
        expect(Math.abs(drop() - rope.length)).toBeLessThan(0.03);
        expect(Math.abs(hook.force / (MASS * G) - 1)).toBeLessThan(0.03);
      }
    }
    expect(drop()).toBeCloseTo(2, 2);
  });

  test('jumps to 30 m and to 20 cm bring the load there without throwing it, and it sleeps', () => {
    const { simulation, rope, drop } = crane();
    for (const length of [30, 0.2]) {
      rope.setLength(length, end);
      expect(rope.mass).toBeCloseTo(0.1 * length, 4);
      run(simulation, 7, () => expect(drop()).toSatisfy((now: number) => now > 0.19 && now < 30.1));
      expect(drop() / length).toBeCloseTo(1, 2);
      expect([restLength(rope), rope.mass / 0.1]).toEqual([
        expect.closeTo(length, 4),
        expect.closeTo(length, 4),
      ]);
      expect(rope.particleCount).toBe(10 * length + 1);
      expect(pointsOf(rope.positions()).every(([, y], p, all) => p === 0 || y < all[p - 1][1])).toBe(true);
      rope.setLength(length, end);
      expect(rope.asleep).toBe(true);
    }
  });
});

test('a free end pays out and reels in, and the rest of the rope stays where it hangs', () => {
  const { simulation, rope, hook } = crane();
  hook.remove();
  const marker = rope.addMarker([0, TOP - 0.55, 0]);
  for (const length of [5, 0.8]) {
    rope.setLength(length, 'last');
    run(simulation, 3, () => expect(marker.position.y).toBeCloseTo(TOP - 0.55, 2));
    expect(TOP - lowest(rope)).toBeCloseTo(length, 2);
  }
});

test('markers and attachments go with their place on the rope, wait at the winch, and come out again', () => {
  const { simulation, rope } = crane();
  const bead = simulation.addCollider({
    shape: 'sphere',
    radius: 0.02,
    mass: 1,
    position: [0, TOP - 0.55, 0],
    mask: 0,
  });
  tie(simulation, rope, bead, [0, TOP - 0.55, 0]);
  const [mouth, marker] = [0, 0.55].map((down) => rope.addMarker([0, TOP - down, 0]));
  const wind = (length: number) => {
    rope.setLength(length);
    run(simulation, 2.5);
    for (const { y } of [bead.position, marker.position])
      expect(TOP - y).toBeCloseTo(Math.max(0, length - 1.45), 2);
    expect(mouth.position.y).toBeCloseTo(TOP, 5);
  };
  [1, 1.53, 3.97].forEach(wind);
  const late = rope.addMarker([0, TOP - 0.03, 0]);
  wind(5);
  expect(TOP - late.position.y).toBeCloseTo(1.06, 2);
  rope.pin([0, 10]);
  expect([...rope.pinned()]).toEqual([0, 40]);
  expect([rope.particleOf(10), rope.vertexOf(40), rope.particleOf(20)]).toEqual([40, 10, 50]);
});

test('over a pulley the load rises by what is reeled in, and the winch pulls as the capstan equation says', () => {
  const simulation = createSimulation();
  const [radius, friction] = [0.306, 0.1];
  const lying = [Math.SQRT1_2, 0, 0, Math.SQRT1_2] as const;
  simulation.addCollider({ shape: 'capsule', radius: 0.3, height: 2, rotation: lying, friction });
  const arc = Math.PI * radius;
  const positions = Array.from({ length: 81 }, (_, i) => {
    const along = ((4 + arc) * i) / 80 - 2;
    const angle = Math.max(0, Math.min(arc, along)) / radius;
    return [-radius * Math.cos(angle), radius * Math.sin(angle) + Math.min(0, along, arc - along), 0];
  }).flat();
  const rope = simulation.addRope({ mesh: { positions }, cord: { ...cords.rope, friction } });
  const winch = tie(simulation, rope, simulation.addAnchor(), [-radius, -2, 0]);
  const load = simulation.addCollider({
    shape: 'sphere',
    radius: 0.1,
    mass: MASS,
    position: [radius, -2.1, 0],
  });
  tie(simulation, rope, load, [radius, -2, 0]);
  run(simulation, 1);
  for (const speed of [-0.4, 0.4]) {
    const [length, height] = [rope.length, load.position.y];
    let pull = 0;
    run(simulation, 3, (tick) => {
      rope.setLength(length + (speed * (tick + 1)) / 60);
      if (tick >= 60) pull += winch.force / 120;
    });
    run(simulation, 0.5);
    expect(height - load.position.y).toBeCloseTo(3 * speed, 1);
    expect(pull / (MASS * G * Math.exp(-Math.sign(speed) * friction * Math.PI))).toBeCloseTo(1, 1);
  }
});

test('it stops at a pin and at a cut, and what is beyond them stays', () => {
  const { simulation, rope, drop } = crane({ tearing: true });
  rope.setLength(3);
  run(simulation, 2);
  rope.pin([10]);
  rope.setLength(0.1);
  expect(rope.length).toBeCloseTo(1.001, 4);
  rope.unpin([10]);
  rope.setLength(4);
  run(simulation, 2);
  expect(drop()).toBeCloseTo(4, 2);
  cutAt(simulation, TOP - 1.01);
  rope.setLength(0.1);
  run(simulation, 1.5);
  expect(restLength(rope)).toBeCloseTo(3.001, 4);
  expect(lengthOf(rope)).toBeCloseTo(3, 1);
  expect(rope.pieces().map(({ length }) => length)).toEqual([31, 2]);
  rope.reset();
  expect([rope.length, rope.particleCount, rope.pieces().length]).toEqual([expect.closeTo(2, 5), 21, 1]);
});

test.each([{ blend: 0 }, { enabled: false }])(
  'it waits while the rope has %j, and then catches up',
  (off) => {
    const { simulation, rope, drop } = crane();
    rope.set(off);
    run(simulation, 1, (tick) => rope.setLength(2 - (tick + 1) / 60));
    expect(drop()).toBeCloseTo(2, 2);
    rope.set({ blend: 1, enabled: true });
    run(simulation, 2, () => expect(drop()).toBeGreaterThan(0.99));
    expect(drop()).toBeCloseTo(1, 2);
  },
);

test('settle() winds to the end, and a frame that is mostly dropped does not hurry the winch', () => {
  const { simulation, rope, load, drop } = crane();
  rope.setLength(6);
  expect(simulation.settle()).toBe(true);
  expect(drop()).toBeCloseTo(6, 2);
  for (let frame = 0; frame < 60; frame++) {
    const seconds = frame === 40 ? 1 : 1 / 60;
    rope.setLength(rope.length - seconds);
    simulation.advance(seconds);
    if (frame === 40) expect(load.velocity.y).toBeLessThan(1 + 0.7 * G * 0.11);
  }
});

test('a snapshot of winches under way replays exactly, in contact with cloth and on other threads', async () => {
  const { simulation, rope, hook } = crane({ tearing: true, selfCollision: true });
  simulation.addCloth({ mesh: level(8), position: [0.1, TOP - 3, 0.1], pins: [0, 7, 56, 63] });
  const play = (target, from: number, to: number) => {
    const [own] = target.bodies;
    for (let frame = from; frame < to; frame++) {
      own.setLength(3.5 + 2 * Math.sin(frame / 30), frame % 50 < 30 ? 'first' : 'last');
      target.attachments[0].set({ length: 0.2 + 0.2 * Math.sin(frame / 9) });
      if (frame === 150) cutAt(target, TOP - 0.7);
      target.advance(1 / 45);
    }
    return [undrawn(observe(target)), own.length, own.markers().map(({ position }) => position)];
  };
  play(simulation, 0, 70);
  rope.addMarker([0, TOP - 0.3, 0]);
  const bytes = simulation.snapshot();
  const expected = play(simulation, 70, 170);
  const other = createSimulation({ threads: 2 });
  for (const target of [simulation, other]) {
    target.restore(bytes);
    expect(play(target, 70, 170)).toEqual(expected);
  }
  other.dispose();
  expect(hook.alive).toBe(true);
});

test('bad input is refused, and changes nothing', () => {
  const { simulation, rope } = crane({ tearing: true });
  const cloth = simulation.addCloth({ mesh: level(3) });
  const fine = simulation.addRope({ mesh: line({ from: [5, 0, 0], to: [5.01, 0, 0], points: 11 }) });
  const skinned = simulation.addRope({ mesh: line({ from: [6, 0, 0], to: [7, 0, 0], points: 3 }) });
  const anchor = simulation.addAnchor();
  skinned.setSkin({ anchor });
  rope.setLength(2.5);
  cutAt(simulation, TOP - 1.01);
  rope.removePiece(20);
  const before = simulation.snapshot();
  const refused: [() => void, RegExp][] = [
    ...[0, -1, NaN, Infinity, '2'].map((length): [() => void, RegExp] => [
      () => rope.setLength(length as number),
      /length must be/,
    ]),
    [() => rope.setLength(1, 'top' as 'first'), /end must be/],
    [() => rope.setLength(1, 'last'), /last end has been removed/],
    [() => cloth.setLength(1), /only a rope/],
    [() => skinned.setLength(2), /follows a skin/],
    [() => rope.setSkin({ anchor }), /can have no skin/],
    [() => fine.setLength(1e4), /limits.particles/],
  ];
  for (const [call, message] of refused) {
    expect(call).toThrow(BillowError);
    expect(call).toThrow(message);
  }
  expect(simulation.snapshot()).toEqual(before);
});

describe("an attachment's length", () => {
  function grapple(velocity: [number, number, number] = [0, 0, 0]) {
    const simulation = createSimulation();
    const player = simulation.addCollider({
      shape: 'sphere',
      radius: 0.3,
      mass: 80,
      position: [velocity[2], -20, 0],
      velocity,
    });
    const b = { to: player, point: tripleOf(player.position) };
    const hook = simulation.attach({ a: { to: simulation.addAnchor(), point: [0, 0, 0] }, b });
    return { simulation, player, hook };
  }

  test.each([-10, -0.3, 3])('is followed at %d m/s, with an even pull', (speed) => {
    const { simulation, player, hook } = grapple();
    run(simulation, 1.5, (tick) => {
      if (tick > 60) {
        expect(-player.position.y).toBeCloseTo(hook.settings.length, 3);
        expect(hook.force / (80 * G)).toBeCloseTo(1, 1);
      }
      hook.set({ length: 20 + (speed * (tick + 1)) / 60 });
    });
  });

  test('is reached after a jump with no overshoot, and slack is taken up at once', () => {
    const { simulation, player, hook } = grapple();
    hook.set({ length: 500 });
    hook.set({ length: 100 });
    simulation.step();
    hook.set({ length: 18 });
    run(simulation, 1.5, () => expect(player.position.y).toSatisfy((y: number) => y > -20.01 && y < -17.999));
    expect(player.position.y).toBeCloseTo(-18, 3);
  });

  test('keeps the angular momentum of a swing as it is halved', () => {
    const { simulation, player, hook } = grapple([0, 0, 6]);
    const spin = ({ position, velocity }: Collider) => position.x * velocity.z - position.z * velocity.x;
    const [start, length] = [spin(player), hook.settings.length];
    run(simulation, 2, (tick) => hook.set({ length: length * (1 - (tick + 1) / 240) }));
    expect(distance(tripleOf(player.position), [0, 0, 0])).toBeCloseTo(length / 2, 2);
    expect(spin(player) / start).toBeCloseTo(1, 2);
  });
});
