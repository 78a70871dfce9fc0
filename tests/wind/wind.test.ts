import { describe, expect, test } from 'vitest';
import { alternatingWind, createSimulation, grid, shiftingWind } from '../../src/index.js';
import { along, fastest, level, mean, meanStrain, steps } from '../support/sheets.js';

const speedOf = ({ x, y, z }) => Math.hypot(x, y, z);
const deviation = (values) => Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2)));

test.each([{}, { turbulence: 0 }])('a flag in an 8 m/s wind flies out and keeps rippling (%j)', (def) => {
  const simulation = createSimulation();
  const flag = simulation.addCloth({
    mesh: grid({ u: [1.5, 0, 0], v: [0, -1, 0], points: [36, 24] }),
    pins: (p) => p.x === 0,
  });
  simulation.addWind({ velocity: [8, 0, 0], ...def });
  steps(simulation, 600);
  const [reaches, sways] = [[], []];
  for (let tick = 0; tick < 240; tick++) {
    simulation.step();
    const xyz = flag.positions();
    reaches.push(xyz[3 * 35]);
    sways.push(xyz[3 * 35 + 2]);
  }
  expect(mean(reaches)).toBeGreaterThan(1.2);
  expect(deviation(sways)).toBeGreaterThan(0.03);
  expect(meanStrain(flag)).toBeLessThan(0.02);
});

test('the lightest cloth in the strongest wind is carried at the speed of the air, and no faster', () => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const body = simulation.addCloth({ mesh: level(8), fabric: { density: 1e-4, damping: 0 } });
  simulation.addWind({ velocity: [0, 100, 0], turbulence: 0 });
  for (let tick = 0; tick < 10; tick++) {
    simulation.step();
    expect(fastest(body)).toBeLessThan(100.01);
  }
  expect(mean(along(body.velocities(), 1))).toBeCloseTo(100, 1);
});

test('a vacuum carries no wind, and zones add up', () => {
  const blown = (airDensity, ...speeds) => {
    const simulation = createSimulation({ gravity: [0, 0, 0], airDensity });
    const body = simulation.addCloth({ mesh: level(4) });
    for (const speed of speeds) simulation.addWind({ velocity: [0, speed, 0], turbulence: 0 });
    steps(simulation, 10);
    return fastest(body);
  };
  expect(blown(0, 5)).toBe(0);
  expect(blown(1, 5)).toBeGreaterThan(1);
  expect(blown(1, 2, 3)).toBe(blown(1, 5));
});

describe('a zone', () => {
  test.each([{ radius: 2 }, { size: [4, 4, 4] }])(
    'of %o fades over its falloff, and moves only what is inside',
    (shape) => {
      const simulation = createSimulation({ gravity: [0, 0, 0] });
      const wind = simulation.addWind({
        velocity: [0, 4, 0],
        turbulence: 0,
        region: { center: [1000, 0, 0], ...shape } as any,
        falloff: 1,
      });
      expect([0.9, 1.5, 2.1].map((x) => wind.velocityAt([1000 + x, 0, 0]).y)).toEqual([4, 2, 0]);
      const [inside, outside] = [999.5, 1002.5].map((x) =>
        simulation.addCloth({ mesh: level(4, [x, 0, -0.5]) }),
      );
      steps(simulation, 10);
      expect(fastest(inside)).toBeGreaterThan(1);
      expect(fastest(outside)).toBe(0);
      wind.set({ region: null });
      expect(wind.velocityAt([0, 0, 0]).y).toBe(4);
    },
  );

  test('has eddies whose RMS is the turbulence times the speed, about the mean, and differ by seed', () => {
    const simulation = createSimulation();
    const [wind, other] = [1, 2].map((seed) =>
      simulation.addWind({ velocity: [10, 0, 0], turbulence: 0.3, seed }),
    );
    const samples = Array.from({ length: 2000 }, (_, i) => wind.velocityAt([i * 0.37, i * 0.11, i * -0.23]));
    expect(mean(samples.map(({ x }) => x))).toBeCloseTo(10, 1);
    expect(Math.sqrt(mean(samples.map(({ x, y, z }) => speedOf({ x: x - 10, y, z }) ** 2)))).toBeCloseTo(
      3,
      1,
    );
    expect(other.velocityAt([0, 0, 0])).not.toEqual(samples[0]);
  });

  test('adds a gust after its delay, easing in and out, unless it is cancelled', () => {
    const simulation = createSimulation();
    const wind = simulation.addWind({ velocity: [1, 0, 0], turbulence: 0 });
    steps(simulation, 30);
    wind.gust({ delay: 1, duration: 2, velocity: [0, 0, 12] });
    wind.gust({ duration: 3, velocity: [0, 9, 0] })();
    const samples = Array.from({ length: 200 }, () => (simulation.step(), wind.velocityAt([0, 0, 0])));
    const gust = samples.map(({ z }) => z);
    expect(samples.every(({ x, y }) => x === 1 && y === 0)).toBe(true);
    expect([gust[59], gust[119], gust[179]]).toEqual([0, 12, 0]);
    expect(gust[60]).toBeLessThan(0.02);
    expect(Math.max(...gust.slice(1).map((z, i) => Math.abs(z - gust[i])))).toBeLessThan(0.31);
  });

  test('follows a function of the simulated time', () => {
    const simulation = createSimulation();
    const wind = simulation.addWind({ velocity: (time) => [time, 0, 0], turbulence: 0 });
    steps(simulation, 90);
    expect(wind.velocityAt([0, 0, 0]).x).toBe(1.5);
  });
});

test('shiftingWind is pure, smooth, under its top speed, and visits every quarter', () => {
  const wind = shiftingWind({ maxSpeed: 6, every: 2, seed: 4 });
  const samples = Array.from({ length: 6000 }, (_, i) => wind(i / 60));
  expect(shiftingWind({ maxSpeed: 6, every: 2, seed: 4 })(50)).toEqual(samples[3000]);
  expect(shiftingWind({ maxSpeed: 6, every: 2, seed: 5 })(50)).not.toEqual(samples[3000]);
  expect(Math.max(...samples.map(speedOf))).toBeLessThanOrEqual(6);
  expect(
    Math.max(...samples.slice(1).map(({ x, z }, i) => Math.hypot(x - samples[i].x, z - samples[i].z))),
  ).toBeLessThan(0.15);
  expect(new Set(samples.map(({ x, z }) => `${x > 0} ${z > 0}`)).size).toBe(4);
});

test('alternatingWind is a sine of its period', () => {
  const wind = alternatingWind({ velocity: [3, 0, -1], period: 4 });
  for (let time = -3; time < 9; time += 0.37)
    expect(wind(time).x).toBeCloseTo(3 * Math.sin((Math.PI * time) / 2), 6);
});
