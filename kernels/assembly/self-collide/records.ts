/** What contact within and between bodies keeps. None of it outlives a tick, but for what is cooked from the cells. */
import { List, Rows } from '../memory';
import { BodyRecord } from '../records';
import { Piece } from '../rigid';
import { Batch } from './closest';
import { Grid } from './hash';
import { Strained } from './strained';

/** What a link holds apart: the first body's features, then the second's. */
export enum Kind {
  particles,
  vertexTriangle,
  edgeEdge,
  /** Vertices inside tetrahedra. */
  buried,
}

/** Which features of one body a link pairs. Two bodies are always paired in full. */
export enum Scope {
  all,
  samePiece,
  otherPieces,
}

/** Two features that may touch, by their particles: one and one, one and three, or two and two. */
@unmanaged
export class Candidate {
  a: u32;
  b: u32;
  c: u32;
  d: u32;
}

/** One kind of contact between two bodies, or between a body and itself. */
@unmanaged
export class Link {
  /** The first body's origin, from the second's. */
  offset: v128;
  /** The way that buried vertices go. */
  wayOut: v128;
  /** The older of its bodies, which holds its memory. */
  owner: BodyRecord;
  first: BodyRecord;
  second: BodyRecord;
  /** Whether one of them is pinned cloth and the other a solid. */
  cradles: bool;
  kind: Kind;
  scope: Scope;
  /** The most that two features are kept apart, in m. */
  gap: f32;
  friction: f32;
  /** The most that an overlap shrinks in a substep, in m. */
  recovery: f32;
  /** The substep, in s. */
  step: f32;
  /** The most that one feature moves against another in this substep, in m. */
  motion: f32;
  /** How much more they may move before one that is no candidate can touch, in m. Below 0, the list is spent. */
  slack: f32;
  /** `motion` when the list was made. */
  listedMotion: f32;
  count: u32;
  capacity: u32;
  candidates: Rows<Candidate>;
  /** The candidates that touch in this substep. */
  touching: List<u32>;
  strainedCount: u32;
  strainedCapacity: u32;
  strained: Rows<Strained>;
}

/** A feature's or a piece's bounds. */
@unmanaged
export class Box {
  lower: v128;
  upper: v128;
}

/** A body's share of contact. Freeing the body frees it and its lists. */
@unmanaged
export class ContactRecord {
  // As of this substep: the box that the surface sweeps and, if `hasMotion`, those round its particles' moves and velocities.
  lower: v128;
  upper: v128;
  leastMove: v128;
  mostMove: v128;
  leastVelocity: v128;
  mostVelocity: v128;
  hasMotion: bool;
  /** Whether any of its links has strained contacts. */
  strained: bool;

  // Cooked from the cells.
  /** The particles of the surface. */
  vertexCount: u32;
  vertices: List<u32>;
  /** Each particle's piece, numbered from 0. */
  pieceCount: u32;
  piece: List<u32>;
  /** The radius at which each particle closes the holes round it, and the least and greatest, in m. */
  radius: List<f32>;
  leastRadius: f32;
  greatestRadius: f32;
  /** The mean length of the surface's edges, in m. */
  spacing: f32;

  // For this tick.
  /** Whether pinned cloth has pushed any of its pieces. */
  cradled: bool;
  linkCount: u32;
  linkCapacity: u32;
  links: Rows<Link>;
  /** A solid's unit normal at each particle of its surface, if `hasNormals`. */
  hasNormals: bool;
  normals: List<v128>;

  // Working space.
  pieces: Rows<Piece>;
  pieceBoxes: Rows<Box>;
  grid: Grid;
  batch: Batch;
  places: List<u32>;
  spare: Rows<Candidate>;
}

/** A row's four particles as one value. */
// @inline
export function particlesOf(candidate: Candidate): v128 {
  return v128.load(changetype<usize>(candidate));
}

// @inline
export function setParticles(candidate: Candidate, particles: v128): void {
  v128.store(changetype<usize>(candidate), particles);
}

// @inline
export function isSolid(body: BodyRecord): bool {
  return body.corners === 4;
}

/** A batch reads four whole rows, so those after the first `count` must name particles that exist. */
// @inline
export function pad(link: Link, count: u32): void {
  for (let i = count; i < count + 3; i++) setParticles(link.candidates[i], i32x4.splat(0));
}

/** Whether a link pairs two features, given a particle of each. */
// @inline
export function inScope(link: Link, a: u32, b: u32): bool {
  if (link.scope === Scope.all) return true;
  const piece = link.first.contact.piece;
  return (piece[a] === piece[b]) === (link.scope === Scope.samePiece);
}
