/**
 * Real cloth loses energy in its threads as a load works it. Light particles cannot, so a pinned body takes that loss
 * from whatever it carries, and passes it straight to its pins.
 */
import { pinVelocity } from './collide/survey';
import { BodyRecord, IslandRecord } from './records';
import { fitRigidMotion, Piece, pieceOf } from './rigid';
import { Candidate, isSolid, Link } from './self-collide/records';
import { add, addProduct, capped, cross, dot, length, scale, splat, sub, TINY, zero } from './vector';

/** What rests in a pinned body loses its motion at this rate, in 1/s, but to no more than this share of the contact force. */
export const SETTLING_RATE: f32 = 6;
export const SETTLING_SHARE: f32 = 0.25;
/** Rolling resistance, as a share of the load. */
export const ROLLING: f32 = 0.05;
/** A ball's moment of inertia is 0.4 M r², and its RMS radius √0.6 r. This is 0.4 r over that radius. */
const ROLLING_INERTIA: f32 = 0.52;

/** Notes that a link's first body was given `push` in a contact, in kg·m, and its second the opposite. */
export function noteLoad(link: Link, row: Candidate, push: v128): void {
  const isFirst = isSolid(link.first);
  const solid = isFirst ? link.first : link.second;
  const piece = pieceOf(solid, isFirst ? row.a : row.c);
  piece.received = isFirst ? add(piece.received, push) : sub(piece.received, push);
  piece.carrier = isFirst ? link.second : link.first;
  solid.contact.cradled = true;
}

/** Replaces a piece's `drift` and `spin` with the changes in them that damp its bounce and its roll. */
function findLoss(solid: BodyRecord, piece: Piece): void {
  const gained = scale(piece.received, 1 / (solid.step * piece.weight * f32(solid.totalMass)));
  const load = length(gained);
  piece.received = zero();
  if (piece.pinned || !(load > 0 && isFinite(load))) {
    piece.drift = piece.spin = zero();
    return;
  }
  const normal = scale(gained, 1 / load);
  const bounce = dot(sub(piece.drift, pinVelocity(piece.carrier)), normal);
  piece.drift = capped(
    scale(normal, -bounce * min<f32>(1, SETTLING_RATE * solid.tick)),
    SETTLING_SHARE * load,
  );
  const roll = addProduct(piece.spin, normal, splat(-dot(piece.spin, normal)));
  piece.spin = capped(scale(roll, -1), (ROLLING * load) / (ROLLING_INERTIA * piece.gyration + TINY));
}

/** After an island's last substep, damps the loose pieces of solid that pinned cloth has carried. */
export function cradleSolids(island: IslandRecord, substep: u32): void {
  if (substep + 1 < island.substeps) return;
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const solid = island.bodies[i];
    if (!solid.contact.cradled) continue;
    solid.contact.cradled = false;
    fitRigidMotion(solid);
    for (let k: u32 = 0; k < solid.contact.pieceCount; k++) findLoss(solid, solid.contact.pieces[k]);
    for (let p: u32 = 0; p < solid.particleCount; p++) {
      if (!(solid.inverseMass[p] > 0)) continue;
      const piece = pieceOf(solid, p);
      const loss = add(piece.drift, cross(piece.spin, sub(solid.position[p], piece.center)));
      solid.velocity[p] = add(solid.velocity[p], loss);
    }
  }
}
