/** What goes with a world entity besides its numbers: its identity, and data of no fixed size. */
import type { Kind } from './tables.js';

/** A body, collider, anchor or wind zone. */
export interface Thing {
  readonly kind: Kind;
  /** Its id in the world, as the game sees it. */
  readonly entity: number;
  /** Its row in the tables: the id without the version that a game's world may add. */
  readonly slot: number;
  /** Its place in the order of creation. Ids get recycled and differ between hosts, so order and identity go by this. */
  readonly serial: number;
  /** Counts its moves and changes, so that sleeping bodies near it notice them. */
  revision: number;
  /** The public handle, which lives at least as long as the thing. */
  handle?: object;
}

/** A pin on an anchor. */
export interface Rider {
  readonly anchor: Thing;
  /** In the anchor's frame, in m. */
  readonly offset: [number, number, number];
}

export interface ColliderMesh {
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
}

export interface Gust {
  /** Unique in its zone. */
  readonly id: number;
  /** In simulated s. */
  readonly start: number;
  readonly duration: number;
  readonly velocity: [number, number, number];
}

export interface WindScript {
  /** The game's function of time, already checked; none for a steady velocity. */
  velocity: ((time: number) => readonly number[]) | undefined;
  gusts: Gust[];
  nextGust: number;
}
