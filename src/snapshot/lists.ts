/** Reads a snapshot's lists with their types, lengths and ranges checked. */
import { sameBits } from '../../components/math/points.js';
import { ABSURD } from '../../components/enums.js';
import { HUGE } from '../../components/schema.js';
import { BillowError } from '../errors.js';
import { refuse, requireValid } from './container.js';
import type { List, Lists } from './container.js';

export type ListType<T extends List> = new (length: number) => T;

/** The list of this name. One that is absent is zeros, if `length` is given, and otherwise empty. */
export function listOf<T extends List>(lists: Lists, name: string, Type: ListType<T>, length?: number): T {
  const list = lists.get(name) ?? new Type(length ?? 0);
  requireValid(list instanceof Type, `${name} is of the wrong type`);
  if (list.length !== (length ?? list.length))
    requireValid(false, `${name} has ${list.length} numbers, not ${length}`);
  return list;
}

export function checkRange<T extends List>(list: T, name: string, least: number, most: number): T {
  let i = 0;
  while (i < list.length && list[i] >= least && list[i] <= most) i++;
  if (i < list.length) requireValid(false, `${name} holds ${list[i]}`);
  return list;
}

/** The floats of this name, if there are any, none larger than `most` either way. */
export function optionalFloats(
  lists: Lists,
  name: string,
  most: number,
  length?: number,
): Float32Array | undefined {
  return lists.has(name)
    ? checkRange(listOf(lists, name, Float32Array, length), name, -most, most)
    : undefined;
}

/** `length` doubles, none larger than `most` either way. */
export function doublesOf(lists: Lists, name: string, length: number, most: number = HUGE): Float64Array {
  return checkRange(listOf(lists, name, Float64Array, length), name, -most, most);
}

/** Counters stay far enough below 2⁵³ to go on counting. */
export const LARGEST_COUNT = 1e15;

export function countsOf(lists: Lists, name: string, length: number): Float64Array {
  const counts = checkRange(listOf(lists, name, Float64Array, length), name, 0, LARGEST_COUNT);
  requireValid(counts.every(Number.isInteger), `${name} is not a whole number`);
  return counts;
}

/** Indices below `count`. */
export function indicesOf(lists: Lists, name: string, count: number, length?: number): Uint32Array {
  return checkRange(listOf(lists, name, Uint32Array, length), name, 0, count - 1);
}

function areVectors(vectors: Float32Array): boolean {
  for (let i = 0; i < vectors.length; i += 4) {
    const size = Math.abs(vectors[i]) + Math.abs(vectors[i + 1]) + Math.abs(vectors[i + 2]);
    if (!(size < 3 * ABSURD && vectors[i + 3] === 0)) return false;
  }
  return true;
}

/** x, y, z, 0 of `count` vectors. */
export function readVectors(lists: Lists, name: string, count: number): Float32Array {
  const vectors = listOf(lists, name, Float32Array, 4 * count);
  requireValid(lists.has(name) && areVectors(vectors), `${name} is missing or out of range`);
  return vectors;
}

/** A setting as a snapshot stores it. */
export const numbersOf = (value: number | boolean | number[]): number[] =>
  Array.isArray(value) ? value : [Number(value)];

export function isUnit(values: ArrayLike<number>, at: number, width: number): boolean {
  let squared = 0;
  for (let k = at; k < at + width; k++) squared += values[k] * values[k];
  return Math.abs(squared - 1) < 1e-4;
}

/** Whether two lists hold the same bits. An absent list equals an empty one. */
export function sameLists(a: List | undefined, b: List | undefined): boolean {
  if (!a?.length || !b?.length) return !a?.length && !b?.length;
  if (a.constructor !== b.constructor || a.length !== b.length) return false;
  return sameBits(a, b);
}

/** Runs an input check, and reports a failure as a corrupt snapshot. */
export function asInput<T>(check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof BillowError) || error.code === 'invalid-snapshot') throw error;
    return refuse(`the snapshot is corrupt: ${error.message.replace(/^restore: /, '')}`);
  }
}
