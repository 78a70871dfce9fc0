/**
 * Recognizes a snapshot that this program took and has not changed, as in a rollback. Its longest lists hold what the solver
 * left, so a restore need not check their every number, nor compare the meshes of the bodies that it was taken from.
 */
import type { EntityRecord } from '../../components/entity.js';
import { statedChecksum } from './container.js';

const taken = new WeakMap<Uint8Array, { checksum: number; entities: WeakSet<EntityRecord> }>();

export function remember(snapshot: Uint8Array, entities: readonly EntityRecord[]): void {
  taken.set(snapshot, { checksum: statedChecksum(snapshot), entities: new WeakSet(entities) });
}

/** The entities that were remembered with these bytes, which must have been found to match their checksum. */
export function takenFrom(snapshot: Uint8Array): WeakSet<EntityRecord> | undefined {
  const known = taken.get(snapshot);
  return known?.checksum === statedChecksum(snapshot) ? known.entities : undefined;
}
