/** What lies on a faded or disabled body. */
import { describe, expect, test } from 'vitest';
import { box, createSimulation, grid, line } from '../../src/index.js';
import { tripleOf } from '../../src/render/pose.js';
import { largestGap, steps } from '../support/sheets.js';
import { moved, yaw } from './chain.js';

const sheetAt = (y: number, size: number, points: number) =>
  grid({ origin: [-size / 2, y, -size / 2], u: [size, 0, 0], v: [0, 0, size], points: [points, points] });
const ballAt = (simulation, y: number) =>
  simulation.addCollider({ shape: 'sphere', radius: 0.12, position: [0, y + 0.14, 0], mass: 0.5 });
const crateAt = (simulation, y: number) =>
  simulation.addCollider({ shape: 'box', size: [0.3, 0.3, 0.3], position: [0, y + 0.17, 0], mass: 5 });
const jellyAt = (simulation, y: number) =>
  simulation.addSoftBody({
    mesh: box({ size: [0.4, 0.2, 0.4], points: [3, 2, 3] }),
    position: [0, y + 0.13, 0],
    solid: { density: 50 },
  });
const LOADS = {
  ball: (simulation) => [ballAt(simulation, 1)],
  crate: (simulation) => [crateAt(simulation, 1)],
  jelly: (simulation) => [jellyAt(simulation, 1)],
  sheet: (simulation) => [simulation.addCloth({ mesh: sheetAt(1.04, 0.5, 5) })],
  'crate on a jelly': (simulation) => [jellyAt(simulation, 1), crateAt(simulation, 1.23)],
};

function awning(load: keyof typeof LOADS) {
  const simulation = createSimulation({ airDensity: 0 });
  const [net, anchor] = [simulation.addCloth({ mesh: sheetAt(1, 1, 9) }), simulation.addAnchor()];
  net.pin((p) => Math.max(Math.abs(p.x), Math.abs(p.z)) > 0.49, anchor);
  const loads = LOADS[load](simulation);
  const places = (): number[] =>
    loads.flatMap((each) => [...(each.positions?.() ?? tripleOf(each.position))]);
  steps(simulation, 90);
  return { simulation, net, anchor, loads, places };
}

describe.each(Object.keys(LOADS) as (keyof typeof LOADS)[])('a %s on an awning', (load) => {
  test('waits while that is faded, goes on as if it had not, and replays from a snapshot', () => {
    const steady = awning(load);
    steps(steady.simulation, 10);
    const { simulation, net, places } = awning(load);
    const before = places();
    net.set({ blend: 0 });
    const snapshots = [simulation.snapshot()];
    steps(simulation, 30);
    snapshots.push(simulation.snapshot());
    expect(places()).toEqual(before);
    expect(net.contacts()).toEqual([]);
    const finish = (): number[] => {
      steps(simulation, 30);
      net.set({ blend: 1 });
      steps(simulation, 10);
      return places();
    };
    const after = finish();
    expect(largestGap(after, steady.places())).toBeLessThan(0.003);
    for (const snapshot of snapshots) {
      simulation.restore(snapshot);
      expect(finish()).toEqual(after);
    }
  });

  test('goes where the faded awning is carried, and comes back at its speed', () => {
    const { simulation, net, anchor, places } = awning(load);
    const before = places();
    net.set({ blend: 0, fabric: { damping: 0 } });
    for (let tick = 1; tick <= 30; tick++) {
      if (tick === 20) net.set({ blend: 1 });
      anchor.moveTo([tick / 20, 0, 0], yaw(Math.min(tick, 10) / 10));
      simulation.step();
    }
    expect(largestGap(places(), moved(before, [1.5, 0, 0], yaw(1)))).toBeLessThan(0.04);
  });

  test('falls when the awning is disabled, even after a wait', () => {
    const { simulation, net, places } = awning(load);
    net.set({ blend: 0 });
    steps(simulation, 5);
    net.set({ enabled: false });
    steps(simulation, 40);
    expect(places()[1]).toBeLessThan(0);
  });
});

test('a jelly that fades before its awning, and comes back before it, waits for it', () => {
  const { simulation, net, loads, places } = awning('jelly');
  const before = places();
  for (const [body, blend] of [
    [loads[0], 0],
    [net, 0],
    [loads[0], 1],
  ]) {
    body.set({ blend });
    steps(simulation, 20);
  }
  expect(places()).toEqual(before);
});

test.each([{ velocity: [0, 3, 0] }, { position: [3, 1, 0] }])(
  'a waiting ball goes on when it is given %o',
  (change) => {
    const {
      simulation,
      net,
      loads: [ball],
    } = awning('ball');
    net.set({ blend: 0 });
    steps(simulation, 5);
    if (change.position) ball.teleport(change.position);
    else ball.set(change);
    steps(simulation, 60);
    expect(ball.position.y).toBeLessThan(0);
  },
);

describe('what only touches a body that fades does not wait:', () => {
  test('a ball that brushes past a flag, whenever that fades', () => {
    let touches = 0;
    for (let ticks = 4; ticks < 24; ticks += 2) {
      const simulation = createSimulation();
      const mesh = grid({ origin: [-0.5, 2, 0], u: [1, 0, 0], v: [0, -1, 0], points: [7, 7] });
      const flag = simulation.addCloth({ mesh, pins: (p) => p.y === 2 });
      const ball = simulation.addCollider({
        shape: 'sphere',
        radius: 0.1,
        position: [0, 1.6, -0.3],
        velocity: [0, 0, 3],
        mass: 0.1,
      });
      steps(simulation, ticks);
      touches += flag.contacts().length;
      flag.set({ blend: 0 });
      steps(simulation, 40);
      expect(ball.position.y).toBeLessThan(0);
    }
    expect(touches).toBeGreaterThan(3);
  });

  test.each(['curtain', 'rug'])('a crate on the floor and against a %s can still be pushed', (kind) => {
    const simulation = createSimulation();
    simulation.addCollider({ shape: 'plane' });
    const cloth = simulation.addCloth(
      kind === 'rug'
        ? { mesh: sheetAt(0.02, 1, 9) }
        : {
            mesh: grid({ origin: [-0.5, 1, 0.1], u: [1, 0, 0], v: [0, -0.9, 0.2], points: [9, 9] }),
            pins: (p) => p.y === 1,
          },
    );
    const crate = crateAt(simulation, 0.02);
    steps(simulation, 90);
    expect(cloth.contacts().map(({ other }) => other)).toContain(crate);
    cloth.set({ blend: 0 });
    simulation.addCollider({
      shape: 'sphere',
      radius: 0.15,
      position: [-0.5, 0.16, 0],
      velocity: [4, 0, 0],
      mass: 20,
    });
    steps(simulation, 30);
    expect(crate.position.x).toBeGreaterThan(0.2);
  });
});

test('a faded jelly that teleports leaves behind the loose sheet that it lay on', () => {
  const {
    simulation,
    loads: [sheet],
  } = awning('sheet');
  const jelly = jellyAt(simulation, 1.05);
  steps(simulation, 90);
  const before = sheet.motion().position.y;
  jelly.set({ blend: 0 });
  steps(simulation, 2);
  jelly.teleport([0, 5, 0]);
  steps(simulation, 2);
  expect(Math.abs(sheet.motion().position.y - before)).toBeLessThan(0.1);
});

/** Ties a load to a pinned rope above it, with slack. */
function tie(simulation, load, point) {
  const rope = simulation.addRope({ mesh: line({ from: [0, 3, 0], to: [0, 2.5, 0], points: 4 }), pins: [0] });
  simulation.attach({ a: { to: rope, point: [0, 2.5, 0] }, b: { to: load, point }, length: 2 });
  return rope;
}

test('a sheet that hangs from a faded body waits, although a tied load lies on it', () => {
  const simulation = createSimulation({ airDensity: 0, sleeping: false });
  const frame = simulation.addCloth({ mesh: sheetAt(1, 1, 3), pins: () => true, mask: 0 });
  const net = simulation.addCloth({ mesh: sheetAt(1, 1, 9) });
  for (const x of [-0.5, 0.5])
    for (const z of [-0.5, 0.5])
      simulation.attach({ a: { to: frame, point: [x, 1, z] }, b: { to: net, point: [x, 1, z] } });
  const ball = ballAt(simulation, 1);
  tie(simulation, ball, tripleOf(ball.position));
  steps(simulation, 90);
  expect(ball.position.y).toBeGreaterThan(0.8);
  frame.set({ blend: 0 });
  const before = [...net.positions()];
  steps(simulation, 20);
  expect([...net.positions()]).toEqual(before);
});

test('a load that has waited on an awning teleports with the rope that it is tied to', () => {
  const { simulation, loads, places } = awning('jelly');
  const rope = tie(simulation, loads[0], [0, 1.2, 0]);
  steps(simulation, 30);
  rope.set({ blend: 0 });
  steps(simulation, 10);
  rope.set({ blend: 1 });
  const before = places();
  const { x, y, z } = rope.motion().position;
  rope.teleport([x + 5, y, z]);
  expect(largestGap(places(), moved(before, [5, 0, 0], yaw(0)))).toBeLessThan(0.001);
});
