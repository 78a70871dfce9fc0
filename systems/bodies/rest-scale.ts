/**
 * Applies the `restScale` that a body has reached. The particles' places at rest stay those of the mesh, and the springs' rest lengths are scaled. A
 * solid's cells take the scale as they are fitted. Cloth and ropes are cooked again, from a scaled copy of those places.
 */
import { tripleAt } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import { has, Has } from '../../components/tags.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { uniformScaleOf, vectorsOf } from './columns.js';
import { restLengthOf } from './elements.js';
import { storeSpringState } from './solver-state.js';

/** Call it once the record has its addresses. Returns the `Stale` level that a change of scale brings the body to. */
export function applyRestScale(state: State, body: BodyState): number {
  const { cooking, record, topology } = body;
  const scales = tripleAt(state.tables.Body.easedScale, 3 * body.slot);
  const changed = scales.some((scale, k) => scale !== cooking.restScale[k]);
  const isSolid = has(body, Has.SoftBody);
  const scale = uniformScaleOf(state, body);
  cooking.restScale = scales;
  const [x, y, z] = isSolid ? scales : [1, 1, 1];
  record.params.setRestScale(x, y, z, 1);
  if (changed || (cooking.stale === Stale.surface && scales.some((each) => each !== 1))) {
    const { ends, restLength } = state.elements.Spring;
    for (const spring of topology.springs.view())
      restLength[spring] = restLengthOf(state, body, ends[2 * spring], ends[2 * spring + 1]);
  }
  if (scale !== 1) {
    cooking.scaledRest = state.heap.reserve(
      cooking.scaledRest,
      16 * topology.particleCapacity,
      record.address,
    );
    const rest = vectorsOf(state, body, 'rest');
    const { f32 } = state.heap;
    for (let i = 0, at = cooking.scaledRest >>> 2; i < rest.length; i++) f32[at + i] = scale * rest[i];
  }
  record.particles.rest =
    scale === 1 ? state.elements.addressOf('rest', topology.firstParticle) : cooking.scaledRest;
  if (!changed) return Stale.nothing;
  cooking.crackRevision = -1;
  storeSpringState(state, body);
  return isSolid ? Stale.pins : Stale.surface;
}
