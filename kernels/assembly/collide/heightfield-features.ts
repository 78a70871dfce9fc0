/** Keeps a height field's peaks and ridges from poking through triangles. It stores no features: they are made as needed. */
import { PairRecord } from '../layout/collider';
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
  normalize,
  scale,
  splat,
  sub,
  sum,
  transform,
  vector,
} from '../math/vector';
import { BLOCK, blockEnd } from './blocks';
import { canPoke, GROWTH, stopCreep } from './features';
import { localPosition } from './frame';
import { cellsInTile, cellsUnder, gridOf, levelOf, pointAt, tileAt } from './heightfield';
import { clearanceOf, collideFeature, loadTriangle } from './triangle';

/** Whether a bend of this many radians can poke, if the next is a cell away. */
// @inline
function isSharp(pair: PairRecord, bend: f32): bool {
  return canPoke(pair, bend, bend * sum(pair.collider.heightfield.inverseSpacing));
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
  // A flat or hollow edge cannot poke.
  if (!(dot(outward, sub(right, a)) < 0)) return;
  const feature = pair.body.collide.madeFeature[0];
  feature.a = a;
  feature.b = b;
  feature.inward0 = normalize(cross(outward, along));
  feature.inward1 = normalize(cross(cross(along, sub(right, a)), along));
  feature.isCorner = 0;
  if (isSharp(pair, length(add(feature.inward0, feature.inward1)))) collideFeature(pair, feature);
}

/** The same for point (i, j), the two edges that start there, and its cell's diagonal. */
function collideCell(pair: PairRecord, lower: v128, upper: v128, i: i32, j: i32): void {
  const field = pair.collider.heightfield;
  const point = pointAt(field, i, j);
  const nextI = pointAt(field, i + 1, j);
  const nextJ = pointAt(field, i, j + 1);
  if (!boxesApart(lower, upper, point, point)) {
    const feature = pair.body.collide.madeFeature[0];
    feature.a = feature.b = point;
    feature.inward0 = feature.inward1 = vector(0, -1, 0);
    feature.isCorner = 1;
    collideFeature(pair, feature);
  }
  if (i < field.lastI) collideEdge(pair, lower, upper, nextI, point, nextJ, pointAt(field, i + 1, j - 1));
  if (j < field.lastJ) collideEdge(pair, lower, upper, point, nextJ, nextI, pointAt(field, i - 1, j + 1));
  if (i < field.lastI && j < field.lastJ) {
    // The box of a diagonal is the whole cell, so it is first tested by i + j.
    const least = gridOf(field, lower);
    const most = gridOf(field, upper);
    const diagonal = f32(i + j + 1);
    if (lane0(least) + lane2(least) <= diagonal && diagonal <= lane0(most) + lane2(most))
      collideEdge(pair, lower, upper, nextJ, nextI, point, pointAt(field, i + 1, j + 1));
  }
  if (i % field.lastI === 0 && j % field.lastJ === 0) {
    // Two sides meet below this corner.
    const foot = f32x4.replace_lane(point, 1, min(lane1(point), lane1(lower)) - 1);
    const alongX = f32x4.replace_lane(point, 0, 0);
    const alongZ = f32x4.replace_lane(point, 2, 0);
    const turned = (i === 0) === (j === 0);
    collideEdge(pair, lower, upper, point, foot, turned ? alongZ : alongX, turned ? alongX : alongZ);
  }
}

/** Whether something in these cells could poke into the box. If `solving`, tries the loaded triangle against all that could. */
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
    splat(GROWTH * state.longestEdge + clearanceOf(pair) + pair.sweep),
  );
  return !visitBox(pair, sub(middle, half), add(middle, half), false);
}

export function collideHeightfieldTriangles(pair: PairRecord): void {
  const body = pair.body;
  const surface = body.surface;
  const margin = splat(clearanceOf(pair));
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
        visitBox(pair, sub(lower, margin), add(upper, margin), true);
      }
    }
  }
  for (let p: u32 = 0; p < body.particles.count; p++) if (body.collide.gripped[p]) stopCreep(pair, p);
}
