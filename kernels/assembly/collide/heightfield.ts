/** The distance to a height field, which is solid below and ends in upright sides. */
import { PROBE_RANGE_FACTOR } from '../../tolerances/collide';
import { HeightfieldRecord, TileRecord } from '../layout/heightfield';
import { squaredToBox } from '../math/box';
import { fromTriangle } from '../math/closest';
import {
  add,
  dot,
  greater,
  lane0,
  lane1,
  lane2,
  lane3,
  lesser,
  mul,
  normalize,
  splat,
  sub,
  sum,
  vector,
  xyz,
  zero,
} from '../math/vector';
import { distanceOf, probeAway, probeOf } from './shapes';

// @inline
export function heightAt(field: HeightfieldRecord, i: i32, j: i32): f32 {
  return field.heights[j * (field.lastI + 1) + i];
}

// @inline
function placeAt(field: HeightfieldRecord, i: i32, j: i32, y: f32): v128 {
  return f32x4.replace_lane(add(field.origin, mul(vector(f32(i), 0, f32(j)), field.spacing)), 1, y);
}

/** Point (i, j). One past the border is on the side, below the border. */
export function pointAt(field: HeightfieldRecord, i: i32, j: i32): v128 {
  const column = max(0, min(i, field.lastI));
  const row = max(0, min(j, field.lastJ));
  return placeAt(field, column, row, heightAt(field, column, row) - f32(column !== i || row !== j));
}

// @inline
export function tileAt(field: HeightfieldRecord, level: i32, i: i32, j: i32): TileRecord {
  return field.levels[level][j * ((field.lastI >> level) + 1) + i];
}

/** The i and j of p, as floats in lanes 0 and 2. */
// @inline
export function gridOf(field: HeightfieldRecord, p: v128): v128 {
  return mul(sub(p, field.origin), field.inverseSpacing);
}

/** The cells under a box, or nearest to it: the least i and j, then the greatest. */
export function cellsUnder(field: HeightfieldRecord, lower: v128, upper: v128): v128 {
  const cells = i32x4.trunc_sat_f32x4_s(
    v128.shuffle<f32>(gridOf(field, lower), gridOf(field, upper), 0, 2, 4, 6),
  );
  return i32x4.max_s(zero(), i32x4.min_s(cells, i32x4(field.lastI, field.lastJ, field.lastI, field.lastJ)));
}

/** The lowest level at which two tiles each way cover these cells. */
// @inline
export function levelOf(cells: v128): i32 {
  const span = max(
    i32x4.extract_lane(cells, 2) - i32x4.extract_lane(cells, 0),
    i32x4.extract_lane(cells, 3) - i32x4.extract_lane(cells, 1),
  );
  return 32 - clz(max(span, 1) - 1);
}

/** The cells that lie both among these and in tile (i, j). */
// @inline
export function cellsInTile(cells: v128, level: i32, i: i32, j: i32): v128 {
  const tile = i32x4.sub(i32x4.shl(i32x4(i, j, i + 1, j + 1), level), i32x4(0, 0, 1, 1));
  return v128.shuffle<i32>(i32x4.max_s(cells, tile), i32x4.min_s(cells, tile), 0, 1, 6, 7);
}

/**
 * `nearest` is (a vector from the surface to p, its squared length). Returns that, or a shorter one from these cells.
 */
function search(field: HeightfieldRecord, cells: v128, level: i32, p: v128, nearest: v128): v128 {
  const tiles = i32x4.shr_s(cells, level);
  for (let j = i32x4.extract_lane(tiles, 1); j <= i32x4.extract_lane(tiles, 3); j++) {
    for (let i = i32x4.extract_lane(tiles, 0); i <= i32x4.extract_lane(tiles, 2); i++) {
      const lower = placeAt(field, i << level, j << level, -Infinity);
      const upper = placeAt(field, (i + 1) << level, (j + 1) << level, tileAt(field, level, i, j).top);
      if (!(squaredToBox(p, lower, upper) <= lane3(nearest))) continue;
      if (level > 0) {
        nearest = search(field, cellsInTile(cells, level, i, j), level - 1, p, nearest);
        continue;
      }
      const column = min(i, field.lastI - 1);
      const row = min(j, field.lastJ - 1);
      const a = pointAt(field, column + 1, row);
      const b = pointAt(field, column, row + 1);
      for (let half = 0; half < 2; half++) {
        const away = fromTriangle(p, a, b, pointAt(field, column + half, row + half));
        if (dot(away, away) < lane3(nearest)) nearest = probeOf(away, dot(away, away));
      }
    }
  }
  return nearest;
}

/** The triangle over or under p: its slope along x, the height of p above it, its slope along z, and how far in it p is. */
// @inline
function groundAt(field: HeightfieldRecord, p: v128): v128 {
  const grid = gridOf(field, p);
  const cell = cellsUnder(field, p, p);
  const i = min(i32x4.extract_lane(cell, 0), field.lastI - 1);
  const j = min(i32x4.extract_lane(cell, 1), field.lastJ - 1);
  const pastDiagonal = lane0(grid) - f32(i) + lane2(grid) - f32(j) - 1;
  const half = i32(pastDiagonal > 0);
  const rises = vector(
    heightAt(field, i + 1, j + half) - heightAt(field, i, j + half),
    0,
    heightAt(field, i + half, j + 1) - heightAt(field, i + half, j),
  );
  const slopes = mul(rises, field.inverseSpacing);
  const offset = sub(p, placeAt(field, i + half, j + half, heightAt(field, i + half, j + half)));
  const inset = min(
    min(abs(lane0(offset)), abs(lane2(offset))),
    abs(pastDiagonal) / sum(field.inverseSpacing),
  );
  return f32x4(lane0(slopes), lane1(offset) - dot(slopes, offset), lane2(slopes), inset);
}

/** As `probeMesh`. A point inside leaves by the plane of the triangle over it, or by a side if that is nearer. */
export function probeHeightfield(field: HeightfieldRecord, point: v128, range: f32): v128 {
  const p = xyz(point);
  const half = vector(-lane0(field.origin), Infinity, -lane2(field.origin));
  const within = greater(f32x4.neg(half), lesser(half, p));
  const ground = groundAt(field, within);
  const normal = normalize(vector(-lane0(ground), 1, -lane2(ground)));
  const top = probeOf(normal, lane1(ground) * lane1(normal));
  // No other triangle is as near as this one's plane.
  if (abs(distanceOf(top)) < lane3(ground)) return top;
  if (lane1(ground) > 0) {
    const reach = PROBE_RANGE_FACTOR * range;
    const cells = cellsUnder(field, sub(p, splat(reach)), add(p, splat(reach)));
    const nearest = search(field, cells, levelOf(cells), p, probeOf(zero(), reach * reach));
    if (!(lane3(nearest) < reach * reach)) return probeOf(zero(), reach);
    // Right on the surface, the vector to the nearest point is all rounding.
    return lane3(nearest) > 1e-10 ? probeAway(xyz(nearest), 0) : top;
  }
  const beside = sub(p, within);
  if (dot(beside, beside) > 0) return probeAway(beside, 0);
  const out = sub(f32x4.abs(p), half);
  const side =
    lane0(out) > lane2(out)
      ? f32x4(copysign<f32>(1, lane0(p)), 0, 0, lane0(out))
      : f32x4(0, 0, copysign<f32>(1, lane2(p)), lane2(out));
  return distanceOf(side) > distanceOf(top) ? side : top;
}
