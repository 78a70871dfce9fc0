/** Finds the nearest body along a ray. */
import {
  areaVector,
  barycentric,
  dot,
  minus,
  plus,
  times,
  tripleAt,
  unit,
} from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { has, Has } from '../../components/tags.js';
import { refresh } from '../prepare/cook.js';
import { catchUp } from '../prepare/kinematics/faded.js';
import { PRESENT_BODIES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { originOf, vectorsOf, wordsAt } from './columns.js';
import { cellsAlong, searchCells } from './surface-tree.js';

export interface RayHit {
  body: BodyState;
  particle: number;
  triangle: number;
  weights: Triple;
  normal: Triple;
  distance: number;
}

/** `from` is in the body's frame, here and below. */
function hitSurface(state: State, body: BodyState, from: Triple, direction: Triple): RayHit | undefined {
  const { record } = body;
  const triangle = searchCells(state, cellsAlong(state, body, from, direction, 0), (list, count) =>
    state.kernels.castRay(record.address, list, count, ...from, ...direction),
  );
  if (triangle < 0) return undefined;
  // The kernel picks the triangle; the point is worked out again in doubles, since the ray may come from far away.
  const particles = [...wordsAt(state, record.surface.triangles + 12 * triangle, 3)];
  const corners = particles.map((p) => minus(tripleAt(vectorsOf(state, body, 'position'), 4 * p), from));
  const across = areaVector(corners);
  const facing = dot(across, direction);
  if (facing === 0) return undefined;
  const distance = Math.max(0, dot(across, corners[0]) / facing);
  const point = times(direction, distance);
  const gaps = corners.map((corner) => minus(corner, point)).map((gap) => dot(gap, gap));
  // The kernel widens each triangle a little.
  const weights = barycentric(corners, point).map((weight) => Math.max(0, weight)) as Triple;
  return {
    body,
    particle: particles[gaps.indexOf(Math.min(...gaps))],
    triangle,
    weights: times(weights, 1 / (weights[0] + weights[1] + weights[2])),
    normal: unit(times(across, -facing)),
    distance,
  };
}

/** Each segment is a capsule. One that the ray starts in is not met. */
function hitRope(state: State, body: BodyState, from: Triple, direction: Triple): RayHit | undefined {
  const positions = vectorsOf(state, body, 'position');
  const segments = body.topology.triangles.view();
  const radius = body.record.params.thickness;
  const across = (v: Triple): Triple => minus(v, times(direction, dot(v, direction)));
  /** Half the chord that the ray cuts from a ball round a point, or NaN. */
  const halfChord = (point: Triple): number => Math.sqrt(radius * radius - dot(across(point), across(point)));
  let nearest: RayHit | undefined;
  const cells = cellsAlong(state, body, from, direction, radius);
  for (let n = 0; n < (cells?.length ?? segments.length / 2); n++) {
    const i = 2 * (cells?.[n] ?? n);
    const start = minus(tripleAt(positions, 4 * segments[i]), from);
    const span = minus(tripleAt(positions, 4 * segments[i + 1]), tripleAt(positions, 4 * segments[i]));
    const squared = dot(across(span), across(span)) + 1e-30;
    const closest = -dot(across(start), across(span)) / squared;
    // A ray that is not square to the segment enters its cylinder to one side of where it passes closest.
    const shift =
      (halfChord(plus(start, times(span, closest))) * dot(unit(span), direction)) / Math.sqrt(squared);
    const fraction = Math.max(0, Math.min(closest - shift, 1));
    const center = plus(start, times(span, fraction));
    const distance = dot(center, direction) - halfChord(center);
    if (!(distance >= 0 && distance < (nearest?.distance ?? Infinity))) continue;
    const normal = unit(minus(times(direction, distance), center));
    nearest = {
      body,
      particle: segments[i + Math.round(fraction)],
      triangle: i / 2,
      weights: [1 - fraction, fraction, 0],
      normal,
      distance,
    };
  }
  return nearest;
}

/** `direction` has unit length. */
export function raycast(
  state: State,
  origin: Triple,
  direction: Triple,
  mask: number,
  ignore: readonly unknown[],
): RayHit | undefined {
  let nearest: RayHit | undefined;
  for (const body of state.entities.query(PRESENT_BODIES)) {
    if (state.host.pendingRemoval.has(body) || !isInMask(state, body, mask) || ignore.includes(body.handle))
      continue;
    catchUp(state, body);
    if (!state.status.ticking) refresh(state, body);
    const hit = (has(body, Has.Rope) ? hitRope : hitSurface)(
      state,
      body,
      minus(origin, originOf(state, body)),
      direction,
    );
    if (hit && !(nearest && nearest.distance <= hit.distance)) nearest = hit;
  }
  return nearest;
}

/** The mask of a ray or a cut. With all its bits it takes even a body whose layer has none. */
export function isInMask({ tables }: State, { slot }: BodyState, mask: number): boolean {
  return ~mask === 0 || (tables.Filter.layer[slot] & mask) !== 0;
}
