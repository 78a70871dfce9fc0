/**
 * Frees a rope's segment that has sunk into a convex collider between two particles that are outside it. The collider's
 * features push only from outside. Unlike cloth with a pole through it, a rope can always leave by the nearest side.
 */
import { SUNK_SEGMENT_BISECTIONS } from '../../tolerances/collide';
import { PairRecord } from '../layout/collider';
import { boxesApart } from '../math/box';
import { addProduct, dot, greater, lesser, mix, normalize, splat, sub, vector, xyz } from '../math/vector';
import { distanceOf, probeShape } from './shapes';
import { loadTriangle, pushTriangle } from './triangle';

/** The signed distance to a convex shape is convex along a line, so its least value is where its slope changes sign. */
function freeSegment(pair: PairRecord): void {
  const from = pair.local0;
  const span = sub(pair.local1, from);
  let falling = probeShape(pair.collider, from);
  let rising = probeShape(pair.collider, pair.local1);
  if (!(min(distanceOf(falling), distanceOf(rising)) > 0 && dot(falling, span) < 0 && dot(rising, span) > 0))
    return;
  let low: f32 = 0;
  let high: f32 = 1;
  for (let i = 0; i < SUNK_SEGMENT_BISECTIONS; i++) {
    const t = (low + high) / 2;
    const probe = probeShape(pair.collider, addProduct(from, span, splat(t)));
    const slope = dot(probe, span);
    // The shape lies behind the probe's plane, so the rest of the segment is no deeper than that plane.
    if (distanceOf(probe) + min(slope * (low - t), slope * (high - t)) > 0) return;
    if (slope < 0) {
      low = t;
      falling = probe;
    } else {
      high = t;
      rising = probe;
    }
  }
  const distance = max(distanceOf(falling), distanceOf(rising));
  if (!(distance < 0)) return;
  // Under an edge, the two faces' normals are mixed into the one that is perpendicular to the segment.
  const normal = normalize(xyz(mix(falling, rising, dot(falling, span) / dot(sub(falling, rising), span))));
  pair.weights = vector(1 - low, low, 0);
  pushTriangle(pair, normal, pair.clearance - distance);
}

export function freeSunkSegments(pair: PairRecord): void {
  const surface = pair.body.surface;
  const position = pair.body.particles.position;
  for (let e: u32 = 0; e < surface.edgeCount; e++) {
    const a = surface.edges[e].a;
    const b = surface.edges[e].b;
    if (
      boxesApart(lesser(position[a], position[b]), greater(position[a], position[b]), pair.lower, pair.upper)
    )
      continue;
    pair.particles = i32x4(a, b, b, 0);
    loadTriangle(pair);
    freeSegment(pair);
  }
}
