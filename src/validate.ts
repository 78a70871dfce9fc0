/** All input checks start here: schemas for the common values, and `parse`, which turns a failure into a BillowError. */
import * as v from 'valibot';
import type { Quadruple } from '../components/math/quaternion.js';
import type { Triple } from '../components/math/vector.js';
import { LARGEST } from '../components/schema.js';
import { BillowError } from './errors.js';
import type { Quat, Vec3 } from './types/geometry.js';

/** A short, safe rendering of any value, for messages. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  const flat = (item: unknown): string => (typeof item === 'object' && item !== null ? '…' : describe(item));
  // A handle or a promise has no fields to show.
  if (Symbol.toStringTag in value && !ArrayBuffer.isView(value)) return `the ${value[Symbol.toStringTag]}`;
  if (isList(value)) {
    return value.length > 6 ? `a list of ${value.length}` : `[${Array.from(value, flat).join(', ')}]`;
  }
  const record = value as Record<string, unknown>;
  // A scene node's first fields are its private ones, which would tell the reader nothing.
  if (record.isObject3D) return `the ${record.type} ${describe(record.name)}`;
  if (typeof record.getClassName === 'function' && typeof record.name === 'string')
    return `the ${record.getClassName()} ${describe(record.name)}`;
  const keys = 'x' in value ? ['x', 'y', 'z', 'w'].filter((key) => key in value) : Object.keys(value);
  return `{${keys
    .slice(0, 6)
    .map((key) => ` ${key}: ${flat(record[key])}`)
    .join()} }`;
}

/** The error for one bad value: "addCloth: fabric.density must be …, got -1". */
export function refusal(call: string, field: string, wanted: string, value: unknown): BillowError {
  return new BillowError('invalid-value', `${call}: ${field} must be ${wanted}, got ${describe(value)}`);
}

/** Checks `input`. A schema's message is the phrase after "must be"; `name` is the argument's, where it has one. */
export function parse<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  call: string,
  name?: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = [name, ...(issue.path ?? []).map((item) => String(item.key))].filter(Boolean).join('.');
  if (issue.type === 'strict_object' && issue.path?.at(-1)?.origin === 'key') {
    throw issue.expected === 'never'
      ? new BillowError('unknown-field', `${call}: ${path} is not a known field`)
      : new BillowError('invalid-value', `${call}: ${path} is required`);
  }
  throw refusal(call, path || 'the definition', issue.message, issue.input);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const { length } = value as ArrayLike<unknown>;
  return Number.isInteger(length) && length >= 0;
}

/** Whether it is an object and no list. A definition may have a field named `length`, so that does not make it a list. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value);
}

/** A value that passes `test`. */
export function such<T>(wanted: string, test: (value: unknown) => boolean): v.GenericSchema<T> {
  return v.custom<T>(test, wanted);
}

/** An object with these fields and no other. */
export function fields<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.StrictObjectSchema<Entries, string>>> {
  const strict: v.GenericSchema = v.strictObject(entries, 'an object');
  return v.pipe(such<unknown>('an object', isObject), strict) as never;
}

/** The same entries, each of which may be left out. */
export function optionals<Entries extends Record<string, v.GenericSchema>>(
  entries: Entries,
): { [Key in keyof Entries]: v.OptionalSchema<Entries[Key], undefined> } {
  return Object.fromEntries(
    Object.entries(entries).map(([key, schema]) => [key, v.optional(schema)]),
  ) as never;
}

/** `changes` over `base`. A field set to `undefined` counts as left out. */
export function merge<T extends object>(base: T, changes: Partial<T> | undefined): T {
  const given = Object.entries(changes ?? {}).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(given) };
}

const within = (value: unknown, least: number, most: number): value is number =>
  typeof value === 'number' && value >= least && value <= most;

const figure = (value: number): string => (Math.abs(value) >= 1e6 ? value.toExponential() : String(value));

/** Where Infinity is taken, so is the `null` that JSON makes of it. */
export function number(least: number = -LARGEST, most: number = LARGEST): v.GenericSchema<number> {
  return v.pipe(
    such<number>(`a number from ${figure(least)} to ${figure(most)}`, (value) =>
      within(value === null ? Infinity : value, least, most),
    ),
    v.transform((value: number) => value ?? Infinity),
  );
}

export function integer(least: number, most: number): v.GenericSchema<number> {
  const test = (value: unknown): boolean => within(value, least, most) && Number.isInteger(value);
  return such(`an integer from ${least} to ${most}`, test);
}

export function oneOf<const T>(...choices: T[]): v.GenericSchema<T> {
  return such(`one of ${choices.map(describe).join(', ')}`, (value) => choices.includes(value as T));
}

export function callback<T>(): v.GenericSchema<T> {
  return such('a function', (value) => typeof value === 'function');
}

function coordinates(value: unknown, count: number): unknown[] {
  if (isList(value)) return value.length === count ? Array.from(value) : [undefined];
  const { x, y, z, w } = (value ?? {}) as Record<string, unknown>;
  return count === 3 ? [x, y, z] : [x, y, z, w];
}

/** A vector, read as a fresh triple, whose every component is in the range. */
export function vector(least: number = -LARGEST, most: number = LARGEST): v.GenericSchema<Vec3, Triple> {
  return v.pipe(
    such<Vec3>(`[x, y, z] or {x, y, z}, each from ${figure(least)} to ${figure(most)}`, (value) =>
      coordinates(value, 3).every((part) => within(part, least, most)),
    ),
    v.transform((value: Vec3) => coordinates(value, 3) as Triple),
  );
}

/** Two numbers that pass a check, read as a fresh array. */
export function pairOf(
  check: v.GenericSchema<readonly [number, number]>,
): v.GenericSchema<unknown, [number, number]> {
  return v.pipe(
    check,
    v.transform((pair): [number, number] => [pair[0], pair[1]]),
  );
}

const squared = (parts: number[]): number => parts.reduce((sum, part) => sum + part * part, 0);

function unit<Input, Output extends number[]>(count: number, wanted: string): v.GenericSchema<Input, Output> {
  return v.pipe(
    such<Input>(`${wanted} of finite numbers, not all zero`, (value) => {
      const parts = coordinates(value, count);
      return parts.every((part) => within(part, -LARGEST, LARGEST)) && squared(parts) > 1e-30;
    }),
    v.transform((value: Input) => {
      const parts = coordinates(value, count) as number[];
      const size = Math.sqrt(squared(parts));
      return parts.map((part) => part / size) as Output;
    }),
  );
}

export const flag: v.GenericSchema<boolean> = v.boolean('true or false');
export const vec3 = vector();
/** In m/s. */
export const velocity = vector(-1e4, 1e4);
/** A size in m. */
export const length = number(1e-6, 1e6);
export const bits = integer(-0x80000000, 0xffffffff);
/** A vector, scaled to unit length. */
export const direction = unit<Vec3, Triple>(3, '[x, y, z] or {x, y, z}');
/** A quaternion, scaled to unit length. */
export const quat = unit<Quat, Quadruple>(4, '[x, y, z, w] or {x, y, z, w}');
export const list = such<ArrayLike<number>>('an array or typed array of numbers', isList);

/** By its tag, so that one from another frame or realm passes too. */
export const bytes = such<Uint8Array>(
  'a Uint8Array',
  (value) => ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === 'Uint8Array',
);

/** Refuses a list that holds anything but finite numbers. */
export function checkNumbers(values: ArrayLike<unknown>, call: string, field: string): void {
  for (let i = 0; i < values.length; i++) {
    if (!within(values[i], -LARGEST, LARGEST)) {
      throw refusal(call, `${field}[${i}]`, `a finite number within ±${figure(LARGEST)}`, values[i]);
    }
  }
}

/** Refuses a list that holds anything but integers from 0 up to, and not including, `count`. */
export function checkIndices(values: ArrayLike<unknown>, count: number, call: string, field: string): void {
  let first = 0;
  // A loop that sees one type of array is several times as fast.
  if (values instanceof Uint32Array) while (first < values.length && values[first] < count) first++;
  for (let i = first; i < values.length; i++) {
    if (!within(values[i], 0, count - 1) || !Number.isInteger(values[i])) {
      throw refusal(call, `${field}[${i}]`, `an integer from 0 to ${count - 1}`, values[i]);
    }
  }
}
