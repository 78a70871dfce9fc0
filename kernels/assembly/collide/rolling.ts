/** Rolling resistance: what rolls on something is braked by a torque of at most c × load × radius. */
import { RIGID_ROLLING_RESISTANCE, SOFT_ROLLING_RESISTANCE } from '../../tolerances/collide';
import { inPiece, pieceOf } from '../cook/pieces';
import { addVelocity } from '../integrate/body-motion';
import { fitRigidMotion } from '../integrate/rigid-motion';
import { BodyRecord } from '../layout/body';
import { addProduct, capped, cross, length, scale, splat, sub, TINY, zero } from '../math/vector';

/** A ball's radius over the root mean square distance of its mass from its centre. */
const RADIUS_PER_GYRATION: f32 = 1.29;

/** The greatest angular impulse that resists rolling, given the contact impulse over the same time. */
export function rollingLimit(load: f32, radius: f32, soft: bool): f32 {
  return (soft ? SOFT_ROLLING_RESISTANCE : RIGID_ROLLING_RESISTANCE) * load * radius;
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
    // Everything is per kg. The moment of inertia is a sphere's: 2/3 of the mean squared distance from the centre.
    const load =
      (length(piece.contactVelocity) * f32(substeps)) /
      (body.params.step * piece.weight * f32(particles.totalMass));
    const momentOfInertia: f32 = (2 * piece.gyration * piece.gyration) / 3 + TINY;
    const brake = capped(
      scale(piece.angularVelocity, -momentOfInertia),
      rollingLimit(load, RADIUS_PER_GYRATION * piece.gyration, true),
    );
    piece.angularVelocity = piece.pinned ? zero() : scale(brake, 1 / momentOfInertia);
  }
  for (let p: u32 = 0, count = particles.count; p < count; p++) {
    if (!(particles.inverseMass[p] > 0)) continue;
    const piece = pieceOf(body, p);
    addVelocity(body, p, cross(piece.angularVelocity, sub(particles.position[p], piece.center)));
  }
}
