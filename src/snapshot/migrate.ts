/** Brings the names, settings and tables of an older snapshot up to the current version. */
import { BodyKind } from '../../components/enums.js';
import { SETTINGS } from '../../components/settings.js';
import type { Tables } from '../../components/storage/tables.js';
import { fabrics, solids } from '../presets.js';
import type { Lists } from './container.js';

/** How the names of some lists began up to version 2, and how they do now. */
const RENAMED: Record<string, string> = {
  things: 'entities',
  today: 'structure',
  riders: 'pins',
  'Particle.addedInertia': 'Particle.addedMass',
};
const OLD_NAME = new RegExp(`^(${Object.keys(RENAMED).join('|')})`);

export const currentName = (name: string): string => name.replace(OLD_NAME, (old) => RENAMED[old] ?? old);

/** Adds the defaults of the settings that came with version 2. */
export function migrateSettings(lists: Lists): void {
  for (const name of ['maxSubsteps', 'maxTicks', 'timeScale'] as const)
    if (!lists.has(`settings.${name}`))
      lists.set(`settings.${name}`, Float64Array.of(SETTINGS[name].default));
}

/** An absent field reads as zeros. This fills in those for which zero is not the default. */
export function migrate(lists: Lists, tables: Tables): Tables {
  const { Body, Material } = tables;
  // Since version 2.
  if (!lists.has('Material.internalDamping')) {
    const damping = fabrics.cotton.internalDamping as number;
    Material.internalDamping.set(Body.kind.map((kind) => (kind === BodyKind.cloth ? damping : 0)));
  }
  if (!lists.has('Body.gravityScale')) Body.gravityScale.fill(1);
  if (!lists.has('Body.blend')) Body.blend.fill(1);
  // Since version 3.
  if (!lists.has('Body.restScale')) Body.restScale.fill(1);
  Body.easedScale.set(Body.easedScale.map((scale, i) => (scale >= 0.1 ? scale : Body.restScale[i])));
  for (const name of ['yieldStrain', 'creep'] as const) {
    if (!lists.has(`Material.${name}`))
      Material[name].set(Body.kind.map((kind) => (kind === BodyKind.softBody ? solids.jelly[name]! : 0)));
  }
  return tables;
}
