/**
 * How a component declares its fields. The table, the input check, the default, the copy to the kernels and the
 * snapshot entry (`Component.field`) of a field all follow from this one declaration.
 */
import type { BodyKind } from './enums.js';

/** How much cooked data a change makes stale. Each level includes those below it. */
export const Stale = {
  nothing: 0,
  /** The settings that a body's kernels read as they are. */
  params: 1,
  /** A body's constraint batches. */
  batches: 2,
  /** A body's inverse masses, and the distances from its pins. */
  pins: 3,
  /** A body's masses. */
  masses: 4,
  /** A body's cooked topology, or a collider's shape. */
  surface: 5,
} as const;

/** No coordinate, speed or other magnitude may exceed this, so that its square fits in a 32-bit float. */
export const LARGEST = 1e9;
/** The default bound on a double in a snapshot. No simulation comes near it, and a 32-bit float holds its square. */
export const HUGE = 1e18;

/** What a game may give for a setting. `src/definitions/fields.ts` turns it into an input check. */
export type Input = (
  | {
      readonly type: 'number' | 'integer' | 'vector' | 'scale' | 'fourPoints';
      readonly min: number;
      readonly max: number;
    }
  | { readonly type: 'flag' | 'direction' | 'gridPoints' }
  | { readonly type: 'choice'; readonly choices: readonly unknown[] }
  | { readonly type: 'custom'; readonly wanted: string; accepts(value: unknown): boolean }
) & {
  /** Convert between the game's value and the stored number, where the two differ. */
  encode?(value: unknown): number;
  decode?(stored: number): unknown;
};

export interface Field {
  /** Numbers per entity. */
  readonly width: number;
  /** The game sets a `setting`, a `derived` field follows from its input, and systems update `state` as they run. */
  readonly role: 'setting' | 'derived' | 'state';
  readonly input?: Input;
  /** The setting's public name, if that is not the field's name. */
  readonly option?: string;
  /** As the game would give it. */
  readonly default?: unknown;
  /** The one kind of body that has this setting. */
  readonly only?: BodyKind;
  /** What a change makes stale: a `Stale` level. */
  readonly stale?: number;
  /** The field of the kernel record that it is copied to: `true` for the one of the same name. */
  readonly kernel?: true | string;
  /** What a snapshot may hold: 0 or 1, a member of an enum, or magnitudes up to a number. Default: `HUGE`. */
  readonly saved?: 'flag' | { readonly oneOf: object } | number;
}

/** A component of `simulation.world`. Snapshots store its fields in this order. */
export type Component = Readonly<Record<string, Field>>;

type Options = Omit<Field, 'width' | 'role' | 'input'>;

const WIDTHS: Partial<Record<Input['type'], number>> = {
  gridPoints: 2,
  vector: 3,
  scale: 3,
  direction: 3,
  fourPoints: 12,
};

/** A field that the game sets. Unless it says otherwise, a change has everything from a body's masses on cooked again. */
export function setting<const T extends Options = object>(input: Input, options?: T): Field & T {
  const saved = input.type === 'flag' ? 'flag' : HUGE;
  const width = WIDTHS[input.type] ?? 1;
  return { width, role: 'setting', input, stale: Stale.masses, saved, ...(options as T) };
}

/** A field that is computed from the game's input when that is written. */
export function derived<const T extends Options = object>(width: number, options?: T): Field & T {
  return { width, role: 'derived', ...(options as T) };
}

/** A field that systems update from tick to tick. */
export function stateField(width: number, options?: Pick<Field, 'saved'>): Field {
  return { width, role: 'state', ...options };
}

/** The kinds of input. A range includes both ends. */
export const Accept = {
  number: (min: number, max: number = LARGEST): Input => ({ type: 'number', min, max }),
  integer: (min: number, max: number): Input => ({ type: 'integer', min, max }),
  vector: (min: number, max: number): Input => ({ type: 'vector', min, max }),
  /** A vector, or one number for all three axes. */
  scale: (min: number, max: number): Input => ({ type: 'scale', min, max }),
  /** Stored as its index in the list. */
  choice: (...choices: unknown[]): Input => ({
    type: 'choice',
    choices,
    encode: (value) => choices.indexOf(value),
    decode: (stored) => choices[stored],
  }),
  flag: { type: 'flag', encode: Number, decode: (stored) => stored === 1 } as Input,
  gridPoints: { type: 'gridPoints' } as Input,
  /** 32 bits, given signed or unsigned, and stored unsigned. */
  bits: { type: 'integer', min: -0x80000000, max: 0xffffffff, encode: (bits) => Number(bits) >>> 0 } as Input,
};

/** The names of an enum's members, in order of value. */
export function memberNames<T extends object>(members: T): (keyof T & string)[] {
  return Object.keys(members).filter((name) => Number.isNaN(Number(name))) as (keyof T & string)[];
}

/** The names of the kernel record's fields that a component's fields are copied to. */
export type KernelNames<C extends Component> = {
  [Name in keyof C]: C[Name] extends { kernel: infer To } ? (To extends string ? To : Name) : never;
}[keyof C];

/** The kernel record's name and the component's name of each field that is copied. */
export function kernelFields<C extends Component>(component: C): [to: KernelNames<C>, from: keyof C][] {
  return Object.entries(component).flatMap(([name, { kernel }]) =>
    kernel ? [[kernel === true ? name : kernel, name] as [KernelNames<C>, keyof C]] : [],
  );
}

/** A field of an element (a particle, spring or tetrahedron): an array in the heap, with a row for each. */
export interface Column {
  readonly type: Float32ArrayConstructor | Uint32ArrayConstructor | Uint8ArrayConstructor;
  /** Numbers per row. A vector takes four, the last 0, so that it loads as one SIMD value. */
  readonly width: number;
}
