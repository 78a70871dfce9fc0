/**
 * Places the vertices that cloth carries, by Phong deformation (James 2020), which rounds off the coarse triangles.
 * Particle i, at Xᵢ at rest and at xᵢ now, has the mean deformation gradient Fᵢ of its triangles. A vertex that is at v
 * at rest, and rides the point q = Σ wᵢ Xᵢ, goes to Σ wᵢ (xᵢ − Fᵢ Xᵢ / 2) + (Σ wᵢ Fᵢ)(v − q / 2).
 */
import { invert, withoutTranslation } from '../../../components/math/matrix.js';
import { transformPoints, triangleCross, writeUnit } from '../../../components/math/points.js';
import { cross, minus, norm, normAt, times, unit } from '../../../components/math/vector.js';
import type { Layout } from '../layout/types.js';
import { cornersOf } from './nearest.js';

/** Three numbers of each a vertex. */
export interface CarriedVertices {
  corners: Uint32Array;
  weights: Float32Array;
  /** v − q / 2. */
  levers: Float32Array;
  /** At rest. */
  normals: Float32Array | undefined;
}

/** The columns of a particle's F, and then its translation. */
const FRAME = 12;

export function carriedPlacer(
  rest: Float64Array,
  triangles: Uint32Array,
  vertices: CarriedVertices,
): Layout['place'] {
  const count = rest.length / 3;
  /** For each triangle, the inverse of its two edges and unit normal at rest, times twice its area. */
  const inverses = new Float64Array(3 * triangles.length);
  const areas = new Float64Array(count);
  for (let i = 0; i < triangles.length; i += 3) {
    const [a, b, c] = cornersOf(rest, triangles, i / 3);
    const [first, second] = [minus(b, a), minus(c, a)];
    const area = norm(cross(first, second));
    const normal = unit(cross(first, second));
    inverses.set([...cross(second, normal), ...cross(normal, first), ...times(normal, area)], 3 * i);
    for (let k = 0; k < 3; k++) areas[triangles[i + k]] += area;
  }
  const frames = new Float64Array(FRAME * count);
  const points = new Float64Array(3 * count);
  const face = new Float64Array(3);

  function findFrames(): void {
    frames.fill(0);
    for (let i = 0; i < triangles.length; i += 3) {
      const a = triangles[i];
      const b = triangles[i + 1];
      const c = triangles[i + 2];
      triangleCross(points, a, b, c, face);
      const scale = 1 / (normAt(face, 0) || 1);
      for (let row = 0; row < 3; row++) {
        const first = points[3 * b + row] - points[3 * a + row];
        const second = points[3 * c + row] - points[3 * a + row];
        for (let column = 0, at = 3 * i; column < 3; column++, at++) {
          const part =
            first * inverses[at] + second * inverses[at + 3] + scale * face[row] * inverses[at + 6];
          frames[FRAME * a + 3 * column + row] += part;
          frames[FRAME * b + 3 * column + row] += part;
          frames[FRAME * c + 3 * column + row] += part;
        }
      }
    }
    for (let p = 0, at = 0; p < count; p++, at += FRAME) {
      for (let k = 0; k < 9; k++) frames[at + k] /= areas[p] || 1;
      for (let k = 0; k < 3; k++) {
        const turned =
          frames[at + k] * rest[3 * p] +
          frames[at + 3 + k] * rest[3 * p + 1] +
          frames[at + 6 + k] * rest[3 * p + 2];
        frames[at + 9 + k] = points[3 * p + k] - turned / 2;
      }
    }
  }

  return (particles, positions, normals, toWorld) => {
    const { corners, weights, levers, normals: given } = vertices;
    // F is nearly a rotation only by the world's lengths, which a mesh's own space may stretch.
    const m = Float64Array.from(withoutTranslation(toWorld));
    const back = invert(m);
    transformPoints(particles, m, points);
    findFrames();
    for (let at = 0; at < corners.length; at += 3) {
      const a = FRAME * corners[at];
      const b = FRAME * corners[at + 1];
      const c = FRAME * corners[at + 2];
      const u = weights[at];
      const v = weights[at + 1];
      const w = weights[at + 2];
      let x = u * frames[a + 9] + v * frames[b + 9] + w * frames[c + 9];
      let y = u * frames[a + 10] + v * frames[b + 10] + w * frames[c + 10];
      let z = u * frames[a + 11] + v * frames[b + 11] + w * frames[c + 11];
      let nx = 0;
      let ny = 0;
      let nz = 0;
      for (let column = 0, k = 0; column < 3; column++, k += 3) {
        const fx = u * frames[a + k] + v * frames[b + k] + w * frames[c + k];
        const fy = u * frames[a + k + 1] + v * frames[b + k + 1] + w * frames[c + k + 1];
        const fz = u * frames[a + k + 2] + v * frames[b + k + 2] + w * frames[c + k + 2];
        const lever = levers[at + column];
        const along = given ? given[at + column] : 0;
        x += lever * fx;
        y += lever * fy;
        z += lever * fz;
        nx += along * fx;
        ny += along * fy;
        nz += along * fz;
      }
      positions[at] = x * back[0] + y * back[4] + z * back[8];
      positions[at + 1] = x * back[1] + y * back[5] + z * back[9];
      positions[at + 2] = x * back[2] + y * back[6] + z * back[10];
      if (given)
        writeUnit(
          normals,
          at,
          nx * m[0] + ny * m[1] + nz * m[2],
          nx * m[4] + ny * m[5] + nz * m[6],
          nx * m[8] + ny * m[9] + nz * m[10],
        );
    }
  };
}
