/** The surface as the wind sees it. */
import { free, reserveList, reserveRows, scratch } from '../memory';
import { BodyRecord } from '../records';
import { cross, length, squaredLengths, lane0, lane1, lane2, sub, TINY, vector, zero } from '../vector';

@unmanaged
export class Face {
  /** Each corner's share of the triangle; they add up to 1. */
  shares: v128;
  /** The corners, as byte offsets into a list of vectors. */
  a: u32;
  b: u32;
  c: u32;
  /** The mass behind the triangle, in kg: the air can do no more than bring that to its own speed. */
  mass: f32;
}

// @inline
export function triangleArea(a: v128, b: v128, c: v128): f32 {
  return 0.5 * length(cross(sub(b, a), sub(c, a)));
}

/**
 * How a triangle is shared among its corners: a third each when equilateral, rising to a half for a right angle.
 * So every inner point of a grid gets one cell, whichever way its diagonals run.
 */
// @inline
export function cornerShares(a: v128, b: v128, c: v128): v128 {
  const opposite = squaredLengths(sub(c, b), sub(a, c), sub(b, a), zero());
  const x = lane0(opposite);
  const y = lane1(opposite);
  const z = lane2(opposite);
  if (x >= y && x >= z) {
    const widest = widestShare(x, y + z);
    return vector(widest, 0.5 * (1 - widest), 0.5 * (1 - widest));
  }
  const widest = y >= z ? widestShare(y, x + z) : widestShare(z, x + y);
  const other: f32 = 0.5 * (1 - widest);
  return y >= z ? vector(other, widest, other) : vector(other, other, widest);
}

// @inline
function widestShare(longest: f32, others: f32): f32 {
  return longest >= others ? 0.5 : longest / (longest + others);
}

export function cookFaces(body: BodyRecord): void {
  const faces = (body.faces = reserveRows(body, body.faces, body.triangleCount));
  body.air = reserveList(body, body.air, body.particleCount);
  body.relativeAir = reserveList(body, body.relativeAir, body.particleCount);
  const triangles = body.triangles;
  const exposed = scratch<f32>(body.particleCount);
  for (let t: u32 = 0; t < body.triangleCount; t++) {
    const a = triangles[3 * t];
    const b = triangles[3 * t + 1];
    const c = triangles[3 * t + 2];
    const area = triangleArea(body.rest[a], body.rest[b], body.rest[c]);
    const shares = cornerShares(body.rest[a], body.rest[b], body.rest[c]);
    const face = faces[t];
    face.shares = shares;
    face.a = a * sizeof<v128>();
    face.b = b * sizeof<v128>();
    face.c = c * sizeof<v128>();
    face.mass = area * body.density;
    exposed[a] += area * lane0(shares);
    exposed[b] += area * lane1(shares);
    exposed[c] += area * lane2(shares);
  }
  if (body.corners === 4) {
    // A solid has a mass behind each m² that differs from corner to corner. The least of them sets the limit.
    for (let t: u32 = 0; t < body.triangleCount; t++) {
      let least = f32.MAX_VALUE;
      for (let k: u32 = 0; k < 3; k++) {
        const p = triangles[3 * t + k];
        least = min<f32>(least, body.mass[p] / (exposed[p] + TINY));
      }
      faces[t].mass *= least / body.density;
    }
  }
  free(exposed);
}
