/** Finds a body's connected pieces. */
import { BodyRecord } from '../layout/body';
import { CookedTopology } from '../layout/cooked-topology';
import { Piece } from '../layout/topology';
import { rootOf } from '../math/union-find';
import { NONE, reserveList } from '../memory';

/** Union-find in which a parent always comes before its child, so one pass can then number the pieces in place. */
export function cookPieces(body: BodyRecord, cooked: CookedTopology): void {
  const piece = (cooked.piece = reserveList(cooked, cooked.piece, body.particles.count));
  const cells = body.topology.cells;
  const corners = body.topology.corners;
  const count = corners * body.topology.cellCount;
  piece.fillBytes(0xff, body.particles.count);
  for (let i: u32 = 0; i < count; i++) piece[cells[i]] = cells[i];
  for (let i: u32 = 0; i < count; i += corners) {
    let root = rootOf(piece, piece[cells[i]]);
    for (let k: u32 = 1; k < corners; k++) {
      if (piece[cells[i + k]] === root) continue;
      const other = rootOf(piece, cells[i + k]);
      piece[max<u32>(root, other)] = min<u32>(root, other);
      root = min<u32>(root, other);
    }
  }
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (piece[p] !== NONE) piece[p] = piece[p] === p ? cooked.pieceCount++ : piece[piece[p]];
  }
}

/** Whether a particle is in any piece. */
// @inline
export function inPiece(body: BodyRecord, particle: u32): bool {
  return body.topology.piece[particle] !== NONE;
}

// @inline
export function pieceOf(body: BodyRecord, particle: u32): Piece {
  return body.topology.pieces[body.topology.piece[particle]];
}
