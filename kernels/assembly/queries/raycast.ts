/** A ray against a body's surface, from either side. */
import { BodyRecord } from '../layout/body';
import { cross, dot, sub, vector } from '../math/vector';
import { List, NONE } from '../memory';

/** A ray along an edge must hit one of its two triangles, so each is widened by this fraction. */
const OVERLAP: f32 = 1e-5;

/**
 * The nearest triangle that the ray from (x, y, z), in the body's frame, meets; or −1 (Möller and Trumbore 1997). It tries
 * the `count` in a list, or with no list all.
 */
export function castRay(
  body: BodyRecord,
  list: List<u32>,
  count: u32,
  x: f32,
  y: f32,
  z: f32,
  dx: f32,
  dy: f32,
  dz: f32,
): i32 {
  const origin = vector(x, y, z);
  const direction = vector(dx, dy, dz);
  let nearest = f32.MAX_VALUE;
  let hit = NONE;
  const listed = changetype<usize>(list) !== 0;
  for (let i: u32 = 0, end = listed ? count : body.surface.triangleCount; i < end; i++) {
    const t = listed ? list[i] : i;
    const a = body.particles.position[body.surface.triangles[3 * t]];
    const ab = sub(body.particles.position[body.surface.triangles[3 * t + 1]], a);
    const ac = sub(body.particles.position[body.surface.triangles[3 * t + 2]], a);
    const across = cross(direction, ac);
    const inverse: f32 = 1 / dot(ab, across);
    const offset = sub(origin, a);
    const u = dot(offset, across) * inverse;
    if (!(u >= -OVERLAP && u <= 1 + OVERLAP)) continue;
    const turned = cross(offset, ab);
    const v = dot(direction, turned) * inverse;
    const distance = dot(ac, turned) * inverse;
    if (!(v >= -OVERLAP && u + v <= 1 + OVERLAP && distance >= 0 && distance < nearest)) continue;
    nearest = distance;
    hit = t;
  }
  return hit;
}
