/** What hangs from a faded or disabled body. */
import { describe, expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { observe } from '../support/observe.js';
import { largestGap, steps } from '../support/sheets.js';
import { addBanner, chain, moved, yaw } from './chain.js';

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

  test('what is cut loose falls freely, though it was asleep', () => {
    const { simulation, banner, bar, lantern } = chain('the world');
    expect(simulation.settle()).toBe(true);
    const { y } = bar.position;
    banner.set(pause);
    steps(simulation, 5);
    simulation.attachments[1].remove();
    steps(simulation, 30);
    expect([bar.position.y, lantern.velocity.y]).toEqual([y, expect.closeTo(-9.81 / 2, 2)]);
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
