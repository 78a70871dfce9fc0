import { expect, test } from 'vitest';
import { createSimulation, limits } from '../../src/index.js';
import type { Simulation } from '../../src/index.js';
import { observe } from '../support/observe.js';
import { at, fastest, level, steps, topEdge, upright } from '../support/sheets.js';

const CALM = { velocity: [0, 0, 0], turbulence: 0 } as const;
const banner = (simulation: Simulation, z: number, x = 0) =>
  simulation.addCloth({ mesh: upright(6), position: [x, 0, z], pins: topEdge });

/** A scrap so light that it moves with the air. */
function tracer(simulation: Simulation, position) {
  const mesh = level(2, [-0.5, 0, -0.5]);
  const positions = Array.from(mesh.positions, (x) => x / 100);
  const fabric = { density: 1e-6, damping: 0, skinDrag: 1 };
  return simulation.addCloth({ mesh: { ...mesh, positions }, position, fabric, gravityScale: 0 });
}

test('a front is the same gust, later by the distance over its speed', () => {
  const simulation = createSimulation();
  const [plain, moving] = [0, 1].map(() => simulation.addWind(CALM));
  const gust = { velocity: [3, 0, 4], duration: 1 } as const;
  plain.gust({ ...gust, delay: 2.5 });
  moving.gust({ ...gust, delay: 0.5, from: [1000, 0, 0], frontSpeed: 5 });
  for (let tick = 0; tick < 240; tick++) {
    // This is 10 m along its way, and off to one side.
    expect(moving.velocityAt([1006 + 8, 3, 8 - 6]).z).toBeCloseTo(plain.velocityAt([0, 0, 0]).z, 4);
    if (tick === 60) expect(moving.velocityAt([990, 0, 0])).toEqual({ x: 3, y: 0, z: 4 });
    simulation.step();
  }
});

test('a front wakes a row of banners one after another', () => {
  const simulation = createSimulation();
  const wind = simulation.addWind({ velocity: [0, 0, 0] });
  const banners = [5, 10, 2000].map((z) => banner(simulation, z));
  simulation.settle();
  wind.gust({ velocity: [0, 0, 8], duration: 1, frontSpeed: 10 });
  const woken = [0, 0];
  while (simulation.time < 2) {
    simulation.step();
    for (const i of [0, 1]) if (banners[i].asleep) woken[i] = simulation.time;
  }
  expect(woken[0]).toBeCloseTo(0.55, 1);
  expect(woken[1] - woken[0]).toBeCloseTo(0.5, 1);
  expect(fastest(banners[1])).toBeGreaterThan(0.5);

  // It goes on for as long as there is a body ahead of it.
  for (const body of banners.slice(0, 2)) body.remove();
  while (simulation.time < 199.9) simulation.step();
  expect(banners[2].asleep).toBe(true);
  steps(simulation, 40);
  expect(fastest(banners[2])).toBeGreaterThan(0.5);
});

test('fronts that have gone by are dropped, and too many at once are refused', () => {
  const simulation = createSimulation({ tickRate: 1 });
  const wind = simulation.addWind(CALM);
  const gust = () => wind.gust({ velocity: [1, 0, 0], duration: 1, frontSpeed: 1 });
  const blast = () => simulation.blast({ center: [0, 0, 0], radius: 1, speed: 1 });
  for (let i = 0; i < limits.fronts; i++) gust();
  for (let i = 0; i < limits.blasts; i++) blast();
  expect(gust).toThrow(/limits.fronts/);
  expect(blast).toThrow(/limits.blasts/);
  steps(simulation, 63);
  expect(gust).not.toThrow();
  expect(blast).not.toThrow();
});

test('a blast blows outwards, less with distance, and dies away', () => {
  const simulation = createSimulation();
  const scraps = [
    [101, 0, 0],
    [100, -3, 0],
    [100, 0, 4.1],
  ].map((position) => tracer(simulation, position));
  simulation.blast({ center: [100, 0, 0], radius: 4, speed: 8, duration: 0.2 });
  simulation.step();
  const [near, far, outside] = scraps.map((scrap) => scrap.motion().velocity);
  expect(near.x).toBeCloseTo(6, 1);
  expect(far.y).toBeCloseTo(-2, 1);
  expect(outside).toEqual({ x: 0, y: 0, z: 0 });
  steps(simulation, 13);
  expect(fastest(scraps[0])).toBeLessThan(0.01);
});

test('a blast wakes the banners on both sides of it, and none beyond its radius', () => {
  const simulation = createSimulation();
  const banners = [-1, 1, 4].map((z) => banner(simulation, z));
  simulation.settle();
  simulation.blast({ center: [0.5, -0.5, 0], radius: 3, speed: 20 });
  steps(simulation, 10);
  expect(at(banners[0].positions(), 33)[2]).toBeLessThan(-1.3);
  expect(at(banners[1].positions(), 33)[2]).toBeGreaterThan(1.3);
  expect(banners[2].asleep).toBe(true);
});

test("shelters keep out their share of other zones' wind, and none of their own", () => {
  const simulation = createSimulation();
  const gale = simulation.addWind({ velocity: [10, 0, 0], turbulence: 0 });
  const region = { center: [0, 0, 0], radius: 4 } as const;
  const hut = simulation.addWind({ velocity: [0, 1, 0], turbulence: 0, region, falloff: 2, shelter: 0.8 });
  simulation.addWind({ ...CALM, region: { center: [0, 0, 0], size: [1, 1, 1] }, shelter: 0.5 });
  const speeds = [0, 1, 3, 5].map((z) => gale.velocityAt([0, 0, z]).x);
  speeds.forEach((speed, i) => expect(speed).toBeCloseTo([1, 2, 6, 10][i], 4));
  expect(hut.velocityAt([0, 0, 1]).y).toBe(1);
  const scrap = tracer(simulation, [0, 0, 1]);
  steps(simulation, 2);
  expect(scrap.motion().velocity.x).toBeCloseTo(2, 1);
  expect(scrap.motion().velocity.y).toBeCloseTo(1, 1);
});

test('a banner sleeps through a gale in a shelter, and wakes when that is gone', () => {
  const simulation = createSimulation();
  simulation.addWind({ velocity: [0, 0, 15] });
  const tent = simulation.addWind({ ...CALM, region: { center: [0, 0, 0], radius: 2 }, shelter: 1 });
  const [inside, outside] = [0, 5].map((x) => banner(simulation, 0, x));
  steps(simulation, 150);
  expect([inside.asleep, outside.asleep]).toEqual([true, false]);
  tent.remove();
  steps(simulation, 10);
  expect(fastest(inside)).toBeGreaterThan(1);
});

test('a snapshot replays a front and a blast bit for bit', () => {
  const [first, second] = [createSimulation(), createSimulation()];
  banner(first, 1);
  first
    .addWind({ velocity: [1, 0, 0] })
    .gust({ velocity: [0, 0, 9], duration: 0.5, frontSpeed: 4, from: [0, 0, 0.2] });
  first.addWind({ ...CALM, region: { center: [0, 0, 1], radius: 0.7 }, shelter: 0.7 });
  first.blast({ center: [0, -1, 0.5], radius: 3, speed: 10 });
  steps(first, 5);
  second.restore(first.snapshot());
  for (const simulation of [first, second]) steps(simulation, 25);
  expect(observe(second)).toEqual(observe(first));
});
