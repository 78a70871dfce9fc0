/** Draws one body into all the meshes of an object. The vertices are placed once, and then dealt out. */
import { sequence } from '../../../components/math/points.js';
import type { MeshTarget } from '../body-view.js';
import type { Layout } from '../layout/types.js';
import { VertexArrays, type IndexRange } from '../vertex-arrays.js';
import { reverseTriangles, transformAttribute, transformBetween, type Part } from './read-whole.js';

const MOVING = ['position', 'normal', 'tangent'];

/** A part's own vertices keep their numbers. Those that tears have added to its triangles follow them. */
function layoutOf(whole: Layout, part: Part, range: IndexRange): [layout: Layout, vertices: Uint32Array] {
  const { start, count } = part.vertices;
  const added = new Map<number, number>();
  const indices = whole.indices.slice(range.start, range.start + range.count);
  for (let i = 0; i < indices.length; i += 3) {
    const isCollapsed = indices[i] === indices[i + 1] && indices[i] === indices[i + 2];
    for (let k = i; k < i + 3; k++) {
      const vertex = isCollapsed ? start : indices[k];
      const isOwn = vertex >= start && vertex < start + count;
      if (!isOwn && !added.has(vertex)) added.set(vertex, count + added.size);
      indices[k] = isOwn ? vertex - start : added.get(vertex)!;
    }
  }
  if (part.reversed) reverseTriangles(indices);
  const vertices = Uint32Array.from([...sequence(count).map((vertex) => start + vertex), ...added.keys()]);
  const first = part.indices.start / 3;
  const layout = {
    ...whole,
    attributes: new Map([...whole.attributes].filter(([kind]) => part.kinds.includes(kind))),
    vertexSources: vertices.map((vertex) => whole.vertexSources[vertex]),
    particleOfVertex: vertices.map((vertex) => whole.particleOfVertex[vertex]),
    carriersOf: whole.carriersOf && ((vertex: number) => whole.carriersOf!(vertices[vertex])),
    indices,
    triangleStarts: whole.triangleStarts
      ?.slice(first, first + part.indices.count / 3 + 1)
      .map((triangle) => triangle - range.start / 3),
  };
  return [layout, vertices];
}

/** @param node Where the object is, and whether it shows. It is told of each layout, and of the release. */
export function partsTarget(
  node: Omit<MeshTarget, 'attributes' | 'upload'>,
  parts: Part[],
  targets: MeshTarget[],
): MeshTarget {
  const arrays = new VertexArrays();
  const verticesOfPart: Uint32Array[] = [];
  return {
    ...node,
    attributes: arrays.attributes,
    load(whole) {
      node.load(whole);
      arrays.load(whole);
      arrays.moved(parts.map(({ indices }) => indices)).forEach((range, i) => {
        const [layout, vertices] = layoutOf(whole, parts[i], range);
        verticesOfPart[i] = vertices;
        targets[i].load(layout);
      });
    },
    upload() {
      targets.forEach((target, i) => {
        const vertices = verticesOfPart[i];
        const toPart = transformBetween(node.worldMatrix(), target.worldMatrix());
        for (const kind of MOVING) {
          const [from, to] = [arrays.attributes.get(kind)?.data, target.attributes.get(kind)];
          if (!from || !to) continue;
          const { data, size } = to;
          for (let vertex = 0; vertex < vertices.length; vertex++)
            for (let k = 0; k < 3; k++) data[size * vertex + k] = from[size * vertices[vertex] + k];
          if (toPart) transformAttribute(kind, to, toPart);
        }
        target.upload(undefined, false);
      });
    },
    release() {
      node.release();
      for (const target of targets) target.release();
    },
  };
}
