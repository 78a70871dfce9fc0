/**
 * Stills a soft body's last, faint wobble. Viscosity hardly touches the slowest sway of a large or slender body, which
 * would keep it awake for minutes.
 */
import { BodyRecord } from './records';
import { fitRigidMotion, inPiece, Piece, pieceOf } from './rigid';
import { add, addProduct, cross, dot, mul, normalize, scale, splat, sub, zero } from './vector';

/** A piece is settling while its root mean square speed is under this, in m/s. */
const SETTLING_SPEED: f32 = 0.25;
/** In 1/s. It acts for half of each swing, and only on the part of it that is a change of shape. */
const SETTLING_DAMPING: f32 = 20;
/** In 1/s. It stands in for rolling resistance, without which a ball rocks on its facets for a minute. */
const ROLLING_DAMPING: f32 = 8;
/** Under this, in m/s, what is left is mostly rounding, and is stopped outright. */
const FAINT_SPEED: f32 = 0.004;

/** Whether a piece is slow, and slowing. */
// @inline
function isSettling(piece: Piece): bool {
  return piece.now < SETTLING_SPEED * SETTLING_SPEED * piece.mass && piece.now < piece.earlier;
}

/** Returns whether any piece is settling. */
function weighMotion(body: BodyRecord): bool {
  const pieces = body.contact.pieces;
  for (let i: u32 = 0; i < body.contact.pieceCount; i++)
    pieces[i].mass = pieces[i].now = pieces[i].earlier = 0;
  const rate = splat(1 / body.tick);
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (!inPiece(body, p)) continue;
    const piece = pieceOf(body, p);
    const mean = mul(sub(body.position[p], body.start[p]), rate);
    piece.mass += body.mass[p];
    piece.now += body.mass[p] * dot(body.velocity[p], body.velocity[p]);
    piece.earlier += body.mass[p] * dot(mean, mean);
  }
  for (let i: u32 = 0; i < body.contact.pieceCount; i++) if (isSettling(pieces[i])) return true;
  return false;
}

/**
 * Damps a slow piece's roll while it is slowing anyway, and each velocity's difference from its rigid motion (Müller et
 * al. 2007). A slide, a flight or a swing goes on as it should.
 */
export function settle(body: BodyRecord): void {
  if (!weighMotion(body)) return;
  fitRigidMotion(body);
  const kept = splat(1 / (1 + SETTLING_DAMPING * body.tick));
  const lostRoll = (ROLLING_DAMPING * body.tick) / (1 + ROLLING_DAMPING * body.tick);
  const down = normalize(body.gravity);
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (!(body.inverseMass[p] > 0)) continue;
    const piece = pieceOf(body, p);
    if (!isSettling(piece)) continue;
    const spin = piece.spin;
    const roll = piece.pinned ? zero() : sub(spin, scale(down, dot(spin, down)));
    const arm = sub(body.position[p], piece.center);
    const wobble = sub(body.velocity[p], add(piece.drift, cross(spin, arm)));
    const damped = addProduct(add(piece.drift, cross(sub(spin, scale(roll, lostRoll)), arm)), wobble, kept);
    body.velocity[p] = piece.now < FAINT_SPEED * FAINT_SPEED * piece.mass ? zero() : damped;
  }
}
