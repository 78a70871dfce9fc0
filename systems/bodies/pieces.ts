import type { BodyState, State } from '../state.js';
import { cellsOf } from './elements.js';

/** The particles of each set of cells that hang together, heaviest first. The body's masses must be current. */
export function piecesOf(state: State, body: BodyState): Uint32Array[] {
  const { particleCount, firstParticle, mesh } = body.topology;
  const cells = cellsOf(state, body);
  const parents = new Int32Array(particleCount).fill(-1);
  for (const particle of cells) parents[particle] = particle;
  const rootOf = (particle: number): number => {
    let root = particle;
    for (; parents[root] !== root; root = parents[root]) parents[root] = parents[parents[root]];
    return root;
  };
  cells.forEach((particle, i) => (parents[rootOf(particle)] = rootOf(cells[i - (i % mesh.corners)])));

  const pieces = new Map<number, { particles: number[]; mass: number }>();
  for (let particle = 0; particle < particleCount; particle++) {
    if (parents[particle] < 0) continue;
    const root = rootOf(particle);
    const piece = pieces.get(root) ?? { particles: [], mass: 0 };
    pieces.set(root, piece);
    piece.particles.push(particle);
    piece.mass += state.elements.Particle.mass[firstParticle + particle];
  }
  return [...pieces.values()]
    .sort((a, b) => b.mass - a.mass)
    .map(({ particles }) => new Uint32Array(particles));
}
