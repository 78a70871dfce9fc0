/** Stores the components of `simulation.world`: an array of doubles a field, so that positions stay exact far from zero. */
import { COMPONENTS } from '../registry.js';
import type { ComponentName, NamedField } from '../registry.js';
import type { Field } from '../schema.js';

export type Tables = { [Name in ComponentName]: Record<keyof (typeof COMPONENTS)[Name], Float64Array> };

export function createTables(): Tables {
  const empty = (component: object): object =>
    Object.fromEntries(Object.keys(component).map((field) => [field, new Float64Array(0)]));
  return Object.fromEntries(
    Object.entries(COMPONENTS).map(([name, component]) => [name, empty(component)]),
  ) as Tables;
}

export function columnOf(tables: Tables, { component, name }: NamedField): Float64Array {
  return (tables[component] as Record<string, Float64Array>)[name];
}

/** Zeroes an entity's row, growing the table to hold it. */
export function clearRow(tables: Tables, name: ComponentName, slot: number): void {
  const table: Record<string, Float64Array> = tables[name];
  for (const [field, { width }] of Object.entries<Field>(COMPONENTS[name])) {
    if (table[field].length <= slot * width) {
      const grown = new Float64Array(Math.ceil(1.5 * slot + 8) * width);
      grown.set(table[field]);
      table[field] = grown;
    }
    table[field].fill(0, slot * width, (slot + 1) * width);
  }
}

/** Copies one entity's `width` numbers between two fields. */
export function copyRow(to: Float64Array, from: Float64Array, slot: number, width: number): void {
  for (let k = slot * width; k < (slot + 1) * width; k++) to[k] = from[k];
}

export function sameRow(a: Float64Array, b: Float64Array, slot: number, width: number): boolean {
  for (let k = slot * width; k < (slot + 1) * width; k++) if (a[k] !== b[k]) return false;
  return true;
}

/** Copies an entity's `kernelFields` to a kernel record, whose boolean setters take 0 and 1 as well. */
export function copyToKernel<To extends string, From extends string>(
  record: Record<NoInfer<To>, number | boolean>,
  fields: readonly [To, From][],
  table: Record<NoInfer<From>, Float64Array>,
  slot: number,
): void {
  for (let i = 0; i < fields.length; i++) record[fields[i][0]] = table[fields[i][1]][slot];
}
