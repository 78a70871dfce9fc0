/** What the kernels know of a collider, and of a body and a collider that may touch. All of it is a cache. */
import { List, Rows } from '../memory';
import { BodyRecord } from '../records';

/** As `Shape` in components/tables.ts. */
export const enum Shape {
  sphere,
  plane,
  cylinder,
  capsule,
  box,
  tetrahedron,
  mesh,
}

/** A box of a bounding volume hierarchy. Its children follow it, so a walk needs no stack. */
@unmanaged
export class NodeRecord {
  lower: v128;
  upper: v128;
  /** The node after all of this one's descendants. */
  after: u32;
  /** A leaf's items; none for any other node. */
  first: u32;
  count: u32;
  /** The greatest of the features in it. */
  bend: f32;
  curvature: f32;
}

/** A triangle of a mesh collider. */
@unmanaged
export class FacetRecord {
  a: v128;
  b: v128;
  c: v128;
}

/** What can poke between particles: a ridge from a to b, or a corner, where they are equal. */
@unmanaged
export class FeatureRecord {
  a: v128;
  b: v128;
  /** Two directions that lead into the shape. It never pushes along them, so it cannot hold cloth on its inside. */
  inward0: v128;
  inward1: v128;
  /** How thickly it is covered, in m. */
  radius: f32;
  /** By how much the surface turns there, in rad, and by how much over a distance, in rad/m. */
  bend: f32;
  curvature: f32;
  isCorner: u32;
}

/** Where a corner of a free collider stands on another collider, along the world's axes. Pushes are in kg·m. */
@unmanaged
export class FootRecord {
  lever: v128;
  normal: v128;
  motion: v128;
  grip: v128;
  load: f32;
  friction: f32;
  /** How deep this substep took it, and how much of an older overlap is to be removed, in m. */
  depth: f32;
  overlap: f32;
}

@unmanaged
export class ColliderRecord {
  /** The box round the shape, in its own frame. A box's or cylinder's half size is thus `upper`. */
  lower: v128;
  upper: v128;
  /** A plane's normal in `face0`, or a tetrahedron's faces as (normal, distance from the origin). */
  face0: v128;
  face1: v128;
  face2: v128;
  face3: v128;
  corner0: v128;
  corner1: v128;
  corner2: v128;
  corner3: v128;
  /** Quaternions at the two ends of the tick, on the same side of the sphere. A free one's are those of the substep. */
  startRotation: v128;
  endRotation: v128;

  /** Its moments of inertia about its own axes, over its mass, in m². */
  gyration: v128;

  // With a mass. Only its own island writes these.
  /** About its own axes, in 1/(kg·m²). */
  inverseInertia: v128;
  gravity: v128;
  velocity: v128;
  angularVelocity: v128;
  /** Its move so far in the tick and in the substep, in m, and its turn in the substep, in rad. */
  moved: v128;
  stride: v128;
  turn: v128;
  inverseMass: f32;
  /** It with each collider that it may land on. */
  landingCount: u32;
  landings: Rows<PairRecord>;
  feet: Rows<FootRecord>;

  shape: u32;
  radius: f32;
  /** No part of it is farther from its centre, in m. */
  extent: f32;
  featureCount: u32;
  features: Rows<FeatureRecord>;
  featureNodeCount: u32;
  featureNodes: Rows<NodeRecord>;
  facets: Rows<FacetRecord>;
  facetNodeCount: u32;
  facetNodes: Rows<NodeRecord>;
  /** Whether the mesh has an inside. */
  closed: bool;
}

/** What one particle last found round it in a mesh. It is forgotten after each tick. */
@unmanaged
export class SightingRecord {
  /** Where it looked from, and a distance within which there is no facet but those listed. */
  facetBall: v128;
  /** The same for features, with none listed. */
  featureBall: v128;
  /** Where it is on the wrong side of a closed mesh: the plane that it must leave by. Otherwise zero. */
  exit: v128;
  /** The nearest facets, nearest first, and their distances. */
  facets0: v128;
  facets1: v128;
  distances0: v128;
  distances1: v128;
  count: u32;
}

/** A contact is worked out in the collider's frame, where the collider stands still. */
@unmanaged
export class PairRecord {
  /** The collider's centre at the start of the tick, from the body's origin, and its move over the tick, in m. */
  start: v128;
  travel: v128;
  /** What the collider has received in this tick, in kg·m and kg·m²: impulses times the substep. */
  impulse: v128;
  angularImpulse: v128;

  // The frame in this substep.
  /** Where the centre ends up, and its move. */
  center: v128;
  stride: v128;
  /** The columns of the rotation R at the substep's end, of Rᵀ, and of the change in Rᵀ over the substep. */
  axisX: v128;
  axisY: v128;
  axisZ: v128;
  inverseX: v128;
  inverseY: v128;
  inverseZ: v128;
  driftX: v128;
  driftY: v128;
  driftZ: v128;
  /** The box that the shape sweeps. */
  lower: v128;
  upper: v128;
  /** What the collider has received since the frame was set, in its own frame. */
  push: v128;
  torque: v128;

  // The contact in hand.
  /** A triangle's particles, and their places and motions. */
  particles: v128;
  place0: v128;
  place1: v128;
  place2: v128;
  motion0: v128;
  motion1: v128;
  motion2: v128;
  /** The share of each corner in the point that is nearest to a feature. */
  weights: v128;
  /** What the body gets, in its frame and in kg·m: with a change of velocity, and without. */
  reaction: v128;
  lift: v128;
  /** Whether friction held it still. */
  gripped: u32;

  body: BodyRecord;
  collider: ColliderRecord;
  /** The collider's row in the tables. */
  slot: u32;
  /** For a mesh: one for each particle. */
  sightings: Rows<SightingRecord>;
  friction: f32;
  /** What particles keep from the surface, in m. */
  thickness: f32;
  /** The most of an overlap that one substep removes, in m. */
  recovery: f32;
  /** A particle is being dragged if holding it takes more than this in a substep, in m. */
  dragging: f32;
  /** A gripped particle that moves less than this in a substep does not move at all, in m. */
  creep: f32;
  /** No point of the surface comes farther than this in the substep, in m. */
  sweep: f32;
  /** Whether the collider turns in the substep, whether it has a mass, and whether this pair braces particles. */
  turning: u32;
  free: u32;
  bracing: u32;
  /** Whether a triangle was pushed so far that its neighbours may now be in the collider. */
  unsettled: u32;
}

/** A body's working state for contact with colliders. */
@unmanaged
export class TouchRecord {
  /** The mean velocity of its pins. */
  pinVelocity: v128;
  /** Its longest edge today, in m. */
  longestEdge: f32;
  /** Whether it is stretched so far that it loses its grip on whatever drags it. */
  slipping: bool;
  /** How many particles the lists have room for. */
  capacity: u32;
  /** The box round each block of particles over the substep: lower, then upper. */
  blocks: List<v128>;
  /** For each particle: whether it is snagged, and whether it is close to a feature. */
  snagged: List<u8>;
  close: List<u8>;
  closeParticles: List<u32>;
  /** Whether it is a corner of a triangle that friction holds still. */
  gripped: List<u8>;
  /** For each particle: the pair, or none, whose immovable collider it lies on, and that collider's normal. */
  braces: List<PairRecord | null>;
  braceNormals: List<v128>;
  /** How far each particle has been lifted out of overlaps in this substep, and whether any has. */
  lifts: List<v128>;
  anyLifted: bool;
}
