/** Restates `densityScale` and `stiffnessScale`, which are given for a render mesh, for the simulation's vertices. */
import { sequence, squaredDistance } from '../../components/math/points.js';
import { readLimit } from '../definitions/skin.js';
import type { BodyDef, PerVertex } from '../types/body.js';
import type { MeshData } from './layout/types.js';

type Scales = Pick<BodyDef, 'densityScale' | 'stiffnessScale'>;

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
  def: Scales,
  convert: (scale: PerVertex | undefined, field: string) => PerVertex | undefined,
): Scales => ({
  densityScale: convert(def.densityScale, 'densityScale'),
  stiffnessScale: convert(def.stiffnessScale, 'stiffnessScale'),
});

/** For a simulation mesh with the render mesh's own vertices. */
export function clothScales(def: Scales, { attributes }: MeshData): Scales {
  return mapScales(def, (scale, field) => read(scale, attributes.get('position')!.data, 'addCloth', field));
}

/**
 * For a simulation mesh with vertices of its own, `nodes`, in the render mesh's space. A function of position alone is
 * called at each. Otherwise each takes the value of the nearest vertex of the render mesh.
 */
export function resampledScales(
  def: Scales,
  { attributes, positions }: MeshData,
  nodes: ArrayLike<number>,
  call: string,
): Scales {
  const authored = attributes.get('position')!.data;
  const unposed = authored.every((value, i) => value === positions[i]);
  let nearest: Uint32Array | undefined;
  return mapScales(def, (scale, field) => {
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
