/**
 * Real cloth loses energy in its threads as a load works it. Light particles cannot, so a pinned body takes that loss
 * from whatever it carries, and passes it straight to its pins.
 */
import { pieceOf } from '../cook/pieces';
import { pinVelocity } from '../integrate/body-motion';
import { fitRigidMotion } from '../integrate/rigid-motion';
import { BodyRecord, isSolid } from '../layout/body';
import { ContactPair } from '../layout/contact-pair';
import { IslandRecord } from '../layout/island';
import { Candidate } from '../layout/search';
import { Piece } from '../layout/topology';
import { add, addProduct, capped, cross, dot, length, scale, splat, sub, TINY, zero } from '../math/vector';

/**
 * What rests in a pinned body loses its motion at this rate, in 1/s, but to no more than this share of the contact
 * force.
 */
export const SETTLING_RATE: f32 = 6;
export const SETTLING_SHARE: f32 = 0.25;
/** Rolling resistance, as a share of the load. */
export const ROLLING: f32 = 0.05;
/** A ball's moment of inertia is 0.4 M r², and its RMS radius √0.6 r. This is 0.4 r over that radius. */
const ROLLING_INERTIA: f32 = 0.52;

/** Records that a pair's first body was given `push` in a contact, in kg·m, and its second the opposite. */
export function recordLoad(pair: ContactPair, row: Candidate, push: v128): void {
  const isFirst = isSolid(pair.first);
  const solid = isFirst ? pair.first : pair.second;
  const piece = pieceOf(solid, isFirst ? row.a : row.c);
  piece.received = isFirst ? add(piece.received, push) : sub(piece.received, push);
  piece.carrier = changetype<usize>(isFirst ? pair.second : pair.first);
  solid.contact.carried = true;
}

/** Replaces a piece's `velocity` and `angularVelocity` with the changes in them that damp its bounce and its roll. */
function findLoss(solid: BodyRecord, piece: Piece): void {
  const gained = scale(
    piece.received,
    1 / (solid.params.step * piece.weight * f32(solid.particles.totalMass)),
  );
  const load = length(gained);
  piece.received = zero();
  if (piece.pinned || !(load > 0 && isFinite(load))) {
    piece.velocity = piece.angularVelocity = zero();
    return;
  }
  const normal = scale(gained, 1 / load);
  const bounce = dot(sub(piece.velocity, pinVelocity(changetype<BodyRecord>(piece.carrier))), normal);
  piece.velocity = capped(
    scale(normal, -bounce * min<f32>(1, SETTLING_RATE * solid.params.tick)),
    SETTLING_SHARE * load,
  );
  const roll = addProduct(piece.angularVelocity, normal, splat(-dot(piece.angularVelocity, normal)));
  piece.angularVelocity = capped(
    scale(roll, -1),
    (ROLLING * load) / (ROLLING_INERTIA * piece.gyration + TINY),
  );
}

/** After an island's last substep, damps the loose pieces of solid that pinned cloth has carried. */
export function dampCarriedSolids(island: IslandRecord, substep: u32): void {
  if (substep + 1 < island.substeps) return;
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const solid = island.bodies[i];
    if (!solid.contact.carried) continue;
    solid.contact.carried = false;
    fitRigidMotion(solid);
    for (let k: u32 = 0; k < solid.topology.pieceCount; k++) findLoss(solid, solid.topology.pieces[k]);
    for (let p: u32 = 0; p < solid.particles.count; p++) {
      if (!(solid.particles.inverseMass[p] > 0)) continue;
      const piece = pieceOf(solid, p);
      const loss = add(
        piece.velocity,
        cross(piece.angularVelocity, sub(solid.particles.position[p], piece.center)),
      );
      solid.particles.velocity[p] = add(solid.particles.velocity[p], loss);
    }
  }
}
