/** Takes the anchors and colliders that stand still out of every loop of the tick, until something changes them. */
import { sameRow } from '../../components/storage/tables.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import { ACTIVE_ANCHORS } from '../runtime/queries.js';
import type { ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/**
 * An anchor is deactivated only if another tick would leave its rows as they are, so the tag cannot change a result.
 */
export function deactivateAnchors({ entities, tables, broadPhase }: State): void {
  const { Anchor, Transform } = tables;
  const anchors = entities.query(ACTIVE_ANCHORS);
  // Backwards, since the list is live.
  for (let i = anchors.length - 1; i >= 0; i--) {
    const anchor = anchors[i];
    const { slot } = anchor;
    if (
      isDynamic(anchor) ||
      Anchor.moving[slot] ||
      (anchor as ColliderState).deformation?.moved ||
      !sameRow(Transform.position, Anchor.previousPosition, slot, 3) ||
      !sameRow(Transform.rotation, Anchor.previousRotation, slot, 4)
    )
      continue;
    entities.setTag(anchor, Has.Active, false);
    if (!has(anchor, Has.Collider)) continue;
    const collider = anchor as ColliderState;
    broadPhase.statics.set(collider, collider.box);
    broadPhase.sorted.length = 0;
  }
}
