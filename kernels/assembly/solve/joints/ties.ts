/**
 * Collision filters for joints: particles that a joint holds nearer to its other end than contact allows skip that
 * contact.
 */
import { JOINT_FILTER_REACH } from '../../../tolerances/solve';
import { distanceOf, isConvex, probeShape } from '../../collide/shapes';
import { JointEndRecord, JointRecord } from '../../layout/joint';
import { tieTo } from '../../layout/ties';
import { addProduct, dot, splat, sub, zero } from '../../math/vector';
import { growList } from '../../memory';
import { cornersOf, isOnBody, particleAt, weightAt } from './ends';

/** `reach` is measured in the rest shape, in m. The end's own corners are always exempt. */
function tie(end: JointEndRecord, partner: usize, reach: f32): void {
  const body = end.body;
  const ties = body.ties;
  const rest = body.particles.rest;
  if (ties.count === 0) {
    ties.masks = growList(body, ties.masks, body.particles.count);
    ties.masks.fillBytes(0, body.particles.count);
  }
  if (!tieTo(ties, partner)) {
    ties.partners = growList(body, ties.partners, ties.count + 1);
    ties.partners[ties.count++] = partner;
  }
  const bit = tieTo(ties, partner);
  let center = zero();
  for (let corners = cornersOf(end); corners; corners &= corners - 1) {
    const p = particleAt(end, ctz(corners));
    ties.masks[p] |= bit;
    center = addProduct(center, rest[p], splat(weightAt(end, ctz(corners))));
  }
  for (let p: u32 = 0; reach > 0 && p < body.particles.count; p++)
    if (dot(sub(rest[p], center), sub(rest[p], center)) < reach * reach) ties.masks[p] |= bit;
}

export function tieEnds(joint: JointRecord): void {
  const a = joint.a;
  const b = joint.b;
  if (!isOnBody(a)) return;
  let overlap = a.body.params.thickness - joint.length;
  if (isOnBody(b)) {
    overlap += b.body.params.thickness;
    // Within one body, contact is between particles, whose radii are as large as the cells.
    if (a.body === b.body) overlap += a.body.contact.greatestRadius;
    if (!(overlap > 0)) return;
    tie(a, changetype<usize>(b.body), JOINT_FILTER_REACH * overlap);
    tie(b, changetype<usize>(a.body), JOINT_FILTER_REACH * overlap);
  } else if (changetype<usize>(b.shape)) {
    if (isConvex(b.shape)) overlap -= distanceOf(probeShape(b.shape, b.place));
    if (overlap > 0) tie(a, changetype<usize>(b.shape), joint.isPin ? 0 : JOINT_FILTER_REACH * overlap);
  }
}
