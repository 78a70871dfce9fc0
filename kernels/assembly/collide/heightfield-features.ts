/**
 * Keeps a height field's peaks and ridges from penetrating triangles. Its features are made as needed, and not stored.
 */
import { EDGE_GROWTH_FACTOR } from '../../tolerances/collide';
import { PairRecord } from '../layout/collider';
import { FeatureRecord } from '../layout/shape';
import { boxesApart } from '../math/box';
import {
  add,
  cross,
  dot,
  greater,
  lane0,
  lane1,
  lane2,
  length,
  lesser,
  mix,
  mul,
  normalize,
  scale,
  splat,
  sub,
  sum,
  sums,
  transform,
  vector,
  zero,
} from '../math/vector';
import { BLOCK, blockEnd } from './blocks';
import { canPenetrate, stopCreep } from './features';
import { localPosition } from './frame';
import { cellsInTile, cellsUnder, gridOf, levelOf, pointAt, tileAt } from './heightfield';
import { collideFeature, loadTriangle, pushPoint } from './triangle';

/** Whether a bend of this many radians can penetrate, if the next is a cell away. */
// @inline
function isSharp(pair: PairRecord, bend: f32): bool {
  return canPenetrate(pair, bend, bend * sum(pair.collider.heightfield.inverseSpacing));
}

/** Twice the signed area of a triangle seen from above. */
function planArea(a: v128, b: v128, c: v128): f32 {
  return lane1(cross(sub(b, a), sub(c, a)));
}

/**
 * Lifts the loaded triangle's point at `weights` if it is under the ground at `top`. Contact alone would leave a peak
 * through it that was there from the start.
 */
function lift(pair: PairRecord, top: v128, weights: v128): void {
  const depth = lane1(sub(top, transform(pair.local0, pair.local1, pair.local2, weights)));
  if (!(depth > 0)) return;
  pair.weights = weights;
  if (pushPoint(pair, peakAt(pair, top), vector(0, 1, 0), depth + pair.clearance)) loadTriangle(pair);
}

/** Lifts the loaded triangle where its edges pass under the edge from a to b. */
function liftOverEdge(pair: PairRecord, a: v128, b: v128): void {
  for (let k = 0; k < 3; k++) {
    const from = k === 0 ? pair.local0 : k === 1 ? pair.local1 : pair.local2;
    const to = k === 0 ? pair.local1 : k === 1 ? pair.local2 : pair.local0;
    const before = planArea(a, b, from);
    const turn = before - planArea(a, b, to);
    const t = before / turn;
    if (!(t > 0 && t < 1)) continue;
    const along = -planArea(from, to, a) / turn;
    const weights = k === 0 ? vector(1 - t, t, 0) : k === 1 ? vector(0, 1 - t, t) : vector(t, 0, 1 - t);
    if (along >= 0 && along <= 1) lift(pair, mix(a, b, along), weights);
  }
}

function peakAt(pair: PairRecord, point: v128): FeatureRecord {
  const feature = pair.body.collide.madeFeature[0];
  feature.a = feature.b = point;
  feature.inward0 = feature.inward1 = vector(0, -1, 0);
  feature.isCorner = 1;
  return feature;
}

/** Whether the loaded triangle stays clear above a plane through an edge: the one that is most nearly parallel to it. */
// @inline
function clearsEdge(pair: PairRecord, a: v128, along: v128): bool {
  const normal = cross(sub(pair.local1, pair.local0), sub(pair.local2, pair.local0));
  const across = cross(along, cross(normal, along));
  const up = lane1(across) < 0 ? f32x4.neg(across) : across;
  const ends = sums(
    mul(up, sub(pair.local0, a)),
    mul(up, sub(pair.local1, a)),
    mul(up, sub(pair.local2, a)),
    zero(),
  );
  const moves = sums(mul(up, pair.motion0), mul(up, pair.motion1), mul(up, pair.motion2), zero());
  return (
    (i32x4.bitmask(f32x4.gt(lesser(ends, sub(ends, moves)), splat(pair.clearance * length(up)))) & 7) === 7
  );
}

/** Tries the loaded triangle, which sweeps this box, against the edge from a to b. The wings are as a mesh's. */
function collideEdge(
  pair: PairRecord,
  lower: v128,
  upper: v128,
  a: v128,
  b: v128,
  left: v128,
  right: v128,
): void {
  if (boxesApart(lower, upper, lesser(a, b), greater(a, b))) return;
  const along = sub(b, a);
  const outward = cross(along, sub(left, a));
  // A flat or hollow edge cannot penetrate.
  if (!(dot(outward, sub(right, a)) < 0) || clearsEdge(pair, a, along)) return;
  const feature = pair.body.collide.madeFeature[0];
  feature.a = a;
  feature.b = b;
  feature.inward0 = normalize(cross(outward, along));
  feature.inward1 = normalize(cross(cross(along, sub(right, a)), along));
  feature.isCorner = 0;
  if (!isSharp(pair, length(add(feature.inward0, feature.inward1)))) return;
  collideFeature(pair, feature);
  // A triangle under the border may be leaving through the height field's side.
  if (planArea(a, b, left) * planArea(a, b, right) < 0) liftOverEdge(pair, a, b);
}

/** The same for point (i, j), the two edges that start there, and its cell's diagonal. */
function collideCell(pair: PairRecord, lower: v128, upper: v128, i: i32, j: i32): void {
  const field = pair.collider.heightfield;
  const least = gridOf(field, lower);
  const most = gridOf(field, upper);
  const crossesI = lane0(least) <= f32(i);
  const crossesJ = lane2(least) <= f32(j);
  const diagonal = f32(i + j + 1);
  const crossesDiagonal = lane0(least) + lane2(least) <= diagonal && diagonal <= lane0(most) + lane2(most);
  if (!(crossesI || crossesJ || crossesDiagonal)) return;
  const point = pointAt(field, i, j);
  const nextI = pointAt(field, i + 1, j);
  const nextJ = pointAt(field, i, j + 1);
  if (!boxesApart(lower, upper, point, point)) {
    collideFeature(pair, peakAt(pair, point));
    const areas = vector(
      planArea(point, pair.local1, pair.local2),
      planArea(pair.local0, point, pair.local2),
      planArea(pair.local0, pair.local1, point),
    );
    const weights = scale(areas, 1 / sum(areas));
    if (i % field.lastI && j % field.lastJ && lane0(weights) > 0 && lane1(weights) > 0 && lane2(weights) > 0)
      lift(pair, point, weights);
  }
  if (crossesJ && i < field.lastI)
    collideEdge(pair, lower, upper, nextI, point, nextJ, pointAt(field, i + 1, j - 1));
  if (crossesI && j < field.lastJ)
    collideEdge(pair, lower, upper, point, nextJ, nextI, pointAt(field, i - 1, j + 1));
  if (crossesDiagonal && i < field.lastI && j < field.lastJ)
    collideEdge(pair, lower, upper, nextJ, nextI, point, pointAt(field, i + 1, j + 1));
  if (crossesI && crossesJ && i % field.lastI === 0 && j % field.lastJ === 0) {
    // Two sides meet below this corner.
    const foot = f32x4.replace_lane(point, 1, min(lane1(point), lane1(lower)) - 1);
    const alongX = f32x4.replace_lane(point, 0, 0);
    const alongZ = f32x4.replace_lane(point, 2, 0);
    const turned = (i === 0) === (j === 0);
    collideEdge(pair, lower, upper, point, foot, turned ? alongZ : alongX, turned ? alongX : alongZ);
  }
}

/** Whether something in these cells could penetrate into the box. If `solving`, tries the loaded triangle against all that could. */
function visit(pair: PairRecord, lower: v128, upper: v128, cells: v128, level: i32, solving: bool): bool {
  const field = pair.collider.heightfield;
  const tiles = i32x4.shr_s(cells, level);
  for (let j = i32x4.extract_lane(tiles, 1); j <= i32x4.extract_lane(tiles, 3); j++) {
    for (let i = i32x4.extract_lane(tiles, 0); i <= i32x4.extract_lane(tiles, 2); i++) {
      const tile = tileAt(field, level, i, j);
      if (!(tile.top >= lane1(lower) && isSharp(pair, tile.bend))) continue;
      if (level > 0) {
        if (visit(pair, lower, upper, cellsInTile(cells, level, i, j), level - 1, solving)) return true;
      } else if (solving) collideCell(pair, lower, upper, i, j);
      else return true;
    }
  }
  return false;
}

function visitBox(pair: PairRecord, lower: v128, upper: v128, solving: bool): bool {
  if (boxesApart(lower, upper, pair.collider.lower, pair.collider.upper)) return false;
  const cells = cellsUnder(pair.collider.heightfield, lower, upper);
  return visit(pair, lower, upper, cells, levelOf(cells), solving);
}

/** A triangle can touch a feature only if its first corner is within an edge's length of it. */
// @inline
function blockIsClear(pair: PairRecord, first: u32): bool {
  const state = pair.body.collide;
  const lower = state.blocks[2 * (first / BLOCK)];
  const upper = state.blocks[2 * (first / BLOCK) + 1];
  const middle = localPosition(pair, scale(add(lower, upper), 0.5));
  const half = add(
    transform(
      f32x4.abs(pair.inverseX),
      f32x4.abs(pair.inverseY),
      f32x4.abs(pair.inverseZ),
      scale(sub(upper, lower), 0.5),
    ),
    splat(EDGE_GROWTH_FACTOR * state.longestEdge + pair.clearance + pair.sweep),
  );
  return !visitBox(pair, sub(middle, half), add(middle, half), false);
}

export function collideHeightfieldTriangles(pair: PairRecord): void {
  const body = pair.body;
  const surface = body.surface;
  const margin = splat(pair.clearance);
  for (let first: u32 = 0; first < body.particles.count; first += BLOCK) {
    if (blockIsClear(pair, first)) continue;
    for (let p = first, end = blockEnd(body, first); p < end; p++) {
      for (let fan = surface.fanStarts[p]; fan < surface.fanStarts[p + 1]; fan++) {
        const at = 3 * surface.fans[fan];
        if (surface.triangles[at] !== p) continue;
        pair.particles = i32x4(p, surface.triangles[at + 1], surface.triangles[at + 2], 0);
        loadTriangle(pair);
        let lower = splat(Infinity);
        let upper = splat(-Infinity);
        for (let corner = 0; corner < 3; corner++) {
          const end = corner === 0 ? pair.local0 : corner === 1 ? pair.local1 : pair.local2;
          const start = sub(end, corner === 0 ? pair.motion0 : corner === 1 ? pair.motion1 : pair.motion2);
          lower = lesser(lower, lesser(start, end));
          upper = greater(upper, greater(start, end));
        }
        // What is above the triangle counts too, since it may have to be lifted over that.
        visitBox(pair, sub(lower, margin), f32x4.replace_lane(add(upper, margin), 1, Infinity), true);
      }
    }
  }
  stopCreep(pair);
}
