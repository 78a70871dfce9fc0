/** Finds the nearest body along a ray. */
import { AXES, cross, dot, minus, times } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { refresh } from '../prepare/cook.js';
import { ENABLED_BODIES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

export interface RayHit {
  body: BodyState;
  particle: number;
  point: Triple;
  normal: Triple;
  distance: number;
}

function hitBody(
  { heap, kernels }: State,
  body: BodyState,
  origin: Triple,
  direction: Triple,
): RayHit | undefined {
  const { record } = body;
  const from = minus(origin, [record.particles.originX, record.particles.originY, record.particles.originZ]);
  const triangle = kernels.castRay(record.address, ...from, ...direction);
  if (triangle < 0) return undefined;
  // The kernel picks the triangle; the point is worked out again in doubles, since the ray may come from far away.
  const particles = AXES.map((k) => heap.u32[(record.surface.triangles >>> 2) + 3 * triangle + k]);
  const corners = particles.map((p) =>
    minus(AXES.map((k) => heap.f32[(record.particles.position >>> 2) + 4 * p + k]) as Triple, from),
  );
  const across = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
  const facing = dot(across, direction);
  if (facing === 0) return undefined;
  const distance = Math.max(0, dot(across, corners[0]) / facing);
  const gaps = corners.map((corner) => minus(corner, times(direction, distance))).map((gap) => dot(gap, gap));
  return {
    body,
    particle: particles[gaps.indexOf(Math.min(...gaps))],
    point: minus(origin, times(direction, -distance)),
    normal: times(across, -Math.sign(facing) / Math.sqrt(dot(across, across))),
    distance,
  };
}

/** `direction` has unit length. */
export function raycast(state: State, origin: Triple, direction: Triple): RayHit | undefined {
  let nearest: RayHit | undefined;
  for (const body of state.entities.query(ENABLED_BODIES)) {
    if (state.host.pendingRemoval.has(body)) continue;
    if (!state.status.ticking) refresh(state, body);
    const hit = hitBody(state, body, origin, direction);
    if (hit && !(nearest && nearest.distance <= hit.distance)) nearest = hit;
  }
  return nearest;
}
