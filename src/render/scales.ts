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

/** Restates values for `nodes`, the vertices that a simulation mesh has of its own, in the render mesh's space. */
export interface Resampler {
  readonly nodes: ArrayLike<number>;
  /** For each node, the nearest vertex of the render mesh. */
  nearest(): Uint32Array;
  /** A function of position alone is called at each node. Otherwise each takes the value of its nearest vertex. */
  read(values: PerVertex | undefined, call: string, field: string): Float32Array | undefined;
}

export function resampler(
  { meshData: { attributes, positions } }: Canvas,
  nodes: ArrayLike<number>,
): Resampler {
  const authored = attributes.get('position')!.data;
  const unposed = authored.every((value, i) => value === positions[i]);
  let found: Uint32Array | undefined;
  const nearest = (): Uint32Array =>
    (found ??= sequence(nodes.length / 3).map((node) => {
      let [best, least] = [0, Infinity];
      for (let vertex = 0; vertex < positions.length / 3; vertex++) {
        const squared = squaredDistance(positions, vertex, nodes, node);
        if (squared < least) [best, least] = [vertex, squared];
      }
      return best;
    }));
  return {
    nodes,
    nearest,
    read(given, call, field) {
      const isLocal = typeof given === 'function' && given.length < 2 && unposed;
      if (given === undefined || typeof given === 'number' || isLocal) return read(given, nodes, call, field);
      const values = read(given, authored, call, field)!;
      return Float32Array.from(nearest(), (vertex) => values[vertex]);
    },
  };
}

/** For a simulation mesh with vertices of its own. */
export function resampledScales(
  def: PaintedBodyFields,
  rest: Canvas,
  nodes: ArrayLike<number>,
  call: string,
): Scales {
  const { read: resample } = resampler(rest, nodes);
  return mapScales(def, rest, call, (scale, field) =>
    typeof scale === 'number' ? scale : resample(scale, call, field),
  );
}
