/** Reads any Babylon mesh into plain arrays: unpacked, indexed, and posed as its skeleton and morphs stand now. */
import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Geometry } from '@babylonjs/core/Meshes/geometry.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { meshError } from '../render/checks.js';
import type { MeshData, Attribute } from '../render/layout/types.js';
import { collapseOutside } from '../render/vertex-arrays.js';
import { sequence } from '../../components/math/points.js';

/** Bone weights, which would skin the simulated vertices again, and the buffers of morph targets. */
const POSING = /^(matrices(Indices|Weights)(Extra)?|(position|normal|tangent|color|uv2?_)\d+)$/;
const NOT_TRIANGLES: number[] = [
  Constants.MATERIAL_PointListDrawMode,
  Constants.MATERIAL_LineListDrawMode,
  Constants.MATERIAL_LineLoopDrawMode,
  Constants.MATERIAL_LineStripDrawMode,
  Constants.MATERIAL_TriangleStripDrawMode,
  Constants.MATERIAL_TriangleFanDrawMode,
];

const sourceOf = (mesh: AbstractMesh): Mesh => (mesh as InstancedMesh).sourceMesh ?? mesh;

/** As `MeshData.front`. */
export function frontOf(mesh: AbstractMesh): number {
  const orientation = mesh.material?.sideOrientation ?? sourceOf(mesh).sideOrientation;
  const counterClockwise = orientation === Constants.MATERIAL_CounterClockWiseSideOrientation;
  return counterClockwise === mesh.getScene().useRightHandedSystem ? 1 : -1;
}

/** Skinning on the CPU overwrites a mesh's vertices with their pose. This puts the authored ones back while it reads. */
function withAuthoredVertices<T>(mesh: AbstractMesh, read: () => T): T {
  mesh.skeleton?.prepare(true);
  const source = sourceOf(mesh);
  if (!mesh.useBones || source.computeBonesUsingShaders) return read();
  const authored = Object.entries({
    position: source.setPositionsForCPUSkinning(),
    normal: source.isVerticesDataPresent('normal') && source.setNormalsForCPUSkinning(),
  });
  const posed = authored.map(([kind]) => source.getVerticesData(kind));
  for (const [kind, data] of authored) if (data) source.updateVerticesData(kind, data.slice());
  const result = read();
  authored.forEach(([kind, data], i) => data && source.updateVerticesData(kind, posed[i]!));
  return result;
}

const positionsOf = (mesh: AbstractMesh): Float32Array => new Float32Array(mesh.getPositionData(true, true)!);

export function posedPositions(mesh: AbstractMesh): Float32Array {
  return withAuthoredVertices(mesh, () => positionsOf(mesh));
}

/** The triangles that no submesh draws are collapsed, and so keep their places. */
export function drawnIndices(mesh: AbstractMesh): Uint32Array {
  const given = mesh.getIndices();
  const indices = given?.length ? Uint32Array.from(given) : sequence(mesh.getTotalVertices());
  const ranges = (mesh.subMeshes ?? []).map(({ indexStart, indexCount }) => ({
    start: indexStart,
    count: indexCount,
  }));
  return (given?.length ? collapseOutside(indices, ranges) : indices).subarray(
    0,
    indices.length - (indices.length % 3),
  );
}

export function readMesh(mesh: AbstractMesh, call: string): MeshData {
  const { geometry } = sourceOf(mesh);
  if (!geometry || mesh.getTotalVertices() < 3 || !mesh.getVerticesData('position')) {
    const child = mesh.getChildMeshes().find((part) => part.getTotalVertices() > 0);
    const mend = child ? `: pass one of its getChildMeshes(), such as ${JSON.stringify(child.name)}` : '';
    throw meshError(call, mesh, `has no triangles${mend}`);
  }
  if (mesh.getClassName().includes('Lines') || NOT_TRIANGLES.includes(mesh.material?.fillMode ?? 0)) {
    throw meshError(call, mesh, 'is not a list of triangles: export it with plain triangles');
  }
  return withAuthoredVertices(mesh, () => readVertices(mesh, geometry));
}

function readVertices(mesh: AbstractMesh, geometry: Geometry): MeshData {
  const count = mesh.getTotalVertices();
  const attributes = new Map<string, Attribute>();
  for (const kind of geometry.getVerticesDataKinds()) {
    const buffer = geometry.getVertexBuffer(kind)!;
    const data = POSING.test(kind) || buffer.getIsInstanced() ? null : buffer.getFloatData(count);
    if (data) attributes.set(kind, { data: new Float32Array(data), size: buffer.getSize() });
  }

  const normals = attributes.has('normal') ? mesh.getNormalsData(true, true) : null;
  return {
    attributes,
    positions: positionsOf(mesh),
    normals: normals ? new Float32Array(normals) : undefined,
    indices: drawnIndices(mesh),
    front: frontOf(mesh),
  };
}
