/**
 * Finds the voxels whose centres a surface encloses, without trusting its winding or its seams.
 * Rays along the six axis directions vote by the parity of their crossings, which outvotes a gap.
 * Then whatever the outside cannot reach counts too, which fills the places where parts overlap.
 */
import type { SurfaceMesh } from '../../types/geometry.js';
import { cornersIn, type Frame, frameAround, type Voxels, voxelsIn } from './voxels.js';

export interface Interior {
  frame: Frame;
  /** The surface's triangles, in lattice units. */
  corners: Float64Array;
  voxels: Voxels;
  /** 1 for each voxel inside, and 0 for each outside. */
  inside: Uint8Array;
  /** In cells. */
  volume: number;
}

/** Voxels along the longest side: the usual number, then a closer look at a shape too thin for that. */
const SAMPLINGS: readonly number[] = [64, 160];

/** Where a ray passes through its voxels: just off the centre, where a tidy mesh would have an edge. */
const RAY_OFFSETS: readonly number[] = [0.500137, 0.499721];
/** Crossings nearer than this, in voxels, are one face given twice. */
const SAME_CROSSING = 1e-5;
const VOTES_FOR_INSIDE = 4;

/** Each ray's crossings along `axis`, in voxels. The ray through (u, v) has index v * counts[u's axis] + u. */
function castRays(corners: Float64Array, { perCell, counts }: Voxels, axis: number): Map<number, number[]> {
  const uAxis = (axis + 1) % 3;
  const vAxis = (axis + 2) % 3;
  const rays = new Map<number, number[]>();
  for (let at = 0; at < corners.length; at += 9) {
    const au = corners[at + uAxis] * perCell - RAY_OFFSETS[0];
    const av = corners[at + vAxis] * perCell - RAY_OFFSETS[1];
    const bu = (corners[at + 3 + uAxis] - corners[at + uAxis]) * perCell;
    const bv = (corners[at + 3 + vAxis] - corners[at + vAxis]) * perCell;
    const cu = (corners[at + 6 + uAxis] - corners[at + uAxis]) * perCell;
    const cv = (corners[at + 6 + vAxis] - corners[at + vAxis]) * perCell;
    const area = bu * cv - bv * cu;
    if (Math.abs(area) < 1e-12) continue;
    const lastU = au + Math.max(0, bu, cu);
    const lastV = av + Math.max(0, bv, cv);
    for (let v = Math.ceil(av + Math.min(0, bv, cv)); v <= lastV; v++) {
      for (let u = Math.ceil(au + Math.min(0, bu, cu)); u <= lastU; u++) {
        const b = ((u - au) * cv - (v - av) * cu) / area;
        const c = (bu * (v - av) - bv * (u - au)) / area;
        if (b < -1e-9 || c < -1e-9 || b + c > 1 + 1e-9) continue;
        const depth =
          (1 - b - c) * corners[at + axis] + b * corners[at + 3 + axis] + c * corners[at + 6 + axis];
        const ray = v * counts[uAxis] + u;
        if (!rays.get(ray)?.push(depth * perCell)) rays.set(ray, [depth * perCell]);
      }
    }
  }
  return rays;
}

/** Adds both directions' votes, and sets bit `axis` of `walls` where the surface parts a voxel from the next. */
function vote(
  corners: Float64Array,
  voxels: Voxels,
  axis: number,
  votes: Uint8Array,
  walls: Uint8Array,
): void {
  const { counts, strides } = voxels;
  const width = counts[(axis + 1) % 3];
  for (const [ray, all] of castRays(corners, voxels, axis)) {
    const start = (ray % width) * strides[(axis + 1) % 3] + Math.floor(ray / width) * strides[(axis + 2) % 3];
    const crossings = all
      .sort((a, b) => a - b)
      .filter((depth, i) => i === 0 || depth - all[i - 1] > SAME_CROSSING);
    for (let step = 0, passed = 0; step < counts[axis]; step++) {
      const voxel = start + step * strides[axis];
      for (; passed < crossings.length && crossings[passed] < step + 0.5; passed++) {
        walls[voxel - strides[axis]] |= 1 << axis;
      }
      votes[voxel] += (passed & 1) + ((crossings.length - passed) & 1);
    }
  }
}

function findInside(corners: Float64Array, voxels: Voxels): Uint8Array {
  const { strides, total } = voxels;
  const votes = new Uint8Array(total);
  const walls = new Uint8Array(total);
  for (let axis = 0; axis < 3; axis++) vote(corners, voxels, axis, votes, walls);

  // A step off the end of a row lands in the empty margin of the next, which is outside as well.
  const inside = new Uint8Array(total).fill(1);
  const queue = new Uint32Array(total);
  inside[0] = 0;
  for (let head = 0, tail = 1; head < tail; head++) {
    const voxel = queue[head];
    for (let side = 0; side < 6; side++) {
      const axis = side >> 1;
      const next = side & 1 ? voxel + strides[axis] : voxel - strides[axis];
      if (next < 0 || next >= total || !inside[next] || votes[next] >= VOTES_FOR_INSIDE) continue;
      if (walls[Math.min(voxel, next)] & (1 << axis)) continue;
      inside[next] = 0;
      queue[tail++] = next;
    }
  }
  return inside;
}

/** Nothing for a surface that encloses nothing. */
export function interiorOf(surface: SurfaceMesh, cells: number): Interior | undefined {
  const frame = frameAround(surface, cells);
  if (!frame) return undefined;
  const corners = cornersIn(frame, surface);
  for (const across of SAMPLINGS) {
    const voxels = voxelsIn(frame, across);
    const inside = findInside(corners, voxels);
    let count = 0;
    for (let voxel = 0; voxel < voxels.total; voxel++) count += inside[voxel];
    const volume = count / (voxels.perCell * voxels.perCell * voxels.perCell);
    if (volume > 0) return { frame, corners, voxels, inside, volume };
  }
  return undefined;
}
