/**
 * Groups a solid's tetrahedra into cells of up to eight corners. A tetrahedron by itself locks when it must keep its
 * volume, and bends too little. The groups are the cubes of a `box()`, and about as large in any other mesh.
 */
import { CUBE_VOLUME_TOLERANCE } from '../../../tolerances/solids';
import { BodyRecord, cookedOf } from '../../layout/body';
import { Cell, CookedCells, MAX_CORNERS } from '../../layout/solid';
import { add, dot, scale, sixVolumes, sub, zero } from '../../math/vector';
import { free, List, NONE, scratch } from '../../memory';
import { invert } from '../adjacency';

/** Volumes are sorted by their exponent and this many bits of their mantissa. Like ones then keep the mesh's order. */
const VOLUME_BITS: u32 = 1;
const VOLUME_CLASSES: u32 = 256 << VOLUME_BITS;
/** The most tetrahedra in a cell. */
const MAX_MEMBERS: u32 = 16;

/**
 * Sorts the tetrahedra into classes, in the order in which they seed cells. Class 0 is the middles of five that fill a
 * cube: each of their neighbours has half their volume. The rest go smallest first, so that slivers join large cells.
 */
function classify(body: BodyRecord, across: List<u32>, classes: List<u32>): void {
  const count = body.topology.cellCount;
  const cells = body.topology.cells;
  const rest = body.particles.rest;
  const sizes = scratch<f32>(count);
  for (let t: u32 = 0, i: u32 = 0; t < count; t++, i += 4)
    sizes[t] = abs(sixVolumes(rest[cells[i]], rest[cells[i + 1]], rest[cells[i + 2]], rest[cells[i + 3]]));
  for (let t: u32 = 0; t < count; t++) {
    let face: u32 = 4 * t;
    while (
      face < 4 * t + 4 &&
      across[face] !== NONE &&
      abs(sizes[across[face] >> 2] / sizes[t] - 0.5) < CUBE_VOLUME_TOLERANCE
    )
      face++;
    classes[t] = face === 4 * t + 4 ? 0 : max<u32>(1, reinterpret<u32>(sizes[t]) >> (23 - VOLUME_BITS));
  }
  free(sizes);
}

/** A bit for each of a cell's corners that is this particle. */
// @inline
export function cornersAt(cell: Cell, particle: u32): u32 {
  const wanted = i32x4.splat(particle);
  return i16x8.bitmask(
    i16x8.narrow_i32x4_s(i32x4.eq(cell.firstCorners, wanted), i32x4.eq(cell.lastCorners, wanted)),
  );
}

/**
 * Adds free tetrahedra across the faces of a cell: first those that bring no corner, then the one whose new corner is
 * nearest. A cube takes only its seed's neighbours, however long it is. `faces` has room for the faces of its tetrahedra.
 */
function grow(
  body: BodyRecord,
  cooked: CookedCells,
  across: List<u32>,
  faces: List<u32>,
  seed: u32,
  isCube: bool,
): void {
  const tetrahedra = body.topology.cells;
  const rest = body.particles.rest;
  const owners = cooked.cellOfTetrahedron;
  const cell = cooked.cells[cooked.count];
  cell.seed = seed;
  cell.firstCorners = v128.load(tetrahedra.addressOf(4 * seed));
  cell.lastCorners = i32x4.splat(NONE);
  let corners: u32 = 4;
  let sum = zero();
  for (let k: u32 = 0; k < 4; k++) sum = add(sum, rest[cell.corners[k]]);
  for (let member = seed, members: u32 = 1, open: u32 = 0; ; members++) {
    owners[member] = cooked.count;
    for (let k: u32 = 4 * member; k < 4 * member + 4; k++)
      if (across[k] !== NONE && (member === seed || !isCube)) faces[open++] = across[k];
    const center = scale(sum, 1 / f32(corners));
    let best = NONE;
    let least = f32.MAX_VALUE;
    for (let i: u32 = 0; i < open && least >= 0;) {
      const face = faces[i];
      if (owners[face >> 2] !== NONE) {
        faces[i] = faces[--open];
        continue;
      }
      const offset = sub(rest[tetrahedra[face]], center);
      const cost: f32 = cornersAt(cell, tetrahedra[face])
        ? -1
        : corners < MAX_CORNERS
          ? dot(offset, offset)
          : least;
      if (cost < least) {
        least = cost;
        best = face;
      }
      i++;
    }
    if (best === NONE || members === MAX_MEMBERS) break;
    member = best >> 2;
    if (least >= 0) sum = add(sum, rest[(cell.corners[corners++] = tetrahedra[best])]);
  }
  cell.cornerCount = u16(corners);
  cooked.count++;
}

/** Fills in the cells' corners and seeds, and `cellOfTetrahedron`. There must be room for a cell for each tetrahedron. */
export function groupTetrahedra(body: BodyRecord, cooked: CookedCells): void {
  const across = cookedOf(body).across;
  const count = body.topology.cellCount;
  const classes = scratch<u32>(count);
  const starts = scratch<u32>(VOLUME_CLASSES + 2);
  const order = scratch<u32>(count);
  classify(body, across, classes);
  invert(classes, count, 1, VOLUME_CLASSES, starts, order);
  const faces = scratch<u32>(4 * MAX_MEMBERS);
  cooked.cellOfTetrahedron.fillBytes(0xff, count);
  for (let i: u32 = 0; i < count; i++)
    if (cooked.cellOfTetrahedron[order[i]] === NONE)
      grow(body, cooked, across, faces, order[i], classes[order[i]] === 0);
  free(faces);
  free(order);
  free(starts);
  free(classes);
}
