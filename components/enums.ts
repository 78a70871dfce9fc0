/**
 * Enums and constants that the systems and the kernels share. Both compilers read this file, so it holds only what is
 * valid as TypeScript and as AssemblyScript. Snapshots store the enums' numbers: add a new member at the end.
 */

export enum BodyKind {
  cloth,
  softBody,
  rope,
}

/** The family of a spring. */
export enum Family {
  structural,
  shear,
  bending,
}

export enum SelfCollision {
  off,
  particles,
  surface,
  /** Stands for `particles` or `off`: see `systems/self-collide/pairs.ts`. */
  auto,
}

export enum Shape {
  sphere,
  plane,
  cylinder,
  capsule,
  box,
  tetrahedron,
  mesh,
  heightfield,
}

/** Where a wind zone blows. */
export enum Region {
  everywhere,
  ball,
  box,
}

/** A position in m or a velocity in m/s of this size is a fault. Squaring a much larger one overflows a 32-bit float. */
export const ABSURD = 1e12;

/** A contact report: the other side's serial, the point in the world, the normal, and the force. */
export const REPORT_WIDTH = 8;

/** The parts of a cell's byte, when a body is split. */
export enum CutMark {
  /** A bit for each corner that is on the other side of the crack from the cell. */
  beyond = 15,
  /** The blade has not gone right through it, so its corners must wait. */
  unfinished = 16,
  /** It must lose a corner, even if the cut is too short to part any. */
  nick = 32,
  /** Times the number of that corner. */
  nearest = 64,
}

/** What a tear or a cut has done to a particle, as bits. */
export enum Touch {
  /** It shares a cell with one that was split, or was split itself. */
  beside = 1,
  split = 2,
  /** It shares a cell with one that has slid onto the cut, or has slid itself. */
  reshaped = 4,
  slid = 8,
}

/** The integers and the floats that a snapshot stores of a contact between surfaces. */
export const CONTACT_KEYS = 7;
export const CONTACT_VALUES = 12;
