/** `box` fills exactly the block it is asked for. */
import { expect, test } from 'vitest';
import { box } from '../../src/geometry/box.js';
import { boundary, sum, vertex, volumes } from './measure.js';

const block = box({ center: [1, 2, 3], size: { x: 2, y: 3, z: 8 }, points: [3, 4, 5] });

test('five tetrahedra a cell, each of positive volume, add up to the block', () => {
  expect(volumes(block)).toHaveLength(5 * 2 * 3 * 4);
  expect(Math.min(...volumes(block))).toBeCloseTo(2 / 6, 12);
  expect(sum(volumes(block))).toBeCloseTo(48, 10);
});

test('vertices run along x, then y, then z', () => {
  expect(vertex(block, 0)).toEqual([0, 0.5, -1]);
  expect(vertex(block, (1 * 4 + 3) * 3 + 2)).toEqual([2, 3.5, 1]);
});

test('neighbouring cells share whole faces, so only the outside is open', () => {
  expect(boundary(block)).toHaveLength(2 * 2 * (2 * 3 + 3 * 4 + 2 * 4));
});

test.each([
  [{ size: [1, 0, 1], points: [2, 2, 2] }, /box: size must be/],
  [{ size: [1, 1, 1], points: [2, 1, 2] }, /box: points must be three integers.*\[2, 1, 2\]/],
  [{ size: [1, 1, 1], points: [2, 2, 2], centre: [0, 0, 0] }, /centre is not a known field/],
  [{ size: [1, 1, 1], points: [1e5, 1e5, 1e5] }, /limits\.particles/],
  [{ size: [1, 1, 1], points: [70, 70, 70] }, /limits\.cells/],
])('bad input is refused by name: %j', (def, message) => {
  expect(() => box(def as never)).toThrow(message);
});
