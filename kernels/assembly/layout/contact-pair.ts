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

@unmanaged
export class UnresolvedContact {
  /** These come first, as in a Candidate. */
  particles: v128;
  /** Each particle's share of the separation, and of a change in it. */
  weights: v128;
  moves: v128;
  normal: v128;
  /** The separation that it must keep, in m. */
  core: f32;
  /** Where each side was along the normal, before the colliders had their turn. */
  firstHeight: f32;
  secondHeight: f32;
  /** Whether it was pushed farther apart than it began. */
  recovered: u32;
}

/** One kind of contact between two bodies, or between a body and itself. */
@unmanaged
export class ContactPair {
  /** The first body's origin, from the second's. */
  offset: v128;
  /** The direction in which vertices leave a solid. */
  exitDirection: v128;
  /** The older of its bodies, which holds its memory. */
  owner: BodyRecord;
  first: BodyRecord;
  second: BodyRecord;
  kind: ContactKind;
  scope: ContactScope;
  /** The most that two features are kept apart, in m. */
  gap: f32;
  friction: f32;
  /** The most that an overlap shrinks in a substep, in m. */
  recovery: f32;
  /** The substep, in s. */
  step: f32;
  /** The most that one feature moves against another in this substep, in m. */
  motion: f32;
  /** How much more they may move before one that is no candidate can touch, in m. Below 0, the list is out of date. */
  searchMargin: f32;
  /** `motion` when the list was made. */
  listedMotion: f32;
  count: u32;
  capacity: u32;
  candidates: Rows<Candidate>;
  /** The candidates that touch in this substep. */
  touching: List<u32>;
  unresolvedCount: u32;
  unresolvedCapacity: u32;
  unresolved: Rows<UnresolvedContact>;
}

/** The pairs that a body owns. Its record holds only their address, since they in turn point at bodies. */
// @inline
export function contactPairsOf(contact: ContactRecord): Rows<ContactPair> {
  return changetype<Rows<ContactPair>>(contact.pairs);
}
