/** Finds the bodies that the removal of anchors or colliders affects: those pinned or skinned to one, or touching one. */
import type { EntityRecord } from '../../components/entity.js';
import { REPORT_WIDTH } from '../../components/enums.js';
import { BODIES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Call it when a body may have gained a pin, a skin or a contact. */
export function forgetDependents({ dependents }: State): void {
  dependents.searches = 0;
  dependents.bySerial = undefined;
}

function listDependents({ entities, heap }: State): Map<number, Set<BodyState>> {
  const bySerial = new Map<number, Set<BodyState>>();
  for (const body of entities.query(BODIES)) {
    const add = (serial: number): unknown =>
      bySerial.set(serial, (bySerial.get(serial) ?? new Set()).add(body));
    const { attachedPins, skinAnchor } = body.topology;
    const { reports, reportCount } = body.record.contact;
    if (skinAnchor) add(skinAnchor.serial);
    for (const { anchor } of attachedPins.values()) add(anchor.serial);
    for (let i = 0; i < reportCount; i++) add(heap.f64[(reports >>> 3) + REPORT_WIDTH * i]);
  }
  return bySerial;
}

/** It may list other bodies too. A first search lists them all, since an index pays only from the second on. */
export function dependentsOf(state: State, anchors: readonly EntityRecord[]): BodyState[] {
  const { dependents, entities } = state;
  if (anchors.length === 0) return [];
  if (dependents.searches++ === 0) return [...entities.query(BODIES)];
  const bySerial = (dependents.bySerial ??= listDependents(state));
  return anchors
    .flatMap(({ serial }) => [...(bySerial.get(serial) ?? [])])
    .filter((body) => entities.bySerial.get(body.serial) === body);
}
