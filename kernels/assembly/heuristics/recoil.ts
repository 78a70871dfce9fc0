/** Force springs have no internal damping, so the energy that a tear frees in them would shred the pieces. */
import { Family } from '../../../components/enums';
import { RECOIL_DAMPING_SWEEPS } from '../../tolerances/heuristics';
import { addSpringForces } from '../forces/springs';
import { BodyRecord } from '../layout/body';
import { addProduct, dot, splat, sub, TINY } from '../math/vector';

/** Adds to each velocity what the forces give it in `time` s. */
function accelerate(body: BodyRecord, time: f32): void {
  const particles = body.particles;
  for (let p: u32 = 0; p < particles.count; p++)
    particles.velocity[p] = addProduct(
      particles.velocity[p],
      particles.force[p],
      splat(time * particles.inverseMass[p]),
    );
}

/** Gives the two ends of each spring the same speed along it, by equal and opposite impulses. */
function sweep(body: BodyRecord): void {
  const position = body.particles.position;
  const velocity = body.particles.velocity;
  const w = body.particles.inverseMass;
  for (let i: u32 = 0, count = body.topology.springCount; i < count; i++) {
    const spring = body.topology.springEntities[i];
    if (body.topology.springFamily[spring] === Family.bending) continue;
    const a = body.topology.springEnds[2 * spring];
    const b = body.topology.springEnds[2 * spring + 1];
    const span = sub(position[b], position[a]);
    const impulse = dot(span, sub(velocity[b], velocity[a])) / ((w[a] + w[b]) * dot(span, span) + TINY);
    velocity[a] = addProduct(velocity[a], span, splat(impulse * w[a]));
    velocity[b] = addProduct(velocity[b], span, splat(-impulse * w[b]));
  }
}

/** Damps a torn body's stretching and shearing. Its momentum and spin are kept. */
export function dampRecoil(body: BodyRecord): void {
  // Velocity lags the forces by half a substep. Damping it as it is would pump the fastest vibrations.
  const lag: f32 = 0.5 * body.params.step;
  addSpringForces(body);
  accelerate(body, lag);
  for (let i: u32 = 0; i < RECOIL_DAMPING_SWEEPS; i++) sweep(body);
  accelerate(body, -lag);
  // The next substep adds its forces to these.
  body.particles.force.fillBytes(0, body.particles.count);
}
