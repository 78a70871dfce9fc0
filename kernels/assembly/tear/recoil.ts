/** Tearing real material turns most of its stored energy into heat. Left in the springs, that would shred the pieces. */
import { stiffnessOf } from '../cook/spring-batches';
import { BodyRecord } from '../records';
import { addProduct, dot, splat, sub } from '../vector';

/** Springs past this share of the strain that tears are checked. */
const CHECKED_LOAD: f32 = 0.25;

/** Stops the ends of a torn body's taut springs from flying apart. It acts along each spring, so momentum is kept. */
export function checkRecoil(body: BodyRecord): void {
  const stretch: f32 = 1 + CHECKED_LOAD * (body.tearRatio - 1);
  const position = body.position;
  const velocity = body.velocity;
  for (let i: u32 = 0, count = body.springCount; i < count; i++) {
    const spring = body.springEntities[i];
    if (body.springFamily[spring] !== 0) continue;
    const a = body.springEnds[2 * spring];
    const b = body.springEnds[2 * spring + 1];
    const span = sub(position[b], position[a]);
    const squared = dot(span, span);
    const taut = body.springRestLength[spring] * stretch;
    if (!(squared > taut * taut)) continue;
    const mobility = (body.inverseMass[a] + body.inverseMass[b]) * squared;
    let parting = dot(span, sub(velocity[b], velocity[a]));
    // Velocity lags a force spring by half a substep. Stopping that part too would pump its vibration in every tick.
    if (body.forceSprings) {
      const strain: f32 = 1 - body.springRestLength[spring] / sqrt<f32>(squared);
      parting -= 0.5 * body.step * stiffnessOf(body, spring) * strain * mobility;
    }
    if (!(parting > 0 && mobility > 1e-30)) continue;
    velocity[a] = addProduct(velocity[a], span, splat((parting * body.inverseMass[a]) / mobility));
    velocity[b] = addProduct(velocity[b], span, splat((-parting * body.inverseMass[b]) / mobility));
  }
}
