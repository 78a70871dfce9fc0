/** Fits tapered capsules to a cloud of points, along the direction in which they spread most. */
import { cross, dot, minus, norm, plus, times, unit, type Triple } from '../../components/math/vector.js';

export interface FittedCapsule {
  center: Triple;
  axis: Triple;
  sizes: { radius: number; topRadius: number; height: number };
}

/** The fraction of the points at each end that lie inside its radius, and the fraction of the length that is an end. */
const [COVERED, END] = [0.75, 0.35];
/** A cap reaches at most this fraction of the length past the points. */
const OVERHANG = 0.2;
/** A part is flat if it is this many times as wide as it is deep. */
const FLAT = 1.3;

const leastOf = (values: number[]): number => values.reduce((a, b) => Math.min(a, b));
const mostOf = (values: number[]): number => values.reduce((a, b) => Math.max(a, b));

/** The greatest eigenvector of the covariance, by power iteration from the farthest point. */
function principalAxis(offsets: Triple[]): Triple {
  let axis = offsets.reduce((a, b) => (norm(b) > norm(a) ? b : a));
  for (let i = 0; i < 24; i++)
    axis = unit(offsets.reduce((sum, offset) => plus(sum, times(offset, dot(offset, axis))), [0, 0, 0]));
  return axis;
}

/** Vertices crowd where a model has detail, so one is taken from each cell of a grid. */
function thinned(points: Triple[]): Triple[] {
  const cell = mostOf(points.map((point) => norm(minus(point, points[0])))) / 16 || 1;
  const keyOf = (point: Triple): string =>
    minus(point, points[0])
      .map((part) => Math.round(part / cell))
      .join();
  return [...new Map(points.map((point) => [keyOf(point), point])).values()];
}

const meanOf = (points: Triple[]): Triple => times(points.reduce(plus), 1 / points.length);
const spreadAlong = (offsets: Triple[], axis: Triple): number =>
  Math.sqrt(offsets.reduce((sum, offset) => sum + dot(offset, axis) ** 2, 0));

/** One capsule; or for a part that is flat and thicker than `wide`, as a chest is, two side by side. */
export function fitCapsules(cloud: Triple[], wide: number): FittedCapsule[] {
  const points = thinned(cloud);
  const mean = meanOf(points);
  const offsets = points.map((point) => minus(point, mean));
  const axis = principalAxis(offsets);
  const whole = fitAlongAxis(points, axis);
  const across = principalAxis(offsets.map((offset) => minus(offset, times(axis, dot(offset, axis)))));
  const isFlat = spreadAlong(offsets, across) > FLAT * spreadAlong(offsets, cross(axis, across));
  if (!isFlat || Math.max(whole.sizes.radius, whole.sizes.topRadius) <= wide) return [whole];
  return [1, -1].map((side) =>
    fitAlongAxis(
      points.filter((_, i) => side * dot(offsets[i], across) >= 0),
      axis,
    ),
  );
}

function fitAlongAxis(points: Triple[], axis: Triple): FittedCapsule {
  const mean = meanOf(points);
  const offsets = points.map((point) => minus(point, mean));
  const heights = offsets.map((offset) => dot(offset, axis));
  const radii = offsets.map((offset, i) => norm(minus(offset, times(axis, heights[i]))));
  const length = mostOf(heights) - leastOf(heights);

  const [[radius, bottom], [topRadius, top]] = [1, -1].map((sign) => {
    const depths = heights.map((height) => sign * height);
    const limit = leastOf(depths) + END * length;
    const near = radii.filter((_, i) => depths[i] <= limit).sort((a, b) => a - b);
    const size = near[Math.floor(COVERED * near.length)];
    // The cap's centre goes as far in as leaves no point beyond it: to the rim of a tube, or the middle of a dome.
    const inner = depths.map((depth, i) => depth + Math.sqrt(Math.max(0, size * size - radii[i] * radii[i])));
    return [size, sign * Math.max(leastOf(inner), leastOf(depths) + size - OVERHANG * length)];
  });
  const height = Math.max(top - bottom + radius + topRadius, 2 * radius, 2 * topRadius);
  const center = plus(mean, times(axis, (top + topRadius + bottom - radius) / 2));
  return { center, axis, sizes: { radius, topRadius, height } };
}

/** The end that is nearer to a point: its sign along the axis, its radius, and how far the point is past its cap's centre. */
function endNear(
  { center, axis, sizes }: FittedCapsule,
  point: Triple,
): { sign: number; radius: number; past: number } {
  const along = dot(minus(point, center), axis);
  const radius = along < 0 ? sizes.radius : sizes.topRadius;
  return { sign: along < 0 ? -1 : 1, radius, past: Math.abs(along) - (sizes.height / 2 - radius) };
}

/**
 * Lengthens the capsules of two bones until they overlap at the joint between them, where a model often has no vertices.
 * Equal capsules get their caps' centres on the joint, so that a bent limb has no gap. A chest only reaches past a neck's
 * joint by r² / R, and so does not swallow the neck.
 */
export function overlapAt(joint: Triple, first: FittedCapsule[], second: FittedCapsule[]): void {
  const thinner = Math.min(...[...first, ...second].map((capsule) => endNear(capsule, joint).radius));
  for (const capsule of [...first, ...second]) {
    const { sign, radius, past } = endNear(capsule, joint);
    const growth = past - radius + (thinner * thinner) / radius;
    const pointsAtJoint = norm(cross(minus(joint, capsule.center), capsule.axis)) < radius;
    // A prop may be skinned to a bone that is far from it.
    if (!pointsAtJoint || growth <= 0 || growth > capsule.sizes.height) continue;
    capsule.sizes.height += growth;
    capsule.center = plus(capsule.center, times(capsule.axis, (sign * growth) / 2));
  }
}
