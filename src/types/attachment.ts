import type { Body } from './body.js';
import type { Anchor } from './collider.js';
import type { Point, Vec3 } from './geometry.js';

/** One end of an attachment. */
export interface AttachmentEnd {
  /** A cloth, soft body, rope, anchor or collider. Required. */
  to: Body | Anchor;
  /** In world m, now. On a body the end is the nearest place on its surface or line; else this point of the frame. Required. */
  point: Vec3;
}

/** The settings of an attachment, at creation and in `set()`. */
export interface AttachmentOptions {
  /** The most that the ends may be apart, in m. Default: as they are when it is made. */
  length?: number;
  /** Of the pull past that length, in N/m. Default: Infinity. */
  stiffness?: number;
  /** It breaks when its `force` passes this, in N. Default: Infinity. */
  breakForce?: number;
}

/** What `attach` takes. */
export interface AttachmentDef extends AttachmentOptions {
  /** Required. */
  a: AttachmentEnd;
  /** Required. */
  b: AttachmentEnd;
}

/** A link that pulls on both its ends. It is removed with what either end is on. */
export interface Attachment {
  /** Its entity in `simulation.world`. */
  readonly entity: number;
  /** False once broken or removed. Any other use of it then, `remove()` aside, throws. */
  readonly alive: boolean;
  /** Its mean pull in the last tick, in N. It keeps that while asleep. */
  readonly force: number;
  /** A copy of the current settings. */
  readonly settings: Required<AttachmentOptions>;
  /** Merges over the current settings. */
  set(def: AttachmentOptions): void;
  /** Removes the attachment. It may be called twice. */
  remove(): void;
}

/** What a listener to 'break' is told. */
export interface BreakEvent {
  /** It is no longer alive. */
  attachment: Attachment;
  /** Where it broke, in world m. */
  point: Point;
}
