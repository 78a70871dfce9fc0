import { box, grid, line } from '../../src/index.js';

/** Meshes are named by small recipes, so that a failing case prints short. */
export function meshOf({ kind, size, points: [nx, ny, nz] }) {
  if (kind === 'line')
    return line({
      from: [0, 0, 0],
      to: [size, 0, 0],
      points: nx * ny,
      length: size * Math.max(1, nz / 4),
    });
  if (kind === 'box')
    return box({ size: [size, size, size], points: [nx, ny, nz].map((n) => 2 + (n % 3)) as any });
  if (kind === 'bag') {
    const positions = [1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1].map(
      (part) => (part * size) / 2,
    );
    return { positions, indices: [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5] };
  }
  const sheet = grid({
    origin: [-size / 2, 0, -size / 2],
    u: [size, 0, 0],
    v: [0, 0, size],
    points: [nx, ny],
  });
  if (kind === 'grid') return sheet;
  // An unused vertex, a fin on an edge, a triangle with no area, and one given twice and wound the other way.
  const extra = nx * ny;
  return {
    positions: [...(sheet.positions as any), 0, size, 0, 0, size / 3, 0],
    indices: [...(sheet.indices as any), 0, nx + 1, extra + 1, 0, 0, 1, nx + 1, 1, 0],
  };
}
