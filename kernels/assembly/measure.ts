/** Passes over a whole body, once a tick. */
import { List } from './memory';
import { isPresent } from './cook/masses';
import { BodyRecord } from './records';
import { add, dot, greater, lane0, lesser, mul, splat, spread1, spread2, sub, vector, zero } from './vector';

/** No sound position or velocity is this large; squaring a larger one would overflow. */
const ABSURD: f32 = 1e12;
/** In m/s. Anything faster is motion, and not trembling. */
const TREMBLE_SPEED: f32 = 0.05;

/** Writes the lower and the upper corner of the box round the points, to `box[0]` and `box[1]`. */
export function findBox(body: BodyRecord, points: List<v128>, box: List<v128>): void {
  let lower = splat(f32.MAX_VALUE);
  let upper = splat(-f32.MAX_VALUE);
  const count = body.particleCount;
  let p: u32 = 0;
  // Two at a time, so that each comparison need not wait for the last.
  for (const pairs: u32 = body.absentCount > 0 ? 0 : count & ~1; p < pairs; p += 2) {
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

/** Finds the body's `lower`, `upper` and `speed`. Returns whether every position and velocity is finite and sane. */
export function measure(body: BodyRecord): bool {
  const position = body.position;
  const velocity = body.velocity;
  // The bits of floats that are not negative sort as the floats do, with NaN above all; and integers compare faster.
  let largest = zero();
  let fastest = zero();
  for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
    const x = position[p];
    const v = velocity[p];
    const squares = mul(v, v);
    largest = i32x4.max_u(largest, add(mul(x, x), squares));
    fastest = i32x4.max_u(fastest, add(add(squares, spread1(squares)), spread2(squares)));
  }
  body.speed = sqrt<f32>(lane0(fastest));
  findBox(body, position, changetype<List<v128>>(changetype<usize>(body) + offsetof<BodyRecord>('lower')));
  // Anything in the fourth lane would act as a fourth dimension.
  return (body.sound = i32x4.all_true(
    f32x4.le(largest, vector(ABSURD * ABSURD, ABSURD * ABSURD, ABSURD * ABSURD)),
  ));
}

/** Notes today's positions as those at the start of the tick, if `measure` found them sound. */
export function keepSoundStart(body: BodyRecord): void {
  if (body.sound)
    memory.copy(body.start.addressOf(0), body.position.addressOf(0), body.particleCount * sizeof<v128>());
}

/** Whether every particle is nearer than `range` to its place in `places`. */
function isWithin(body: BodyRecord, places: List<v128>, range: f32): bool {
  const position = body.position;
  for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
    const move = sub(position[p], places[p]);
    if (dot(move, move) >= range * range) return false;
  }
  return true;
}

/** Whether a body did no more than tremble in this tick, and, if it `wasStill`, has not strayed from `rested`. */
export function isStill(body: BodyRecord, wasStill: bool): bool {
  return (
    isWithin(body, body.start, TREMBLE_SPEED * body.tick) &&
    (!wasStill || isWithin(body, body.rested, body.stillRange))
  );
}

/** Whether the game has left a force on any particle. */
export function hasForce(body: BodyRecord): bool {
  let any = zero();
  for (let p: u32 = 0, count = body.particleCount; p < count; p++) any = v128.or(any, body.force[p]);
  return v128.any_true(any);
}

/** Moves the body's particles, and the places that it remembers for them, by (x, y, z). */
export function shiftParticles(body: BodyRecord, x: f32, y: f32, z: f32): void {
  const shift = vector(x, y, z);
  for (let p: u32 = 0; p < body.particleCount; p++) {
    body.position[p] = add(body.position[p], shift);
    body.start[p] = add(body.start[p], shift);
    body.rested[p] = add(body.rested[p], shift);
  }
}
