/** Reads a collider's settings each frame, without copying its mesh or heights each time. */
import type { Collider, ColliderDef } from '../types/collider.js';
import { override } from './override.js';

/** Returns a reader whose result, for a mesh or height field, is the same object until the game changes the shape. */
export function watchSettings(collider: Collider): () => ColliderDef {
  let kept: ColliderDef | undefined;
  const set = collider.set.bind(collider);
  override(collider, 'set', (def) => {
    set(def);
    if (['shape', 'mesh', 'heights', 'points', 'size'].some((field) => field in def)) kept = undefined;
    else if (kept && def.mass !== undefined) kept.mass = def.mass;
  });
  const moveVerticesTo = collider.moveVerticesTo.bind(collider);
  override(collider, 'moveVerticesTo', (positions) => {
    moveVerticesTo(positions);
    kept = undefined;
  });
  return () => (kept?.shape === 'mesh' || kept?.shape === 'heightfield' ? kept : (kept = collider.settings));
}
