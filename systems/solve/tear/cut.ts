/** Severs tearable bodies where a triangle crosses them. */
import { AXES, cross, dot, minus, times } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { has, Has } from '../../../components/tags.js';
import { BladeRecord } from '../../../kernels/generated/records.js';
import { refresh } from '../../prepare/cook.js';
import { TEARABLE_BODIES } from '../../runtime/queries.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { crackBody } from './crack.js';
import { cutRope } from './rope.js';

/** Writes the blade in a body's frame. `normal` is (b − a) × (c − a). */
function writeBlade(blade: BladeRecord, { record }: BodyState, corners: Triple[], normal: Triple): void {
  const origin: Triple = [record.particles.originX, record.particles.originY, record.particles.originZ];
  const squared = dot(normal, normal);
  const unit = times(normal, 1 / Math.sqrt(squared));
  blade.setNormal(...unit);
  blade.height = dot(minus(origin, corners[0]), unit);
  const gradients = AXES.map((k) =>
    times(cross(normal, minus(corners[(k + 2) % 3], corners[(k + 1) % 3])), 1 / squared),
  );
  blade.setTowardsA(...gradients[0]);
  blade.setTowardsB(...gradients[1]);
  blade.setTowardsC(...gradients[2]);
  blade.setWeights(...(AXES.map((k) => dot(minus(origin, corners[(k + 1) % 3]), gradients[k])) as Triple));
}

/** A triangle with no area, as from a pointer that has not moved, cuts nothing. */
export function cut(state: State, a: Triple, b: Triple, c: Triple): void {
  const [ab, ac] = [minus(b, a), minus(c, a)];
  const normal = cross(ab, ac);
  if (!(dot(normal, normal) > 1e-24 * dot(ab, ab) * dot(ac, ac))) return;
  const { heap, kernels } = state;
  const blade = new BladeRecord(heap, heap.allocate(BladeRecord.BYTES));
  for (const body of state.entities.query(TEARABLE_BODIES)) {
    refresh(state, body);
    if (has(body, Has.Rope)) {
      cutRope(state, body, [a, b, c], normal);
      continue;
    }
    writeBlade(blade, body, [a, b, c], normal);
    crackBody(state, body, (source, room) =>
      kernels.cutBody(body.record.address, blade.address, source, room),
    );
  }
  heap.free(blade.address);
}
