/** Turns a selection into particles. */
import type { RestMesh } from '../../components/topology.js';
import { BillowError } from '../errors.js';
import type { Selection } from '../types/body.js';
import { checkIndices, fields, isList, list, parse, refusal } from '../validate.js';

const byParticle = fields({ particles: list });

function chosenVertices(
  selection: Selection & object,
  { vertices }: RestMesh,
  call: string,
  field: string,
): number[] {
  const count = vertices.length / 3;
  if (typeof selection !== 'function') {
    checkIndices(selection as ArrayLike<number>, count, call, field);
    return Array.from(selection as ArrayLike<number>);
  }
  const chosen: number[] = [];
  for (let i = 0; i < count; i++) {
    if (selection({ x: vertices[3 * i], y: vertices[3 * i + 1], z: vertices[3 * i + 2] }, i)) chosen.push(i);
  }
  if (chosen.length > 0) return chosen;
  throw new BillowError(
    'invalid-value',
    `${call}: ${field} is a predicate that matches none of the mesh's ${count} vertices`,
  );
}

/** `sources` has, for each of the current particles, the one of the rest mesh that it was torn from. */
export function select(
  selection: unknown,
  mesh: RestMesh,
  sources: ArrayLike<number>,
  call: string,
  field: string,
): Uint32Array {
  if (typeof selection === 'function' || isList(selection)) {
    const wanted = new Uint8Array(mesh.vertexOfParticle.length);
    for (const vertex of chosenVertices(selection as Selection, mesh, call, field))
      wanted[mesh.particleOfVertex[vertex]] = 1;
    const particles: number[] = [];
    for (let particle = 0; particle < sources.length; particle++)
      if (wanted[sources[particle]]) particles.push(particle);
    return new Uint32Array(particles);
  }
  if (typeof selection !== 'object' || selection === null) {
    throw refusal(call, field, 'a list of vertices, { particles } or a predicate', selection);
  }
  const { particles } = parse(byParticle, selection, call, field);
  checkIndices(particles, sources.length, call, `${field}.particles`);
  return new Uint32Array(particles);
}
