/**
 * Nothing passes through cloth, a soft body's surface or a rope. These have no thickness to be caught inside, so each
 * law follows a count that motion cannot change, except by passing through or by going round a border or an end.
 * Where that may have happened, the count starts again.
 */
import { Deformable, Rigid, type Part } from '../parts.js';
import type { Law, Scene, Thing } from '../scene.js';
import { distanceToTriangle, planArea, planDistance, type Vector } from '../vectors.js';

/** What is this near a border or an end, seen from above, may be going round it, in m. Their travel is added. */
const BORDER_MARGIN = 0.02;
/** A point has passed through a surface when it is this far out on the other side, in m. */
const PASSED_DISTANCE = 0.02;
/** A count does not start on a point that is this near the surface, in m. It is pinched there, and on neither side. */
const ON_SURFACE = 2e-3;
/** A rope has passed through another when it has stayed on the other side for this long, in s. */
const PASSED_TIME = 0.1;
/** How many particles of a body are followed. */
const SAMPLES = 6;

/** The path between two ticks need not be straight, so it gets twice the travel. */
const marginOf = (a: Part, b: Part) => BORDER_MARGIN + 2 * (a.travel + b.travel);

const [BELOW, ABOVE] = [-1, 1] as const;
type Side = typeof BELOW | typeof ABOVE;

/** Whether a point is straight below a segment, or straight above it, to within a margin. */
function isBeyond(point: Vector, a: Vector, b: Vector, margin: number, side: Side): boolean {
  return (
    Math.max(side * (point[1] - a[1]), side * (point[1] - b[1])) > -margin &&
    planDistance(point, a, b) < margin
  );
}

/**
 * Checks each whole body against each part of every other thing. `follow` makes the check of one such pair, and makes
 * it anew after either has jumped.
 */
function pairwise(
  follow: (barrier: Deformable, part: Part, scene: Scene) => ReturnType<Law> | undefined,
): Law {
  return (scene) => {
    const followed = new Map<string, ReturnType<Law> | undefined>();
    return () => {
      const present = scene.things.flatMap((thing: Thing, t) =>
        thing.waiting || !thing.mass
          ? []
          : thing.parts.map((part, p) => ({ thing, part, id: `${t}.${p}.${thing.jumps}` })),
      );
      for (const { thing, part: barrier, id } of present) {
        if (!(barrier instanceof Deformable && barrier.whole)) continue;
        for (const other of present) {
          if (other.thing === thing) continue;
          const key = `${id} ${other.id}`;
          if (!followed.has(key)) followed.set(key, follow(barrier, other.part, scene));
          const wrong = followed.get(key)?.();
          if (wrong) return wrong;
        }
      }
    };
  };
}

/** The edges that only one triangle has. */
function borderOf(triangles: number[][]): number[][] {
  const edges = triangles.flatMap((corners) => corners.map((corner, k) => [corner, corners[(k + 1) % 3]]));
  const names = new Set(edges.map(String));
  return edges.filter(([a, b]) => !names.has(`${b},${a}`));
}

/** Whether an odd number of triangles lie straight above a point. */
function isUnder(point: Vector, triangles: number[][], { points, bounds: { min, max } }: Part): boolean {
  const [x, y, z] = point;
  if (x < min[0] || x > max[0] || y > max[1] || z < min[2] || z > max[2]) return false;
  let under = false;
  for (const corners of triangles) {
    const [a, b, c] = [points[corners[0]], points[corners[1]], points[corners[2]]];
    const [u, v, w] = [planArea(point, b, c), planArea(point, c, a), planArea(point, a, b)];
    if (u * v > 0 && v * w > 0 && (u * a[1] + v * b[1] + w * c[1]) / (u + v + w) > y) under = !under;
  }
  return under;
}

/** The count is the parity of the layers above a weight's centre, or above a particle. */
export const surfaces: Law = pairwise((barrier, part) => {
  const indices = barrier.body.triangles();
  if (!indices.length) return;
  const triangles = Array.from({ length: indices.length / 3 }, (_, i) => [
    ...indices.subarray(3 * i, 3 * i + 3),
  ]);
  const border = borderOf(triangles);
  const samples = Array.from({ length: SAMPLES }, (_, i) =>
    Math.floor(((i + 0.5) * part.points.length) / SAMPLES),
  );
  const sides: (boolean | undefined)[] = [];
  return () => {
    if (!barrier.travel && !part.travel) return;
    const { points } = barrier;
    const margin = marginOf(barrier, part);
    const followed = part instanceof Rigid ? [part.centre] : samples.map((i) => part.points[i]);
    for (const [i, point] of followed.entries()) {
      const under = isUnder(point, triangles, barrier);
      if (under === sides[i]) continue;
      const isWithin = (range: number) =>
        triangles.some(
          (corners) =>
            distanceToTriangle(
              point,
              corners.map((k) => points[k]),
            ) <= range,
        );
      if (
        sides[i] === undefined ||
        border.some(([a, b]) => isBeyond(point, points[a], points[b], margin, BELOW))
      )
        sides[i] = isWithin(ON_SURFACE) ? undefined : under;
      else if (!isWithin(PASSED_DISTANCE)) return `the ${part.name} has passed through the ${barrier.name}`;
    }
  };
});

/** The sum of the signs of the crossings, seen from above, at which the first line is the lower. */
function crossingsUnder(first: Vector[], second: Vector[]): number {
  let sum = 0;
  for (let i = 1; i < first.length; i++) {
    for (let j = 1; j < second.length; j++) {
      const [a, b, c, d] = [first[i - 1], first[i], second[j - 1], second[j]];
      const [atA, atB, atC, atD] = [
        planArea(c, d, a),
        planArea(c, d, b),
        planArea(a, b, c),
        planArea(a, b, d),
      ];
      if (atA > 0 === atB > 0 || atC > 0 === atD > 0) continue;
      const heights = [
        a[1] + ((b[1] - a[1]) * atA) / (atA - atB),
        c[1] + ((d[1] - c[1]) * atC) / (atC - atD),
      ];
      if (heights[0] < heights[1]) sum += atA > 0 ? 1 : -1;
    }
  }
  return sum;
}

function hasEndBeyond(rope: Vector[], other: Vector[], margin: number, side: Side): boolean {
  return [rope[0], rope.at(-1)!].some((end) =>
    other.slice(1).some((point, i) => isBeyond(end, other[i], point, margin, side)),
  );
}

/** The count is the linking number of two ropes, with the ends of one led far up, and of the other far down. */
export const ropes: Law = pairwise((barrier, part, { tickRate }) => {
  if (!(part instanceof Deformable && part.body.kind === 'rope' && barrier.body.kind === 'rope')) return;
  let linking: number | undefined;
  let ticks = 0;
  return () => {
    if (!part.whole) return;
    const [a, b] = [part.points, barrier.points];
    const now = crossingsUnder(a, b);
    const margin = marginOf(barrier, part);
    if (now !== (linking ??= now) && (hasEndBeyond(a, b, margin, BELOW) || hasEndBeyond(b, a, margin, ABOVE)))
      linking = now;
    ticks = now === linking ? 0 : ticks + 1;
    if (ticks > PASSED_TIME * tickRate) return `the ${part.name} has passed through the ${barrier.name}`;
  };
});
