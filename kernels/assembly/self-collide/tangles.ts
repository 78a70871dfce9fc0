/**
 * Cloth that did not collide with itself may lie through itself when it begins to. Pushing such layers apart has no
 * solution, and adds energy for as long as it is tried. So the particles that lie deep in others are marked as tangled,
 * and two tangled particles do not collide. The rest do, and a particle joins them as soon as it has come free.
 */
import { HOOKED_TIME, MIN_EMBEDDED_VERTICES, TANGLED_FRACTION } from '../../tolerances/self-collide';
import { isCloth } from '../layout/body';
import { ContactPair, contactPairsOf } from '../layout/contact-pair';
import { length, sub } from '../math/vector';
import { growList } from '../memory';
import { candidateAt } from './particles';
import { listParticles } from './patch-pairs';
import { fitPatches, patchesOf } from './patches';
import { MAX_CANDIDATES } from './search';

/** Returns whether it marked any particle. */
function markCandidates(pair: ContactPair): bool {
  const position = pair.owner.particles.position;
  const tangled = pair.owner.contact.patches.tangled;
  let any = false;
  for (let i: u32 = 0; i < pair.count; i++) {
    const row = candidateAt(pair, i);
    if (!(length(sub(position[row.a], position[row.b])) < TANGLED_FRACTION * row.distance)) continue;
    tangled[row.a] = tangled[row.b] = 1;
    any = true;
  }
  return any;
}

/** Before the substeps: marks the tangled particles for this tick, and returns whether there are any. */
export function markTangles(pair: ContactPair): bool {
  const body = pair.owner;
  const count = body.particles.count;
  const patches = patchesOf(body);
  patches.tangled = growList(body, patches.tangled, count);
  patches.tangled.fillBytes(0, count);
  memory.copy(
    body.particles.previous.addressOf(0),
    body.particles.position.addressOf(0),
    count * sizeof<v128>(),
  );
  fitPatches(pair, true);
  // A full list has left pairs out. The next has room for them, since it leaves out those that have been marked.
  do {
    listParticles(pair, true, 0);
    if (!markCandidates(pair)) break;
    body.contact.isTangled = true;
  } while (pair.count >= MAX_CANDIDATES * body.contact.vertexCount);
  return body.contact.isTangled;
}

/**
 * Cloth that stays through a solid is hooked on it: what is outside is held out, and what is inside is pushed in vain, which
 * would crumple and shake it for ever. So the two do not collide until the cloth has come free. `pair` lists what is inside.
 */
export function releaseIfHooked(pair: ContactPair): void {
  const cloth = pair.first;
  if (!isCloth(cloth) || cloth.skin.enabled || pair.count < MIN_EMBEDDED_VERTICES) return;
  cloth.contact.isEmbedded = true;
  if (!(cloth.contact.jamTime > HOOKED_TIME)) return;
  const contact = pair.owner.contact;
  for (let k: u32 = 0; k < contact.pairCount; k++) {
    const other = contactPairsOf(contact)[k];
    const isBetween =
      other.first === cloth
        ? other.second === pair.second
        : other.first === pair.second && other.second === cloth;
    if (!isBetween) continue;
    other.isReleased = true;
    other.inReach = false;
    other.count = other.contactCount = 0;
  }
}
