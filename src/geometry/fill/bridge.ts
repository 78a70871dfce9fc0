/** Joins the separate shells of one prop, such as a lamp and its shade, by the shortest bars of cells between them. */
import type { Carving } from './carve.js';
import type { Complex } from './complex.js';

/** The tetrahedra of one cell of the lattice. */
const CELL = 5;

/** Floods one shell, searches from it breadth first for the nearest other, keeps the cells on the way there, and floods on. */
export function bridgeShells(complex: Complex, { kept, thin }: Carving): void {
  const joined = new Uint8Array(complex.count);
  for (let start = kept.indexOf(1); start >= 0;) {
    const shell = [start];
    joined[start] = 1;
    for (const t of shell) {
      for (let corner = 0; corner < 4; corner++) {
        const next = complex.neighbour(t, corner);
        if (!kept[next] || joined[next]) continue;
        joined[next] = 1;
        shell.push(next);
      }
    }
    if (kept.every((isKept, t) => isKept === joined[t])) return;

    const cameFrom = new Map<number, number>();
    joined.forEach((isJoined, t) => isJoined && cameFrom.set(t, -1));
    start = -1;
    for (const t of cameFrom.keys()) {
      if (kept[t] && !joined[t]) {
        start = t;
        break;
      }
      for (let corner = 0; corner < 4; corner++) {
        const next = complex.neighbour(t, corner);
        if (next >= 0 && !cameFrom.has(next)) cameFrom.set(next, t);
      }
    }
    for (let t = start; t >= 0 && !joined[t]; t = cameFrom.get(t)!) {
      const first = t - (t % CELL);
      kept.fill(1, first, first + CELL);
      thin.fill(1, first, first + CELL);
    }
  }
}
