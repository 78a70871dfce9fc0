/** The simulation's calls that take a shape and a filter: checks their input, and names their results by handles. */
import { plus, times } from '../components/math/vector.js';
import { raycast } from '../systems/bodies/raycast.js';
import type { State } from '../systems/runtime/state.js';
import { cut } from '../systems/solve/tear/cut.js';
import { cutFilter, rayFilter } from './definitions/filter.js';
import { pointAt } from './handles/handle.js';
import type { Body } from './types/body.js';
import type { Vec3 } from './types/geometry.js';
import type { CutFilter, Hit, RayFilter } from './types/simulation.js';
import { direction as unitVector, parse, vec3 } from './validate.js';

export function castRay(state: State, origin: Vec3, direction: Vec3, filter: RayFilter): Hit | undefined {
  const from = parse(vec3, origin, 'raycast', 'origin');
  const along = parse(unitVector, direction, 'raycast', 'direction');
  const { mask, maxDistance, ignore } = parse(rayFilter, filter, 'raycast', 'filter');
  const hit = raycast(state, from, along, mask, ignore);
  if (!hit || hit.distance > maxDistance) return undefined;
  const { body, normal, weights, ...numbers } = hit;
  return {
    ...numbers,
    body: body.handle as Body,
    point: pointAt(plus(from, times(along, hit.distance))),
    normal: pointAt(normal),
    barycentric: pointAt(weights),
  };
}

export function cutBodies(state: State, given: Vec3[], filter: CutFilter): Body[] {
  const corners = given.map((corner, i) => parse(vec3, corner, 'cut', 'abc'[i]));
  const { mask } = parse(cutFilter, filter, 'cut', 'filter');
  return cut(state, corners, mask).map((body) => body.handle as Body);
}
