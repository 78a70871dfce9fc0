/**
 * Chooses the lattice's tetrahedra that make up the body. It starts from all that the shape touches, and
 * peels off the mostly empty ones, except where they stand for a thin part or hold two parts together.
 */
import { type Complex, ownersOf } from './complex.js';
import type { Interior } from './inside.js';
import type { Sample } from './samples.js';
import type { Voxels } from './voxels.js';

/** A tetrahedron that is at least this full stays. */
const FULL = 0.35;
/** One that is less full than this may go even if that opens a hole. */
const EMPTY = 0.2;
/** Surface that is farther than `REACH` cells from every tetrahedron this full belongs to a thin part. */
const SOLID = 0.7;
const REACH = 0.8;

export interface Carving {
  /** 1 for each tetrahedron of the body. */
  kept: Uint8Array;
  /** 1 for each tetrahedron that stands for a thin part. */
  thin: Uint8Array;
  /** What the surface encloses, in cells. */
  volume: number;
}

/** The steps in a voxel's index to probes all around it, at one voxel and at `REACH`. */
function probeSteps({ perCell, strides }: Voxels): number[] {
  const steps: number[] = [];
  for (const reach of [1, REACH * perCell]) {
    for (let i = 0; i < 27; i++) {
      const [x, y, z] = [(i % 3) - 1, (Math.floor(i / 3) % 3) - 1, Math.floor(i / 9) - 1];
      const distance = Math.round(reach / Math.sqrt(Math.max(1, x * x + y * y + z * z)));
      steps.push(distance * (x * strides[0] + y * strides[1] + z * strides[2]));
    }
  }
  return steps;
}

/**
 * Whether its neighbours stay joined face to face without this tetrahedron, through others that share
 * `closeness` corners with it. 2 keeps the boundary from pinching at an edge; 1 lets a hole open.
 */
export function canRemove(
  complex: Complex,
  kept: Uint8Array,
  tetrahedron: number,
  closeness: number = 2,
): boolean {
  const neighbours = [0, 1, 2, 3]
    .map((corner) => complex.neighbour(tetrahedron, corner))
    .filter((t) => kept[t]);
  if (neighbours.length === 4) return false;
  const reached = new Set(neighbours.slice(0, 1));
  for (const from of reached) {
    if (neighbours.every((neighbour) => reached.has(neighbour))) return true;
    for (let corner = 0; corner < 4; corner++) {
      const next = complex.neighbour(from, corner);
      if (kept[next] && next !== tetrahedron && complex.sharedCorners(next, tetrahedron) >= closeness)
        reached.add(next);
    }
  }
  return neighbours.length === 0;
}

export function carve(complex: Complex, { voxels, inside, volume }: Interior, samples: Sample[]): Carving {
  const owners = ownersOf(voxels);
  const fullness = new Float32Array(complex.count);
  const sizes = new Uint32Array(complex.count);
  for (let voxel = 0; voxel < voxels.total; voxel++) {
    fullness[owners[voxel]] += inside[voxel];
    sizes[owners[voxel]]++;
  }
  const kept = new Uint8Array(complex.count);
  for (let t = 0; t < complex.count; t++) {
    fullness[t] /= sizes[t];
    if (fullness[t] > 0) kept[t] = 1;
  }

  const thin = new Uint8Array(complex.count);
  const probes = probeSteps(voxels);
  for (const { voxel } of samples) {
    kept[owners[voxel]] = 1;
    if (probes.some((step) => fullness[owners[voxel + step]] >= SOLID)) continue;
    thin[owners[voxel]] = 1;
    // With the tetrahedra beside it to choose from, a thin part is joined by faces and not by corners.
    for (const step of probes.slice(0, 27)) kept[owners[voxel + step]] = 1;
  }

  let removable: number[] = [];
  for (let t = 0; t < complex.count; t++) if (kept[t] && !thin[t] && fullness[t] < FULL) removable.push(t);
  removable.sort((a, b) => fullness[a] - fullness[b] || a - b);
  for (let before = Infinity; removable.length < before;) {
    before = removable.length;
    removable = removable.filter(
      (t) => (kept[t] = canRemove(complex, kept, t, fullness[t] < EMPTY ? 1 : 2) ? 0 : 1),
    );
  }
  return { kept, thin, volume };
}
