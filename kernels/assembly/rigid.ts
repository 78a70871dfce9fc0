/** A body's pieces as if they were rigid, for telling a motion of the whole from a change of shape. */
import { NONE } from './memory';
import { BodyRecord } from './records';
import {
  add,
  addProduct,
  cross,
  dot,
  lane0,
  lane1,
  lane2,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  sub,
  TINY,
  vector,
  zero,
} from './vector';

/** A pin counts as this many times the whole body, so that the only rigid motion left is one that the pins allow. */
const PIN_WEIGHT: f32 = 10;

/** Working state for one piece of a body. */
@unmanaged
export class Piece {
  /** From `fitRigidMotion`: its centre of mass, that point's velocity, and its spin. */
  center: v128;
  drift: v128;
  spin: v128;
  /** The rows of Σ m r rᵀ. */
  x: v128;
  y: v128;
  z: v128;
  /** What pinned cloth has given it so far in this tick, in kg·m: impulses times the substep. */
  received: v128;
  /** The last such cloth. */
  carrier: BodyRecord;
  /** Its share of the body's mass, with pins counted heavily, and its RMS distance from its centre, in m. */
  weight: f32;
  gyration: f32;
  pinned: bool;
  /** For `settle`: its mass, Σ m v² now, and the same from its move over the tick. */
  mass: f32;
  now: f32;
  earlier: f32;
}

/** Whether a particle is in any piece. */
// @inline
export function inPiece(body: BodyRecord, particle: u32): bool {
  return body.contact.piece[particle] !== NONE;
}

// @inline
export function pieceOf(body: BodyRecord, particle: u32): Piece {
  return body.contact.pieces[body.contact.piece[particle]];
}

/** I⁻¹ `twist`, given the rows of Σ m r rᵀ. Zero for a body that lies along a line. */
export function turnFrom(twist: v128, x: v128, y: v128, z: v128): v128 {
  // The inertia tensor over its own scale, which keeps the determinant inside the range of floats.
  const trace = lane0(x) + lane1(y) + lane2(z);
  const unit = splat(1 / trace);
  x = sub(vector(1, 0, 0), mul(x, unit));
  y = sub(vector(0, 1, 0), mul(y, unit));
  z = sub(vector(0, 0, 1), mul(z, unit));
  const determinant = dot(x, cross(y, z));
  if (!(determinant > 1e-6)) return zero();
  return scale(
    vector(dot(twist, cross(y, z)), dot(twist, cross(z, x)), dot(twist, cross(x, y))),
    1 / (determinant * trace),
  );
}

// @inline
function weightOf(body: BodyRecord, p: u32): f32 {
  return body.pinned[p] && body.mass[p] > 0 ? PIN_WEIGHT : body.mass[p] / f32(body.totalMass);
}

/** Finds the rigid motion that fits each piece's velocities best. */
export function fitRigidMotion(body: BodyRecord): void {
  const pieces = body.contact.pieces;
  for (let i: u32 = 0; i < body.contact.pieceCount; i++) {
    const piece = pieces[i];
    piece.center = piece.drift = piece.spin = piece.x = piece.y = piece.z = zero();
    piece.weight = TINY;
    piece.pinned = false;
  }
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (!inPiece(body, p)) continue;
    const piece = pieceOf(body, p);
    const weight = weightOf(body, p);
    piece.weight += weight;
    piece.center = addProduct(piece.center, body.position[p], splat(weight));
    piece.drift = addProduct(piece.drift, body.velocity[p], splat(weight));
    if (body.pinned[p]) piece.pinned = true;
  }
  for (let i: u32 = 0; i < body.contact.pieceCount; i++) {
    const piece = pieces[i];
    piece.center = scale(piece.center, 1 / piece.weight);
    piece.drift = scale(piece.drift, 1 / piece.weight);
  }
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (!inPiece(body, p)) continue;
    const piece = pieceOf(body, p);
    const arm = sub(body.position[p], piece.center);
    const weighted = scale(arm, weightOf(body, p));
    piece.spin = add(piece.spin, cross(weighted, sub(body.velocity[p], piece.drift)));
    piece.x = addProduct(piece.x, weighted, spread0(arm));
    piece.y = addProduct(piece.y, weighted, spread1(arm));
    piece.z = addProduct(piece.z, weighted, spread2(arm));
  }
  for (let i: u32 = 0; i < body.contact.pieceCount; i++) {
    const piece = pieces[i];
    piece.spin = turnFrom(piece.spin, piece.x, piece.y, piece.z);
    piece.gyration = sqrt<f32>((lane0(piece.x) + lane1(piece.y) + lane2(piece.z)) / piece.weight);
  }
}
