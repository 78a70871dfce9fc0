/** Measures a surface's triangles at rest, once for all that need their sizes: masses, wind faces and contact. */
import { PARTICLE_RADIUS_FACTOR } from '../../tolerances/self-collide';
import { BodyRecord, isCloth } from '../layout/body';
import { CookedTopology } from '../layout/cooked-topology';
import {
  cross,
  dot,
  greater,
  lane0,
  lane1,
  lane2,
  lane3,
  length,
  splat,
  squaredLengths,
  sub,
  zero,
} from '../math/vector';
import { exists, List, newList, rawList } from '../memory';
import { isTriangleKept, pastOf } from './past';

// @inline
function raise(values: List<f32>, index: u32, least: f32): void {
  values[index] = lane0(greater(v128.load32_zero(values.addressOf(index)), splat(least)));
}

/** Lists the particles that are on the surface, and bounds their radii. */
function listVertices(cooked: CookedTopology, count: u32): void {
  const vertices = (cooked.vertices = newList<u32, CookedTopology>(cooked, count));
  let found: u32 = 0;
  let least = f32.MAX_VALUE;
  for (let p: u32 = 0; p < count; p++) {
    if (cooked.fanStarts[p] === cooked.fanStarts[p + 1]) continue;
    vertices[found++] = p;
    const radius = cooked.radius[p];
    if (radius < least) least = radius;
    if (radius > cooked.greatestRadius) cooked.greatestRadius = radius;
  }
  cooked.vertexCount = found;
  cooked.leastRadius = least;
}

/**
 * A triangle is shared among its corners: a third each when equilateral, rising to a half for a right angle. So every
 * inner point of a grid gets one cell, whichever way its diagonals run. A particle's radius covers its triangles: the
 * farthest that a point is from the nearest corner is the circumradius, or at most half the longest side if obtuse.
 */
export function measureTriangles(body: BodyRecord, cooked: CookedTopology): void {
  const rest = body.particles.rest;
  const triangles = cooked.triangles;
  const count = cooked.triangleCount;
  const measures = (cooked.measures = rawList<v128>(count, changetype<usize>(cooked)));
  const radius = (cooked.radius = newList<f32, CookedTopology>(cooked, body.particles.count));
  const areas = (cooked.areas = newList<f32, CookedTopology>(cooked, body.particles.count));
  const extents = (cooked.extents = rawList<f32>(2 * count, changetype<usize>(cooked)));
  const past = pastOf(body);
  const hasPast = exists(past) && isCloth(body);
  const unchanged = body.topology.unchanged;
  if (hasPast) {
    memory.copy(measures.addressOf(0), past.measures.addressOf(0), count * sizeof<v128>());
    memory.copy(extents.addressOf(0), past.extents.addressOf(0), 2 * count * sizeof<f32>());
  }
  for (let t: u32 = 0; t < count; t++) {
    if (hasPast && isTriangleKept(unchanged, triangles, t)) continue;
    const a = triangles[3 * t];
    const b = triangles[3 * t + 1];
    const c = triangles[3 * t + 2];
    const normal = cross(sub(rest[b], rest[a]), sub(rest[c], rest[a]));
    const area: f32 = 0.5 * length(normal);
    // Of the side opposite each corner.
    const squares = squaredLengths(
      sub(rest[c], rest[b]),
      sub(rest[a], rest[c]),
      sub(rest[b], rest[a]),
      zero(),
    );
    const sides = f32x4.sqrt(squares);
    const x = lane0(squares);
    const y = lane1(squares);
    const z = lane2(squares);
    const widest = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
    const longest = widest === 0 ? x : widest === 1 ? y : z;
    const others = widest === 0 ? y + z : widest === 1 ? x + z : x + y;
    const fraction: f32 = longest >= others ? 0.5 : longest / (longest + others);
    measures[t] = f32x4.replace_lane(f32x4.splat(0.5 * (1 - fraction)), 3, area);
    store<f32>(measures.addressOf(t) + widest * sizeof<f32>(), fraction);
    const covering =
      longest >= others ? sqrt<f32>(longest) / 2 : (lane0(sides) * lane1(sides) * lane2(sides)) / (4 * area);
    raise(radius, a, PARTICLE_RADIUS_FACTOR * covering);
    raise(radius, b, PARTICLE_RADIUS_FACTOR * covering);
    raise(radius, c, PARTICLE_RADIUS_FACTOR * covering);
    areas[a] += area * lane0(measures[t]);
    areas[b] += area * lane1(measures[t]);
    areas[c] += area * lane2(measures[t]);
    extents[2 * t] = lane2(sides) + lane0(sides) + lane1(sides);
    extents[2 * t + 1] = dot(rest[a], normal);
  }
  // Every triangle of a particle that has changed was measured above.
  for (let p: u32 = 0, end = hasPast ? body.particles.count : 0; p < end; p++) {
    if (!unchanged[p]) continue;
    radius[p] = past.radius[p];
    areas[p] = past.areas[p];
  }
  let wholeArea: f64 = 0;
  let volumes: f64 = 0;
  let perimeters: f64 = 0;
  for (let t: u32 = 0; t < count; t++) {
    wholeArea += lane3(measures[t]);
    perimeters += extents[2 * t];
    volumes += extents[2 * t + 1];
  }
  cooked.restArea = f32(wholeArea);
  cooked.restVolume = f32(volumes / 6);
  cooked.spacing = f32(perimeters / max<u32>(1, 3 * count));
  listVertices(cooked, body.particles.count);
}
