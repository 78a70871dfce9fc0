/** Keeps a body's particles near its origin. */
import { BodyRecord } from '../layout/body';
import { add, vector } from '../math/vector';
import { exists } from '../memory';

/** Moves the body's particles, and the positions that it remembers for them, by (x, y, z). */
export function shiftParticles(body: BodyRecord, x: f32, y: f32, z: f32): void {
  const shift = vector(x, y, z);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    body.particles.position[p] = add(body.particles.position[p], shift);
    body.particles.start[p] = add(body.particles.start[p], shift);
  }
  const rested = body.sleep.positions;
  for (let p: u32 = 0; exists(rested) && p < body.particles.count; p++) rested[p] = add(rested[p], shift);
}
