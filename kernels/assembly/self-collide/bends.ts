/** Finds where a surface bends. Flat edges need no contact: whatever reaches one meets a vertex or a triangle first. */
import { FLAT_EDGE_GAP_FACTOR } from '../../tolerances/self-collide';
import { BodyRecord, isCloth } from '../layout/body';
import { ContactPair } from '../layout/contact-pair';
import { Edge } from '../layout/topology';
import { cross, greater, lane0, lane1, lane2, mul, splat, sub, sums, zero } from '../math/vector';
import { growList, NONE } from '../memory';
import { longestEdge } from './candidates';

/** A border counts as a full fold. */
const BORDER: f32 = 2;

/** The squared sine of the angle between an edge's two triangles, at the start of the substep; over 1 past a right angle. */
// @inline
export function bendOf(body: BodyRecord, edge: Edge): f32 {
  if (edge.right === NONE) return BORDER;
  const position = body.particles.previous;
  const a = position[edge.a];
  const side = sub(position[edge.b], a);
  const left = cross(side, sub(position[edge.left], a));
  const right = cross(sub(position[edge.right], a), side);
  const products = sums(mul(left, right), mul(left, left), mul(right, right), zero());
  return 1 - (lane0(products) * abs<f32>(lane0(products))) / (lane1(products) * lane2(products));
}

/** Makes a body's `bends` current, at most once a substep. */
export function updateBends(body: BodyRecord): void {
  const contact = body.contact;
  if (contact.hasBends) return;
  contact.hasBends = true;
  const bends = (contact.bends = growList(body, contact.bends, body.particles.count));
  bends.fillBytes(0, body.particles.count);
  for (let i: u32 = 0; i < body.surface.edgeCount; i++) {
    const edge = body.surface.edges[i];
    const bend = splat(bendOf(body, edge));
    bends[edge.a] = lane0(greater(splat(bends[edge.a]), bend));
    bends[edge.b] = lane0(greater(splat(bends[edge.b]), bend));
  }
}

/** The squared sine of the least bend that can hide much of the gap under the longest edge of either side. */
// @inline
export function leastBend(pair: ContactPair): f32 {
  if (pair.hasRope) return -1;
  const areLayers = pair.first !== pair.second && isCloth(pair.first) && isCloth(pair.second);
  const hidden = areLayers ? FLAT_EDGE_GAP_FACTOR * pair.gap : pair.gap;
  const sine = min<f32>(0.5, hidden / longestEdge(pair));
  return sine * sine;
}

/** Whether the surface bends by more than `least` at both ends of an edge. */
// @inline
export function isFeatureEdge(body: BodyRecord, a: u32, b: u32, least: f32): bool {
  return (u32(body.contact.bends[a] > least) & u32(body.contact.bends[b] > least)) !== 0;
}
