/** A region of moving air. A setting has the unit of the public option of the same name. */
import { Region } from './enums.js';
import type { Triple } from './math/vector.js';
import { Accept, derived, setting, stateField } from './schema.js';
import type { Component } from './schema.js';

export const WindZone = {
  /** The steady velocity, or what the zone's function last returned, in m/s. */
  velocity: stateField(3),
  /** That velocity plus the gusts that blow everywhere at once, as of the last tick. */
  blowing: stateField(3),
  /** How far the air has travelled, in m. The turbulence moves with it. */
  drift: stateField(3),
  turbulence: setting(Accept.number(0, 10), { default: 0.2, kernel: true }),
  seed: setting(Accept.integer(-0x80000000, 0xffffffff), { default: 0, kernel: true }),
  region: derived(1, { kernel: true, saved: { oneOf: Region } }),
  center: derived(3),
  /** A box's half extents, or a ball's radius three times. */
  reach: derived(3),
  falloff: setting(Accept.number(0), { default: 0, kernel: true }),
  shelter: setting(Accept.number(0, 1), { default: 0, kernel: true }),
} satisfies Component;

export interface Gust {
  /** Unique in its zone. */
  readonly id: number;
  /** In simulated s. */
  readonly start: number;
  readonly duration: number;
  readonly velocity: Triple;
  /** Where it starts, in world m. */
  readonly from: Triple;
  /** The inverse of its front's speed, in s/m: 0 if it blows everywhere at once. */
  readonly slowness: number;
}

/** Air that rushes out from a point. It belongs to no zone. */
export interface Blast {
  /** In world m. */
  readonly center: Triple;
  readonly radius: number;
  /** At its centre and its start, in m/s. */
  readonly speed: number;
  /** In simulated s. */
  readonly duration: number;
  readonly start: number;
}

/** The part of a zone that has no fixed size, and so is not in its table. */
export interface WindScript {
  /** The game's function of time, wrapped in a check of its result; none for a steady velocity. */
  velocity: ((time: number) => readonly number[]) | undefined;
  gusts: Gust[];
  nextGust: number;
}
