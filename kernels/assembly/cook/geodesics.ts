/**
 * Finds each particle's nearest pin and its rest distance from it along the cloth: Dijkstra's search over the springs,
 * which also cuts straight across triangles by laying them flat (Novotni and Klein 2002), and so is exact on a sheet.
 */
import { free, List, NONE, reserveList, reserveRows, scratch } from '../memory';
import { BodyRecord } from '../records';
import { dot, length, sub } from '../vector';
import { invert } from './adjacency';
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

export function cookGeodesics(body: BodyRecord): void {
  body.pinPairCount = 0;
  if (!body.useTethers || body.pinCount === 0) return;
  const count = body.particleCount;
  const rest = body.rest;
  const nearest = (body.nearestPin = reserveList(body, body.nearestPin, count));
  const distance = (body.pinDistance = reserveList(body, body.pinDistance, count));

  const ends = scratch<u32>(2 * body.springCount);
  let links: u32 = 0;
  for (let i: u32 = 0; i < body.springCount; i++) {
    const spring = body.springEntities[i];
    if (body.springFamily[spring] !== 0 || !(stiffnessOf(body, spring) > 0)) continue;
    ends[2 * links] = body.springEnds[2 * spring];
    ends[2 * links++ + 1] = body.springEnds[2 * spring + 1];
  }
  const starts = scratch<u32>(count + 2);
  const members = scratch<u32>(2 * links);
  invert(ends, links, 2, count, starts, members);

  const queue = scratch<u64>(count + 2 * links + 1);
  const settled = scratch<u8>(count);
  for (let p: u32 = 0; p < count; p++) {
    nearest[p] = body.pinned[p] ? p : NONE;
    distance[p] = body.pinned[p] ? 0 : f32.POSITIVE_INFINITY;
    if (body.pinned[p]) push(queue, 0, p);
  }
  while (queue[0] > 0) {
    const p = pop(queue);
    if (settled[p]) continue;
    const pin = nearest[p];
    // The way here was along springs. Look for a straighter one from the same pin, across a triangle.
    let shortest = distance[p];
    for (let i = body.fanStarts[p], end = body.fanStarts[p + 1]; i < end; i++) {
      const corner = 3 * body.fans[i];
      const first = body.triangles[corner];
      const a = first === p ? body.triangles[corner + 1] : first;
      const b = first + body.triangles[corner + 1] + body.triangles[corner + 2] - p - a;
      if (!settled[a] || !settled[b] || nearest[a] !== pin || nearest[b] !== pin) continue;
      const across = distanceAcross(rest[a], rest[b], rest[p], distance[a], distance[b]);
      if (across < shortest) shortest = across;
    }
    // Rounding must never make a tether pull on cloth that is at rest.
    distance[p] = max<f32>(shortest, length(sub(rest[p], rest[pin])));
    settled[p] = 1;
    for (let i = starts[p], end = starts[p + 1]; i < end; i++) {
      const other = ends[2 * members[i]] + ends[2 * members[i] + 1] - p;
      if (settled[other]) continue;
      const through = distance[p] + length(sub(rest[other], rest[p]));
      if (!(through < distance[other])) continue;
      distance[other] = through;
      nearest[other] = pin;
      push(queue, through, other);
    }
  }
  findPinPairs(body, ends, links);
  free(settled);
  free(queue);
  free(members);
  free(starts);
  free(ends);
}
