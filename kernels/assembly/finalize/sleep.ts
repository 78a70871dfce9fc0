/** Tests that decide whether a body may sleep, or must wake. */
import { MAX_TREMBLE_SPEED } from '../../tolerances/finalize';
import { BodyRecord } from '../layout/body';
import { dot, sub, zero } from '../math/vector';
import { List } from '../memory';

/** Whether every particle is nearer than `range` to its place in `places`. */
function isWithin(body: BodyRecord, places: List<v128>, range: f32): bool {
  const position = body.particles.position;
  for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
    const move = sub(position[p], places[p]);
    if (dot(move, move) >= range * range) return false;
  }
  return true;
}

/** Whether a body did no more than tremble in this tick, and, if it `wasStill`, has not strayed from `rested`. */
export function isStill(body: BodyRecord, wasStill: bool): bool {
  return (
    isWithin(body, body.particles.start, MAX_TREMBLE_SPEED * body.params.tick) &&
    (!wasStill || isWithin(body, body.sleep.positions, body.sleep.range))
  );
}

/** Whether the game has left a force on any particle. */
export function hasForce(body: BodyRecord): bool {
  let any = zero();
  for (let p: u32 = 0, count = body.particles.count; p < count; p++)
    any = v128.or(any, body.particles.force[p]);
  return v128.any_true(any);
}
