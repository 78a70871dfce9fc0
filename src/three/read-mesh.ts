/** Reads any three.js mesh into plain arrays: unpacked, indexed, and posed as its skeleton and morphs stand now. */
import {
  Vector3,
  type BufferAttribute,
  type InterleavedBufferAttribute,
  type Mesh,
  type SkinnedMesh,
} from 'three';
import { sequence } from '../../components/math/points.js';
import { meshError } from '../render/checks.js';
import type { Attribute, MeshData } from '../render/layout/types.js';
import { collapseOutside } from '../render/vertex-arrays.js';
import { is } from './checks.js';
import { worldMatrixOf } from './transforms.js';

/** These would skin the simulated vertices again. */
const SKINNING = ['skinIndex', 'skinWeight'];
const GETTERS = ['getX', 'getY', 'getZ', 'getW'] as const;

export const vertexCount = (mesh: Mesh): number =>
  (is(mesh, 'Mesh') && mesh.geometry?.getAttribute('position')?.count) || 0;

export function isSkinned(mesh: Mesh): mesh is SkinnedMesh {
  return (
    Boolean((mesh as SkinnedMesh).skeleton) && SKINNING.every((name) => mesh.geometry.hasAttribute(name))
  );
}

/** The numbers that an attribute stands for, though it be interleaved, quantised or of half floats. */
export function unpack(attribute: BufferAttribute | InterleavedBufferAttribute): Attribute {
  const size = attribute.itemSize;
  const { array, normalized, count } = attribute;
  if (array instanceof Float32Array && !normalized && !('data' in attribute))
    return { data: array.slice(0, size * count), size };
  const data = new Float32Array(size * attribute.count).map((_, i) => {
    const [vertex, part] = [Math.floor(i / size), i % size];
    return part < 4 ? attribute[GETTERS[part]](vertex) : attribute.getComponent(vertex, part);
  });
  return { data, size };
}

export function posedPositions(mesh: Mesh): Float32Array {
  if (isSkinned(mesh)) {
    for (const node of [mesh, ...mesh.skeleton.bones]) worldMatrixOf(node);
    // Only this updates `bindMatrixInverse`.
    mesh.updateMatrixWorld();
  }
  const positions = new Float32Array(3 * vertexCount(mesh));
  const point = new Vector3();
  for (let at = 0; at < positions.length; at += 3)
    mesh.getVertexPosition(at / 3, point).toArray(positions, at);
  return positions;
}

function posedNormals(mesh: Mesh, authored: Float32Array): Float32Array {
  const { morphAttributes, morphTargetsRelative } = mesh.geometry;
  const normals = authored.slice();
  morphAttributes.normal?.forEach((target, i) => {
    const weight = mesh.morphTargetInfluences?.[i];
    if (!weight) return;
    unpack(target).data.forEach((value, at) => {
      normals[at] += weight * (morphTargetsRelative ? value : value - authored[at]);
    });
  });
  const [tip, foot] = [new Vector3(), new Vector3()];
  for (let at = 0; at < normals.length; at += 3) {
    tip.fromArray(normals, at);
    // Skinning is affine, so a direction goes where its two ends go.
    if (isSkinned(mesh))
      mesh.applyBoneTransform(at / 3, tip).sub(mesh.applyBoneTransform(at / 3, foot.setScalar(0)));
    tip.normalize().toArray(normals, at);
  }
  return normals;
}

/** A list of materials draws only the groups. The triangles outside those are collapsed, and so keep their places. */
export function drawnIndices(mesh: Mesh): Uint32Array {
  const { index, drawRange, groups } = mesh.geometry;
  const all = index ? new Uint32Array(index.array) : sequence(vertexCount(mesh));
  if (Array.isArray(mesh.material)) collapseOutside(all, groups);
  const drawn = all.subarray(drawRange.start, Math.min(all.length, drawRange.start + drawRange.count));
  return drawn.subarray(0, drawn.length - (drawn.length % 3));
}

export function readMesh(mesh: Mesh, call: string): MeshData {
  const { attributes: given } = mesh.geometry;
  const drawn = drawnIndices(mesh);
  if (vertexCount(mesh) < 3 || drawn.length < 3) throw meshError(call, mesh, 'has no triangles');
  if (is(mesh, 'SkinnedMesh') && !isSkinned(mesh))
    throw meshError(call, mesh, 'is a SkinnedMesh with no skeleton or no weights: bind() it first');

  const attributes = new Map<string, Attribute>();
  for (const [name, attribute] of Object.entries(given))
    if (!SKINNING.includes(name)) attributes.set(name, unpack(attribute));
  const normals = attributes.get('normal')?.data;
  return {
    attributes,
    positions: posedPositions(mesh),
    normals: normals && posedNormals(mesh, normals),
    indices: drawn,
    front: 1,
  };
}
