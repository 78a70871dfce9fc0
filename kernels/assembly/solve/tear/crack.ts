/**
 * One round of splitting in one body. The kernels give cells new corners in place, and list here the particles and
 * springs that the systems must then add and remove. Cells keep their order, so no mass or surface is lost.
 */
import { cornersIn, invert } from '../../cook/adjacency';
import { BodyRecord, isSolid } from '../../layout/body';
import { List, reserveList, Rows, scratch, skip } from '../../memory';

/** A new spring along a crack: the copy for the side that has lost the old spring. */
@unmanaged
export class SeamRecord {
  a: u32;
  b: u32;
  family: u32;
  weight: f32;
}

/** Freeing it frees its lists. */
@unmanaged
export class CrackRecord {
  /** Where the first split was, from the body's origin. */
  point: v128;
  /** For each new particle, the old one that it is a copy of. New particles follow the body's last. */
  copyCount: u32;
  originals: List<u32>;
  seamCount: u32;
  seams: Rows<SeamRecord>;
  /** The entities of the springs that spanned the crack. They have left the body's list. */
  brokenCount: u32;
  broken: List<u32>;
  /** The entities of the springs that have a new rest length, since an end has slid. */
  stretchedCount: u32;
  stretched: List<u32>;

  body: BodyRecord;
  /** The most copies that may be made. */
  maxCopies: u32;
  seamCapacity: u32;
  /** Each old particle's particle in the untorn mesh. */
  source: List<u32>;
  /** Old particle p was in the cells `stars[starStarts[p]]` up to `stars[starStarts[p + 1]]`. */
  starStarts: List<u32>;
  stars: List<u32>;
  /** For each old particle: its bits of `Touch`. Whether any particle has slid. */
  touched: List<u8>;
  isReshaped: bool;
  /** For each cell, a `CutMark`. */
  marks: List<u8>;
  /** For each cell of a solid: see `partOf`. 0 until it is needed. */
  parts: List<f32>;
  /** The most cells round any particle. */
  widestStar: u32;
  current: u32;
  /** The cells round the current particle, and the group that each is in. */
  starSize: u32;
  star: List<u32>;
  groups: List<u32>;
  /** Room for two lists of any star's cells. */
  pending: List<u32>;
}

// @inline
export function listOf<T>(crack: CrackRecord, count: u32): List<T> {
  return reserveList(crack, changetype<List<T>>(0), count);
}

/** `source` is the particles' column, and `maxCopies` the most particles that may be added. The caller frees the result. */
export function beginCrack(body: BodyRecord, source: List<u32>, maxCopies: u32): CrackRecord {
  const crack = changetype<CrackRecord>(scratch<u8>(offsetof<CrackRecord>()));
  crack.body = body;
  crack.source = source;
  crack.maxCopies = maxCopies;
  crack.touched = listOf<u8>(crack, body.particles.count);
  crack.marks = listOf<u8>(crack, body.topology.cellCount);
  if (!isSolid(body)) {
    crack.starStarts = body.surface.fanStarts;
    crack.stars = body.surface.fans;
  } else {
    crack.starStarts = listOf<u32>(crack, body.particles.count + 2);
    crack.stars = listOf<u32>(crack, 4 * body.topology.cellCount);
    invert(
      body.topology.cells,
      body.topology.cellCount,
      4,
      body.particles.count,
      crack.starStarts,
      crack.stars,
    );
  }
  let widest: u32 = 0;
  for (let p: u32 = 0; p < body.particles.count; p++)
    widest = max(widest, crack.starStarts[p + 1] - crack.starStarts[p]);
  crack.widestStar = widest;
  crack.star = listOf<u32>(crack, widest);
  crack.groups = listOf<u32>(crack, widest);
  crack.pending = listOf<u32>(crack, 2 * widest);
  return crack;
}

/** The old particle that this one is, or is a copy of. Only old ones have a position yet. */
// @inline
export function originalOf(crack: CrackRecord, particle: u32): u32 {
  const count = crack.body.particles.count;
  return particle < count ? particle : crack.originals[particle - count];
}

// @inline
export function cornerOf(body: BodyRecord, cell: u32, k: u32): u32 {
  return body.topology.cells[cell * body.topology.corners + k];
}

/** The bit of the corner of a cell that is this particle, or 0. */
// @inline
export function cornerBit(body: BodyRecord, cell: u32, particle: u32): u32 {
  const corners = body.topology.corners;
  return cornersIn(body.topology.cells, cell * corners, particle) & ((1 << corners) - 1);
}

// @inline
export function hasCorner(body: BodyRecord, cell: u32, particle: u32): bool {
  return cornerBit(body, cell, particle) !== 0;
}

/** Whether two cells share an edge, in cloth, or a face, in a solid. */
export function areJoined(body: BodyRecord, first: u32, second: u32): bool {
  const stride = body.topology.corners;
  const own = skip(body.topology.cells, stride * first);
  const cells = body.topology.cells;
  // With 2, 3 or 4 corners, these four take in all.
  const shared =
    cornersIn(cells, stride * second, own[0]) |
    cornersIn(cells, stride * second, own[1]) |
    cornersIn(cells, stride * second, own[stride - 2]) |
    cornersIn(cells, stride * second, own[stride - 1]);
  return popcnt(shared & ((1 << stride) - 1)) + 1 >= stride;
}

/** Makes a particle the current one: lists its star, the cells that have it as a corner. */
export function gatherStar(crack: CrackRecord, particle: u32): void {
  const original = originalOf(crack, particle);
  crack.current = particle;
  crack.starSize = 0;
  for (let i = crack.starStarts[original]; i < crack.starStarts[original + 1]; i++) {
    if (hasCorner(crack.body, crack.stars[i], particle)) crack.star[crack.starSize++] = crack.stars[i];
  }
}
