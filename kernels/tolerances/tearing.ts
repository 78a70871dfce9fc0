/** The tolerances of tearing and cutting. */
import type { f32, u32 } from './types.js';

// Tearing. A load is a strain over the strain that tears.

/** A sliver's short edge is judged as if it were this fraction of a usual edge, or the least jostle would break it. */
export const MIN_TEAR_EDGE_FRACTION: f32 = 0.25;
/**
 * Once a spring is past the tear ratio, a crack in cloth runs on through loads above this, and in a solid half this.
 * It stands for the stress at a crack's tip, which a coarse mesh does not show.
 */
export const CRACK_RUNNING_LOAD: f32 = 0.5;
/** Past this load, a stretch of 5 at the default ratio, a particle splits even if that leaves a fragment. */
export const FORCED_SPLIT_LOAD: f32 = 8 / 3;
/**
 * The material is this many times tougher at a pin, like a hem. Stress gathers at pins, so a body would otherwise
 * always tear right beside them, and a grab would only pull out a fragment.
 */
export const HEM_TOUGHNESS: f32 = 2.5;
/** The distance from a pin over which that toughness fades, as a fraction of the square root of the body's area. */
export const HEM_WIDTH_FRACTION: f32 = 0.2;
/** A piece of fewer cells is a fragment, which is not split off, unless it is a sixteenth of the body. */
export const MIN_PIECE_CELLS: u32 = 12;
/** A crack's speed grows with the load up to this load, so that a steady pull tears slowly enough to see. */
export const MAX_STEADY_CRACK_LOAD: f32 = 1.5;
/** Only a yank reaches this load. Past it, a crack speeds up again, to relieve the cloth before it tears everywhere. */
export const YANK_LOAD: f32 = 4;
/** The crack's gain in speed for each unit of load past `YANK_LOAD`, as a multiple of its speed at a load of 1. */
export const YANK_GAIN: f32 = 4;
/** The most particles that are tried in a tick, for each that may split. It bounds the cost. */
export const TRIES_PER_SPLIT: u32 = 4;
/** A break in a solid waves about its plane by this many cells, or it would look cut. */
export const FRACTURE_ROUGHNESS: f32 = 0.3;
/** Weights a cell's highest corner against its lowest, so that a crack half way between two rows stays on one. */
export const CRACK_SIDE_BIAS: f32 = 1.1;
/** The weight of the random grain in a crack's direction. With none, a tear is as straight as a ruler. */
export const CRACK_RAGGEDNESS: f32 = 0.7;
/**
 * A later direction must score this many times as much as an earlier one, so that a near draw does not turn the crack.
 */
export const CRACK_TURN_PREFERENCE: f32 = 1.15;
/** A crack's heading is taken over this many cells behind its tip. One edge alone zigzags with the mesh. */
export const CRACK_HEADING_CELLS: f32 = 4;
/**
 * The least cosine of a crack's turn: a right angle, with room for rounding. A crack that turned back would cut out a
 * strip.
 */
export const MIN_CRACK_TURN_COSINE: f32 = -0.01;

// Cutting

/** A stroke ends when no cut has continued it for this long, in s. A hand may pause for less in mid-stroke. */
export const STROKE_TIMEOUT = 2;
/** Two corners of blades are one if they are within this fraction of the blade's size, which allows for rounding. */
export const SAME_BLADE_CORNER = 1e-9;
/**
 * A blade that has left a body does not meet it anew for this long, in s, unless it turns back. One swing cuts once.
 */
export const BLADE_FOLLOW_THROUGH = 0.25;
/** A slit guides a blade until the solid is this far from it, over the root of its area: about a third of a cube's side. */
export const BLADE_GUIDE_FRACTION = 0.15;
/** The longest time between two cuts over which a body is taken to have kept its speed, in s: one slow frame. */
export const MAX_CUT_INTERVAL = 0.1;
/** A pin nearer to the cut than this fraction of an edge is on neither side, so that rounding does not choose one. */
export const PIN_ON_CUT_FRACTION: f32 = 1e-3;
/** A particle within this fraction of an edge from the cut is on the cut already, and is not moved. */
export const ON_CUT_FRACTION: f32 = 0.01;
/** When particles are moved onto a cut, a triangle keeps this fraction of its first area, so that it is no sliver. */
export const SNAP_KEPT_AREA: f32 = 0.15;
/** The smaller fraction that a triangle keeps where the cut edge would otherwise stray past `SNAP_MAX_STRAY`. */
export const SNAP_MIN_AREA: f32 = 0.04;
/** How far a cut edge may stay from the blade's path, in cells, before it looks jagged. */
export const SNAP_MAX_STRAY: f32 = 0.18;
/** A move that changes the area round a particle by more than this fraction would dent a border or a crease. */
export const SNAP_MAX_AREA_CHANGE: f32 = 0.03;
/** The same for the volume round a particle of a solid, whose surface is coarse, and the cost of each unit of that fraction. */
export const SNAP_MAX_VOLUME_CHANGE: f32 = 0.35;
export const SNAP_VOLUME_COST: f32 = 2;
/** The greatest fraction of area that `Body.areaChange` makes up for. It keeps the density positive and finite. */
export const SNAP_MAX_TOTAL_AREA_CHANGE = 0.95;
/**
 * The cost of a move for each cell of its length, where falling short by the whole distance costs 1. Short moves
 * distort less.
 */
export const SNAP_LENGTH_COST: f32 = 0.15;
