/** Finds which vertices touch which triangles, and which edges touch, four candidates at a time. */
import { div, lesser, splat, sub } from '../vector';
import {
  advance,
  Batch,
  EARLY,
  findClosest,
  findFinal,
  gather,
  isNearlySquare,
  LATE,
  vectorsOf,
} from './closest';
import { Grid } from './hash';
import { Candidate, inScope, Kind, Link, pad, particlesOf, Scope, setParticles } from './records';
import { touch } from './touch';

/** Features farther apart than this many gaps are moved on towards their first touch, at most so many times. */
const TOUCHING: f32 = 1.25;
const MOST_ADVANCES = 4;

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
function measureBatch(link: Link, batch: Batch, rows: Candidate, reach: f32, edges: bool): u32 {
  gather(link, vectorsOf(batch, EARLY), link.first.previous, link.second.previous, rows, edges);
  findClosest(batch, edges);
  if (below(batch.distance, reach + link.motion) === 0) return 0;
  gather(link, vectorsOf(batch, LATE), link.first.position, link.second.position, rows, edges);
  findFinal(batch);
  return below(lesser(batch.distance, batch.final), reach);
}

/** Writes the overlaps after the link's candidates, but for features that share a particle. Returns where they end. */
// @inline
function spellOut(link: Link, grid: Grid, edges: bool): u32 {
  const distinct = u32(link.first !== link.second);
  const scoped = link.scope !== Scope.all;
  let end = link.count;
  for (let i: u32 = 0; i < grid.overlapCount; i++) {
    const one = grid.overlaps[2 * i];
    const other = grid.overlaps[2 * i + 1];
    const row = link.candidates[end];
    let shared: v128;
    if (edges) {
      const first = v128.load(changetype<usize>(link.first.edges[one]));
      const second = v128.load(changetype<usize>(link.second.edges[other]));
      setParticles(row, v128.shuffle<u32>(first, second, 0, 1, 4, 5));
      shared = i32x4.eq(
        v128.shuffle<u32>(first, first, 0, 0, 1, 1),
        v128.shuffle<u32>(second, second, 0, 1, 0, 1),
      );
    } else {
      const vertex = i32x4.splat(one);
      const corners = v128.load(link.second.triangles.addressOf(3 * other));
      setParticles(row, v128.shuffle<u32>(vertex, corners, 0, 4, 5, 6));
      shared = i32x4.eq(vertex, v128.shuffle<u32>(corners, corners, 0, 1, 2, 2));
    }
    if (scoped && !inScope(link, row.a, row.c)) continue;
    end += distinct | u32(!v128.any_true(shared));
  }
  return end;
}

// @inline
function sift(link: Link, grid: Grid, edges: bool): void {
  const batch = link.owner.contact.batch;
  const end = spellOut(link, grid, edges);
  pad(link, end);
  let count = link.count;
  for (let i = count; i < end; i += 4) {
    let near =
      measureBatch(link, batch, link.candidates[i], link.gap + link.slack, edges) & usedLanes(end - i);
    if (edges) near &= i32x4.bitmask(isNearlySquare(batch, link.slack + link.motion));
    for (; near !== 0; near &= near - 1)
      setParticles(link.candidates[count++], particlesOf(link.candidates[i + ctz<u32>(near)]));
  }
  link.count = count;
}

/** Keeps the overlaps that may touch before the link's slack is spent. */
export function siftSurfaces(link: Link, grid: Grid): void {
  if (link.kind === Kind.edgeEdge) sift(link, grid, true);
  else sift(link, grid, false);
}

/**
 * The line between far features says little of where they will meet. This moves each pair that seems to hit on to
 * where it would touch, and looks again (conservative advancement), so that fast ones neither tunnel nor hit thin air.
 */
// @inline
function closeIn(link: Link, batch: Batch, edges: bool): void {
  const gap = splat(link.gap);
  for (let i = 0; i < MOST_ADVANCES; i++) {
    const far = v128.and(f32x4.lt(batch.final, gap), f32x4.gt(batch.distance, splat(TOUCHING * link.gap)));
    if (!v128.any_true(far)) return;
    advance(batch, v128.and(far, div(sub(batch.distance, gap), sub(batch.distance, batch.final))));
    findClosest(batch, edges);
    findFinal(batch);
  }
}

// @inline
function solve(link: Link, edges: bool): void {
  const batch = link.owner.contact.batch;
  for (let i: u32 = 0, count = link.count; i < count; i += 4) {
    if (measureBatch(link, batch, link.candidates[i], link.gap, edges) === 0) continue;
    closeIn(link, batch, edges);
    let hits = below(batch.final, link.gap) & usedLanes(count - i);
    // Where an edge is nearest at its end, that vertex and a triangle are the contact.
    if (edges) {
      const margin = lesser(lesser(batch.s, sub(splat(1), batch.s)), lesser(batch.t, sub(splat(1), batch.t)));
      hits &= ~below(margin, 1e-6);
    }
    for (; hits !== 0; hits &= hits - 1) {
      const lane = ctz<u32>(hits);
      touch(link, link.candidates[i + lane], batch, lane, edges);
    }
  }
}

export function solveSurfaces(link: Link): void {
  if (link.kind === Kind.edgeEdge) solve(link, true);
  else solve(link, false);
}
