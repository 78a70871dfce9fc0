/** Colours as three numbers from 0 to 1: reading them from a user, and blending them. */
import * as v from 'valibot';
import type { Triple } from '../../../components/math/vector.js';
import { isList, such } from '../../validate.js';

/** `'#rrggbb'`, or red, green and blue from 0 to 1, so Babylon's Color3 passes as it is. */
export type Color = string | readonly [number, number, number] | { r: number; g: number; b: number };

export function fromHex(hex: string): Triple {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255) as Triple;
}

function channels(value: unknown): unknown[] {
  if (typeof value === 'string') return /^#[0-9a-f]{6}$/i.test(value) ? fromHex(value) : [undefined];
  if (isList(value)) return value.length === 3 ? Array.from(value) : [undefined];
  const { r, g, b } = (value ?? {}) as Record<string, unknown>;
  return [r, g, b];
}

function isColor(value: unknown): boolean {
  return channels(value).every((part) => typeof part === 'number' && part >= 0 && part <= 1);
}

const WANTED = `'#rrggbb', [r, g, b] or {r, g, b}, each from 0 to 1`;

export const color: v.GenericSchema<Color, Triple> = v.pipe(
  such<Color>(WANTED, isColor),
  v.transform((value: Color) => channels(value) as Triple),
);

export const colorOrFalse: v.GenericSchema<Color | false, Triple | false> = v.pipe(
  such<Color | false>(`false, or ${WANTED}`, (value) => value === false || isColor(value)),
  v.transform((value: Color | false) => value !== false && (channels(value) as Triple)),
);

export function blend(from: Triple, to: Triple, share: number): Triple {
  const keep = 1 - share;
  return [from[0] * keep + to[0] * share, from[1] * keep + to[1] * share, from[2] * keep + to[2] * share];
}

export function shade(base: Triple, factor: number): Triple {
  return [base[0] * factor, base[1] * factor, base[2] * factor];
}
