/**
 * Gives more substeps to an island in which a rope can bear a weight. Between its links and its contacts, a particle then
 * goes a h² one way and back (kernels/assembly/solve/mass/). If that is long, the rope kinks, or passes through another.
 *
 * It does not wait for the load, since the solver's error under one is a spring that a shorter substep would stiffen.
 */
import { Shape } from '../../components/enums.js';
import { SETTINGS } from '../../components/settings.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import {
  CROSSED_ROPE_TRAVEL,
  LOADED_ROPE_RATE,
  RUNNING_ROPE_TRAVEL,
} from '../../kernels/tolerances/heuristics.js';
import { MIN_ROPE_TRAVEL, ROPE_TRAVEL_ACCELERATION } from '../../kernels/tolerances/solve.js';
import { mayHit } from '../collide/pairs.js';
import { baseSubsteps } from '../prepare/substeps.js';
import type { BodyState, ColliderState, Island } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { steppedUp } from './collider-substeps.js';

/** Hair meets its colliders in another way. */
const isRope = (body: BodyState): boolean => has(body, Has.Rope) && !has(body, Has.Skinned);

function hasWeight({ joints }: State, island: Island): boolean {
  return (
    island.bodies.some((body) => body.nearColliders.some(isDynamic)) ||
    joints.list.some((joint) => joint.island === island && joint.ends.some(({ entity }) => isDynamic(entity)))
  );
}

/** In substeps a second. */
function rateFor(rope: BodyState): number {
  if (!rope.nearBodies.some(isRope)) return LOADED_ROPE_RATE;
  const travel = Math.max(MIN_ROPE_TRAVEL, CROSSED_ROPE_TRAVEL * rope.record.params.thickness);
  return Math.max(LOADED_ROPE_RATE, Math.sqrt(ROPE_TRAVEL_ACCELERATION / travel));
}

/**
 * For a rope that runs over scenery, in substeps a second. A load M that is stopped from a speed v pulls a particle of solver
 * mass m into an edge by v h √(M / m). If that is a segment or more, the next particle cannot take over, and the rope jams.
 */
function runningRateFor(state: State, island: Island, rope: BodyState): number {
  const { bounds, winch, solid, contact, topology } = rope.record;
  const shrinkage = Math.abs(state.heap.f32[solid.scaleLagAt]) * contact.spacing * topology.cellCount;
  const hauled = Math.abs(winch.firstTravel) + Math.abs(winch.lastTravel) + shrinkage;
  const speed = Math.max(bounds.speed, hauled * state.settings.tickRate);
  const rate = speed / (RUNNING_ROPE_TRAVEL * contact.spacing);
  const isInTheWay = (collider: ColliderState): boolean =>
    !isDynamic(collider) && collider.record.shape !== Shape.plane && mayHit(state, island, rope, collider);
  return rate > LOADED_ROPE_RATE && rope.nearColliders.some(isInTheWay) ? rate : 0;
}

/** A setting below the default scales the count down too. */
export function addSubstepsForRopes(state: State): void {
  for (const island of state.islands.awake) {
    let [needed, running] = [0, 0];
    for (const body of island.bodies) {
      if (!isRope(body)) continue;
      const fraction = Math.min(1, baseSubsteps(state, body) / SETTINGS.substeps.default);
      needed = Math.max(needed, Math.round((fraction * rateFor(body)) / state.settings.tickRate));
      running = Math.max(running, (fraction * runningRateFor(state, island, body)) / state.settings.tickRate);
    }
    if (Math.max(needed, running) > island.substeps && hasWeight(state, island))
      island.substeps = steppedUp(state, Math.max(needed, island.substeps), running);
  }
}
