/** A script of gusts as plain data: its limits, its text in a link, and the calls that it stands for. */
import type { GustDef, WindDef } from '../src/index.js';
import { along, cosine, level, sine } from './maths.js';
import type { Range, Triple } from './types.js';

export const MAX_GUSTS = 12;

/** A link lists a gust's fields in this order. */
export const GUST_FIELDS = {
  start: { label: 'start s', min: 0, max: 60 },
  duration: { label: 'length s', min: 0.1, max: 60 },
  speed: { label: 'speed m/s', min: 0, max: 40 },
  /** Where it blows to, from +x towards +z. */
  heading: { label: 'heading °', min: -180, max: 180 },
  rise: { label: 'rise °', min: -90, max: 90 },
  /** The side of the upright column round (x, z) that it blows in. 0 is everywhere. */
  width: { label: 'width m', min: 0, max: 100 },
  x: { label: 'x m', min: -100, max: 100 },
  z: { label: 'z m', min: -100, max: 100 },
  /** How fast it travels. 0 is all at once. */
  front: { label: 'front m/s', min: 0, max: 100 },
} as const satisfies Record<string, Range & { label: string }>;

export type Gust = Record<keyof typeof GUST_FIELDS, number>;
export const GUST_KEYS = Object.keys(GUST_FIELDS) as (keyof Gust)[];

export interface GustScript {
  /** It starts again after this many s. */
  period: number;
  gusts: Gust[];
}

export const PERIOD: Range = { min: 1, max: GUST_FIELDS.start.max + GUST_FIELDS.duration.max };

/** When the last of them ends, in s. */
export function endOf(gusts: Gust[]): number {
  return rounded(Math.max(0, ...gusts.map(({ start, duration }) => start + duration)));
}

/** The height of a column, in m. */
const HEIGHT = 40;
/** The depth over which a column fades, as a share of its width. */
const FALLOFF = 0.3;

export function writeGusts(gusts: Gust[]): string {
  return gusts.map((gust) => GUST_KEYS.map((key) => gust[key]).join('_')).join('*');
}

/** It throws unless every field is a number within its limits. */
export function readGusts(text: string): Gust[] {
  const parts = text === '' ? [] : text.split('*');
  if (parts.length > MAX_GUSTS) throw new Error(`a script holds ${MAX_GUSTS} gusts at most`);
  return parts.map((part, index) => {
    const words = part.split('_');
    if (words.length !== GUST_KEYS.length)
      throw new Error(`gust ${index + 1} must have ${GUST_KEYS.length} numbers: ${GUST_KEYS.join(', ')}`);
    const fields = GUST_KEYS.map((key, i) => {
      const { min, max } = GUST_FIELDS[key];
      const value = words[i].trim() === '' ? NaN : Number(words[i]);
      if (value >= min && value <= max) return [key, value];
      throw new Error(`the ${key} of gust ${index + 1} must be a number from ${min} to ${max}`);
    });
    return Object.fromEntries(fields) as Gust;
  });
}

/** To a thousandth, so that the copied code is short and still gives the same bits. */
const rounded = (value: number): number => Math.round(1000 * value) / 1000 + 0;
const roundedAll = (vector: Triple): Triple => vector.map(rounded) as Triple;

/** What `addWind` and `gust` take. A front that blows everywhere starts `reach` m upwind of (x, z). */
export function callsOf(gust: Gust, reach: number): { zone: WindDef; gust: GustDef } {
  const { start, duration, speed, heading, rise, width, x, z, front } = gust;
  const direction = along(level(heading, cosine(rise)), [0, sine(rise), 0]);
  const zone: WindDef = { velocity: [0, 0, 0] };
  if (width > 0) {
    zone.region = { center: [x, 0, z], size: [width, HEIGHT, width] };
    zone.falloff = rounded(FALLOFF * width);
  }
  const def: GustDef = { delay: start, duration, velocity: roundedAll(along([0, 0, 0], direction, speed)) };
  if (front > 0) {
    def.frontSpeed = front;
    def.from = roundedAll(along([x, 0, z], direction, -(width / 2 || reach)));
  }
  return { zone, gust: def };
}

/** Of an object that holds only numbers, in JavaScript as one would type it. */
function literal(value: object): string {
  return JSON.stringify(value)
    .replace(/"(\w+)":/g, '$1: ')
    .replace(/[,{]/g, '$& ')
    .replaceAll('}', ' }');
}

/** The code that plays the script in a game, given its `simulation`. */
export function codeOf({ period, gusts }: GustScript, reach: number): string {
  const calls = gusts.map((gust) => callsOf(gust, reach));
  return [
    ...calls.map(({ zone }, i) => `const zone${i + 1} = simulation.addWind(${literal(zone)});`),
    'function playGusts() {',
    ...calls.map(({ gust }, i) => `  zone${i + 1}.gust(${literal(gust)});`),
    '}',
    'playGusts();',
    '',
    `// Again every ${period} s of simulated time.`,
    'let playedAt = simulation.time;',
    'function repeatGusts() {',
    `  if (simulation.time < playedAt + ${period}) return;`,
    '  playedAt = simulation.time;',
    '  playGusts();',
    '}',
    "simulation.addSystem({ name: 'gusts', run: repeatGusts }, { after: 'renderSync' });",
    '',
  ].join('\n');
}
