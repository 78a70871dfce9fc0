/** Passes over a whole body, once a tick. */
import { ABSURD } from '../../../components/enums';
import { BodyRecord, isPresent } from '../layout/body';
import { BoundsRecord } from '../layout/particles';
import { add, greater, lane0, lesser, mul, splat, spread1, spread2, vector, zero } from '../math/vector';
import { List } from '../memory';

/** Writes the lower and the upper corner of the box round the points, to `box[0]` and `box[1]`. */
export function computeBounds(body: BodyRecord, points: List<v128>, box: List<v128>): void {
  let lower = splat(f32.MAX_VALUE);
  let upper = splat(-f32.MAX_VALUE);
  const count = body.particles.count;
  let p: u32 = 0;
  // Two at a time, so that each comparison need not wait for the last.
  for (const pairs: u32 = body.particles.absentCount > 0 ? 0 : count & ~1; p < pairs; p += 2) {
    const first = points[p];
    const second = points[p + 1];
    lower = lesser(lower, lesser(first, second));
    upper = greater(upper, greater(first, second));
  }
  for (; p < count; p++) {
    if (!isPresent(body, p)) continue;
    lower = lesser(lower, points[p]);
    upper = greater(upper, points[p]);
  }
  const empty = f32x4.gt(lower, upper);
  box[0] = v128.andnot(lower, empty);
  box[1] = v128.andnot(upper, empty);
}

/**
 * Finds the body's `lower`, `upper` and `speed`. Returns whether every position and velocity is finite and under
 * ABSURD.
 */
export function measure(body: BodyRecord): bool {
  const position = body.particles.position;
  const velocity = body.particles.velocity;
  // The bits of floats that are not negative sort as the floats do, with NaN above all; and integers compare faster.
  let largest = zero();
  let fastest = zero();
  for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
    const x = position[p];
    const v = velocity[p];
    const squares = mul(v, v);
    largest = i32x4.max_u(largest, add(mul(x, x), squares));
    fastest = i32x4.max_u(fastest, add(add(squares, spread1(squares)), spread2(squares)));
  }
  body.bounds.speed = sqrt<f32>(lane0(fastest));
  computeBounds(
    body,
    position,
    changetype<List<v128>>(changetype<usize>(body.bounds) + offsetof<BoundsRecord>('lower')),
  );
  const limit = f32(ABSURD) * f32(ABSURD);
  // Anything in the fourth lane would act as a fourth dimension.
  return (body.bounds.finite = i32x4.all_true(f32x4.le(largest, vector(limit, limit, limit))));
}

/** Saves the positions as those at the start of the tick, if `measure` found them finite. */
export function saveFiniteStart(body: BodyRecord): void {
  if (body.bounds.finite)
    memory.copy(
      body.particles.start.addressOf(0),
      body.particles.position.addressOf(0),
      body.particles.count * sizeof<v128>(),
    );
}
