/** Derives from a body's cells what contact needs: its surface's particles, and their radii. */
import { PARTICLE_RADIUS_FACTOR } from '../../tolerances/self-collide';
import { BodyRecord } from '../layout/body';
import { CookedTopology } from '../layout/cooked-topology';
import { cross, dot, length, sub } from '../math/vector';
import { reserveList } from '../memory';

/** The farthest that a point of a triangle is from its nearest corner, or a little more where it is obtuse. */
function coveringRadius(a: v128, b: v128, c: v128): f32 {
  const x = dot(sub(b, a), sub(b, a));
  const y = dot(sub(c, b), sub(c, b));
  const z = dot(sub(a, c), sub(a, c));
  const longest = max<f32>(x, max<f32>(y, z));
  if (longest * 2 >= x + y + z) return sqrt<f32>(longest) / 2;
  return (sqrt<f32>(x) * sqrt<f32>(y) * sqrt<f32>(z)) / (2 * length(cross(sub(b, a), sub(c, a))));
}

export function cookRadii(body: BodyRecord, cooked: CookedTopology): void {
  const radius = (cooked.radius = reserveList(cooked, cooked.radius, body.particles.count));
  const vertices = (cooked.vertices = reserveList(cooked, cooked.vertices, body.particles.count));
  const triangles = cooked.triangles;
  radius.fillBytes(0, body.particles.count);
  let perimeters: f64 = 0;
  for (let corner: u32 = 0; corner < 3 * cooked.triangleCount; corner += 3) {
    const a = body.particles.rest[triangles[corner]];
    const b = body.particles.rest[triangles[corner + 1]];
    const c = body.particles.rest[triangles[corner + 2]];
    const needed = PARTICLE_RADIUS_FACTOR * coveringRadius(a, b, c);
    for (let k = corner; k < corner + 3; k++)
      if (needed > radius[triangles[k]]) radius[triangles[k]] = needed;
    perimeters += length(sub(b, a)) + length(sub(c, b)) + length(sub(a, c));
  }
  cooked.spacing = f32(perimeters / max<u32>(1, 3 * cooked.triangleCount));
  cooked.leastRadius = f32.MAX_VALUE;
  cooked.greatestRadius = 0;
  cooked.vertexCount = 0;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (cooked.fanStarts[p] === cooked.fanStarts[p + 1]) continue;
    vertices[cooked.vertexCount++] = p;
    cooked.leastRadius = min<f32>(cooked.leastRadius, radius[p]);
    cooked.greatestRadius = max<f32>(cooked.greatestRadius, radius[p]);
  }
}
