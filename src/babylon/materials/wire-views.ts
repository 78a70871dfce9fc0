/** What the wireframe material draws for a body: its triangles' edges, updated after tears, or its springs. */
import type { DataBuffer } from '@babylonjs/core/Buffers/dataBuffer.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Body } from '../../types/body.js';
import type { Triple } from '../../../components/math/vector.js';
import type { BodyView } from './body-views.js';

const BENDING = 2;
/** A bending spring lies along two structural ones, so it is drawn bowed out by this fraction of its length. */
const BOW = 0.1;

/** Babylon keeps a submesh's list of edges until the submesh goes, and has no public way to refresh it. */
function refreshEdges(mesh: Mesh): void {
  for (const subMesh of (mesh.subMeshes ?? []) as unknown as { _linesIndexBuffer: DataBuffer | null }[]) {
    if (subMesh._linesIndexBuffer) mesh.getEngine()._releaseBuffer(subMesh._linesIndexBuffer);
    subMesh._linesIndexBuffer = null;
  }
}

export function createEdgeView(mesh: Mesh): BodyView {
  refreshEdges(mesh);
  return { dispose: () => refreshEdges(mesh) };
}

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
  // The edges still cast the shadow.
  const edges = createEdgeView(mesh);
  const { points, colors } = listLines(body, palette);
  if (points.length === 0) return edges;
  const positions = new Float32Array(3 * body.particleCount);
  const normals = new Float32Array(positions.length);
  const vertices = new Float32Array((3 * points.length) / 2);

  const lines = new Mesh(`${mesh.name} springs`, mesh.getScene());
  lines.setVerticesData('position', vertices, true);
  lines.setVerticesData('color', colors);
  lines.material = material;
  lines.isUnIndexed = lines.alwaysSelectAsActiveMesh = lines.doNotSerialize = true;
  lines.isPickable = false;
  // The lines are in world space, so they are not a child of the mesh.
  const observer = mesh.onEffectiveEnabledStateChangedObservable.add((enabled) => lines.setEnabled(enabled));
  lines.setEnabled(mesh.isEnabled());

  return {
    update(): void {
      lines.isVisible = mesh.isVisible;
      lines.layerMask = mesh.layerMask;
      body.drawnPositions(positions);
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
    dispose(): void {
      mesh.onEffectiveEnabledStateChangedObservable.remove(observer);
      lines.dispose();
      edges.dispose?.();
    },
  };
}
