/**
 * Lays out a mesh that cloth carries. Each vertex rides the cloth's nearest triangle, and a small loose part rides one
 * point of it whole. A tear parts the mesh along its own edges, by appending copies of vertices.
 */
import { invert, transpose } from '../../../components/math/matrix.js';
import { sequence, transformPoints } from '../../../components/math/points.js';
import {
  areaVector,
  cross,
  minus,
  norm,
  plus,
  times,
  tripleAt,
  unit,
  type Triple,
} from '../../../components/math/vector.js';
import type { Body } from '../../types/body.js';
import { carriedPlacer, type Cells } from '../layout/carried-placer.js';
import { originsOf, slotsOf } from '../layout/tear-history.js';
import type { LayoutBuilder } from '../layout/types.js';
import type { RestShape } from '../mesh-bodies.js';
import { blend, cornersOf, nearestWeights, triangleFinder } from './nearest.js';
import { findParts } from './parts.js';

/** A loose part rides one point if it reaches no farther from its middle than this many of the cloth's edges. */
const RIGID_REACH = 1.5;

/** For each vertex, the point whose nearest place on the cloth it rides: itself, or the middle of its part. */
function seatsOf(points: Triple[], indices: Uint32Array, edge: number): Triple[] {
  const { partOf } = findParts(points.flat(), indices);
  const parts = new Map<number, number[]>();
  points.forEach(
    (_, vertex) => parts.get(partOf[vertex])?.push(vertex) ?? parts.set(partOf[vertex], [vertex]),
  );
  const seats = points.slice();
  for (const part of parts.size > 1 ? parts.values() : []) {
    const middle = times(part.map((vertex) => points[vertex]).reduce(plus), 1 / part.length);
    if (part.every((vertex) => norm(minus(points[vertex], middle)) < RIGID_REACH * edge))
      for (const vertex of part) seats[vertex] = middle;
  }
  return seats;
}

/**
 * Phong deformation (James 2020), which rounds off the coarse triangles: a particle's pivot is half its place at rest, and a
 * vertex that is at v at rest, and rides the point q, has the lever v − q / 2.
 */
function cellsOf(rest: Float64Array, triangles: Uint32Array): Cells {
  const [measures, inverses] = [
    new Float64Array(triangles.length / 3),
    new Float64Array(3 * triangles.length),
  ];
  for (let i = 0; i < measures.length; i++) {
    const [a, b, c] = cornersOf(rest, triangles, i);
    const [first, second] = [minus(b, a), minus(c, a)];
    const [area, normal] = [norm(cross(first, second)), unit(cross(first, second))];
    measures[i] = area;
    inverses.set(
      [...times(cross(second, normal), 1 / area), ...times(cross(normal, first), 1 / area), ...normal],
      9 * i,
    );
  }
  return { size: 3, particles: triangles, measures, inverses, pivots: rest.map((part) => part / 2) };
}

/** `body` is untorn, and was made from `cloth`. */
export function carriedLayout(body: Body, cloth: RestShape, carried: RestShape): LayoutBuilder {
  const { attributes, indices, normals: authored } = carried.meshData;
  const count = carried.meshData.positions.length / 3;
  const shift = minus(carried.position, cloth.position);
  const points = Array.from({ length: count }, (_, i) =>
    plus(tripleAt(carried.surface.positions, 3 * i), shift),
  );
  const normals = authored && transformPoints(authored, transpose(invert(carried.toRest)), authored.slice());

  const [made, whole, sources] = [body.restPositions(), body.triangles(), body.sources()];
  const area = sources.reduce((sum, _, i) => sum + norm(areaVector(cornersOf(made, whole, i))), 0);
  const seats = seatsOf(points, indices, Math.sqrt(area / sources.length));
  const find = triangleFinder(made, whole);
  // The cloth's triangles go by their indices in its input, which tears do not change.
  const vertexHomes = seats.map((seat) => sources[find(seat)]);
  const triangleHomes = Array.from({ length: indices.length / 3 }, (_, i) => {
    const [a, b, c] = indices.subarray(3 * i, 3 * i + 3);
    if (vertexHomes[a] === vertexHomes[b] && vertexHomes[b] === vertexHomes[c]) return vertexHomes[a];
    return sources[find(blend([seats[a], seats[b], seats[c]], [1 / 3, 1 / 3, 1 / 3]))];
  });

  return () => {
    const [rest, triangles, origins] = [body.restPositions(), body.triangles(), originsOf(body)];
    const slots = slotsOf(body, cloth.meshData.indices.length / 3);
    const pieceOf = new Int32Array(origins.length);
    body.pieces().forEach((piece, number) => piece.forEach((particle) => (pieceOf[particle] = number)));
    const isTorn = origins.length > made.length / 3;
    function areParted(first: number, second: number): boolean {
      if (first < 0) return true;
      if (!isTorn || first === second) return false;
      const [own, others] = [tripleAt(triangles, 3 * first), tripleAt(triangles, 3 * second)];
      if (pieceOf[own[0]] !== pieceOf[others[0]]) return true;
      return own.some((p) => others.some((q) => p !== q && origins[p] === origins[q]));
    }

    const vertexSources = [...sequence(count)];
    const rides = vertexHomes.map((home) => slots[home]);
    const copies = new Map<number, number>();
    const laidOut = indices.map((vertex, i) => {
      const slot = slots[triangleHomes[Math.floor(i / 3)]];
      if (slot < 0) return 0;
      if (!areParted(rides[vertex], slot)) return vertex;
      const key = slot * count + vertex;
      if (!copies.has(key)) {
        copies.set(key, rides.length);
        rides.push(slot);
        vertexSources.push(vertex);
      }
      return copies.get(key)!;
    });

    const corners = new Uint32Array(3 * rides.length);
    const particleOfVertex = new Uint32Array(rides.length);
    const [weights, levers, restNormals] = [0, 1, 2].map(() => new Float32Array(3 * rides.length));
    rides.forEach((slot, vertex) => {
      const source = vertexSources[vertex];
      // A vertex with no triangle left is put on a particle that is in use, or it would enlarge the bounds.
      const own = slot < 0 ? [0, 0, 0].fill(triangles[0] ?? 0) : tripleAt(triangles, 3 * slot);
      const places = own.map((particle) => tripleAt(rest, 3 * particle));
      const shares: Triple = slot < 0 ? [1, 0, 0] : nearestWeights(places, seats[source]);
      corners.set(own, 3 * vertex);
      weights.set(shares, 3 * vertex);
      levers.set(minus(slot < 0 ? places[0] : points[source], times(blend(places, shares), 0.5)), 3 * vertex);
      if (normals) restNormals.set(tripleAt(normals, 3 * source), 3 * vertex);
      particleOfVertex[vertex] = own[shares.indexOf(Math.max(...shares))];
    });
    return {
      attributes,
      vertexSources: Uint32Array.from(vertexSources),
      particleOfVertex,
      indices: laidOut,
      hasNormals: normals !== undefined,
      ...carriedPlacer(body, cellsOf(rest, triangles), {
        corners,
        weights,
        levers,
        normals: normals && restNormals,
      }),
    };
  };
}
