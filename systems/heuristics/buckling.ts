/**
 * Makes up for the lack of imperfections: a sheet that is exactly flat and upright would balance on its edge for ever, and
 * a plumb rope on its end, since nothing picks a side to buckle to. Rounding picks one, except in an axis-aligned plane.
 */
import { minus, norm, tripleAt } from '../../components/math/vector.js';
import { has, Has } from '../../components/tags.js';
import { BUCKLING_LENGTH, BUCKLING_NUDGE_SPEED } from '../../kernels/tolerances/heuristics.js';
import { vectorsOf } from '../bodies/columns.js';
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

/** A rope that is curved in a plane can buckle in that plane, and a taut one does not buckle. */
function isCrushedColumn(state: State, body: BodyState, flatAxes: number): boolean {
  if ((flatAxes & (flatAxes - 1)) === 0) return false;
  const { ends } = state.elements.Spring;
  const position = vectorsOf(state, body, 'position');
  return body.topology.springs.view().some((spring) => {
    const span = minus(
      tripleAt(position, 4 * ends[2 * spring]),
      tripleAt(position, 4 * ends[2 * spring + 1]),
    );
    return norm(span) < BUCKLING_LENGTH * slidLengthOf(state, body, spring);
  });
}

/** Gives such a body a faint ripple once it nears something to stand on. The bodies must have been measured. */
export function seedBuckling(state: State): void {
  const { gravity } = state.settings;
  if (gravity[0] === 0 && gravity[1] === 0 && gravity[2] === 0) return;
  for (const body of state.islands.awakeBodies) {
    const { record } = body;
    if (has(body, Has.SoftBody) || body.nearColliders.length + body.nearBodies.length === 0) continue;
    if (state.tables.Body.gravityScale[body.slot] === 0) continue;
    let flatAxes = 0;
    for (let axis = 0; axis < 3; axis++)
      if (gravity[axis] === 0 && record.bounds.lower(axis) === record.bounds.upper(axis))
        flatAxes |= 1 << axis;
    if (has(body, Has.Rope) && !isCrushedColumn(state, body, flatAxes)) continue;
    for (let axis = 0; axis < 3; axis++) if (flatAxes & (1 << axis)) ripple(state, body, axis);
  }
}
