/**
 * A solid's masses at unit density. The cells share them out so as to vibrate slowly, and a tear or a cut makes other cells.
 * Each piece then gets the mass and the centre of mass of its tetrahedra, so that no tear changes either, or does work
 * against gravity.
 */
import { CENTER_TOLERANCE, MAX_CENTERING } from '../../../tolerances/solids';
import { BodyRecord } from '../../layout/body';
import {
  add,
  addProduct,
  clamp,
  cross,
  dot,
  lane0,
  lane1,
  lane2,
  scale,
  sixVolumes,
  splat,
  sub,
  TINY,
  transform,
  xyz,
  zero,
} from '../../math/vector';
import { free, List, NONE, scratch, skip } from '../../memory';
import { densityScale } from '../../solve/material';

/** A piece's sums, with r from its true centre: the three columns of S = Σ m r rᵀ, and d = Σ m r. */
const MOMENTS: u32 = 4;

/** The a for which masses of m (1 + a · r) have no moment: S a = −d. */
function slopeOf(moments: List<v128>, mass: f32): v128 {
  const inverse: f32 = 1 / (lane0(moments[0]) + lane1(moments[1]) + lane2(moments[2]) + f32.MIN_NORMAL_VALUE);
  const x = scale(moments[0], inverse);
  const y = scale(moments[1], inverse);
  const z = scale(moments[2], inverse);
  const moment = moments[3];
  if (dot(scale(moment, inverse), scale(moment, 1 / mass)) < CENTER_TOLERANCE * CENTER_TOLERANCE)
    return zero();
  const product = transform(cross(y, z), cross(z, x), cross(x, y), scale(moment, -inverse));
  return scale(product, 1 / max(dot(x, cross(y, z)), TINY));
}

/** Moves each piece's centre of mass to the one given, by the least change of its masses. That change is linear in place. */
function centerPieces(body: BodyRecord, centers: List<v128>, wanted: List<f64>): void {
  const mass = body.particles.mass;
  const rest = body.particles.rest;
  const piece = body.topology.piece;
  const moments = scratch<v128>(MOMENTS * body.topology.pieceCount);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (piece[p] === NONE) continue;
    const sums = skip(moments, MOMENTS * piece[p]);
    const offset = xyz(sub(rest[p], centers[piece[p]]));
    const moment = scale(offset, mass[p]);
    sums[0] = addProduct(sums[0], moment, splat(lane0(offset)));
    sums[1] = addProduct(sums[1], moment, splat(lane1(offset)));
    sums[2] = addProduct(sums[2], moment, splat(lane2(offset)));
    sums[3] = add(sums[3], moment);
  }
  for (let i: u32 = 0; i < body.topology.pieceCount; i++)
    moments[MOMENTS * i] = slopeOf(skip(moments, MOMENTS * i), f32(wanted[i]));
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (piece[p] === NONE) continue;
    const change = dot(moments[MOMENTS * piece[p]], xyz(sub(rest[p], centers[piece[p]])));
    if (isFinite(change)) mass[p] *= 1 + clamp(change, -MAX_CENTERING, MAX_CENTERING);
  }
  free(moments);
}

/** `volumes` are the particles' shares of the cells. */
export function shareMasses(body: BodyRecord, volumes: List<f32>): void {
  const mass = body.particles.mass;
  const rest = body.particles.rest;
  const cells = body.topology.cells;
  const piece = body.topology.piece;
  const wanted = scratch<f64>(body.topology.pieceCount);
  const shared = scratch<f64>(body.topology.pieceCount);
  const centers = scratch<v128>(body.topology.pieceCount);
  for (let i: u32 = 0; i < 4 * body.topology.cellCount; i += 4) {
    const size = abs(sixVolumes(rest[cells[i]], rest[cells[i + 1]], rest[cells[i + 2]], rest[cells[i + 3]]));
    const own = piece[cells[i]];
    let scales: f32 = 0;
    let moment = zero();
    for (let k = i; k < i + 4; k++) {
      const density = densityScale(body, cells[k]);
      scales += density;
      moment = addProduct(moment, sub(rest[cells[k]], centers[own]), splat(density));
    }
    wanted[own] += (size * scales) / 24;
    // A running mean, which keeps its digits far from the origin.
    if (wanted[own] > 0) centers[own] = addProduct(centers[own], moment, splat(f32(size / 24 / wanted[own])));
  }
  for (let p: u32 = 0; p < body.particles.count; p++) mass[p] = volumes[p] * densityScale(body, p);
  centerPieces(body, centers, wanted);
  for (let p: u32 = 0; p < body.particles.count; p++) if (piece[p] !== NONE) shared[piece[p]] += mass[p];
  for (let p: u32 = 0; p < body.particles.count; p++)
    if (piece[p] !== NONE) mass[p] *= f32(wanted[piece[p]] / shared[piece[p]]);
  free(centers);
  free(shared);
  free(wanted);
}
