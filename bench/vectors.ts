/** Lengths, areas and volumes between the points of a flat x, y, z array. */

type Points = ArrayLike<number>;

export function distance(points: Points, a: number, b: number): number {
  const x = points[3 * b] - points[3 * a];
  const y = points[3 * b + 1] - points[3 * a + 1];
  const z = points[3 * b + 2] - points[3 * a + 2];
  return Math.sqrt(x * x + y * y + z * z);
}

/** One component of (b − a) × (c − a). */
function cross(points: Points, a: number, b: number, c: number, axis: number): number {
  const u = (axis + 1) % 3;
  const v = (axis + 2) % 3;
  return (
    (points[3 * b + u] - points[3 * a + u]) * (points[3 * c + v] - points[3 * a + v]) -
    (points[3 * b + v] - points[3 * a + v]) * (points[3 * c + u] - points[3 * a + u])
  );
}

export function area(points: Points, a: number, b: number, c: number): number {
  return Math.hypot(cross(points, a, b, c, 0), cross(points, a, b, c, 1), cross(points, a, b, c, 2)) / 2;
}

export function signedVolume(points: Points, a: number, b: number, c: number, d: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) {
    sum += cross(points, a, b, c, axis) * (points[3 * d + axis] - points[3 * a + axis]);
  }
  return sum / 6;
}

/** A flat list cut into groups of `size`. */
export function groupsOf(size: number, flat: ArrayLike<number>): number[][] {
  const all = Array.from(flat);
  return Array.from({ length: all.length / size }, (_, group) => all.slice(size * group, size * (group + 1)));
}
