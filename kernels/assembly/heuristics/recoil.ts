/** Force springs have no internal damping, so the energy that a tear frees in them would shred the pieces. */
import { Family } from '../../../components/enums';
import { BodyRecord } from '../layout/body';
import { addProduct, dot, splat, sub } from '../math/vector';
import { stiffnessOf } from '../solve/material';

/** Springs past this share of the strain that tears are checked. */
const CHECKED_LOAD: f32 = 0.25;

/** Stops the ends of a torn body's taut springs from flying apart. It acts along each spring, so momentum is kept. */
export function dampRecoil(body: BodyRecord): void {
  const stretch: f32 = 1 + CHECKED_LOAD * (body.params.tearRatio - 1);
  const position = body.particles.position;
  const velocity = body.particles.velocity;
  for (let i: u32 = 0, count = body.topology.springCount; i < count; i++) {
    const spring = body.topology.springEntities[i];
    if (body.topology.springFamily[spring] !== Family.structural) continue;
    const a = body.topology.springEnds[2 * spring];
    const b = body.topology.springEnds[2 * spring + 1];
    const span = sub(position[b], position[a]);
    const squared = dot(span, span);
    const taut = body.topology.springRestLength[spring] * stretch;
    if (!(squared > taut * taut)) continue;
    const inverseEffectiveMass = (body.particles.inverseMass[a] + body.particles.inverseMass[b]) * squared;
    // Velocity lags a force spring by half a substep. Stopping that part too would pump its vibration in every tick.
    const strain: f32 = 1 - body.topology.springRestLength[spring] / sqrt<f32>(squared);
    const parting =
      dot(span, sub(velocity[b], velocity[a])) -
      0.5 * body.params.step * stiffnessOf(body, spring) * strain * inverseEffectiveMass;
    if (!(parting > 0 && inverseEffectiveMass > 1e-30)) continue;
    velocity[a] = addProduct(
      velocity[a],
      span,
      splat((parting * body.particles.inverseMass[a]) / inverseEffectiveMass),
    );
    velocity[b] = addProduct(
      velocity[b],
      span,
      splat((-parting * body.particles.inverseMass[b]) / inverseEffectiveMass),
    );
  }
}
