/** Wakes the bodies whose surroundings have changed. */
import type { EntityRecord } from '../../components/entity.js';
import { isDynamic } from '../../components/tags.js';
import { wake } from '../bodies/stale.js';
import { topSpeed } from '../collide/bounds.js';
import { STILL_RANGE, TIME_TO_SLEEP } from '../finalize/sleep.js';
import { ENABLED_BODIES, WIND_ZONES } from '../runtime/queries.js';
import type { State } from '../runtime/state.js';
import { blowsOn, isChanging } from '../wind/sample.js';

function mix(hash: number, entity: EntityRecord): number {
  return Math.imul(Math.imul(hash ^ entity.serial, 0x9e3779b1) ^ entity.revision, 0x85ebca6b);
}

/** Wakes a body if anything near it has been added, removed, moved or changed since the last tick. */
export function wakeOnChanges(state: State): void {
  const { Body } = state.tables;
  const zones = state.entities.query(WIND_ZONES);
  for (const body of state.entities.query(ENABLED_BODIES)) {
    let hash = 0;
    let mustWake = false;
    for (const other of body.nearBodies) hash = mix(hash, other);
    for (const collider of body.nearColliders) {
      hash = mix(hash, collider);
      // A dynamic collider sleeps with the bodies near it, so a change in what supports it must wake them.
      for (const support of collider.nearColliders) hash = mix(hash, support);
      mustWake ||=
        isDynamic(collider) && topSpeed(state.tables, collider.slot) >= STILL_RANGE / TIME_TO_SLEEP;
    }
    for (const wind of zones) {
      if (!blowsOn(state, wind, body)) continue;
      hash = mix(hash, wind);
      mustWake ||= isChanging(state, wind);
    }
    if (mustWake || hash !== Body.surroundings[body.slot]) wake(state, body);
    Body.surroundings[body.slot] = hash;
  }
}
