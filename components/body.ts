/** A cloth or soft body. A setting has the unit of the public option of the same name. */
import { BodyKind, SelfCollision } from './enums.js';
import { Accept, derived, setting, Stale, stateField } from './schema.js';
import type { Component, Input } from './schema.js';
import { MAX_SUBSTEPS } from './settings.js';

const DEFAULT_TEAR_RATIO = 2.5;

const tearing: Input = {
  type: 'custom',
  wanted: 'true, false or a finite ratio above 1',
  accepts: (value) =>
    typeof value === 'number' ? value > 1 && Number.isFinite(value) : typeof value === 'boolean',
  encode: (value) => (value === true ? DEFAULT_TEAR_RATIO : Number(value)),
  decode: (ratio) => ratio === DEFAULT_TEAR_RATIO || ratio || false,
};

const substeps: Input = {
  type: 'custom',
  wanted: `null, or a whole number from 1 to ${MAX_SUBSTEPS}`,
  accepts: (value) =>
    value === null || (Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_SUBSTEPS),
  encode: Number,
  decode: (count) => count || null,
};

const params = { stale: Stale.params };

export const Body = {
  kind: derived(1, { kernel: true, saved: { oneOf: BodyKind } }),
  enabled: setting(Accept.flag, { ...params, default: true }),
  forceSprings: setting(Accept.choice('constraint', 'force'), {
    option: 'springs',
    default: 'constraint',
    only: BodyKind.cloth,
    kernel: true,
    saved: 'flag',
  }),
  tethers: setting(Accept.flag, {
    default: true,
    only: BodyKind.cloth,
    kernel: 'useTethers',
    stale: Stale.pins,
  }),
  pressure: setting(Accept.number(0, 1e7), {
    default: 0,
    only: BodyKind.cloth,
    kernel: true,
    stale: Stale.batches,
  }),
  /** The stretch ratio at which a spring breaks; 0 for never. */
  tearRatio: setting(tearing, {
    ...params,
    option: 'tearing',
    default: false,
    kernel: true,
    saved: Infinity,
  }),
  /** The choices are in the order of `SelfCollision`. */
  selfCollision: setting(Accept.choice(false, true, 'surface', 'auto'), {
    ...params,
    default: 'auto',
    saved: { oneOf: SelfCollision },
  }),
  inertia: setting(Accept.number(0, 1), { default: 1, stale: Stale.nothing }),
  /** The linear and angular velocity, in the last tick, of the anchor that carries it. */
  frameMotion: stateField(6),
  /** How long it has been still, in s. */
  stillTime: stateField(1, { saved: Number.MAX_VALUE }),
  asleep: stateField(1, { saved: 'flag' }),
  /** A hash of the things near the body in the last tick. The body wakes when the hash changes. */
  surroundings: stateField(1),
  /** The six colliders that it pressed hardest when last awake: each one's serial, impulse and angular impulse. */
  supports: stateField(42, { saved: Number.MAX_VALUE }),
  /** The wind on it when it became still: the zones' summed velocity, and their summed speed with eddies, in m/s. */
  stillWind: stateField(4),
  /** 0 for the simulation's. */
  substeps: setting(substeps, { default: null, stale: Stale.nothing }),
  /** The fraction by which cuts have changed the area of cloth or the volume of a solid, weighted by `densityScale`. Its density makes up for that. */
  areaChange: derived(1, { saved: 0.99 }),
  gravityScale: setting(Accept.number(-1e3, 1e3), { ...params, default: 1 }),
  blend: setting(Accept.number(0, 1), { default: 1, stale: Stale.nothing }),
  springBack: setting(Accept.number(0, 1e3), { ...params, default: 0, kernel: true }),
  /** Whether cloth has moved without contact between its particles, and some may still lie in one another. */
  mayBeTangled: stateField(1, { saved: 'flag' }),
  /** How long particles of its cloth have been jammed deep in one another, or inside a solid, in s. */
  jamTime: stateField(1),
  /** Whether it tore in its last tick. */
  justTore: stateField(1, { saved: 'flag' }),
  /** `bodies/rest-scale.ts` decides what else a change makes stale. */
  restScale: setting(Accept.scale(0.1, 10), { ...params, default: 1 }),
  /** The `restScale` that it has reached, and a solid's two stiffnesses over its density, or 0 before its first tick: see `bodies/easing.ts`. */
  easedScale: derived(3, { saved: 10 }),
  easedStiffness: derived(2, { saved: Number.MAX_VALUE }),
  /** The fraction of its substeps that a level of detail takes from it, far from the camera. */
  coarseness: stateField(1, { saved: 1 }),
} satisfies Component;
