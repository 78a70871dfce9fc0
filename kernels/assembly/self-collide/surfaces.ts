/** Finds which vertices touch which triangles, and which edges touch, four candidates at a time. */
import { ADVANCE_GAP_FACTOR, EDGE_END_FRACTION, MAX_ADVANCES } from '../../tolerances/self-collide';
import { ContactKind, ContactPair, ContactScope } from '../layout/contact-pair';
import { Candidate, ClosestPointBatch, Search } from '../layout/search';
import { laneAt } from '../math/lanes';
import { add, div, lesser, mul, scale, splat, sub, sums, zero } from '../math/vector';
import { growList, growRows, List, Rows } from '../memory';
import { isFeatureEdge, leastBend, updateBends } from './bends';
import { inScope, padCandidates, particlesOf, setParticles } from './candidates';
import {
  advance,
  EARLY,
  findClosest,
  findFinal,
  gatherSpans,
  isNearlySquare,
  LATE,
  separationOf,
  vectorsOf,
} from './closest';
import { solveSurfaceContact } from './surface-contact';
import { dropOldContacts, indexOldContacts } from './warm-start';

/** A bit for each of a batch's lanes that is in use. */
// @inline
function usedLanes(remaining: u32): u32 {
  return (1 << min<u32>(4, remaining)) - 1;
}

// @inline
function below(values: v128, limit: f32): u32 {
  return i32x4.bitmask(f32x4.lt(values, splat(limit)));
}

/** Measures four candidates, and returns a bit for each that comes within `reach` during the substep. */
function measureBatch(
  pair: ContactPair,
  batch: ClosestPointBatch,
  rows: Candidate,
  reach: f32,
  edges: bool,
): u32 {
  gatherSpans(
    pair,
    vectorsOf(batch, EARLY),
    pair.first.particles.previous,
    pair.second.particles.previous,
    rows,
    edges,
  );
  findClosest(batch, edges);
  const near = below(batch.distance, reach + pair.motion);
  if (near === 0) return 0;
  gatherSpans(
    pair,
    vectorsOf(batch, LATE),
    pair.first.particles.position,
    pair.second.particles.position,
    rows,
    edges,
  );
  findFinal(batch);
  return near & below(lesser(batch.distance, batch.final), reach);
}

// @inline
function areFeatureEdges(pair: ContactPair, row: Candidate, bend: f32): bool {
  return (
    (u32(isFeatureEdge(pair.first, row.a, row.b, bend)) &
      u32(isFeatureEdge(pair.second, row.c, row.d, bend))) !==
    0
  );
}

// @inline
function distanceOf(batch: ClosestPointBatch, lane: u32): f32 {
  return laneAt(changetype<usize>(batch) + offsetof<ClosestPointBatch>('distance'), lane);
}

/** Notes how far apart a candidate is, and along what axis. */
// @inline
function recordDistance(pair: ContactPair, index: u32, batch: ClosestPointBatch, lane: u32): void {
  const distance = distanceOf(batch, lane);
  pair.distances[index] = distance + pair.travel;
  pair.axes[index] = scale(separationOf(batch, lane), 1 / distance);
}

/** Writes the overlaps after the pair's candidates, but for features that share a particle. Returns where they end. */
// @inline
function expandOverlaps(pair: ContactPair, search: Search, edges: bool): u32 {
  const distinct = u32(pair.first !== pair.second);
  const scoped = pair.scope !== ContactScope.all;
  let end = pair.count;
  for (let i: u32 = 0; i < search.overlapCount; i++) {
    const one = search.overlaps[2 * i];
    const other = search.overlaps[2 * i + 1];
    const row = pair.candidates[end];
    let shared: v128;
    if (edges) {
      const first = v128.load(changetype<usize>(pair.first.surface.edges[one]));
      const second = v128.load(changetype<usize>(pair.second.surface.edges[other]));
      setParticles(row, v128.shuffle<u32>(first, second, 0, 1, 4, 5));
      shared = i32x4.eq(
        v128.shuffle<u32>(first, first, 0, 0, 1, 1),
        v128.shuffle<u32>(second, second, 0, 1, 0, 1),
      );
    } else {
      const vertex = i32x4.splat(pair.first.contact.vertices[one]);
      const corners = v128.load(pair.second.surface.triangles.addressOf(3 * other));
      setParticles(row, v128.shuffle<u32>(vertex, corners, 0, 4, 5, 6));
      shared = i32x4.eq(vertex, v128.shuffle<u32>(corners, corners, 0, 1, 2, 2));
    }
    if (scoped && !inScope(pair, row.a, row.c)) continue;
    end += distinct | u32(!v128.any_true(shared));
  }
  return end;
}

/**
 * Adds to the pair's candidates those of `count` rows that may touch before `margin` is used up. `all` keeps every edge
 * that is near enough, whatever its direction. Rows from the superset come with their `indices` in it.
 */
function keepNear(
  pair: ContactPair,
  rows: Rows<Candidate>,
  indices: List<u32>,
  count: u32,
  margin: f32,
  all: bool,
): void {
  const batch = pair.owner.contact.batch;
  const edges = pair.kind === ContactKind.edgeEdge;
  pair.distances = growList(pair.owner, pair.distances, pair.count + count);
  pair.axes = growList(pair.owner, pair.axes, pair.count + count);
  let kept = pair.count;
  for (let i: u32 = 0; i < count; i += 4) {
    let near = measureBatch(pair, batch, rows[i], pair.gap + margin, edges) & usedLanes(count - i);
    if (indices)
      for (let lane: u32 = 0; lane < min<u32>(4, count - i); lane++)
        pair.supersetDistances[indices[i + lane]] = distanceOf(batch, lane) + pair.supersetTravel;
    if (edges && !all && near !== 0) near &= i32x4.bitmask(isNearlySquare(batch, margin + pair.motion));
    for (; near !== 0; near &= near - 1) {
      const lane = ctz<u32>(near);
      recordDistance(pair, kept, batch, lane);
      setParticles(pair.candidates[kept++], particlesOf(rows[i + lane]));
    }
  }
  pair.count = kept;
}

/** Takes the candidates from a run of overlaps. */
export function filterSurfaces(pair: ContactPair, search: Search): void {
  const edges = pair.kind === ContactKind.edgeEdge;
  const end = edges ? expandOverlaps(pair, search, true) : expandOverlaps(pair, search, false);
  padCandidates(pair, end);
  const rows = changetype<Rows<Candidate>>(pair.candidates[pair.count]);
  keepNear(pair, rows, changetype<List<u32>>(0), end - pair.count, search.margin, search.isSuperset);
}

/** Lists in `touching` the indices of the distances that are under `limit`, and returns how many there are. */
function findDue(pair: ContactPair, distances: List<f32>, count: u32, limit: f32): u32 {
  const owner = pair.owner;
  const indices = (owner.contact.touching = growList(owner, owner.contact.touching, count + 1));
  let due: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    indices[due] = i;
    due += u32(distances[i] < limit);
  }
  owner.contact.spare = growRows(owner, owner.contact.spare, due + 4);
  return due;
}

// @inline
function padRows(rows: Rows<Candidate>, count: u32): void {
  for (let i = count; i < count + 3; i++) setParticles(rows[i], zero());
}

/** Takes the candidates from the pair's superset. Only those that were within `needed` of the gap can be any. */
export function pickSurfaces(pair: ContactPair, needed: f32): void {
  const limit = pair.gap + needed + pair.supersetTravel;
  const due = findDue(pair, pair.supersetDistances, pair.supersetCount, limit);
  const rows = pair.owner.contact.spare;
  const indices = pair.owner.contact.touching;
  const edges = pair.kind === ContactKind.edgeEdge;
  if (edges && due > 0) {
    updateBends(pair.first);
    updateBends(pair.second);
  }
  const bend = leastBend(pair);
  let count: u32 = 0;
  for (let i: u32 = 0; i < due; i++) {
    const row = pair.superset[(indices[count] = indices[i])];
    setParticles(rows[count], particlesOf(row));
    count += u32(!edges || areFeatureEdges(pair, row, bend));
  }
  padRows(rows, count);
  pair.count = 0;
  pair.candidates = growRows(pair.owner, pair.candidates, count + 4);
  keepNear(pair, rows, indices, count, pair.searchMargin, false);
}

/**
 * The line between far features says little of where they will meet. This moves each pair that seems to hit on to
 * where it would touch, and looks again (conservative advancement), so that fast ones neither tunnel nor hit thin air.
 */
// @inline
function advanceToContact(pair: ContactPair, batch: ClosestPointBatch, edges: bool): void {
  const gap = splat(pair.gap);
  for (let i = 0; i < MAX_ADVANCES; i++) {
    const far = v128.and(
      f32x4.lt(batch.final, gap),
      f32x4.gt(batch.distance, splat(ADVANCE_GAP_FACTOR * pair.gap)),
    );
    if (!v128.any_true(far)) return;
    advance(batch, v128.and(far, div(sub(batch.distance, gap), sub(batch.distance, batch.final))));
    findClosest(batch, edges);
    findFinal(batch);
  }
}

/**
 * Copies to the owner's `spare` the candidates that may have come within `reach`, and returns how many there are. Those
 * that end the substep farther apart than that along their last axis have not.
 */
function gatherDue(pair: ContactPair, reach: f32, edges: bool): u32 {
  const due = findDue(pair, pair.distances, pair.count, pair.travel + pair.motion + reach);
  const rows = pair.owner.contact.spare;
  const indices = pair.owner.contact.touching;
  const first = pair.first.particles.position;
  const second = pair.second.particles.position;
  const offset = pair.offset;
  const candidates = pair.candidates;
  const axes = pair.axes;
  let count: u32 = 0;
  for (let i: u32 = 0; i < due; i++) {
    const index = (indices[count] = indices[i]);
    const row = candidates[index];
    const axis = axes[index];
    const a = add(first[row.a], offset);
    const b = edges ? add(first[row.b], offset) : a;
    const c = second[row.c];
    const d = second[row.d];
    const heights = sums(
      mul(axis, sub(a, c)),
      mul(axis, sub(a, d)),
      mul(axis, sub(b, edges ? c : second[row.b])),
      mul(axis, sub(b, d)),
    );
    setParticles(rows[count], particlesOf(row));
    count += u32(!i32x4.all_true(f32x4.gt(heights, splat(reach))));
  }
  padRows(rows, count);
  return count;
}

/** Adds a contact for each candidate that comes within `margin` of the gap, and solves each as it is found. */
export function addContacts(pair: ContactPair, margin: f32): void {
  const reach = pair.gap + margin;
  const edges = pair.kind === ContactKind.edgeEdge;
  const batch = pair.owner.contact.batch;
  const count = gatherDue(pair, reach, edges);
  const rows = pair.owner.contact.spare;
  for (let i: u32 = 0; i < count; i += 4) {
    const near = measureBatch(pair, batch, rows[i], reach, edges);
    for (let lane: u32 = 0; lane < min<u32>(4, count - i); lane++)
      recordDistance(pair, pair.owner.contact.touching[i + lane], batch, lane);
    if (near === 0) continue;
    advanceToContact(pair, batch, edges);
    let hits = below(lesser(batch.distance, batch.final), reach) & usedLanes(count - i);
    // Where an edge is nearest at its end, that vertex and a triangle are the contact.
    if (edges) {
      const margin = lesser(lesser(batch.s, sub(splat(1), batch.s)), lesser(batch.t, sub(splat(1), batch.t)));
      hits &= ~below(margin, EDGE_END_FRACTION);
    }
    for (; hits !== 0; hits &= hits - 1) {
      const lane = ctz<u32>(hits);
      solveSurfaceContact(pair, rows[i + lane], batch, lane, edges);
    }
  }
}

/** The same, in place of the contacts that it had. */
export function measureAndSolve(pair: ContactPair, margin: f32): void {
  const oldCount = indexOldContacts(pair);
  addContacts(pair, margin);
  dropOldContacts(pair, oldCount);
}
