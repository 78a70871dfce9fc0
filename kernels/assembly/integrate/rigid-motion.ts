/** A body's pieces as if they were rigid, for telling a motion of the whole from a change of shape. */
import { MIN_INERTIA_DETERMINANT } from '../../tolerances/integrate';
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
import { NONE } from '../memory';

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
  const count = body.particles.count;
  const pieceOf = body.topology.piece;
  const position = body.particles.position;
  const velocity = body.particles.velocity;
  const mass = body.particles.mass;
  const pinned = body.particles.pinned;
  const perMass = splat(f32(1 / body.particles.totalMass));
  // Each run of one piece's particles is summed in registers.
  for (let p: u32 = 0; p < count;) {
    const index = pieceOf[p];
    let weights = zero();
    let center = zero();
    let momentum = zero();
    let pins: u32 = 0;
    for (; p < count && pieceOf[p] === index; p++) {
      const weight = mul(splat(mass[p]), perMass);
      weights = add(weights, weight);
      center = addProduct(center, position[p], weight);
      momentum = addProduct(momentum, velocity[p], weight);
      pins |= pinned[p];
    }
    if (index === NONE) continue;
    const piece = pieces[index];
    piece.weight += lane0(weights);
    piece.center = add(piece.center, center);
    piece.velocity = add(piece.velocity, momentum);
    if (pins) piece.pinned = true;
  }
  for (let i: u32 = 0; i < body.topology.pieceCount; i++) {
    const piece = pieces[i];
    piece.center = scale(piece.center, 1 / piece.weight);
    piece.velocity = scale(piece.velocity, 1 / piece.weight);
  }
  for (let p: u32 = 0; p < count; p++) {
    const index = pieceOf[p];
    if (index === NONE) continue;
    const piece = pieces[index];
    let twist = piece.angularVelocity;
    let x = piece.x;
    let y = piece.y;
    let z = piece.z;
    for (; ; p++) {
      const arm = sub(position[p], piece.center);
      const weighted = mul(arm, mul(splat(mass[p]), perMass));
      twist = add(twist, cross(weighted, sub(velocity[p], piece.velocity)));
      x = addProduct(x, weighted, spread0(arm));
      y = addProduct(y, weighted, spread1(arm));
      z = addProduct(z, weighted, spread2(arm));
      if (p + 1 === count || pieceOf[p + 1] !== index) break;
    }
    piece.angularVelocity = twist;
    piece.x = x;
    piece.y = y;
    piece.z = z;
  }
  for (let i: u32 = 0; i < body.topology.pieceCount; i++) {
    const piece = pieces[i];
    piece.angularVelocity = inverseInertiaTimes(piece.angularVelocity, piece.x, piece.y, piece.z);
    piece.gyration = sqrt<f32>((lane0(piece.x) + lane1(piece.y) + lane2(piece.z)) / piece.weight);
  }
}
