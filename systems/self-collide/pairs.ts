/** Tells the contact kernels, once a tick, what each awake body may touch: itself, and the bodies near it. */
import { SelfCollision } from '../../components/enums.js';
import { has, Has } from '../../components/tags.js';
import { KNOT_TIME } from '../../kernels/tolerances/self-collide.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Whether it is cloth with no pins and no skin. A pin on a collider with a mass is only in `attachedPins`. */
function isLooseCloth(body: BodyState): boolean {
  const isPinned = body.record.particles.pinCount > 0 || body.topology.attachedPins.size > 0;
  return has(body, Has.Cloth) && !has(body, Has.Skinned) && !isPinned;
}

/** The body's setting, with `auto` resolved for this tick. */
function selfCollisionOf({ tables }: State, body: BodyState): SelfCollision {
  // The lips of a cut would sink into one another while the piece still hangs on.
  if (has(body, Has.SoftBody) && body.record.topology.torn) return SelfCollision.surface;
  const setting: SelfCollision = tables.Body.selfCollision[body.slot];
  if (setting !== SelfCollision.auto) return setting;
  return isLooseCloth(body) ? SelfCollision.particles : SelfCollision.off;
}

/** Strands do not meet the others of their character, nor a soft body that they grow from. */
function ignores({ topology: { strands } }: BodyState, other: BodyState): boolean {
  if (!strands) return false;
  return strands.character === other.topology.strands?.character || strands.colliders.includes(other.serial);
}

export function addContactPairs(state: State): void {
  const { islands, kernels } = state;
  const { mayBeTangled, jamTime } = state.tables.Body;
  for (const body of islands.awakeBodies) {
    const { record, serial, slot } = body;
    const mode = selfCollisionOf(state, body);
    record.contact.jamTime = jamTime[slot];
    mayBeTangled[slot] = kernels.addPairsWithin(record.address, serial, mode, mayBeTangled[slot]);
  }
  for (const body of islands.awakeBodies) {
    for (const other of body.nearBodies) {
      if (body.serial < other.serial && !ignores(body, other) && !ignores(other, body))
        kernels.addPairsBetween(body.record.address, other.record.address);
    }
  }
}

/**
 * A heavy load can hold particles deep in one another, and so can a knot. Pushing them apart would add energy for as long
 * as that lasts, so such cloth counts as tangled until it has come free. A knot counts only with `auto`.
 */
export function noteJams({ islands, settings, tables: { Body } }: State): void {
  for (const {
    record: { contact },
    slot,
  } of islands.awakeBodies) {
    const mayBeKnotted = contact.isJammed && Body.selfCollision[slot] === SelfCollision.auto;
    Body.jamTime[slot] = mayBeKnotted || contact.isEmbedded ? Body.jamTime[slot] + 1 / settings.tickRate : 0;
    if ((mayBeKnotted && Body.jamTime[slot] > KNOT_TIME) || (contact.isJammed && contact.isSqueezed))
      Body.mayBeTangled[slot] = 1;
    contact.isJammed = contact.isSqueezed = contact.isEmbedded = false;
  }
}
