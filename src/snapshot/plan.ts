/** Reads a snapshot and checks all of it, changing nothing. What comes out can be restored without fail. */
import { KIND_NAMES } from '../../components/registry.js';
import type { Kind } from '../../components/registry.js';
import { Stale } from '../../components/schema.js';
import { SAVED_SETTINGS, SETTINGS, staleBetween } from '../../components/settings.js';
import type { Settings } from '../../components/settings.js';
import type { State } from '../../systems/runtime/state.js';
import { simulationOptions } from '../definitions/simulation.js';
import { checkLimit, limits } from '../limits.js';
import { merge, parse } from '../validate.js';
import { checkAttachments } from './attachments.js';
import { decode, requireValid } from './container.js';
import type { Lists } from './container.js';
import { asInput, checkRange, countsOf, doublesOf, listOf, numbersOf } from './lists.js';
import { currentName, migrate, migrateSettings } from './migrate.js';
import { takenFrom } from './own.js';
import { BY_KIND, SIMULATION } from './parts.js';
import { checkPose, readRows } from './rows.js';
import type { Reading, Restore, Saved, StructureCache } from './saved.js';

export interface Plan extends Reading {
  readonly entities: readonly Saved[];
  /** What belongs to no entity. */
  readonly restore: Restore<void>;
}

function readSettings({ settings }: State, lists: Lists): Settings {
  migrateSettings(lists);
  const given: Record<string, unknown> = {};
  let isPresent = true;
  for (const name of SAVED_SETTINGS) {
    const { width, input } = SETTINGS[name];
    requireValid(lists.has(`settings.${name}`), `settings.${name} is missing`);
    const values = doublesOf(lists, `settings.${name}`, width);
    given[name] = width > 1 ? [...values] : input?.type === 'flag' ? values[0] !== 0 : values[0];
    isPresent &&= numbersOf(settings[name]).every((value, k) => Object.is(value, values[k]));
  }
  // A rollback seldom changes them, and the present ones have been checked.
  if (isPresent) return settings;
  // The default, which is no value that a game can give.
  if (given.maxTicks === 0) delete given.maxTicks;
  return merge(
    { ...settings, maxTicks: 0 },
    asInput(() => parse(simulationOptions, given, 'restore')),
  );
}

function readKinds(lists: Lists): Kind[] {
  const codes = checkRange(
    listOf(lists, 'entities.kind', Uint8Array),
    'entities.kind',
    0,
    KIND_NAMES.length - 1,
  );
  // Every entity has a serial, so the size of the snapshot bounds what is allocated for them.
  requireValid(
    lists.get('entities.serial')?.length === codes.length,
    'entities.serial does not match entities.kind',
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

export function readPlan(state: State, structures: StructureCache, bytes: Uint8Array): Plan {
  const owners = decode(state, bytes, currentName);
  const lists: Lists = owners.get(0) ?? new Map();
  const settings = readSettings(state, lists);
  const kinds = readKinds(lists);
  const [nextSerial] = countsOf(lists, 'nextSerial', 1);
  const serials = countsOf(lists, 'entities.serial', kinds.length);
  const revisions = countsOf(lists, 'entities.revision', kinds.length);
  requireValid(
    serials.every((serial, i) => serial < (serials[i + 1] ?? nextSerial)),
    'entities.serial does not ascend',
  );
  const sameSettings =
    settings === state.settings || staleBetween(settings, state.settings) === Stale.nothing;
  const reading: Reading = {
    state,
    structures,
    kinds,
    tables: migrate(lists, readRows(lists, kinds)),
    settings,
    sameSettings,
    nextSerial,
    own: takenFrom(bytes),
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
    saved.restore = BY_KIND[kind]?.read(saved.lists, reading, saved);
    if (saved.body) {
      // Tears may take a simulation past the limits that adding entities is held to, but never this far.
      elements += saved.body.count + saved.body.structure.springFamilies.length;
      requireValid(elements <= 4 * limits.elements, 'it holds more than a simulation can');
    }
    return saved;
  });
  checkAttachments(reading, entities);
  return { ...reading, entities, restore: SIMULATION.read(lists, reading, entities) };
}
