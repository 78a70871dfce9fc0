/** Packs the threads of woven cloth four to a batch. */
import { Family } from '../../../components/enums';
import { SHEAR_PUSH_FRACTION, THREAD_PUSH_FRACTION } from '../../tolerances/solve';
import { BodyRecord, dummyParticle, isRope } from '../layout/body';
import { ChainRow } from '../layout/chains';
import { pop, pushKey } from '../math/queue';
import { add, greater, scale } from '../math/vector';
import { free, List, next, NONE, reserveList, reserveRows, scratch } from '../memory';
import { NO_LINK } from '../solve/chain-limits';
import { dampingMemory, maxStiffness, minCompliance, stiffnessOf } from '../solve/material';
import { OVERFLOW } from './colouring';
import { findThreads, Threads } from './threads';

/** In m. A lane past the end of its chain has this rest length, so that it is never in tension. */
const NO_LENGTH: f32 = 1e4;

/** Whether the springs of a family are solved as chains, and not one by one. */
// @inline
export function isChained(body: BodyRecord, family: Family): bool {
  return body.params.woven && !body.params.forceSprings && family !== Family.bending;
}

// @inline
function lengthOf(threads: Threads, thread: u32): u32 {
  return threads.starts[thread + 1] - threads.starts[thread];
}

/** Colours the threads greedily, longest first, and queues them: the last colour first, and in each the longest first. */
function queueByColour(body: BodyRecord, threads: Threads, queue: List<u64>): void {
  const byLength = scratch<u64>(threads.count + 2);
  const taken = scratch<u64>(body.particles.count);
  for (let t: u32 = 0; t < threads.count; t++) {
    // Threads of equal length are shuffled. Solved in order round a sphere's pole, they would pass the pole's error in
    // a circle.
    const shuffle = (t * 0x9e3779b1) >> 24;
    pushKey(byLength, (u64((~lengthOf(threads, t) << 8) | shuffle) << 32) | t);
  }
  while (byLength[0] > 0) {
    const t = pop(byLength);
    let used: u64 = 0;
    for (let i = threads.starts[t]; i < threads.starts[t + 1]; i++) used |= taken[threads.particles[i]];
    const lowestFree = ~used & (used + 1);
    for (let i = threads.starts[t]; i < threads.starts[t + 1]; i++) taken[threads.particles[i]] |= lowestFree;
    const stage = u64(OVERFLOW) - ctz<u64>(lowestFree);
    pushKey(queue, (stage << 56) | (u64(~lengthOf(threads, t) & 0xffffff) << 32) | t);
  }
  free(taken);
  free(byLength);
}

/** The particle in the lane of a row that is at an address. */
// @inline
function particleAt(body: BodyRecord, at: usize): u32 {
  return u32(load<usize>(at, offsetof<ChainRow>('particles')) - body.particles.position.addressOf(0)) >> 4;
}

function fillChainLane(
  body: BodyRecord,
  threads: Threads,
  thread: u32,
  first: u32,
  rows: u32,
  lane: u32,
): void {
  const chains = body.chains;
  const length: u32 = thread === NONE ? 0 : lengthOf(threads, thread);
  const start: u32 = thread === NONE ? 0 : threads.starts[thread];
  let address = dummyParticle(body);
  for (let i: u32 = 0; i < rows; i++) {
    const spring = i < length ? threads.springs[start + i] : NONE;
    if (i < length) address = body.particles.position.addressOf(threads.particles[start + i]);
    const at = changetype<usize>(chains.rows[first + i]) + lane * sizeof<f32>();
    chains.springs[4 * (first + i) + lane] = spring;
    store<usize>(at, address, offsetof<ChainRow>('particles'));
    store<f32>(
      at,
      spring !== NONE ? body.topology.springRestLength[spring] : NO_LENGTH,
      offsetof<ChainRow>('restLength'),
    );
  }
}

/** Fills in what depends on the length of a substep. */
function weighRows(body: BodyRecord): void {
  const chains = body.chains;
  const fraction: f32 = 1 - dampingMemory(body);
  for (let i: u32 = 0; i < 4 * chains.rowCount; i++) {
    const spring = chains.springs[i];
    const at = changetype<usize>(chains.rows[i >> 2]) + (i & 3) * sizeof<f32>();
    const p = particleAt(body, at);
    const isUsed = spring !== NONE || (i >= 4 && chains.springs[i - 4] !== NONE);
    const w: f32 = isUsed ? body.particles.inverseMass[p] : 0;
    store<f32>(at, w * (body.params.step * body.params.step), offsetof<ChainRow>('inverseMass'));
    const compliance =
      spring !== NONE ? fraction / min<f32>(stiffnessOf(body, spring), maxStiffness(body)) : NO_LINK;
    store<f32>(at, min<f32>(compliance, NO_LINK), offsetof<ChainRow>('compliance'));
    store<f32>(at, 0, offsetof<ChainRow>('tension'));
    store<f32>(at, 0, offsetof<ChainRow>('extension'));
  }
}

function packFamily(body: BodyRecord, family: Family): void {
  const chains = body.chains;
  const threads = findThreads(body, family);
  const queue = scratch<u64>(threads.count + 2);
  queueByColour(body, threads, queue);
  chains.batches = reserveRows(body, chains.batches, chains.batchCount + threads.count);
  let room = chains.rowCount;
  while (queue[0] > 0) {
    const stage = queue[1] >> 56;
    const rows = lengthOf(threads, u32(queue[1]));
    if (chains.rowCount + rows > room) {
      room = chains.rowCount + rows + threads.starts[threads.count] / (room === chains.rowCount ? 4 : 32);
      chains.rows = reserveRows(body, chains.rows, room);
      chains.springs = reserveList(body, chains.springs, 4 * room);
    }
    for (let lane: u32 = 0; lane < 4; lane++) {
      // Threads that found no colour may share particles, and get a batch each.
      const fits = lane === 0 || (queue[0] > 0 && stage > 0 && queue[1] >> 56 === stage);
      fillChainLane(body, threads, fits ? pop(queue) : NONE, chains.rowCount, rows, lane);
    }
    chains.batches[chains.batchCount++].links = rows - 1;
    chains.rowCount += rows;
  }
  free(queue);
  free(threads);
}

/**
 * The last constraint solved has the least error, so the order is: shear threads, then structural threads, longest
 * last.
 */
function packChains(body: BodyRecord): void {
  const chains = body.chains;
  chains.batchCount = chains.rowCount = 0;
  if (!isChained(body, Family.structural)) return;
  packFamily(body, Family.shear);
  chains.firstStructural = chains.batchCount;
  packFamily(body, Family.structural);
}

/** Unless the body `isStale`, only the substep has changed, and the threads stay packed as they are. */
export function cookChains(body: BodyRecord, isStale: bool): void {
  const chains = body.chains;
  if (isStale) packChains(body);
  if (!isChained(body, Family.structural)) return;
  weighRows(body);
  const least = minCompliance(body);
  // A balloon is curved both ways. With diagonals that push, its cells would be a rigid dome, and stand when it is empty.
  const shearPush: f32 = body.params.pressure > 0 ? 0 : SHEAR_PUSH_FRACTION;
  // A rope under a load gets hundreds of times its mass. If a crushed link stiffened with that, it would fling the load.
  const pointMass = body.params.density * body.contact.spacing;
  chains.mostPush = isRope(body)
    ? (THREAD_PUSH_FRACTION * pointMass) / (2 * body.params.step * body.params.step)
    : Infinity;
  let longest: u32 = 0;
  for (let i: u32 = 0, first: u32 = 0; i < chains.batchCount; i++) {
    const batch = chains.batches[i];
    batch.first = chains.rows[first];
    batch.pushFraction = i < chains.firstStructural ? shearPush : THREAD_PUSH_FRACTION;
    first += batch.links + 1;
    longest = max(longest, batch.links);
    for (let row = batch.first, links = batch.links; links > 0; links--, row = next(row))
      row.compliance = greater(row.compliance, scale(add(row.inverseMass, next(row).inverseMass), least));
  }
  chains.scratch = reserveRows(body, chains.scratch, longest + 3);
}
