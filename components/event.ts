/** An event that has yet to reach the game's listeners. It names entities by serial, since they may be gone by then. */
import type { Triple } from './math/vector.js';

/** Snapshots store a name as its index here. */
export const EVENT_NAMES = ['tear', 'fault', 'break', 'contactStart', 'contactEnd'] as const;
export type EventName = (typeof EVENT_NAMES)[number];

export interface EventRecord {
  readonly name: EventName;
  /** The body, or the attachment that broke. */
  readonly serial: number;
  /** In world m. */
  readonly point: Triple;
  /** Only a contact has these: its other side, its normal, and its force in N. */
  readonly other: number;
  readonly otherIsBody: boolean;
  readonly normal: Triple;
  readonly force: number;
}
