/**
 * Lists the particles of one body that may touch. Each pair of patches that are near one another keeps its own Verlet
 * list, with a margin that only their own relative motion uses up. So the tip of a flag is searched often, and the rest of
 * it seldom. The patch pairs are found by a spatial hash, and hold while every patch stays within a larger box, its fence.
 */
import {
  FENCE_TURN_FRACTION,
  MAX_FENCE_ROOM,
  MAX_PATCH_MARGIN,
  MIN_FENCE_ROOM,
  MIN_PATCH_MARGIN,
  PATCH_SPEED_FACTOR,
} from '../../tolerances/self-collide';
import { ContactPair } from '../layout/contact-pair';
import { clusterOf, ParticlePair, particlesIn, Patch, patchAt, Patches } from '../layout/patches';
import { Search } from '../layout/search';
import {
  add,
  cube,
  div,
  greater,
  lane0,
  length,
  lesser,
  mul,
  scale,
  splat,
  sub,
  TINY,
  zero,
} from '../math/vector';
import { growList, growRows, next, NONE } from '../memory';
import { distanceOfBoxes, widest } from './bounds';
import { inScope, particlesOf, setParticles } from './candidates';
import { addNearParticles } from './clusters';
import { clearHash, findOverlaps } from './hash';
import { sortCandidates } from './order';
import { candidateAt } from './particles';
import { leastDistanceOf } from './radii';
import { beginSearch } from './search';

/** The cluster pairs of a patch with itself. */
const UPPER_TRIANGLE: u32 = 0x080c0e0f;

/** The corners of the box that a patch sweeps in this substep, seen from a frame that moves by `drift`. */
// @inline
function sweptLower(patch: Patch, drift: v128): v128 {
  return add(patch.lower, lesser(zero(), sub(drift, patch.mostMove)));
}

// @inline
function sweptUpper(patch: Patch, drift: v128): v128 {
  return add(patch.upper, greater(zero(), sub(drift, patch.leastMove)));
}

/** Moves the fences on, and returns whether every patch is still within its own. */
function fencesHold(patches: Patches): bool {
  const drift = patches.drift;
  const shift = (patches.shift = add(patches.shift, drift));
  let outside = zero();
  for (let i: u32 = 0, count = patches.count; i < count; i++) {
    const patch = patchAt(patches, i);
    outside = v128.or(outside, f32x4.lt(sub(sweptLower(patch, drift), shift), patch.fenceLower));
    outside = v128.or(outside, f32x4.gt(sub(sweptUpper(patch, drift), shift), patch.fenceUpper));
  }
  return !v128.any_true(outside);
}

/** Fences each patch with where it will go in the rest of the tick, and gives the hash those boxes, widened by its reach. */
function setFences(patches: Patches, search: Search, spacing: f32, substepsLeft: f32): void {
  let drift = zero();
  for (let i: u32 = 0; i < patches.count; i++)
    drift = add(drift, add(patchAt(patches, i).leastMove, patchAt(patches, i).mostMove));
  patches.drift = drift = scale(drift, 0.5 / f32(patches.count));
  patches.shift = zero();
  search.lower = splat(f32.MAX_VALUE);
  search.upper = splat(-f32.MAX_VALUE);
  const most = splat(MAX_FENCE_ROOM * spacing);
  for (let i: u32 = 0; i < patches.count; i++) {
    const patch = patchAt(patches, i);
    const down = scale(greater(zero(), sub(drift, patch.leastMove)), substepsLeft);
    const up = scale(greater(zero(), sub(patch.mostMove, drift)), substepsLeft);
    const room = cube(MIN_FENCE_ROOM * spacing + FENCE_TURN_FRACTION * length(greater(down, up)));
    patch.fenceLower = sub(sweptLower(patch, drift), lesser(most, add(down, room)));
    patch.fenceUpper = add(sweptUpper(patch, drift), lesser(most, add(up, room)));
    const box = search.boxes[i];
    search.lower = lesser(search.lower, (box.lower = sub(patch.fenceLower, cube(patch.reach))));
    search.upper = greater(search.upper, (box.upper = add(patch.fenceUpper, cube(patch.reach))));
    search.features[i] = i;
  }
  search.count = patches.count;
}

// @inline
function addRow(pair: ContactPair, first: u32, second: u32): void {
  const patches = pair.owner.contact.patches;
  setParticles(pair.candidates[pair.count], i32x4(first, 0, second, 0));
  pair.count += u32(
    inScope(
      pair,
      particlesIn(clusterOf(patchAt(patches, first), 0))[0],
      particlesIn(clusterOf(patchAt(patches, second), 0))[0],
    ),
  );
}

function addOverlaps(pair: ContactPair, search: Search): bool {
  pair.candidates = growRows(pair.owner, pair.candidates, pair.count + search.overlapCount);
  for (let i: u32 = 0; i < search.overlapCount; i++)
    addRow(pair, search.overlaps[2 * i], search.overlaps[2 * i + 1]);
  return true;
}

/**
 * Lists the pairs of patches whose fences come within reach. They have no candidates yet, so the candidates' rows are
 * scratch.
 */
function listPatchPairs(pair: ContactPair, patches: Patches, substepsLeft: f32): void {
  const body = pair.owner;
  const search = beginSearch(body, 0);
  clearHash(body, search, patches.count);
  setFences(patches, search, body.contact.spacing, substepsLeft);
  pair.count = 0;
  pair.candidates = growRows(body, pair.candidates, patches.count);
  for (let i: u32 = 0; i < patches.count; i++) addRow(pair, i, i);
  findOverlaps(pair, search, addOverlaps);
  sortCandidates(pair, patches.count);
  patches.pairs = growRows(body, patches.pairs, (patches.pairCount = pair.count));
  for (let i: u32 = 0; i < pair.count; i++) {
    const near = patches.pairs[i];
    const first = (near.first = patchAt(patches, pair.candidates[i].a));
    const second = (near.second = patchAt(patches, pair.candidates[i].c));
    near.present =
      (u32.MAX_VALUE >> (32 - 8 * first.clusterCount)) & (0x01010101 * ((1 << second.clusterCount) - 1));
    if (first === second) near.present &= UPPER_TRIANGLE;
    near.margin = -1;
    near.tabled = NONE;
  }
  patches.searched = growList(body, patches.searched, patches.pairCount + 1);
  pair.count = 0;
}

/**
 * Particles that keep the distance d, and move by m against each other, touch on their way only if they end within
 * √(d² + m²). This bounds how much more than d that is, in m, given 1 / 2d.
 */
// @inline
function dipOf(motion: f32, factor: f32): f32 {
  return lane0(lesser(splat(motion), splat(factor * motion * motion)));
}

/** Takes this substep's motion from each pair's margin, lists the pairs that have none left, and returns their number. */
function findOutdated(patches: Patches, dipFactor: f32): u32 {
  const searched = patches.searched;
  let count: u32 = 0;
  for (let near = patches.pairs[0], left = patches.pairCount; left > 0; left--, near = next(near)) {
    const motion = widest(
      near.first.leastMove,
      near.first.mostMove,
      near.second.leastMove,
      near.second.mostMove,
    );
    const margin = near.margin - motion;
    near.motion = motion;
    near.margin = margin;
    near.isCurrent = u32(margin >= dipOf(motion, dipFactor));
  }
  for (let near = patches.pairs[0], left = patches.pairCount; left > 0; left--, near = next(near)) {
    const isCurrent = near.isCurrent;
    searched[count] = near;
    count += 1 - isCurrent;
  }
  return count;
}

/**
 * Gives the outdated pairs new margins, and returns how many need a search: those whose boxes are within the margin.
 */
function renewMargins(patches: Patches, count: u32, dipFactor: f32, spacing: f32, substepsLeft: f32): u32 {
  const searched = patches.searched;
  let kept: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const near = searched[i];
    const first = near.first;
    const second = near.second;
    const expected = splat(PATCH_SPEED_FACTOR * near.motion + TINY);
    const lasts = lesser(splat(substepsLeft), f32x4.floor(div(splat(MAX_PATCH_MARGIN * spacing), expected)));
    const margin = dipOf(near.motion, dipFactor) + MIN_PATCH_MARGIN * spacing + lane0(mul(lasts, expected));
    const gap =
      distanceOfBoxes(first.lower, first.upper, second.lower, second.upper) - first.reach - second.reach;
    near.margin = lane0(greater(splat(margin), splat(gap)));
    near.isSearched = u32(gap < margin);
  }
  for (let i: u32 = 0; i < count; i++) {
    const near = searched[i];
    const isSearched = near.isSearched;
    searched[kept] = near;
    kept += isSearched;
  }
  return kept;
}

function dropOutdatedCandidates(pair: ContactPair): void {
  const rows = pair.candidates;
  let kept: u32 = 0;
  for (let i: u32 = 0, count = pair.count; i < count; i++) {
    const isCurrent = candidateAt(pair, i).patches.isCurrent;
    setParticles(rows[kept], particlesOf(rows[i]));
    kept += isCurrent;
  }
  pair.count = kept;
}

/**
 * Merges the candidates from `kept` on into those before, by their patch pairs. The order of solving then does not depend
 * on when each was found. If it did, each search would jolt a heap, and the jolt would bring on the next search.
 */
function mergeCandidates(pair: ContactPair, kept: u32): void {
  if (kept === 0) return;
  const rows = pair.candidates;
  const added = pair.count - kept;
  const spare = (pair.owner.contact.spare = growRows(pair.owner, pair.owner.contact.spare, added));
  for (let i: u32 = 0; i < added; i++) setParticles(spare[i], particlesOf(rows[kept + i]));
  for (let left = added; left > 0; left--) {
    const row = changetype<ParticlePair>(spare[left - 1]);
    for (
      ;
      kept > 0 && changetype<usize>(candidateAt(pair, kept - 1).patches) > changetype<usize>(row.patches);
      kept--
    )
      setParticles(rows[kept + left - 1], particlesOf(rows[kept - 1]));
    setParticles(rows[kept + left - 1], particlesOf(spare[left - 1]));
  }
}

/** Brings the candidates up to date, once the patches have been fitted to this substep. */
export function listParticles(pair: ContactPair, isFirst: bool, substepsLeft: u32): void {
  const body = pair.owner;
  const contact = body.contact;
  const patches = contact.patches;
  if (isFirst || !fencesHold(patches)) listPatchPairs(pair, patches, f32(substepsLeft));
  const dipFactor: f32 = 0.5 / leastDistanceOf(body);
  const outdated = findOutdated(patches, dipFactor);
  if (outdated === 0) return;
  dropOutdatedCandidates(pair);
  const kept = pair.count;
  addNearParticles(
    pair,
    patches,
    renewMargins(patches, outdated, dipFactor, contact.spacing, f32(substepsLeft)),
  );
  mergeCandidates(pair, kept);
  // A batch reads four whole rows.
  for (let i = pair.count; i < pair.count + 3; i++)
    setParticles(pair.candidates[i], particlesOf(pair.candidates[0]));
}
