/**
 * Places embedded vertices in deformed tetrahedra. A position is the barycentric blend of four corners. A normal is
 * transformed by the cofactor of the deformation gradient F, averaged at each corner and blended in the same way, so
 * shading stays smooth from one cell to the next.
 */
import type { Layout } from '../layout/types.js';
import { writeUnit } from '../../../components/math/points.js';
import type { Cage } from './cage.js';
import type { CageState } from './cage-state.js';

export interface EmbeddedVertices {
  /** Four particles a vertex. */
  corners: Uint32Array;
  weights: Float32Array;
  /** At rest. */
  normals: Float32Array | undefined;
}

export function embeddedPlacer(
  cage: Cage,
  state: CageState,
  particleCount: number,
  vertices: EmbeddedVertices,
): Layout['place'] {
  const { corners, weights, normals: rest } = vertices;
  const count = corners.length / 4;
  const cofactors = new Float64Array(rest ? 9 * particleCount : 0);
  const volumes = new Float64Array(particleCount);
  state.particles.forEach((particle, i) => particle >= 0 && (volumes[particle] += cage.volumes[i >> 2]));
  const f = new Float64Array(9);
  const cofactor = new Float64Array(9);

  function gatherCofactors(particles: Float32Array): void {
    const { gradients } = cage;
    const cells = state.particles;
    cofactors.fill(0);
    for (let cell = 0; cell < cage.count; cell++) {
      if (cells[4 * cell] < 0) continue;
      const g = 9 * cell;
      for (let row = 0; row < 3; row++) {
        const origin = particles[3 * cells[4 * cell] + row];
        const a = particles[3 * cells[4 * cell + 1] + row] - origin;
        const b = particles[3 * cells[4 * cell + 2] + row] - origin;
        const c = particles[3 * cells[4 * cell + 3] + row] - origin;
        for (let column = 0; column < 3; column++) {
          f[3 * row + column] =
            a * gradients[g + column] + b * gradients[g + 3 + column] + c * gradients[g + 6 + column];
        }
      }
      // Each row of the cofactor is the cross product of the other two rows of F.
      for (let row = 0, u = 3, v = 6; row < 9; u = v, v = row, row += 3) {
        cofactor[row] = f[u + 1] * f[v + 2] - f[u + 2] * f[v + 1];
        cofactor[row + 1] = f[u + 2] * f[v] - f[u] * f[v + 2];
        cofactor[row + 2] = f[u] * f[v + 1] - f[u + 1] * f[v];
      }
      for (let i = 4 * cell; i < 4 * cell + 4; i++) {
        const share = cage.volumes[cell] / volumes[cells[i]];
        for (let part = 0, at = 9 * cells[i]; part < 9; part++)
          cofactors[at + part] += share * cofactor[part];
      }
    }
  }

  function transformNormals(from: Float32Array, normals: Float32Array): void {
    for (let vertex = 0; vertex < count; vertex++) {
      const nx = from[3 * vertex];
      const ny = from[3 * vertex + 1];
      const nz = from[3 * vertex + 2];
      let x = 0;
      let y = 0;
      let z = 0;
      for (let i = 4 * vertex; i < 4 * vertex + 4; i++) {
        const at = 9 * corners[i];
        x += weights[i] * (cofactors[at] * nx + cofactors[at + 1] * ny + cofactors[at + 2] * nz);
        y += weights[i] * (cofactors[at + 3] * nx + cofactors[at + 4] * ny + cofactors[at + 5] * nz);
        z += weights[i] * (cofactors[at + 6] * nx + cofactors[at + 7] * ny + cofactors[at + 8] * nz);
      }
      writeUnit(normals, 3 * vertex, x, y, z);
    }
  }

  return (particles, positions, normals) => {
    for (let vertex = 0, i = 0; vertex < count; vertex++, i += 4) {
      const a = 3 * corners[i];
      const b = 3 * corners[i + 1];
      const c = 3 * corners[i + 2];
      const d = 3 * corners[i + 3];
      // Offsets from one corner: weights in 32 bits do not sum to exactly 1, which would show far from the origin.
      for (let axis = 0; axis < 3; axis++) {
        const origin = particles[a + axis];
        positions[3 * vertex + axis] =
          origin +
          weights[i + 1] * (particles[b + axis] - origin) +
          weights[i + 2] * (particles[c + axis] - origin) +
          weights[i + 3] * (particles[d + axis] - origin);
      }
    }
    if (!rest) return;
    gatherCofactors(particles);
    transformNormals(rest, normals);
  };
}
