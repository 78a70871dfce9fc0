/** A joint: an attachment, or a pin on a dynamic collider. None of this lasts beyond a tick. */
import { BodyRecord } from './body';
import { ColliderRecord } from './collider';

/** A point of a body, of a dynamic collider, or else of a frame that nothing can move. */
@unmanaged
export class JointEndRecord {
  /** At the start of the tick, from the joint's origin: the body's origin, the collider's centre, or the fixed point. */
  start: v128;
  /** How far a fixed point moves in the tick, in m. */
  travel: v128;
  /** On a body: four particles, and their weights. On a collider, `place` is the point in its frame. */
  particles: v128;
  place: v128;
  /** As `locate` last found: where it is, how far it has come in the substep, and on a collider, its lever. */
  position: v128;
  motion: v128;
  lever: v128;
  /** Its `motion` when its loan was last settled, or as predicted. */
  settled: v128;
  /** Either may be null. */
  body: BodyRecord;
  collider: ColliderRecord;
  /** The record of its collider, with or without a mass, if the other end's body is near that. */
  shape: ColliderRecord;
  /** How many joints share the collider's mass. */
  jointCount: u32;
}

@unmanaged
export class JointRecord {
  /** The impulse still owed to the lending end, besides that of the lent mass's move, times the substep, in kg·m. */
  owed: v128;
  /** The mean force on the first end over the tick, so far, in N. */
  force: v128;
  /** If only one end is on a body, that end is the first. */
  a: JointEndRecord;
  b: JointEndRecord;
  /** In m, N/m and N. */
  length: f32;
  stiffness: f32;
  breakForce: f32;
  /** By how much `length` has grown from the start of the tick to its end, in m. */
  travel: f32;
  /** The lent mass over the root of the error, in kg/√m, and its bounds, in kg. */
  lendingRate: f32;
  leastLent: f32;
  mostLent: f32;
  /** What the first end is lent in this substep, in kg. */
  lent: f32;
  isPin: u32;
  broken: u32;
}
