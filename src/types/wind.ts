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
}

/** What `gust` takes. */
export interface GustDef {
  /** What it adds at its peak, in m/s. Required. */
  velocity: Vec3;
  /** From start to end, in simulated s. Required. */
  duration: number;
  /** From now to its start, in simulated s. Default: 0. */
  delay?: number;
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
  /** This zone's wind now, in m/s, for grass, smoke and sound to share. */
  velocityAt(point: Vec3): Point;
  /** Merges over the current settings. */
  set(def: Partial<WindDef>): void;
  /** Removes the zone. It may be called twice. */
  remove(): void;
}
