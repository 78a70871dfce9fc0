/** Finds the pieces that have come off a garment. They no longer follow its skin, and so are left where they fall. */
import { connectedComponents } from '../../../components/math/union-find.js';
import { isTorn } from '../../../components/topology.js';
import { piecesOf } from '../../bodies/pieces.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { refresh } from '../cook.js';

/** The revision and the pins for which each body's were found. */
const found = new WeakMap<BodyState, string>();

/** Of the pieces that were once one, those with a pin stay on the skin. If none has a pin, the heaviest does. */
export function findLoosePieces(state: State, body: BodyState): void {
  const { topology, record } = body;
  const { firstParticle: first, particleCount, mesh } = topology;
  if (!(record.skin.hasLoose = isTorn(topology))) return;
  refresh(state, body);
  const { pinned, source } = state.elements.Particle;
  let key = `${topology.revision}`;
  for (let p = 0; p < particleCount; p++) if (pinned[first + p]) key += ` ${p}`;
  if (found.get(body) === key) return;
  found.set(body, key);
  const wholes = connectedComponents(mesh.vertexOfParticle.length, mesh.cells, mesh.cellStride);
  const wholeOf = (piece: Uint32Array): number => wholes[source[first + piece[0]]];
  const pieces = piecesOf(state, body);
  const held = pieces.filter((piece) => piece.some((p) => pinned[first + p]));
  const kept = new Set(held.map(wholeOf));
  const loose = new Uint8Array(particleCount);
  for (const piece of pieces) {
    if (kept.has(wholeOf(piece)) && !held.includes(piece)) for (const p of piece) loose[p] = 1;
    kept.add(wholeOf(piece));
  }
  record.skin.loose = state.heap.reserve(record.skin.loose, particleCount, record.address);
  state.heap.u8.set(loose, record.skin.loose);
}
