/**
 * A heuristic that damps a soft body's last, faint wobble. Viscosity hardly touches the slowest sway of a large or
 * slender body, which would keep it awake for minutes.
 */
import { inPiece, pieceOf } from '../cook/pieces';
import { fitRigidMotion } from '../integrate/rigid-motion';
import { BodyRecord } from '../layout/body';
import { Piece } from '../layout/topology';
import { add, addProduct, cross, dot, mul, normalize, scale, splat, sub, zero } from '../math/vector';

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
  const pieces = body.topology.pieces;
  for (let i: u32 = 0; i < body.topology.pieceCount; i++)
    pieces[i].mass = pieces[i].now = pieces[i].earlier = 0;
  const rate = splat(1 / body.params.tick);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (!inPiece(body, p)) continue;
    const piece = pieceOf(body, p);
    const mean = mul(sub(body.particles.position[p], body.particles.start[p]), rate);
    piece.mass += body.particles.mass[p];
    piece.now += body.particles.mass[p] * dot(body.particles.velocity[p], body.particles.velocity[p]);
    piece.earlier += body.particles.mass[p] * dot(mean, mean);
  }
  for (let i: u32 = 0; i < body.topology.pieceCount; i++) if (isSettling(pieces[i])) return true;
  return false;
}

/**
 * Damps a slow piece's roll while it is slowing anyway, and each velocity's difference from its rigid motion (Müller et
 * al. 2007). A slide, a flight or a swing goes on as it should.
 */
export function dampSettling(body: BodyRecord): void {
  if (!weighMotion(body)) return;
  fitRigidMotion(body);
  const kept = splat(1 / (1 + SETTLING_DAMPING * body.params.tick));
  const lostRoll = (ROLLING_DAMPING * body.params.tick) / (1 + ROLLING_DAMPING * body.params.tick);
  const down = normalize(body.params.gravity);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (!(body.particles.inverseMass[p] > 0)) continue;
    const piece = pieceOf(body, p);
    if (!isSettling(piece)) continue;
    const angularVelocity = piece.angularVelocity;
    const roll = piece.pinned ? zero() : sub(angularVelocity, scale(down, dot(angularVelocity, down)));
    const arm = sub(body.particles.position[p], piece.center);
    const wobble = sub(body.particles.velocity[p], add(piece.velocity, cross(angularVelocity, arm)));
    const damped = addProduct(
      add(piece.velocity, cross(sub(angularVelocity, scale(roll, lostRoll)), arm)),
      wobble,
      kept,
    );
    body.particles.velocity[p] = piece.now < FAINT_SPEED * FAINT_SPEED * piece.mass ? zero() : damped;
  }
}
