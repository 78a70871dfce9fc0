/** Height fields, against the triangles that their heights describe. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import type { Body } from '../../src/index.js';
import { addSheet, G, meanOf, pointsOf, run, surfaceOf } from './scenes.js';
import { pierces } from './shapes.js';

const THICKNESS = 0.005;
type Pair = [number, number];

function ground(size: Pair, points: Pair, height: (x: number, z: number) => number) {
  const place = (i: number, axis: number) => (i / (points[axis] - 1) - 0.5) * size[axis];
  const heights = Array.from({ length: points[0] * points[1] }, (_, at) =>
    height(place(at % points[0], 0), place(Math.floor(at / points[0]), 1)),
  );
  return { shape: 'heightfield', heights, points, size } as const;
}

/** The height of the triangle at a place. */
function heightOf({ heights, points, size }: ReturnType<typeof ground>, x: number, z: number) {
  const [u, v] = [x, z].map((part, axis) => (part / size[axis] + 0.5) * (points[axis] - 1));
  const at = (i: number, j: number) => heights[(Math.floor(v) + j) * points[0] + Math.floor(u) + i];
  const [s, t] = [u % 1, v % 1];
  return s + t <= 1
    ? (1 - s - t) * at(0, 0) + s * at(1, 0) + t * at(0, 1)
    : (s + t - 1) * at(1, 1) + (1 - t) * at(1, 0) + (1 - s) * at(0, 1);
}

/** Points spread over a body's triangles. */
function samplesOf(body: Body, steps = 8) {
  const shares = Array.from({ length: steps + 1 }, (_, i) => i / steps);
  return surfaceOf(body).flatMap(([a, b, c]) =>
    shares.flatMap((s) =>
      shares
        .filter((t) => s + t <= 1)
        .map((t) =>
          a
            .scale(s)
            .add(b.scale(t))
            .add(c.scale(1 - s - t)),
        ),
    ),
  );
}

const lowest = (def: ReturnType<typeof ground>, points: Vector3[]) =>
  points.reduce((least, { x, y, z }) => Math.min(least, y - heightOf(def, x, z)), Infinity);

const hills = ground([4, 3], [81, 47], (x, z) => 0.05 * Math.sin(4 * x + 1) * Math.cos(3 * z) + 0.1 * z);

test('cloth comes to rest a thickness above hills that are placed and turned', () => {
  const simulation = createSimulation();
  simulation.addCollider({ ...hills, position: [0.5, -1, 0], rotation: [0, 1, 0, 1] });
  const cloth = addSheet(simulation, 1, 12, -0.8, { fabric: { damping: 3 } });
  run(simulation, 4);
  const local = pointsOf(cloth).map(({ x, y, z }) => new Vector3(-z, y + 1, x - 0.5));
  expect(lowest(hills, local)).toBeCloseTo(THICKNESS, 3);
  expect(cloth.asleep).toBe(true);
});

test.each([
  ['cells finer than the cloth', 61, 0.04],
  ['cells coarser than the cloth', 9, 0.2],
])('jagged ground of %s never shows through it', (_, points, height) => {
  const jagged = ground(
    [2, 2],
    [points, points],
    (x, z) => height * Math.abs(Math.sin(917 * x + 613 * z * z)),
  );
  const simulation = createSimulation();
  simulation.addCollider(jagged);
  const cloth = addSheet(simulation, 0.9, 10, 0.4, { velocity: [0.5, -3, 0] });
  for (let look = 0; look < 15; look++) {
    run(simulation, 0.1);
    expect(lowest(jagged, samplesOf(cloth))).toBeGreaterThan(0);
  }
  expect(lowest(jagged, samplesOf(cloth))).toBeLessThan(3 * THICKNESS);
});

test.each([0, 30])('a spike does not poke between particles that land at %i m/s', (speed) => {
  const simulation = createSimulation();
  simulation.addCollider(ground([1, 1], [51, 51], (x, z) => (Math.hypot(x, z) < 0.01 ? 0.03 : 0)));
  const cloth = addSheet(simulation, 0.6, 4, 0.1, { position: [0.03, 0, 0.01], velocity: [0, -speed, 0] });
  const [tip, sky] = [0.03, 1].map((y) => new Vector3(0, y, 0));
  run(simulation, 0.5, () =>
    expect(surfaceOf(cloth).some((corners) => pierces(tip, sky, corners))).toBe(true),
  );
});

test('a thin ridge stops a fast ball, and fast cloth', () => {
  const simulation = createSimulation({ gravity: [0, 0, 0], airDensity: 0 });
  simulation.addCollider(ground([4, 4], [401, 2], (x) => (Math.abs(x) < 0.005 ? 100 : 0)));
  const velocity = [100, 0, 0] as const;
  const ball = simulation.addCollider({
    shape: 'sphere',
    radius: 0.02,
    mass: 1,
    position: [-1, 1, 1],
    velocity,
  });
  const cloth = addSheet(simulation, 0.2, 4, 1, { position: [-1, 0, 0], velocity });
  run(simulation, 0.1);
  expect(Math.max(ball.position.x, ...pointsOf(cloth).map(({ x }) => x))).toBeLessThan(0);
});

test.each([0.2, 0.6])(
  'on a slope of 0.4, friction of %f holds or slows cloth as Coulomb has it',
  (friction) => {
    const angle = Math.atan(0.4);
    const simulation = createSimulation({ airDensity: 0 });
    simulation.addCollider({ ...ground([6, 2], [31, 11], (x) => -0.4 * x), friction });
    const cloth = addSheet(simulation, 0.3, 6, THICKNESS, {
      rotation: [0, 0, -Math.sin(angle / 2), Math.cos(angle / 2)],
      fabric: { friction, damping: 0 },
    });
    const start = meanOf(pointsOf(cloth));
    run(simulation, 1);
    const slid = Math.max(0, (G * (Math.sin(angle) - friction * Math.cos(angle))) / 2);
    expect(Math.abs(Vector3.Distance(start, meanOf(pointsOf(cloth))) - slid)).toBeLessThan(
      0.002 + 0.02 * slid,
    );
  },
);

test('what starts below the surface comes up', () => {
  const simulation = createSimulation();
  simulation.addCollider(hills);
  const cloth = addSheet(simulation, 0.5, 8, -0.4);
  run(simulation, 3);
  expect(lowest(hills, pointsOf(cloth))).toBeCloseTo(THICKNESS, 3);
});

test.each([
  ['a spike', (x: number, z: number) => (Math.hypot(x, z) < 0.01 ? 0.06 : 0)],
  ['a ridge', (x: number) => (Math.abs(x) < 0.01 ? 0.06 : 0)],
])('cloth that starts with %s through it, between its particles, is lifted off', (_, height) => {
  const def = ground([2, 2], [41, 3], height);
  const simulation = createSimulation();
  simulation.addCollider(def);
  const cloth = addSheet(simulation, 0.6, 4, 0.01, { position: [0.03, 0, 0.01] });
  expect(lowest(def, samplesOf(cloth, 16))).toBeLessThan(-0.03);
  run(simulation, 1.5);
  expect(lowest(def, samplesOf(cloth, 16))).toBeGreaterThan(0);
});

test('cloth hangs down the sides at a corner, and falls past beside it', () => {
  const simulation = createSimulation();
  simulation.addCollider({ ...ground([2, 2], [5, 5], () => 0), friction: 4 });
  const hanging = addSheet(simulation, 1, 11, 0.02, { position: [0.83, 0, -0.81] });
  const falling = addSheet(simulation, 0.3, 4, 0.02, { position: [-1.3, 0, 0] });
  for (let look = 0; look < 10; look++) {
    run(simulation, 0.15);
    const depths = samplesOf(hanging).map(({ x, y, z }) => Math.min(1 - x, -y, 1 + z));
    expect(Math.max(...depths)).toBeLessThan(0);
  }
  expect(Math.min(...pointsOf(hanging).map(({ y }) => y))).toBeLessThan(-0.2);
  expect(meanOf(pointsOf(hanging)).y).toBeGreaterThan(-0.2);
  expect(meanOf(pointsOf(falling)).y).toBeLessThan(-0.5);
});

test('a soft body, a ball and a crate rest on it', () => {
  const bowl = ground([4, 4], [41, 41], (x, z) => 0.1 * Math.max(0, Math.hypot(x, z) - 1) + 0.3);
  const simulation = createSimulation();
  simulation.addCollider(bowl);
  const jelly = simulation.addSoftBody({
    mesh: box({ size: [0.3, 0.3, 0.3], points: [4, 4, 4] }),
    position: [1.4, 0.6, 0],
  });
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.25, mass: 1, position: [0, 1, 0] });
  const crate = simulation.addCollider({
    shape: 'box',
    size: [0.2, 0.2, 0.2],
    mass: 5,
    position: [-0.6, 1, 0],
  });
  run(simulation, 3);
  expect(lowest(bowl, pointsOf(jelly))).toBeCloseTo(jelly.settings.solid!.thickness, 3);
  expect(ball.position.y).toBeCloseTo(0.55, 3);
  expect(crate.position.y).toBeCloseTo(0.4, 2);
});

test('set() changes the ground under a sleeping body, and the game keeps its array', () => {
  const simulation = createSimulation();
  const def = ground([2, 2], [3, 2], () => 0);
  const collider = simulation.addCollider(def);
  const cloth = addSheet(simulation, 0.3, 4, 0.01);
  def.heights.fill(-0.2);
  run(simulation, 2);
  expect(meanOf(pointsOf(cloth)).y).toBeCloseTo(THICKNESS, 3);
  collider.set({ heights: def.heights });
  run(simulation, 2);
  expect(meanOf(pointsOf(cloth)).y).toBeCloseTo(THICKNESS - 0.2, 3);
  expect(collider.settings).toMatchObject({ ...def, heights: new Float64Array(def.heights) });
});

test('a wrong definition is refused by name, and changes nothing', () => {
  const simulation = createSimulation();
  const collider = simulation.addCollider(ground([2, 2], [3, 2], () => 0));
  const before = simulation.snapshot();
  for (const [def, message] of [
    [{ points: [3, 3] }, /heights must be 9 numbers/],
    [{ points: [5000, 5000] }, /limits.heights/],
    [{ heights: [0, 0, NaN, 0, 0, 0] }, /heights\[2\]/],
    [{ size: [1, 1, 1] }, /size must be \[x, z\]/],
    [{ mass: 1 }, /mass must be 0 for a heightfield/],
    [{ shape: 'box' }, /size is required for a box/],
  ] as const)
    expect(() => collider.set(def as never)).toThrow(message);
  expect(simulation.snapshot()).toEqual(before);
});
