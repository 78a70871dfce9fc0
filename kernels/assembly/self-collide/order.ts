/**
 * Puts pairs of patches in an order that depends only on their indices. One sweep leaves a small error that
 * depends on its order, and in the hash's order, which changes with every search, a pile would never lie still.
 */
import { ContactPair } from '../layout/contact-pair';
import { Candidate } from '../layout/search';
import { growList, growRows, Rows } from '../memory';
import { particlesOf, setParticles } from './candidates';

/** Any fixed order would do. This one needs only counting sorts with keys below `mask`. */
// @inline
function keyOf(row: Candidate, byDifference: bool, mask: u32): u32 {
  return byDifference ? (row.c - row.a) & mask : row.a;
}

/** A stable counting sort. */
// @inline
function sortBy(
  pair: ContactPair,
  from: Rows<Candidate>,
  to: Rows<Candidate>,
  byDifference: bool,
  mask: u32,
): void {
  const places = pair.owner.contact.places;
  const count = pair.count;
  places.fillBytes(0, mask + 1);
  for (let i: u32 = 0; i < count; i++) places[keyOf(from[i], byDifference, mask)] += 1;
  for (let value: u32 = 0, start: u32 = 0; value <= mask; value++) {
    const size = places[value];
    places[value] = start;
    start += size;
  }
  for (let i: u32 = 0; i < count; i++) {
    const value = keyOf(from[i], byDifference, mask);
    const place = places[value];
    places[value] = place + 1;
    setParticles(to[place], particlesOf(from[i]));
  }
}

/** Sorts rows whose `a` and `c` are under `limit`. */
export function sortCandidates(pair: ContactPair, limit: u32): void {
  const owner = pair.owner;
  const mask: u32 = u32.MAX_VALUE >> clz<u32>(limit);
  owner.contact.places = growList(owner, owner.contact.places, mask + 1);
  const spare = (owner.contact.spare = growRows(owner, owner.contact.spare, pair.count));
  sortBy(pair, pair.candidates, spare, false, mask);
  sortBy(pair, spare, pair.candidates, true, mask);
}
