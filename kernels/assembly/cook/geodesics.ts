/**
 * Finds the pins that each particle is tied to, and its rest distance from them along the cloth: Dijkstra's search over
 * the springs, which also cuts straight across triangles by laying them flat (Novotni and Klein 2002), and so is exact
 * on a sheet. The first tie is to the nearest pin. The second is to the nearest of another group, a group being pins
 * that springs join. Without it the whole weight of a span would stretch the one seam where two territories meet.
 */
import { free, List, NONE, reserveList, reserveRows, scratch, skip } from '../memory';
import { BodyRecord } from '../records';
import { dot, length, sub } from '../vector';
import { invert, rootOf } from './adjacency';
import { pop, push } from './queue';
import { stiffnessOf } from './spring-batches';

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
  return abs<f32>(crossing - 0.5 * span) <= 0.501 * span
    ? sqrt<f32>((cx - sx) * (cx - sx) + (cy + sy) * (cy + sy))
    : f32.POSITIVE_INFINITY;
}

/** Lists the pins whose territories meet, with the length of cloth between them. */
function findPinPairs(body: BodyRecord, ends: List<u32>, count: u32): void {
  let pairs: u32 = 0;
  for (let i: u32 = 0; i < count; i++)
    pairs += u32(body.nearestPin[ends[2 * i]] !== body.nearestPin[ends[2 * i + 1]]);
  body.pinPairs = reserveRows(body, body.pinPairs, pairs);
  for (let i: u32 = 0; i < count; i++) {
    const a = ends[2 * i];
    const b = ends[2 * i + 1];
    if (body.nearestPin[a] === body.nearestPin[b]) continue;
    const pair = body.pinPairs[body.pinPairCount++];
    pair.a = body.nearestPin[a];
    pair.b = body.nearestPin[b];
    pair.path = body.pinDistance[a] + length(sub(body.rest[a], body.rest[b])) + body.pinDistance[b];
  }
}

/** Lists the ends of the structural springs, and returns how many springs that is. */
// @inline
function listLinks(body: BodyRecord, ends: List<u32>): u32 {
  let links: u32 = 0;
  for (let i: u32 = 0; i < body.springCount; i++) {
    const spring = body.springEntities[i];
    if (body.springFamily[spring] !== 0 || !(stiffnessOf(body, spring) > 0)) continue;
    ends[2 * links] = body.springEnds[2 * spring];
    ends[2 * links++ + 1] = body.springEnds[2 * spring + 1];
  }
  return links;
}

/** Gives each pin the root of its group. */
// @inline
function groupPins(body: BodyRecord, ends: List<u32>, links: u32, groups: List<u32>): void {
  for (let p: u32 = 0; p < body.particleCount; p++) groups[p] = p;
  for (let i: u32 = 0; i < 2 * links; i += 2) {
    if (body.pinned[ends[i]] && body.pinned[ends[i + 1]])
      groups[rootOf(groups, ends[i])] = rootOf(groups, ends[i + 1]);
  }
  for (let p: u32 = 0; p < body.particleCount; p++) groups[p] = rootOf(groups, p);
}

/** How far a particle is known to be from a pin, by either of its ties. Infinite if by neither. */
// @inline
function knownDistance(body: BodyRecord, settled: List<u8>, particle: u32, pin: u32): f32 {
  const tie = body.nearestPin[particle] === pin ? particle : particle + body.particleCount;
  return settled[tie] && body.nearestPin[tie] === pin ? body.pinDistance[tie] : f32.POSITIVE_INFINITY;
}

/** The way to p was along springs. This is the straightest from the same pin across a triangle, if it is shorter. */
// @inline
function straighten(body: BodyRecord, settled: List<u8>, p: u32, pin: u32, alongSprings: f32): f32 {
  const rest = body.rest;
  let shortest = alongSprings;
  for (let i = body.fanStarts[p], end = body.fanStarts[p + 1]; i < end; i++) {
    const corners = skip(body.triangles, 3 * body.fans[i]);
    const a = corners[0] === p ? corners[1] : corners[0];
    const b = corners[0] + corners[1] + corners[2] - p - a;
    const toA = knownDistance(body, settled, a, pin);
    const toB = knownDistance(body, settled, b, pin);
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
  settled: List<u8>;
}

/** Offers the pin of p's tie to p's neighbours, for their ties from `base` on: 0 for the first, or the particle count. */
function offer(body: BodyRecord, search: Search, p: u32, tie: u32, base: u32): void {
  const nearest = body.nearestPin;
  const distance = body.pinDistance;
  const pin = nearest[tie];
  for (let i = search.starts[p], end = search.starts[p + 1]; i < end; i++) {
    const ends = skip(search.ends, 2 * search.members[i]);
    const other = ends[0] + ends[1] - p;
    if (search.settled[base + other]) continue;
    if (base > 0 && search.groups[pin] === search.groups[nearest[other]]) continue;
    const through = distance[tie] + length(sub(body.rest[other], body.rest[p]));
    if (!(through < distance[base + other])) continue;
    distance[base + other] = through;
    nearest[base + other] = pin;
    push(search.queue, through, other);
  }
}

/** Adds a tie to every particle, unless none can have another. */
function findTies(body: BodyRecord, search: Search): void {
  const count = body.particleCount;
  const base = body.tieCount * count;
  const nearest = (body.nearestPin = reserveList(body, body.nearestPin, base + count));
  const distance = (body.pinDistance = reserveList(body, body.pinDistance, base + count));
  for (let p: u32 = 0; p < count; p++) {
    const isSource = base === 0 && body.pinned[p] !== 0;
    nearest[base + p] = isSource ? p : NONE;
    distance[base + p] = isSource ? 0 : f32.POSITIVE_INFINITY;
    if (isSource) push(search.queue, 0, p);
  }
  for (let p: u32 = 0; p < base; p++) if (nearest[p] !== NONE) offer(body, search, p, p, base);
  if (search.queue[0] > 0) body.tieCount++;
  while (search.queue[0] > 0) {
    const p = pop(search.queue);
    const tie = base + p;
    if (search.settled[tie]) continue;
    distance[tie] = straighten(body, search.settled, p, nearest[tie], distance[tie]);
    search.settled[tie] = 1;
    offer(body, search, p, tie, base);
  }
}

export function cookGeodesics(body: BodyRecord): void {
  body.pinPairCount = body.tieCount = 0;
  if (!body.useTethers || body.pinCount === 0) return;
  const count = body.particleCount;
  const search = changetype<Search>(scratch<u8>(offsetof<Search>()));
  const ends = (search.ends = reserveList(search, search.ends, 2 * body.springCount));
  const links = listLinks(body, ends);
  search.starts = reserveList(search, search.starts, count + 2);
  search.members = reserveList(search, search.members, 2 * links);
  search.queue = reserveList(search, search.queue, count + 4 * links + 1);
  search.settled = reserveList(search, search.settled, 2 * count);
  invert(ends, links, 2, count, search.starts, search.members);
  findTies(body, search);
  findPinPairs(body, ends, links);
  // Torn cloth is cooked again in every other tick, and cannot afford a second search.
  if (!body.torn && body.pinPairCount > 0) {
    search.groups = reserveList(search, search.groups, count);
    groupPins(body, ends, links, search.groups);
    findTies(body, search);
  }
  free(search);
}
