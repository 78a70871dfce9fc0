/**
 * Finds the pins that each particle is tethered to, and its rest distance from them along the cloth: Dijkstra's search
 * over the springs, which also cuts straight across triangles by laying them flat (Novotni and Klein 2002), and so is
 * exact on a sheet. The first tether goes to the nearest pin. The second goes to the nearest pin of another group, a
 * group being pins that springs join. Without the second tether, the whole weight of a span would stretch the one row
 * of springs where the nearest pin changes.
 */
import { Family } from '../../../components/enums';
import { LONGER_PATH_RATIO } from '../../tolerances/heuristics';
import { GEODESIC_HALF_SPAN } from '../../tolerances/solve';
import { BodyRecord, isCloth } from '../layout/body';
import { pop, push } from '../math/queue';
import { rootOf } from '../math/union-find';
import { dot, lane0, length, sub, TINY } from '../math/vector';
import { free, growRows, List, NONE, reserveList, scratch, skip } from '../memory';
import { invert, listFamily } from './adjacency';
import { isChained } from './chains';
import { inPiece } from './pieces';

/** The distance to c from the point that is `toA` from a and `toB` from b, if the straight path crosses ab. */
// @inline
function distanceAcross(a: v128, b: v128, c: v128, toA: f32, toB: f32): f32 {
  const edge = sub(b, a);
  const wing = sub(c, a);
  const span = length(edge);
  const cx = dot(wing, edge) / span;
  const cy = sqrt<f32>(abs<f32>(dot(wing, wing) - cx * cx));
  const sx: f32 = 0.5 * (((toA - toB) * (toA + toB)) / span + span);
  const sy = sqrt<f32>(abs<f32>(toA * toA - sx * sx));
  const crossing = sx + ((cx - sx) * sy) / (sy + cy);
  return abs<f32>(crossing - 0.5 * span) <= GEODESIC_HALF_SPAN * span
    ? sqrt<f32>((cx - sx) * (cx - sx) + (cy + sy) * (cy + sy))
    : f32.POSITIVE_INFINITY;
}

function addPinPair(body: BodyRecord, a: u32, b: u32, path: f32): void {
  const tethers = body.tethers;
  tethers.pinPairs = growRows(body, tethers.pinPairs, tethers.pinPairCount + 1);
  const pair = tethers.pinPairs[tethers.pinPairCount++];
  pair.a = a;
  pair.b = b;
  pair.path = path;
}

/** Lists the pairs of pins that are the nearest pins of neighbouring particles, with the length of cloth between the pins. */
function findPinPairs(body: BodyRecord, ends: List<u32>, count: u32): void {
  const tethers = body.tethers;
  const pins = tethers.pins;
  // The latest pair that starts at each pin, counted from 1.
  const latest = scratch<u32>(body.particles.count);
  for (let i: u32 = 0; i < count; i++) {
    const a = ends[2 * i];
    const b = ends[2 * i + 1];
    if (pins[a] === pins[b]) continue;
    const path =
      tethers.distances[a] +
      length(sub(body.particles.rest[a], body.particles.rest[b])) +
      tethers.distances[b];
    // The shortest path between two pins is the one that they stretch most.
    const known = tethers.pinPairs[latest[pins[a]] - 1];
    if (latest[pins[a]] > 0 && known.b === pins[b] && known.path > 0 && path > LONGER_PATH_RATIO * known.path)
      continue;
    addPinPair(body, pins[a], pins[b], path);
    latest[pins[a]] = tethers.pinPairCount;
  }
  free(latest);
}

/** Gives each pin the root of its group. */
// @inline
function groupPins(body: BodyRecord, ends: List<u32>, springs: u32, groups: List<u32>): void {
  for (let p: u32 = 0; p < body.particles.count; p++) groups[p] = p;
  for (let i: u32 = 0; i < 2 * springs; i += 2) {
    if (body.particles.pinned[ends[i]] && body.particles.pinned[ends[i + 1]])
      groups[rootOf(groups, ends[i])] = rootOf(groups, ends[i + 1]);
  }
  for (let p: u32 = 0; p < body.particles.count; p++) groups[p] = rootOf(groups, p);
}

/** How far a particle is known to be from a pin, by either of its tethers. Infinite if by neither. */
// @inline
function knownDistance(body: BodyRecord, visited: List<u8>, particle: u32, pin: u32): f32 {
  const tether = body.tethers.pins[particle] === pin ? particle : particle + body.particles.count;
  return visited[tether] && body.tethers.pins[tether] === pin
    ? body.tethers.distances[tether]
    : f32.POSITIVE_INFINITY;
}

/**
 * The path to p was along springs. Returns the shortest straight distance from the same pin across a triangle, if
 * shorter.
 */
// @inline
function straighten(body: BodyRecord, visited: List<u8>, p: u32, pin: u32, alongSprings: f32): f32 {
  const rest = body.particles.rest;
  let shortest = alongSprings;
  for (let i = body.surface.fanStarts[p], end = body.surface.fanStarts[p + 1]; i < end; i++) {
    const corners = skip(body.surface.triangles, 3 * body.surface.fans[i]);
    const a = corners[0] === p ? corners[1] : corners[0];
    const b = corners[0] + corners[1] + corners[2] - p - a;
    const toA = knownDistance(body, visited, a, pin);
    const toB = knownDistance(body, visited, b, pin);
    if (!isFinite(toA + toB)) continue;
    const across = distanceAcross(rest[a], rest[b], rest[p], toA, toB);
    if (across < shortest) shortest = across;
  }
  // Rounding must never make a tether pull on cloth that is at rest.
  return max<f32>(shortest, length(sub(rest[p], rest[pin])));
}

/** What the search works with. Spring i joins `ends[2 i]` and `ends[2 i + 1]`; `starts` and `members` invert that. */
@unmanaged
class Search {
  ends: List<u32>;
  starts: List<u32>;
  members: List<u32>;
  groups: List<u32>;
  queue: List<u64>;
  visited: List<u8>;
}

/**
 * Offers the pin of p's tether to p's neighbours. `base` is 0 for their first tethers, or the particle count for their
 * second.
 */
function relax(body: BodyRecord, search: Search, p: u32, tether: u32, base: u32): void {
  const nearest = body.tethers.pins;
  const distance = body.tethers.distances;
  const pin = nearest[tether];
  for (let i = search.starts[p], end = search.starts[p + 1]; i < end; i++) {
    const ends = skip(search.ends, 2 * search.members[i]);
    const other = ends[0] + ends[1] - p;
    if (search.visited[base + other]) continue;
    if (base > 0 && search.groups[pin] === search.groups[nearest[other]]) continue;
    const through = distance[tether] + length(sub(body.particles.rest[other], body.particles.rest[p]));
    if (!(through < distance[base + other])) continue;
    distance[base + other] = through;
    nearest[base + other] = pin;
    push(search.queue, through, other);
  }
}

/** Adds a tether to every particle, unless none can have another. */
function findTethers(body: BodyRecord, search: Search): void {
  const count = body.particles.count;
  const base = body.tethers.perParticle * count;
  const nearest = (body.tethers.pins = reserveList(body, body.tethers.pins, base + count));
  const distance = (body.tethers.distances = reserveList(body, body.tethers.distances, base + count));
  for (let p: u32 = 0; p < count; p++) {
    const isSource = base === 0 && body.particles.pinned[p] !== 0;
    nearest[base + p] = isSource ? p : NONE;
    distance[base + p] = isSource ? 0 : f32.POSITIVE_INFINITY;
    if (isSource) push(search.queue, 0, p);
  }
  for (let p: u32 = 0; p < base; p++) if (nearest[p] !== NONE) relax(body, search, p, p, base);
  if (search.queue[0] > 0) body.tethers.perParticle++;
  while (search.queue[0] > 0) {
    const p = pop(search.queue);
    const tether = base + p;
    if (search.visited[tether]) continue;
    distance[tether] = straighten(body, search.visited, p, nearest[tether], distance[tether]);
    search.visited[tether] = 1;
    relax(body, search, p, tether, base);
  }
}

/** Chains need no tethers: their direct solve carries a pull from end to end. */
// @inline
export function usesTethers(body: BodyRecord): bool {
  return body.params.useTethers && !isChained(body, Family.structural);
}

export function searchGeodesics(body: BodyRecord): void {
  body.tethers.pinPairCount = 0;
  body.tethers.hasStraightPaths = false;
  const count = body.particles.count;
  const search = changetype<Search>(scratch<u8>(offsetof<Search>()));
  const ends = (search.ends = reserveList(search, search.ends, 2 * body.topology.springCount));
  const springs =
    lane0(body.params.familyStiffness) > 0
      ? listFamily(body, Family.structural, ends, changetype<List<u32>>(0))
      : 0;
  search.starts = reserveList(search, search.starts, count + 2);
  search.members = reserveList(search, search.members, 2 * springs);
  search.queue = reserveList(search, search.queue, count + 4 * springs + 1);
  search.visited = reserveList(search, search.visited, 2 * count);
  invert(ends, springs, 2, count, search.starts, search.members);
  findTethers(body, search);
  findPinPairs(body, ends, springs);
  // Torn cloth is cooked again in every other tick, and cannot afford a second search.
  if (usesTethers(body) && !body.topology.torn && body.tethers.pinPairCount > 0) {
    search.groups = reserveList(search, search.groups, count);
    groupPins(body, ends, springs, search.groups);
    findTethers(body, search);
  }
  free(search);
  if (usesTethers(body)) return;
  free(body.tethers.pins);
  free(body.tethers.distances);
  body.tethers.pins = changetype<List<u32>>(0);
  body.tethers.distances = changetype<List<f32>>(0);
}

/** Lists every pair of pins, with the straight line between them at rest. No path through the cloth is shorter. */
function listStraightPaths(body: BodyRecord): void {
  const rest = body.particles.rest;
  const pins = scratch<u32>(body.particles.pinCount);
  body.tethers.hasStraightPaths = true;
  for (let p: u32 = 0, found: u32 = 0; p < body.particles.count; p++) {
    if (!body.particles.pinned[p] || !inPiece(body, p)) continue;
    for (let i: u32 = 0; i < found; i++)
      addPinPair(body, pins[i], p, length(sub(rest[pins[i]], rest[p])) + TINY);
    pins[found++] = p;
  }
  free(pins);
}

/**
 * Without tethers, the distances serve only to tell how far the pins stretch the cloth. Cloth with no `maxStretch`, which
 * is all that can tear, needs that only once it may yield. So its search waits until then: see heuristics/yielding.ts.
 */
export function cookGeodesics(body: BodyRecord): void {
  const pins = body.particles.pinCount;
  body.tethers.pinPairCount = body.tethers.perParticle = 0;
  body.tethers.hasStraightPaths = false;
  if (!isCloth(body) || pins < (usesTethers(body) ? 1 : 2)) return;
  const pairs = (u64(pins) * u64(pins - 1)) / 2;
  if (usesTethers(body) || isFinite(body.params.maxStretch) || pairs > u64(body.particles.count))
    searchGeodesics(body);
  else listStraightPaths(body);
}
