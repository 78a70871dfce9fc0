/** The surface as the wind sees it. */
import { BodyRecord, isSolid } from '../layout/body';
import { lane0, lane1, lane2, squaredLengths, sub, TINY, triangleArea, vector, zero } from '../math/vector';
import { free, reserveList, reserveRows, scratch } from '../memory';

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
  const faces = (body.air.faces = reserveRows(body, body.air.faces, body.surface.triangleCount));
  body.air.velocity = reserveList(body, body.air.velocity, body.particles.count);
  body.air.relativeVelocity = reserveList(body, body.air.relativeVelocity, body.particles.count);
  body.air.force = reserveList(body, body.air.force, body.particles.count);
  const triangles = body.surface.triangles;
  const exposed = scratch<f32>(body.particles.count);
  for (let t: u32 = 0; t < body.surface.triangleCount; t++) {
    const a = triangles[3 * t];
    const b = triangles[3 * t + 1];
    const c = triangles[3 * t + 2];
    const area = triangleArea(body.particles.rest[a], body.particles.rest[b], body.particles.rest[c]);
    const shares = cornerShares(body.particles.rest[a], body.particles.rest[b], body.particles.rest[c]);
    const face = faces[t];
    face.shares = shares;
    face.a = a * sizeof<v128>();
    face.b = b * sizeof<v128>();
    face.c = c * sizeof<v128>();
    face.mass = area * body.params.density;
    exposed[a] += area * lane0(shares);
    exposed[b] += area * lane1(shares);
    exposed[c] += area * lane2(shares);
  }
  if (isSolid(body)) {
    // A solid has a mass behind each m² that differs from corner to corner. The least of them sets the limit.
    for (let t: u32 = 0; t < body.surface.triangleCount; t++) {
      let least = f32.MAX_VALUE;
      for (let k: u32 = 0; k < 3; k++) {
        const p = triangles[3 * t + k];
        least = min<f32>(least, body.particles.mass[p] / (exposed[p] + TINY));
      }
      faces[t].mass *= least / body.params.density;
    }
  }
  free(exposed);
}
