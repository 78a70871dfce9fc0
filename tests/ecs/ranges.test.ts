import { expect, test } from 'vitest';
import { Ranges } from '../../components/storage/ranges.js';
import { randomFrom } from '../support/deformation.js';

test('runs never overlap, are reused, and merge again when all are given back', () => {
  const [ranges, random] = [new Ranges(1), randomFrom(7)];
  const runs: [number, number][] = [];
  const used = new Uint8Array(1e5);
  const pick = (count: number): number => Math.floor(Math.abs(random()) * count) % count;
  let most = 0;
  for (let turn = 0; turn < 5000; turn++) {
    if (runs.length > 50) {
      const [[start, count]] = runs.splice(pick(runs.length), 1);
      used.fill(0, start, start + count);
      ranges.release(start, count);
    }
    const count = 1 + pick(100);
    const start = ranges.take(count);
    if (used.subarray(start, start + count).includes(1)) expect.fail(`${start} is in use`);
    used.fill(1, start, start + count);
    runs.push([start, count]);
    most = Math.max(most, ranges.end);
  }
  expect(most).toBeLessThan(51 * 100);
  for (const [start, count] of runs) ranges.release(start, count);
  expect(ranges.end).toBe(1);
});
