/**
 * Contact between bodies and colliders, once a substep. The last push wins, so triangles go before particles, and the
 * pairs are listed with whatever can give way first.
 */
import { IslandRecord } from '../records';
import { boxBlocks } from './blocks';
import { touchTriangles } from './features';
import { setFrame } from './frame';
import { book, fly } from './free';
import { land } from './landing';
import { touchParticles } from './particles';
import { PairRecord, Shape } from './records';
import { pinVelocity, surveyEdges } from './survey';

export { flyAlone, prepareLanding } from './landing';
export { findExits } from './straddle';
export { passingSpeed, prepareTouch } from './survey';

/** Edges are measured once in so many substeps. */
const SURVEY_EVERY: u32 = 10;
const MOST_ROUNDS = 3;

function touch(island: IslandRecord, pair: PairRecord, substep: u32, triangles: bool): void {
  if (triangles && pair.collider.shape === Shape.plane) return;
  setFrame(pair, substep, island.substeps);
  if (triangles) {
    pair.unsettled = 1;
    for (let round = 0; round < MOST_ROUNDS && pair.unsettled; round++) {
      pair.unsettled = 0;
      touchTriangles(pair);
    }
  } else {
    touchParticles(pair);
  }
  book(pair, island.step);
}

/** All the pairs of one body. */
function collideBody(island: IslandRecord, first: u32, end: u32, substep: u32): void {
  const pairs = island.pairs;
  const body = pairs[first].body;
  // Free colliders are listed first and planes last.
  if (pairs[first].collider.shape === Shape.plane) body.touch.slipping = false;
  else if (substep % SURVEY_EVERY === 0) surveyEdges(body);
  boxBlocks(body);
  if (body.touch.anyLifted) body.touch.lifts.fillBytes(0, body.touch.capacity);
  body.touch.anyLifted = false;
  if (pairs[first].free) {
    if (substep === 0) body.touch.pinVelocity = pinVelocity(body);
    body.touch.braces.fillBytes(0, body.particleCount);
    for (let i = first; i < end; i++) {
      if (pairs[i].free) continue;
      pairs[i].bracing = 1;
      touch(island, pairs[i], substep, false);
      pairs[i].bracing = 0;
    }
  }
  for (let i = first; i < end; i++) touch(island, pairs[i], substep, true);
  for (let i = first; i < end; i++) touch(island, pairs[i], substep, false);
}

function collideIsland(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.freeCount; i++) fly(island.free[i], island.step);
  for (let first: u32 = 0, end: u32 = 0; first < island.pairCount; first = end) {
    while (end < island.pairCount && island.pairs[end].body === island.pairs[first].body) end++;
    collideBody(island, first, end, substep);
  }
  for (let i: u32 = 0; i < island.freeCount; i++) land(island.free[i], substep, island.substeps, island.step);
}

/** Contact among particles could push them back into a collider. Where there is any, the colliders go after it. */
function goesLast(island: IslandRecord): bool {
  for (let i: u32 = 0; i < island.bodyCount; i++) if (island.bodies[i].linked) return true;
  return false;
}

export function collide(island: IslandRecord, substep: u32): void {
  if (!goesLast(island)) collideIsland(island, substep);
}

export function collideLast(island: IslandRecord, substep: u32): void {
  if (goesLast(island)) collideIsland(island, substep);
}
