/** A rigid shape. A setting has the unit of the public option of the same name. */
import { Shape } from './enums.js';
import { Accept, derived, LARGEST, memberNames, setting, Stale, stateField } from './schema.js';
import type { Component, Input } from './schema.js';

export interface ColliderMesh {
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
}

/** The part of a collider's shape that is too large for the table. It is never changed, only replaced. */
export interface ColliderGeometry {
  mesh?: ColliderMesh;
  heights?: Float64Array;
}

/** The vertices of a mesh that deforms. */
export interface Deformation {
  /** x, y, z of each: at the start of the last tick, then at its end, then where they are going. */
  readonly vertices: Float32Array;
  /** Whether they moved in the last tick, and whether the cooked shape has them yet. */
  moved?: boolean;
  fitted?: boolean;
}

const mass: Input = {
  type: 'custom',
  wanted: '0, or a number from 1e-6 to 1e+9',
  accepts: (value) => value === 0 || (typeof value === 'number' && value >= 1e-6 && value <= LARGEST),
};

/** A table's 0 says that none was given, as in a snapshot from before the setting, so a given 0 is stored as −1. */
const restitution: Input = {
  ...Accept.number(0, 1),
  encode: (value) => (value as number) || -1,
  decode: (stored) => (stored === -1 ? 0 : stored || undefined),
};
/** The restitution of a sphere with a mass that was given none. */
const BALL_RESTITUTION = 0.4;

/** What a collider stands for, if something else decides where that goes. */
export const Mirror = { nothing: 0, node: 1, engineBody: 2 } as const;

/** The cooked shape is built from the fields that have this. The others are read from the table in every tick. */
const cooked = { stale: Stale.surface };
const uncooked = { stale: Stale.nothing };

export const Collider = {
  shape: setting(Accept.choice(...memberNames(Shape)), { ...cooked, saved: { oneOf: Shape } }),
  radius: setting(Accept.number(1e-6, 1e6), cooked),
  /** 0 unless a capsule was given one. */
  topRadius: setting(Accept.number(1e-6, 1e6), cooked),
  // These two reach the cooked shape through `lower` and `upper`.
  height: setting(Accept.number(1e-6, 1e6), uncooked),
  size: setting(Accept.vector(1e-6, 1e6), uncooked),
  normal: setting({ type: 'direction' }, { ...cooked, default: [0, 1, 0] }),
  vertices: setting({ type: 'fourPoints', min: -1e6, max: 1e6 }, cooked),
  points: setting(Accept.gridPoints, cooked),
  /** The bounding box of the shape, in its own frame. A plane has none. */
  lower: derived(3, cooked),
  upper: derived(3, cooked),
  friction: setting(Accept.number(0, 1e3), { ...uncooked, default: 0.5 }),
  mass: setting(mass, { ...uncooked, default: 0 }),
  gravityScale: setting(Accept.number(-1e3, 1e3), { ...uncooked, default: 1 }),
  /** What bodies have given it during the last `step()` or `advance()`. */
  impulse: stateField(3, { saved: Number.MAX_VALUE }),
  angularImpulse: stateField(3, { saved: Number.MAX_VALUE }),
  /** The rolling resistance on a dynamic collider in its last substep, in N·m. The next substep starts from it. */
  rollingTorque: stateField(3, { saved: Number.MAX_VALUE }),
  restitution: setting(restitution, uncooked),
  /** How long it has been still while no body or joint was near, in s, and a hash of what was near it. */
  stillTime: stateField(1),
  surroundings: stateField(1),
  mirror: stateField(1, { saved: { oneOf: Mirror } }),
  /** The mass that the solver adds under a load, over its true mass. */
  addedMass: stateField(1, { saved: 1e12 }),
  /** Whether the load that needed that mass has gone. */
  unloaded: stateField(1, { saved: 'flag' }),
  /** 0, or while it rests with a faded character and meets nothing, how far his limbs may reach at his first size, in m. */
  resting: stateField(1),
  /** Whether it has teleported since the last tick, and may be beyond the reach of what it is tied to. */
  mayOverreach: stateField(1, { saved: 'flag' }),
} satisfies Component;

/** Its own restitution, or else the default for its shape and mass. */
export function restitutionOf(table: Record<keyof typeof Collider, Float64Array>, slot: number): number {
  if (table.restitution[slot]) return Math.max(0, table.restitution[slot]);
  return table.shape[slot] === Shape.sphere && table.mass[slot] > 0 ? BALL_RESTITUTION : 0;
}
