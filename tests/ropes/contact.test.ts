/** Ropes meet things along their whole length. Most of these ropes have no point where they touch. */
import { describe, expect, test } from 'vitest';
import { box, cords, createSimulation, fabrics, grid, line } from '../../src/index.js';
import type { ColliderDef, Simulation } from '../../src/index.js';
import { observe } from '../support/observe.js';
import { G, lengthOf, lowest, pointsOf, run, tie } from './measure.js';

const RADIUS = cords.rope.thickness;
const ALONG_Z = [Math.SQRT1_2, 0, 0, Math.SQRT1_2] as const;
/** Level, along x, with a segment of 0.2 m across x = 0. */
const coarse = (y: number) => line({ from: [-0.7, y, 0], to: [0.7, y, 0], points: 8 });
const middleOf = (rope) => (pointsOf(rope.positions())[3][1] + pointsOf(rope.positions())[4][1]) / 2;
const lineAlongZ = (simulation: Simulation, points: number) =>
  simulation.addRope({ mesh: line({ from: [0, 0, -0.5], to: [0, 0, 0.5], points }), pins: [0, points - 1] });

/** Each is thin, and has its top at y = 0.01. */
const BARS: Record<string, ColliderDef> = {
  sphere: { shape: 'sphere', radius: 0.01 },
  capsule: { shape: 'capsule', radius: 0.01, height: 2, rotation: ALONG_Z },
  cylinder: { shape: 'cylinder', radius: 0.01, height: 2, rotation: ALONG_Z },
  box: { shape: 'box', size: [0.02, 0.02, 2] },
  mesh: {
    shape: 'mesh',
    mesh: {
      positions: [-1, 1].flatMap((z) => [-0.01, -0.01, z, 0.01, -0.01, z, 0, 0.01, z]),
      indices: [0, 2, 1, 3, 4, 5, 0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5],
    },
  },
  heightfield: {
    shape: 'heightfield',
    heights: Array.from({ length: 123 }, (_, i) => (i % 41 === 20 ? 0.01 : -2)),
    points: [41, 3],
    size: [2, 2],
  },
};

test.each(Object.keys(BARS))('a segment hangs on a thin %s, at its radius', (shape) => {
  const simulation = createSimulation();
  simulation.addCollider(BARS[shape]);
  const rope = simulation.addRope({ mesh: coarse(0.03), cord: { damping: 4 } });
  run(simulation, 1);
  expect(middleOf(rope)).toBeCloseTo(0.01 + RADIUS, 2);
  expect(lowest(rope)).toBeLessThan(-0.5);
});

test.each([
  ['a pole', (simulation: Simulation) => simulation.addCollider(BARS.capsule)],
  ['a rope', (simulation: Simulation) => lineAlongZ(simulation, 6)],
])('a rope at 20 m/s does not pass through %s', (_, add) => {
  const simulation = createSimulation();
  add(simulation);
  const rope = simulation.addRope({ mesh: coarse(1), velocity: [0, -20, 0] });
  run(simulation, 0.2);
  expect(middleOf(rope)).toBeGreaterThan(-0.2);
});

test('a rope lies across another, two radii above it', () => {
  const simulation = createSimulation();
  const under = lineAlongZ(simulation, 6);
  const rope = simulation.addRope({ mesh: coarse(0.03), cord: { damping: 4 } });
  run(simulation, 1.5);
  expect(middleOf(rope) - lowest(under)).toBeCloseTo(2 * RADIUS, 3);
});

test('cloth hangs on a line, between two of its points', () => {
  const simulation = createSimulation();
  lineAlongZ(simulation, 4);
  const mesh = grid({ origin: [-0.4, 0.05, -0.1], u: [0.8, 0, 0], v: [0, 0, 0.2], points: [16, 5] });
  const towel = simulation.addCloth({ mesh });
  run(simulation, 1.5);
  expect(lowest(towel)).toBeCloseTo(-0.38, 1);
});

test('a segment lies on a patch of cloth and on a jelly that are both narrower than it', () => {
  for (const solid of [false, true]) {
    const simulation = createSimulation();
    const mesh = grid({ origin: [-0.05, 0, -0.1], u: [0.1, 0, 0], v: [0, 0, 0.2], points: [4, 6] });
    const block = box({ size: [0.1, 0.1, 0.1], points: [4, 4, 4] });
    if (solid) simulation.addSoftBody({ mesh: block, position: [0, -0.05, 0], pins: (p) => p.y < -0.04 });
    else simulation.addCloth({ mesh, pins: (p) => Math.abs(p.z) > 0.09 });
    const rope = simulation.addRope({ mesh: coarse(0.03), cord: { damping: 4 } });
    run(simulation, 1);
    expect(Math.abs(middleOf(rope) - 0.01)).toBeLessThan(0.02);
  }
});

test('two ropes carry a crate that is laid across them', () => {
  const simulation = createSimulation();
  for (const x of [-0.15, 0.15])
    simulation.addRope({ mesh: line({ from: [x, 0, -1], to: [x, 0, 1], points: 16 }), pins: [0, 15] });
  const crate = simulation.addCollider({
    shape: 'box',
    size: [0.6, 0.1, 0.1],
    position: [0, 0.06, 0],
    mass: 70,
  });
  run(simulation, 2);
  // A taut line of half-span 1 m sags by (P / EA)^⅓ under a load P at its middle.
  const sag = Math.cbrt((35 * G) / cords.rope.stiffness);
  expect(Math.abs((0.05 + RADIUS - crate.position.y) / sag - 1)).toBeLessThan(0.15);
});

test.each([
  [false, 1],
  [true, 3],
])(
  'with selfCollision %s, a rope that is let down piles up %i radii deep or more',
  (selfCollision, radii) => {
    const simulation = createSimulation();
    simulation.addCollider({ shape: 'plane' });
    const positions = Array.from({ length: 60 }, (_, i) => [
      0.1 * Math.cos(i / 3),
      0.01 + i / 500,
      0.1 * Math.sin(i / 3),
    ]);
    const rope = simulation.addRope({
      mesh: { positions: positions.flat() },
      selfCollision,
      cord: { flexuralRigidity: 0 },
    });
    run(simulation, 1);
    const top = Math.max(...pointsOf(rope.positions()).map(([, y]) => y)) / RADIUS;
    expect([top > 0.9 * radii, top < 1.1]).toEqual([true, !selfCollision]);
  },
);

describe('a rope round a pole', () => {
  const FRICTION = 0.3;

  /** 50 kg hangs on one end. The other has `share` times less than the least that holds it, by the capstan equation. */
  function capstan(radius: number, angle: number, share: number) {
    const simulation = createSimulation();
    simulation.addCollider({ shape: 'cylinder', radius, height: 2, rotation: ALONG_Z, friction: FRICTION });
    const reach = radius + RADIUS + 0.03 ** 2 / (8 * radius);
    const points = Array.from({ length: Math.round((2 + reach * angle) / 0.03) }, (_, i) => {
      const along = 0.03 * i - 1;
      const turned = Math.min(angle, Math.max(0, along / reach));
      const below = Math.abs(along - reach * turned);
      return [-reach * Math.cos(turned), reach * Math.sin(turned) - below, turned / 200] as const;
    });
    const rope = simulation.addRope({ mesh: { positions: points.flat() }, cord: { friction: FRICTION } });
    const [load] = [50, 50 / (share * Math.exp(FRICTION * angle))].map((mass, i) => {
      const position = points.at(-i)!;
      const weight = simulation.addCollider({ shape: 'sphere', radius: 0.05, position, mass, mask: 0 });
      tie(simulation, rope, weight, position);
      return weight;
    });
    return { simulation, rope, load };
  }

  test.each([
    [0.1, 1],
    [0.1, 3],
    [0.03, 1],
  ])('of radius %s m, with %i half turns, holds what the capstan equation allows', (radius, halves) => {
    const { simulation, rope, load } = capstan(radius, halves * Math.PI, 0.7);
    const length = lengthOf(rope);
    run(simulation, 1);
    const { y } = load.position;
    run(simulation, 1);
    expect(load.position.y).toBeCloseTo(y, 3);
    expect(lengthOf(rope) / length).toBeCloseTo(1, 2);
  });

  test('slips past that, as fast as an Atwood machine with friction', () => {
    const { simulation, load } = capstan(0.1, Math.PI, 1.4);
    run(simulation, 0.7);
    expect(Math.abs(-load.velocity.y / (0.7 * G * (0.4 / 2.4)) - 1)).toBeLessThan(0.1);
  });

  test('replays bit for bit while it slips under another rope', () => {
    const { simulation } = capstan(0.03, Math.PI, 1.4);
    simulation.addRope({ mesh: line({ from: [0.01, 0.06, -0.3], to: [-0.01, 0.06, 0.3], points: 9 }) });
    run(simulation, 0.2);
    const copy = createSimulation();
    copy.restore(simulation.snapshot());
    for (const each of [simulation, copy]) run(each, 0.2);
    expect(observe(copy)).toEqual(observe(simulation));
  });

  test('is wound on by a tetherball, which gains no speed', () => {
    const simulation = createSimulation({ gravity: [0, 0, 0] });
    simulation.addCollider({ shape: 'cylinder', radius: 0.05, height: 4 });
    const rope = simulation.addRope({
      mesh: line({ from: [0.06, 0, 0], to: [1.1, 0, 0], points: 40 }),
      pins: [0],
    });
    const ball = simulation.addCollider({
      shape: 'sphere',
      radius: 0.1,
      position: [1.2, 0, 0],
      mass: 1,
      velocity: [0, 0, 8],
    });
    tie(simulation, rope, ball, [1.1, 0, 0]);
    run(simulation, 1.3, () => expect(Math.hypot(ball.velocity.x, ball.velocity.z)).toBeLessThan(8.1));
    const wound = pointsOf(rope.positions()).filter(([x, , z]) => Math.abs(Math.hypot(x, z) - 0.057) < 0.003);
    expect((wound.length * 1.04) / 39).toBeGreaterThan(2 * Math.PI * 0.057);
  });
});

test('a tent over a sloping ridge rope does not flutter, even in substeps too short to damp it', () => {
  const simulation = createSimulation({ substeps: 20 });
  simulation.addRope({ mesh: line({ from: [0, 1.9, -1.2], to: [0, 2, 1.2], points: 22 }), pins: [0, 21] });
  const place = (s: number, t: number): [number, number, number] => [
    2.1 * (s - 0.5),
    1.926 + 0.088 * t - 2.2 * Math.abs(s - 0.5),
    2.112 * (t - 0.5),
  ];
  const flat = grid({ u: [1, 0, 0], v: [0, 1, 0], points: [25, 17] });
  const positions = pointsOf(flat.positions).flatMap(([s, t]) => place(s, t));
  const tent = simulation.addCloth({
    mesh: { ...flat, positions },
    fabric: { ...fabrics.denim, damping: 1 },
  });
  for (const s of [0, 1]) {
    for (const t of [0, 0.5, 1]) {
      const to = place(s, t);
      const from = [to[0] + 1.2 * (s - 0.5), 0.4, to[2] + 0.7 * (t - 0.5)] as const;
      tie(simulation, simulation.addRope({ mesh: line({ from, to, points: 8 }), pins: [0] }), tent, to);
    }
  }
  run(simulation, 7);
  expect(tent.asleep).toBe(true);
  expect(tent.drawnBounds().max.y).toBeGreaterThan(1.9);
});

test.each<ColliderDef>([
  { shape: 'box', size: [0.1, 0.1, 2], rotation: [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)] },
  { shape: 'cylinder', radius: 0.07, height: 2, rotation: ALONG_Z },
  { shape: 'capsule', radius: 0.07, height: 2, rotation: ALONG_Z },
])('a segment that starts 30 mm inside a $shape comes out, and hangs on it', (bar) => {
  const simulation = createSimulation();
  simulation.addCollider(bar);
  const rope = simulation.addRope({ mesh: coarse(0.04), cord: { damping: 4 } });
  run(simulation, 2);
  const [a, b] = pointsOf(rope.positions()).slice(3, 5);
  const distanceFromAxis = Math.abs(a[0] * b[1] - a[1] * b[0]) / Math.hypot(a[0] - b[0], a[1] - b[1]);
  expect(middleOf(rope)).toBeGreaterThan(0);
  expect(distanceFromAxis).toBeCloseTo(0.07 + RADIUS, 2);
});

test.each([0.3, 1, 1.5])(
  'of two ropes that cross on the floor at %d rad, one climbs over the other',
  (angle) => {
    const simulation = createSimulation();
    simulation.addCollider({ shape: 'plane' });
    const ropes = [0.1, 0.1 + angle].map((turn) => {
      const [x, z] = [Math.cos(turn), Math.sin(turn)];
      return simulation.addRope({
        mesh: line({ from: [-0.7 * x, RADIUS, -0.7 * z], to: [0.66 * x, RADIUS, 0.66 * z], points: 8 }),
      });
    });
    run(simulation, 3);
    expect(Math.abs(middleOf(ropes[0]) - middleOf(ropes[1])) / RADIUS).toBeCloseTo(2, 0);
    expect(ropes.map(({ asleep }) => asleep)).toEqual([true, true]);
  },
);
