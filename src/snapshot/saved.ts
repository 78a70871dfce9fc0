/** How a part of the state is declared, and what the parts share while a snapshot is taken or checked. */
import type { EntityRecord } from '../../components/entity.js';
import type { Kind } from '../../components/registry.js';
import type { Settings } from '../../components/settings.js';
import type { Tables } from '../../components/storage/tables.js';
import type { Placement, RestMesh } from '../../components/topology.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import type { Lists } from './container.js';
import type { StoredStructure, Structure } from './structure.js';

/** Each body's structure, as of a `topology.revision`. */
export type StructureCache = WeakMap<BodyState, StoredStructure & { revision: number }>;

export interface SavedBody {
  mesh: RestMesh;
  placement: Placement;
  structure: Structure;
  /** Of its particles. */
  count: number;
}

export interface Taking {
  readonly state: State;
  readonly structures: StructureCache;
  readonly standalone: boolean;
  /** An entity's index in the snapshot, and its lists. */
  placeOf(entity: EntityRecord): number;
  listsOf(entity: EntityRecord): Lists;
}

/** It cannot fail. `entities` are the restored ones, in the snapshot's order. */
export type Restore<Owner> = (owner: Owner, entities: readonly EntityRecord[]) => void;

/** Some lists of one owner. `read` checks them, changes nothing, and returns what restores them. */
export interface Part<Owner, Known> {
  /** A list may be a view of the heap, so it must not allocate there. */
  store(lists: Lists, taking: Taking, owner: Owner): void;
  read(lists: Lists, reading: Reading, known: Known): Restore<Owner>;
}

export type BodyPart = Part<BodyState, SavedBody>;
export type SimulationPart = Part<void, readonly Saved[]>;

/** Several parts as one. They are restored in order. */
export function inOrder<Owner, Known>(...parts: Part<Owner, Known>[]): Part<Owner, Known> {
  return {
    store: (lists, taking, owner) => parts.forEach((part) => part.store(lists, taking, owner)),
    read(lists, reading, known) {
      const restores = parts.map((part) => part.read(lists, reading, known));
      return (owner, entities) => restores.forEach((restore) => restore(owner, entities));
    },
  };
}

/** What the checks of each entity share. */
export interface Reading {
  readonly state: State;
  readonly structures: StructureCache;
  readonly kinds: readonly Kind[];
  /** An entity's slot in these is its place in the snapshot. */
  readonly tables: Tables;
  readonly settings: Settings;
  readonly sameSettings: boolean;
  readonly nextSerial: number;
  /** The bodies that the snapshot was taken from, if it is this program's own: see `own.ts`. */
  readonly own: WeakSet<EntityRecord> | undefined;
}

export interface Saved {
  readonly kind: Kind;
  readonly slot: number;
  readonly serial: number;
  readonly revision: number;
  readonly lists: Lists;
  /** The existing entity with this serial and kind. A body must also have been made from the same mesh in the same place. */
  existing: EntityRecord | undefined;
  body?: SavedBody;
  /** What it has besides its rows. */
  restore?: Restore<EntityRecord>;
}
