/** The benchmark's own method: the same bodies for every engine, a bar that can be missed, and a fair search. */
import { describe, expect, test } from 'vitest';
import { countCrossings } from '../../bench/crossings.js';
import { inDependencyOrder } from '../../bench/engines/link-order.js';
import { Judge, TICKS } from '../../bench/quality.js';
import { sceneOf } from '../../bench/scene.js';
import { search } from '../../bench/search.js';
import { judgeTargets } from '../../bench/targets.js';
import { simulate, workloads } from '../../scenes/workloads.js';
import * as library from '../../src/index.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);

describe('the peers get what Billow simulates', () => {
  test.each([
    ['hang', workloads.hang(library, 9), 0.2],
    ['jelly', workloads.jelly(library), 1000],
  ])('%s has the same springs and mass', (_, workload, mass) => {
    const [theirs] = sceneOf(workload).bodies;
    const [ours] = simulate(library, workload).bodies;
    const { ends } = ours.springs();
    const key = (a, b) => `${Math.min(a, b)} ${Math.max(a, b)}`;
    const pairs = Array.from({ length: ends.length / 2 }, (_, i) => key(ends[2 * i], ends[2 * i + 1]));
    expect(theirs.springs.map((spring) => key(...spring.ends)).sort()).toEqual(pairs.sort());
    expect(sum(theirs.masses) / mass).toBeCloseTo(1, 5);
    expect(ours.mass / mass).toBeCloseTo(1, 5);
  });

  test("jelly's inner springs average 10 kN/m", () => {
    const [{ springs }] = sceneOf(workloads.jelly(library)).bodies;
    const neighbours = [(5 * 12 + 5) * 12 + 5, (5 * 12 + 5) * 12 + 6];
    const inner = neighbours.flatMap((point) => springs.filter(({ ends }) => ends.includes(point)));
    expect(sum(inner.map(({ stiffness }) => stiffness)) / inner.length).toBeCloseTo(10_000, 3);
  });
});

describe("Bullet's link order", () => {
  const [{ springs }] = sceneOf(workloads.hang(library, 16)).bodies;
  const ordered = inDependencyOrder(springs);

  test('each particle meets its links in the same order, so a sweep gives the same result', () => {
    const linksOf = (links, particle) => links.filter(({ ends }) => ends.includes(particle));
    for (let particle = 0; particle < 256; particle++)
      expect(linksOf(ordered, particle)).toEqual(linksOf(springs, particle));
  });

  test('the links of two separate chains alternate', () => {
    const links = [0, 1, 2, 10, 11, 12].map((first) => ({ ends: [first, first + 1] as [number, number] }));
    expect(inDependencyOrder(links).map(({ ends }) => ends[0])).toEqual([0, 10, 1, 11, 2, 12]);
  });
});

describe('the quality bar', () => {
  const scene = sceneOf(workloads.hang(library, 4));
  const [sheet] = scene.bodies;

  test.each([
    [1.009, true],
    [1.011, false],
    [NaN, false],
  ])('a sheet scaled by %f meets 1% strain: %s', (scale, met) => {
    const judge = new Judge('hang', scene);
    for (let tick = 0; tick < TICKS; tick++) judge.observe([sheet.positions.map((value) => value * scale)]);
    expect(judge.quality.met).toBe(met);
  });

  test.each([
    [1.0009, true],
    [1.0011, false],
  ])('a sheet scaled by %f meets 0.1% strain: %s', (scale, met) => {
    const judge = new Judge('hang-strict', scene);
    for (let tick = 0; tick < TICKS; tick++) judge.observe([sheet.positions.map((value) => value * scale)]);
    expect(judge.quality.met).toBe(met);
  });

  test.each([
    [0.24, TICKS, true],
    [0.26, TICKS, false],
    [0.26, TICKS - 59, false],
    [0.26, TICKS - 60, true],
  ])('one spring stretched by %f in tick %i meets the worst strain: %s', (strain, when, met) => {
    const stretched = sheet.positions.slice();
    // The corner moves away along its edge, whose springs are 1/3 m long.
    stretched[0] -= strain / 3;
    const judge = new Judge('hang', scene);
    for (let tick = 1; tick <= TICKS; tick++) judge.observe([tick === when ? stretched : sheet.positions]);
    expect(judge.quality.met).toBe(met);
  });

  test('a corner folded over the sheet crosses nothing until it is pushed through', () => {
    const folded = (height) => {
      const points = sheet.positions.slice();
      for (const particle of [1, 4]) points[3 * particle + 1] += 0.2;
      points.set([0.8, 2 + height, 0.9]);
      return countCrossings(sheet, points);
    };
    expect(folded(0.01)).toBe(0);
    expect(folded(-0.01)).toBeGreaterThanOrEqual(2);
  });
});

describe('the search', () => {
  const slow = { needs: 7, cost: 3 };
  const quick = { needs: 13, cost: 1 };
  const attempt = ({ substeps, variant }): any => ({
    outcome: substeps >= variant.needs ? 'met' : 'missed',
    time: substeps * variant.cost,
  });

  test.each([1, 7, 100])('finds the cheapest setting from a hint of %i substeps', (substeps) => {
    expect(search([slow, quick], attempt, { substeps, variant: slow })).toEqual({
      substeps: 13,
      variant: quick,
    });
  });

  test('finds nothing where no setting meets the bar', () => {
    expect(search([{ needs: 1000, cost: 1 }], attempt)).toBeUndefined();
  });
});

test('the lead is over the fastest peer that meets the bar', () => {
  const result = (engine, time, met) => ({ engine, time, quality: { met, text: '' } });
  const entries = [
    result('Billow', 1, true),
    result('Bullet', 0.5, false),
    result('Rapier', 9, true),
    result('Jolt', 2, true),
  ];
  const [lead] = judgeTargets(new Map([['hang', entries]]) as any);
  expect(lead).toMatchObject({ name: 'hang: speed over Jolt', value: '2×', target: { met: false } });
});
