/** Stores and checks the ends of a rope whose length has been set. */
import { BodyKind } from '../../components/enums.js';
import type { RestMesh } from '../../components/topology.js';
import { REEL_WIDTH, SIDES } from '../../components/winch.js';
import type { Winding } from '../../components/winch.js';
import { knotAt, segmentLength } from '../../systems/bodies/winding.js';
import { MAX_ROPE_LENGTH } from '../../kernels/tolerances/prepare.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { doublesOf } from './lists.js';

/** An end's segment, its distance and its reel. */
const WIDTH = 2 + REEL_WIDTH;

export function storeWinding(lists: Lists, winding: Winding | undefined): void {
  const numbers = winding?.flatMap(({ segment, distance, reel }) => [segment, distance, ...reel]);
  if (numbers) lists.set('winding', new Float64Array(numbers));
}

export function readWinding(lists: Lists, mesh: RestMesh): Winding | undefined {
  if (!lists.has('winding')) return undefined;
  requireValid(
    mesh.kind === BodyKind.rope && !lists.has('skin.anchor'),
    'winding is on a body that has no winch',
  );
  const numbers = doublesOf(lists, 'winding', 2 * WIDTH);
  const [first, last] = SIDES.map((side) => {
    const [segment, distance, ...reel] = numbers.subarray(side * WIDTH, (side + 1) * WIDTH);
    const lengths = [...reel, distance - knotAt(mesh, segment | 0)];
    requireValid(
      segment === (segment | 0) &&
        lengths.every((length) => Math.abs(length) <= 2 * MAX_ROPE_LENGTH + segmentLength(mesh, segment)),
      'winding has an end that is not on the rope',
    );
    return { segment, distance, reel: new Float64Array(reel) };
  });
  return [first, last];
}
