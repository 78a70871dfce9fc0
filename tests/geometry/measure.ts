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

export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/** Volume over the cube of the root-mean-square edge, scaled so that a regular tetrahedron has 1. */
export function roundnesses(mesh: TetMesh) {
  const sizes = volumes(mesh);
  return cells(mesh).map((corners, t) => {
    const points = corners.map((index) => vertex(mesh, index));
    const squares = points.flatMap((a, i) => points.slice(0, i).map((b) => distance(a, b) ** 2));
    return (6 * Math.SQRT2 * sizes[t]) / (sum(squares) / 6) ** 1.5;
  });
}

/** How many pieces there are, where only a shared face joins two tetrahedra. */
export function pieceCount(mesh: TetMesh) {
  const parents = cells(mesh).map((_, t) => t);
  const root = (t) => (parents[t] === t ? t : (parents[t] = root(parents[t])));
  const owners = new Map<string, number>();
  cells(mesh).forEach((corners, t) => {
    for (const left of corners) {
      const face = corners
        .filter((corner) => corner !== left)
        .sort()
        .join();
      parents[root(owners.get(face) ?? t)] = root(t);
      owners.set(face, t);
    }
  });
  return parents.filter((parent, t) => parent === t).length;
}

/** From a point to the nearest vertex. */
export function distanceTo(mesh: TetMesh, point) {
  return Math.min(
    ...Array.from({ length: mesh.positions.length / 3 }, (_, i) => distance(vertex(mesh, i), point)),
  );
}
