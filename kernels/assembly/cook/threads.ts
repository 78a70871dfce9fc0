/** Finds the threads of woven cloth: runs of springs of one family that go on nearly straight through each particle. */
import { Family } from '../../../components/enums';
import { BodyRecord } from '../layout/body';
import { ThreadBatches } from '../layout/cooked-topology';
import { pop, pushKey } from '../math/queue';
import {
  exists,
  free,
  growList,
  List,
  newList,
  newRecord,
  NONE,
  rawList,
  reserveList,
  scratch,
  skip,
} from '../memory';
import { listFamily } from './adjacency';
import { OVERFLOW } from './colouring';
import { pairEnds } from './partners';
import { pastOf } from './past';

/** The threads of one family. Freeing it frees its lists. */
@unmanaged
class Threads {
  count: u32;
  /** Thread t is `particles[starts[t]]` up to `particles[starts[t + 1]]`. */
  starts: List<u32>;
  particles: List<u32>;
  /** Beside each particle: the spring's end at which the link to the next starts, or NONE. See `ThreadBatches.ends`. */
  ends: List<u32>;
  /** For each thread: see `ThreadBatches.isWhole`. */
  isWhole: List<bool>;
  /** A queue of the threads, by the end from which each was found. That order does not depend on which were copied. */
  bySeed: List<u64>;
}

/** Ends the next thread after the particle at `last`. */
function addThread(threads: Threads, last: u32, seed: u32, isWhole: bool): void {
  threads.ends[last] = NONE;
  threads.isWhole[threads.count] = isWhole;
  threads.bySeed = growList(threads, threads.bySeed, threads.count + 3);
  pushKey(threads.bySeed, (u64(seed) << 32) | threads.count);
  threads.starts[++threads.count] = last + 1;
}

/** Copies a whole thread from a lane of the past. Returns false if any of its particles has changed. */
function copyThread(body: BodyRecord, threads: Threads, lane: List<u32>): bool {
  const places = body.topology.springPlaces;
  const entities = body.topology.springEntities;
  const springEnds = body.topology.springEnds;
  const unchanged = body.topology.unchanged;
  const first = threads.starts[threads.count];
  const ends = skip(threads.ends, first);
  const particles = skip(threads.particles, first);
  let links: u32 = 0;
  for (let past = lane[0]; past !== NONE; past = lane[4 * ++links]) {
    const place = places[past >> 1];
    if (place === NONE) return false;
    const end = 2 * entities[place] + (past & 1);
    if (!unchanged[(particles[links] = springEnds[end])]) return false;
    particles[links + 1] = springEnds[end ^ 1];
    ends[links] = 2 * place + (past & 1);
  }
  if (!unchanged[particles[links]]) return false;
  addThread(threads, first + links, ends[0], true);
  return true;
}

/** Copies the threads that a crack has not touched. The springs of the others, and the crack's own, become `wanted`. */
function copyThreads(body: BodyRecord, past: ThreadBatches, threads: Threads, wanted: List<bool>): void {
  const topology = body.topology;
  wanted.fillBytes(0, topology.firstSeam);
  threads.bySeed = growList(threads, threads.bySeed, 4 * past.count + 3);
  for (let batch: u32 = 0, row: u32 = 0; batch < past.count; row += past.links[batch++] + 1) {
    for (let lane: u32 = 0; lane < 4; lane++) {
      let ends = skip(past.ends, 4 * row + lane);
      if (past.isWhole[4 * batch + lane] && copyThread(body, threads, ends)) continue;
      for (; ends[0] !== NONE; ends = skip(ends, 4)) {
        const place = topology.springPlaces[ends[0] >> 1];
        if (place !== NONE) wanted[place] = true;
      }
    }
  }
}

/** Follows the springs that are `wanted`. A thread that comes back to one of its particles, as a ring does, is ended before it. */
function followSprings(body: BodyRecord, family: Family, threads: Threads, wanted: List<bool>): void {
  // The index of each of those springs in the body's list, until a thread has taken it.
  const indices = rawList<u32>(body.topology.springCount);
  const ends = rawList<u32>(2 * body.topology.springCount);
  const count = listFamily(body, family, ends, indices, wanted);
  const partners = rawList<u32>(2 * count);
  pairEnds(body, ends, count, partners);
  const particles = threads.particles;
  const linkEnds = threads.ends;
  // The latest thread through each particle, counted from 1.
  const visits = scratch<u32>(body.particles.count);
  // The first round starts from loose ends. Only rings are left for the second.
  for (let round: u32 = 0, left = count; round < 2 && left > 0; round++) {
    for (let seed: u32 = 0; seed < 2 * count; seed++) {
      if (round === 0 && partners[seed] !== NONE) continue;
      const order = (round << 31) + 2 * indices[seed >> 1] + (seed & 1);
      for (let end = seed; end !== NONE && indices[end >> 1] !== NONE;) {
        const thread = threads.count + 1;
        const isLoose = partners[end] === NONE;
        let filled = threads.starts[threads.count];
        visits[(particles[filled] = ends[end])] = thread;
        do {
          const index = indices[end >> 1];
          const particle = ends[end ^ 1];
          if (index === NONE || visits[particle] === thread) break;
          linkEnds[filled++] = 2 * index + (end & 1);
          indices[end >> 1] = NONE;
          visits[(particles[filled] = particle)] = thread;
          end = partners[end ^ 1];
          left--;
        } while (end !== NONE);
        addThread(threads, filled, order, isLoose && end === NONE);
      }
    }
  }
  free(visits);
  free(partners);
  free(ends);
  free(indices);
}

function countFamily(body: BodyRecord, family: Family): u32 {
  let count: u32 = 0;
  for (let i: u32 = 0; i < body.topology.springCount; i++)
    count += u32(body.topology.springFamily[body.topology.springEntities[i]] === family);
  return count;
}

/** The caller frees the result. */
function findThreads(body: BodyRecord, family: Family): Threads {
  const threads = newRecord<Threads>(0);
  const owner = changetype<usize>(threads);
  // Room that is never written still raises the memory's peak. After a crack, the time to count matters more.
  const most = exists(pastOf(body)) ? body.topology.springCount : countFamily(body, family);
  threads.starts = rawList<u32>(most + 1, owner);
  threads.particles = rawList<u32>(2 * most, owner);
  threads.ends = rawList<u32>(2 * most, owner);
  threads.isWhole = rawList<bool>(most, owner);
  threads.bySeed = growList(threads, threads.bySeed, 2);
  threads.starts[0] = 0;
  const wanted = rawList<bool>(body.topology.springCount, owner);
  wanted.fillBytes(1, body.topology.springCount);
  if (exists(pastOf(body))) {
    const past = family === Family.shear ? pastOf(body).shearThreads : pastOf(body).structuralThreads;
    if (exists(past)) copyThreads(body, past, threads, wanted);
  }
  followSprings(body, family, threads, wanted);
  return threads;
}

// @inline
function lengthOf(threads: Threads, thread: u32): u32 {
  return threads.starts[thread + 1] - threads.starts[thread];
}

/**
 * Colours the threads greedily, longest first, and queues them: the last colour first, and in each the longest first. The
 * queue holds places in `order`, which gets the threads by their seeds.
 */
function queueByColour(body: BodyRecord, threads: Threads, order: List<u32>, queue: List<u64>): void {
  const byLength = scratch<u64>(threads.count + 2);
  const taken = scratch<u64>(body.particles.count);
  for (let t: u32 = 0; t < threads.count; t++) {
    order[t] = pop(threads.bySeed);
    // Threads of equal length are shuffled. Solved in order round a sphere's pole, they would pass the pole's error in
    // a circle.
    const shuffle = (t * 0x9e3779b1) >> 24;
    pushKey(byLength, (u64((~lengthOf(threads, order[t]) << 8) | shuffle) << 32) | t);
  }
  while (byLength[0] > 0) {
    const t = pop(byLength);
    let used: u64 = 0;
    const particles = skip(threads.particles, threads.starts[order[t]]);
    const length = lengthOf(threads, order[t]);
    for (let i: u32 = 0; i < length; i++) used |= taken[particles[i]];
    const lowestFree = ~used & (used + 1);
    for (let i: u32 = 0; i < length; i++) taken[particles[i]] |= lowestFree;
    const stage = u64(OVERFLOW) - ctz<u64>(lowestFree);
    pushKey(queue, (stage << 56) | (u64(~length & 0xffffff) << 32) | t);
  }
  free(taken);
  free(byLength);
}

/** Finds a family's threads, and packs them four to a batch, as a part of the body's cooked topology. */
export function cookThreads(body: BodyRecord, family: Family): ThreadBatches {
  const batches = newRecord<ThreadBatches>(body.topology.cooked);
  const threads = findThreads(body, family);
  const queue = scratch<u64>(threads.count + 2);
  const lanes = scratch<u32>(4 * threads.count);
  const order = newList<u32, Threads>(threads, threads.count);
  queueByColour(body, threads, order, queue);
  batches.links = reserveList(batches, batches.links, threads.count);
  for (; queue[0] > 0; batches.count++) {
    const stage = queue[1] >> 56;
    const rows = lengthOf(threads, order[u32(queue[1])]);
    for (let lane: u32 = 0; lane < 4; lane++) {
      // Threads that found no colour may share particles, and get a batch each.
      const fits = lane === 0 || (queue[0] > 0 && stage > 0 && queue[1] >> 56 === stage);
      lanes[4 * batches.count + lane] = fits ? order[pop(queue)] : NONE;
    }
    batches.links[batches.count] = rows - 1;
    batches.rowCount += rows;
  }
  const ends = (batches.ends = rawList<u32>(4 * batches.rowCount, changetype<usize>(batches)));
  ends.fillBytes(0xff, 4 * batches.rowCount);
  batches.isWhole = reserveList(batches, batches.isWhole, 4 * batches.count);
  for (let batch: u32 = 0, first: u32 = 0; batch < batches.count; first += batches.links[batch++] + 1) {
    for (let lane: u32 = 0; lane < 4 && lanes[4 * batch + lane] !== NONE; lane++) {
      const thread = lanes[4 * batch + lane];
      batches.isWhole[4 * batch + lane] = threads.isWhole[thread];
      const from = skip(threads.ends, threads.starts[thread]);
      const to = skip(ends, 4 * first + lane);
      for (let i: u32 = 0, length = lengthOf(threads, thread); i < length; i++) to[4 * i] = from[i];
    }
  }
  free(lanes);
  free(queue);
  free(threads);
  return batches;
}
