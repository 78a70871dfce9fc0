/** Sizes a collider from a mesh, and finds where on the mesh it sits. */
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { DIMENSIONS } from '../definitions/collider.js';
import type { ColliderShape } from '../types/collider.js';
import type { Vec3 } from '../types/geometry.js';
import { direction, oneOf, parse } from '../validate.js';
import { meshError } from './checks.js';
import type { Artwork } from './drawing/layout.js';
import { boundsOf, cross, dot, transformPoints } from './drawing/vectors.js';
import type { Frame } from './frame.js';
import { intoPose, rotationOf, worldMatrixOf, type Pose } from './pose.js';
import { readMesh } from './read-mesh.js';
import type { MeshColliderDef } from './types.js';

/** A collider's place on a node. */
export interface Fit {
  /** In the world, now. */
  pose(frame?: Frame): Pose;
  /** The fields of the shape that the game left out, as the node is scaled now. */
  sizes(): Partial<ColliderShape>;
  /** Whether the node's scale has changed since `sizes()` was last called. */
  resized(): boolean;
}

type Shape = ColliderShape['shape'];

const shapeName = oneOf(...(Object.keys(DIMENSIONS) as Shape[]));
/** In m: what a flat mesh gets across. */
const THINNEST = 1e-4;

/** The shape's fields that `def` leaves out. */
export function missingFields(def: MeshColliderDef): string[] {
  const shape = parse(shapeName, def.shape, 'addCollider', 'shape');
  return DIMENSIONS[shape].filter((field) => def[field as keyof MeshColliderDef] === undefined);
}

export function fitToMesh(mesh: AbstractMesh, def: MeshColliderDef): Fit {
  const missing = missingFields(def);
  const { shape } = def;
  const bare = mesh.getTotalVertices() === 0 && (missing.length === 0 || shape === 'plane');
  const artwork = bare ? undefined : readMesh(mesh, 'addCollider');
  const box = boundsOf(artwork?.positions ?? [0, 0, 0]);
  const [least, greatest] = [Vector3.FromArray(box), Vector3.FromArray(box, 3)];
  const extent = greatest.subtract(least);
  let center = shape === 'mesh' || shape === 'tetrahedron' ? Vector3.Zero() : Vector3.Center(least, greatest);
  let normal = Vector3.Up();
  if (def.shape === 'plane' && artwork) {
    if (def.normal === undefined) normal = facingOf(artwork, extent);
    else normal = Vector3.FromArray(parse(direction, def.normal, 'addCollider', 'normal'));
    center = surfacePoint(artwork.positions, center, normal);
  }
  const corners = shape === 'tetrahedron' && missing.length > 0 ? cornersOf(mesh, artwork!, extent) : [];

  const pose = (): Pose => {
    const world = worldMatrixOf(mesh);
    return { position: Vector3.TransformCoordinates(center, world), rotation: rotationOf(world) };
  };
  // What is left of the world matrix once the pose is taken out: scale, shear and mirror.
  const stretchNow = (): Matrix => {
    const world = mesh.getWorldMatrix().clone().setTranslationFromFloats(0, 0, 0);
    return intoPose(world, { position: Vector3.Zero(), rotation: rotationOf(world) });
  };
  let stretch = stretchNow();

  function measure(field: string): unknown {
    const size = Vector3.TransformNormal(extent, Matrix.FromArray(stretch.m.map(Math.abs)));
    size.maximizeInPlaceFromFloats(THINNEST, THINNEST, THINNEST);
    const radius = Math.max(size.x, size.z, shape === 'sphere' ? size.y : 0) / 2;
    if (field === 'radius') return radius;
    if (field === 'height')
      return Math.max(size.y, shape === 'capsule' ? 2 * ((def as Round).radius ?? radius) : 0);
    if (field === 'size') return size;
    if (field === 'normal') return Vector3.TransformNormal(normal, Matrix.Invert(stretch).transpose());
    if (field === 'vertices') return corners.map((corner): Vec3 => Vector3.TransformNormal(corner, stretch));
    const { positions, indices, front } = artwork!;
    const flipped = front * stretch.determinant() < 0;
    return {
      positions: transformPoints(positions, stretch, new Float32Array(positions.length)),
      indices: flipped ? indices.toReversed() : indices,
    };
  }

  return {
    pose,
    sizes: () => {
      mesh.computeWorldMatrix(true);
      stretch = stretchNow();
      return Object.fromEntries(missing.map((field) => [field, measure(field)]));
    },
    resized: () => {
      if (missing.length === 0) return false;
      const now = stretchNow();
      const tolerance = 1e-3 * Math.max(...stretch.m.slice(0, 11).map(Math.abs));
      return (
        Math.abs(now.determinant()) > 0 &&
        now.m.some((value, i) => Math.abs(value - stretch.m[i]) > tolerance)
      );
    },
  };
}

type Round = { radius?: number };

/** The way a sheet faces; for a closed slab, its thinnest axis. */
function facingOf({ positions, indices, front }: Artwork, extent: Vector3): Vector3 {
  const face = new Float64Array(3);
  const sum = Vector3.Zero();
  let area = 0;
  for (let i = 0; i < indices.length; i += 3) {
    cross(positions, indices[i], indices[i + 1], indices[i + 2], face);
    sum.addInPlaceFromFloats(face[0], face[1], face[2]);
    area += Math.sqrt(dot(face, 0, face, 0));
  }
  if (sum.length() > area / 2) return sum.normalize().scaleInPlace(front);
  if (extent.y <= Math.min(extent.x, extent.z)) return Vector3.Up();
  return extent.x < extent.z ? new Vector3(1, 0, 0) : new Vector3(0, 0, -1);
}

/** `center`, moved along the normal as far as the mesh reaches. */
function surfacePoint(positions: Float32Array, center: Vector3, normal: Vector3): Vector3 {
  const along = normal.asArray();
  let reach = -Infinity;
  for (let vertex = 0; vertex < positions.length / 3; vertex++)
    reach = Math.max(reach, dot(positions, vertex, along, 0));
  return center.add(normal.scale(reach - center.dot(normal)));
}

function cornersOf(mesh: AbstractMesh, { positions }: Artwork, extent: Vector3): Vector3[] {
  const corners: Vector3[] = [];
  for (let i = 0; i < positions.length && corners.length <= 4; i += 3) {
    const point = Vector3.FromArray(positions, i);
    if (!corners.some((corner) => corner.equalsWithEpsilon(point, 1e-5 * extent.length())))
      corners.push(point);
  }
  if (corners.length === 4) return corners;
  throw meshError('addCollider', mesh, "does not have four corners: give vertices, or use shape: 'mesh'");
}
