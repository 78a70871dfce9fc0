/**
 * Makes up for the lack of imperfections: a sheet that is exactly flat and upright would balance on its edge for ever, and
 * a plumb rope on its end, since nothing picks a side to buckle to. Rounding picks one, except in an axis-aligned plane.
 */
import { has, Has } from '../../components/tags.js';
import { BUCKLING_LENGTH, BUCKLING_NUDGE_SPEED } from '../../kernels/tolerances/heuristics.js';
import { slidLengthOf } from '../bodies/sliding.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** The ripple's waves across the sheet's width and up its height. */
const WAVES = [0.4, 1.4, 0.4];

function ripple({ elements }: State, { record, topology }: BodyState, axis: number): void {
  const { position, velocity, inverseMass } = elements.Particle;
  for (let p = topology.firstParticle; p < topology.firstParticle + topology.particleCount; p++) {
    if (inverseMass[p] === 0) continue;
    let turns = 0;
    for (let k = 0; k < 3; k++) {
      const size = record.bounds.upper(k) - record.bounds.lower(k);
      if (size > 0) turns += (WAVES[k] * (position[4 * p + k] - record.bounds.lower(k))) / size;
    }
    velocity[4 * p + axis] += BUCKLING_NUDGE_SPEED * (4 * Math.abs(turns - Math.round(turns)) - 1);
  }
}

/** Whether a segment of a rope that lies along an axis is crushed. A taut rope does not buckle. */
function isCrushed(state: State, body: BodyState, axis: number): boolean {
  const { Particle, Spring } = state.elements;
  const { springs, firstParticle } = body.topology;
  for (let i = 0; i < springs.length; i++) {
    const spring = springs.at(i);
    const from = Particle.position[4 * (firstParticle + Spring.ends[2 * spring]) + axis];
    const to = Particle.position[4 * (firstParticle + Spring.ends[2 * spring + 1]) + axis];
    if (Math.abs(to - from) < BUCKLING_LENGTH * slidLengthOf(state, body, spring)) return true;
  }
  return false;
}

/** A rope that is curved in a plane can buckle in that plane. A sheet needs something to stand on. */
function needsRipple(state: State, body: BodyState, flatAxes: number): boolean {
  if (has(body, Has.Cloth)) return body.nearColliders.length + body.nearBodies.length > 0;
  const along = [0b110, 0b101, 0b011].indexOf(flatAxes);
  return has(body, Has.Rope) && along >= 0 && isCrushed(state, body, along);
}

/** Gives such a body a faint ripple. The bodies must have been measured. */
export function seedBuckling(state: State): void {
  const { gravity } = state.settings;
  if (gravity[0] === 0 && gravity[1] === 0 && gravity[2] === 0) return;
  for (const body of state.islands.awakeBodies) {
    const { bounds } = body.record;
    if (state.tables.Body.gravityScale[body.slot] === 0) continue;
    let flatAxes = 0;
    for (let axis = 0; axis < 3; axis++)
      if (gravity[axis] === 0 && bounds.lower(axis) === bounds.upper(axis)) flatAxes |= 1 << axis;
    if (flatAxes === 0 || !needsRipple(state, body, flatAxes)) continue;
    for (let axis = 0; axis < 3; axis++) if (flatAxes & (1 << axis)) ripple(state, body, axis);
  }
}
