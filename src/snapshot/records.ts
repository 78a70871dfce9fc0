/** Lists of doubles that hold a row for each of some objects. One declaration gives the layout to the writer and the reader. */
import type { Quadruple } from '../../components/math/quaternion.js';
import type { Triple } from '../../components/math/vector.js';
import { HUGE } from '../../components/schema.js';
import type { Lists } from './container.js';
import { doublesOf, listOf } from './lists.js';

/** How many numbers each field takes, in the order of the row. */
type Layout = Record<string, number>;

type Row<L extends Layout> = {
  -readonly [Name in keyof L]: L[Name] extends 1
    ? number
    : L[Name] extends 3
      ? Triple
      : L[Name] extends 4
        ? Quadruple
        : number[];
};

interface Records<L extends Layout> {
  /** With no objects, the list is left out. */
  store(lists: Lists, objects?: readonly Record<keyof L, number | boolean | Iterable<number>>[]): void;
  /** With a `count`, it must have that many rows, and reads as zeros if it is absent. */
  read(lists: Lists, count?: number): Row<L>[];
}

/** No number may be larger than `most` either way. */
export function records<const L extends Layout>(name: string, layout: L, most: number = HUGE): Records<L> {
  const fields = Object.entries(layout);
  const width = fields.reduce((sum, [, size]) => sum + size, 0);
  return {
    store(lists, objects = []) {
      const numbers = objects.flatMap((object) =>
        fields.flatMap(([field, size]) =>
          size > 1 ? [...(object[field] as Iterable<number>)] : Number(object[field]),
        ),
      );
      if (numbers.length > 0) lists.set(name, new Float64Array(numbers));
    },
    read(lists, count = Math.floor(listOf(lists, name, Float64Array).length / width)) {
      const numbers = doublesOf(lists, name, width * count, most);
      let at = 0;
      const next = (size: number): unknown =>
        size > 1 ? [...numbers.subarray(at, (at += size))] : numbers[at++];
      return Array.from(
        { length: count },
        () => Object.fromEntries(fields.map(([field, size]) => [field, next(size)])) as Row<L>,
      );
    },
  };
}

export const isIndex = (value: number, end: number = Infinity): boolean =>
  Number.isInteger(value) && value >= 0 && value < end;
