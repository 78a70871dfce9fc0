/** A body that is faded out lies on its skin, which is then posed only when something asks where the body is. */
import { has, Has } from '../../../components/tags.js';
import { isTorn } from '../../../components/topology.js';
import { catchUp, deferredPoses, type DeferredPose } from '../../../systems/prepare/kinematics/faded.js';
import { findLoosePieces } from '../../../systems/prepare/kinematics/loose.js';
import type { Body } from '../../types/body.js';
import type { Anchor } from '../../types/collider.js';
import { Lookup } from '../lookup.js';
import { override } from '../override.js';

/** Whether it is faded out, and no part of it has left its skin: a piece that has come off, or a pin on another anchor. */
export function isOnSkin({ state, entity: found }: Lookup): boolean {
  const { topology, record } = found;
  if (!has(found, Has.Faded) || !topology.skinAnchor || topology.attachedPins.size > 0) return false;
  if (!isTorn(topology)) return true;
  findLoosePieces(state, found);
  return !state.heap.u8.subarray(record.skin.loose, record.skin.loose + topology.particleCount).includes(1);
}

/**
 * @param anchor The skin's.
 * @param pose Poses the skin as its bones stand now.
 * @returns What to call in each frame. It returns true if the skin need not be posed.
 */
export function skinDeferrer(body: Body, anchor: Anchor, pose: () => void): () => boolean {
  const deferred: DeferredPose = { pose, isCurrent: false };
  const lookup = new Lookup(body);
  const remove = anchor.remove.bind(anchor);
  // A body that loses its wearer falls from where he was. His bones may be disposed already, so the skin keeps its last pose.
  override(anchor, 'remove', () => {
    if (anchor.alive && body.alive && deferredPoses.has(lookup.entity)) {
      deferredPoses.set(lookup.entity, { pose() {}, isCurrent: false });
      catchUp(lookup.state, lookup.entity);
    }
    remove();
  });
  return () => {
    const { state, entity: found } = lookup;
    // What hangs from it or lies on it follows its particles, and a game's systems may read them.
    const isRead =
      state.elements.exposed || found.topology.rests || state.joints.byTarget.get(found.serial)?.size;
    deferred.isCurrent = false;
    if (!isRead && isOnSkin(lookup)) return Boolean(deferredPoses.set(found, deferred));
    catchUp(state, found);
    deferredPoses.delete(found);
    return false;
  };
}
