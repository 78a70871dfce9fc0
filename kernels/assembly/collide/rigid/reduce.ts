/** Thins out a collider's contact points. Many on one flat patch say no more than those at its corners, and converge slowly. */
import { MANIFOLD_TILT, RIGID_PRECISION, SAME_NORMAL_COSINE } from '../../../tolerances/rigid';
import { ColliderRecord, ContactPoint } from '../../layout/collider';
import { add, cross, dot, normalize, scale, vector, zero } from '../../math/vector';

/** The directions, 45° apart, in which a patch is tilted. A list of no more points than this is left as it is. */
const TILTS: u32 = 8;

/** Removes the points from `first` on whose `source` has been cleared. */
export function removeCleared(rigid: ColliderRecord, first: u32): void {
  let count = first;
  for (let i = first; i < rigid.contactPointCount; i++) {
    const point = rigid.contactPoints[i];
    if (!point.source) continue;
    if (count < i)
      memory.copy(
        changetype<usize>(rigid.contactPoints[count]),
        changetype<usize>(point),
        offsetof<ContactPoint>(),
      );
    count++;
  }
  rigid.contactPointCount = count;
}

/** The point of a patch that would end the substep deepest if the collider were tilted. It marks the whole patch as seen. */
function deepestOfPatch(rigid: ColliderRecord, first: u32, tilt: v128): ContactPoint {
  const normal = rigid.contactPoints[first].normal;
  let best = rigid.contactPoints[first];
  let least: f32 = Infinity;
  for (let i = first; i < rigid.contactPointCount; i++) {
    const point = rigid.contactPoints[i];
    if (point.isSoft || !(dot(point.normal, normal) > SAME_NORMAL_COSINE)) continue;
    point.isSeen = true;
    const height = point.separation + dot(point.normal, point.motion) + dot(point.lever, tilt);
    if (!(height < least - RIGID_PRECISION)) continue;
    least = height;
    best = point;
  }
  return best;
}

/** Of the points from `first` on that have the same normal, keeps the deepest, and the deepest at each tilt. */
export function reducePoints(rigid: ColliderRecord, first: u32): void {
  const points = rigid.contactPoints;
  const count = rigid.contactPointCount;
  if (count - first <= TILTS) return;
  // Each soft point has particles of its own to push.
  for (let i = first; i < count; i++) points[i].isSeen = points[i].isKept = points[i].isSoft;
  for (let i = first; i < count; i++) {
    if (points[i].isSeen) continue;
    const normal = points[i].normal;
    // A direction askew to the axes, so that a row of points along one has no two equally low.
    let tilt = scale(normalize(cross(normal, vector(0.3, 0.1, 0.9))), MANIFOLD_TILT / rigid.extent);
    deepestOfPatch(rigid, i, zero()).isKept = true;
    for (let k: u32 = 0; k < TILTS; k++) {
      deepestOfPatch(rigid, i, tilt).isKept = true;
      tilt = scale(add(tilt, cross(normal, tilt)), Mathf.SQRT1_2);
    }
  }
  for (let i = first; i < count; i++) if (!points[i].isKept) points[i].source = 0;
  removeCleared(rigid, first);
}
