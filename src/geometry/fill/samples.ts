/** Spreads points evenly over the part of a surface that can be seen from outside. */
import { cross, minus, norm, tripleAt } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import type { Interior } from './inside.js';
import { byAxis } from './voxels.js';

/** One for each voxel that the surface passes through. */
export interface Sample {
  voxel: number;
  /** In lattice units. */
  point: Triple;
  /** Of unit length, to either side. */
  normal: Triple;
}

function distanceBetween(corners: Float64Array, from: number, to: number): number {
  const x = corners[to] - corners[from];
  const y = corners[to + 1] - corners[from + 1];
  const z = corners[to + 2] - corners[from + 2];
  return Math.sqrt(x * x + y * y + z * z);
}

function normalOf(corners: Float64Array, at: number): Triple | undefined {
  const origin = tripleAt(corners, at);
  const normal = cross(minus(tripleAt(corners, at + 3), origin), minus(tripleAt(corners, at + 6), origin));
  const size = norm(normal);
  return size > 1e-14 ? byAxis((axis) => normal[axis] / size) : undefined;
}

export function sampleSurface({ corners, voxels, inside }: Interior): Sample[] {
  const { perCell, counts, strides } = voxels;
  const samples: Sample[] = [];
  const taken = new Uint8Array(voxels.total);
  const point: Triple = [0, 0, 0];
  const isInterior = (voxel: number): boolean =>
    inside[voxel] === 1 && strides.every((stride) => inside[voxel - stride] && inside[voxel + stride]);

  for (let at = 0; at < corners.length; at += 9) {
    // Rows run across the triangle, parallel to its shortest edge, so that a sliver costs only its length.
    const ab = distanceBetween(corners, at, at + 3);
    const bc = distanceBetween(corners, at + 3, at + 6);
    const ca = distanceBetween(corners, at + 6, at);
    const shortest = Math.min(ab, bc, ca);
    const apex = shortest === bc ? 0 : shortest === ca ? 3 : 6;
    const left = at + ((apex + 3) % 9);
    const right = at + ((apex + 6) % 9);
    const rows = Math.ceil(1.5 * perCell * Math.max(ab, bc, ca));
    for (let row = 0; row < rows; row++) {
      const down = (row + 0.5) / rows;
      const columns = Math.ceil(1.5 * perCell * shortest * down);
      for (let column = 0; column < columns; column++) {
        const across = (column + 0.5) / columns;
        let voxel = 0;
        for (let axis = 0; axis < 3; axis++) {
          const base = (1 - across) * corners[left + axis] + across * corners[right + axis];
          point[axis] = (1 - down) * corners[at + apex + axis] + down * base;
          const step = Math.floor(point[axis] * perCell);
          voxel += strides[axis] * Math.max(perCell, Math.min(counts[axis] - perCell - 1, step));
        }
        if (taken[voxel]) continue;
        const normal = normalOf(corners, at);
        if (!normal) continue;
        taken[voxel] = 1;
        if (!isInterior(voxel)) samples.push({ voxel, point: [...point], normal });
      }
    }
  }
  return samples;
}
