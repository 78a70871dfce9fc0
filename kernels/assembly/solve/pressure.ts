/** The gas in closed cloth, as one constraint on the volume that the surface encloses. */
import { BodyRecord } from '../records';
import { addAt, addProduct, cross, dot, lane0, splat, sub, TINY } from '../vector';

/** Gas that is squeezed below the rest volume pushes back harder, by up to this factor. */
const MOST_SQUEEZE: f32 = 20;

/**
 * Each particle is pushed by p ∂V/∂x, its share of the pressure on its triangles. Light cloth is softer in the solver
 * than in life, and a fixed pressure would blow it up without end. So the push stops at the volume of a ball of the
 * same area, stretched as far as Laplace's law, tension = p R / 2, says that this fabric stretches.
 */
export function solvePressure(body: BodyRecord): void {
  const position = body.position;
  const triangles = body.triangles;
  // Six times ∂V/∂x. The normals are not needed again until they are drawn.
  const gradient = body.normals;
  gradient.fillBytes(0, body.particleCount);
  const inside = position[triangles[0]];
  let size: f64 = 0;
  for (let corner: u32 = 0; corner < 3 * body.triangleCount; corner += 3) {
    const a = position[triangles[corner]];
    const normal = cross(sub(position[triangles[corner + 1]], a), sub(position[triangles[corner + 2]], a));
    size += dot(sub(a, inside), normal);
    for (let k: u32 = 0; k < 3; k++) addAt(gradient.addressOf(triangles[corner + k]), normal);
  }
  let mobility: f32 = TINY;
  for (let p: u32 = 0; p < body.particleCount; p++)
    mobility += body.inverseMass[p] * dot(gradient[p], gradient[p]);

  const volume = f32(size / 6);
  const restRadius = sqrt<f32>(body.restArea / (4 * Mathf.PI));
  const stretch = min<f32>(
    1 + (body.pressure * restRadius) / (lane0(body.familyStiffness) + TINY),
    min<f32>(body.maxStretch, 4),
  );
  const radius = restRadius * stretch;
  const room: f32 = (4 / 3) * Mathf.PI * radius * radius * radius - volume;
  const squeeze = min<f32>(max<f32>(body.restVolume / max<f32>(volume, TINY), 1), MOST_SQUEEZE);
  // Boyle's law would be as stiff as a solid; the square keeps a cushion soft and still bears a load.
  const push = (body.pressure * squeeze * squeeze * body.step * body.step) / 6;
  const multiplier = max<f32>(0, min<f32>(push, (6 * room) / mobility));
  for (let p: u32 = 0; p < body.particleCount; p++) {
    position[p] = addProduct(position[p], gradient[p], splat(multiplier * body.inverseMass[p]));
  }
}
