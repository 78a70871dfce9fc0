/** What a renderer needs: blended positions, smooth normals and bounds. */
import { computeBounds } from '../finalize/measure';
import { BodyRecord, hoist, isPresent } from '../layout/body';
import { RenderRecord } from '../layout/render';
import {
  add,
  addAt,
  addProduct,
  cross,
  div,
  greater,
  length,
  lesser,
  mul,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  squaredLengths,
  sub,
  TINY,
  transform,
  vector,
} from '../math/vector';
import { List, skip } from '../memory';

/** drawn = position − lag × (position − start) + shift. */
export function interpolatePositions(body: BodyRecord): void {
  const shift = body.render.shift;
  const back = hoist(body, splat(body.render.lag));
  const position = body.particles.position;
  const start = body.particles.start;
  const drawn = body.render.positions;
  for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
    const now = position[p];
    drawn[p] = add(addProduct(now, sub(start[p], now), back), shift);
  }
}

/** Scales the normals to unit length, four at a time: a block of the heap always has room for a whole four. */
function normalizeAll(body: BodyRecord): void {
  const one = hoist(body, splat(1));
  const least = hoist(body, splat(1e-36));
  const most = hoist(body, splat(f32.MAX_VALUE));
  const end = skip(body.render.normals, (body.particles.count + 3) & ~3);
  for (let four = body.render.normals; four !== end; four = skip(four, 4)) {
    const n0 = four[0];
    const n1 = four[1];
    const n2 = four[2];
    const n3 = four[3];
    const squared = squaredLengths(n0, n1, n2, n3);
    const factors = div(one, f32x4.sqrt(squared));
    four[0] = mul(n0, spread0(factors));
    four[1] = mul(n1, spread1(factors));
    four[2] = mul(n2, spread2(factors));
    four[3] = mul(n3, spread3(factors));
    // A particle with no area round it has no normal, and is given one so that nothing is drawn with NaN.
    let missing = i32x4.bitmask(v128.and(f32x4.gt(squared, least), f32x4.lt(squared, most))) ^ 0b1111;
    for (; missing; missing &= missing - 1) four[ctz(missing)] = vector(0, 1, 0);
  }
}

/** Finds the drawn bounds, and each particle's normal as the mean of its triangles', weighted by area. */
export function computeNormalsAndBounds(body: BodyRecord): void {
  const drawn = body.render.positions;
  const normals = body.render.normals;
  normals.fillBytes(0, body.particles.count);
  const end = skip(body.surface.triangles, 3 * body.surface.triangleCount);
  for (let corners = body.surface.triangles; corners !== end; corners = skip(corners, 3)) {
    const a = corners[0];
    const b = corners[1];
    const c = corners[2];
    const corner = drawn[a];
    const normal = cross(sub(drawn[b], corner), sub(drawn[c], corner));
    addAt(normals.addressOf(a), normal);
    addAt(normals.addressOf(b), normal);
    addAt(normals.addressOf(c), normal);
  }
  normalizeAll(body);
  computeBounds(
    body,
    drawn,
    changetype<List<v128>>(changetype<usize>(body.render) + offsetof<RenderRecord>('lower')),
  );
}

/**
 * Writes x, y, z of each vector side by side at `out`, which needs room for one float more. With `inWorld` the body's
 * origin is added, in two parts, so that the sum is rounded as if from doubles.
 */
export function pack(body: BodyRecord, vectors: List<v128>, out: usize, inWorld: bool): void {
  const x: f64 = inWorld ? body.particles.originX : 0;
  const y: f64 = inWorld ? body.particles.originY : 0;
  const z: f64 = inWorld ? body.particles.originZ : 0;
  const coarse = hoist(body, vector(f32(x), f32(y), f32(z)));
  const fine = hoist(body, vector(f32(x - f32(x)), f32(y - f32(y)), f32(z - f32(z))));
  for (const end = skip(vectors, body.particles.count); vectors !== end; vectors = skip(vectors, 1)) {
    v128.store(out, add(add(vectors[0], fine), coarse));
    out += 3 * sizeof<f32>();
  }
}

// @inline
function unitOrUp(normal: v128): v128 {
  const size = length(normal);
  return size > TINY ? div(normal, splat(size)) : vector(0, 1, 0);
}

/**
 * As `pack`, but through an affine map: `map` holds its three axes and its translation. With `asUnits` the results are
 * scaled to unit length. Otherwise the box round them is written after the map.
 *
 * With an `order`, it packs `count` vertices and not the particles. Each entry is twice a particle, plus 1 to reverse its unit.
 */
export function packMapped(
  body: BodyRecord,
  vectors: List<v128>,
  out: usize,
  map: List<v128>,
  asUnits: bool,
  order: List<u32>,
  count: u32,
): void {
  const x = map[0];
  const y = map[1];
  const z = map[2];
  const shift = map[3];
  let lower = splat(f32.MAX_VALUE);
  let upper = splat(-f32.MAX_VALUE);
  // Carried vertices are no particles.
  const whole = body.particles.absentCount === 0 || vectors !== body.render.positions;
  for (let i: u32 = 0; i < count; i++, out += 3 * sizeof<f32>()) {
    const entry = changetype<usize>(order) ? order[i] : 2 * i;
    const mapped = add(transform(x, y, z, vectors[entry >> 1]), shift);
    v128.store(out, asUnits ? v128.xor(unitOrUp(mapped), i32x4.splat(entry << 31)) : mapped);
    if (asUnits || (!whole && !isPresent(body, entry >> 1))) continue;
    lower = lesser(lower, mapped);
    upper = greater(upper, mapped);
  }
  map[4] = lower;
  map[5] = upper;
}
