/** The ends of a rope whose length has been set. */
import { BodyKind } from '../../components/enums.js';
import { REEL_WIDTH } from '../../components/winch.js';
import { knotAt, segmentLength } from '../../systems/bodies/winding.js';
import { MAX_ROPE_LENGTH } from '../../kernels/tolerances/prepare.js';
import { requireValid } from './container.js';
import { records } from './records.js';
import type { BodyPart } from './saved.js';

const ENDS = records('winding', { segment: 1, distance: 1, reel: REEL_WIDTH });

export const WINDING: BodyPart = {
  store: (lists, _, body) => ENDS.store(lists, body.topology.winding),
  read(lists, _, { mesh }) {
    if (!lists.has('winding')) return (body) => void (body.topology.winding = undefined);
    requireValid(
      mesh.kind === BodyKind.rope && !lists.has('skin.anchor'),
      'winding is on a body that has no winch',
    );
    const [first, last] = ENDS.read(lists, 2).map(({ segment, distance, reel }) => {
      const lengths = [...reel, distance - knotAt(mesh, segment | 0)];
      requireValid(
        segment === (segment | 0) &&
          lengths.every((length) => Math.abs(length) <= 2 * MAX_ROPE_LENGTH + segmentLength(mesh, segment)),
        'winding has an end that is not on the rope',
      );
      return { segment, distance, reel: new Float64Array(reel) };
    });
    return (body) => void (body.topology.winding = [first, last]);
  },
};
