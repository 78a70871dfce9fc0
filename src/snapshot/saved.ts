/** What a snapshot holds for each entity once it has been checked, and what those checks share. */
import type { Coupling } from '../../components/coupling.js';
import type { Deformation } from '../../components/collider.js';
import type { EntityRecord } from '../../components/entity.js';
import type { Triple } from '../../components/math/vector.js';
import type { Kind } from '../../components/registry.js';
import type { Settings } from '../../components/settings.js';
import type { Tables } from '../../components/storage/tables.js';
import type { Fade, Placement, Rest, RestMesh } from '../../components/topology.js';
import type { Winding } from '../../components/winch.js';
import type { WindScript } from '../../components/wind-zone.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import type { ColliderSettings } from '../definitions/collider.js';
import type { SavedContacts } from './contacts.js';
import type { Lists } from './container.js';
import type { SavedMarkers } from './markers.js';
import type { SolverState } from './solver-state.js';
import type { StoredStructure, Structure } from './structure.js';

/** Each body's structure, as of a `topology.revision`. */
export type StructureCache = WeakMap<BodyState, StoredStructure & { revision: number }>;

export interface SavedBody {
  /** The existing body, if it was made from the same mesh in the same place. */
  kept: BodyState | undefined;
  mesh: RestMesh;
  placement: Placement;
  structure: Structure;
  sameStructure: boolean;
  sameSettings: boolean;
  motion: Record<'position' | 'velocity' | 'force' | 'start' | 'rested', Float32Array | undefined>;
  solver: SolverState | undefined;
  contacts: SavedContacts | undefined;
  reports: Float64Array;
  rests: Rest[];
  pinned: Uint8Array;
  attachedPins: { particles: Uint32Array; anchors: Uint32Array; offsets: Float64Array };
  skin: { anchor: number; rows: Float32Array } | undefined;
  markers: SavedMarkers;
  fade: Fade | undefined;
  winding: Winding | undefined;
  resuming: boolean;
  pinPull: Triple;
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
}

export interface Saved {
  readonly kind: Kind;
  readonly slot: number;
  readonly serial: number;
  readonly revision: number;
  readonly lists: Lists;
  /** The existing entity with this serial and kind. */
  existing: EntityRecord | undefined;
  body?: SavedBody;
  deformation?: Deformation;
  pastContacts?: Float32Array;
  coupling?: Coupling;
  collider?: ColliderSettings;
  wind?: WindScript;
}
