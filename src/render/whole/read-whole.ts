/** Reads an object as one mesh. A loader makes an object with several materials a node with a mesh for each. */
import {
  determinant,
  IDENTITY,
  invert,
  multiply,
  transpose,
  type Mat4,
} from '../../../components/math/matrix.js';
import { sequence, transformPoints, writeUnit } from '../../../components/math/points.js';
import type { Named } from '../checks.js';
import type { Attribute, MeshData } from '../layout/types.js';
import { proxies } from '../proxy/proxies.js';
import type { Renderer } from '../renderer.js';

/** One mesh of an object, and its place in the object's data. */
export interface Part {
  mesh: Named;
  /** The names of its own attributes. */
  kinds: string[];
  vertices: { start: number; count: number };
  indices: { start: number; count: number };
  /** Whether its triangles were reversed, to face as the first part's do. */
  reversed: boolean;
}

/** An object's meshes, end to end in the object's own space. */
export interface Whole {
  meshData: MeshData;
  parts: Part[];
  /** For each vertex, itself if a triangle draws it, and otherwise one that is drawn, of which it is now a copy. */
  standIns: Uint32Array;
}

/** Two transforms that differ by less than this are the same but for the rounding of 32-bit floats. */
const ROUNDING = 1e-6;

/**
 * A mesh stands for itself, and any other node for the meshes under it.
 * @param isApart Whether a node under it, with all below that, is to be left out.
 */
export function meshesOf(
  renderer: Renderer,
  node: Named,
  call: string,
  isApart?: (node: Named) => boolean,
): Named[] {
  renderer.checkNode(node, call, 'mesh');
  if (renderer.vertexCount(node) > 0) return [node];
  const belongs = (part: Named): boolean =>
    part === node || (!proxies.has(part) && !isApart?.(part) && belongs(renderer.parentOf(part)!));
  return renderer.meshesUnder(node).filter((mesh) => renderer.vertexCount(mesh) > 0 && belongs(mesh));
}

/** From one node's space to another's, or nothing where they are the same. */
export function transformBetween(from: Mat4, to: Mat4): Mat4 | undefined {
  let same = 0;
  while (same < 16 && from[same] === to[same]) same++;
  if (same === 16) return undefined;
  const between = multiply(Float64Array.from(from), invert(Float64Array.from(to)));
  return between.every((part, i) => Math.abs(part - IDENTITY[i]) < ROUNDING) ? undefined : between;
}

/** Takes positions, normals or tangents to another space, in place. Other attributes are left as they are. */
export function transformAttribute(kind: string, { data, size }: Attribute, matrix: Mat4): void {
  if (kind === 'position') transformPoints(data.slice(), matrix, data);
  if (kind !== 'normal' && kind !== 'tangent') return;
  const m = kind === 'normal' ? transpose(invert(matrix)) : matrix;
  for (let at = 0; at < data.length; at += size) {
    const [x, y, z] = [data[at], data[at + 1], data[at + 2]];
    writeUnit(
      data,
      at,
      x * m[0] + y * m[4] + z * m[8],
      x * m[1] + y * m[5] + z * m[9],
      x * m[2] + y * m[6] + z * m[10],
    );
  }
}

export function reverseTriangles(indices: Uint32Array): void {
  for (let i = 0; i < indices.length; i += 3)
    [indices[i + 1], indices[i + 2]] = [indices[i + 2], indices[i + 1]];
}

/** Gives each vertex the values of its stand-in. */
export function copyStandIns(values: Float32Array | Uint32Array, standIns: Uint32Array): void {
  const size = values.length / standIns.length;
  standIns.forEach((from, to) => from !== to && values.copyWithin(size * to, size * from, size * (from + 1)));
}

const arraysOf = ({ attributes, positions, normals }: MeshData): [string, Attribute][] => [
  ...attributes,
  ['position', { data: positions, size: 3 }],
  ...(normals ? [['normal', { data: normals, size: 3 }] as [string, Attribute]] : []),
];

/** A part that lacks an attribute has zeros for it, and a colour that lacks an alpha is opaque. */
function join(lists: (Attribute | undefined)[], parts: Part[]): Attribute {
  const size = Math.max(...lists.map((list) => list?.size ?? 0));
  const last = parts.at(-1)!.vertices;
  const data = new Float32Array(size * (last.start + last.count));
  lists.forEach((list, i) => {
    const { start, count } = parts[i].vertices;
    for (let vertex = 0; list && vertex < count; vertex++)
      for (let k = 0; k < size; k++)
        data[size * (start + vertex) + k] = k < list.size ? list.data[list.size * vertex + k] : 1;
  });
  return { data, size };
}

function merge(all: MeshData[], parts: Part[]): MeshData {
  const kinds = new Set(parts.flatMap((part) => part.kinds));
  const joinAll = (read: (data: MeshData) => Attribute | undefined): Attribute => join(all.map(read), parts);
  const last = parts.at(-1)!.indices;
  const indices = new Uint32Array(last.start + last.count);
  all.forEach((data, i) =>
    indices.set(
      data.indices.map((vertex) => vertex + parts[i].vertices.start),
      parts[i].indices.start,
    ),
  );
  return {
    attributes: new Map(
      Array.from(kinds, (kind) => [kind, joinAll(({ attributes }) => attributes.get(kind))]),
    ),
    positions: joinAll(({ positions }) => ({ data: positions, size: 3 })).data,
    normals: all.every(({ normals }) => normals)
      ? joinAll(({ normals }) => ({ data: normals!, size: 3 })).data
      : undefined,
    indices,
    front: all[0].front,
  };
}

export function readWhole(renderer: Renderer, node: Named, meshes: Named[], call: string): Whole {
  const parts: Part[] = [];
  const all: MeshData[] = [];
  let [vertices, indices] = [0, 0];
  // With no mesh, the renderer says what is wrong with the node.
  for (const mesh of meshes.length > 0 ? meshes : [node]) {
    renderer.checkMesh(mesh, call);
    const data = renderer.readMesh(mesh, call);
    const toNode = transformBetween(renderer.worldMatrix(mesh), renderer.worldMatrix(node));
    if (toNode) for (const [kind, attribute] of arraysOf(data)) transformAttribute(kind, attribute, toNode);
    // A renderer turns a mirrored mesh's triangles over.
    if (toNode && determinant(toNode) < 0) data.front *= -1;
    const reversed = data.front !== (all[0] ?? data).front;
    if (reversed) reverseTriangles(data.indices);
    const count = data.positions.length / 3;
    parts.push({
      mesh,
      kinds: [...data.attributes.keys()],
      vertices: { start: vertices, count },
      indices: { start: indices, count: data.indices.length },
      reversed,
    });
    all.push(data);
    vertices += count;
    indices += data.indices.length;
  }
  const meshData = all.length === 1 ? all[0] : merge(all, parts);

  // Meshes that share a vertex buffer each draw only some of it.
  const isDrawn = new Uint8Array(vertices);
  for (const vertex of meshData.indices) isDrawn[vertex] = 1;
  const first = isDrawn.indexOf(1);
  const standIns = sequence(vertices).map((vertex) => (isDrawn[vertex] ? vertex : first));
  if (isDrawn.includes(0)) for (const [, { data }] of arraysOf(meshData)) copyStandIns(data, standIns);
  return { meshData, parts, standIns };
}
