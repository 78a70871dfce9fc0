/** The identity of an entity of `simulation.world`: a body, collider, anchor, wind zone or attachment. */
import type { Kind } from './registry.js';

export interface EntityRecord {
  readonly kind: Kind;
  /** Its bitECS id, as the game sees it. */
  readonly id: number;
  /** Its row in the tables: the id without the version that a game's world may add. */
  readonly slot: number;
  /** Its number in creation order. Ids are recycled and differ between host worlds, so order and identity use this. */
  readonly serial: number;
  /** Its components and tags, as bits of `Has`. Only `Entities` changes it. */
  components: number;
  /** Counts its moves and changes, so that sleeping bodies near it notice them. */
  revision: number;
  /** The public handle, which lives at least as long as the entity. */
  handle?: object;
}

/** The world's own frame, for a joint to end on. It is no entity: it has row 0 of the tables, which no id names. */
export const WORLD: EntityRecord = Object.freeze({
  kind: 'anchor',
  id: 0,
  slot: 0,
  serial: 0,
  components: 0,
  revision: 0,
});
