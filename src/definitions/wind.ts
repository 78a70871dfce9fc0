/** Reads a wind zone's settings, and moves them to and from its components. */
import * as v from 'valibot';
import { Region } from '../../components/enums.js';
import type { Triple } from '../../components/math/vector.js';
import type { Tables } from '../../components/storage/tables.js';
import type { WindScript } from '../../components/wind-zone.js';
import type { WindState } from '../../systems/runtime/records.js';
import { timeOf } from '../../systems/runtime/state.js';
import type { State } from '../../systems/runtime/state.js';
import { BillowError } from '../errors.js';
import type { Vec3 } from '../types/geometry.js';
import type { WindDef } from '../types/wind.js';
import { fields, length, number, optionals, parse, vec3, vector, velocity } from '../validate.js';
import { checksOf, defaultsOf, readFields, settingsOf, writeFields } from './fields.js';

type Script = (time: number) => Vec3;
/** A game's function, wrapped in a check of its result. */
type CheckedScript = ((time: number) => Triple) & { original: Script };

/** The settings that `WindZone` declares. `velocity` and `region` are converted here. */
type DeclaredSettings = Required<Omit<WindDef, 'velocity' | 'region'>>;
const DECLARED = settingsOf('WindZone');

const windFields = fields(
  optionals({
    velocity: v.unknown(),
    ...checksOf<DeclaredSettings>(DECLARED),
    region: v.nullable(
      fields({ center: vec3, radius: v.optional(length), size: v.optional(vector(1e-6, 1e9)) }),
    ),
  }),
);
const duration = number(1e-6);
export const gustDef = fields({
  velocity,
  duration,
  delay: v.optional(number(0), 0),
  frontSpeed: v.optional(number(1e-3, Infinity), Infinity),
  from: v.optional(vec3, [0, 0, 0]),
});
export const blastDef = fields({
  center: vec3,
  radius: length,
  speed: number(-1e4, 1e4),
  duration: v.optional(duration, 0.25),
});

export type WindChanges = Omit<v.InferOutput<typeof windFields>, 'velocity'> & {
  velocity?: Triple;
  script?: CheckedScript;
};

export const DEFAULT_WIND: Readonly<WindChanges> = defaultsOf(DECLARED);

/** Checks the input. A function is called once, so that a bad one is refused now and not in some later tick. */
export function readWindChanges(state: State, input: unknown, call: string): WindChanges {
  const { velocity: given, ...changes } = parse(windFields, input, call);
  const { region } = changes;
  if (region && (region.radius === undefined) === (region.size === undefined)) {
    throw new BillowError('invalid-value', `${call}: region must have either a radius or a size`);
  }
  if (given === undefined) return changes;
  if (typeof given !== 'function') return { ...changes, velocity: parse(velocity, given, call, 'velocity') };
  const original = given as Script;
  const script = Object.assign(
    (time: number): Triple => parse(velocity, original(time), call, `velocity(${time})`),
    { original },
  );
  return { ...changes, script, velocity: script(timeOf(state)) };
}

export function writeWindChanges(
  { tables, restoreRegistry }: State,
  wind: WindState,
  changes: WindChanges,
): void {
  const zone = tables.WindZone;
  const { slot } = wind;
  const { region } = changes;
  writeFields(tables, slot, DECLARED, changes);
  if (changes.velocity) {
    zone.velocity.set(changes.velocity, 3 * slot);
    wind.script.velocity = changes.script;
    if (changes.script) restoreRegistry.windFunctions.add(wind.serial, changes.script);
  }
  if (region === null) zone.region[slot] = Region.everywhere;
  if (region) {
    zone.region[slot] = region.size ? Region.box : Region.ball;
    zone.center.set(region.center, 3 * slot);
    zone.reach.set(
      [0, 1, 2].map((k) => region.radius ?? (region.size as Triple)[k] / 2),
      3 * slot,
    );
  }
  wind.stale = true;
  // Sleeping bodies weigh a change of speed themselves, but cannot tell how much of them a region covers.
  if (region !== undefined || changes.falloff !== undefined || changes.shelter !== undefined) wind.revision++;
}

export function readWindSettings(
  tables: Tables,
  slot: number,
  script: WindScript['velocity'],
): Required<WindDef> {
  const zone = tables.WindZone;
  const point = (values: Float64Array, factor: number = 1): Vec3 => {
    const [x, y, z] = values.slice(3 * slot, 3 * slot + 3).map((part) => part * factor);
    return { x, y, z };
  };
  const center = point(zone.center);
  const regions = [null, { center, radius: zone.reach[3 * slot] }, { center, size: point(zone.reach, 2) }];
  return {
    velocity: (script as CheckedScript | undefined)?.original ?? point(zone.velocity),
    ...readFields<DeclaredSettings>(tables, slot, DECLARED),
    region: regions[zone.region[slot]],
  };
}
