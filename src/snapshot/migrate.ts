/** Brings the tables of an older snapshot up to the current version. */
import { BodyKind } from '../../components/enums.js';
import type { Tables } from '../../components/storage/tables.js';
import { fabrics } from '../presets.js';
import type { Lists } from './container.js';

/** An absent field reads as zeros. This fills in those for which zero is not the default. */
export function migrate(lists: Lists, tables: Tables): Tables {
  const { Body, Material } = tables;
  // Since version 2.
  if (!lists.has('Material.internalDamping')) {
    const damping = fabrics.cotton.internalDamping as number;
    Material.internalDamping.set(Body.kind.map((kind) => (kind === BodyKind.cloth ? damping : 0)));
  }
  return tables;
}
