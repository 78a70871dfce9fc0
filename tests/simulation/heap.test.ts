import { expect, test } from 'vitest';
import { Heap } from '../../components/storage/heap.js';

const MIB = 2 ** 20;

function fill(steadyTicks: number) {
  const heap = new Heap(false, () => new Error('no memory'));
  heap.allocate(4 * MIB);
  heap.steadyTicks = steadyTicks;
  let growths = 0;
  heap.onGrow = () => growths++;
  for (let block = 0; block < 28 * 16; block++) heap.allocate(MIB / 16);
  return { growths, spare: heap.u8.length / (32 * MIB) - 1 };
}

test('memory grows seldom in mid-play, and wastes little while things are added', () => {
  expect(fill(10).growths).toBeLessThan(8);
  expect(fill(0).spare).toBeLessThan(0.07);
});

test('a block is zeroed past what its taker will write', () => {
  const heap = new Heap(false, () => new Error('no memory'));
  const used = heap.allocate(256);
  heap.u8.fill(7, used, used + 256);
  heap.free(used);
  const block = heap.take(250, 100, 0);
  expect([block, ...new Set(heap.u8.subarray(block + 100, block + 256))]).toEqual([used, 0]);
});
