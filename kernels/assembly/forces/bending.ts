/**
 * Most cloth bends far too softly to need a solve in every substep. Its bending is then found as a force, and held for
 * several substeps. The force is that at the middle of the hold, which neither adds energy nor takes more than the solve
 * would. That is stable while ω H < √2, for a hold of H and the fastest bending mode ω.
 */
import { BodyRecord, hoist } from '../layout/body';
import { addProduct, mul, splat, sub } from '../math/vector';
import { solveChainBending } from '../solve/chain-bending';
import { solveHeldHinges } from '../solve/hinges';

/** The constraints move each particle by h² F / m, so one solve from the predicted positions gives the forces. */
function findBendingForces(body: BodyRecord, held: u32): void {
  const h = body.params.step;
  const lead = hoist(body, splat(0.5 * f32(held + 1) * h));
  const count = body.particles.count;
  const position = body.particles.position;
  const previous = body.particles.previous;
  const velocity = body.particles.velocity;
  const force = body.constraints.bendingForce;
  for (let p: u32 = 0; p < count; p++) {
    previous[p] = position[p];
    force[p] = position[p] = addProduct(position[p], velocity[p], lead);
  }
  if (body.chains.bending) solveChainBending(body);
  solveHeldHinges(body);
  const inverseSquare = hoist(body, splat(1 / (h * h)));
  const mass = body.particles.mass;
  for (let p: u32 = 0; p < count; p++) {
    force[p] = mul(mul(sub(position[p], force[p]), splat(mass[p])), inverseSquare);
    position[p] = previous[p];
  }
}

/** Cuts the tick into equal holds, and finds the forces at the start of each. */
export function holdBending(body: BodyRecord, substep: u32, substeps: u32): void {
  const holds = (substeps - 1) / body.constraints.bendingHold + 1;
  const held = (substeps - 1) / holds + 1;
  if (substep % held === 0) findBendingForces(body, min(held, substeps - substep));
}
