/**
 * Moves the carved lattice's boundary onto the surface. Each boundary point goes where it best meets the
 * tangent planes of the samples nearest it (Garland and Heckbert's quadrics), which keeps edges and corners
 * sharp. The points behind it follow, and no move may leave a tetrahedron flat or tiny.
 */
import type { Triple } from '../../../components/math/vector.js';
import { canRemove } from './carve.js';
import type { Carving } from './carve.js';
import type { Complex } from './complex.js';
import { inflate } from './inflate.js';
import { nodeAt } from './nodes.js';
import type { Node } from './nodes.js';
import { moveKeepingQuality, quality } from './quality.js';
import type { Sample } from './samples.js';
import { byAxis } from './voxels.js';

const ROUNDS = 8;
/** A tetrahedron with less quality than this when its corners are at their targets is keeping them off the surface. */
const SQUEEZED = 0.8;
/** How firmly a point holds its place among its neighbours, against a pull of 1 from its samples. */
const SMOOTHING = 0.05;
/** How far a boundary point looks for the surface, in cells. Any farther, and it is over an opening. */
const SEARCH = 0.9;

/** A boundary point's share of the surface. */
interface Claim {
  point: number;
  /** The samples to which it is the nearest boundary point. */
  patch: Sample[];
  nearest?: Sample;
  nearestSquared: number;
}

/** Groups the samples by the lattice point nearest them, each group with the lattice points around it. */
function neighbourhoods(complex: Complex, samples: Sample[]): [Sample[], number[]][] {
  const [nx, ny] = complex.points;
  const groups = new Map<number, Sample[]>();
  for (const sample of samples) {
    const { point } = sample;
    const centre = (Math.round(point[2]) * ny + Math.round(point[1])) * nx + Math.round(point[0]);
    if (!groups.get(centre)?.push(sample)) groups.set(centre, [sample]);
  }
  return Array.from(groups, ([centre, group]) => {
    const around: number[] = [];
    for (let i = 0; i < 27; i++) {
      around.push(centre + ((Math.floor(i / 9) - 1) * ny + (Math.floor(i / 3) % 3) - 1) * nx + (i % 3) - 1);
    }
    return [group, around];
  });
}

function share(sample: Sample, around: Claim[], places: Float64Array): void {
  let owner: Claim | undefined;
  let least = Infinity;
  for (const claim of around) {
    const x = places[3 * claim.point] - sample.point[0];
    const y = places[3 * claim.point + 1] - sample.point[1];
    const z = places[3 * claim.point + 2] - sample.point[2];
    const squared = x * x + y * y + z * z;
    if (squared < least) {
      owner = claim;
      least = squared;
    }
    if (squared < claim.nearestSquared) {
      claim.nearest = sample;
      claim.nearestSquared = squared;
    }
  }
  owner?.patch.push(sample);
}

/** The x that minimises mean (n · (x − p))² + SMOOTHING |x − start|² over the samples, by Cramer's rule. */
function meetPlanes(patch: Sample[], start: Triple): Triple {
  const hold = SMOOTHING * patch.length;
  let [xx, yy, zz, xy, xz, yz, pullX, pullY, pullZ] = [hold, hold, hold, 0, 0, 0, 0, 0, 0];
  for (const { point, normal } of patch) {
    const x = normal[0];
    const y = normal[1];
    const z = normal[2];
    const gap = x * (point[0] - start[0]) + y * (point[1] - start[1]) + z * (point[2] - start[2]);
    xx += x * x;
    yy += y * y;
    zz += z * z;
    xy += x * y;
    xz += x * z;
    yz += y * z;
    pullX += x * gap;
    pullY += y * gap;
    pullZ += z * gap;
  }
  const cofactors = [
    [yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy],
    [xz * yz - xy * zz, xx * zz - xz * xz, xy * xz - xx * yz],
    [xy * yz - xz * yy, xy * xz - xx * yz, xx * yy - xy * xy],
  ];
  const determinant = xx * cofactors[0][0] + xy * cofactors[0][1] + xz * cofactors[0][2];
  return byAxis((axis) => {
    const row = cofactors[axis];
    return start[axis] + (row[0] * pullX + row[1] * pullY + row[2] * pullZ) / determinant;
  });
}

function claimSurface(
  nodes: Map<number, Node>,
  groups: [Sample[], number[]][],
  places: Float64Array,
): Map<number, Claim> {
  const claims = new Map<number, Claim>();
  for (const { point, star, onBoundary } of nodes.values()) {
    // The tip of a spike is drawn in from however far it stands.
    const nearestSquared = star.length <= 2 ? Infinity : SEARCH * SEARCH;
    if (onBoundary) claims.set(point, { point, patch: [], nearest: undefined, nearestSquared });
  }
  for (const [group, points] of groups) {
    const around = points.map((point) => claims.get(point)).filter((claim) => claim !== undefined);
    for (const sample of group) share(sample, around, places);
  }
  return claims;
}

/** Removes the outer tetrahedra that would be flat once all their corners are on the surface. */
function shedScales(
  complex: Complex,
  { kept, thin }: Carving,
  nodes: Map<number, Node>,
  targets: Float64Array,
): void {
  const cornersOf = (t: number): Uint32Array => complex.corners.subarray(4 * t, 4 * t + 4);
  const isRooted = (t: number): boolean => cornersOf(t).some((point) => !nodes.get(point)?.onBoundary);
  for (let t = 0; t < complex.count; t++) {
    if (!kept[t] || thin[t] || quality(targets, complex.corners, t) > SQUEEZED || isRooted(t)) continue;
    if (!canRemove(complex, kept, t)) continue;
    if (!cornersOf(t).some((point) => nodes.get(point)?.star.some(isRooted))) continue;
    kept[t] = 0;
    for (const point of cornersOf(t)) {
      const node = nodeAt(complex, kept, point);
      if (node) nodes.set(point, node);
      else nodes.delete(point);
    }
  }
}

/** Returns the place of every lattice point, in lattice units, and takes a few tetrahedra out of the carving. */
export function fit(complex: Complex, carving: Carving, samples: Sample[]): Float64Array {
  const rest = new Float64Array(3 * complex.pointCount);
  const nodes = new Map<number, Node>();
  for (let point = 0; point < complex.pointCount; point++) {
    rest.set(complex.placeOf(point), 3 * point);
    const node = nodeAt(complex, carving.kept, point);
    if (node) nodes.set(point, node);
  }
  const places = rest.slice();
  const targets = rest.slice();
  const groups = neighbourhoods(complex, samples);
  const following: Triple = [0, 0, 0];

  for (let round = 0; round < ROUNDS; round++) {
    if (round > 0 && round < ROUNDS - 1) shedScales(complex, carving, nodes, targets);
    const claims = claimSurface(nodes, groups, places);
    for (const { point, star, ring } of nodes.values()) {
      for (let axis = 0; axis < 3; axis++) {
        let shift = 0;
        for (const other of ring) shift += places[3 * other + axis] - rest[3 * other + axis];
        following[axis] = rest[3 * point + axis] + shift / ring.length;
      }
      const claim = claims.get(point);
      const target = claim?.patch.length ? meetPlanes(claim.patch, following) : claim?.nearest?.point;
      targets.set(target ?? following, 3 * point);
      moveKeepingQuality(places, complex.corners, point, star, target ?? following);
    }
  }
  inflate(places, complex.corners, [...nodes.values()], carving.volume);
  return places;
}
