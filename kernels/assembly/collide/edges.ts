/**
 * Measures a body's edges for contact: the longest, and those stretched so far that they must be snagged on a
 * collider.
 */
import {
  IMPACT_SNAG_STRETCH_FACTOR,
  MAX_SLIP_STRETCH,
  MIN_SLIP_STRETCH,
  SLIP_PAST_MAX_STRETCH,
  SLIP_PAST_TEAR,
  SNAG_STRETCH_FACTOR,
} from '../../tolerances/collide';
import { BodyRecord, isRope } from '../layout/body';
import { PairRecord } from '../layout/collider';
import { Edge } from '../layout/topology';
import { add, clamp, greater, highest, mul, scale, splat, squaredLengths, sub } from '../math/vector';
import { List } from '../memory';

/**
 * The stretch at which a body loses its friction. It is past `maxStretch` and the tear ratio, so tearable cloth tears
 * first.
 */
function slipStretch(body: BodyRecord): f32 {
  return body.params.tearRatio > 0
    ? SLIP_PAST_TEAR * body.params.tearRatio
    : clamp(SLIP_PAST_MAX_STRETCH * body.params.maxStretch, MIN_SLIP_STRETCH, MAX_SLIP_STRETCH);
}

/** Whether the body is stretched so far that the collider must let it slip off. A collider that yields to the body holds on. */
// @inline
export function letsSlip(pair: PairRecord): bool {
  return pair.body.collide.slipping && pair.snagDepth < Infinity;
}

// @inline
function spanOf(places: List<v128>, edge: Edge): v128 {
  return sub(places[edge.a], places[edge.b]);
}

/** At least the rest length that a rope's segment has gained by sliding, in m. */
function slidInto(body: BodyRecord, edge: Edge): f32 {
  return abs<f32>(body.particles.slid[edge.a] - body.particles.slid[edge.b]);
}

/** `position` must be from before the constraints, which pull a snagged particle all the way back in every substep. */
export function measureEdges(body: BodyRecord, position: List<v128>, isImpact: bool): void {
  const snag = isImpact ? IMPACT_SNAG_STRETCH_FACTOR : SNAG_STRETCH_FACTOR;
  const snagged = body.collide.snagged;
  const rest = body.particles.rest;
  const stretch = slipStretch(body);
  const limit = stretch * stretch;
  // A tiny edge is soon stretched many times over, and that means nothing.
  const least = isRope(body)
    ? limit * body.contact.spacing * body.contact.spacing
    : (limit * body.surface.restArea) / f32(body.surface.triangleCount);
  body.collide.slipping = false;
  // A rope's contact with edges must not come and go with its load, so its segments count as a little stretched.
  const longest: f32 = isRope(body) ? 5 * body.contact.greatestRadius * body.contact.greatestRadius : 0;
  snagged.fillBytes(0, body.particles.count);
  let longests = splat(longest);
  const edges = body.surface.edges;
  const restScale = body.params.restScale;
  for (let e: u32 = 0, count = body.surface.edgeCount; e < count; e += 4) {
    const a = edges[e];
    const b = edges[min(e + 1, count - 1)];
    const c = edges[min(e + 2, count - 1)];
    const d = edges[min(e + 3, count - 1)];
    const squares = squaredLengths(
      spanOf(position, a),
      spanOf(position, b),
      spanOf(position, c),
      spanOf(position, d),
    );
    let atRest = squaredLengths(
      mul(spanOf(rest, a), restScale),
      mul(spanOf(rest, b), restScale),
      mul(spanOf(rest, c), restScale),
      mul(spanOf(rest, d), restScale),
    );
    if (isRope(body)) {
      const slid = f32x4(slidInto(body, a), slidInto(body, b), slidInto(body, c), slidInto(body, d));
      const lengths = add(f32x4.sqrt(atRest), slid);
      atRest = mul(lengths, lengths);
    }
    longests = greater(longests, squares);
    const slipping = greater(scale(atRest, limit), splat(least));
    if (!v128.any_true(f32x4.gt(squares, slipping))) continue;
    body.collide.slipping = true;
    for (
      let lanes = i32x4.bitmask(f32x4.gt(squares, scale(slipping, snag * snag)));
      lanes;
      lanes &= lanes - 1
    ) {
      const edge = edges[min<u32>(e + ctz(lanes), count - 1)];
      snagged[edge.a] = snagged[edge.b] = 1;
    }
  }
  body.collide.longestEdge = sqrt<f32>(highest(longests));
}
