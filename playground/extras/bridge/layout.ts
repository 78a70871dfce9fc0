/** Where things stand in the bridge scene, in m. The bridge runs along x, between two piers. */
export const PIER = { inner: 2.3, length: 2.5, width: 2.6, height: 1.35 };
export const PLANK = { count: 12, size: [0.33, 0.05, 1.16] as const, mass: 4 };
/** The points of a deck rope for each plank. */
export const POINTS_A_PLANK = 4;
/** How far the ropes are from the bridge's middle line, and the handrails' ends above the piers. */
export const [HALF_WIDTH, RAIL_HEIGHT] = [0.52, 0.85];
/** The ball at the end of the crane's rope. Masses are in kg. */
export const HOOK = { radius: 0.11, mass: 8 };
