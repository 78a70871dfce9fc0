/** Measures of a tetrahedral mesh, for the geometry tests. */
import type { TetMesh } from '../../src/types/geometry.js';

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const vertex = (mesh, index) => [0, 1, 2].map((axis) => mesh.positions[3 * index + axis]);

export const cells = (mesh: TetMesh) =>
  Array.from({ length: mesh.tetrahedra.length / 4 }, (_, t) =>
    [0, 1, 2, 3].map((corner) => mesh.tetrahedra[4 * t + corner]),
  );

/** The signed volume of each tetrahedron. */
export function volumes(mesh: TetMesh) {
  return cells(mesh).map((corners) => {
    const [origin, ...others] = corners.map((index) => vertex(mesh, index));
    const [a, b, c] = others.map((point) => point.map((value, axis) => value - origin[axis]));
    return (
      sum([0, 1, 2].map((i) => a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]))) /
      6
    );
  });
}

/** The faces that belong to one tetrahedron only. */
export function boundary(mesh: TetMesh) {
  const faces = new Map<string, number[]>();
  for (const corners of cells(mesh)) {
    for (const left of corners) {
      const face = corners.filter((corner) => corner !== left).sort((a, b) => a - b);
      if (!faces.delete(face.join())) faces.set(face.join(), face);
    }
  }
  return [...faces.values()];
}
