/**
 * Added mass ahead of a fast collider that has no mass. Cloth is dragged over such a collider as a rope is over a
 * pulley, and a new particle takes the load every substep or two. Adapting to the load would come too late for each.
 */
import {
  IMPACT_ADDED_MASS,
  IMPACT_MASS_KEPT,
  IMPACT_MASS_RANGE,
  MAX_ADDED_MASS_FRACTION,
} from '../../../tolerances/solve';
import { blockEnd, listNearBlocks } from '../../collide/blocks';
import { localPosition } from '../../collide/frame';
import { distanceOf, isConvex, probeShape } from '../../collide/shapes';
import { BodyRecord } from '../../layout/body';
import { PairRecord } from '../../layout/collider';
import { IslandRecord } from '../../layout/island';
import { addProduct, splat, TINY, zero } from '../../math/vector';

// @inline
function isHitting(pair: PairRecord, body: BodyRecord): bool {
  return (
    pair.body === body &&
    !pair.dynamic &&
    isConvex(pair.collider) &&
    v128.any_true(pair.travel) &&
    v128.any_true(pair.push)
  );
}

/** Raises each particle's `nearness` to that for this collider: 1 on its surface, and 0 from `range` on. */
function markNear(pair: PairRecord, range: f32): void {
  const body = pair.body;
  const nearness = body.solverMass.travel;
  pair.body.collide.measuredRange = -1;
  for (let i: u32 = 0, count = listNearBlocks(pair, range); i < count; i++) {
    for (let p = body.collide.nearBlocks[i], end = blockEnd(body, p); p < end; p++) {
      const distance = distanceOf(probeShape(pair.collider, localPosition(pair, body.particles.position[p])));
      const near: f32 = 1 - abs<f32>(distance) / range;
      if (near > nearness[p]) nearness[p] = near;
    }
  }
}

/** After the added mass has been adapted. Returns whether any such collider has pushed the body in this substep. */
export function addMassAhead(island: IslandRecord, body: BodyRecord): bool {
  const particles = body.particles;
  const nearness = body.solverMass.travel;
  let hitting = changetype<PairRecord>(0);
  for (let i: u32 = 0; i < island.pairCount; i++) {
    if (!isHitting(island.pairs[i], body)) continue;
    if (!hitting) nearness.fillBytes(0, particles.count);
    hitting = island.pairs[i];
    markNear(hitting, IMPACT_MASS_RANGE * body.contact.spacing);
  }
  if (!hitting) return false;
  let nearMass = TINY;
  for (let p: u32 = 0; p < particles.count; p++) nearMass += nearness[p] * particles.mass[p];
  const most = min<f32>(IMPACT_ADDED_MASS, (MAX_ADDED_MASS_FRACTION * island.mass) / nearMass);
  let momentum = zero();
  for (let p: u32 = 0; p < particles.count; p++) {
    const before = particles.addedMass[p];
    if (!(before + nearness[p] > 0 && particles.inverseMass[p] > 0)) continue;
    const after = nearness[p] > 0 ? max<f32>(before, most * nearness[p]) : IMPACT_MASS_KEPT * before;
    particles.addedMass[p] = after;
    momentum = addProduct(momentum, particles.velocity[p], splat((after - before) * particles.mass[p]));
  }
  // What the collider gives to added mass leaves with that mass, and is taken out of its report again.
  hitting.impulse = addProduct(hitting.impulse, momentum, splat(-island.step));
  return true;
}
