/** The gas in closed cloth, as one constraint on the volume that the surface encloses. */
import { MAX_PRESSURE_FACTOR } from '../../tolerances/solve';
import { BodyRecord } from '../layout/body';
import { addAt, addProduct, cross, dot, lane0, splat, sub, TINY } from '../math/vector';

/**
 * Each particle is pushed by p ∂V/∂x, its part of the pressure on its triangles. Light cloth is softer in the solver
 * than in life, and a fixed pressure would blow it up without end. So the push stops at the volume of a ball of the
 * same area, stretched as far as Laplace's law, tension = p R / 2, says that this fabric stretches.
 */
export function solvePressure(body: BodyRecord): void {
  const position = body.particles.position;
  const triangles = body.surface.triangles;
  // Six times ∂V/∂x. The normals are not needed again until they are drawn.
  const gradient = body.render.normals;
  gradient.fillBytes(0, body.particles.count);
  const inside = position[triangles[0]];
  let size: f64 = 0;
  for (let corner: u32 = 0; corner < 3 * body.surface.triangleCount; corner += 3) {
    const a = position[triangles[corner]];
    const normal = cross(sub(position[triangles[corner + 1]], a), sub(position[triangles[corner + 2]], a));
    size += dot(sub(a, inside), normal);
    for (let k: u32 = 0; k < 3; k++) addAt(gradient.addressOf(triangles[corner + k]), normal);
  }
  let inverseEffectiveMass: f32 = TINY;
  for (let p: u32 = 0; p < body.particles.count; p++)
    inverseEffectiveMass += body.particles.inverseMass[p] * dot(gradient[p], gradient[p]);

  const volume = f32(size / 6);
  const restRadius = sqrt<f32>(body.surface.restArea / (4 * Mathf.PI));
  const stretch = min<f32>(
    1 +
      (body.params.pressure * restRadius) /
        (lane0(body.params.familyStiffness) * body.particles.leastStiffnessScale + TINY),
    min<f32>(body.params.maxStretch, 4),
  );
  const radius = restRadius * stretch;
  const room: f32 = (4 / 3) * Mathf.PI * radius * radius * radius - volume;
  const squeeze = min<f32>(
    max<f32>(body.surface.restVolume / max<f32>(volume, TINY), 1),
    MAX_PRESSURE_FACTOR,
  );
  // Boyle's law would be as stiff as a solid; the square keeps a cushion soft and still bears a load.
  const push = (body.params.pressure * squeeze * squeeze * body.params.step * body.params.step) / 6;
  const multiplier = max<f32>(0, min<f32>(push, (6 * room) / inverseEffectiveMass));
  for (let p: u32 = 0; p < body.particles.count; p++) {
    position[p] = addProduct(position[p], gradient[p], splat(multiplier * body.particles.inverseMass[p]));
  }
}
