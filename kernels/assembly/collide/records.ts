/** What the kernels know of a collider, and of a body and a collider that may touch. Both are caches. */
import { BodyRecord } from '../records';

/** As `Shape` in components/tables.ts. */
export const enum Shape {
  sphere,
  plane,
  cylinder,
  capsule,
  box,
  tetrahedron,
  mesh,
}

@unmanaged
export class ColliderRecord {
  /** The box round the shape, in its own frame. A box's or cylinder's half size is thus `upper`. */
  lower: v128;
  upper: v128;
  /** A plane's normal in `face0`, or a tetrahedron's faces as (normal, distance from the origin). */
  face0: v128;
  face1: v128;
  face2: v128;
  face3: v128;
  corner0: v128;
  corner1: v128;
  corner2: v128;
  corner3: v128;
  /** Quaternions at the two ends of the tick, on the same side of the sphere. */
  startRotation: v128;
  endRotation: v128;
  shape: u32;
  radius: f32;
}

/** A contact is worked out in the collider's frame, where the collider stands still. */
@unmanaged
export class PairRecord {
  /** The collider's centre at the start of the tick, from the body's origin, and its move over the tick, in m. */
  start: v128;
  travel: v128;
  /** What the collider has received in this tick, in kg·m and kg·m²: impulses times the substep. */
  impulse: v128;
  angularImpulse: v128;

  // The frame in this substep.
  /** Where the centre ends up, and its move. */
  center: v128;
  stride: v128;
  /** The columns of the rotation R at the substep's end, of Rᵀ, and of the change in Rᵀ over the substep. */
  axisX: v128;
  axisY: v128;
  axisZ: v128;
  inverseX: v128;
  inverseY: v128;
  inverseZ: v128;
  driftX: v128;
  driftY: v128;
  driftZ: v128;
  /** What the collider has received in this substep, in its own frame. */
  push: v128;
  torque: v128;

  body: BodyRecord;
  collider: ColliderRecord;
  friction: f32;
  /** The most of an overlap that one substep removes, in m. */
  recovery: f32;
}
