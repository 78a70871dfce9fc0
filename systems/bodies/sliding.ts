/** Where a rope's material is, while it slides through its particles: see kernels/assembly/solve/sliding/. */
import { minus, norm, tripleAt } from '../../components/math/vector.js';
import { has, Has } from '../../components/tags.js';
import { MIN_SLID_LINK } from '../../kernels/tolerances/solve.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { uniformScaleOf, vectorsOf } from './columns.js';
import { restLengthOf } from './elements.js';
import { distanceAt } from './winding.js';

/** A current segment, and a fraction along it. */
type Along = [cell: number, fraction: number];

/** A spring's rest length, with the rope that has slid into it or out of it, in m. */
export function slidLengthOf({ elements }: State, { topology }: BodyState, spring: number): number {
  const { Particle, Spring } = elements;
  const first = topology.firstParticle;
  const gained =
    Particle.slid[first + Spring.ends[2 * spring + 1]] - Particle.slid[first + Spring.ends[2 * spring]];
  return Math.max(Spring.restLength[spring] + gained, MIN_SLID_LINK * Spring.restLength[spring]);
}

function slidOf({ elements }: State, { topology }: BodyState): Float32Array {
  const { firstParticle, particleCount } = topology;
  return elements.Particle.slid.subarray(firstParticle, firstParticle + particleCount);
}

/** A rope's rest lengths have changed by this factor. What has slid is rope too. */
export function scaleSlid(state: State, body: BodyState, factor: number): void {
  const slid = slidOf(state, body);
  for (let p = 0; p < slid.length; p++) slid[p] *= factor;
}

/** The particles have been placed. They keep what has slid only if their distances fit that better than the mesh. */
export function matchSlid(state: State, body: BodyState): void {
  if (!has(body, Has.Rope)) return;
  const [slid, position] = [slidOf(state, body), vectorsOf(state, body, 'position')];
  const segments = body.topology.triangles.view();
  let improvement = 0;
  for (let i = 0; i < segments.length; i += 2) {
    const [a, b] = [segments[i], segments[i + 1]];
    const span = norm(minus(tripleAt(position, 4 * a), tripleAt(position, 4 * b)));
    const extension = span - restLengthOf(state, body, a, b);
    improvement += Math.abs(extension) - Math.abs(extension - slid[b] + slid[a]);
  }
  if (!(improvement > 0)) slid.fill(0);
}

function slidAt({ elements }: State, { topology }: BodyState, cell: number, side: number): number {
  return elements.Particle.slid[topology.firstParticle + topology.triangles.at(2 * cell + side)];
}

export const hasSlid = (state: State, body: BodyState, cell: number): boolean =>
  has(body, Has.Rope) && (slidAt(state, body, cell, 0) !== 0 || slidAt(state, body, cell, 1) !== 0);

/** Takes a point from the segments as they have slid by `from` times, to those as they have by `to` times. Each is 0 or 1. */
function convert(state: State, body: BodyState, [cell, fraction]: Along, from: number, to: number): Along {
  const { topology } = body;
  const lengthOf = (segment: number): number =>
    uniformScaleOf(state, body) * (distanceAt(topology, segment, 1) - distanceAt(topology, segment, 0));
  const endOf = (side: number, times: number): number =>
    side * lengthOf(cell) + times * slidAt(state, body, cell, side);
  const segments = topology.triangles.view();
  // In m of material, from the own place of the segment's first particle.
  let along = (1 - fraction) * endOf(0, from) + fraction * endOf(1, from);
  while (along < endOf(0, to) && segments[2 * cell - 1] === segments[2 * cell]) along += lengthOf(--cell);
  while (along > endOf(1, to) && segments[2 * cell + 2] === segments[2 * cell + 1]) along -= lengthOf(cell++);
  return [cell, Math.max(0, Math.min(1, (along - endOf(0, to)) / (endOf(1, to) - endOf(0, to)) || 0))];
}

/** Where a point of a rope's material now lies between the particles. */
export const fromMaterial = (state: State, body: BodyState, ...along: Along): Along =>
  convert(state, body, along, 0, 1);

/** The material that now lies at a point between a rope's particles. */
export const toMaterial = (state: State, body: BodyState, ...along: Along): Along =>
  hasSlid(state, body, along[0]) ? convert(state, body, along, 1, 0) : along;
