/** Wakes the bodies whose surroundings have changed. */
import type { EntityRecord } from '../../components/entity.js';
import { Region } from '../../components/enums.js';
import { isDynamic } from '../../components/tags.js';
import { wake } from '../bodies/stale.js';
import { topSpeed } from '../collide/bounds.js';
import { STILL_RANGE, TIME_TO_SLEEP } from '../finalize/sleep.js';
import { ENABLED_BODIES, WIND_ZONES } from '../runtime/queries.js';
import type { State } from '../runtime/state.js';
import { blowsOn } from '../wind/sample.js';
import { isStirred } from '../wind/stirring.js';

function mix(hash: number, entity: EntityRecord): number {
  return Math.imul(Math.imul(hash ^ entity.serial, 0x9e3779b1) ^ entity.revision, 0x85ebca6b);
}

/** Wakes a body if anything near it has been added, removed, moved or changed since the last tick, or if the wind stirs it. */
export function wakeOnChanges(state: State): void {
  const { Body, WindZone } = state.tables;
  const zones = state.entities.query(WIND_ZONES);
  for (const body of state.entities.query(ENABLED_BODIES)) {
    let hash = 0;
    let mustWake = isStirred(state, body);
    for (const other of body.nearBodies) hash = mix(hash, other);
    for (const collider of body.nearColliders) {
      hash = mix(hash, collider);
      // A dynamic collider sleeps with the bodies near it, so a change in what supports it must wake them.
      for (const support of collider.nearColliders) hash = mix(hash, support);
      mustWake ||=
        isDynamic(collider) && topSpeed(state.tables, collider.slot) >= STILL_RANGE / TIME_TO_SLEEP;
    }
    for (const wind of zones)
      if (WindZone.region[wind.slot] !== Region.everywhere && blowsOn(state, wind, body))
        hash = mix(hash, wind);
    if (mustWake || hash !== Body.surroundings[body.slot]) wake(state, body);
    Body.surroundings[body.slot] = hash;
  }
}
