/** What a rope has when it stands for bones. */
import { BodyKind } from '../../components/enums.js';
import { LARGEST } from '../../components/schema.js';
import { StrandJointRecordOffsets } from '../../kernels/generated/records.js';
import { JOINT_FLOATS, setStrands } from '../../systems/bodies/strands.js';
import { requireValid } from './container.js';
import { checkRange, doublesOf, listOf } from './lists.js';
import type { BodyPart } from './saved.js';

export const STRANDS: BodyPart = {
  store(lists, _, { topology: { strands } }) {
    if (!strands) return;
    lists
      .set('strands.joints', strands.joints)
      .set('strands.radii', strands.radii)
      .set('strands.sides', strands.sides);
    lists.set('strands.normals', strands.normals);
    lists.set('strands.serials', Float64Array.of(strands.character, ...strands.colliders));
  },
  read(lists, { state }, { mesh, count }) {
    if (!lists.has('strands.joints')) return (body) => setStrands(state, body, undefined);
    const joints = listOf(
      lists,
      'strands.joints',
      Float32Array,
      JOINT_FLOATS * mesh.vertexOfParticle.length,
    ).slice();
    checkRange(joints, 'strands.joints', -LARGEST, LARGEST);
    const serials = listOf(lists, 'strands.serials', Float64Array);
    const [character] = doublesOf(lists, 'strands.serials', Math.max(1, serials.length), Number.MAX_VALUE);
    const radii = listOf(
      lists,
      'strands.radii',
      Float32Array,
      mesh.cells.length * (serials.length - 1),
    ).slice();
    checkRange(radii, 'strands.radii', -Infinity, 100);
    const sides = listOf(lists, 'strands.sides', Float32Array, serials.length - 1).slice();
    checkRange(sides, 'strands.sides', -1, 1);
    const normals = listOf(lists, 'strands.normals', Float32Array).slice();
    checkRange(normals, 'strands.normals', -1, 1);
    const { parent, guide } = StrandJointRecordOffsets.f32;
    const isEarlier = (value: number, at: number): boolean =>
      ![parent, guide].includes(4 * (at % JOINT_FLOATS)) || value < Math.floor(at / JOINT_FLOATS);
    requireValid(
      mesh.kind === BodyKind.rope &&
        !lists.has('winding') &&
        JOINT_FLOATS * count >= joints.length &&
        normals.length <= 2 * radii.length &&
        normals.length % (4 * sides.length || 1) === 0 &&
        joints.every(isEarlier),
      'strands do not fit their body',
    );
    const colliders = serials.slice(1);
    return (body) => setStrands(state, body, { joints, character, colliders, radii, sides, normals });
  },
};
