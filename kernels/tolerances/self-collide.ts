/**
 * The tolerances of contact within and between bodies. The gap is the distance that two surfaces keep. Speeds of
 * recovery are absolute because they are chosen to look calm, whatever the body's size.
 */
import type { f32, i32, u32 } from './types.js';

// Contact by particles: their radii

/**
 * A particle's radius over the farthest that a point of its triangles lies from their corners. On a square grid that
 * keeps particles 1.2 spacings apart: at 1 layers slip through one another, and at 1.4 they shake.
 */
export const PARTICLE_RADIUS_FACTOR: f32 = 0.85;
/**
 * A small particle stays this many of a large one's radii from it, or it would fit through the holes beside the large
 * one.
 */
export const LARGER_PARTICLE_RADII: f32 = 1.5;
/** Particles keep at most this fraction of their distance at rest, so the rest shape is free of contact. */
export const PARTICLE_REST_FRACTION: f32 = 0.75;
/**
 * In cloth that is not a grid, a thin triangle can fold through its neighbours while their corners stay well apart. So
 * the radii are this many times larger, which keeps folds rounder.
 */
export const IRREGULAR_RADIUS_FACTOR: f32 = 1.25;
/**
 * In such cloth, particles collide even if at rest they are only this fraction of the sum of their radii apart.
 * Without this and the larger radii, one dropped sheet in five ends with a crossing.
 */
export const IRREGULAR_NEAREST_FRACTION: f32 = 0.6;

// Contact by particles: the response

/**
 * How fast an overlap of particles shrinks at most, in m/s. Any slower, layers under a blow sink through one another.
 */
export const PARTICLE_RECOVERY_SPEED: f32 = 2;
/** A pair within this many times the distance that it keeps may yet be pushed into touch by earlier contacts. */
export const PARTICLE_NEAR_FACTOR: f32 = 1.015;
/** A pair that moves less than this fraction of its distance in a substep needs no sweep: its normal hardly turns. */
export const SLOW_PAIR_FRACTION: f32 = 0.05;
/**
 * Particles that at rest are within this many times the distance that they keep are the two sides of one fold. They
 * have no friction, which would drag the fold's triangles through one another and hold them there.
 */
export const FOLD_DISTANCE_FACTOR: f32 = 3.5;
/**
 * Under this fraction of the distance that they keep, the line between two particles is too short to give a direction.
 */
export const COINCIDENT_PARTICLE_FRACTION: f32 = 1e-3;
/** Particles nearer than this fraction of the distance that they keep are tangled. Layers at rest are well over it. */
export const TANGLED_FRACTION: f32 = 0.9;
/** Particles nearer than this fraction of that distance are jammed. Only a knot or a heavy load holds them so near. */
export const JAMMED_FRACTION: f32 = 0.5;
/** A jam that lasts this long, in s, is a knot. That of a hard landing passes sooner, and must not let the layers through. */
export const KNOT_TIME: f32 = 0.25;
/** Two particles of torn pieces let each other pass once they have this many times their mass added. Their own weight adds less. */
export const LINKED_ADDED_MASS: f32 = 4;

// Contact by particles: the search

/** The least search margin of two patches, as a fraction of the mean edge length, so that jitter causes no search. */
export const MIN_PATCH_MARGIN: f32 = 0.02;
/** The greatest, in the same unit. With a wider margin, the diagonals of a flat grid would be candidates. */
export const MAX_PATCH_MARGIN: f32 = 0.24;
/** That margin allows for this many times the present speed, in case the patches speed up within the tick. */
export const PATCH_SPEED_FACTOR: f32 = 1.02;
/**
 * The least room round a patch in its fence, as a fraction of the mean edge length, so that a slow patch stays inside.
 */
export const MIN_FENCE_ROOM: f32 = 0.25;
/** The most room, in the same unit. Larger fences would all overlap. */
export const MAX_FENCE_ROOM: f32 = 5;
/** For a change of velocity, a fence has this fraction of the expected distance as room on every side. */
export const FENCE_TURN_FRACTION: f32 = 0.25;
/**
 * The planes that split particles into patches are tilted by this slope, so that they part a grid's row at one place.
 */
export const PATCH_SPLIT_SLOPE: f32 = 1e-3;
/**
 * The side of a cell of the hash over the mean side of a box. Smaller cells make more entries, and larger ones more
 * tests.
 */
export const HASH_CELL_FACTOR: f32 = 2.5;
/** Cells grow until the mean box touches no more than this many, which bounds the memory. */
export const MAX_HASH_CELLS_PER_BOX: f32 = 6;
/**
 * The most boxes that one is tested against in a cell. It keeps the work linear when all the boxes are in one place.
 */
export const MAX_HASH_TESTS: u32 = 1024;
/** The most overlaps that a cell reports for each box, for the same reason. */
export const MAX_HASH_OVERLAPS: i32 = 64;

// Contact by surfaces: the gaps

/**
 * The fraction of the gap that stays open under any load. It is under half, so that cloth fits between two solids that
 * touch.
 */
export const CORE_GAP_FRACTION: f32 = 0.4;
/** A core gap counts as restored at this fraction of its width. The sweeps approach the full width only slowly. */
export const RESTORED_CORE_FRACTION: f32 = 0.9;
/**
 * Two edges keep this fraction of the gap, so that they act only where vertices and triangles do not suffice. With
 * more, a barely bent edge bears a load in one tick and not in the next, and squeezed sheets never lie still.
 */
export const EDGE_GAP_FRACTION: f32 = 0.4;
/**
 * The same within one body. Its folds are sharply bent throughout, and come to rest sooner when their edges bear some
 * load.
 */
export const OWN_EDGE_GAP_FRACTION: f32 = 0.75;
/**
 * Between two cloths, an edge is flat if its bend θ times the longest edge L is under this many of the edges' gaps. A ridge
 * hides Lθ/4 under an edge that crosses it, so at 4 it could just close the core gap that vertices keep. Otherwise the factor
 * is 1: with more, a heap of solids chatters, as edges that bear a load come and go.
 */
export const FLAT_EDGE_GAP_FACTOR: f32 = 3.4;
/** Points of one surface keep at most this fraction of their distance at rest, so the rest shape is free of contact. */
export const SURFACE_REST_FRACTION: f32 = 0.5;
/**
 * A fold of a rope is a wedge if the sine of its half angle is under this. The contacts of its two sides then undo
 * each other.
 */
export const ROPE_WEDGE_SINE: f32 = 0.5;
/** The fraction of the gap that a wedge keeps. The contacts of its two sides go first, so they still bear the load. */
export const ROPE_WEDGE_GAP_FRACTION: f32 = 0.7;

// Contact by surfaces: the normal

/** Under this fraction of the gap, the line between two points is too short to give a direction. */
export const COINCIDENT_GAP_FRACTION: f32 = 0.02;
/**
 * A solid's surface faces a direction if their cosine is over this. A contact that it does not face would come from
 * inside.
 */
export const SOLID_FACING_COSINE: f32 = 0.3;
/** A direction with more than this cosine to a triangle's normal is square to the face: within 26°. */
export const FACE_ON_COSINE: f32 = 0.9;
/** A nearest point within this fraction of an edge from its end is the end, but for rounding. */
export const EDGE_END_FRACTION: f32 = 1e-6;
/** Features farther apart than this many gaps are moved on towards their first touch, where the normal is taken. */
export const ADVANCE_GAP_FACTOR: f32 = 1.25;
/** The most steps of that conservative advancement. It bounds the cost. */
export const MAX_ADVANCES = 4;

// Contact by surfaces: the solve

/**
 * How fast an overlap of surfaces shrinks at most, in m/s. Any faster, squeezed surfaces shake. The core gap keeps
 * them apart.
 */
export const SURFACE_RECOVERY_SPEED: f32 = 0.3;
/**
 * What is left of the speed of recovery once the substep is over, in m/s. It is small so that an overlap makes nothing
 * jump.
 */
export const SEPARATION_SPEED: f32 = 0.05;
/** A contact deeper than this fraction of the gap is visited again. One sweep is enough for the shallower ones. */
export const DEEP_CONTACT_FRACTION: f32 = 0.1;
/** The most extra sweeps in a substep over the contacts that are closer than their core gap. It bounds the cost. */
export const MAX_CORE_SWEEPS = 4;
/**
 * The same between ropes. Where two are hooked round each other, a few contacts with nearly opposite normals bear the
 * whole load. Those converge slowly, and cost little.
 */
export const MAX_ROPE_CORE_SWEEPS = 32;
/**
 * A sliding contact trails its anchor by this many times what friction can undo in a substep. Within that slack,
 * friction pulls in one direction however the contact moves, which makes cloth flutter over a rope. So ropes have no
 * slack.
 */
export const FRICTION_ANCHOR_SLACK: f32 = 3;
/**
 * The fraction of its last push that a contact starts with. Contact corrects positions, so a push that lasts is an
 * integral term. With more than a half, a heavy body on a light one oscillates.
 */
export const WARM_START_FRACTION: f32 = 0.5;
/** A push longer than this fraction of the gap is from an impact, which will not come again. */
export const IMPACT_PUSH_FRACTION: f32 = 0.5;
/** The fraction of such a push that is kept: too little to move anything, but its direction tells the two sides apart. */
export const IMPACT_WARM_START_FRACTION: f32 = 1e-6;
/** Sides that close by this many times their two thicknesses in a substep are in an impact. */
export const IMPACT_CLOSING_FACTOR: f32 = 2;
/** The most times that an impact searches and solves again in a substep. It bounds the cost. */
export const IMPACT_ROUNDS = 2;
/**
 * A body with a longer move, push or friction anchor in a substep has blown up, and must not take another with it, in
 * m. It is absolute because no sound body of any size comes near it.
 */
export const BLOWN_UP_DISTANCE: f32 = 1e3;

// Contact by surfaces: the search

/** The least search margin, as a fraction of the mean edge length, so that jitter causes no search. */
export const MIN_SURFACE_MARGIN: f32 = 0.05;
/** The greatest, in the same unit. Past it, a longer list costs more than a new search. */
export const MAX_SURFACE_MARGIN: f32 = 0.2;
/** That margin allows for this many times the present speed, in case the sides speed up within the tick. */
export const SURFACE_SPEED_FACTOR: f32 = 1.25;
/** How often the margin of an empty list may be doubled. Each doubling costs a search. */
export const MAX_MARGIN_DOUBLINGS = 4;
/** The least margin within which a candidate becomes a linear contact, as a fraction of the two thicknesses. */
export const MIN_CONTACT_MARGIN: f32 = 0.03;
/** The greatest, in the same unit. A linear contact is no longer accurate after a longer move. */
export const MAX_CONTACT_MARGIN: f32 = 0.2;
/** Between large triangles, a linear contact stays accurate for longer: for this fraction of the mean edge length. */
export const MAX_CONTACT_SLIDE: f32 = 0.04;
/** The least margin of a superset, as a fraction of the mean edge length. It must hold the greatest search margin. */
export const MIN_SUPERSET_MARGIN: f32 = 0.2;
/** The greatest, in the same unit. Past it, picking from the superset costs more than a search. */
export const MAX_SUPERSET_MARGIN: f32 = 0.4;
/** The ticks that a superset is meant to last at the present speed, to repay its wider search. */
export const SUPERSET_LIFETIME: f32 = 8;
/** Allows for rounding in a superset's distances, as a fraction of the longest edge. */
export const SUPERSET_ROUNDING: f32 = 0.01;
/** With more pieces than this, comparing their boxes costs more than it saves. */
export const MAX_PIECES_COMPARED: u32 = 128;
/** The most steps and overlaps for each feature. It keeps the work linear when all the features are in one place. */
export const MAX_TRAVERSAL_WORK: u32 = 128;

// Vertices inside a solid

/** How fast a vertex is moved out of a solid, in m/s. */
export const SOLID_ESCAPE_SPEED: f32 = 0.25;
/** Cloth lies through a solid if this many of its vertices are inside. A heavy load presses in fewer. */
export const MIN_EMBEDDED_VERTICES: u32 = 3;
/** It is hooked if it has not come out in this time, in s. */
export const HOOKED_TIME: f32 = 1.5;
/** A vertex on a face is inside. This fraction of a tetrahedron's height allows for rounding. */
export const INSIDE_ROUNDING: f32 = 1e-4;
/** Under this fraction of its greatest possible length, a sum of directions points nowhere. */
export const MIN_ESCAPE_AGREEMENT: f32 = 0.15;
