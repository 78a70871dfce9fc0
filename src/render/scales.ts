/** Restates `densityScale` and `stiffnessScale`, which are given for a render mesh, for the simulation's vertices. */
import { sequence, squaredDistance } from '../../components/math/points.js';
import { readLimit } from '../definitions/skin.js';
import type { PerVertex } from '../types/body.js';
import { readPainted, type Canvas } from './painted.js';
import type { PaintedBodyFields } from './types.js';

type Scales = Record<'densityScale' | 'stiffnessScale', PerVertex | undefined>;

/** The scale at each point. A function sees the points as they are, with their indices. */
function read(
  scale: PerVertex | undefined,
  vertices: ArrayLike<number>,
  call: string,
  field: string,
): Float32Array | undefined {
  const all = sequence(vertices.length / 3);
  return readLimit(scale, { vertices, particleOfVertex: all, vertexOfParticle: all }, call, field);
}

const mapScales = (
  def: PaintedBodyFields,
  rest: Canvas,
  call: string,
  convert: (scale: PerVertex | undefined, field: string) => PerVertex | undefined,
): Scales => ({
  densityScale: convert(
    readPainted(rest, def.densityScale, call, 'densityScale') as PerVertex,
    'densityScale',
  ),
  stiffnessScale: convert(
    readPainted(rest, def.stiffnessScale, call, 'stiffnessScale') as PerVertex,
    'stiffnessScale',
  ),
});

/** For a simulation mesh with the render mesh's own vertices. */
export function clothScales(def: PaintedBodyFields, rest: Canvas): Scales {
  const authored = rest.meshData.attributes.get('position')!.data;
  return mapScales(def, rest, 'addCloth', (scale, field) => read(scale, authored, 'addCloth', field));
}

/**
 * For a simulation mesh with vertices of its own, `nodes`, in the render mesh's space. A function of position alone is
 * called at each. Otherwise each takes the value of the nearest vertex of the render mesh.
 */
export function resampledScales(
  def: PaintedBodyFields,
  rest: Canvas,
  nodes: ArrayLike<number>,
  call: string,
): Scales {
  const { attributes, positions } = rest.meshData;
  const authored = attributes.get('position')!.data;
  const unposed = authored.every((value, i) => value === positions[i]);
  let nearest: Uint32Array | undefined;
  return mapScales(def, rest, call, (scale, field) => {
    if (scale === undefined || typeof scale === 'number') return scale;
    if (typeof scale === 'function' && scale.length < 2 && unposed) return read(scale, nodes, call, field);
    const values = read(scale, authored, call, field)!;
    nearest ??= sequence(nodes.length / 3).map((node) => {
      let found = 0;
      for (let vertex = 1; vertex < values.length; vertex++)
        if (squaredDistance(positions, vertex, nodes, node) < squaredDistance(positions, found, nodes, node))
          found = vertex;
      return found;
    });
    return Float32Array.from(nearest, (vertex) => values[vertex]);
  });
}
