/** Union-find (disjoint sets) over a list of parents. The root of a set is its lowest item, in any order of unions. */

/** Makes each of the first `count` items a set of its own. */
export function resetSets(parents: Uint32Array, count: number = parents.length): Uint32Array {
  for (let item = 0; item < count; item++) parents[item] = item;
  return parents;
}

/** The lowest item in the same set. Halves the path as it goes. */
export function findRoot(parents: Uint32Array, item: number): number {
  let root = item;
  for (; parents[root] !== root; root = parents[root]) parents[root] = parents[parents[root]];
  return root;
}

export function union(parents: Uint32Array, a: number, b: number): void {
  const first = findRoot(parents, a);
  const second = findRoot(parents, b);
  parents[Math.max(first, second)] = Math.min(first, second);
}

/**
 * For each of `count` items, the lowest item that a chain of cells connects it to. A cell is `stride` items, and may
 * end in negative ones, which are ignored.
 */
export function connectedComponents(count: number, cells: ArrayLike<number>, stride: number): Uint32Array {
  const parents = resetSets(new Uint32Array(count));
  for (let i = 0; i < cells.length; i++) {
    if (i % stride !== 0 && cells[i] >= 0) union(parents, cells[i - 1], cells[i]);
  }
  return parents.map((_, item) => findRoot(parents, item));
}
