/** Passes over a whole body, once a tick. */
import { isPresent } from './cook/masses';
import { BodyRecord } from './records';
import { add, dot, greater, lesser, splat, sub, vector, zero } from './vector';

/** No sound position or velocity is this large; squaring a larger one would overflow. */
const ABSURD: f32 = 1e12;

/** Finds the body's `lower`, `upper` and `speed`. Returns whether every position and velocity is finite and sane. */
export function measure(body: BodyRecord): bool {
  let lower = splat(ABSURD);
  let upper = splat(-ABSURD);
  let fastest: f32 = 0;
  // Anything in the fourth lane would act as a fourth dimension.
  const most = f32x4(ABSURD, ABSURD, ABSURD, f32.MIN_VALUE);
  let sound = i32x4.splat(-1);
  for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
    const x = body.position[p];
    const v = body.velocity[p];
    sound = v128.and(sound, f32x4.lt(add(f32x4.abs(x), f32x4.abs(v)), most));
    if (!isPresent(body, p)) continue;
    lower = lesser(lower, x);
    upper = greater(upper, x);
    const speed = dot(v, v);
    if (speed > fastest) fastest = speed;
  }
  const empty = f32x4.gt(lower, upper);
  body.lower = v128.andnot(lower, empty);
  body.upper = v128.andnot(upper, empty);
  body.speed = sqrt<f32>(fastest);
  return (body.sound = i32x4.all_true(sound));
}

/** The farthest that a particle is from where it began the tick, in m. */
export function farthestMove(body: BodyRecord): f32 {
  let farthest: f32 = 0;
  for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
    const move = sub(body.position[p], body.start[p]);
    const squared = dot(move, move);
    if (squared > farthest) farthest = squared;
  }
  return sqrt<f32>(farthest);
}

/** Whether the game has left a force on any particle. */
export function hasForce(body: BodyRecord): bool {
  let any = zero();
  for (let p: u32 = 0, count = body.particleCount; p < count; p++) any = v128.or(any, body.force[p]);
  return v128.any_true(any);
}

/** Moves the body's particles, and where they began the tick, by (x, y, z). */
export function shiftParticles(body: BodyRecord, x: f32, y: f32, z: f32): void {
  const shift = vector(x, y, z);
  for (let p: u32 = 0; p < body.particleCount; p++) {
    body.position[p] = add(body.position[p], shift);
    body.start[p] = add(body.start[p], shift);
  }
}
