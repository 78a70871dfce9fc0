/** Reads a collider's shape and settings, and moves them to and from its components. */
import * as v from 'valibot';
import type { ColliderGeometry } from '../../components/collider.js';
import { Shape } from '../../components/enums.js';
import { cross, dot, minus } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { memberNames } from '../../components/schema.js';
import { columnOf } from '../../components/storage/tables.js';
import type { Tables } from '../../components/storage/tables.js';
import { updateTags } from '../../components/tags.js';
import { setBounds, setDeformation } from '../../systems/collide/deformation.js';
import { writePastContacts } from '../../systems/collide/past-contacts.js';
import type { ColliderState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { BillowError } from '../errors.js';
import { checkSurfaceMesh } from '../geometry/check-mesh.js';
import type { ColliderOptions } from '../types/collider.js';
import {
  describe,
  fields,
  list,
  merge,
  optionals,
  parse,
  quat,
  refusal,
  vec3,
  velocity,
} from '../validate.js';
import { checksOf, defaultsOf, readFields, settingsOf, writeFields } from './fields.js';
import { heightfieldBox, heightfieldSize, readHeights } from './heightfield.js';

type ShapeName = keyof typeof Shape;
/** The dimensions that each shape has. */
export const DIMENSIONS = {
  sphere: ['radius'],
  plane: ['normal'],
  cylinder: ['radius', 'height'],
  capsule: ['radius', 'topRadius', 'height'],
  box: ['size'],
  tetrahedron: ['vertices'],
  mesh: ['mesh'],
  heightfield: ['heights', 'points', 'size'],
} as const satisfies Record<ShapeName, readonly string[]>;

const pose = { position: vec3, rotation: quat };
export const anchorDef = fields(optionals(pose));

/** The settings that `Collider` and `Filter` declare, once checked. */
interface DeclaredSettings extends Pick<
  ColliderOptions,
  'friction' | 'restitution' | 'layer' | 'mask' | 'mass' | 'gravityScale'
> {
  shape: ShapeName;
  radius: number;
  topRadius: number;
  height: number;
  normal: Triple;
  size: number[];
  points: [number, number];
  vertices: Triple[];
}

const DECLARED = settingsOf('Collider', 'Filter');
/** In the order in which they are checked. */
const DIMENSION_NAMES = [
  'radius',
  'topRadius',
  'height',
  'normal',
  'size',
  'vertices',
  'mesh',
  'heights',
  'points',
] as const;

const isOneOf = (names: readonly string[], name: string): boolean => names.includes(name);

/** The declared settings of each shape, by its number: all but the dimensions of other shapes. */
const DECLARED_BY_SHAPE = memberNames(Shape).map((shape) =>
  DECLARED.filter(({ name }) => !isOneOf(DIMENSION_NAMES, name) || isOneOf(DIMENSIONS[shape], name)),
);

const checks = {
  ...pose,
  ...checksOf<DeclaredSettings>(DECLARED),
  mesh: v.unknown(),
  heights: list,
  velocity,
  angularVelocity: velocity,
};
const colliderFields = fields(optionals(checks));
const heightfieldFields = fields(optionals({ ...checks, size: heightfieldSize }));

export type ColliderSettings = Omit<v.InferOutput<typeof colliderFields>, keyof ColliderGeometry> &
  ColliderGeometry;

const DEFAULTS: Readonly<ColliderSettings> = defaultsOf(DECLARED);

function checkSolid([a, ...others]: Triple[], call: string): void {
  const [b, c, d] = others.map((point) => minus(point, a));
  const volume = dot(b, cross(c, d));
  const size = Math.max(...[...b, ...c, ...d].map(Math.abs));
  if (size >= 1e-6 && Math.abs(volume) > 1e-6 * size * size * size) return;
  throw new BillowError(
    'invalid-value',
    `${call}: vertices must enclose a volume, got ${[a, ...others].map(describe).join(', ')}`,
  );
}

const widestRadius = ({ radius = 0, topRadius = 0 }: ColliderSettings): number => Math.max(radius, topRadius);

/** The input over `base` and the defaults. Pose and velocities are in the result only where the input gave them. */
export function mergeColliderSettings(
  base: ColliderSettings,
  input: unknown,
  call: string,
): ColliderSettings {
  const isHeightfield = ((input as ColliderSettings | undefined)?.shape ?? base.shape) === 'heightfield';
  const parsed = parse(isHeightfield ? heightfieldFields : colliderFields, input, call);
  const { mesh, heights, ...changes } = parsed;
  const shape = changes.shape ?? base.shape;
  if (!shape) throw new BillowError('invalid-value', `${call}: shape is required`);
  const settings: ColliderSettings = merge({ ...DEFAULTS, ...base }, changes);
  // A box's size is not a height field's.
  if (shape !== base.shape) settings.size = changes.size;
  for (const name of DIMENSION_NAMES) {
    const given = parsed[name];
    if (!isOneOf(DIMENSIONS[shape], name)) {
      if (given !== undefined)
        throw new BillowError('unknown-field', `${call}: ${name} is not a field of a ${shape}`);
      delete settings[name];
    } else if (given === undefined && settings[name] === undefined && name !== 'topRadius') {
      throw new BillowError('invalid-value', `${call}: ${name} is required for a ${shape}`);
    }
  }
  if (mesh !== undefined) {
    const { positions, indices } = checkSurfaceMesh(mesh, call, 'mesh');
    settings.mesh = { positions: new Float64Array(positions), indices: new Uint32Array(indices) };
  }
  const { height = 0, vertices, points, mass } = settings;
  const radius = widestRadius(settings);
  if (points) settings.heights = readHeights(heights, settings.heights, points, call);
  if (vertices) checkSolid(vertices, call);
  if (shape === 'capsule' && height < 2 * radius * (1 - 1e-6))
    throw refusal(call, 'height', `at least the capsule's diameter of ${2 * radius}`, height);
  if ((shape === 'plane' || isHeightfield) && mass) throw refusal(call, 'mass', `0 for a ${shape}`, mass);
  for (const name of ['velocity', 'angularVelocity'] as const) {
    if (!mass && changes[name]?.some((part) => part !== 0))
      throw refusal(call, name, 'zero unless it has a mass (moveTo moves it)', changes[name]);
  }
  return settings;
}

function extremes(settings: ColliderSettings): ArrayLike<number> {
  const radius = widestRadius(settings);
  const { height = 2 * radius, size, vertices, mesh, heights } = settings;
  if (heights && size) return heightfieldBox(heights, size);
  const half = size?.map((side) => side / 2) ?? [radius, height / 2, radius];
  return mesh?.positions ?? vertices?.flat() ?? [...half, ...half.map((part) => -part)];
}

export function writeColliderSettings(
  state: State,
  collider: ColliderState,
  settings: ColliderSettings,
): void {
  const { tables, entities, restoreRegistry } = state;
  const { Anchor } = tables;
  const { slot } = collider;
  // The forces that held it up would throw a lighter one.
  if (settings.mass !== tables.Collider.mass[slot]) {
    tables.Collider.rollingTorque.fill(0, 3 * slot, 3 * slot + 3);
    writePastContacts(state, collider, undefined);
  }
  // The dimensions that this shape lacks are stored as zeros.
  for (const field of DECLARED) columnOf(tables, field).fill(0, field.width * slot, field.width * (slot + 1));
  writeFields(tables, slot, DECLARED, settings);
  updateTags(entities, tables, collider);
  for (const name of ['velocity', 'angularVelocity'] as const)
    Anchor[name].set(settings[name] ?? [], 3 * slot);

  const replaced = settings.mesh !== collider.mesh || settings.heights !== collider.heights;
  if (replaced) setDeformation(state, collider, undefined);
  if (replaced || !settings.mesh) setBounds(state, collider, extremes(settings));
  if (replaced) restoreRegistry.geometries.retire(collider);
  collider.mesh = settings.mesh;
  collider.heights = settings.heights;
  collider.revision++;
}

/** The shape and settings, without the pose and velocities. The geometry is not copied. */
export function readColliderSettings(
  tables: Tables,
  slot: number,
  { mesh, heights }: ColliderGeometry,
): ColliderSettings {
  const shape = tables.Collider.shape[slot];
  const settings = readFields<ColliderSettings>(tables, slot, DECLARED_BY_SHAPE[shape]);
  if (!settings.topRadius) delete settings.topRadius;
  if (settings.restitution === undefined) delete settings.restitution;
  if (shape === Shape.mesh) settings.mesh = mesh;
  if (shape === Shape.heightfield) Object.assign(settings, { heights, size: settings.size?.slice(0, 2) });
  return settings;
}
