/** Helpers for the candidates of a contact pair. */
import { ContactPair, ContactScope } from '../layout/contact-pair';
import { Candidate } from '../layout/search';
import { isPointFiltered } from '../layout/filters';

/** A row's four particles as one value. */
// @inline
export function particlesOf(candidate: Candidate): v128 {
  return v128.load(changetype<usize>(candidate));
}

// @inline
export function setParticles(candidate: Candidate, particles: v128): void {
  v128.store(changetype<usize>(candidate), particles);
}

/** A batch reads four whole rows, so those after the first `count` must name particles that exist. */
// @inline
export function padCandidates(pair: ContactPair, count: u32): void {
  for (let i = count; i < count + 3; i++) setParticles(pair.candidates[i], i32x4.splat(0));
}

/** Whether a pair's scope includes two features, given a particle of each. */
// @inline
export function inScope(pair: ContactPair, a: u32, b: u32): bool {
  if (pair.scope === ContactScope.all) return true;
  const piece = pair.first.topology.piece;
  return (piece[a] === piece[b]) === (pair.scope === ContactScope.samePiece);
}

/** The mean edge length of the finer side, in m. */
// @inline
export function spacingOf(pair: ContactPair): f32 {
  return min<f32>(pair.first.contact.spacing, pair.second.contact.spacing);
}

/** About the longest edge of either side at rest, in m. */
// @inline
export function longestEdge(pair: ContactPair): f32 {
  return 2 * max<f32>(pair.first.contact.greatestRadius, pair.second.contact.greatestRadius);
}

/** Whether a joint's collision filter removes a contact. The contact's points are at (s, t). */
export function isFilteredContact(pair: ContactPair, row: Candidate, s: f32, t: f32, edges: bool): bool {
  const first = edges ? f32x4(1 - s, s, 0, 0) : f32x4(1, 0, 0, 0);
  const second = edges ? f32x4(0, 1 - t, t, 0) : f32x4(s, 1 - s - t, t, 0);
  return (
    isPointFiltered(
      pair.first.filters,
      pair.firstFilterBit,
      i32x4(row.a, edges ? row.b : row.a, row.a, 0),
      first,
    ) ||
    isPointFiltered(
      pair.second.filters,
      pair.secondFilterBit,
      i32x4(edges ? row.c : row.b, row.c, row.d, 0),
      second,
    )
  );
}
