/** Adjacency lists in compressed sparse row form. */
import { List } from '../memory';

/**
 * Inverts a list of groups of `stride` particles: particle p is in the groups `members[starts[p]]` up to
 * `members[starts[p + 1]]`, ascending. `starts` needs room for `particleCount + 2`.
 */
export function invert(
  groups: List<u32>,
  groupCount: u32,
  stride: u32,
  particleCount: u32,
  starts: List<u32>,
  members: List<u32>,
): void {
  starts.fillBytes(0, particleCount + 2);
  for (let i: u32 = 0; i < groupCount * stride; i++) starts[groups[i] + 2] += 1;
  for (let p: u32 = 2; p < particleCount + 2; p++) starts[p] += starts[p - 1];
  for (let group: u32 = 0; group < groupCount; group++) {
    for (let k: u32 = 0; k < stride; k++) {
      const cursor = groups[group * stride + k] + 1;
      const place = starts[cursor];
      members[place] = group;
      starts[cursor] = place + 1;
    }
  }
}
