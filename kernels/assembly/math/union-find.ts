/** Union-find over a list of parents, in which a root is its own parent. */
import { List } from '../memory';

/** The find of union-find, halving the path as it goes. */
// @inline
export function rootOf(parents: List<u32>, particle: u32): u32 {
  let root = particle;
  for (; parents[root] !== root; root = parents[root]) parents[root] = parents[parents[root]];
  return root;
}
