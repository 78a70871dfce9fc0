/** Reads a collider's shape and settings, and moves them to and from its components. */
import * as v from 'valibot';
import { Shape } from '../../components/enums.js';
import type { ColliderMesh } from '../../components/things.js';
import type { ColliderState, State } from '../../systems/state.js';
import { BillowError } from '../errors.js';
import { checkSurfaceMesh } from '../geometry/check-mesh.js';
import type { ColliderDef } from '../types/collider.js';
import {
  bits,
  describe,
  direction,
  fields,
  length,
  merge,
  number,
  oneOf,
  optionals,
  parse,
  quat,
  refusal,
  such,
  vec3,
  vector,
  velocity,
} from '../validate.js';
import type { Triple } from '../validate.js';

type ShapeName = keyof typeof Shape;
const SHAPES = Object.values(Shape).filter((name) => typeof name === 'string') as ShapeName[];
/** The fields that each shape has. */
export const DIMENSIONS = {
  sphere: ['radius'],
  plane: ['normal'],
  cylinder: ['radius', 'height'],
  capsule: ['radius', 'height'],
  box: ['size'],
  tetrahedron: ['vertices'],
  mesh: ['mesh'],
} as const;

const pose = { position: vec3, rotation: quat };
export const anchorDef = fields(optionals(pose));

const fourPoints = v.pipe(
  such<Triple[]>('four points', (value) => Array.isArray(value) && value.length === 4),
  v.array(vector(-1e6, 1e6) as v.GenericSchema<Triple>),
);
const dimensions = {
  radius: length,
  height: length,
  normal: direction,
  size: vector(1e-6, 1e6),
  vertices: fourPoints,
  mesh: v.unknown(),
};
const colliderFields = fields(
  optionals({
    ...pose,
    ...dimensions,
    shape: oneOf(...SHAPES),
    friction: number(0, 1e3),
    layer: bits,
    mask: bits,
    mass: such<number>(
      '0, or a number from 1e-6 to 1e+9',
      (value) => value === 0 || v.is(number(1e-6), value),
    ),
    velocity,
    angularVelocity: velocity,
    gravityScale: number(-1e3, 1e3),
  }),
);

export type ColliderSettings = Omit<v.InferOutput<typeof colliderFields>, 'mesh'> & { mesh?: ColliderMesh };

export const DEFAULT_COLLIDER: Readonly<ColliderSettings> = {
  friction: 0.5,
  layer: 1,
  mask: 0xffffffff,
  mass: 0,
  gravityScale: 1,
};

function checkSolid([a, ...others]: Triple[], call: string): void {
  const [b, c, d] = others.map((point) => point.map((part, k) => part - a[k]));
  const volume = b.reduce(
    (sum, part, k) => sum + part * (c[(k + 1) % 3] * d[(k + 2) % 3] - c[(k + 2) % 3] * d[(k + 1) % 3]),
    0,
  );
  const size = Math.max(...[...b, ...c, ...d].map(Math.abs));
  if (size >= 1e-6 && Math.abs(volume) > 1e-6 * size * size * size) return;
  throw new BillowError(
    'invalid-value',
    `${call}: vertices must enclose a volume, got ${[a, ...others].map(describe).join(', ')}`,
  );
}

/** The input over `base`. Pose and velocities are in the result only where the input gave them. */
export function mergeColliderSettings(
  base: ColliderSettings,
  input: unknown,
  call: string,
): ColliderSettings {
  const { mesh, ...changes } = parse(colliderFields, input, call);
  const shape = changes.shape ?? base.shape;
  if (!shape) throw new BillowError('invalid-value', `${call}: shape is required`);
  const settings: ColliderSettings = merge({ normal: [0, 1, 0], ...base }, changes);
  for (const name of Object.keys(dimensions) as (keyof typeof dimensions)[]) {
    const given = name === 'mesh' ? mesh : changes[name];
    if (!(DIMENSIONS[shape] as readonly string[]).includes(name)) {
      if (given !== undefined)
        throw new BillowError('unknown-field', `${call}: ${name} is not a field of a ${shape}`);
      delete settings[name];
    } else if (given === undefined && settings[name] === undefined) {
      throw new BillowError('invalid-value', `${call}: ${name} is required for a ${shape}`);
    }
  }
  if (mesh !== undefined) {
    const { positions, indices } = checkSurfaceMesh(mesh, call, 'mesh');
    settings.mesh = { positions: new Float64Array(positions), indices: new Uint32Array(indices) };
  }
  const { radius = 0, height = 0, vertices, mass } = settings;
  if (vertices) checkSolid(vertices, call);
  if (shape === 'capsule' && height < 2 * radius * (1 - 1e-6))
    throw refusal(call, 'height', `at least the capsule's diameter of ${2 * radius}`, height);
  if (shape === 'plane' && mass) throw refusal(call, 'mass', '0 for a plane', mass);
  for (const name of ['velocity', 'angularVelocity'] as const) {
    if (!mass && changes[name]?.some((part) => part !== 0))
      throw refusal(call, name, 'zero unless it has a mass (moveTo moves it)', changes[name]);
  }
  return settings;
}

function extremes({
  radius = 0,
  height = 2 * radius,
  size,
  vertices,
  mesh,
}: ColliderSettings): ArrayLike<number> {
  const half = size?.map((side) => side / 2) ?? [radius, height / 2, radius];
  return mesh?.positions ?? vertices?.flat() ?? [...half, ...half.map((part) => -part)];
}

export function writeColliderSettings(
  { tables }: State,
  collider: ColliderState,
  settings: ColliderSettings,
): void {
  const { Anchor, Collider, Filter } = tables;
  const { slot } = collider;
  Collider.shape[slot] = Shape[settings.shape as ShapeName];
  for (const name of ['radius', 'height', 'friction', 'mass', 'gravityScale'] as const)
    Collider[name][slot] = settings[name] ?? 0;
  for (const name of ['size', 'normal'] as const) Collider[name].set(settings[name] ?? [0, 0, 0], 3 * slot);
  for (const name of ['layer', 'mask'] as const) Filter[name][slot] = (settings[name] ?? 0) >>> 0;
  for (const name of ['velocity', 'angularVelocity'] as const)
    Anchor[name].set(settings[name] ?? [], 3 * slot);
  Collider.vertices.set(settings.vertices?.flat() ?? new Float64Array(12), 12 * slot);
  if (!settings.mesh || settings.mesh !== collider.mesh) {
    const points = extremes(settings);
    Collider.lower.fill(Infinity, 3 * slot, 3 * slot + 3);
    Collider.upper.fill(-Infinity, 3 * slot, 3 * slot + 3);
    for (let i = 0; i < points.length; i++) {
      const at = 3 * slot + (i % 3);
      Collider.lower[at] = Math.min(Collider.lower[at], points[i]);
      Collider.upper[at] = Math.max(Collider.upper[at], points[i]);
    }
  }
  collider.mesh = settings.mesh;
  collider.revision++;
}

/** The shape and settings, without the pose and velocities. The mesh is the collider's own, not a copy. */
export function readColliderSettings(
  { tables }: State,
  { slot, mesh }: ColliderState,
): ColliderSettings & Pick<ColliderDef, 'shape'> {
  const { Collider, Filter } = tables;
  const triple = (values: Float64Array, at: number): Triple => [values[at], values[at + 1], values[at + 2]];
  const all = {
    radius: Collider.radius[slot],
    height: Collider.height[slot],
    normal: triple(Collider.normal, 3 * slot),
    size: triple(Collider.size, 3 * slot),
    vertices: [0, 3, 6, 9].map((at) => triple(Collider.vertices, 12 * slot + at)),
    mesh,
  };
  const shape = SHAPES[Collider.shape[slot]];
  return {
    shape,
    ...Object.fromEntries(DIMENSIONS[shape].map((name) => [name, all[name]])),
    friction: Collider.friction[slot],
    mass: Collider.mass[slot],
    gravityScale: Collider.gravityScale[slot],
    layer: Filter.layer[slot],
    mask: Filter.mask[slot],
  };
}
