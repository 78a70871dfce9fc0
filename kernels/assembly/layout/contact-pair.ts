/** Two bodies that may touch, or a body and itself. */
import { List, Rows } from '../memory';
import { BodyRecord } from './body';
import { ContactRecord } from './contact';
import { Candidate } from './search';

/** What a contact pair holds apart: the first body's features, then the second's. */
export enum ContactKind {
  particles,
  vertexTriangle,
  edgeEdge,
  /** Vertices inside tetrahedra. */
  vertexTetrahedron,
}

/** Which features of one body a contact pair pairs. Two bodies are always paired in full. */
export enum ContactScope {
  all,
  samePiece,
  otherPieces,
}

/** A contact as a linear constraint: the separation is a weighted sum of four particles, and the normal is fixed. */
@unmanaged
export class Contact {
  /** These come first, as in a Candidate. */
  particles: v128;
  /** Each particle's fraction of the separation, and of a change in it. */
  weights: v128;
  moves: v128;
  normal: v128;
  /** The change of separation that it gave in the last substep, in m. Zero if it bore no load. */
  push: v128;
  /** The separation at which friction holds it, if it has a push. */
  anchor: v128;
  /** The contact's gap, and its core gap, which stays open under any load, in m. */
  gap: f32;
  core: f32;
  /** The fraction of a push that its particles make. Under 1 only near pins. */
  gain: f32;
  /** Whether it was pushed farther apart than it began. */
  recovered: u32;
  /** While old contacts are matched to new ones: the next with the same first particle, from 1. */
  link: u32;
  /** The impulse of a push, over that push, in kg. */
  mass: f32;
  /** Whether one side has made way for the other's support in this substep. */
  hasYielded: u32;
  /** Rows stay a whole number of vectors long. */
  unused: u32;
}

/** One kind of contact between two bodies, or between a body and itself. */
@unmanaged
export class ContactPair {
  /** The first body's origin, from the second's. */
  offset: v128;
  /** The direction in which vertices leave a solid. */
  exitDirection: v128;
  /** `offset` at the `reference` positions. */
  supersetOffset: v128;
  /** What the first body has received in this tick, as impulses times the substep, and its `Load`. */
  impulse: v128;
  loadNormal: v128;
  loadPoint: v128;
  /** The older of its bodies, which holds its memory. */
  owner: BodyRecord;
  first: BodyRecord;
  second: BodyRecord;
  /** With `kind`, these identify the pair from tick to tick. */
  firstSerial: u32;
  secondSerial: u32;
  kind: ContactKind;
  scope: ContactScope;
  /** Each body's bit in the other's `filters`, or 0. */
  firstFilterBit: u32;
  secondFilterBit: u32;
  /** Whether either is a rope. That could slip between a surface's vertices, so then all edges meet, with the whole gap. */
  hasRope: bool;
  /** The most that two features are kept apart, in m. */
  gap: f32;
  friction: f32;
  /** The most that an overlap shrinks in a substep, in m. */
  recovery: f32;
  /** The substep, in s. */
  step: f32;
  /** Whether the boxes that its sides sweep in this substep come within the gap. */
  inReach: bool;
  /** Whether its two bodies pass through one another in this tick: see tangles.ts. */
  isReleased: bool;
  /** Whether this substep adds to its `Load`. */
  sampled: bool;
  /** The most that one feature moves against another in this substep, in m. */
  motion: f32;
  /** The part of that which is due to their velocities. */
  drift: f32;
  /**
   * How much farther the sides may move before a pair that is not listed can touch, in m. Below 0, the list is out of
   * date.
   */
  searchMargin: f32;
  /** `motion` when the list was made. */
  listedMotion: f32;
  count: u32;
  candidates: Rows<Candidate>;
  /** How far its sides have moved against each other since the list was made, in m. */
  travel: f32;
  /** Each candidate's distance when it was last measured, plus `travel` at that time. */
  distances: List<f32>;
  /** The direction of each candidate's separation when it was last measured: a separating axis, while it lasts. */
  axes: List<v128>;

  /** The superset has every candidate that was within this much more than the gap when it was listed, in m. 0 for none. */
  supersetMargin: f32;
  supersetCount: u32;
  superset: Rows<Candidate>;
  /** As `travel` and `distances`, for the superset. */
  supersetTravel: f32;
  supersetDistances: List<f32>;
  /** Where the first body's surface was, and then the second's, when `supersetTravel` was last brought up to date. */
  reference: List<v128>;
  /** The sum of the bodies' revisions when the superset was listed. */
  supersetRevision: u32;

  /** As `searchMargin` and `listedMotion`, for the contacts. */
  contactMargin: f32;
  measuredMotion: f32;
  contactCount: u32;
  contacts: Rows<Contact>;
  /** The contacts that are being replaced. */
  oldContacts: Rows<Contact>;
  /** The indices of the contacts that one sweep did not resolve. */
  unresolvedCount: u32;
  unresolved: List<u32>;
}

/** The pairs that a body owns. Its record holds only their address, since they in turn point at bodies. */
// @inline
export function contactPairsOf(contact: ContactRecord): List<ContactPair> {
  return changetype<List<ContactPair>>(contact.pairs);
}

// @inline
export function meetsBySurface(pair: ContactPair): bool {
  return pair.kind === ContactKind.vertexTriangle || pair.kind === ContactKind.edgeEdge;
}
