/** The point of a body's surface, or of a rope's line, that is nearest to another. */
import { BodyRecord, isRope } from '../layout/body';
import { nearestOnTriangle } from '../math/closest';
import { dot, sub, transform, vector } from '../math/vector';
import { List } from '../memory';

/**
 * Returns the triangle or segment that is nearest to (x, y, z), in the body's frame. `out` gets three particles, and then
 * their weights. A segment counts as a triangle with its second end twice. It tries the `count` in a list, or with no list all.
 */
export function findNearest(
  body: BodyRecord,
  list: List<u32>,
  count: u32,
  x: f32,
  y: f32,
  z: f32,
  out: List<v128>,
): u32 {
  const point = vector(x, y, z);
  const position = body.particles.position;
  const stride: u32 = isRope(body) ? 2 : 3;
  const cells = isRope(body) ? body.topology.cells : body.surface.triangles;
  let least: f32 = 0;
  let found: u32 = 0;
  const listed = changetype<usize>(list) !== 0;
  const all = isRope(body) ? body.topology.cellCount : body.surface.triangleCount;
  for (let n: u32 = 0, end = listed ? count : all; n < end; n++) {
    const i = listed ? list[n] : n;
    const a = cells[stride * i];
    const b = cells[stride * i + 1];
    const c = cells[stride * i + stride - 1];
    const toA = sub(position[a], point);
    const toB = sub(position[b], point);
    const toC = sub(position[c], point);
    const weights = nearestOnTriangle(toA, toB, toC);
    const gap = transform(toA, toB, toC, weights);
    if (n > 0 && !(dot(gap, gap) < least)) continue;
    least = dot(gap, gap);
    found = i;
    out[0] = i32x4(a, b, c, 0);
    out[1] = weights;
  }
  return found;
}
