/** Finds the threads of woven cloth: runs of springs of one family that go on nearly straight through each particle. */
import { Family } from '../../../components/enums';
import { MIN_THREAD_COSINE } from '../../tolerances/solve';
import { BodyRecord, isRope } from '../layout/body';
import { dot, normalize, sub } from '../math/vector';
import { free, List, NONE, reserveList, scratch } from '../memory';
import { stiffnessOf } from '../solve/material';
import { invert } from './adjacency';

/** The threads of one family. Freeing it frees its lists. */
@unmanaged
export class Threads {
  count: u32;
  /** Thread t is `particles[starts[t]]` up to `particles[starts[t + 1]]`. */
  starts: List<u32>;
  particles: List<u32>;
  /** Beside each particle: the entity of the spring to the next, or NONE at the end. */
  springs: List<u32>;
}

/**
 * Pairs the springs at each particle, straightest first. Spring i has the ends 2 i and 2 i + 1, and `partners` gets for
 * each end the one that continues it, or NONE.
 */
function pairEnds(body: BodyRecord, ends: List<u32>, count: u32, partners: List<u32>): void {
  const rest = body.particles.rest;
  const starts = scratch<u32>(body.particles.count + 2);
  const members = scratch<u32>(2 * count);
  const directions = scratch<v128>(count);
  invert(ends, 2 * count, 1, body.particles.count, starts, members);
  for (let i: u32 = 0; i < count; i++)
    directions[i] = normalize(sub(rest[ends[2 * i + 1]], rest[ends[2 * i]]));
  partners.fillBytes(0xff, 2 * count);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const last = starts[p + 1];
    for (let unpaired = last - starts[p]; unpaired >= 2; unpaired -= 2) {
      // A rope is one thread, however sharply it turns.
      let best: f32 = isRope(body) ? -2 : MIN_THREAD_COSINE;
      let first = NONE;
      let second = NONE;
      for (let i = starts[p]; i < last; i++) {
        const a = members[i];
        for (let j = i + 1; j < last && partners[a] === NONE; j++) {
          const b = members[j];
          if (partners[b] !== NONE) continue;
          const along = dot(directions[a >> 1], directions[b >> 1]);
          const cosine = (a ^ b) & 1 ? along : -along;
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
  free(starts);
}

/** The caller frees the result. A thread that comes back to one of its particles, as a ring does, is ended before it. */
export function findThreads(body: BodyRecord, family: Family): Threads {
  const topology = body.topology;
  const entities = scratch<u32>(topology.springCount);
  const ends = scratch<u32>(2 * topology.springCount);
  let count: u32 = 0;
  for (let i: u32 = 0; i < topology.springCount; i++) {
    const spring = topology.springEntities[i];
    if (topology.springFamily[spring] !== family || !(stiffnessOf(body, spring) > 0)) continue;
    ends[2 * count] = topology.springEnds[2 * spring];
    ends[2 * count + 1] = topology.springEnds[2 * spring + 1];
    entities[count++] = spring;
  }
  const partners = scratch<u32>(2 * count);
  pairEnds(body, ends, count, partners);

  const threads = changetype<Threads>(scratch<u8>(offsetof<Threads>()));
  const starts = (threads.starts = reserveList(threads, threads.starts, count + 1));
  const particles = (threads.particles = reserveList(threads, threads.particles, 2 * count));
  const springs = (threads.springs = reserveList(threads, threads.springs, 2 * count));
  // The latest thread through each particle, counted from 1.
  const visits = scratch<u32>(body.particles.count);
  let filled: u32 = 0;
  // The first round starts from loose ends. Only rings are left for the second.
  for (let round = 0; round < 2; round++) {
    for (let seed: u32 = 0; seed < 2 * count; seed++) {
      if (round === 0 && partners[seed] !== NONE) continue;
      for (let end = seed; end !== NONE && entities[end >> 1] !== NONE;) {
        const thread = ++threads.count;
        particles[filled] = ends[end];
        visits[ends[end]] = thread;
        while (end !== NONE && entities[end >> 1] !== NONE && visits[ends[end ^ 1]] !== thread) {
          springs[filled++] = entities[end >> 1];
          entities[end >> 1] = NONE;
          particles[filled] = ends[end ^ 1];
          visits[ends[end ^ 1]] = thread;
          end = partners[end ^ 1];
        }
        springs[filled++] = NONE;
        starts[thread] = filled;
      }
    }
  }
  free(visits);
  free(partners);
  free(ends);
  free(entities);
  return threads;
}
