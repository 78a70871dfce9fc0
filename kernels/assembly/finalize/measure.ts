/** Passes over a whole body, once a tick. */
import { ABSURD } from '../../../components/enums';
import { BodyRecord, isPresent } from '../layout/body';
import { BoundsRecord } from '../layout/particles';
import {
  dot,
  greater,
  lane0,
  lesser,
  splat,
  spread1,
  spread2,
  spread3,
  squaredLengths,
  vector,
  zero,
} from '../math/vector';
import { List, skip } from '../memory';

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

// @inline
function sizeAt(points: List<v128>, p: u32): v128 {
  return f32x4.abs(points[p]);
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
  const count = body.particles.count;
  let p: u32 = 0;
  for (; p + 4 <= count; p += 4) {
    const four = skip(velocity, p);
    fastest = i32x4.max_u(fastest, squaredLengths(four[0], four[1], four[2], four[3]));
    largest = i32x4.max_u(
      i32x4.max_u(largest, i32x4.max_u(sizeAt(position, p), sizeAt(position, p + 1))),
      i32x4.max_u(sizeAt(position, p + 2), sizeAt(position, p + 3)),
    );
  }
  for (; p < count; p++) {
    fastest = i32x4.max_u(fastest, splat(dot(velocity[p], velocity[p])));
    largest = i32x4.max_u(largest, sizeAt(position, p));
  }
  fastest = i32x4.max_u(
    i32x4.max_u(fastest, spread1(fastest)),
    i32x4.max_u(spread2(fastest), spread3(fastest)),
  );
  body.bounds.speed = sqrt<f32>(lane0(fastest));
  computeBounds(
    body,
    position,
    changetype<List<v128>>(changetype<usize>(body.bounds) + offsetof<BoundsRecord>('lower')),
  );
  const limit = f32(ABSURD);
  // Anything in the fourth lane would act as a fourth dimension.
  const isNear = i32x4.all_true(f32x4.le(largest, vector(limit, limit, limit)));
  return (body.bounds.finite = isNear && body.bounds.speed <= limit);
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
