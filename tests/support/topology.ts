/** Checks, through the public API alone, that a body's particles, cells, springs and surface fit together. */
import type { Body } from '../../src/index.js';

function demand(holds: boolean, fault: () => string): void {
  if (!holds) throw new Error(`Bad topology: ${fault()}`);
}

/** The current segments, triangles or tetrahedra, each as a list of particles. */
export function cellsOf(body: Body): number[][] {
  if (body.kind === 'rope') return groupsOf(body.springs().ends, 2);
  return body.kind === 'cloth' ? groupsOf(body.triangles(), 3) : groupsOf(body.tetrahedra(), 4);
}

function groupsOf(list: Uint32Array, size: number): number[][] {
  return Array.from({ length: list.length / size }, (_, i) => [...list.subarray(i * size, (i + 1) * size)]);
}

function starsOf(cells: number[][], particleCount: number): number[][][] {
  const stars = Array.from({ length: particleCount }, (): number[][] => []);
  for (const cell of cells) for (const particle of cell) stars[particle].push(cell);
  return stars;
}

const shared = (a: number[], b: number[]): number => a.filter((particle) => b.includes(particle)).length;
const keyOf = (particles: number[]): string => [...particles].sort((a, b) => a - b).join();

function checkCells(body: Body, cells: number[][]): void {
  const count = body.particleCount;
  demand(body.sources().length === cells.length, () => 'sources() does not list every cell');
  for (const cell of cells) {
    demand(Math.max(...cell) < count, () => `cell ${cell} names a particle past ${count}`);
    // All the rope that is paid out at one end comes from that end's vertex.
    const vertices = new Set(
      cell.map((particle) => (body.kind === 'rope' ? particle : body.vertexOf(particle))),
    );
    demand(vertices.size === cell.length, () => `cell ${cell} holds one vertex twice`);
  }
}

/** A spring lies on an edge; in cloth it may also cross one (shear), or pass over one particle (bending). */
function checkSprings(body: Body, stars: number[][][]): void {
  const { ends, families, restLengths } = body.springs();
  const seen = new Set<string>();
  groupsOf(ends, 2).forEach(([a, b], i) => {
    const name = `spring ${a}–${b} of family ${families[i]}`;
    demand(a !== b && a < stars.length && b < stars.length, () => `${name} has a bad end`);
    demand(restLengths[i] >= 0 && restLengths[i] < Infinity, () => `${name} rests at ${restLengths[i]}`);
    const key = `${keyOf([a, b])}/${families[i]}`;
    // On an untidy mesh two quads can have the same diagonal.
    demand(families[i] === 1 || !seen.has(key), () => `${name} is there twice`);
    seen.add(key);
    const needed = [0, 2, 1][families[i]];
    const held = stars[a].some(
      (near) => near.includes(b) || (needed > 0 && stars[b].some((far) => shared(near, far) >= needed)),
    );
    demand(held, () => `${name} spans a gap`);
  });
}

/** A soft body's surface is the faces that one tetrahedron alone has, and it is closed. */
function checkSurface(body: Body, cells: number[][]): void {
  const uses = new Map<string, number>();
  for (const cell of cells) {
    for (const apex of cell) {
      const key = keyOf(cell.filter((particle) => particle !== apex));
      uses.set(key, (uses.get(key) ?? 0) + 1);
    }
  }
  const triangles = groupsOf(body.triangles(), 3);
  const outer = [...uses.values()].filter((count) => count === 1).length;
  demand(triangles.length === outer, () => `${triangles.length} triangles for ${outer} outer faces`);
  const balance = new Map<string, number>();
  for (const triangle of triangles) {
    demand(uses.get(keyOf(triangle)) === 1, () => `triangle ${triangle} is no outer face`);
    triangle.forEach((from, k) => {
      const to = triangle[(k + 1) % 3];
      balance.set(keyOf([from, to]), (balance.get(keyOf([from, to])) ?? 0) + Math.sign(to - from));
    });
  }
  for (const [edge, sum] of balance) demand(sum === 0, () => `the surface is open at edge ${edge}`);
}

function checkPieces(body: Body, cells: number[][], stars: number[][][]): void {
  const pieceOf = new Map(body.pieces().flatMap((piece, i) => [...piece].map((particle) => [particle, i])));
  stars.forEach((star, particle) =>
    demand(star.length > 0 === pieceOf.has(particle), () => `pieces() is wrong about particle ${particle}`),
  );
  for (const cell of cells)
    demand(
      new Set(cell.map((particle) => pieceOf.get(particle))).size === 1,
      () => `cell ${cell} is in two pieces`,
    );
}

function checkNoBowTies(stars: number[][][]): void {
  stars.forEach((star, particle) => {
    const reached = new Set(star.slice(0, 1));
    for (const cell of reached)
      for (const other of star) if (shared(cell, other) >= cell.length - 1) reached.add(other);
    demand(reached.size === star.length, () => `cells hang by a point or an edge at particle ${particle}`);
  });
}

/**
 * Throws on the first fault. `tidy` also demands that nothing hangs by one particle, or in a solid by one edge: tears
 * and cuts keep that true of a mesh that began so, but removing single elements through bitECS need not.
 */
export function checkTopology(body: Body, { tidy = false } = {}): void {
  const cells = cellsOf(body);
  checkCells(body, cells);
  const stars = starsOf(cells, body.particleCount);
  checkSprings(body, stars);
  if (body.kind === 'softBody') checkSurface(body, cells);
  checkPieces(body, cells, stars);
  if (tidy) checkNoBowTies(stars);
}
