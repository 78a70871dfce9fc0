/** Reads a snapshot and checks all of it, changing nothing. What comes out can be restored without fail. */
import type { EventRecord } from '../../components/event.js';
import type { Triple } from '../../components/math/vector.js';
import { KIND_NAMES } from '../../components/registry.js';
import type { Kind } from '../../components/registry.js';
import { Stale } from '../../components/schema.js';
import { SAVED_SETTINGS, SETTINGS, staleBetween } from '../../components/settings.js';
import { FIRST_PACE, type Clock, type Settings } from '../../components/settings.js';
import type { Blast } from '../../components/wind-zone.js';
import type { State } from '../../systems/runtime/state.js';
import { simulationOptions } from '../definitions/simulation.js';
import { checkLimit, limits } from '../limits.js';
import { merge, parse } from '../validate.js';
import { checkAttachments } from './attachments.js';
import { readBody } from './bodies.js';
import { decode, requireValid } from './container.js';
import type { Lists } from './container.js';
import { readEventRecords } from './events.js';
import { asInput, checkRange, countsOf, doublesOf, LARGEST_COUNT, listOf, rowsOf } from './lists.js';
import { migrate, migrateSettings } from './migrate.js';
import { readBlasts, readCollider, readWind } from './others.js';
import { checkPose, readRows } from './rows.js';
import type { Reading, Saved, StructureCache } from './saved.js';
import { readStrokes } from './strokes.js';
import type { SavedStroke } from './strokes.js';

/** In ticks. It passes 1 only where a game interpolates the long steps of a rigid-body engine. */
const MAX_LAG = 1e4;
export const CLOCK = ['base', 'ticks', 'buffer', 'lag'] as const;
export const EVENTS = ['tears', 'faults'] as const;

export interface Plan extends Reading {
  readonly clock: Clock;
  readonly nextSerial: number;
  readonly entities: readonly Saved[];
  readonly blasts: Blast[];
  readonly strokes: readonly SavedStroke[];
  readonly events: Record<(typeof EVENTS)[number], [place: number, point: Triple][]>;
  readonly queued: EventRecord[];
  readonly severed: EventRecord[];
}

function readSettings({ settings }: State, lists: Lists): Settings {
  migrateSettings(lists);
  const stored = SAVED_SETTINGS.map((name) => {
    const { width, input } = SETTINGS[name];
    requireValid(lists.has(`settings.${name}`), `settings.${name} is missing`);
    const values = [...doublesOf(lists, `settings.${name}`, width)];
    return [name, width > 1 ? values : input?.type === 'flag' ? values[0] !== 0 : values[0]];
  });
  const given = Object.fromEntries(stored);
  // The default, which is no value that a game can give.
  if (given.maxTicks === 0) delete given.maxTicks;
  return merge(
    { ...settings, maxTicks: 0 },
    asInput(() => parse(simulationOptions, given, 'restore')),
  );
}

function readClock(lists: Lists): Clock {
  const read = (name: string, least: number, most: number): number =>
    checkRange(doublesOf(lists, name, 1), name, least, most)[0];
  const names = Object.keys(FIRST_PACE);
  const pace = lists.has('clock.pace')
    ? checkRange(doublesOf(lists, 'clock.pace', names.length), 'clock.pace', -LARGEST_COUNT, LARGEST_COUNT)
    : [];
  // The remainder of a frame is under a tick, and so under a second, give or take rounding.
  return {
    base: read('clock.base', 0, LARGEST_COUNT),
    ticks: read('clock.ticks', 0, LARGEST_COUNT),
    buffer: read('clock.buffer', -1e-3, 1.001),
    lag: read('clock.lag', -1e-3, MAX_LAG),
    pace: { ...FIRST_PACE, ...Object.fromEntries(Array.from(pace, (value, i) => [names[i], value])) },
  };
}

function readKinds(lists: Lists): Kind[] {
  const codes = checkRange(listOf(lists, 'things.kind', Uint8Array), 'things.kind', 0, KIND_NAMES.length - 1);
  // Every entity has a serial, so the size of the snapshot bounds what is allocated for them.
  requireValid(
    lists.get('things.serial')?.length === codes.length,
    'things.serial does not match things.kind',
  );
  const kinds = Array.from(codes, (code) => KIND_NAMES[code]);
  const limited = {
    bodies: 'body',
    colliders: 'collider',
    winds: 'wind',
    anchors: 'anchor',
    attachments: 'attachment',
  } as const;
  for (const [limit, kind] of Object.entries(limited)) {
    const count = kinds.filter((other) => other === kind).length;
    asInput(() => checkLimit(limit as keyof typeof limits, count, 'restore', `the number of ${limit}`));
  }
  return kinds;
}

function readEvents(lists: Lists, name: string, kinds: readonly Kind[]): [number, Triple][] {
  return rowsOf(lists, name, 4).map(([place, ...point]) => {
    requireValid(kinds[place] === 'body', `${name} names something that is no body`);
    return [place, point as Triple];
  });
}

export function readPlan(state: State, structures: StructureCache, bytes: Uint8Array): Plan {
  const owners = decode(state, bytes);
  const lists: Lists = owners.get(0) ?? new Map();
  const settings = readSettings(state, lists);
  const kinds = readKinds(lists);
  const [nextSerial] = countsOf(lists, 'nextSerial', 1);
  const serials = countsOf(lists, 'things.serial', kinds.length);
  const revisions = countsOf(lists, 'things.revision', kinds.length);
  requireValid(
    serials.every((serial, i) => serial < (serials[i + 1] ?? nextSerial)),
    'things.serial does not ascend',
  );
  const sameSettings = staleBetween(settings, state.settings) === Stale.nothing;
  const reading: Reading = {
    state,
    structures,
    kinds,
    tables: migrate(lists, readRows(lists, kinds)),
    settings,
    sameSettings,
  };

  let elements = 0;
  const entities = kinds.map((kind, slot) => {
    const entity = state.entities.bySerial.get(serials[slot]);
    const saved: Saved = {
      kind,
      slot,
      serial: serials[slot],
      revision: revisions[slot],
      lists: owners.get(slot + 1) ?? new Map(),
      existing: entity?.kind === kind ? entity : undefined,
    };
    if (kind === 'anchor' || kind === 'collider') checkPose(reading.tables, slot);
    if (kind === 'collider') saved.collider = readCollider(reading, saved);
    if (kind === 'wind') saved.wind = readWind(reading, saved);
    if (kind === 'body') {
      saved.body = readBody(reading, saved);
      saved.existing = saved.body.kept;
      // Tears may take a simulation past the limits that adding entities is held to, but never this far.
      elements += saved.body.structure.particleSources.length + saved.body.structure.springFamilies.length;
      requireValid(elements <= 4 * limits.elements, 'it holds more than a simulation can');
    }
    return saved;
  });
  checkAttachments(reading, entities);
  const events = { tears: readEvents(lists, 'tears', kinds), faults: readEvents(lists, 'faults', kinds) };
  return {
    ...reading,
    clock: readClock(lists),
    nextSerial,
    entities,
    events,
    queued: readEventRecords(lists, 'queued', nextSerial),
    severed: readEventRecords(lists, 'severed', nextSerial),
    blasts: readBlasts(lists),
    strokes: readStrokes(lists, entities),
  };
}
