/** A collider, and its pairs with what may touch it. Only the shape and the past contacts last beyond a tick. */
import { Shape } from '../../../components/enums';
import { List, Rows } from '../memory';
import { BodyRecord } from './body';
import { FeatureCandidate } from './collide-state';
import { HeightfieldRecord } from './heightfield';
import { ProximityCacheRecord } from './proximity-cache';
import { PastContactRecord, RigidPairRecord } from './rigid-pair';
import { FacetRecord, FeatureRecord, NodeRecord } from './shape';

/**
 * Where a dynamic collider, its owner, touches another collider or a body, along the world's axes. Impulses are those on
 * the owner, times the substep, in kg·m.
 */
@unmanaged
export class ContactPoint {
  /** From the owner's centre, and from that of `other`, in m. */
  lever: v128;
  otherLever: v128;
  /** It points at the owner. */
  normal: v128;
  /** The owner's relative displacement in this substep, before contact, in m. */
  motion: v128;
  frictionImpulse: v128;
  /** What resists rolling on `other`, in kg·m². */
  rollingImpulse: v128;
  /** The solver's last change of the impulses, and its search direction: friction in x, y, z, then the normal impulse. */
  change: v128;
  direction: v128;
  normalImpulse: f32;
  friction: f32;
  restitution: f32;
  /** The distance at the start of the substep, in m. It is negative for an overlap. */
  separation: f32;
  /** The part of `separation` that only lets an engine's hit through, in m. */
  hitDepth: f32;
  /** The least displacement along the normal that the solver must give it, in m. */
  depth: f32;
  /** Inverse effective masses, in 1/kg: along the normal, and the greatest across it. */
  normalWeight: f32;
  tangentWeight: f32;
  /** The fraction of the substep after which the sweep found it. */
  time: f32;
  /** What the point lies on: `ON_BODY`, or its pair's `source`. 0 marks the point for removal. */
  source: u32;
  /** The other collider, if that has a mass. */
  other: ColliderRecord;
  /** Whether either side is round there. */
  rolls: bool;
  /** For `reducePoints`. */
  isSeen: bool;
  isKept: bool;

  /** For a point on a body: the PairRecord of that body and the owner. Otherwise 0. */
  pair: usize;
  /** Whether the body yields there. The three fields after this are then those of its `SoftContact`. */
  isSoft: bool;
  particles: v128;
  fractions: v128;
  inverseMasses: v128;
  /** Where two dynamic colliders squeeze a body: their pair. Both soft points have it, and so does the point between them. */
  squeezer: RigidPairRecord;

  // For a particle that lies on another collider, and so does not yield. Its `motion` is relative to that collider.
  /** The pair of that body and what the particle lies on. */
  support: PairRecord;
  /** A soft point has here the particle with the greatest weight. */
  particle: u32;
  /** The particle's slide along the support in this substep, and its position, before friction. */
  slide: v128;
  position: v128;
  supportNormal: v128;
  supportImpulse: v128;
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
  /** Quaternions at both ends of the tick, in the same hemisphere. A dynamic collider's are those of the substep. */
  startRotation: v128;
  endRotation: v128;

  /** Its moments of inertia about its own axes, over its mass, in m². */
  gyration: v128;

  // For a dynamic collider. Only its own island writes these.
  /** About its own axes, in 1/(kg·m²). */
  inverseInertia: v128;
  /** Its acceleration with no contact, in m/s² and rad/s². That of an engine's body includes the engine's forces. */
  gravity: v128;
  angularAcceleration: v128;
  velocity: v128;
  angularVelocity: v128;
  /** For an engine's body: how far the velocities that it began the tick with take it in a substep, in m and rad. */
  engineShift: v128;
  engineTurn: v128;
  /** What withheld hits have added to its pose at the tick's end, in m and rad, and to its velocities. See collide/rigid/withhold.ts. */
  withheldShift: v128;
  withheldTurn: v128;
  withheldVelocity: v128;
  withheldSpin: v128;
  /** The greatest restitution of those hits. */
  hitRestitution: f32;
  /** So far in the tick, and in the substep, in m. */
  displacement: v128;
  stepDisplacement: v128;
  /** `displacement` at the start of the substep, and how far bodies have moved it since to remove overlaps. */
  startDisplacement: v128;
  nudge: v128;
  /** How far it has been pushed back in the substep for the bodies that it has moved through another body, in m. */
  recoil: v128;
  /** In the substep, in rad. */
  turn: v128;
  /** The columns of its inverse inertia tensor about the world's axes, while its contact points are solved, and its rotation then. */
  inverseInertiaX: v128;
  inverseInertiaY: v128;
  inverseInertiaZ: v128;
  solvedRotation: v128;
  /** The displacement and the rotation vector that its contact points have given it so far, and that are yet to be applied. */
  shift: v128;
  twist: v128;
  /** What dynamic colliders have given it in this tick, in kg·m and kg·m²: impulses times the substep. */
  rigidImpulse: v128;
  rigidAngularImpulse: v128;
  /** The rolling resistance of the last substep, in N·m. */
  rollingTorque: v128;
  /** The most that this substep's contacts allow it, on colliders and on bodies, in kg·m². */
  rigidRollingLimit: f32;
  softRollingLimit: f32;
  /** The last pair through which a body pushed it. */
  softPair: PairRecord;
  inverseMass: f32;
  /** The most overlap that one substep removes, in m. */
  recovery: f32;
  /** A group is the dynamic colliders that may touch, directly or through others. The first member solves them all. */
  isFirst: bool;
  next: ColliderRecord;
  rigidPairCount: u32;
  rigidPairs: Rows<RigidPairRecord>;
  /** The address of its `RigidSearch`. */
  search: usize;
  contactPointCount: u32;
  /** How many of them the solver has had in an earlier round of this substep. */
  preparedCount: u32;
  contactPoints: Rows<ContactPoint>;
  pastContactCount: u32;
  pastContacts: Rows<PastContactRecord>;

  shape: Shape;
  /** A tapered capsule's greater radius, and its lesser, in m. */
  radius: f32;
  leastRadius: f32;
  /** A sphere or a capsule is the balls of radius `midRadius` + `slope` × y round its axis, from `bottom` to `top`. */
  bottom: f32;
  top: f32;
  midRadius: f32;
  slope: f32;
  /** The tangent of the angle whose sine is `slope`. */
  lean: f32;
  /** No part of it is farther from its centre, in m. */
  extent: f32;
  featureCount: u32;
  features: Rows<FeatureRecord>;
  featureNodeCount: u32;
  featureNodes: Rows<NodeRecord>;
  facets: Rows<FacetRecord>;
  /** For a mesh that deforms: how far each facet's corners move in the tick, from where `facets` has them. */
  facetMotions: Rows<FacetRecord>;
  facetNodeCount: u32;
  facetNodes: Rows<NodeRecord>;
  heightfield: HeightfieldRecord;
  /** Whether the mesh has an inside. */
  closed: bool;
  /** Six times a closed mesh's volume, in m³. It is negative if the facets face inwards. */
  sixVolumes: f32;
}

/** A collider with a body. Contact is solved in the collider's frame, where it stands still. */
@unmanaged
export class PairRecord {
  /** The collider's centre at the start of the tick, from the body's origin, and its displacement over the tick, in m. */
  start: v128;
  travel: v128;
  /** What the collider has received in this tick, in kg·m and kg·m²: impulses times the substep. */
  impulse: v128;
  angularImpulse: v128;
  /** The body's `Load`. */
  loadNormal: v128;
  loadPoint: v128;

  // The collider's frame in this substep.
  /** Where its centre ends up, and how far that moves. */
  center: v128;
  stepDisplacement: v128;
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
  /** As `impulse` and `angularImpulse`, but since the frame was set, and in the collider's frame. */
  push: v128;
  torque: v128;

  // The contact that is being solved.
  /** A triangle's particles, and their positions and displacements in the collider's frame. */
  particles: v128;
  local0: v128;
  local1: v128;
  local2: v128;
  motion0: v128;
  motion1: v128;
  motion2: v128;
  /** The normals at four points that were probed at once, axis by axis, in the body's frame. */
  normalX: v128;
  normalY: v128;
  normalZ: v128;
  /** The barycentric coordinates of the point that is nearest to a feature. */
  weights: v128;
  /** The impulses times the substep on the body, in its frame and in kg·m. Only the reaction changes its velocity. */
  reaction: v128;
  depenetration: v128;
  /** Whether static friction held it. */
  gripped: u32;

  body: BodyRecord;
  collider: ColliderRecord;
  /** The collider's row in the component tables, and its serial. */
  slot: u32;
  serial: u32;
  /** For a mesh: one for each particle. */
  proximityCaches: Rows<ProximityCacheRecord>;
  /** For a closed mesh: whether the body belongs inside it, as in a room. */
  encloses: bool;
  friction: f32;
  /** The collider's. It counts where it squeezes cloth against another collider. */
  restitution: f32;
  /** The distances that particles and triangles keep, and the longest edge for which a padded thickness does both, in m. */
  thickness: f32;
  clearance: f32;
  coveredEdge: f32;
  /** The most penetration that one substep removes, in m. */
  recovery: f32;
  /** A particle is being dragged if a substep must push it out by more than this, in m. */
  snagDepth: f32;
  /** A particle under static friction that moves less than this in a substep does not move at all, in m. */
  creep: f32;
  /** How hard a particle is pressed that two colliders squeeze by its thickness, as a push in a substep, in m. */
  squeeze: f32;
  /** No point of the surface moves farther than this in the substep, in m. */
  sweep: f32;
  /** The fraction of the tick that has passed when the substep ends, and the substep's own fraction. */
  time: f32;
  span: f32;
  /** Whether the collider rotates in the substep, and whether it has a mass. */
  turning: u32;
  dynamic: u32;
  /** Whether the collider loads the body: it has a mass, or drives a corner into cloth. See solve/mass/. */
  isLoad: u32;
  /** The collider's bit in the body's `filters`, or 0. */
  filterBit: u32;
  /** Whether this substep adds to its `Load`. */
  sampled: u32;
  /** Whether its contacts are kept, and solved again together. */
  relaxed: u32;
  /** Where they are among the body's `softContacts`. */
  firstContact: u32;
  contactCount: u32;
  /** Whether this pass fills the body's `supports`. */
  notesSupports: u32;
  /** Whether a triangle was pushed so far that its neighbours may now be in the collider. */
  needsAnotherRound: u32;

  /** What the last search found, and whether all of it is here. */
  listed: u32;
  candidateCount: u32;
  candidates: Rows<FeatureCandidate>;
  /** The first particle of each block that was near, in order and ended by NONE. */
  keptBlocks: List<u32>;
  /** For each particle of those blocks, where it may go before the next search. See collide/margins.ts. */
  margins: List<v128>;
}
