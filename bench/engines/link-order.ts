/**
 * Orders links as Bullet's `btSoftBodyHelpers::ReoptimizeLinkOrder` does, which ammo.js does not expose.
 *
 * A link must wait for the last one that moved either of its particles. In mesh order that is nearly always the link
 * just before it, so the processor stalls. Sorted by depth in that chain of waits, neighbouring links are independent.
 * Each particle still meets its links in the same order, so a sweep gives the same result.
 */
export function inDependencyOrder<Link extends { ends: [number, number] }>(links: Link[]): Link[] {
  const levels: Link[][] = [];
  const nextLevel = new Map<number, number>();
  for (const link of links) {
    const level = Math.max(...link.ends.map((particle) => nextLevel.get(particle) ?? 0));
    (levels[level] ??= []).push(link);
    for (const particle of link.ends) nextLevel.set(particle, level + 1);
  }
  return levels.flat();
}
