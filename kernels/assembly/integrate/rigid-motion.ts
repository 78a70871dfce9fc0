/** A body's pieces as if they were rigid, for telling a motion of the whole from a change of shape. */
import { MIN_INERTIA_DETERMINANT } from '../../tolerances/integrate';
import { inPiece, pieceOf } from '../cook/pieces';
import { BodyRecord } from '../layout/body';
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
} from '../math/vector';

/** I⁻¹ `twist`, given the rows of Σ m r rᵀ. Zero for a body that lies along a line. */
export function inverseInertiaTimes(twist: v128, x: v128, y: v128, z: v128): v128 {
  // The inertia tensor over its own scale, which keeps the determinant inside the range of floats.
  const trace = lane0(x) + lane1(y) + lane2(z);
  const unit = splat(1 / trace);
  x = sub(vector(1, 0, 0), mul(x, unit));
  y = sub(vector(0, 1, 0), mul(y, unit));
  z = sub(vector(0, 0, 1), mul(z, unit));
  const determinant = dot(x, cross(y, z));
  if (!(determinant > MIN_INERTIA_DETERMINANT)) return zero();
  return scale(
    vector(dot(twist, cross(y, z)), dot(twist, cross(z, x)), dot(twist, cross(x, y))),
    1 / (determinant * trace),
  );
}

// @inline
function weightOf(body: BodyRecord, p: u32): f32 {
  return body.particles.mass[p] / f32(body.particles.totalMass);
}

/** Finds the rigid motion that fits each piece's velocities best. */
export function fitRigidMotion(body: BodyRecord): void {
  const pieces = body.topology.pieces;
  for (let i: u32 = 0; i < body.topology.pieceCount; i++) {
    const piece = pieces[i];
    piece.contactVelocity =
      piece.center =
      piece.velocity =
      piece.angularVelocity =
      piece.x =
      piece.y =
      piece.z =
        zero();
    piece.weight = TINY;
    piece.pinned = false;
  }
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (!inPiece(body, p)) continue;
    const piece = pieceOf(body, p);
    const weight = weightOf(body, p);
    piece.weight += weight;
    piece.center = addProduct(piece.center, body.particles.position[p], splat(weight));
    piece.velocity = addProduct(piece.velocity, body.particles.velocity[p], splat(weight));
    if (body.particles.pinned[p]) piece.pinned = true;
  }
  for (let i: u32 = 0; i < body.topology.pieceCount; i++) {
    const piece = pieces[i];
    piece.center = scale(piece.center, 1 / piece.weight);
    piece.velocity = scale(piece.velocity, 1 / piece.weight);
  }
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (!inPiece(body, p)) continue;
    const piece = pieceOf(body, p);
    const arm = sub(body.particles.position[p], piece.center);
    const weighted = scale(arm, weightOf(body, p));
    piece.angularVelocity = add(
      piece.angularVelocity,
      cross(weighted, sub(body.particles.velocity[p], piece.velocity)),
    );
    piece.x = addProduct(piece.x, weighted, spread0(arm));
    piece.y = addProduct(piece.y, weighted, spread1(arm));
    piece.z = addProduct(piece.z, weighted, spread2(arm));
  }
  for (let i: u32 = 0; i < body.topology.pieceCount; i++) {
    const piece = pieces[i];
    piece.angularVelocity = inverseInertiaTimes(piece.angularVelocity, piece.x, piece.y, piece.z);
    piece.gyration = sqrt<f32>((lane0(piece.x) + lane1(piece.y) + lane2(piece.z)) / piece.weight);
  }
}
