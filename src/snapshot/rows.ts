/** Moves the tables' rows to and from a snapshot: one list a field, with a row for each thing that has the table. */
import { KINDS, TABLES } from '../../components/tables.js';
import type { Kind, TableName, Tables } from '../../components/tables.js';
import { LARGEST } from '../validate.js';
import { demand } from './container.js';
import type { Lists } from './container.js';
import { checkRange, HUGE, isUnit, listOf } from './lists.js';

/** A thing of a kind, and its row in some tables. */
export interface Row {
  readonly kind: Kind;
  readonly slot: number;
}

interface Field {
  table: TableName;
  field: string;
  name: string;
  width: number;
}

const FIELDS: readonly Field[] = Object.entries(TABLES).flatMap(([table, widths]) =>
  Object.entries<number>(widths).map(([field, width]) => ({
    table: table as TableName,
    field,
    name: `${table}.${field}`,
    width,
  })),
);

/** The fields that are 0 or 1. */
const FLAGS = [
  'Body.enabled',
  'Body.forceSprings',
  'Body.tethers',
  'Body.asleep',
  'Anchor.moving',
  'Anchor.tracking',
  'Anchor.teleported',
];
/** What a game sets may be infinite, and is checked as its input is. These others need only be finite. */
const GIVEN = /^(Material\.|Body\.tearRatio)/;
const UNBOUNDED = /^(Body\.(stillTime|supports)|Collider\.(impulse|angularImpulse))/;
/** The fields that change from tick to tick, and that nothing is cooked from. */
const PASSING =
  /^(Body\.(frameMotion|stillTime|asleep|surroundings|supports)|Collider\.(impulse|angularImpulse))/;

/** A target is always one that the game gave. Pins that followed one much farther would leave the range of a snapshot. */
const mostOf = (name: string): number => (name === 'Anchor.targetPosition' ? LARGEST : HUGE);

const has = (kind: Kind, table: TableName): boolean => (KINDS[kind] as readonly TableName[]).includes(table);
const column = (tables: Tables, { table, field }: Field): Float64Array =>
  (tables[table] as Record<string, Float64Array>)[field];

function copy(to: Float64Array, toSlot: number, from: Float64Array, fromSlot: number, width: number): void {
  for (let k = 0; k < width; k++) to[toSlot * width + k] = from[fromSlot * width + k];
}

export function storeRows(lists: Lists, tables: Tables, things: readonly Row[]): void {
  for (const field of FIELDS) {
    const rows = things.filter(({ kind }) => has(kind, field.table));
    if (rows.length === 0) continue;
    const list = new Float64Array(rows.length * field.width);
    rows.forEach(({ slot }, row) => copy(list, row, column(tables, field), slot, field.width));
    lists.set(field.name, list);
  }
}

/** The snapshot's tables, in which a thing's slot is its place in `kinds`. */
export function readRows(lists: Lists, kinds: readonly Kind[]): Tables {
  const tables: Record<string, Record<string, Float64Array>> = {};
  const slotsOf: Record<string, number[]> = {};
  for (const { table, field, name, width } of FIELDS) {
    const slots = (slotsOf[table] ??= kinds.flatMap((kind, slot) => (has(kind, table) ? [slot] : [])));
    const list = listOf(lists, name, Float64Array, slots.length * width);
    const most = GIVEN.test(name) ? Infinity : UNBOUNDED.test(name) ? Number.MAX_VALUE : mostOf(name);
    checkRange(list, name, -most, most);
    if (FLAGS.includes(name))
      demand(
        list.every((flag) => flag === 0 || flag === 1),
        `${name} is not 0 or 1`,
      );
    const values = new Float64Array(((slots.at(-1) ?? -1) + 1) * width);
    slots.forEach((slot, row) => copy(values, slot, list, row, width));
    (tables[table] ??= {})[field] = values;
  }
  return tables as Tables;
}

export function checkPose({ Anchor, Transform }: Tables, slot: number): void {
  const rotations = [Transform.rotation, Anchor.previousRotation];
  if (Anchor.moving[slot]) rotations.push(Anchor.targetRotation);
  if (Anchor.teleported[slot]) rotations.push(Anchor.departureRotation);
  demand(
    rotations.every((rotation) => isUnit(rotation, 4 * slot, 4)),
    'a rotation is not of unit length',
  );
}

/** Whether a thing has the same settings in both: the fields of these tables, but for those that pass. */
export function sameSettings(
  a: Tables,
  aSlot: number,
  b: Tables,
  bSlot: number,
  names: readonly TableName[],
): boolean {
  return FIELDS.every((field) => {
    if (!names.includes(field.table) || PASSING.test(field.name)) return true;
    const [first, second] = [column(a, field), column(b, field)];
    for (let k = 0; k < field.width; k++)
      if (!Object.is(first[aSlot * field.width + k], second[bSlot * field.width + k])) return false;
    return true;
  });
}

export function copyRows(to: Tables, toSlot: number, from: Tables, { kind, slot }: Row): void {
  for (const field of FIELDS) {
    if (has(kind, field.table)) copy(column(to, field), toSlot, column(from, field), slot, field.width);
  }
}
