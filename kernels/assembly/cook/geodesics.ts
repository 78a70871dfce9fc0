/**
 * Finds each particle's nearest pin, and its rest distance from it along the cloth: Dijkstra's search over the springs, which
 * also cuts straight across triangles by laying them flat (Novotni and Klein 2002), and so is exact on a sheet.
 */
import { Family } from '../../../components/enums';
import { LONGER_PATH_RATIO, TEARING_PIN_PAIRS } from '../../tolerances/heuristics';
import { GEODESIC_HALF_SPAN } from '../../tolerances/solve';
import { BodyRecord, isCloth } from '../layout/body';
import { pop, push } from '../math/queue';
import { dot, lane0, length, sub, TINY } from '../math/vector';
import { exists, free, growRows, List, NONE, reserveList, scratch, skip } from '../memory';
import { invert, listFamily } from './adjacency';
import { pastOf } from './past';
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

/** How far a particle is known to be from a pin. Infinite unless that is its nearest. */
// @inline
function knownDistance(body: BodyRecord, visited: List<u8>, particle: u32, pin: u32): f32 {
  return visited[particle] && body.tethers.pins[particle] === pin
    ? body.tethers.distances[particle]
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

/** Spring i joins `ends[2 i]` and `ends[2 i + 1]`. */
function findNearestPins(body: BodyRecord, ends: List<u32>, springs: u32): void {
  const count = body.particles.count;
  const rest = body.particles.rest;
  const nearest = (body.tethers.pins = reserveList(body, body.tethers.pins, count));
  const distance = (body.tethers.distances = reserveList(body, body.tethers.distances, count));
  const starts = scratch<u32>(count + 2);
  const members = scratch<u32>(2 * springs + 1);
  const queue = scratch<u64>(count + 2 * springs + 2);
  const visited = scratch<u8>(count);
  invert(ends, springs, 2, count, starts, members);
  for (let p: u32 = 0; p < count; p++) {
    const isPin = body.particles.pinned[p] !== 0;
    nearest[p] = isPin ? p : NONE;
    distance[p] = isPin ? 0 : f32.POSITIVE_INFINITY;
    if (isPin) push(queue, 0, p);
  }
  while (queue[0] > 0) {
    const p = pop(queue);
    if (visited[p]) continue;
    distance[p] = straighten(body, visited, p, nearest[p], distance[p]);
    visited[p] = 1;
    for (let i = starts[p], end = starts[p + 1]; i < end; i++) {
      const other = ends[2 * members[i]] + ends[2 * members[i] + 1] - p;
      if (visited[other]) continue;
      const through = distance[p] + length(sub(rest[other], rest[p]));
      if (!(through < distance[other])) continue;
      distance[other] = through;
      nearest[other] = nearest[p];
      push(queue, through, other);
    }
  }
  free(visited);
  free(queue);
  free(members);
  free(starts);
}

// @inline
export function usesTethers(body: BodyRecord): bool {
  return body.params.useTethers && body.params.forceSprings;
}

export function searchGeodesics(body: BodyRecord): void {
  const tethers = body.tethers;
  tethers.pinPairCount = 0;
  tethers.hasStraightPaths = false;
  const ends = scratch<u32>(2 * body.topology.springCount + 1);
  const springs =
    lane0(body.params.familyStiffness) > 0
      ? listFamily(body, Family.structural, ends, changetype<List<u32>>(0), changetype<List<bool>>(0))
      : 0;
  findNearestPins(body, ends, springs);
  findPinPairs(body, ends, springs);
  free(ends);
  tethers.used = usesTethers(body);
  if (tethers.used) return;
  free(tethers.pins);
  free(tethers.distances);
  tethers.pins = changetype<List<u32>>(0);
  tethers.distances = changetype<List<f32>>(0);
}

/** Lists every pair of pins in one piece, with the straight line between them at rest. No path through the cloth is shorter. */
function listStraightPaths(body: BodyRecord): void {
  const rest = body.particles.rest;
  const piece = body.topology.piece;
  const pins = scratch<u32>(body.particles.pinCount);
  body.tethers.hasStraightPaths = true;
  body.tethers.straightTicks = 0;
  for (let p: u32 = 0, found: u32 = 0; p < body.particles.count; p++) {
    if (!body.particles.pinned[p] || !inPiece(body, p)) continue;
    for (let i: u32 = 0; i < found; i++)
      if (piece[pins[i]] === piece[p])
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
  body.tethers.pinPairCount = 0;
  body.tethers.used = body.tethers.hasStraightPaths = false;
  if (!isCloth(body) || pins < (usesTethers(body) ? 1 : 2)) return;
  const pairs = (u64(pins) * u64(pins - 1)) / 2;
  // A body that is tearing is cooked again and again, and a search costs as much as listing many pairs for each particle.
  const most = u64(body.particles.count) * (exists(pastOf(body)) ? TEARING_PIN_PAIRS : 1);
  if (usesTethers(body) || isFinite(body.params.maxStretch) || pairs > most) searchGeodesics(body);
  else listStraightPaths(body);
}
