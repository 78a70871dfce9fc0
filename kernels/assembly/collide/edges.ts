/**
 * Measures a body's edges for contact: the longest, and those stretched so far that they must be snagged on a
 * collider.
 */
import { BodyRecord, isRope } from '../layout/body';
import { clamp, dot, sub } from '../math/vector';
import { List } from '../memory';

/** A snag is this many times the stretch at which a body starts to slip. */
const SNAG: f32 = 2.5;
/** The same under a fast collider, which throws the particles on it far apart in each substep even as they hold it. */
const IMPACT_SNAG: f32 = 5;

/** Past the cap, and past the tear ratio, so that what can tear does. */
function slipStretch(body: BodyRecord): f32 {
  return body.params.tearRatio > 0
    ? 1.5 * body.params.tearRatio
    : clamp(1.2 * body.params.maxStretch, 1.3, 2.5);
}

/** `position` must be from before the constraints, which pull a snagged particle all the way back in every substep. */
export function measureEdges(body: BodyRecord, position: List<v128>, isImpact: bool): void {
  const snag = isImpact ? IMPACT_SNAG : SNAG;
  const snagged = body.collide.snagged;
  const rest = body.particles.rest;
  const limit: f32 = slipStretch(body) * slipStretch(body);
  // A tiny edge is soon stretched many times over, and that means nothing.
  const least = isRope(body)
    ? limit * body.contact.spacing * body.contact.spacing
    : (limit * body.surface.restArea) / f32(body.surface.triangleCount);
  body.collide.slipping = false;
  // A rope's contact with edges must not come and go with its load, so its segments count as a little stretched.
  let longest: f32 = isRope(body) ? 5 * body.contact.greatestRadius * body.contact.greatestRadius : 0;
  snagged.fillBytes(0, body.particles.count);
  for (let e: u32 = 0, count = body.surface.edgeCount; e < count; e++) {
    const edge = body.surface.edges[e];
    const span = sub(position[edge.a], position[edge.b]);
    const squared = dot(span, span);
    if (squared > longest) longest = squared;
    if (!(squared > least)) continue;
    const atRest = sub(rest[edge.a], rest[edge.b]);
    const slipping = limit * dot(atRest, atRest);
    if (!(squared > slipping)) continue;
    body.collide.slipping = true;
    if (squared > snag * snag * max<f32>(slipping, least)) snagged[edge.a] = snagged[edge.b] = 1;
  }
  body.collide.longestEdge = sqrt<f32>(longest);
}
