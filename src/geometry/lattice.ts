/** Cuts the cells of a regular lattice into tetrahedra, for `box` and `tetrahedralize`. */

/** Four corner tetrahedra and the one between them. A corner's bits are its x, y and z within the cell. */
const CORNERS: readonly number[] = [0, 1, 2, 4, 3, 2, 1, 7, 5, 1, 4, 7, 6, 4, 2, 7, 1, 2, 4, 7];

/** How many indices `cutCell` writes. */
export const INDICES_A_CELL = CORNERS.length;

/**
 * Writes a cell's five tetrahedra, each of positive volume, at `offset`. Point (x, y, z) has index
 * (z * ny + y) * nx + x. Every other cell is mirrored, so that neighbours agree on their shared diagonal.
 */
export function cutCell(
  [x, y, z]: readonly [number, number, number],
  [nx, ny]: readonly [number, number, number],
  out: Uint32Array,
  offset: number,
): void {
  const mirrored = (x + y + z) & 1;
  for (let i = 0; i < INDICES_A_CELL; i++) {
    // Mirroring turns a tetrahedron inside out, and swapping its first two corners turns it back.
    const corner = CORNERS[i % 4 < 2 ? i ^ mirrored : i] ^ mirrored;
    out[offset + i] = ((z + (corner >> 2)) * ny + y + ((corner >> 1) & 1)) * nx + x + (corner & 1);
  }
}
