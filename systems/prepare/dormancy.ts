/**
 * Takes sleeping bodies out of every loop of the tick. A body is dormant only while a tick would leave it as it is, so the
 * tag cannot change a result, and a snapshot does not hold it. Whatever changes a body, or a collider near it, rouses it.
 */
import { findRoot } from '../../components/math/union-find.js';
import { has, Has } from '../../components/tags.js';
import { rouse, rouseAll } from '../bodies/dormancy.js';
import { DORMANT_BODIES, TICKING_BODIES, WIND_ZONES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { isStirred } from '../wind/stirring.js';
import { refresh } from './cook.js';
import { surroundingsOf } from './wake.js';

/** Writes a number of the air's description. Returns whether it differs from the last tick's. */
function note(air: number[], at: number, values: ArrayLike<number>, from: number): boolean {
  const differs = air[at] !== values[from];
  air[at] = values[from];
  return differs;
}

/** Whether a body that stands still may feel another wind than in the last tick. Gusts and blasts never hold still. */
function hasAirChanged({ air, dormancy, entities, tables }: State): boolean {
  const { blowing, turbulence } = tables.WindZone;
  const last = dormancy.air;
  let changed = false;
  let gusty = air.blasts.length > 0;
  let at = 1;
  for (const { serial, revision, slot, script } of entities.query(WIND_ZONES)) {
    gusty ||= script.gusts.length > 0;
    changed ||= last[at] !== serial || last[at + 1] !== revision;
    last[at++] = serial;
    last[at++] = revision;
    for (let k = 0; k < 3; k++) changed = note(last, at++, blowing, 3 * slot + k) || changed;
    changed = note(last, at++, turbulence, slot) || changed;
  }
  // The first number is the length of the list, or 0 after gusts.
  changed ||= gusty || last[0] !== at;
  last[0] = gusty ? 0 : at;
  return changed;
}

/** Looks for the changes that nothing announces: in the wind, and in the forces that a game writes. */
export function watchDormantBodies(state: State): void {
  const { dormancy, elements, entities, kernels, tables } = state;
  const windy = hasAirChanged(state);
  if (!state.settings.sleeping || state.scheduling.settling) return rouseAll(state);
  if (!windy && !elements.exposed) return;
  const { found } = dormancy;
  for (const body of entities.query(DORMANT_BODIES)) {
    if (elements.exposed) refresh(state, body);
    if (
      (elements.exposed && kernels.hasForce(body.record.address)) ||
      (windy &&
        (isStirred(state, body, false) ||
          surroundingsOf(state, body, 0) !== tables.Body.surroundings[body.slot]))
    )
      found.push(body);
  }
  for (let body = found.pop(); body; body = found.pop()) rouse(state, body);
}

/** Whether it has slept through this tick, and follows nothing that moves by itself. */
function mayLieDormant({ tables }: State, body: BodyState): boolean {
  const { attachedPins, skinAnchor, rests } = body.topology;
  if (!tables.Body.asleep[body.slot] || body.checked || body.drawing.dirty) return false;
  for (const collider of body.nearColliders) if (has(collider, Has.Active)) return false;
  return attachedPins.size === 0 && !skinAnchor && !rests;
}

/** Bodies that touch lie dormant together, and not at all if one has a joint. It must be the last use of their `index`. */
export function retireSleepers(state: State): void {
  const { broadPhase, dormancy, entities, islands, joints, scheduling } = state;
  const bodies = entities.query(TICKING_BODIES);
  if (bodies.length === islands.awakeBodies.length || scheduling.settling) return;
  if (dormancy.blocked.length < islands.parents.length)
    dormancy.blocked = new Uint8Array(islands.parents.length);
  const blocked = dormancy.blocked.fill(0, 0, bodies.length);
  for (const { node } of joints.list) blocked[findRoot(islands.parents, node)] = 1;
  for (const body of bodies)
    if (!mayLieDormant(state, body)) blocked[findRoot(islands.parents, body.index)] = 1;
  // Backwards, since the list is live.
  for (let i = bodies.length - 1; i >= 0; i--) {
    if (blocked[findRoot(islands.parents, i)]) continue;
    dormancy.tree.set(bodies[i], bodies[i].box);
    entities.setTag(bodies[i], Has.Dormant, true);
    broadPhase.sorted.length = 0;
    dormancy.supportsLast = false;
  }
}
