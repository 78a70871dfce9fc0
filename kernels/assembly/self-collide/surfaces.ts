/** Finds which vertices touch which triangles, and which edges touch, four candidates at a time. */
import { ContactKind, ContactPair, ContactScope } from '../layout/contact-pair';
import { Candidate, ClosestPointBatch, SpatialHash } from '../layout/search';
import { div, lesser, splat, sub } from '../math/vector';
import { inScope, padCandidates, particlesOf, setParticles } from './candidates';
import {
  advance,
  EARLY,
  findClosest,
  findFinal,
  gatherSpans,
  isNearlySquare,
  LATE,
  vectorsOf,
} from './closest';
import { solveSurfaceContact } from './surface-contact';

/** Features farther apart than this many gaps are moved on towards their first touch, at most so many times. */
const TOUCHING: f32 = 1.25;
const MAX_ADVANCES = 4;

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
// @inline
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
  if (below(batch.distance, reach + pair.motion) === 0) return 0;
  gatherSpans(
    pair,
    vectorsOf(batch, LATE),
    pair.first.particles.position,
    pair.second.particles.position,
    rows,
    edges,
  );
  findFinal(batch);
  return below(lesser(batch.distance, batch.final), reach);
}

/** Writes the overlaps after the pair's candidates, but for features that share a particle. Returns where they end. */
// @inline
function expandOverlaps(pair: ContactPair, hash: SpatialHash, edges: bool): u32 {
  const distinct = u32(pair.first !== pair.second);
  const scoped = pair.scope !== ContactScope.all;
  let end = pair.count;
  for (let i: u32 = 0; i < hash.overlapCount; i++) {
    const one = hash.overlaps[2 * i];
    const other = hash.overlaps[2 * i + 1];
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
      const vertex = i32x4.splat(one);
      const corners = v128.load(pair.second.surface.triangles.addressOf(3 * other));
      setParticles(row, v128.shuffle<u32>(vertex, corners, 0, 4, 5, 6));
      shared = i32x4.eq(vertex, v128.shuffle<u32>(corners, corners, 0, 1, 2, 2));
    }
    if (scoped && !inScope(pair, row.a, row.c)) continue;
    end += distinct | u32(!v128.any_true(shared));
  }
  return end;
}

// @inline
function filter(pair: ContactPair, hash: SpatialHash, edges: bool): void {
  const batch = pair.owner.contact.batch;
  const end = expandOverlaps(pair, hash, edges);
  padCandidates(pair, end);
  let count = pair.count;
  for (let i = count; i < end; i += 4) {
    let near =
      measureBatch(pair, batch, pair.candidates[i], pair.gap + pair.searchMargin, edges) & usedLanes(end - i);
    if (edges) near &= i32x4.bitmask(isNearlySquare(batch, pair.searchMargin + pair.motion));
    for (; near !== 0; near &= near - 1)
      setParticles(pair.candidates[count++], particlesOf(pair.candidates[i + ctz<u32>(near)]));
  }
  pair.count = count;
}

/** Keeps the overlaps that may touch before the pair's margin is used up. */
export function filterSurfaces(pair: ContactPair, hash: SpatialHash): void {
  if (pair.kind === ContactKind.edgeEdge) filter(pair, hash, true);
  else filter(pair, hash, false);
}

/**
 * The line between far features says little of where they will meet. This moves each pair that seems to hit on to
 * where it would touch, and looks again (conservative advancement), so that fast ones neither tunnel nor hit thin air.
 */
// @inline
function advanceToContact(pair: ContactPair, batch: ClosestPointBatch, edges: bool): void {
  const gap = splat(pair.gap);
  for (let i = 0; i < MAX_ADVANCES; i++) {
    const far = v128.and(f32x4.lt(batch.final, gap), f32x4.gt(batch.distance, splat(TOUCHING * pair.gap)));
    if (!v128.any_true(far)) return;
    advance(batch, v128.and(far, div(sub(batch.distance, gap), sub(batch.distance, batch.final))));
    findClosest(batch, edges);
    findFinal(batch);
  }
}

// @inline
function solve(pair: ContactPair, edges: bool): void {
  const batch = pair.owner.contact.batch;
  for (let i: u32 = 0, count = pair.count; i < count; i += 4) {
    if (measureBatch(pair, batch, pair.candidates[i], pair.gap, edges) === 0) continue;
    advanceToContact(pair, batch, edges);
    let hits = below(batch.final, pair.gap) & usedLanes(count - i);
    // Where an edge is nearest at its end, that vertex and a triangle are the contact.
    if (edges) {
      const margin = lesser(lesser(batch.s, sub(splat(1), batch.s)), lesser(batch.t, sub(splat(1), batch.t)));
      hits &= ~below(margin, 1e-6);
    }
    for (; hits !== 0; hits &= hits - 1) {
      const lane = ctz<u32>(hits);
      solveSurfaceContact(pair, pair.candidates[i + lane], batch, lane, edges);
    }
  }
}

export function solveSurfaces(pair: ContactPair): void {
  if (pair.kind === ContactKind.edgeEdge) solve(pair, true);
  else solve(pair, false);
}
