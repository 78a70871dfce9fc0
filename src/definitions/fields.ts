/** Checks, writes and reads settings, as their components declare them in `components/`. */
import * as v from 'valibot';
import { tripleAt } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { fieldsOf } from '../../components/registry.js';
import type { ComponentName, NamedField } from '../../components/registry.js';
import { Stale } from '../../components/schema.js';
import type { Field, Input } from '../../components/schema.js';
import { columnOf } from '../../components/storage/tables.js';
import type { Tables } from '../../components/storage/tables.js';
import { gridPoints } from '../geometry/check-mesh.js';
import { direction, flag, integer, number, oneOf, pairOf, such, vector } from '../validate.js';

/** An input check for each option of `T`. */
export type Checks<T> = { [Name in keyof T]-?: v.GenericSchema<unknown, Exclude<T[Name], undefined>> };

/** A declared field and its name. */
type Declared = Field & { readonly name: string };

const optionOf = ({ option, name }: Declared): string => option ?? name;

export function settingsOf(...components: ComponentName[]): NamedField[] {
  return fieldsOf(...components).filter(({ role }) => role === 'setting');
}

function checkOf(input: Input): v.GenericSchema {
  switch (input.type) {
    case 'number':
      return number(input.min, input.max);
    case 'integer':
      return integer(input.min, input.max);
    case 'vector':
      return vector(input.min, input.max);
    case 'scale':
      return v.lazy((value) => (typeof value === 'object' ? vector : number)(input.min, input.max));
    case 'fourPoints':
      return v.pipe(
        such<Triple[]>('four points', (value) => Array.isArray(value) && value.length === 4),
        v.array(vector(input.min, input.max) as v.GenericSchema<Triple>),
      );
    case 'gridPoints':
      return pairOf(gridPoints);
    case 'flag':
      return flag;
    case 'direction':
      return direction;
    case 'choice':
      return oneOf(...input.choices);
    case 'custom':
      return such(input.wanted, input.accepts);
  }
}

export function checksOf<T>(settings: readonly Declared[]): Checks<T> {
  return Object.fromEntries(
    settings.map((field) => [optionOf(field), checkOf(field.input as Input)]),
  ) as never;
}

/** A fresh copy of the defaults of the settings that have one. */
export function defaultsOf<T>(settings: readonly Declared[]): T {
  const values: Record<string, unknown> = {};
  for (const field of settings) {
    const value = field.default;
    if (value !== undefined) values[optionOf(field)] = Array.isArray(value) ? [...value] : value;
  }
  return values as T;
}

/** The highest `Stale` level among the settings that `changes` gives. */
export function staleAfter(settings: readonly Declared[], changes: object): number {
  const given = settings.filter(
    (field) => (changes as Record<string, unknown>)[optionOf(field)] !== undefined,
  );
  return Math.max(Stale.nothing, ...given.map(({ stale = Stale.nothing }) => stale));
}

/** Writes checked values to an entity's rows. A setting that is not given keeps its value. */
export function writeFields(
  tables: Tables,
  slot: number,
  settings: readonly NamedField[],
  values: object,
): void {
  for (const field of settings) {
    const value = (values as Record<string, unknown>)[optionOf(field)];
    if (value === undefined) continue;
    const column = columnOf(tables, field);
    if (Array.isArray(value)) column.set(value.flat(), field.width * slot);
    else
      column.fill(
        field.input?.encode?.(value) ?? (value as number),
        field.width * slot,
        field.width * (slot + 1),
      );
  }
}

/** An entity's settings, as the game would give them. */
export function readFields<T>(tables: Tables, slot: number, settings: readonly NamedField[]): T {
  const values: Record<string, unknown> = {};
  for (const field of settings) values[optionOf(field)] = readField(columnOf(tables, field), slot, field);
  return values as T;
}

function readField(column: Float64Array, slot: number, { width, input }: Field): unknown {
  if (width === 1) return input?.decode ? input.decode(column[slot]) : column[slot];
  if (width === 2) return [column[2 * slot], column[2 * slot + 1]];
  if (width === 3) {
    const [x, y, z] = tripleAt(column, 3 * slot);
    return input?.type === 'scale' && x === y && x === z ? x : [x, y, z];
  }
  return Array.from({ length: width / 3 }, (_, i) => tripleAt(column, width * slot + 3 * i));
}
