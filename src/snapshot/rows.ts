/** Moves the tables' rows to and from a snapshot: one list a field, with a row for each entity that has the component. */
import { COMPONENTS, fieldsOf, KINDS } from '../../components/registry.js';
import type { ComponentName, Kind } from '../../components/registry.js';
import { HUGE } from '../../components/schema.js';
import type { Field } from '../../components/schema.js';
import { columnOf } from '../../components/storage/tables.js';
import type { Tables } from '../../components/storage/tables.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { checkRange, isUnit, listOf } from './lists.js';

/** An entity's kind, and its row in some tables. */
export interface Row {
  readonly kind: Kind;
  readonly slot: number;
}

const FIELDS = fieldsOf(...(Object.keys(COMPONENTS) as ComponentName[])).map((field) => ({
  ...field,
  key: `${field.component}.${field.name}`,
}));

const NO_ROWS = new Float64Array(0);

const includes = (kind: Kind, component: ComponentName): boolean =>
  (KINDS[kind] as readonly ComponentName[]).includes(component);

function copy(to: Float64Array, toSlot: number, from: Float64Array, fromSlot: number, width: number): void {
  for (let k = 0; k < width; k++) to[toSlot * width + k] = from[fromSlot * width + k];
}

export function storeRows(lists: Lists, tables: Tables, entities: readonly Row[]): void {
  const rowsOf: Record<string, Row[]> = {};
  for (const field of FIELDS) {
    const rows = (rowsOf[field.component] ??= entities.filter(({ kind }) => includes(kind, field.component)));
    if (rows.length === 0) continue;
    const list = new Float64Array(rows.length * field.width);
    const column = columnOf(tables, field);
    for (let row = 0; row < rows.length; row++) copy(list, row, column, rows[row].slot, field.width);
    lists.set(field.key, list);
  }
}

function checkSaved(list: Float64Array, key: string, saved: Field['saved']): void {
  const most = typeof saved === 'number' ? saved : HUGE;
  checkRange(list, key, -most, most);
  if (saved === 'flag') {
    requireValid(
      list.every((flag) => flag === 0 || flag === 1),
      `${key} is not 0 or 1`,
    );
  } else if (typeof saved === 'object') {
    const members = Object.values(saved.oneOf);
    requireValid(
      list.every((member) => members.includes(member)),
      `${key} is unknown`,
    );
  }
}

/** The snapshot's tables, in which an entity's slot is its index in `kinds`. */
export function readRows(lists: Lists, kinds: readonly Kind[]): Tables {
  const tables: Record<string, Record<string, Float64Array>> = {};
  const slotsOf: Record<string, number[]> = {};
  for (const { component, name, key, width, saved } of FIELDS) {
    const slots = (slotsOf[component] ??= kinds.flatMap((kind, slot) =>
      includes(kind, component) ? [slot] : [],
    ));
    const columns = (tables[component] ??= {});
    columns[name] = NO_ROWS;
    if (slots.length === 0 && !lists.has(key)) continue;
    const list = listOf(lists, key, Float64Array, slots.length * width);
    checkSaved(list, key, saved);
    const values = new Float64Array(((slots.at(-1) ?? -1) + 1) * width);
    for (let row = 0; row < slots.length; row++) copy(values, slots[row], list, row, width);
    columns[name] = values;
  }
  return tables as Tables;
}

export function checkPose({ Anchor, Transform }: Tables, slot: number): void {
  const rotations = [Transform.rotation, Anchor.previousRotation];
  if (Anchor.moving[slot]) rotations.push(Anchor.targetRotation);
  if (Anchor.teleported[slot]) rotations.push(Anchor.departureRotation);
  requireValid(
    rotations.every((rotation) => isUnit(rotation, 4 * slot, 4)),
    'a rotation is not of unit length',
  );
}

/** Whether two rows agree in every setting and derived field of these components. */
export function sameSettings(
  a: Tables,
  aSlot: number,
  b: Tables,
  bSlot: number,
  components: readonly ComponentName[],
): boolean {
  return FIELDS.every((field) => {
    if (field.role === 'state' || !components.includes(field.component)) return true;
    const [first, second] = [columnOf(a, field), columnOf(b, field)];
    for (let k = 0; k < field.width; k++)
      if (!Object.is(first[aSlot * field.width + k], second[bSlot * field.width + k])) return false;
    return true;
  });
}

export function copyRows(to: Tables, toSlot: number, from: Tables, { kind, slot }: Row): void {
  for (const field of FIELDS) {
    if (includes(kind, field.component))
      copy(columnOf(to, field), toSlot, columnOf(from, field), slot, field.width);
  }
}
