/**
 * Frees a rope's segment that has sunk into a collider between two particles that are outside it. The collider's
 * features push only from outside. Unlike cloth with a pole through it, a rope can always leave by the nearest side.
 */
import { MAX_PUSH_LEAN_SINE, SUNK_SEGMENT_BISECTIONS } from '../../tolerances/collide';
import { PairRecord } from '../layout/collider';
import { FeatureRecord } from '../layout/shape';
import { boxesApart } from '../math/box';
import {
  add,
  addProduct,
  cross,
  dot,
  greater,
  length,
  lesser,
  mix,
  normalize,
  splat,
  sub,
  vector,
  xyz,
} from '../math/vector';
import { canPenetrate } from './features';
import { distanceOf, isConvex, probeShape } from './shapes';
import { loadTriangle, probePart, pushTriangle } from './triangle';

/** The signed distance to a convex shape is convex along a line, so its least value is where its slope changes sign. */
function freeFromConvex(pair: PairRecord): void {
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

/** How far from a feature edge the loaded segment crosses the face that leads from it along `inward`, in m. Otherwise infinity. */
function crossingOf(pair: PairRecord, feature: FeatureRecord, inward: v128): f32 {
  const normal = cross(sub(feature.b, feature.a), inward);
  const from = sub(pair.local0, feature.a);
  const span = sub(pair.local1, pair.local0);
  const t = -dot(normal, from) / dot(normal, span);
  const distance = dot(inward, addProduct(from, span, splat(t)));
  return t > 0 && t < 1 && distance > 0 ? distance : Infinity;
}

/** A segment has passed through a mesh's edge if it crosses both faces there. It goes back the same way. */
function freeFromEdge(pair: PairRecord, feature: FeatureRecord): void {
  // The two triangles together are 2 × bend / curvature wide. Past them, the segment may be passing under a thin bar.
  const crossings = crossingOf(pair, feature, feature.inward0) + crossingOf(pair, feature, feature.inward1);
  if (!(crossings * feature.curvature < 2 * feature.bend)) return;
  const probe = probePart(pair, feature, 0, 0);
  const span = sub(pair.local1, pair.local0);
  const isAcross = abs(dot(probe, normalize(sub(feature.b, feature.a)))) < MAX_PUSH_LEAN_SINE;
  if (
    isAcross &&
    distanceOf(probe) < length(span) &&
    pushTriangle(pair, xyz(f32x4.neg(probe)), pair.clearance + distanceOf(probe))
  )
    loadTriangle(pair);
}

function freeFromMesh(pair: PairRecord): void {
  const collider = pair.collider;
  const reach = splat(length(sub(pair.local1, pair.local0)));
  const lower = sub(lesser(pair.local0, pair.local1), reach);
  const upper = add(greater(pair.local0, pair.local1), reach);
  for (let n: u32 = 0; n < collider.featureNodeCount;) {
    const node = collider.featureNodes[n++];
    if (boxesApart(lower, upper, node.lower, node.upper) || !canPenetrate(pair, node.bend, node.curvature)) {
      n = node.after;
      continue;
    }
    for (let i = node.first, end = i + node.count; i < end; i++)
      if (!collider.features[i].isCorner) freeFromEdge(pair, collider.features[i]);
  }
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
    if (isConvex(pair.collider)) freeFromConvex(pair);
    else freeFromMesh(pair);
  }
}
