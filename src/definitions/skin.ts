/** Reads a skin's limits and poses, and writes them to the body. */
import * as v from 'valibot';
import type { EntityRecord } from '../../components/entity.js';
import { rotate } from '../../components/math/quaternion.js';
import type { Triple } from '../../components/math/vector.js';
import { LARGEST } from '../../components/schema.js';
import type { RestMesh } from '../../components/topology.js';
import { SKIN_FLOATS, SkinField } from '../../kernels/skin-layout.js';
import { pinParticles, unpinParticles } from '../../systems/bodies/pins.js';
import { wake } from '../../systems/bodies/stale.js';
import { exactParticles, setSkinAnchor, skinRows } from '../../systems/prepare/kinematics/skin.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import type { PerVertex } from '../types/body.js';
import { checkNumbers, fields, isList, optionals, refusal } from '../validate.js';

export const skinDef = fields(
  optionals({ anchor: v.unknown(), maxDistance: v.unknown(), backstop: v.unknown() }),
);

/** A limit for each untorn particle: the least of its welded vertices'. */
export function readLimit(
  given: unknown,
  mesh: Pick<RestMesh, 'particleOfVertex' | 'vertexOfParticle'> & { vertices: ArrayLike<number> },
  call: string,
  field: string,
): Float32Array | undefined {
  if (given === undefined) return undefined;
  const { vertices, particleOfVertex } = mesh;
  const limit = given as PerVertex;
  if (isList(limit) && limit.length !== particleOfVertex.length)
    throw refusal(call, field, `${particleOfVertex.length} numbers, one a vertex`, limit);
  const limits = new Float32Array(mesh.vertexOfParticle.length).fill(LARGEST);
  particleOfVertex.forEach((particle, i) => {
    const read =
      typeof limit === 'function'
        ? limit({ x: vertices[3 * i], y: vertices[3 * i + 1], z: vertices[3 * i + 2] }, i)
        : isList(limit)
          ? limit[i]
          : limit;
    // JSON writes Infinity as null.
    const value = read === null && typeof limit !== 'function' ? Infinity : read;
    if (typeof value !== 'number' || !(value >= (typeof limit === 'function' ? -Infinity : 0)))
      throw refusal(call, value === limit ? field : `${field}[${i}]`, 'a number from 0 to Infinity', value);
    limits[particle] = Math.min(limits[particle], Math.max(0, value));
  });
  return limits;
}

/** On a new anchor, the skin starts where the particles are, with no limits and no normals. */
export function writeSkin(
  state: State,
  body: BodyState,
  anchor: EntityRecord,
  maxDistances: Float32Array | undefined,
  backstops: Float32Array | undefined,
): void {
  const { skinAnchor, firstParticle } = body.topology;
  if (skinAnchor) unpinParticles(state, body, exactParticles(state, body));
  const rows = skinRows(state, body);
  const { position, rotation } = state.tables.Transform;
  for (let p = 0, row = 0; row < rows.length; p++, row += SKIN_FLOATS) {
    if (anchor !== skinAnchor) {
      const place = [0, 1, 2].map(
        (k) =>
          position[3 * body.slot + k] -
          position[3 * anchor.slot + k] +
          state.elements.Particle.position[4 * (firstParticle + p) + k],
      ) as Triple;
      rotate(place, rotation, 4 * anchor.slot, ...place, -1);
      rows.fill(0, row + SkinField.previous, row + SKIN_FLOATS);
      for (const field of [SkinField.previous, SkinField.point, SkinField.target])
        rows.set(place, row + field);
      if (!skinAnchor) rows[row + SkinField.maxDistance] = rows[row + SkinField.backstop] = LARGEST;
    }
    if (maxDistances) rows[row + SkinField.maxDistance] = maxDistances[p];
    if (backstops) rows[row + SkinField.backstop] = backstops[p];
  }
  setSkinAnchor(state, body, anchor);
  pinParticles(state, body, exactParticles(state, body), undefined);
}

export function checkPerVertex(
  xyz: unknown,
  { vertices }: { vertices: ArrayLike<number> },
  call: string,
  field: string,
): void {
  if (!isList(xyz) || xyz.length !== vertices.length)
    throw refusal(call, field, `${vertices.length} numbers, three a vertex`, xyz);
  checkNumbers(xyz, call, field);
}

/** Writes a vector a vertex to one field of the skin. Only a change wakes the body. */
export function writeTargets(state: State, body: BodyState, field: number, xyz: Float32Array): void {
  const rows = skinRows(state, body);
  const { vertexOfParticle } = body.topology.mesh;
  const stride = SKIN_FLOATS;
  let change = 0;
  for (let p = 0, at = field; p < vertexOfParticle.length; p++, at += stride) {
    const from = 3 * vertexOfParticle[p];
    const x = xyz[from];
    const y = xyz[from + 1];
    const z = xyz[from + 2];
    change += Math.abs(rows[at] - x) + Math.abs(rows[at + 1] - y) + Math.abs(rows[at + 2] - z);
    rows[at] = x;
    rows[at + 1] = y;
    rows[at + 2] = z;
  }
  if (change > 0) wake(state, body);
}
