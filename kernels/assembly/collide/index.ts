/**
 * Contact between bodies and colliders, once a substep. The contact that is solved last is met best, so triangles
 * go before particles, and dynamic colliders before the others.
 */
import { Shape } from '../../../components/enums';
import { BodyRecord } from '../layout/body';
import { PairRecord } from '../layout/collider';
import { IslandRecord } from '../layout/island';
import { reserveList, reserveRows } from '../memory';
import { BLOCK, boxBlocks } from './blocks';
import { accumulateImpulse, integrateRigidBody } from './dynamic';
import { measureEdges } from './edges';
import { collideTriangles } from './features';
import { setFrame } from './frame';
import { collideHeightfieldTriangles } from './heightfield-features';
import { collideParticles } from './particles';
import { solveRigidContacts } from './rigid-contacts';

/** Edges are measured once in so many substeps. */
const MEASURE_EVERY: u32 = 10;
const MAX_ROUNDS = 3;

function collidePair(island: IslandRecord, pair: PairRecord, substep: u32, triangles: bool): void {
  if (triangles && pair.collider.shape === Shape.plane) return;
  setFrame(pair, substep, island.substeps);
  if (triangles) {
    pair.needsAnotherRound = 1;
    for (let round = 0; round < MAX_ROUNDS && pair.needsAnotherRound; round++) {
      pair.needsAnotherRound = 0;
      if (pair.collider.shape === Shape.heightfield) collideHeightfieldTriangles(pair);
      else collideTriangles(pair);
    }
  } else {
    collideParticles(pair);
  }
  accumulateImpulse(pair, island.step);
}

/** All the pairs of one body. */
function collideBody(island: IslandRecord, first: u32, end: u32, substep: u32): void {
  const pairs = island.pairs;
  const body = pairs[first].body;
  // Dynamic colliders are listed first and planes last.
  if (pairs[first].collider.shape === Shape.plane) body.collide.slipping = false;
  else if (substep % MEASURE_EVERY === 0) measureEdges(body);
  boxBlocks(body);
  if (body.collide.anyDepenetrated) body.collide.depenetrations.fillBytes(0, body.collide.capacity);
  body.collide.anyDepenetrated = false;
  if (pairs[first].dynamic) {
    body.collide.braces.fillBytes(0, body.particles.count);
    for (let i = first; i < end; i++) {
      if (pairs[i].dynamic) continue;
      pairs[i].bracing = 1;
      collidePair(island, pairs[i], substep, false);
      pairs[i].bracing = 0;
    }
  }
  for (let i = first; i < end; i++) collidePair(island, pairs[i], substep, true);
  for (let i = first; i < end; i++) collidePair(island, pairs[i], substep, false);
}

function collideIsland(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.dynamicCount; i++) integrateRigidBody(island.dynamics[i], island.step);
  for (let first: u32 = 0, end: u32 = 0; first < island.pairCount; first = end) {
    while (end < island.pairCount && island.pairs[end].body === island.pairs[first].body) end++;
    collideBody(island, first, end, substep);
  }
  for (let i: u32 = 0; i < island.dynamicCount; i++)
    solveRigidContacts(island.dynamics[i], substep, island.substeps, island.step);
}

/** Contact among particles could push them back into a collider. Where there is any, the colliders go after it. */
function runsAfterSelfCollide(island: IslandRecord): bool {
  for (let i: u32 = 0; i < island.bodyCount; i++) if (island.bodies[i].contact.hasPairs) return true;
  return false;
}

export function collide(island: IslandRecord, substep: u32): void {
  if (!runsAfterSelfCollide(island)) collideIsland(island, substep);
}

export function collideAfterSelfCollide(island: IslandRecord, substep: u32): void {
  if (runsAfterSelfCollide(island)) collideIsland(island, substep);
}

/** Makes room for a tick's work, since a substep cannot allocate. */
export function reserveCollideState(body: BodyRecord): void {
  const count = body.particles.count;
  const state = body.collide;
  if (state.capacity >= count) return;
  state.capacity = count;
  state.blocks = reserveList(body, state.blocks, 2 * (count / BLOCK + 1));
  state.madeFeature = reserveRows(body, state.madeFeature, 1);
  state.snagged = reserveList(body, state.snagged, count);
  state.close = reserveList(body, state.close, count);
  state.closeParticles = reserveList(body, state.closeParticles, count);
  state.depenetrations = reserveList(body, state.depenetrations, count);
  state.gripped = reserveList(body, state.gripped, count);
  state.braces = reserveList(body, state.braces, count);
  state.braceNormals = reserveList(body, state.braceNormals, count);
}
