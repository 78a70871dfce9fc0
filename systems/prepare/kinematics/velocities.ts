/** Changes the velocities of bodies and colliders with a mass, as if together they were one rigid body. */
import type { EntityRecord } from '../../../components/entity.js';
import { cross, minus, norm, plus, times, tripleAt } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { has, Has } from '../../../components/tags.js';
import { vectorsOf } from '../../bodies/columns.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { refresh } from '../cook.js';

export function stop(state: State, things: Iterable<EntityRecord>): void {
  const { velocity, angularVelocity } = state.tables.Anchor;
  for (const thing of things) {
    if (has(thing, Has.Body)) vectorsOf(state, thing as BodyState, 'velocity').fill(0);
    else for (const rates of [velocity, angularVelocity]) rates.fill(0, 3 * thing.slot, 3 * thing.slot + 3);
  }
}

/** Adds `velocity` + `spin` × (x − `center`) at each point x of the world. */
export function addVelocities(
  state: State,
  things: Iterable<EntityRecord>,
  center: Triple,
  velocity: Triple,
  spin: Triple,
): void {
  if (norm(velocity) + norm(spin) === 0) return;
  const { Anchor, Transform } = state.tables;
  for (const thing of things) {
    const at = 3 * thing.slot;
    const arm = minus(tripleAt(Transform.position, at), center);
    if (!has(thing, Has.Body)) {
      Anchor.velocity.set(plus(tripleAt(Anchor.velocity, at), plus(velocity, cross(spin, arm))), at);
      Anchor.angularVelocity.set(plus(tripleAt(Anchor.angularVelocity, at), spin), at);
      continue;
    }
    const { frame, address } = (thing as BodyState).record;
    refresh(state, thing as BodyState);
    frame.fraction = 1;
    frame.setCenter(...times(arm, -1));
    frame.setVelocity(...velocity);
    frame.setAngularVelocity(...spin);
    state.kernels.addFrameVelocity(address);
  }
}
