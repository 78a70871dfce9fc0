/** Sizes a collider from a mesh, and finds where on the mesh it sits. */
import {
  determinant,
  invert,
  transformDirection,
  transformPoint,
  transpose,
  type Mat4,
  type MutableMat4,
} from '../../components/math/matrix.js';
import { boundsOf, dotAt, transformPoints, triangleCross } from '../../components/math/points.js';
import { dot, minus, norm, plus, times, tripleAt, unit, type Triple } from '../../components/math/vector.js';
import { DIMENSIONS } from '../definitions/collider.js';
import type { ColliderShape } from '../types/collider.js';
import { direction, oneOf, parse } from '../validate.js';
import { meshError, type Named } from './checks.js';
import type { Frame } from './frame.js';
import { alignGround, groundOf } from './heightfield-fit.js';
import type { MeshData } from './layout/types.js';
import { intoPose, rotationOf, type Pose } from './pose.js';
import type { FittedColliderDef } from './types.js';

/** A renderer's mesh, as fitting needs it. */
export interface FitSource extends Named {
  readonly hasVertices: boolean;
  read(): MeshData;
  /** Computes the world matrix again. */
  updateWorldMatrix(): Mat4;
  /** The world matrix as it was last computed. */
  worldMatrix(): Mat4;
}

/** A collider's pose and size, relative to a node. */
export interface Fit {
  /** In the world, now. */
  pose(frame?: Frame): Pose;
  /** The fields of the shape that the game left out, as the node is scaled now. */
  sizes(): Partial<ColliderShape>;
  /** Whether the node's scale has changed since `sizes()` was last called. */
  resized(): boolean;
  /** Whether that change is so sudden that the collider jumps with it. Default: no. */
  jumped?(): boolean;
}

type Shape = ColliderShape['shape'];

const shapeName = oneOf(...(Object.keys(DIMENSIONS) as Shape[]));
/** For the stretch that is only compared, in each frame. */
const STRETCH = new Float64Array(16);
/** The thickness that a flat mesh is given, in m. */
export const MIN_SIZE = 1e-4;

/** The shape's fields that `def` leaves out. */
export function missingFields(def: FittedColliderDef): string[] {
  const shape = parse(shapeName, def.shape, 'addCollider', 'shape');
  return DIMENSIONS[shape].filter(
    (field) => field !== 'topRadius' && def[field as keyof FittedColliderDef] === undefined,
  );
}

export function fitToMesh(mesh: FitSource, def: FittedColliderDef): Fit {
  const missing = missingFields(def);
  const { shape } = def;
  if (shape === 'heightfield' && missing.length > 0) return fitToGround(mesh, missing);
  const empty = !mesh.hasVertices && (missing.length === 0 || shape === 'plane');
  const meshData = empty ? undefined : mesh.read();
  const box = boundsOf(meshData?.positions ?? [0, 0, 0]);
  const [least, greatest] = [tripleAt(box, 0), tripleAt(box, 3)];
  const extent = minus(greatest, least);
  let center: Triple =
    shape === 'mesh' || shape === 'tetrahedron' ? [0, 0, 0] : times(plus(least, greatest), 0.5);
  let normal: Triple = [0, 1, 0];
  if (def.shape === 'plane' && meshData) {
    if (def.normal === undefined) normal = facingOf(meshData, extent);
    else normal = parse(direction, def.normal, 'addCollider', 'normal');
    center = surfacePoint(meshData.positions, center, normal);
  }
  const corners = shape === 'tetrahedron' && missing.length > 0 ? cornersOf(mesh, meshData!, extent) : [];
  let stretch = stretchOf(mesh.worldMatrix());

  function measure(field: string): unknown {
    const size = transformDirection(extent, stretch.map(Math.abs)).map((side) =>
      side < MIN_SIZE ? MIN_SIZE : side,
    );
    const radius = Math.max(size[0], size[2], shape === 'sphere' ? size[1] : 0) / 2;
    if (field === 'radius') return radius;
    if (field === 'height')
      return Math.max(size[1], shape === 'capsule' ? 2 * ((def as { radius?: number }).radius ?? radius) : 0);
    if (field === 'size') return size;
    if (field === 'normal') return transformDirection(normal, transpose(invert(stretch)));
    if (field === 'vertices') return corners.map((corner) => transformDirection(corner, stretch));
    const { positions, indices, front } = meshData!;
    const flipped = front * determinant(stretch) < 0;
    return {
      positions: transformPoints(positions, stretch, new Float32Array(positions.length)),
      indices: flipped ? indices.toReversed() : indices,
    };
  }

  return {
    pose: () => {
      const world = mesh.updateWorldMatrix();
      return { position: transformPoint(center, world), rotation: rotationOf(world) };
    },
    sizes: () => {
      stretch = stretchOf(mesh.updateWorldMatrix());
      return Object.fromEntries(missing.map((field) => [field, measure(field)]));
    },
    resized: () => missing.length > 0 && isResized(stretch, stretchOf(mesh.worldMatrix(), STRETCH)),
  };
}

function fitToGround(mesh: FitSource, missing: string[]): Fit {
  const data = mesh.read();
  // The fields that the game gives are along the mesh's own axes.
  const [positions, frameOf] =
    missing.length < DIMENSIONS.heightfield.length
      ? [data.positions, (world: Mat4): Mat4 => world]
      : alignGround(data.positions, data.indices, mesh.updateWorldMatrix());
  const ground = groundOf(positions);
  if (!ground) throw meshError('addCollider', mesh, "is not an even grid in x and z: use shape: 'mesh'");
  const box = boundsOf(positions);
  const center: Triple = [(box[0] + box[3]) / 2, 0, (box[2] + box[5]) / 2];
  let stretch = stretchOf(frameOf(mesh.worldMatrix()));
  return {
    pose: () => {
      const world = frameOf(mesh.updateWorldMatrix());
      return { position: transformPoint(center, world), rotation: rotationOf(world) };
    },
    sizes: () => {
      stretch = stretchOf(frameOf(mesh.updateWorldMatrix()));
      const sizes: Record<string, unknown> = {
        heights: ground.heights.map((height) => height * stretch[5]),
        points: ground.points,
        size: [ground.size[0] * Math.abs(stretch[0]), ground.size[1] * Math.abs(stretch[10])],
      };
      return Object.fromEntries(missing.map((field) => [field, sizes[field]]));
    },
    resized: () => isResized(stretch, stretchOf(frameOf(mesh.worldMatrix()))),
  };
}

/** What is left of a world matrix without its pose: scale, shear and mirror. */
function stretchOf(world: Mat4, out?: MutableMat4): MutableMat4 {
  return intoPose(world, { position: [0, 0, 0], rotation: rotationOf(world) }, out).fill(0, 12, 15);
}

/** Whether the stretch has changed by more than 0.1%. A change to a scale of zero is ignored. */
function isResized(before: Mat4, now: Mat4): boolean {
  let largest = 0;
  for (let i = 0; i < 11; i++) largest = Math.max(largest, Math.abs(before[i]));
  for (let i = 0; i < 16; i++) {
    if (Math.abs(now[i] - before[i]) > 1e-3 * largest) return Math.abs(determinant(now)) > 0;
  }
  return false;
}

/** The direction that a sheet faces; for a closed slab, its thinnest axis. */
function facingOf({ positions, indices, front }: MeshData, [x, y, z]: Triple): Triple {
  const face = new Float64Array(3);
  const sum: Triple = [0, 0, 0];
  let area = 0;
  for (let i = 0; i < indices.length; i += 3) {
    triangleCross(positions, indices[i], indices[i + 1], indices[i + 2], face);
    for (let axis = 0; axis < 3; axis++) sum[axis] += face[axis];
    area += Math.sqrt(dotAt(face, 0, face, 0));
  }
  if (norm(sum) > area / 2) return times(unit(sum), front);
  if (y <= Math.min(x, z)) return [0, 1, 0];
  return x < z ? [1, 0, 0] : [0, 0, -1];
}

/** `center`, moved along the normal as far as the mesh reaches. */
function surfacePoint(positions: Float32Array, center: Triple, normal: Triple): Triple {
  let reach = -Infinity;
  for (let vertex = 0; vertex < positions.length / 3; vertex++)
    reach = Math.max(reach, dotAt(positions, vertex, normal, 0));
  return plus(center, times(normal, reach - dot(center, normal)));
}

function cornersOf(mesh: Named, { positions }: MeshData, extent: Triple): Triple[] {
  const tolerance = 1e-5 * norm(extent);
  const corners: Triple[] = [];
  for (let i = 0; i < positions.length && corners.length <= 4; i += 3) {
    const point = tripleAt(positions, i);
    if (!corners.some((corner) => minus(corner, point).every((gap) => Math.abs(gap) <= tolerance)))
      corners.push(point);
  }
  if (corners.length === 4) return corners;
  throw meshError('addCollider', mesh, "does not have four corners: give vertices, or use shape: 'mesh'");
}
