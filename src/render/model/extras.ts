/**
 * Reads the custom property `billow`. People type it by hand, so an object or its JSON, any letter case, and numbers as text
 * all mean the same. Whatever is not understood is passed on as it is, for the call to refuse by name.
 */
import { DIMENSIONS } from '../../definitions/collider.js';
import { settingsOf } from '../../definitions/fields.js';
import { BillowError } from '../../errors.js';
import { cords, fabrics, solids } from '../../presets.js';
import { describe, isObject } from '../../validate.js';
import type { Named } from '../checks.js';
import type { Renderer } from '../renderer.js';

export type Options = Record<string, unknown>;

export const TYPES = ['cloth', 'softBody', 'boneChains', 'collider', 'capsules'] as const;
/** The fields whose text names something in the file. */
const NAMES = ['bone', 'bones', 'to', 'roots', 'wearer', 'proxy', 'attribute'];
/** The fields that are true or false, for which Blender before 3.5 has only 1 and 0. */
const FLAGS = 'enabled tearing selfCollision tethers twoSided subdivide linked branches offScreen'.split(' ');
const OTHER_FIELDS =
  `type fabric solid cord pins particles densityScale stiffnessScale velocity maxDistance backstop channel
  scale lod distance near cells tip maxAngle radius minRadius shape positions indices x y z`.split(/\s+/);
const OTHER_WORDS = 'surface auto constraint force r g b a'.split(' ');

const simplify = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, '');
/** three.js's loader drops some marks from a name, and turns spaces into underscores. */
export const simplifyName = (name: string): string =>
  name
    .replace(/[[\].:/]/g, '')
    .replace(/\s/g, '_')
    .toLowerCase();
const spellings = (words: string[]): Map<string, string> =>
  new Map(words.map((word) => [simplify(word), word]));

let known: { fields: Map<string, string>; words: Map<string, string> } | undefined;

function listKnown(): NonNullable<typeof known> {
  const settings = settingsOf('Body', 'Filter', 'Material', 'Collider').map(
    ({ option, name }) => option ?? name,
  );
  const keysOf = (...lists: object[]): string[] => lists.flatMap(Object.keys);
  return {
    fields: spellings([
      ...settings,
      ...Object.values(DIMENSIONS).flat(),
      ...NAMES,
      ...FLAGS,
      ...OTHER_FIELDS,
    ]),
    words: spellings([...TYPES, ...keysOf(fabrics, solids, cords, DIMENSIONS), ...OTHER_WORDS]),
  };
}

function readText(text: string, field: string, path: string): unknown {
  const word = text.trim().toLowerCase();
  // A name may be anything, even a number.
  const isName = NAMES.includes(field);
  if (isName ? /^\[\s*"/.test(word) : /^[[{]/.test(word)) {
    let parsed: unknown;
    try {
      parsed = JSON.parse(text);
    } catch (error) {
      throw new BillowError('invalid-value', `${path} is not JSON: ${(error as Error).message}`);
    }
    return readValue(parsed, field, path);
  }
  if (isName) return text;
  if (/^(true|false|null)$/.test(word)) return JSON.parse(word);
  if (/^inf(inity)?$/.test(word)) return Infinity;
  if (word !== '' && Number.isFinite(Number(word))) return readValue(Number(word), field, path);
  return known!.words.get(simplify(word)) ?? text;
}

function readValue(value: unknown, field: string, path: string): unknown {
  if (typeof value === 'string') return readText(value, field, path);
  if (typeof value === 'number' && NAMES.includes(field)) return String(value);
  if (FLAGS.includes(field) && (value === 0 || value === 1)) return value === 1;
  if (Array.isArray(value)) return value.map((item) => readValue(item, field, path));
  if (!isObject(value)) return value;
  const read = new Map<string, unknown>();
  for (const [typed, item] of Object.entries(value)) {
    // The keys of a radius are the names of bones.
    const key = (field !== 'radius' && known!.fields.get(simplify(typed))) || typed;
    if (read.has(key)) throw new BillowError('invalid-value', `${path} has ${key} twice`);
    read.set(key, readValue(item, field === 'radius' ? field : key, `${path}.${key}`));
  }
  return Object.fromEntries(read);
}

/** The value of `billow` among a node's custom properties, as it was typed. */
export function propertyIn(extras: unknown): unknown {
  return isObject(extras)
    ? Object.entries(extras).find(([key]) => simplify(key) === 'billow')?.[1]
    : undefined;
}

/** The name that the artist typed. three.js's loader keeps it among the custom properties, and makes the node's own unique. */
export function authoredName(renderer: Renderer, thing: Named): string {
  const extras = renderer.extrasOf(renderer.identityOf(thing) as Named);
  const name = isObject(extras) && extras.name;
  return typeof name === 'string' && simplifyName(thing.name).startsWith(simplifyName(name))
    ? name
    : thing.name;
}

/** A property is one thing's options, or a list of several. */
export function readProperty(property: unknown): Options[] {
  known ??= listKnown();
  const list = [readValue(property, 'billow', 'billow')].flat();
  if (list.every(isObject)) return list;
  throw new BillowError(
    'invalid-value',
    `billow must be an object, or its JSON, with a type, got ${describe(property)}`,
  );
}
