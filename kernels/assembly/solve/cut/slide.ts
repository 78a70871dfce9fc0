/**
 * Slides the particles along a cut onto it, so that an edge in cloth or a face in a solid is no staircase (node snapping: Nienhuys and van
 * der Stappen 2001). They move through the material: their places at rest change with their positions.
 */
import { Touch } from '../../../../components/enums';
import {
  ON_CUT_FRACTION,
  SNAP_KEPT_AREA,
  SNAP_LENGTH_COST,
  SNAP_MAX_AREA_CHANGE,
  SNAP_MAX_STRAY,
  SNAP_MAX_VOLUME_CHANGE,
  SNAP_MIN_AREA,
  SNAP_VOLUME_COST,
} from '../../../tolerances/tearing';
import { isSolid } from '../../layout/body';
import { CutRecord, edgeOf } from '../../layout/cut';
import { pop, push } from '../../math/queue';
import { addProduct, cross, dot, length, mix, normalize, splat, sub, vector } from '../../math/vector';
import { List, Rows, skip } from '../../memory';
import { cornerBit, cornerOf, CrackRecord, gatherStar, listOf } from '../tear/crack';

/** A cell round the particle that is sliding. Sizes are those of `sizeOf`. */
@unmanaged
class Wedge {
  /** The places at rest of its corners. */
  a: v128;
  b: v128;
  c: v128;
  d: v128;
  /** Its size now, and with the particle at the place that is being tried. */
  now: v128;
  tried: v128;
  /** The direction and the length of the size that it was made with. */
  normal: v128;
  made: f32;
  /** The fraction of its spare size that this particle may take. */
  allowance: f32;
  cell: u32;
  /** The corner that is the particle. */
  own: u32;
}

@unmanaged
class Slide {
  /** The cheapest move so far: the new place at rest, its cost, and the size that it adds. */
  place: v128;
  cost: f32;
  gain: f32;
  cut: CutRecord;
  crack: CrackRecord;
  wedges: Rows<Wedge>;
  /** The sum of the wedges' sizes. */
  size: f32;
  /** For each particle: whether it has had its turn, and the last particle that tried the edge to it, counted from 1. */
  isOnCut: List<bool>;
  triedBy: List<u32>;
}

/** Twice a triangle's area, along its normal, or six times a tetrahedron's volume, along x. */
// @inline
function sizeOf(cut: CutRecord, wedge: Wedge): v128 {
  const area = cross(sub(wedge.b, wedge.a), sub(wedge.c, wedge.a));
  return cut.corners === 3 ? area : vector(dot(area, sub(wedge.d, wedge.a)), 0, 0);
}

/** The size of a wedge if one corner were at this place. */
function sizeWith(cut: CutRecord, wedge: Wedge, corner: u32, place: v128): v128 {
  const places = changetype<List<v128>>(wedge);
  const kept = places[corner];
  places[corner] = place;
  const size = sizeOf(cut, wedge);
  places[corner] = kept;
  return size;
}

/** Whether a cell's corner has slid since the stroke met the body. */
function hasSlid(cut: CutRecord, crack: CrackRecord, cell: u32, k: u32): bool {
  const then = cut.rest[cut.cells[cut.corners * cell + k]];
  return v128.any_true(f32x4.ne(cut.restNow[cornerOf(crack.body, cell, k)], then));
}

/** Fills the wedges from the particle's star. Returns false if it has slid already. */
function measureWedges(slide: Slide, particle: u32): bool {
  const cut = slide.cut;
  const crack = slide.crack;
  gatherStar(crack, particle);
  slide.size = 0;
  for (let i: u32 = 0; i < crack.starSize; i++) {
    const wedge = slide.wedges[i];
    const places = changetype<List<v128>>(wedge);
    const cell = (wedge.cell = crack.star[i]);
    const own = (wedge.own = ctz(cornerBit(crack.body, cell, particle)));
    if (hasSlid(cut, crack, cell, own)) return false;
    for (let k: u32 = 0; k < cut.corners; k++)
      places[k] = cut.restAsMade[crack.source[cornerOf(crack.body, cell, k)]];
    const made = sizeWith(cut, wedge, own, places[own]);
    wedge.made = length(made);
    wedge.normal = normalize(made);
    for (let k: u32 = 0; k < cut.corners; k++) places[k] = cut.restNow[cornerOf(crack.body, cell, k)];
    slide.size += length((wedge.now = sizeWith(cut, wedge, own, places[own])));
    // The cut may pass through all of a triangle's corners. Of two on its own side, the first leaves the second its half.
    const row = cut.rows[cut.rowOf[cell]];
    let waiting: u32 = row.ahead && cut.corners === 3 ? ~row.foreseen & 7 : 0;
    for (let k: u32 = 0; waiting >> k; k++) if (hasSlid(cut, crack, cell, k)) waiting &= ~(1 << k);
    wedge.allowance = popcnt(waiting) === 2 && (waiting >> own) & 1 ? 0.5 : 1;
  }
  return true;
}

/** Moves the particle towards a place at rest as far as its wedges allow, and keeps that move if it is the cheapest. */
function tryTarget(slide: Slide, target: v128): void {
  const count = slide.crack.starSize;
  const solid = isSolid(slide.crack.body);
  const from = slide.cut.restNow[slide.crack.current];
  const edge = solid ? slide.crack.body.contact.spacing : sqrt<f32>(slide.size / f32(count));
  const cells = length(sub(target, from)) / edge;
  if (SNAP_LENGTH_COST * cells >= slide.cost) return;
  let reach: f32 = 1;
  for (let i: u32 = 0; i < count; i++) {
    const wedge = slide.wedges[i];
    const now = dot(wedge.now, wedge.normal);
    const lost = now - dot((wedge.tried = sizeWith(slide.cut, wedge, wedge.own, target)), wedge.normal);
    if (!(lost > 0)) continue;
    const least = (wedge.allowance * (now - SNAP_MIN_AREA * wedge.made)) / lost;
    const kept = (wedge.allowance * (now - SNAP_KEPT_AREA * wedge.made)) / lost;
    if (least < reach) reach = least;
    // A sliver in a solid joins a larger cell, and does no harm.
    if (!solid) reach = min(reach, max<f32>(kept, 1 - SNAP_MAX_STRAY / cells));
  }
  let cost: f32 = 1 - reach + SNAP_LENGTH_COST * cells;
  if (!(reach > ON_CUT_FRACTION && cost < slide.cost)) return;
  let gain: f32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const wedge = slide.wedges[i];
    gain += length(mix(wedge.now, wedge.tried, reach)) - length(wedge.now);
  }
  if (abs(gain) > (solid ? SNAP_MAX_VOLUME_CHANGE : SNAP_MAX_AREA_CHANGE) * slide.size) return;
  if (solid) cost += (SNAP_VOLUME_COST * abs(gain)) / slide.size;
  if (!(cost < slide.cost)) return;
  slide.place = mix(from, target, reach);
  slide.cost = cost;
  slide.gain = gain;
}

/** Tries the places at rest where the particle's edges meet the cut. */
function tryEdges(slide: Slide, particle: u32): void {
  const cut = slide.cut;
  const anchor = cut.anchors[particle];
  for (let i: u32 = 0; i < slide.crack.starSize; i++) {
    const wedge = slide.wedges[i];
    const row = cut.rows[cut.rowOf[wedge.cell]];
    const then = skip(cut.cells, cut.corners * wedge.cell);
    for (let k: u32 = 0; k < cut.corners; k++) {
      const other = cornerOf(slide.crack.body, wedge.cell, k);
      const edge = edgeOf(wedge.own, k);
      const isCrossed = (row.ahead >> edge) & 1;
      // A pin slides only along a row of pins.
      if (slide.triedBy[other] === particle + 1 || (anchor && cut.anchors[other] !== anchor)) continue;
      if (!isCrossed && !slide.isOnCut[other]) continue;
      slide.triedBy[other] = particle + 1;
      tryTarget(
        slide,
        isCrossed
          ? mix(cut.rest[then[edge >> 2]], cut.rest[then[edge & 3]], row.aheadAt[edge])
          : cut.restNow[other],
      );
    }
  }
}

/** The barycentric weight of a wedge's corner at the new place. */
function weightOf(slide: Slide, wedge: Wedge, corner: u32): f32 {
  return dot(sizeWith(slide.cut, wedge, corner, slide.place), wedge.now) / dot(wedge.now, wedge.now);
}

/** Gives the particle the value that some vectors have at its new place, in this wedge. */
function interpolate(slide: Slide, wedge: Wedge, vectors: List<v128>): void {
  const own = vectors[slide.crack.current];
  let value = own;
  for (let k: u32 = 0; k < slide.cut.corners; k++) {
    const offset = sub(vectors[cornerOf(slide.crack.body, wedge.cell, k)], own);
    value = addProduct(value, offset, splat(weightOf(slide, wedge, k)));
  }
  vectors[slide.crack.current] = value;
}

/** Gives the particle its new place at rest, and the motion of the material in the wedge that this place is deepest in. */
function move(slide: Slide, particle: u32): void {
  let home = slide.wedges[0];
  let deepest = -f32.MAX_VALUE;
  for (let i: u32 = 0; i < slide.crack.starSize; i++) {
    for (let k: u32 = 0; k < slide.cut.corners; k++)
      slide.crack.touched[cornerOf(slide.crack.body, slide.wedges[i].cell, k)] |= u8(Touch.reshaped);
    let depth = f32.MAX_VALUE;
    for (let k: u32 = 0; k < slide.cut.corners && depth >= deepest; k++)
      depth = min(depth, weightOf(slide, slide.wedges[i], k));
    if (!(depth >= deepest)) continue;
    deepest = depth;
    home = slide.wedges[i];
  }
  const particles = slide.crack.body.particles;
  interpolate(slide, home, particles.position);
  interpolate(slide, home, particles.velocity);
  interpolate(slide, home, particles.start);
  slide.cut.restNow[particle] = slide.place;
  slide.crack.touched[particle] |= u8(Touch.slid);
  slide.crack.isReshaped = true;
  slide.cut.sizeGain += slide.gain;
}

/** Queues the particles to slide, nearest first. `distances` gets the least fraction of an edge from each to the cut. */
function queueParticles(cut: CutRecord, crack: CrackRecord, distances: List<f32>): List<u64> {
  const body = crack.body;
  const isDue = listOf<bool>(crack, body.particles.count);
  const due = listOf<u32>(crack, 4 * cut.lastRow);
  const queue = listOf<u64>(crack, 4 * cut.lastRow + 2);
  let count: u32 = 0;
  distances.fillBytes(0x7f, body.particles.count);
  for (let r: u32 = 1; r <= cut.lastRow; r++) {
    const row = cut.rows[r];
    for (let edges = row.ahead; edges; edges &= edges - 1) {
      const edge = ctz(edges);
      for (let end: u32 = 0; end < 2; end++) {
        const k = (end ? edge : edge >> 2) & 3;
        if (!(row.foreseen & (1 << k))) continue;
        const p = cornerOf(body, row.cell, k);
        distances[p] = min(distances[p], abs(f32(end) - row.aheadAt[edge]));
        if (!row.isPassed || isDue[p]) continue;
        isDue[(due[count++] = p)] = true;
      }
    }
  }
  // A nearer neighbour goes first, even if the blade has yet to reach it.
  for (let i: u32 = 0, passed = count; i < count; i++) {
    const p = due[i];
    push(queue, distances[p], p);
    for (let s = crack.starStarts[p]; i < passed && s < crack.starStarts[p + 1]; s++) {
      for (let k: u32 = 0; k < cut.corners; k++) {
        const other = cornerOf(body, crack.stars[s], k);
        if (!isDue[other] && distances[other] < distances[p]) isDue[(due[count++] = other)] = true;
      }
    }
  }
  return queue;
}

/** After `markCells`, and before the split. */
export function slideOntoCut(cut: CutRecord, crack: CrackRecord): void {
  const count = crack.body.particles.count;
  const slide = changetype<Slide>(listOf<u8>(crack, offsetof<Slide>()));
  slide.cut = cut;
  slide.crack = crack;
  slide.wedges = changetype<Rows<Wedge>>(listOf<u8>(crack, crack.widestStar * offsetof<Wedge>()));
  slide.isOnCut = listOf<bool>(crack, count);
  slide.triedBy = listOf<u32>(crack, count);
  const distances = listOf<f32>(crack, count);
  for (const queue = queueParticles(cut, crack, distances); queue[0] > 0;) {
    const particle = pop(queue);
    slide.cost = f32.MAX_VALUE;
    if (distances[particle] > ON_CUT_FRACTION && measureWedges(slide, particle)) tryEdges(slide, particle);
    slide.isOnCut[particle] = true;
    if (slide.cost < f32.MAX_VALUE) move(slide, particle);
  }
}
