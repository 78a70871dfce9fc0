/** Finds which spring goes on nearly straight from which, through each particle. */
import { MIN_THREAD_COSINE } from '../../tolerances/solve';
import { BodyRecord, isRope } from '../layout/body';
import { dot, normalize, sub } from '../math/vector';
import { free, List, NONE, rawList } from '../memory';

/** The direction in which a spring leaves the particle at one of its ends. */
// @inline
function leaving(directions: List<v128>, end: u32): v128 {
  return v128.xor(directions[end >> 1], i32x4.splat(end << 31));
}

/**
 * Pairs the springs at each particle, straightest first. Spring i has the ends 2 i and 2 i + 1, and `partners` gets for
 * each end the one that continues it, or NONE.
 */
export function pairEnds(body: BodyRecord, ends: List<u32>, count: u32, partners: List<u32>): void {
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
  for (let head: u32 = 0; head < last; head++) {
    if (lasts[ends[head]] !== head) continue;
    let start: u32 = last;
    for (let end = head; end !== NONE; end = befores[end]) members[--start] = end;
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
