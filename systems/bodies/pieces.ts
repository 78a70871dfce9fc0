import { connectedComponents } from '../../components/math/union-find.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { cellsOf } from './elements.js';

/** The particles of each connected piece, heaviest piece first. The body's masses must be up to date. */
export function piecesOf(state: State, body: BodyState): Uint32Array[] {
  const { particleCount, firstParticle, mesh } = body.topology;
  const cells = cellsOf(state, body);
  const roots = connectedComponents(particleCount, cells, mesh.cellStride);
  const used = new Uint8Array(particleCount);
  for (const particle of cells) used[particle] = 1;

  const pieces = new Map<number, { particles: number[]; mass: number }>();
  for (let particle = 0; particle < particleCount; particle++) {
    if (!used[particle]) continue;
    const root = roots[particle];
    const piece = pieces.get(root) ?? { particles: [], mass: 0 };
    pieces.set(root, piece);
    piece.particles.push(particle);
    piece.mass += state.elements.Particle.mass[firstParticle + particle];
  }
  return [...pieces.values()]
    .sort((a, b) => b.mass - a.mass)
    .map(({ particles }) => new Uint32Array(particles));
}
