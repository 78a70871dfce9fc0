/** Checks a body's settings, and moves them to and from its components. */
import * as v from 'valibot';
import { BodyKind } from '../../components/enums.js';
import type { NamedField } from '../../components/registry.js';
import type { Field } from '../../components/schema.js';
import type { Settings } from '../../components/settings.js';
import type { Tables } from '../../components/storage/tables.js';
import { updateTags } from '../../components/tags.js';
import type { RestMesh } from '../../components/topology.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { BillowError } from '../errors.js';
import { cords, fabrics, solids } from '../presets.js';
import type { BodyOptions, BodySettings, ClothOptions } from '../types/body.js';
import type { Cord, Fabric, Solid } from '../types/materials.js';
import { fields, merge, oneOf, optionals, quat, refusal, vec3, velocity } from '../validate.js';
import { checksOf, defaultsOf, readFields, settingsOf, staleAfter, writeFields } from './fields.js';
import type { Checks } from './fields.js';
import { checkStable } from './stability.js';

/** Once checked, a preset's name has become its fields. */
type BodyChanges = Omit<BodyOptions & ClothOptions, 'fabric'> & {
  fabric?: Partial<Fabric>;
  solid?: Partial<Solid>;
  cord?: Partial<Cord>;
};

/** The settings of one kind of body. Those of its material are grouped under the option named `group`. */
function declare(
  kind: BodyKind,
  group: 'fabric' | 'solid' | 'cord',
  preset: Fabric | Solid | Cord,
): {
  group: typeof group;
  preset: typeof preset;
  general: NamedField[];
  material: NamedField[];
} {
  const applies = ({ only = kind }: Field): boolean => only === kind;
  const general = settingsOf('Body', 'Filter').filter(applies);
  return { group, preset, general, material: settingsOf('Material').filter(applies) };
}

const DECLARED = {
  [BodyKind.cloth]: declare(BodyKind.cloth, 'fabric', fabrics.cotton),
  [BodyKind.softBody]: declare(BodyKind.softBody, 'solid', solids.jelly),
  [BodyKind.rope]: declare(BodyKind.rope, 'cord', cords.rope),
};

function bodyChecks(kind: BodyKind): Checks<BodyChanges> {
  const { general, group, material } = DECLARED[kind];
  const presets: Record<string, object> = { fabric: fabrics, solid: solids, cord: cords }[group];
  const byName = v.pipe(
    oneOf(...Object.keys(presets)),
    v.transform((name: string) => presets[name]),
  );
  const byFields = fields(optionals(checksOf<Fabric & Solid>(material)));
  return {
    ...checksOf<BodyChanges>(general),
    [group]: v.lazy((given) => (typeof given === 'string' ? byName : byFields)),
  };
}

const cloth = bodyChecks(BodyKind.cloth);
const softBody = bodyChecks(BodyKind.softBody);
const rope = bodyChecks(BodyKind.rope);
const start = {
  position: vec3,
  rotation: quat,
  velocity,
  pins: v.unknown(),
  densityScale: v.unknown(),
  stiffnessScale: v.unknown(),
};

/** The check of `body.set`, by kind. */
export const bodyOptions = {
  [BodyKind.cloth]: fields(optionals(cloth)),
  [BodyKind.softBody]: fields(optionals(softBody)),
  [BodyKind.rope]: fields(optionals(rope)),
};
export const clothDef = fields({ ...optionals({ ...cloth, ...start }), mesh: v.unknown() });
export const softBodyDef = fields({ ...optionals({ ...softBody, ...start }), mesh: v.unknown() });
export const ropeDef = fields({ ...optionals({ ...rope, ...start }), mesh: v.unknown() });

export function defaultBodySettings({ kind }: RestMesh): BodySettings {
  const { general, group, preset } = DECLARED[kind];
  return { ...defaultsOf<BodySettings>(general), [group]: preset };
}

/** `changes` over `base`. */
export function mergeBodySettings(
  base: BodySettings,
  { fabric, solid, cord, ...changes }: BodyChanges,
): BodySettings {
  return merge(base, {
    ...changes,
    fabric: base.fabric && merge(base.fabric, fabric),
    solid: base.solid && merge(base.solid, solid),
    cord: base.cord && merge(base.cord, cord),
  });
}

/** Refuses settings that cannot work on this mesh. If their `springs` are `'force'`, they must be complete. */
export function checkBodySettings(
  settings: BodyChanges,
  mesh: RestMesh,
  scales: Float32Array,
  simulation: Settings,
  call: string,
): void {
  if (settings.pressure && !mesh.closed) {
    throw new BillowError(
      'invalid-mesh',
      `${call}: pressure needs a closed mesh, got ${settings.pressure} for one with open edges`,
    );
  }
  if (Array.isArray(settings.restScale) && mesh.kind !== BodyKind.softBody)
    throw refusal(
      call,
      'restScale',
      'one number, since only a soft body has one for each axis',
      settings.restScale,
    );
  checkStable(settings as BodySettings, mesh, scales, simulation, call);
}

/** Refuses changes to a body's settings, or new settings of the simulation. Only force springs depend on those that stay. */
export function checkBodyChanges(
  { tables }: State,
  { slot, topology }: BodyState,
  changes: BodyChanges,
  simulation: Settings,
  call: string,
): void {
  const settings =
    tables.Body.forceSprings[slot] || changes.springs
      ? mergeBodySettings(readBodySettings(tables, slot), changes)
      : changes;
  checkBodySettings(settings, topology.mesh, topology.placement.scales, simulation, call);
}

/** The `Stale` level that these changes bring a body to. */
export function staleAfterChanges({ kind }: RestMesh, changes: BodyChanges): number {
  const { general, group, material } = DECLARED[kind];
  return Math.max(staleAfter(general, changes), staleAfter(material, changes[group] ?? {}));
}

/** A setting that is not given keeps its value. */
export function writeBodySettings({ tables, entities }: State, body: BodyState, settings: BodyChanges): void {
  const { kind } = body.topology.mesh;
  const { general, group, material } = DECLARED[kind];
  tables.Body.kind[body.slot] = kind;
  writeFields(tables, body.slot, general, settings);
  writeFields(tables, body.slot, material, settings[group] ?? {});
  updateTags(entities, tables, body);
}

export function readBodySettings(tables: Tables, slot: number): BodySettings {
  const { general, group, material } = DECLARED[tables.Body.kind[slot] as BodyKind];
  return { ...readFields<BodySettings>(tables, slot, general), [group]: readFields(tables, slot, material) };
}
