/**
 * Keeps a superset of a slow pair's candidates from tick to tick, and picks the candidates from it. Which are
 * picked, and their order, depend only on where the bodies are now. So a superset is a cache, and no part of the state.
 */
import {
  MAX_SUPERSET_MARGIN,
  MIN_SUPERSET_MARGIN,
  SUPERSET_LIFETIME,
  SUPERSET_ROUNDING,
} from '../../tolerances/self-collide';
import { isSolid } from '../layout/body';
import { ContactKind, ContactPair } from '../layout/contact-pair';
import { add, clamp, greater, lesser, splat, sub, sum, zero } from '../math/vector';
import { growList, skip } from '../memory';
import { widest } from './bounds';
import { longestEdge, spacingOf } from './candidates';
import { findCandidates } from './search';
import { pickSurfaces } from './surfaces';

/** The most that one side has moved against the other since the last call, in m; or NaN. */
function takeShift(pair: ContactPair): f32 {
  const vertexCount = pair.first.contact.vertexCount + pair.second.contact.vertexCount;
  let reference = (pair.reference = growList(pair.owner, pair.reference, vertexCount));
  let firstLower = zero();
  let firstUpper = zero();
  let lower = zero();
  let upper = zero();
  let total = zero();
  for (let side = 0; side < 2; side++) {
    const body = side === 0 ? pair.first : pair.second;
    const vertices = body.contact.vertices;
    const previous = body.particles.previous;
    firstLower = lower;
    firstUpper = upper;
    lower = splat(f32.MAX_VALUE);
    upper = splat(-f32.MAX_VALUE);
    for (let i: u32 = 0, count = body.contact.vertexCount; i < count; i++) {
      const move = sub(previous[vertices[i]], reference[i]);
      reference[i] = previous[vertices[i]];
      lower = lesser(lower, move);
      upper = greater(upper, move);
      total = add(total, move);
    }
    reference = skip(reference, body.contact.vertexCount);
  }
  const shift = sub(pair.offset, pair.supersetOffset);
  pair.supersetOffset = pair.offset;
  // The boxes pass over a NaN, and the total does not.
  return widest(add(firstLower, shift), add(firstUpper, shift), lower, upper) + 0 * sum(total);
}

// @inline
function revisionOf(pair: ContactPair): u32 {
  return pair.first.contact.revision + pair.second.contact.revision;
}

function listSuperset(pair: ContactPair, margin: f32, needed: f32): void {
  const owner = pair.owner;
  findCandidates(pair, margin, true);
  pair.supersetMargin = margin;
  if (owner.contact.search.crowded) {
    // A search that overflows skips candidates, and which ones must not depend on the tick in which the superset was
    // made.
    pair.supersetMargin = 0;
    if (margin > needed) findCandidates(pair, needed, true);
  }
  const spare = pair.superset;
  pair.superset = pair.candidates;
  pair.supersetCount = pair.count;
  pair.candidates = spare;
  const distances = pair.supersetDistances;
  pair.supersetDistances = pair.distances;
  pair.distances = distances;
  pair.supersetTravel = 0;
  pair.supersetRevision = revisionOf(pair);
}

/**
 * Lists the candidates of a pair that meets by its surfaces. `travel` is how far its sides move against each other in a
 * tick, in m. Returns false if a superset would be of no use.
 */
export function pickFromSuperset(pair: ContactPair, travel: f32): bool {
  // A superset must hold the flat edges too. On solids that is nearly all of them, and a search passes over them.
  if (pair.kind === ContactKind.edgeEdge && isSolid(pair.first) && isSolid(pair.second)) return false;
  const spacing = spacingOf(pair);
  const needed = pair.searchMargin + pair.motion + SUPERSET_ROUNDING * longestEdge(pair);
  if (!(needed + travel < MAX_SUPERSET_MARGIN * spacing)) return false;
  pair.supersetTravel += takeShift(pair);
  if (!(pair.supersetRevision === revisionOf(pair) && pair.supersetTravel < pair.supersetMargin - needed))
    listSuperset(
      pair,
      clamp(
        needed + SUPERSET_LIFETIME * travel,
        MIN_SUPERSET_MARGIN * spacing,
        MAX_SUPERSET_MARGIN * spacing,
      ),
      needed,
    );
  pickSurfaces(pair, needed);
  return true;
}
