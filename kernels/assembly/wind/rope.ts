/** The force of the air on each segment of a rope. */
import { BodyRecord } from '../layout/body';
import { add, addProduct, dot, length, scale, splat, sub, TINY } from '../math/vector';

/**
 * The cross-flow principle (Hoerner 1965): F = ½ ρ d l (C |vₙ| vₙ + π Cₛ |v| vₜ), with vₙ and vₜ the air's relative
 * velocity across the segment and along it. Each end takes half, by its own velocity. As on a triangle, each factor is
 * capped so that the force never does more than stop the relative motion.
 */
export function findRopeForces(body: BodyRecord): void {
  const air = body.air;
  const cells = body.topology.cells;
  const position = body.particles.position;
  const velocity = body.particles.velocity;
  const across: f32 = 0.5 * body.params.drag * body.params.thickness;
  const along: f32 = 0.5 * Mathf.PI * body.params.skinDrag * body.params.thickness;
  const perMass: f32 = 0.5 / (body.params.step * f32(air.heldSubsteps));
  air.force.fillBytes(0, body.particles.count);
  for (let i: u32 = 0; i < 2 * body.topology.cellCount; i++) {
    const p = cells[i];
    const span = sub(position[cells[i ^ 1]], position[p]);
    const squared = dot(span, span) + TINY;
    const flow = air.windy ? sub(air.velocity[p], velocity[p]) : f32x4.neg(velocity[p]);
    const tangential = scale(span, dot(flow, span) / squared);
    const normal = sub(flow, tangential);
    const size = sqrt<f32>(squared);
    const most = perMass * body.particles.mass[p];
    const force = addProduct(
      scale(normal, min<f32>(across * size * length(normal), most)),
      tangential,
      splat(min<f32>(along * size * length(flow), most)),
    );
    air.force[p] = add(air.force[p], force);
  }
}
