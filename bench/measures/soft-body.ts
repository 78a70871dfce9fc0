/** The time to make a soft body of a 20,000-triangle mesh. */
import type { SurfaceMesh } from '../../src/index.js';
import { type Figure, figure, inMs } from '../figure.js';
import { library } from '../library.js';
import { median, time } from '../timing.js';

/** A lumpy ball: a grid of 100 × 100 quads, wrapped round. */
function lumpyBall(): SurfaceMesh {
  const { positions, indices } = library.grid({
    u: [2 * Math.PI, 0, 0],
    v: [0, Math.PI, 0],
    points: [101, 101],
  });
  const wrapped = new Float32Array(positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    const [around, down] = [positions[at], positions[at + 1]];
    const radius = 0.5 + 0.08 * Math.sin(3 * around) * Math.sin(4 * down);
    const ring = radius * Math.sin(down);
    wrapped.set([ring * Math.cos(around), radius * Math.cos(down), ring * Math.sin(around)], at);
  }
  return { positions: wrapped, indices };
}

export function measure(): Figure[] {
  const surface = lumpyBall();
  const simulation = library.createSimulation();
  const [first, ...later] = Array.from({ length: 8 }, () =>
    time(() => simulation.addSoftBody({ mesh: library.tetrahedralize(surface) })),
  );
  const name = '20,000 triangles to a soft body, the first time';
  return [figure(name, first, ' ms', { most: 500 }, `${inMs(median(later))} after that`)];
}
