/** Reads a body's density and stiffness by vertex. */
import { MAX_SCALE, MIN_SCALE } from '../../components/topology.js';
import type { RestMesh } from '../../components/topology.js';
import { refusal } from '../validate.js';
import { readLimit } from './skin.js';

/** As `Placement.scales`. A value under the least counts as the least, since a function may fade to 0. */
export function readScales(
  given: { densityScale: unknown; stiffnessScale: unknown },
  mesh: RestMesh,
  call: string,
): Float32Array {
  const lists = Object.entries(given).map(([field, scale]) => {
    const values = readLimit(scale, mesh, call, field);
    const bad = values?.findIndex((value) => value > MAX_SCALE) ?? -1;
    if (bad < 0) return values;
    throw refusal(call, field, `at most ${MAX_SCALE} at vertex ${mesh.vertexOfParticle[bad]}`, scale);
  });
  const count = lists.some(Boolean) ? mesh.vertexOfParticle.length : 0;
  return new Float32Array(2 * count).map((_, i) => Math.max(MIN_SCALE, lists[i % 2]?.[i >> 1] ?? 1));
}
