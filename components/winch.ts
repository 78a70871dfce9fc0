/** The state of a winch: at an end of a rope, or on an attachment. A positive length pays out, and a negative one reels in. */

/** The numbers of a winch's reel. All are 0 while it is idle. See `systems/solve/winch/reel.ts`. */
export const Reel = {
  /** The change of length that the game has asked for since the last tick, in m. */
  asked: 0,
  /** What is still to wind, in m: of a series of changes, and of jumps. */
  steady: 1,
  jump: 2,
  /** How much of each the last tick wound, in m. */
  steadyStep: 3,
  jumpStep: 4,
  /** The last change over the ticks that it was for, in m. */
  pace: 5,
  /** The ticks that have run since the last of those. */
  idleTicks: 6,
} as const;
export const REEL_WIDTH = 7;

/** The first end of a rope, or the last. */
export type Side = 0 | 1;
export const SIDES = [0, 1] as const;

/** One end of a rope that has had its length set. See `systems/bodies/winding.ts`. */
export interface WinchEnd {
  /** The number of the segment that it is on. If the rope has no such segment, this end has been removed. */
  segment: number;
  /** Along the rope at rest from the mesh's first point, in m. */
  distance: number;
  readonly reel: Float64Array;
}

export type Winding = readonly [first: WinchEnd, last: WinchEnd];
