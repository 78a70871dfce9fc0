/** Tags are components with no fields. They exist for Billow's own queries, and are not added to a game's world. */
import type { EntityRecord } from './entity.js';
import { BodyKind } from './enums.js';
import { COMPONENTS } from './registry.js';
import type { ComponentName } from './registry.js';
import type { Entities } from './storage/entities.js';
import type { Tables } from './storage/tables.js';

interface Tag {
  /** The component whose fields decide whether an entity has the tag. */
  readonly from?: ComponentName;
  holds?(tables: Tables, slot: number): boolean;
}

const TAGS = {
  Cloth: { from: 'Body', holds: ({ Body }, slot) => Body.kind[slot] === BodyKind.cloth },
  SoftBody: { from: 'Body', holds: ({ Body }, slot) => Body.kind[slot] === BodyKind.softBody },
  Rope: { from: 'Body', holds: ({ Body }, slot) => Body.kind[slot] === BodyKind.rope },
  /** A body that is simulated. Any other is `Faded` or `Disabled`, or during a tick waits with one that is. */
  Enabled: { from: 'Body', holds: ({ Body }, slot) => Body.enabled[slot] === 1 && Body.blend[slot] > 0 },
  Faded: { from: 'Body', holds: ({ Body }, slot) => Body.enabled[slot] === 1 && Body.blend[slot] === 0 },
  Disabled: { from: 'Body', holds: ({ Body }, slot) => Body.enabled[slot] === 0 },
  Tearable: { from: 'Body', holds: ({ Body }, slot) => Body.tearRatio[slot] > 0 },
  /** A collider with a mass, which gravity and contact move. */
  Dynamic: { from: 'Collider', holds: ({ Collider }, slot) => Collider.mass[slot] > 0 },
  /** A body with a skin. `setSkinAnchor` adds and removes it. */
  Skinned: {},
  /** An anchor or collider that moves, or has changed since the last tick. A tick visits no others. */
  Active: {},
  /** A sleeping body that the tick does not visit: see `systems/prepare/dormancy.ts`. */
  Dormant: {},
  /** During a tick only: a collider with a mass that waits with a faded or disabled body, and so is not `Dynamic`. */
  Waiting: {},
} satisfies Record<string, Tag>;

/** The bit of each component and tag in an entity's `components`. */
export const Has = Object.fromEntries(
  Object.keys({ ...COMPONENTS, ...TAGS }).map((name, bit) => [name, 1 << bit]),
) as Readonly<Record<ComponentName | keyof typeof TAGS, number>>;

/** Whether the entity has any of these components or tags. */
export function has(entity: EntityRecord, components: number): boolean {
  return (entity.components & components) !== 0;
}

export function isDynamic(entity: EntityRecord): boolean {
  return has(entity, Has.Dynamic);
}

/** Whether it is a collider with a mass, even if it waits in this tick. */
export function hasMass(entity: EntityRecord): boolean {
  return has(entity, Has.Dynamic | Has.Waiting);
}

const TAG_ENTRIES = Object.entries<Tag>(TAGS);

/** Brings an entity's tags in line with its fields. Call it after writing its settings. */
export function updateTags(entities: Entities, tables: Tables, entity: EntityRecord): void {
  for (const [name, { from, holds }] of TAG_ENTRIES) {
    if (from && holds && has(entity, Has[from]))
      entities.setTag(entity, Has[name as keyof typeof TAGS], holds(tables, entity.slot));
  }
}
