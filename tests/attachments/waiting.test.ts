/** What hangs from a faded or disabled body. */
import { describe, expect, test } from 'vitest';
import { box, createSimulation, line } from '../../src/index.js';
import { observe } from '../support/observe.js';
import { largestGap, steps } from '../support/sheets.js';
import { addBanner, chain, moved, tie, yaw } from './chain.js';

const PAUSES = [
  ['faded', { blend: 0 }, { blend: 1 }],
  ['disabled', { enabled: false }, { enabled: true }],
] as const;
const largest = (values: number[]) => Math.max(...values.map(Math.abs));

describe.each(PAUSES)('while a banner is %s', (_, pause, resume) => {
  test.each(['pins', 'attachments'] as const)(
    'a swinging chain on %s waits, and goes on as if it had not',
    (hem) => {
      const [stopped, steady] = [40, 0].map((ticks) => {
        const { simulation, banner, lantern, places } = chain('the world', hem);
        lantern.set({ velocity: [0, 0, 1] });
        steps(simulation, 10);
        const before = places();
        banner.set(pause);
        steps(simulation, ticks);
        expect(places()).toEqual(before);
        if (ticks) expect(simulation.stats.awakeBodies).toBe(0);
        banner.set(resume);
        steps(simulation, 10);
        return places();
      });
      expect(largestGap(stopped, steady)).toBeLessThan(1e-4);
    },
  );

  describe.each(['an anchor', 'a skin', 'attachments'] as const)('and held by %s', (holder) => {
    test('that has set off, the chain comes back at its speed', () => {
      const { simulation, anchor, banner, rope, places } = chain(holder);
      banner.set({ fabric: { damping: 0 } });
      rope.set({ cord: { damping: 0 } });
      steps(simulation, 60);
      const before = places();
      banner.set(pause);
      for (let tick = 1; tick <= 40; tick++) {
        anchor.moveTo([0, 0, (8 * tick) / 60]);
        if (tick === 20) {
          banner.set(resume);
          simulation.restore(simulation.snapshot());
        }
        simulation.step();
        if (tick >= 20)
          expect(largestGap(places(), moved(before, [0, 0, (8 * tick) / 60]))).toBeLessThan(0.015);
      }
    });

    test.each(['moves', 'teleports', 'teleports as it comes back'])(
      'that %s, the chain comes back in place',
      (how) => {
        const { simulation, anchor, banner, places, speeds } = chain(holder);
        steps(simulation, 60);
        const before = places();
        banner.set(pause);
        for (let tick = 1; tick <= 30; tick++) {
          if (how === 'moves') anchor.moveTo([tick, 0, tick / 6], yaw(tick / 12));
          else if (how === 'teleports' && tick === 10) anchor.teleport([30, 0, 5], yaw(2.5));
          simulation.step();
        }
        if (how === 'teleports as it comes back') anchor.teleport([30, 0, 5], yaw(2.5));
        banner.set(resume);
        for (let tick = 0; tick < 20; tick++) {
          simulation.step();
          // A skin undoes the few millimetres by which the load had stretched the banner.
          expect(largestGap(places(), moved(before, [30, 0, 5], yaw(2.5)))).toBeLessThan(0.015);
          expect(largest(speeds())).toBeLessThan(0.4);
        }
      },
    );
  });

  test('it replays exactly in another simulation, from a snapshot at any stage', () => {
    const { simulation } = chain('attachments');
    const stages = [pause, {}, resume];
    function play(each, from: number, saves: Uint8Array[] = []) {
      for (const changes of stages.slice(from)) {
        saves.push(each.snapshot());
        each.bodies[0].set(changes);
        each.colliders[1].set({ velocity: [0, 0, 1] });
        steps(each, 3);
      }
      return observe(each);
    }
    const saves: Uint8Array[] = [];
    const expected = play(simulation, 0, saves);
    saves.forEach((bytes, stage) => {
      const other = createSimulation();
      other.restore(bytes);
      expect(play(other, stage)).toEqual(expected);
    });
  });

  test('what is cut loose falls freely', () => {
    const { simulation, banner, bar, lantern } = chain('the world');
    banner.set(pause);
    steps(simulation, 5);
    simulation.attachments[1].remove();
    steps(simulation, 30);
    expect([bar.position.y, lantern.velocity.y]).toEqual([1.97, expect.closeTo(-9.81 / 2, 2)]);
  });

  test('a cart that it is pinned to slides on, and takes it along', () => {
    const simulation = createSimulation({ airDensity: 0 });
    simulation.addCollider({ shape: 'plane', position: [0, 1.8, 0], friction: 0 });
    const cart = simulation.addCollider({
      shape: 'box',
      size: [1, 0.2, 1],
      position: [0, 1.9, 0],
      mass: 20,
      velocity: [2, 0, 0],
    });
    const flag = addBanner(simulation);
    flag.pin((p) => p.y < 2.01, cart);
    flag.set(pause);
    steps(simulation, 60);
    flag.set(resume);
    const { position, velocity } = flag.motion();
    expect([cart.position.x, position.x, position.y, velocity.x]).toEqual(
      [2, 2, 2.5, 2].map((x) => expect.closeTo(x, 2)),
    );
  });

  test('a weightless collider, whose weight the game supplies, still hangs from it', () => {
    const { simulation, banner, lantern } = chain('the world');
    lantern.set({ gravityScale: 0 });
    banner.set(pause);
    for (let tick = 0; tick < 60; tick++) {
      lantern.set({ velocity: [0, lantern.velocity.y - 9.81 / 60, 0] });
      simulation.step();
    }
    expect(lantern.position.y).toBeCloseTo(1.44, 1);
    expect(lantern.impulse.y / ((0.3 * 9.81) / 60)).toBeCloseTo(1, 1);
  });
});

test('a banner that fades in is between its two anchors, which have gone round each other', () => {
  const simulation = createSimulation();
  const banner = addBanner(simulation);
  const hands = [0, 4].map((corner) => {
    const hand = simulation.addAnchor({ position: [corner / 8 - 0.25, 3, 0] });
    banner.pin([corner], hand);
    return hand;
  });
  steps(simulation, 60);
  const before = [...banner.positions()];
  banner.set({ blend: 0 });
  hands.forEach((hand, i) => hand.moveTo([0, 3, 0.25 - i / 2]));
  simulation.step();
  banner.set({ blend: 1 });
  simulation.step();
  expect(largestGap(banner.positions(), moved(before, [0, 0, 0], yaw(Math.PI / 2)))).toBeLessThan(0.005);
});

test('a chain follows the animation of a faded skin for a minute, and stays upright', () => {
  const { simulation, banner, bar, lantern } = chain('a skin');
  const rest = banner.positions();
  banner.set({ blend: 0 });
  for (let tick = 1; tick <= 3600; tick++) {
    // The hem's direction goes round a cone, which would roll the bar if only each small turn were followed.
    const [sin, cos] = [Math.sin((tick * Math.PI) / 15), Math.cos((tick * Math.PI) / 15) - 1];
    banner.moveSkinTo(
      rest.map((part, i) => part + [0, 0.2 * sin * rest[i - 1], 0.2 * cos * rest[i - 2] + sin][i % 3]),
    );
    simulation.step();
    if (tick === 7) expect(bar.position.z).toBeCloseTo(sin, 2);
  }
  const { x, y, z } = lantern.position;
  expect(largestGap([x, y, z], [0, 1.44, 0])).toBeLessThan(0.02);
});

describe('a bar that hangs from two banners', () => {
  function sign() {
    const simulation = createSimulation({ airDensity: 0 });
    const bar = simulation.addCollider({
      shape: 'box',
      size: [1.5, 0.04, 0.04],
      position: [0, 1.97, 0],
      mass: 1,
    });
    const banners = [-0.5, 0.5].map((x) => {
      const banner = addBanner(simulation, x);
      banner.pin((p) => p.y === 3);
      tie(simulation, banner, bar, [x, 2, 0]);
      return banner;
    });
    steps(simulation, 30);
    return { simulation, bar, banners };
  }

  test('is still held by one that is faded, and still swings on the other', () => {
    const { simulation, bar, banners } = sign();
    banners[0].set({ blend: 0 });
    steps(simulation, 60);
    expect(bar.position.y).toBeCloseTo(1.97, 1);
    expect(simulation.attachments[0].force / (9.81 / 2)).toBeCloseTo(1, 1);
    bar.set({ velocity: [0, 0, 1] });
    steps(simulation, 10);
    expect(bar.position.z).toBeGreaterThan(0.05);
  });

  test('is let go by one that is disabled, and waits once both are', () => {
    const { simulation, bar, banners } = sign();
    banners[0].set({ enabled: false });
    steps(simulation, 20);
    const { position } = bar;
    expect([position.y < 1.8, simulation.attachments[0].force]).toEqual([true, 0]);
    banners[1].set({ enabled: false });
    steps(simulation, 20);
    expect(bar.position).toEqual(position);
  });

  test('teleports with the second of them', () => {
    const { simulation, bar, banners } = sign();
    const arrivals = banners.map((banner) => {
      const { x, y, z } = banner.motion().position;
      banner.teleport([x + 20, y, z]);
      return Math.round(bar.position.x) + 0;
    });
    steps(simulation, 30);
    expect([...arrivals, bar.position.x, bar.position.y]).toEqual([
      0,
      20,
      expect.closeTo(20, 2),
      expect.closeTo(1.97, 1),
    ]);
  });
});

test('a faded flag does not stop the rope that it hangs from, and rides on it', () => {
  const simulation = createSimulation();
  const [hand, flag] = [simulation.addAnchor(), addBanner(simulation)];
  const rope = simulation.addRope({ mesh: line({ from: [0, 4, 0], to: [0, 3, 0], points: 6 }) });
  rope.pin([0], hand);
  tie(simulation, rope, flag, [0, 3, 0]);
  flag.set({ blend: 0 });
  for (let tick = 1; tick <= 60; tick++) {
    hand.moveTo([tick / 30, 0, 0]);
    simulation.step();
  }
  const end = rope.positions().slice(15);
  expect(end[0]).toBeGreaterThan(1.5);
  expect(largestGap(flag.positions().slice(6, 9), end)).toBeLessThan(1e-4);
});

test('weights wait with a loose rope that lies over a pole, and with a jelly that lies on a table', () => {
  const simulation = createSimulation();
  simulation.addCollider({
    shape: 'cylinder',
    radius: 0.2,
    height: 1,
    position: [0, 2.78, 0],
    rotation: [1, 0, 0, 1],
  });
  const rope = simulation.addRope({ mesh: line({ from: [-1, 3, 0], to: [1, 3, 0], points: 21 }) });
  const weight = (position) => simulation.addCollider({ shape: 'sphere', radius: 0.05, mass: 1, position });
  const weights = [weight([-1, 2.94, 0]), weight([1, 2.94, 0]), weight([5.25, 0.2, 0])];
  for (const i of [0, 1]) tie(simulation, rope, weights[i], [2 * i - 1, 3, 0]);
  simulation.addCollider({ shape: 'box', size: [0.4, 0.1, 0.4], position: [5, -0.05, 0] });
  const jelly = simulation.addSoftBody({
    mesh: box({ size: [0.4, 0.4, 0.4], points: [3, 3, 3] }),
    position: [5, 0.21, 0],
  });
  jelly.pin((p) => p.x > 0.19 && p.y === 0, weights[2]);
  simulation.settle({ seconds: 3 });
  steps(simulation, 10);
  const before = weights.map(({ position }) => position);
  for (const body of [rope, jelly]) body.set({ blend: 0 });
  steps(simulation, 30);
  expect(weights.map(({ position }) => position)).toEqual(before);
});

test('a crate on the floor is still free to move while a rope that trails from it is faded', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane', friction: 0 });
  const crate = simulation.addCollider({
    shape: 'box',
    size: [0.4, 0.4, 0.4],
    position: [0, 0.2, 0],
    mass: 10,
  });
  const rope = simulation.addRope({ mesh: line({ from: [0, 0.2, 0.21], to: [0, 0.01, 1], points: 6 }) });
  tie(simulation, rope, crate, [0, 0.2, 0.21]);
  steps(simulation, 30);
  rope.set({ blend: 0 });
  crate.set({ velocity: [1, 0, 0] });
  steps(simulation, 60);
  expect([crate.position.x, rope.positions()[0]]).toEqual([1, 1].map((x) => expect.closeTo(x, 1)));
});
