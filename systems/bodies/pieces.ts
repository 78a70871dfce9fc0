import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { wordsAt } from './columns.js';

/** The particles of each connected piece, heaviest piece first. The body's record must be current. */
export function piecesOf(state: State, { record, topology }: BodyState): Uint32Array[] {
  const pieces = Array.from({ length: record.topology.pieceCount }, () => ({
    particles: [] as number[],
    mass: 0,
  }));
  wordsAt(state, record.topology.piece, record.particles.count).forEach((piece, particle) => {
    // A particle that is in no cell is in no piece.
    if (piece >= pieces.length) return;
    pieces[piece].particles.push(particle);
    pieces[piece].mass += state.elements.Particle.mass[topology.firstParticle + particle];
  });
  return pieces.sort((a, b) => b.mass - a.mass).map(({ particles }) => new Uint32Array(particles));
}
