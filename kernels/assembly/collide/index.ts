/**
 * Contact between bodies and colliders, once a substep. The contact that is solved last is met best, so dynamic
 * colliders go before the others, and each collider's triangles before its particles.
 */
import { Shape } from '../../../components/enums';
import {
  EDGE_MEASURE_PERIOD,
  MAX_PINCH_ROUNDS,
  MAX_TRIANGLE_ROUNDS,
  SLIDING_CLEARANCE,
} from '../../tolerances/collide';
import { FLUSH_GAP } from '../../tolerances/rigid';
import { BodyRecord, isCloth, isRope, isSolid } from '../layout/body';
import { FeatureCandidate } from '../layout/collide-state';
import { PairRecord } from '../layout/collider';
import { IslandRecord } from '../layout/island';
import { isSampled, loadOf } from '../layout/load';
import { filterBitOf } from '../layout/filters';
import { reserveList, reserveRows, Rows, skip } from '../memory';
import { settleLoans } from '../solve/joints/index';
import { beginSupports } from '../solve/mass/support';
import { BLOCK, boxBlocks } from './blocks';
import { collideTriangles } from './candidates';
import { accumulateImpulse } from './dynamic';
import { measureEdges } from './edges';
import { hasPenetratingFeatures } from './features';
import { setFrame } from './frame';
import { collideHeightfieldTriangles } from './heightfield-features';
import { collideParticles, stopDroppedParticles, stopFlungParticles } from './particles';
import { isPinched, relaxContacts } from './relax';
import { solveRigidContacts } from './rigid-contacts';
import { collideRoundTriangles } from './round';
import { isRound } from './shapes';
import { freeSunkSegments } from './sunk-segments';

/** A body has room for full lists of candidates with this many colliders. More share that room, down to MIN_ROWS each. */
const FULL_LISTS: u32 = 6;
const MIN_ROWS: u32 = 64;

function collidePair(island: IslandRecord, pair: PairRecord, substep: u32): void {
  const shape = pair.collider.shape;
  setFrame(pair, substep, island.substeps);
  pair.sampled = u32(isSampled(loadOf(pair), substep, island.substeps));
  pair.filterBit = filterBitOf(pair.body.filters, changetype<usize>(pair.collider));
  if (pair.filterBit && isSolid(pair.body)) pair.thickness = pair.clearance = FLUSH_GAP;
  if (isRope(pair.body))
    pair.clearance = pair.thickness * (pair.body.sliding.isActive ? SLIDING_CLEARANCE : 1);
  pair.relaxed =
    pair.dynamic | u32(!isCloth(pair.body) && !pair.notesSupports && hasPenetratingFeatures(pair));
  pair.firstContact = pair.body.collide.softContactCount;
  pair.contactCount = 0;
  pair.body.collide.measuredRange = -1;
  pair.needsAnotherRound = u32(shape !== Shape.plane && !pair.notesSupports);
  for (let round = 0; round < MAX_TRIANGLE_ROUNDS && pair.needsAnotherRound; round++) {
    pair.needsAnotherRound = 0;
    if (shape === Shape.heightfield) collideHeightfieldTriangles(pair);
    else if (isRound(pair.collider) && !pair.dynamic) collideRoundTriangles(pair);
    else collideTriangles(pair, EDGE_MEASURE_PERIOD - 1 - (substep % EDGE_MEASURE_PERIOD));
    if (pair.needsAnotherRound | pair.relaxed) pair.body.collide.measuredRange = -1;
  }
  if (isRope(pair.body) && !pair.notesSupports && hasPenetratingFeatures(pair)) freeSunkSegments(pair);
  collideParticles(pair);
  if (pair.relaxed) relaxContacts(pair);
  if (pair.relaxed && !pair.dynamic && pair.body.sliding.isActive) stopDroppedParticles(pair);
  accumulateImpulse(pair, island.step);
}

/** Readies the pairs from `first` to `end`, which are all those of one body. */
function beginBody(island: IslandRecord, first: u32, end: u32, substep: u32): void {
  const pairs = island.pairs;
  const body = pairs[first].body;
  // Dynamic colliders are listed first and planes last.
  if (pairs[first].collider.shape === Shape.plane) body.collide.slipping = false;
  else if (substep % EDGE_MEASURE_PERIOD === 0) measureEdges(body, body.particles.previous, island.impact);
  for (let i = first; i < end && substep % EDGE_MEASURE_PERIOD === 0; i++) {
    const state = body.collide;
    pairs[i].listed = 0;
    pairs[i].candidates = changetype<Rows<FeatureCandidate>>(
      state.candidates[(i - first) * state.candidatesPerPair],
    );
    pairs[i].keptBlocks = skip(state.keptBlocks, (i - first) * state.blocksPerPair);
    pairs[i].margins = skip(state.keptMargins, (i - first) * state.blocksPerPair * BLOCK);
  }
  boxBlocks(body);
  if (body.collide.anyDepenetrated) {
    body.collide.depenetrations.fillBytes(0, body.collide.capacity);
    for (let p: u32 = 0; p < body.collide.capacity; p++) body.collide.overlaps[p].pair = 0;
  }
  body.collide.anyDepenetrated = false;
}

/** A pass over the particles alone, which notes those that lie on the collider. */
function noteSupports(island: IslandRecord, pair: PairRecord, substep: u32): void {
  beginSupports(pair.body);
  pair.notesSupports = 1;
  collidePair(island, pair, substep);
  pair.notesSupports = 0;
}

function collideBody(island: IslandRecord, first: u32, end: u32, substep: u32): void {
  const pairs = island.pairs;
  const body = pairs[first].body;
  beginBody(island, first, end, substep);
  body.collide.strayed = false;
  if (pairs[first].dynamic) body.solverMass.needsSupports = true;
  if (body.solverMass.needsSupports) beginSupports(body);
  for (let i = first; i < end && pairs[first].dynamic; i++)
    if (!pairs[i].dynamic) noteSupports(island, pairs[i], substep);
  for (let round = 0; round < MAX_PINCH_ROUNDS; round++) {
    body.collide.softContactCount = 0;
    let pushedBack = false;
    for (let i = first; i < end; i++) {
      collidePair(island, pairs[i], substep);
      if (i > first && v128.any_true(pairs[i].push)) pushedBack = true;
    }
    let pinched = false;
    for (let i = first; pushedBack && !pinched && i < end && pairs[i].dynamic; i++)
      pinched = isPinched(pairs[i]);
    if (!pinched) break;
  }
}

/** One past the last pair of the body whose first pair this is. */
function endOfBody(island: IslandRecord, first: u32): u32 {
  let end = first + 1;
  while (end < island.pairCount && island.pairs[end].body === island.pairs[first].body) end++;
  return end;
}

function collideIsland(island: IslandRecord, substep: u32): void {
  for (let first: u32 = 0; first < island.pairCount; first = endOfBody(island, first))
    collideBody(island, first, endOfBody(island, first), substep);
  // What contact has done to lent mass reaches its lender before the lender meets the floor.
  settleLoans(island, substep);
  for (let i: u32 = 0; i < island.dynamicCount; i++)
    solveRigidContacts(island.dynamics[i], substep, island.substeps, island.step);
}

/** Contact among particles could push them back into a collider. Where there is any, the colliders go after it. */
function runsAfterSelfCollide(island: IslandRecord): bool {
  for (let i: u32 = 0; i < island.bodyCount; i++) if (island.bodies[i].contact.hasPairs) return true;
  return false;
}

/** Whether a body that may touch another surface moves farther than its thickness in a substep. */
function hasFastSurface(island: IslandRecord): bool {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    if (body.contact.hasSurfacePairs && body.bounds.speed * island.step > body.params.thickness) return true;
  }
  return false;
}

/** Two fast surfaces can move together until scenery stops one, and then cross. So scenery stops it before they meet too. */
function stopAtScenery(island: IslandRecord, substep: u32): void {
  for (let first: u32 = 0; first < island.pairCount; first = endOfBody(island, first)) {
    let isBegun = false;
    for (let i = first, end = endOfBody(island, first); i < end; i++) {
      const pair = island.pairs[i];
      if (pair.dynamic || v128.any_true(pair.travel) || !pair.body.contact.hasSurfacePairs) continue;
      if (!isBegun) beginBody(island, first, end, substep);
      isBegun = true;
      noteSupports(island, pair, substep);
    }
  }
}

export function collide(island: IslandRecord, substep: u32): void {
  if (!runsAfterSelfCollide(island)) collideIsland(island, substep);
  else if (hasFastSurface(island)) stopAtScenery(island, substep);
}

export function collideAfterSelfCollide(island: IslandRecord, substep: u32): void {
  if (runsAfterSelfCollide(island)) collideIsland(island, substep);
}

/** Last of all, the colliders have another turn with the bodies that have `strayed` since their first. */
export function collideStrays(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0, boxed: usize = 0; i < island.pairCount; i++) {
    const pair = island.pairs[i];
    if (!pair.body.collide.strayed) continue;
    if (boxed !== changetype<usize>(pair.body)) boxBlocks(pair.body);
    boxed = changetype<usize>(pair.body);
    if (!pair.dynamic) {
      collidePair(island, pair, substep);
      continue;
    }
    setFrame(pair, substep, island.substeps);
    stopFlungParticles(pair);
    accumulateImpulse(pair, island.step);
  }
}

/** Makes room for a tick's work, so that a worker need not wait for memory in a substep. */
export function reserveCollideState(body: BodyRecord, pairs: u32): void {
  const count = body.particles.count;
  const state = body.collide;
  const rows = MIN_ROWS + (count * FULL_LISTS) / max<u32>(pairs, FULL_LISTS);
  if (pairs !== state.pairCount || 2 * rows !== state.candidatesPerPair || count > state.capacity) {
    state.pairCount = pairs;
    state.blocksPerPair = min<u32>(count, 2 * rows) / BLOCK + 2;
    state.candidatesPerPair = 2 * rows;
    state.keptBlocks = reserveList(body, state.keptBlocks, pairs * state.blocksPerPair);
    state.keptMargins = reserveList(body, state.keptMargins, pairs * state.blocksPerPair * BLOCK);
    state.candidates = reserveRows(body, state.candidates, pairs * state.candidatesPerPair);
  }
  if (state.capacity >= count) return;
  state.capacity = count;
  state.blocks = reserveList(body, state.blocks, 2 * (count / BLOCK + 4));
  state.blockGaps = reserveList(body, state.blockGaps, count / BLOCK + 4);
  state.nearBlocks = reserveList(body, state.nearBlocks, count / BLOCK + 2);
  state.madeFeature = reserveRows(body, state.madeFeature, 1);
  state.snagged = reserveList(body, state.snagged, count);
  state.close = reserveList(body, state.close, count);
  state.closeParticles = reserveList(body, state.closeParticles, count);
  state.grippedParticles = reserveList(body, state.grippedParticles, count);
  state.margins = reserveList(body, state.margins, count);
  state.visitors = reserveList(body, state.visitors, count);
  state.depenetrations = reserveList(body, state.depenetrations, count);
  state.overlaps = reserveRows(body, state.overlaps, count);
  state.gripped = reserveList(body, state.gripped, count);
}
