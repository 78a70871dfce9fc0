/** Surfaces with known volumes, built with split seams as game art has them. */

/** A patch of `columns` by `rows` quads, from a function of two numbers in [0, 1]. */
export function patch(columns, rows, place) {
  const positions: number[] = [];
  const indices: number[] = [];
  for (let j = 0; j <= rows; j++) {
    for (let i = 0; i <= columns; i++) {
      positions.push(...place(i / columns, j / rows));
      const k = j * (columns + 1) + i;
      if (i < columns && j < rows)
        indices.push(k, k + 1, k + columns + 1, k + 1, k + columns + 2, k + columns + 1);
    }
  }
  return { positions, indices };
}

export function join(...meshes) {
  return meshes.reduce((all, mesh) => ({
    positions: all.positions.concat(mesh.positions),
    indices: all.indices.concat(mesh.indices.map((index) => index + all.positions.length / 3)),
  }));
}

export function moved({ positions, indices }, move) {
  const points = Array.from({ length: positions.length / 3 }, (_, i) => positions.slice(3 * i, 3 * i + 3));
  return { positions: points.flatMap((point) => move(point)), indices };
}

/** Turns by 0.5 rad about z and then 0.4 rad about x, so that nothing lines up with the lattice. */
export function tilt([x, y, z]) {
  const [u, v] = [x * Math.cos(0.5) - y * Math.sin(0.5), x * Math.sin(0.5) + y * Math.cos(0.5)];
  return [u, v * Math.cos(0.4) - z * Math.sin(0.4), v * Math.sin(0.4) + z * Math.cos(0.4)];
}

/** Turns a profile, from a number in [0, 1] to [radius, y], about the y axis. */
export function lathe(profile, segments = 32) {
  return patch(segments, segments, (u, v) => {
    const [radius, y] = profile(v);
    return [radius * Math.cos(2 * Math.PI * u), y, radius * Math.sin(2 * Math.PI * u)];
  });
}

export function sphere(radius, center = [0, 0, 0], segments = 32) {
  const ball = lathe((v) => [radius * Math.sin(Math.PI * v), radius * Math.cos(Math.PI * v)], segments);
  return moved(ball, (point) => point.map((value, axis) => value + center[axis]));
}

export function torus(radius, tube) {
  return lathe((v) => [radius + tube * Math.cos(2 * Math.PI * v), tube * Math.sin(2 * Math.PI * v)]);
}

/** Opposite faces run the same way, so half of them are wound inwards. */
export function cuboid(size, center = [0, 0, 0]) {
  const face = (axis, side) =>
    patch(1, 1, (u, v) =>
      [0, 1, 2].map((k) => center[k] + size[k] * ([side, u, v][(k + 3 - axis) % 3] - 0.5)),
    );
  return join(...[0, 1, 2].flatMap((axis) => [face(axis, 0), face(axis, 1)]));
}

/** A closed cup, 2 wide and 2 high, with a hollow 1.2 wide and 1.6 deep. */
export function cup() {
  const profile = [
    [0, 0],
    [1, 0],
    [1, 2],
    [0.6, 2],
    [0.6, 0.4],
    [0, 0.4],
  ];
  return lathe((v) => profile[Math.round(5 * v)], 30);
}
