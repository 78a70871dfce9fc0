/** Cooks a collider's shape for the kernels: its facets, the features that can penetrate, and its inertia tensor. */
import { Shape } from '../../components/enums.js';
import { cross, dot, minus, norm, plus, times, tripleAt, unit } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { FeatureRecord, HeightfieldRecord } from '../../kernels/generated/records.js';
import type { ColliderRecord } from '../../kernels/generated/records.js';
import { MAX_RIM_ERROR, MAX_RIM_SIDES } from '../../kernels/tolerances/collide.js';
import type { ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** As `FeatureRecord` in the kernels. */
interface Feature {
  a: Triple;
  b: Triple;
  inward: [Triple, Triple];
  radius: number;
  taper?: number;
  bend: number;
  curvature: number;
}

/** Corner i of a box is on the upper side of axis k where bit k of i is set. */
export const BOX_TRIANGLES = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
];
export const TETRAHEDRON_TRIANGLES = [0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2];
const NOWHERE: Triple = [0, 0, 0];

function rounded(a: Triple, b: Triple, radius: number, inward: Triple = NOWHERE): Feature {
  return { a, b, inward: [inward, times(inward, -1)], radius, bend: 0, curvature: 1 / radius };
}

function cylinderFeatures(radius: number, half: number): Feature[] {
  // prettier-ignore
  let ring: Triple[] = [[1, 0, 0], [0, 0, 1], [-1, 0, 0], [0, 0, -1]];
  const between = (i: number): Triple => plus(ring[i], ring[(i + 1) % ring.length]);
  while (
    ring.length < 16 ||
    (radius * (1 - norm(between(0)) / 2) > MAX_RIM_ERROR && ring.length < MAX_RIM_SIDES)
  )
    ring = ring.flatMap((point, i) => [point, unit(between(i))]);
  const rims = [-1, 1].flatMap((end) =>
    ring.flatMap((point, i): Feature[] => {
      const [a, b] = [point, ring[(i + 1) % ring.length]].map((out) =>
        plus(times(out, radius), [0, end * half, 0]),
      );
      const sharp = { radius: 0, bend: Math.SQRT2, curvature: 1 / Math.min(radius, half) };
      return [
        { a, b, inward: [times(unit(between(i)), -1), [0, -end, 0]], ...sharp },
        // Edges keep a face off the rim, unless it curves enough to rise between them.
        { a, b: a, inward: [times(point, -1), [0, -end, 0]], radius: 0, bend: 0, curvature: 1.5 / radius },
      ];
    }),
  );
  // The side pushes only straight out: the long inward direction forbids the rounded ends that a capsule has.
  return [...rims, rounded([0, -half, 0], [0, half, 0], radius, [0, 10, 0])];
}

/** Writes the balls that a sphere or a capsule is made of, and returns its features. `half` is half its height. */
function writeMargins(record: ColliderRecord, radius: number, topRadius: number, half: number): Feature[] {
  const bottom = (record.bottom = Math.min(0, radius - half));
  const top = (record.top = Math.max(0, half - topRadius));
  const slope = (record.slope =
    (topRadius - radius) / Math.max(top - bottom, Math.abs(topRadius - radius), 1e-12));
  record.lean = slope / Math.sqrt(Math.max(1 - slope * slope, 1e-12));
  record.midRadius = radius - slope * bottom;
  const [low, high]: Triple[] = [
    [0, bottom, 0],
    [0, top, 0],
  ];
  const ends = [rounded(high, high, topRadius), rounded(low, low, radius)];
  if (record.shape === Shape.sphere) return [ends[0]];
  const [thin, thick] = slope > 0 ? [ends[1], ends[0]] : ends;
  return [...ends, { ...thin, a: thick.a, radius: thick.radius, taper: thick.radius - thin.radius }];
}

function writeFeatures(record: ColliderRecord, features: Feature[]): void {
  const { heap } = record;
  record.featureCount = features.length;
  record.features = heap.allocate(features.length * FeatureRecord.BYTES, record.address);
  const row = new FeatureRecord(heap, record.features);
  for (const { a, b, inward, radius, taper = 0, bend, curvature } of features) {
    row.setA(...a);
    row.setB(...b);
    row.setInward0(...inward[0]);
    row.setInward1(...inward[1]);
    row.radius = radius;
    row.taper = taper;
    row.bend = bend;
    row.curvature = curvature;
    row.isCorner = Number(a === b);
    row.address += FeatureRecord.BYTES;
  }
}

function writeTriangles(
  { heap, kernels }: State,
  record: ColliderRecord,
  positions: ArrayLike<number>,
  indices: ArrayLike<number>,
): void {
  const points = heap.allocate(4 * (positions.length + indices.length), record.address);
  const corners = points + 4 * positions.length;
  heap.f32.set(positions, points >>> 2);
  heap.u32.set(indices, corners >>> 2);
  kernels.cookTriangles(record.address, points, positions.length / 3, corners, indices.length);
  heap.free(points);
}

/** `upper` is the corner of its box. */
function writeHeightfield(
  { heap, kernels }: State,
  record: ColliderRecord,
  heights: Float64Array,
  columns: number,
  upper: Triple,
): void {
  const field = new HeightfieldRecord(heap, heap.allocate(HeightfieldRecord.BYTES, record.address));
  record.heightfield = field.address;
  field.lastI = columns - 1;
  field.lastJ = heights.length / columns - 1;
  const [x, z] = [(2 * upper[0]) / field.lastI, (2 * upper[2]) / field.lastJ];
  field.setOrigin(-upper[0], 0, -upper[2]);
  field.setSpacing(x, 0, z);
  field.setInverseSpacing(1 / x, 0, 1 / z);
  field.heights = heap.allocate(4 * heights.length, field.address);
  heap.f32.set(heights, field.heights >>> 2);
  kernels.cookQuadtree(field.address);
}

function writeTetrahedron(record: ColliderRecord, corners: Triple[]): void {
  for (const index of [0, 1, 2, 3] as const) {
    const [apex, a, b, c] = corners.map((_, k) => corners[(index + k) % 4]);
    const normal = unit(cross(minus(b, a), minus(c, a)));
    const outward = times(normal, Math.sign(dot(normal, minus(a, apex))));
    record[`setCorner${index}`](...apex);
    record[`setFace${index}`](...outward, dot(outward, a));
  }
}

/** The mean square of x, y and z over the solid shape. A mesh counts as the ellipsoid in its box, and a capsule as straight. */
function meanSquares(
  shape: number,
  radius: number,
  lower: Triple,
  upper: Triple,
  vertices: Triple[],
): number[] {
  const half = upper[1];
  const across = radius * radius;
  if (shape === Shape.cylinder) return [across / 4, (half * half) / 3, across / 4];
  if (shape === Shape.capsule) {
    const core = Math.max(0, half - radius);
    const caps = (2 * radius) / (2 * radius + 3 * core);
    const sideways = across * (caps / 5 + (1 - caps) / 4);
    return [
      sideways,
      caps * (core * core + 0.75 * core * radius + across / 5) + ((1 - caps) * core * core) / 3,
      sideways,
    ];
  }
  const total = vertices.reduce(plus);
  return upper.map((high, k) => {
    if (shape === Shape.tetrahedron)
      return vertices.reduce((sum, vertex) => sum + vertex[k] * vertex[k], total[k] * total[k]) / 20;
    const middle = (high + lower[k]) / 2;
    return middle * middle + ((high - middle) * (high - middle)) / (shape === Shape.box ? 3 : 5);
  });
}

/** Writes its moments of inertia over its mass. Those of a mesh follow its box as it deforms. */
export function cookGyration({ tables: { Collider } }: State, { record, slot }: ColliderState): void {
  const radius = (record.radius + record.leastRadius) / 2;
  const lower = tripleAt(Collider.lower, 3 * slot);
  const upper = tripleAt(Collider.upper, 3 * slot);
  const vertices = [0, 3, 6, 9].map((at) => tripleAt(Collider.vertices, 12 * slot + at));
  const [x, y, z] = meanSquares(record.shape, radius, lower, upper, vertices).map((square) =>
    Math.max(square, 1e-14),
  );
  record.setGyration(y + z, z + x, x + y);
}

export function cookShape(state: State, { record, slot, mesh, heights }: ColliderState): void {
  const { tables, heap, kernels } = state;
  const { Collider } = tables;
  for (const block of [
    record.features,
    record.featureNodes,
    record.facets,
    record.facetMotions,
    record.facetNodes,
    record.heightfield,
  ])
    heap.free(block);
  record.heightfield = record.facets = record.facetMotions = record.facetNodes = record.facetNodeCount = 0;
  record.features = record.featureNodes = record.featureNodeCount = 0;
  record.closed = false;
  const shape = (record.shape = Collider.shape[slot]);
  const radius = Collider.radius[slot];
  const topRadius = Collider.topRadius[slot] || radius;
  record.radius = Math.max(radius, topRadius);
  record.leastRadius = Math.min(radius, topRadius);
  const lower = tripleAt(Collider.lower, 3 * slot);
  const upper = tripleAt(Collider.upper, 3 * slot);
  const vertices = [0, 3, 6, 9].map((at) => tripleAt(Collider.vertices, 12 * slot + at));
  record.setLower(...lower);
  record.setUpper(...upper);
  if (shape === Shape.plane) record.setFace0(...tripleAt(Collider.normal, 3 * slot));
  if (shape === Shape.tetrahedron) writeTetrahedron(record, vertices);
  if (heights) writeHeightfield(state, record, heights, Collider.points[2 * slot], upper);

  if (mesh) writeTriangles(state, record, mesh.positions, mesh.indices);
  else if (shape === Shape.tetrahedron) writeTriangles(state, record, vertices.flat(), TETRAHEDRON_TRIANGLES);
  else if (shape === Shape.box) {
    const corners = Array.from({ length: 8 }, (_, i) =>
      upper.map((part, k) => ((i >> k) & 1 ? part : -part)),
    );
    writeTriangles(state, record, corners.flat(), BOX_TRIANGLES);
  } else if (shape === Shape.cylinder) writeFeatures(record, cylinderFeatures(radius, upper[1]));
  else writeFeatures(record, radius ? writeMargins(record, radius, topRadius, upper[1]) : []);
  record.extent = heights ? norm(upper) : 0;
  kernels.cookFeatures(record.address);
}
