/**
 * The material of a rope whose length has been set.
 *
 * The mesh's line goes on straight past both its ends. Its _knots_ are the mesh's points, and beyond those, points at the
 * mean spacing. Segment n runs from knot n to knot n + 1, so n is negative before the mesh. `topology.sources` holds those
 * numbers, as signed integers. Every particle is a knot, except the two ends of the rope, which move along the line. So
 * only the two end segments change their lengths, and nothing else slides.
 */
import { minus, norm, plus, times, tripleAt, unit } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import type { RestMesh, Topology } from '../../components/topology.js';
import { REEL_WIDTH, SIDES } from '../../components/winch.js';
import type { Side, Winding } from '../../components/winch.js';

const KNOTS = new WeakMap<RestMesh, Float64Array>();

const spanOf = ({ rest }: RestMesh, segment: number): Triple =>
  minus(tripleAt(rest, 4 * segment + 4), tripleAt(rest, 4 * segment));

/** The mesh's own segment that is nearest to a segment. */
export const meshSegment = ({ sources }: RestMesh, segment: number): number =>
  Math.max(0, Math.min(sources.length - 1, segment));

/** The mesh's own point that is nearest to a knot. */
export const meshPoint = ({ sources }: RestMesh, knot: number): number =>
  Math.max(0, Math.min(sources.length, knot));

/** How far along the line a knot is, in m. */
export function knotAt(mesh: RestMesh, knot: number): number {
  const count = mesh.sources.length;
  let knots = KNOTS.get(mesh);
  if (!knots) {
    KNOTS.set(mesh, (knots = new Float64Array(count + 1)));
    for (let i = 0; i < count; i++) knots[i + 1] = knots[i] + norm(spanOf(mesh, i));
  }
  return knot >= 0 && knot <= count ? knots[knot] : (knot * knots[count]) / count;
}

/** In m. */
export const segmentLength = (mesh: RestMesh, segment: number): number =>
  knotAt(mesh, segment + 1) - knotAt(mesh, segment);

/** The segment that holds a distance along the line. The search starts at `near`. */
export function segmentAt(mesh: RestMesh, distance: number, near: number): number {
  let segment = near;
  while (knotAt(mesh, segment) > distance) segment--;
  while (knotAt(mesh, segment + 1) <= distance) segment++;
  return segment;
}

/** The integral of `densityScale` between two distances along the line, in m. They are looked for from the segment `near`. */
export function scaledLength({ mesh, placement }: Topology, from: number, to: number, near: number): number {
  const scaleOf = (knot: number): number => placement.scales[2 * meshPoint(mesh, knot)] ?? 1;
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  let sum = 0;
  for (let n = segmentAt(mesh, low, near); knotAt(mesh, n) < high; n++)
    sum +=
      (Math.min(high, knotAt(mesh, n + 1)) - Math.max(low, knotAt(mesh, n))) * (scaleOf(n) + scaleOf(n + 1));
  return (Math.sign(to - from) * sum) / 2;
}

/** The rest position of a distance along the line, on the straight line through one segment. */
export function restAt(mesh: RestMesh, segment: number, distance: number): Triple {
  const own = meshSegment(mesh, segment);
  return plus(tripleAt(mesh.rest, 4 * own), times(unit(spanOf(mesh, own)), distance - knotAt(mesh, own)));
}

/** A rope's winding, or the one that it would start with. */
export function windingOf({ winding, mesh }: Topology): Winding {
  if (winding) return winding;
  const [first, last] = SIDES.map((side) => ({
    segment: side * (mesh.sources.length - 1),
    distance: knotAt(mesh, side * mesh.sources.length),
    reel: new Float64Array(REEL_WIDTH),
  }));
  return [first, last];
}

/** The index of the current segment at an end of the rope, or −1 if that end has been removed. */
export function endCell(topology: Topology, side: Side): number {
  const cell = side * (topology.sources.length - 1);
  const segment = topology.winding?.[side].segment ?? side * (topology.mesh.sources.length - 1);
  return topology.sources.length > 0 && (topology.sources.at(cell) | 0) === segment ? cell : -1;
}

/** How far along the line one end of a current segment is, in m. */
export function distanceAt(topology: Topology, cell: number, side: Side): number {
  const { winding, mesh, sources } = topology;
  const segment = sources.at(cell) | 0;
  return winding?.[side].segment === segment ? winding[side].distance : knotAt(mesh, segment + side);
}

/** Of all its pieces together as they are now, at rest, in m. */
export function restLengthOf(topology: Topology): number {
  let length = 0;
  for (let cell = 0; cell < topology.sources.length; cell++)
    length += distanceAt(topology, cell, 1) - distanceAt(topology, cell, 0);
  return length;
}

/** The mesh's point that each particle is, or −1 for one that has been paid out. The ends stay the mesh's first and last. */
export function pointsOf(topology: Topology): Int32Array {
  const last = topology.mesh.sources.length;
  const points = new Int32Array(topology.particleCount).fill(-1);
  topology.triangles.view().forEach((particle, i) => {
    const side = (i % 2) as Side;
    const knot = (topology.sources.at(i >> 1) | 0) + side;
    if (endCell(topology, side) === i >> 1) points[particle] = side * last;
    else if (knot > 0 && knot < last) points[particle] = knot;
  });
  return points;
}
