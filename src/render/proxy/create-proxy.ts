/** Makes the coarse mesh that is simulated in place of a detailed one. */
import * as v from 'valibot';
import { withoutTranslation } from '../../../components/math/matrix.js';
import { squaredDistance, transformPoints } from '../../../components/math/points.js';
import { fields, parse, such } from '../../validate.js';
import { meshError, type Named } from '../checks.js';
import type { Attribute, MeshData } from '../layout/types.js';
import type { Renderer } from '../renderer.js';
import type { ProxyDef } from '../types.js';
import { meshesOf, readWhole } from '../whole/read-whole.js';
import { findParts } from './parts.js';
import { proxies } from './proxies.js';

/** A part with less than this fraction of the largest one's area is carried, and not simulated. */
const SMALL_PART = 0.1;
/** How much even triangles count, against the shape. */
const EVENNESS = 30;
const DEFAULT_POINTS = 300;

const pointCount = such<number>(
  'a whole number of at least 4',
  (value) => Number.isInteger(value) && (value as number) >= 4,
);
const proxyDef = fields({ points: v.optional(pointCount) });

export async function createProxy(renderer: Renderer, mesh: Named, def: ProxyDef): Promise<Named> {
  const { points = DEFAULT_POINTS } = parse(proxyDef, def, 'createProxy');
  const { MeshoptSimplifier } = await import('meshoptimizer/simplifier');
  await MeshoptSimplifier.ready;
  const meshes = meshesOf(renderer, mesh, 'createProxy');
  for (const part of meshes) renderer.checkDeformable(part, 'createProxy');
  const data = readWhole(renderer, mesh, meshes, 'createProxy').meshData;
  const scale = withoutTranslation(renderer.worldMatrix(mesh));
  const positions = transformPoints(data.positions, scale, new Float32Array(data.positions.length));
  const { welded, partOf, areas } = findParts(positions, data.indices);
  const largest = areas.reduce((a, b) => Math.max(a, b));
  if (!(largest > 0)) throw meshError('createProxy', mesh, 'has no area');

  // A mesh with a back has each triangle twice, which the simplifier would take for a closed surface.
  const triangles = new Map<string, number[]>();
  for (let i = 0; i < data.indices.length; i += 3) {
    const corners = Array.from(data.indices.subarray(i, i + 3), (vertex) => welded[vertex]);
    const key = corners.toSorted().join();
    const isKept = new Set(corners).size === 3 && areas[partOf[corners[0]]] >= SMALL_PART * largest;
    if (isKept && !triangles.has(key)) triangles.set(key, corners);
  }
  // The simplifier takes two vertices in one place for a seam, and keeps it, even if no triangle has one of them.
  const used = [...new Set([...triangles.values()].flat())].sort((a, b) => a - b);
  const places = pickVertices(positions, 3, used);
  let indices = renumber([...triangles.values()].flat(), used);
  // On a paraboloid a triangle's error grows with its size alone, so flat cloth gets even triangles too.
  const size = MeshoptSimplifier.getScale(places, 3);
  const heights = Float32Array.from(
    used,
    (_, vertex) => squaredDistance(places, vertex, places, 0) / (size * size),
  );
  // The simplifier counts triangles, and a surface has one to two for each point.
  for (let target = 2 * points; target >= points / 2 && new Set(indices).size > points;) {
    target = Math.min(target, indices.length / 3);
    [indices] = MeshoptSimplifier.simplifyWithAttributes(
      indices,
      places,
      3,
      heights,
      1,
      [EVENNESS],
      null,
      3 * target,
      1e9,
      ['Regularize'],
    );
    target -= Math.max(1, new Set(indices).size - points);
  }
  const vertices = [...new Set(indices)].sort((a, b) => a - b);
  const [kept, corners] = [vertices.map((vertex) => used[vertex]), renumber(indices, vertices)];
  const proxy =
    meshes[0] === mesh
      ? renderer.extractMesh(mesh, kept, corners)
      : renderer.createChild(mesh, posedAttributes(data, kept), corners, meshes[0]);
  proxies.add(proxy);
  return proxy;
}

/** The meshes of an object may each have their own skeleton, so its proxy has none, and takes their weights as a wearer's. */
function posedAttributes(
  { attributes, positions, normals }: MeshData,
  vertices: number[],
): Map<string, Attribute> {
  const posed = new Map(attributes).set('position', { data: positions, size: 3 });
  if (normals) posed.set('normal', { data: normals, size: 3 });
  return new Map(
    Array.from(posed, ([kind, { data, size }]) => [kind, { data: pickVertices(data, size, vertices), size }]),
  );
}

/** Each vertex's place in a list. */
function renumber(indices: ArrayLike<number>, vertices: number[]): Uint32Array {
  const numbers = new Map(vertices.map((vertex, i) => [vertex, i]));
  return Uint32Array.from(indices, (vertex) => numbers.get(vertex)!);
}

/** The values of some vertices, from an attribute of `size` numbers a vertex. */
export function pickVertices(
  data: ArrayLike<number>,
  size: number,
  vertices: readonly number[],
): Float32Array {
  return new Float32Array(size * vertices.length).map(
    (_, i) => data[size * vertices[Math.floor(i / size)] + (i % size)],
  );
}
