/** Reads Rapier's shapes as Billow's. One that has no like becomes triangles. */
import type { Pose } from '../../components/math/pose.js';
import {
  AXES,
  areaVector,
  cross,
  dot,
  minus,
  norm,
  plus,
  times,
  tripleAt,
  unit,
} from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { readPose, readVector } from '../rigid/read.js';
import { lathe, mergeShapes, roundedOutline } from '../rigid/triangles.js';
import type { ColliderShape } from '../types/collider.js';
import type { Point, Rotation, SurfaceMesh } from '../types/geometry.js';
import type { RapierCollider } from './types.js';

/** Rapier's `ShapeType`. */
// prettier-ignore
const Type = {
  ball: 0, cuboid: 1, capsule: 2, segment: 3, polyline: 4, triangle: 5, triMesh: 6, heightField: 7, compound: 8,
  hull: 9, cylinder: 10, cone: 11, roundCuboid: 12, roundTriangle: 13, roundCylinder: 14, roundCone: 15,
  roundHull: 16, halfSpace: 17, voxels: 18,
} as const;

/** The fields of all Rapier's shapes. Each has only its own. */
interface Shape extends Record<'radius' | 'halfHeight' | 'nrows' | 'ncols', number> {
  type: number;
  borderRadius?: number;
  halfExtents: Point;
  normal: Point;
  scale: Point;
  voxelSize: Point;
  a: Point;
  b: Point;
  c: Point;
  vertices: Float32Array;
  indices?: Uint32Array | null;
  heights: Float32Array;
  data: Float32Array | Int32Array;
  shapes: Shape[];
  positions: Point[];
  rotations: Rotation[];
}

/** In m: the least half size of a shape, which is also the radius of a line. */
const THINNEST = 5e-4;
/** In m: the greatest. Games give a ground any size that seems endless. */
const WIDEST = 4e5;
/** A box or a cylinder whose edges are rounded by less is taken as sharp, in m. Its corners are then under 4 mm off. */
const SHARP_BORDER = 0.005;

const meshOf = (mesh: SurfaceMesh): ColliderShape => ({ shape: 'mesh', mesh });
const least = (size: number): number => Math.max(THINNEST, Math.min(size, WIDEST));

/** A thin capsule from a to b. */
function rod(a: Triple, b: Triple): [ColliderShape, Pose] {
  const along = unit(b[1] < a[1] ? minus(a, b) : minus(b, a));
  const [x, y, z] = cross([0, 1, 0], along);
  const pose = readPose(undefined, { x, y, z, w: 1 + along[1] });
  const height = norm(minus(b, a)) + 2 * THINNEST;
  return [
    { shape: 'cylinder', radius: THINNEST, height },
    { ...pose, position: times(plus(a, b), 0.5) },
  ];
}

/** A convex hull grown by a border: each face moves out, and bevels join the faces at the edges and the corners. */
function grownHull(vertices: ArrayLike<number>, indices: ArrayLike<number>, border: number): SurfaceMesh {
  if (border === 0) return { positions: vertices, indices };
  const corners = Array.from(indices);
  const next = (at: number): number => at - (at % 3) + ((at + 1) % 3);
  const pointOf = (at: number): Triple => tripleAt(vertices, 3 * corners[at]);
  const normals = corners.map((_, at) => unit(areaVector([at, next(at), next(next(at))].map(pointOf))));
  const edges = new Map(corners.map((corner, at) => [`${corner} ${corners[next(at)]}`, at]));
  const sums = Array.from({ length: vertices.length / 3 }, (): Triple => [0, 0, 0]);
  corners.forEach((corner, at) => (sums[corner] = plus(sums[corner], normals[at])));
  const triangles = corners.flatMap((corner, at) => {
    // The same corner, on the face across this edge.
    const across = next(edges.get(`${corners[next(at)]} ${corner}`) ?? at);
    const face = at % 3 ? [] : [at, at + 1, at + 2];
    return [...face, at, across, next(at), at, corners.length + corner, across];
  });
  const tips = sums.map((sum, i) => plus(tripleAt(vertices, 3 * i), times(unit(sum), border)));
  const moved = normals.map((normal, at) => plus(pointOf(at), times(normal, border)));
  return { positions: [...moved, ...tips].flat(), indices: triangles };
}

/** The faces that no other voxel covers. `data` has cells, or points in them. */
function voxelSurface({ data, voxelSize }: Shape): SurfaceMesh {
  const size = readVector(voxelSize);
  const cells = new Map<string, Triple>();
  for (let at = 0; at < data.length; at += 3) {
    const cell = AXES.map((k) =>
      data instanceof Int32Array ? data[at + k] : Math.floor(data[at + k] / size[k]),
    );
    cells.set(cell.join(), cell as Triple);
  }
  const [positions, indices]: number[][] = [[], []];
  for (const cell of cells.values()) {
    for (let face = 0; face < 6; face++) {
      const [axis, side] = [face >> 1, face & 1];
      if (cells.has(cell.map((i, k) => (k === axis ? i + 2 * side - 1 : i)).join())) continue;
      for (const corner of side ? [0, 1, 2, 1, 3, 2] : [0, 2, 1, 1, 2, 3])
        indices.push(positions.length / 3 + corner);
      for (let corner = 0; corner < 4; corner++)
        for (const k of AXES)
          positions.push(size[k] * (cell[k] + [side, corner & 1, corner >> 1][(k + 3 - axis) % 3]));
    }
  }
  return { positions, indices };
}

/** Rapier lists the heights with z running fastest. A negative scale mirrors them. */
function heightField({ nrows, ncols, heights, scale: { x, y, z } }: Shape): ColliderShape {
  const turned = Float64Array.from(heights, (_, i) => {
    const [column, row] = [i % (ncols + 1), Math.floor(i / (ncols + 1))];
    return y * heights[(x < 0 ? ncols - column : column) * (nrows + 1) + (z < 0 ? nrows - row : row)];
  });
  return {
    shape: 'heightfield',
    heights: turned,
    points: [ncols + 1, nrows + 1],
    size: [Math.abs(x), Math.abs(z)],
  };
}

function triangle({ a, b, c }: Shape, border: number): SurfaceMesh {
  return grownHull([a, b, c].flatMap(readVector), border ? [0, 1, 2, 0, 2, 1] : [0, 1, 2], border);
}

function lines({ vertices, indices }: Shape): SurfaceMesh {
  const ends = indices?.length
    ? indices
    : Array.from({ length: (2 * vertices.length) / 3 - 2 }, (_, i) => (i + 1) >> 1);
  const end = (at: number): Triple => tripleAt(vertices, 3 * ends[at]);
  return mergeShapes(Array.from({ length: ends.length / 2 }, (_, i) => rod(end(2 * i), end(2 * i + 1))));
}

/** Nothing for a shape that is newer than this code, or has no surface. */
function convert(shape: Shape): ColliderShape | undefined {
  const { type, halfHeight, borderRadius: border = 0 } = shape;
  const radius = least(shape.radius);
  switch (type) {
    case Type.ball:
      return { shape: 'sphere', radius };
    case Type.capsule:
      return { shape: 'capsule', radius, height: 2 * (halfHeight + radius) };
    case Type.cuboid:
    case Type.roundCuboid: {
      const [x, y, z] = readVector(shape.halfExtents).map(least);
      if (border < SHARP_BORDER)
        return { shape: 'box', size: times([x + border, y + border, z + border], 2) };
      return meshOf(lathe(roundedOutline(0, 0, y, border), [x, z]));
    }
    case Type.cylinder:
    case Type.roundCylinder:
      if (border >= SHARP_BORDER) return meshOf(lathe(roundedOutline(radius, radius, halfHeight, border)));
      return { shape: 'cylinder', radius: radius + border, height: 2 * least(halfHeight + border) };
    case Type.cone:
    case Type.roundCone:
      return meshOf(lathe(roundedOutline(radius, 0, halfHeight, border)));
    case Type.halfSpace:
      return { shape: 'plane', normal: readVector(shape.normal) };
    case Type.heightField:
      return heightField(shape);
    case Type.triMesh:
      return meshOf({ positions: shape.vertices, indices: shape.indices! });
    case Type.hull:
    case Type.roundHull:
      return shape.indices ? meshOf(grownHull(shape.vertices, shape.indices, border)) : undefined;
    case Type.triangle:
    case Type.roundTriangle:
      return meshOf(triangle(shape, border));
    case Type.segment:
      return meshOf(mergeShapes([rod(readVector(shape.a), readVector(shape.b))]));
    case Type.polyline:
      return meshOf(lines(shape));
    case Type.voxels:
      return meshOf(voxelSurface(shape));
    case Type.compound:
      return meshOf(
        mergeShapes(
          shape.shapes.flatMap((child, i) => {
            const geometry = convert(child);
            return geometry ? [[geometry, readPose(shape.positions[i], shape.rotations[i])] as const] : [];
          }),
        ),
      );
  }
}

const known = new WeakMap<
  RapierCollider,
  { shape: object; volume: number; geometry: ColliderShape | undefined }
>();

/**
 * A collider's shape, which is read again once it has been replaced or resized. Rapier's own copy of a shape does not follow
 * `setRadius` and its like, and has no faces for a hull, so it is first made afresh.
 */
export function geometryOf(collider: RapierCollider): ColliderShape | undefined {
  let entry = known.get(collider);
  const { type } = collider.shape;
  const isSized = type === Type.ball || type === Type.capsule || type >= Type.cylinder;
  // Each of a box's sides counts differently, so that turning it by swapping them shows.
  const volume =
    type === Type.cuboid
      ? dot(readVector(collider.halfExtents()!), [1, Math.E, Math.PI])
      : isSized
        ? collider.volume()
        : 0;
  if (entry?.shape !== collider.shape || !Object.is(entry.volume, volume)) {
    if (type !== Type.triMesh && type !== Type.heightField) collider.clearShapeCache();
    const geometry = convert(collider.shape as Shape);
    const isEmpty = geometry?.shape === 'mesh' && geometry.mesh.indices.length === 0;
    known.set(
      collider,
      (entry = { shape: collider.shape, volume, geometry: isEmpty ? undefined : geometry }),
    );
  }
  return entry.geometry;
}
