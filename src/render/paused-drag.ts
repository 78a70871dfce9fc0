/** Moves a dragged anchor or collider while no time passes. What is tied to it goes along, so nothing snaps afterwards. */
import { minus, norm, plus, times, type Triple } from '../../components/math/vector.js';
import { linksOf } from '../../systems/prepare/kinematics/groups.js';
import { BODIES } from '../../systems/runtime/queries.js';
import type { AnchorHandle } from '../handles/anchor.js';
import { inside } from '../handles/handle.js';
import type { Body } from '../types/body.js';
import type { Anchor } from '../types/collider.js';
import type { Simulation } from '../types/simulation.js';
import { tripleOf } from './pose.js';

/** The move for each tick of settling, in m. It is absolute because it must be less than a joint closes in a tick. */
const STEP = 0.02;
/** It bounds the cost of one long move of the pointer. */
const MAX_STEPS = 100;

export function bodiesTiedTo(anchor: Anchor): Body[] {
  const [state, record] = (anchor as AnchorHandle)[inside]('makeDraggable');
  const joined = new Set((linksOf(state).get(record) ?? []).map(({ other }) => other.entity));
  return state.entities
    .query(BODIES)
    .filter(
      (body) =>
        joined.has(body) || [...body.topology.attachedPins.values()].some((pin) => pin.anchor === record),
    )
    .map(({ handle }) => handle as Body);
}

/** `travel` is how far the pointer has just moved, in m. A weight stops short of `target` where its chain holds it. */
export function dragWhilePaused(
  simulation: Simulation,
  anchor: Anchor,
  target: Triple,
  travel: number,
): void {
  const bodies = bodiesTiedTo(anchor);
  if (bodies.length === 0) return anchor.teleport(target);
  const steps = Math.min(Math.ceil(travel / STEP), MAX_STEPS);
  for (let step = 0; step < steps && anchor.alive; step++) {
    const from = tripleOf(anchor.position);
    const gap = minus(target, from);
    anchor.teleport(plus(from, times(gap, Math.min(1, Math.max(STEP, travel / steps) / norm(gap)))));
    simulation.settle({
      bodies: bodies.filter(({ alive }) => alive),
      seconds: 1 / simulation.settings.tickRate,
    });
  }
}
