import type { Point, Vec3 } from './geometry.js';

/** What `addWind` takes. */
export interface WindDef {
  /** In m/s: a vector, or a pure function of the simulated time in s. Required. */
  velocity: Vec3 | ((time: number) => Vec3);
  /** The strength of eddies, relative to the speed. 0 is steady, though a flag still ripples. Default: 0.2. */
  turbulence?: number;
  /** A ball or a box, in m. Zones add up. Default, and `null`: everywhere. */
  region?: { center: Vec3; radius: number } | { center: Vec3; size: Vec3 } | null;
  /** The depth inside the region's edge over which it fades, in m. Default: 0. */
  falloff?: number;
  /** An integer that picks the eddies. Default: 0. */
  seed?: number;
  /** The share of other zones' wind that its region keeps out, from 0 to 1. Default: 0. */
  shelter?: number;
}

/** What `gust` takes. */
export interface GustDef {
  /** What it adds at its peak, in m/s. Required. */
  velocity: Vec3;
  /** From start to end, in simulated s. Required. */
  duration: number;
  /** From now to its start, in simulated s. Default: 0. */
  delay?: number;
  /** How fast its front travels along its velocity, in m/s. Default: Infinity, which is everywhere at once. */
  frontSpeed?: number;
  /** Where its front starts, in world m. Upwind of that it blows as it does there. Default: [0, 0, 0]. */
  from?: Vec3;
}

/** What `blast` takes. */
export interface BlastDef {
  /** In world m. Required. */
  center: Vec3;
  /** In m. The speed falls evenly to 0 there. Required. */
  radius: number;
  /** Of the air at the centre, at the start, in m/s. A negative one sucks. Required. */
  speed: number;
  /** How long it takes to die away, in simulated s. Default: 0.25. */
  duration?: number;
}

/** A wind zone. */
export interface Wind {
  /** Its entity in `simulation.world`. */
  readonly entity: number;
  /** False once removed. Any other use of a removed zone, `remove()` aside, throws. */
  readonly alive: boolean;
  /** A copy of the current settings. */
  readonly settings: Required<WindDef>;
  /** Adds to this zone's velocity, easing in and out. Returns a function that cancels it. */
  gust(def: GustDef): () => void;
  /** This zone's wind now, less what other zones shelter, in m/s: for grass, smoke and sound to share. */
  velocityAt(point: Vec3): Point;
  /** Merges over the current settings. */
  set(def: Partial<WindDef>): void;
  /** Removes the zone. It may be called twice. */
  remove(): void;
}
