/** Finds the threads of woven cloth: runs of springs of one family that go on nearly straight through each particle. */
import { Family } from '../../../components/enums';
import { MIN_THREAD_COSINE } from '../../tolerances/solve';
import { BodyRecord, isRope } from '../layout/body';
import { ThreadBatches } from '../layout/cooked-topology';
import { pop, pushKey } from '../math/queue';
import { dot, mul, normalize, splat, sub, sums, zero } from '../math/vector';
import { free, List, newRecord, NONE, rawList, reserveList, scratch, skip } from '../memory';
import { listFamily } from './adjacency';
import { OVERFLOW } from './colouring';

/** The threads of one family. Freeing it frees its lists. */
@unmanaged
class Threads {
  count: u32;
  /** Thread t is `particles[starts[t]]` up to `particles[starts[t + 1]]`. */
  starts: List<u32>;
  particles: List<u32>;
  /** Beside each particle: the spring's end at which the link to the next starts, or NONE. See `ThreadBatches.ends`. */
  ends: List<u32>;
}

/** The direction in which a spring leaves the particle at one of its ends. */
// @inline
function leaving(directions: List<v128>, end: u32): v128 {
  return v128.xor(directions[end >> 1], i32x4.splat(end << 31));
}

/**
 * The usual particle has four springs, each of which only one other continues. Pairs those, and returns whether it is
 * such a particle. The general search gives the same pairs, in three times as long.
 */
// @inline
function pairFour(directions: List<v128>, star: List<u32>, partners: List<u32>): bool {
  const a = leaving(directions, star[0]);
  const b = leaving(directions, star[1]);
  const c = leaving(directions, star[2]);
  const d = leaving(directions, star[3]);
  const straight = splat(-MIN_THREAD_COSINE);
  const opposed =
    i32x4.bitmask(f32x4.lt(sums(mul(a, b), mul(c, d), mul(a, c), mul(b, d)), straight)) |
    (i32x4.bitmask(f32x4.lt(sums(mul(a, d), mul(b, c), zero(), zero()), straight)) << 4);
  const flip: u32 = opposed === 0b11 ? 1 : opposed === 0b1100 ? 2 : opposed === 0b110000 ? 3 : 0;
  for (let i: u32 = 0; i < 4 && flip > 0; i++) partners[star[i]] = star[i ^ flip];
  return flip > 0;
}

/**
 * Pairs the springs at each particle, straightest first. Spring i has the ends 2 i and 2 i + 1, and `partners` gets for
 * each end the one that continues it, or NONE.
 */
function pairEnds(body: BodyRecord, ends: List<u32>, count: u32, partners: List<u32>): void {
  const rest = body.particles.rest;
  // The ends at each particle, as a linked list from the last to the first.
  const lasts = rawList<u32>(body.particles.count);
  const befores = rawList<u32>(2 * count);
  const members = rawList<u32>(2 * count);
  const directions = rawList<v128>(count);
  lasts.fillBytes(0xff, body.particles.count);
  for (let end: u32 = 0; end < 2 * count; end += 2) {
    const a = ends[end];
    const b = ends[end + 1];
    directions[end >> 1] = normalize(sub(rest[b], rest[a]));
    befores[end] = lasts[a];
    lasts[a] = end;
    befores[end + 1] = lasts[b];
    lasts[b] = end + 1;
  }
  partners.fillBytes(0xff, 2 * count);
  const last: u32 = 2 * count;
  for (let p: u32 = 0, particles = body.particles.count; p < particles; p++) {
    let start: u32 = last;
    for (let end = lasts[p]; end !== NONE; end = befores[end]) members[--start] = end;
    if (last - start === 4 && pairFour(directions, skip(members, start), partners)) continue;
    for (let unpaired = last - start; unpaired >= 2; unpaired -= 2) {
      // A rope is one thread, however sharply it turns.
      let best: f32 = isRope(body) ? -2 : MIN_THREAD_COSINE;
      let first = NONE;
      let second = NONE;
      for (let i = start; i < last; i++) {
        const a = members[i];
        for (let j = i + 1; j < last && partners[a] === NONE; j++) {
          const b = members[j];
          if (partners[b] !== NONE) continue;
          const cosine = -dot(leaving(directions, a), leaving(directions, b));
          if (!(cosine > best)) continue;
          best = cosine;
          first = a;
          second = b;
        }
      }
      if (first === NONE) break;
      partners[first] = second;
      partners[second] = first;
    }
  }
  free(directions);
  free(members);
  free(befores);
  free(lasts);
}

/** The caller frees the result. A thread that comes back to one of its particles, as a ring does, is ended before it. */
function findThreads(body: BodyRecord, family: Family): Threads {
  const topology = body.topology;
  // The index of each of the family's springs in the body's list, until a thread has taken it.
  const indices = rawList<u32>(topology.springCount);
  const ends = rawList<u32>(2 * topology.springCount);
  const count = listFamily(body, family, ends, indices);
  const partners = rawList<u32>(2 * count);
  pairEnds(body, ends, count, partners);

  const threads = newRecord<Threads>(0);
  const starts = (threads.starts = rawList<u32>(count + 1, changetype<usize>(threads)));
  const particles = (threads.particles = rawList<u32>(2 * count, changetype<usize>(threads)));
  const linkEnds = (threads.ends = rawList<u32>(2 * count, changetype<usize>(threads)));
  // The latest thread through each particle, counted from 1.
  const visits = scratch<u32>(body.particles.count);
  let filled: u32 = (starts[0] = 0);
  // The first round starts from loose ends. Only rings are left for the second.
  for (let round = 0; round < 2 && filled - threads.count < count; round++) {
    for (let seed: u32 = 0; seed < 2 * count; seed++) {
      if (round === 0 && partners[seed] !== NONE) continue;
      for (let end = seed; end !== NONE && indices[end >> 1] !== NONE;) {
        const thread = ++threads.count;
        particles[filled] = ends[end];
        visits[ends[end]] = thread;
        do {
          const index = indices[end >> 1];
          const particle = ends[end ^ 1];
          if (index === NONE || visits[particle] === thread) break;
          linkEnds[filled++] = 2 * index + (end & 1);
          indices[end >> 1] = NONE;
          particles[filled] = particle;
          visits[particle] = thread;
          end = partners[end ^ 1];
        } while (end !== NONE);
        linkEnds[filled++] = NONE;
        starts[thread] = filled;
      }
    }
  }
  free(visits);
  free(partners);
  free(ends);
  free(indices);
  return threads;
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
    const particles = skip(threads.particles, threads.starts[t]);
    const length = lengthOf(threads, t);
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
  queueByColour(body, threads, queue);
  batches.links = reserveList(batches, batches.links, threads.count);
  for (; queue[0] > 0; batches.count++) {
    const stage = queue[1] >> 56;
    const rows = lengthOf(threads, u32(queue[1]));
    for (let lane: u32 = 0; lane < 4; lane++) {
      // Threads that found no colour may share particles, and get a batch each.
      const fits = lane === 0 || (queue[0] > 0 && stage > 0 && queue[1] >> 56 === stage);
      lanes[4 * batches.count + lane] = fits ? pop(queue) : NONE;
    }
    batches.links[batches.count] = rows - 1;
    batches.rowCount += rows;
  }
  const ends = (batches.ends = rawList<u32>(4 * batches.rowCount, changetype<usize>(batches)));
  ends.fillBytes(0xff, 4 * batches.rowCount);
  for (let batch: u32 = 0, first: u32 = 0; batch < batches.count; first += batches.links[batch++] + 1) {
    for (let lane: u32 = 0; lane < 4 && lanes[4 * batch + lane] !== NONE; lane++) {
      const thread = lanes[4 * batch + lane];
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
