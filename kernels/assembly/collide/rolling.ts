/** Rolling resistance: what rolls on something is braked by a torque of at most c × load × radius. */
import { inPiece, pieceOf } from '../cook/pieces';
import { addVelocity } from '../integrate/body-motion';
import { fitRigidMotion } from '../integrate/rigid-motion';
import { BodyRecord } from '../layout/body';
import { addProduct, capped, cross, length, scale, splat, sub, TINY, zero } from '../math/vector';

/** c, with no unit, on a collider. It is higher where either side is soft, and is dented as it rolls. */
const ON_RIGID: f32 = 0.02;
const ON_SOFT: f32 = 0.05;
/** A ball's radius over the root mean square distance of its mass from its centre. */
const RADIUS_PER_GYRATION: f32 = 1.29;

/** The greatest angular impulse that resists rolling, given the contact impulse over the same time. */
export function rollingLimit(load: f32, radius: f32, soft: bool): f32 {
  return (soft ? ON_SOFT : ON_RIGID) * load * radius;
}

/**
 * Brakes the loose pieces of a soft body or a balloon for a tick, by the load of its last substep. Call it before that
 * substep's velocities are updated. Constraints cancel out over a piece, so what has moved its centre is contact.
 */
export function resistRolling(body: BodyRecord, substeps: u32): void {
  const particles = body.particles;
  const pieces = body.topology.pieces;
  const step = splat(body.params.step);
  fitRigidMotion(body);
  for (let p: u32 = 0, count = particles.count; p < count; p++) {
    if (!inPiece(body, p)) continue;
    const piece = pieceOf(body, p);
    const moved = sub(particles.position[p], addProduct(particles.previous[p], particles.velocity[p], step));
    piece.contactVelocity = addProduct(piece.contactVelocity, moved, splat(particles.mass[p]));
  }
  for (let i: u32 = 0; i < body.topology.pieceCount; i++) {
    const piece = pieces[i];
    // All for each kg, with the inertia of a ball.
    const load =
      (length(piece.contactVelocity) * f32(substeps)) /
      (body.params.step * piece.weight * f32(particles.totalMass));
    const inertia: f32 = (2 * piece.gyration * piece.gyration) / 3 + TINY;
    const brake = capped(
      scale(piece.angularVelocity, -inertia),
      rollingLimit(load, RADIUS_PER_GYRATION * piece.gyration, true),
    );
    piece.angularVelocity = piece.pinned ? zero() : scale(brake, 1 / inertia);
  }
  for (let p: u32 = 0, count = particles.count; p < count; p++) {
    if (!(particles.inverseMass[p] > 0)) continue;
    const piece = pieceOf(body, p);
    addVelocity(body, p, cross(piece.angularVelocity, sub(particles.position[p], piece.center)));
  }
}
