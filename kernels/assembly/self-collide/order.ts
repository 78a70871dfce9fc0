/**
 * Puts a pair's candidates in an order that depends only on their particles. One sweep leaves a small error that
 * depends on its order, and in the hash's order, which changes with every search, a pile would never lie still.
 */
import { ContactKind, ContactPair } from '../layout/contact-pair';
import { Candidate } from '../layout/search';
import { growList, growRows, Rows } from '../memory';
import { particlesOf, setParticles } from './candidates';

enum Key {
  a,
  b,
  d,
  /** Sorting by this last keeps a particle's contacts apart, so that one need not wait for the one before it. */
  cFromA,
}

// @inline
function keyOf(row: Candidate, key: Key, mask: u32): u32 {
  return key === Key.a ? row.a : key === Key.b ? row.b : key === Key.d ? row.d : (row.c - row.a) & mask;
}

/** A stable counting sort. */
// @inline
function sortBy(pair: ContactPair, from: Rows<Candidate>, to: Rows<Candidate>, key: Key, mask: u32): void {
  const places = pair.owner.contact.places;
  const count = pair.count;
  places.fillBytes(0, mask + 1);
  for (let i: u32 = 0; i < count; i++) places[keyOf(from[i], key, mask)] += 1;
  for (let value: u32 = 0, start: u32 = 0; value <= mask; value++) {
    const size = places[value];
    places[value] = start;
    start += size;
  }
  for (let i: u32 = 0; i < count; i++) {
    const value = keyOf(from[i], key, mask);
    const place = places[value];
    places[value] = place + 1;
    setParticles(to[place], particlesOf(from[i]));
  }
}

export function sortCandidates(pair: ContactPair): void {
  const owner = pair.owner;
  const mask: u32 =
    u32.MAX_VALUE >> clz<u32>(max<u32>(pair.first.particles.count, pair.second.particles.count));
  owner.contact.places = growList(owner, owner.contact.places, mask + 1);
  const spare = (owner.contact.spare = growRows(owner, owner.contact.spare, pair.count));
  if (pair.kind !== ContactKind.particles) {
    sortBy(pair, pair.candidates, spare, Key.d, mask);
    sortBy(pair, spare, pair.candidates, Key.b, mask);
  }
  sortBy(pair, pair.candidates, spare, Key.a, mask);
  sortBy(pair, spare, pair.candidates, Key.cFromA, mask);
}
