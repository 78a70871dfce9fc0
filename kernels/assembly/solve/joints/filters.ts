/**
 * Collision filters for joints: particles that a joint holds nearer to its other end than contact allows skip that
 * contact.
 */
import { JOINT_FILTER_REACH } from '../../../tolerances/solve';
import { distanceOf, isConvex, probeShape } from '../../collide/shapes';
import { JointEndRecord, JointRecord } from '../../layout/joint';
import { filterBitOf } from '../../layout/filters';
import { addProduct, dot, splat, sub, zero } from '../../math/vector';
import { growList } from '../../memory';
import { cornersOf, isOnBody, particleAt, weightAt } from './ends';

/** `reach` is measured in the rest shape, in m. The end's own corners are always exempt. */
function addFilter(end: JointEndRecord, partner: usize, reach: f32): void {
  const body = end.body;
  const filters = body.filters;
  const rest = body.particles.rest;
  if (filters.count === 0) {
    filters.masks = growList(body, filters.masks, body.particles.count);
    filters.masks.fillBytes(0, body.particles.count);
  }
  if (!filterBitOf(filters, partner)) {
    filters.partners = growList(body, filters.partners, filters.count + 1);
    filters.partners[filters.count++] = partner;
  }
  const bit = filterBitOf(filters, partner);
  let center = zero();
  for (let corners = cornersOf(end); corners; corners &= corners - 1) {
    const p = particleAt(end, ctz(corners));
    filters.masks[p] |= bit;
    center = addProduct(center, rest[p], splat(weightAt(end, ctz(corners))));
  }
  for (let p: u32 = 0; reach > 0 && p < body.particles.count; p++)
    if (dot(sub(rest[p], center), sub(rest[p], center)) < reach * reach) filters.masks[p] |= bit;
}

export function filterEnds(joint: JointRecord): void {
  const a = joint.a;
  const b = joint.b;
  if (!isOnBody(a)) return;
  let overlap = a.body.params.thickness - joint.length;
  if (isOnBody(b)) {
    overlap += b.body.params.thickness;
    // Within one body, contact is between particles, whose radii are as large as the cells.
    if (a.body === b.body) overlap += a.body.contact.greatestRadius;
    if (!(overlap > 0)) return;
    addFilter(a, changetype<usize>(b.body), JOINT_FILTER_REACH * overlap);
    addFilter(b, changetype<usize>(a.body), JOINT_FILTER_REACH * overlap);
  } else if (changetype<usize>(b.shape)) {
    if (isConvex(b.shape)) overlap -= distanceOf(probeShape(b.shape, b.place));
    if (overlap > 0) addFilter(a, changetype<usize>(b.shape), joint.isPin ? 0 : JOINT_FILTER_REACH * overlap);
  }
}
