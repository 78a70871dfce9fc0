/** Carries contact forces from one substep to the next, so that the solver has little left to do on what rests. */
import { WARM_START_FIT, WARM_START_MATCH_RANGE } from '../../../tolerances/rigid';
import { ColliderRecord, ContactPoint } from '../../layout/collider';
import { clamp, dot, lane3, scale, sub, xyz, zero } from '../../math/vector';
import { growRows } from '../../memory';
import { isAlone } from '../dynamic';
import { probeOf } from '../shapes';
import { tangentOf } from '../squeeze';
import { addImpulses, displacementAt, impulseOf } from './solver';

/** Cloth under a lone collider starts with equal parts of the load. A few particles with all of it would stick when pulled. */
function startsEven(rigid: ColliderRecord, point: ContactPoint): bool {
  return point.pair !== 0 && !point.isSoft && isAlone(rigid);
}

/** A guess at a point's impulse: that of the past point which it continues, and which no other can then have. */
function guessImpulse(rigid: ColliderRecord, point: ContactPoint, step: f32): v128 {
  if (startsEven(rigid, point))
    return probeOf(zero(), max<f32>(0, point.depth) / (rigid.inverseMass * f32(rigid.contactPointCount)));
  const range = WARM_START_MATCH_RANGE * rigid.extent;
  for (let k: u32 = 0; k < rigid.pastContactCount; k++) {
    const past = rigid.pastContacts[k];
    const offset = sub(past.lever, point.lever);
    if (lane3(past.lever) !== f32(point.source) || dot(offset, offset) > range * range) continue;
    past.lever = xyz(past.lever);
    const impulse = scale(xyz(past.force), step * step);
    return probeOf(tangentOf(impulse, point.normal), max<f32>(0, dot(impulse, point.normal)));
  }
  return zero();
}

/**
 * Starts from the impulses λ of the last substep, times the factor that leaves the least energy: λ·b / λᵀAλ, where b is the
 * displacement that the points need. So a resting load is carried over whole, and an impact that has ended is not.
 * Returns whether they fit as they were.
 */
export function warmStart(first: ColliderRecord, step: f32): bool {
  let work: f32 = 0;
  for (let rigid = first; rigid; rigid = rigid.next) {
    for (let i: u32 = 0; i < rigid.contactPointCount; i++) {
      const point = rigid.contactPoints[i];
      const past = (point.change = guessImpulse(rigid, point, step));
      if (lane3(past) > 0) addImpulses(rigid, point, past);
      work += lane3(past) * point.depth - dot(past, point.motion);
    }
  }
  let energy: f32 = 0;
  for (let rigid = first; rigid; rigid = rigid.next)
    for (let i: u32 = 0; i < rigid.contactPointCount; i++)
      energy += dot(impulseOf(rigid.contactPoints[i]), displacementAt(rigid, rigid.contactPoints[i]));
  const excess: f32 = energy > 0 ? clamp(work / energy, 0, 1) - 1 : 0;
  for (let rigid = first; rigid && excess < 0; rigid = rigid.next)
    for (let i: u32 = 0; i < rigid.contactPointCount; i++)
      addImpulses(rigid, rigid.contactPoints[i], scale(rigid.contactPoints[i].change, excess));
  return abs(work - energy) < WARM_START_FIT * energy;
}

/** Makes room for the collider's `pastContactCount`. */
export function reservePastContacts(rigid: ColliderRecord): void {
  rigid.pastContacts = growRows(rigid, rigid.pastContacts, rigid.pastContactCount);
}

/** Keeps a collider's impulses for the next `warmStart`. */
export function keepImpulses(rigid: ColliderRecord, step: f32): void {
  for (let i: u32 = 0; i < rigid.contactPointCount; i++) {
    const point = rigid.contactPoints[i];
    const force = scale(impulseOf(point), 1 / (step * step));
    if (!(point.normalImpulse > 0 && dot(force, force) < Infinity) || startsEven(rigid, point)) continue;
    const index = rigid.pastContactCount++;
    reservePastContacts(rigid);
    rigid.pastContacts[index].lever = probeOf(point.lever, f32(point.source));
    rigid.pastContacts[index].force = xyz(force);
  }
}
