/** The lines that the wireframe material draws for a body's springs. */
import { Material } from '@babylonjs/core/Materials/material.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { drawnOffsets } from '../../render/drawn.js';
import type { Body } from '../../types/body.js';
import type { Triple } from '../../../components/math/vector.js';
import type { BodyView } from './body-views.js';

const BENDING = 2;
/** A bending spring lies along two structural ones, so it is drawn bowed out by this fraction of its length. */
const BOW = 0.1;

/** An unlit material for lines in their vertices' colours. */
export function createLineMaterial(owner: Material): Material {
  const material = new StandardMaterial('springs', owner.getScene());
  material.fillMode = Material.LineListDrawMode;
  material.disableLighting = true;
  material.emissiveColor.set(1, 1, 1);
  material.doNotSerialize = true;
  owner.onDisposeObservable.add(() => material.dispose());
  return material;
}

/** The points to join, two a line. Each is [particle, other particle]: a particle twice, or the top of a bow. */
function listLines(body: Body, palette: readonly (Triple | false)[]): { points: number[]; colors: number[] } {
  const { ends, families } = body.springs();
  const points: number[] = [];
  const colors: number[] = [];
  families.forEach((family, spring) => {
    const color = palette[family];
    if (!color) return;
    const a = ends[2 * spring];
    const b = ends[2 * spring + 1];
    if (family === BENDING) points.push(a, a, a, b, a, b, b, b);
    else points.push(a, a, b, b);
    while (colors.length < 2 * points.length) colors.push(color[0], color[1], color[2], 1);
  });
  return { points, colors };
}

export function createSpringView(
  mesh: Mesh,
  body: Body,
  material: Material,
  palette: readonly (Triple | false)[],
): BodyView {
  let points: number[];
  let positions: Float32Array, normals: Float32Array, vertices: Float32Array;

  const lines = new Mesh(`${mesh.name} springs`, mesh.getScene());
  lines.material = material;
  lines.alwaysSelectAsActiveMesh = lines.doNotSerialize = true;
  lines.isPickable = false;

  return {
    load(): void {
      const listed = listLines(body, palette);
      points = listed.points;
      positions = new Float32Array(3 * body.particleCount);
      normals = new Float32Array(positions.length);
      const count = points.length / 2;
      vertices = new Float32Array(3 * Math.max(1, count));
      // Frozen active meshes draw the submesh that they know. Babylon replaces one that is unindexed or out of range.
      const resize = (verticesCount: number): void =>
        lines.subMeshes?.forEach((subMesh) => Object.assign(subMesh, { verticesCount, indexCount: 0 }));
      resize(0);
      lines.isUnIndexed = false;
      lines.setVerticesData('position', vertices, true);
      lines.setVerticesData('color', count > 0 ? listed.colors : [0, 0, 0, 1]);
      lines.isUnIndexed = true;
      resize(count);
    },
    update(): void {
      // The lines lie along the world's axes, so they are not a child of the mesh.
      lines.setEnabled(mesh.isEnabled());
      if (!mesh.isEnabled()) return;
      lines.isVisible = mesh.isVisible && points.length > 0;
      lines.layerMask = mesh.layerMask;
      lines.position.fromArray(drawnOffsets(body, positions));
      lines.computeWorldMatrix(true);
      body.drawnNormals(normals);
      for (let point = 0; 2 * point < points.length; point++) {
        const a = 3 * points[2 * point];
        const b = 3 * points[2 * point + 1];
        for (let axis = 0; axis < 3; axis++) {
          // One component of normal × (b − a), which is zero for a particle twice.
          const next = (axis + 1) % 3;
          const last = (axis + 2) % 3;
          const aside =
            normals[a + next] * (positions[b + last] - positions[a + last]) -
            normals[a + last] * (positions[b + next] - positions[a + next]);
          vertices[3 * point + axis] = (positions[a + axis] + positions[b + axis]) / 2 + BOW * aside;
        }
      }
      lines.getVertexBuffer('position')?.update(vertices);
    },
    dispose: () => lines.dispose(),
  };
}
