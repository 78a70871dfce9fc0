import type { cords, fabrics, solids } from '../presets.js';
import type { Anchor, Collider } from './collider.js';
import type { LineMesh, Point, Quat, Rotation, SurfaceMesh, TetMesh, Vec3 } from './geometry.js';
import type { Cord, Fabric, Solid } from './materials.js';

/** A list names input vertices; a predicate sees rest positions in the mesh's own space. */
export type Selection =
  ArrayLike<number> | { particles: ArrayLike<number> } | ((position: Point, vertex: number) => boolean);

/** The settings that cloth, soft bodies and ropes share, at creation and in `set()`. */
export interface BodyOptions {
  /** `true`: a spring breaks past 2.5 times its rest length. A number sets that ratio. Default: false. */
  tearing?: boolean | number;
  /**
   * `true` is by particles; `'surface'` is slower and lets layers lie thin. `'auto'` is `true` for cloth while it has no
   * pins and no skin, and otherwise `false`. Separate pieces always collide, as does the whole surface of a
   * torn soft body. Default: 'auto'.
   */
  selfCollision?: boolean | 'surface' | 'auto';
  /** Bits. Two entities collide when each one's layer is in the other's mask. Default: 1. */
  layer?: number;
  /** Bits. Default: all, so bodies collide with one another. */
  mask?: number;
  /** A disabled body stands still, touches nothing and is hit by no ray or cut. Default: true. */
  enabled?: boolean;
  /**
   * Inertia scale, from 0 to 1: how much it feels the acceleration, rotation and air speed of its skin's anchor, or
   * else of its first pin's. At 0 it hangs as if that anchor stood still. Default: 1.
   */
  inertia?: number;
  /**
   * Its own substeps a tick, in place of the simulation's. Bodies that may touch take the most among them.
   * Default: null, for the simulation's.
   */
  substeps?: number | null;
  /** Multiplies the simulation's gravity: 0 floats, and a negative one rises. Default: 1. */
  gravityScale?: number;
  /**
   * With a skin, from 0 to 1: it is drawn this far from the skin towards the simulation. At 0 it lies on the skin,
   * touches nothing and costs next to nothing; with no skin it then stands still. Default: 1.
   */
  blend?: number;
  /** With a skin: the natural frequency of a damped spring that pulls each particle to it, in Hz. Default: 0. */
  springBack?: number;
  /**
   * Scales the rest shape as it runs, at the same mass, by 0.1 to 10. A soft body may have a factor for each of its mesh's
   * axes. Default: 1.
   */
  restScale?: number | Vec3;
}

/**
 * One number for all, one for each input vertex, or a function that sees rest positions in the mesh's own space.
 * Where a function goes below 0, it counts as 0.
 */
export type PerVertex = number | ArrayLike<number> | ((position: Point, vertex: number) => number);

/** How closely a body follows an animation. Welded vertices take the least of their values. */
export interface SkinDef {
  /** The character: the skin lies in its frame, and jumps when it teleports. Required the first time. */
  anchor?: Anchor;
  /** How far a vertex may stray from its place on the skin, in m. 0 pins it there. Default: Infinity. */
  maxDistance?: PerVertex;
  /** How far a vertex may go behind its place on the skin, against the skin's normal, in m. Default: Infinity. */
  backstop?: PerVertex;
}

/** Where and how a body starts. */
export interface BodyDef extends BodyOptions {
  /** Where the mesh's origin goes, in m. Default: [0, 0, 0]. */
  position?: Vec3;
  /** The rotation about the mesh's origin. Default: none. */
  rotation?: Quat;
  /** In m/s. Default: [0, 0, 0]. */
  velocity?: Vec3;
  /** Held in place. A predicate that matches nothing is an error. Default: none. */
  pins?: Selection;
  /** Multiplies the density round each vertex, by 0.001 to 10⁶. Welded vertices take their least. Default: 1. */
  densityScale?: PerVertex;
  /** Likewise, every stiffness: against stretch, shear, bending and change of volume. Default: 1. */
  stiffnessScale?: PerVertex;
}

/** The settings of cloth alone, at creation and in `set()`. */
export interface ClothOptions {
  /** Its fields, or the name of one of `fabrics`. Default: `fabrics.cotton`, field by field. */
  fabric?: Partial<Fabric> | keyof typeof fabrics;
  /** XPBD constraints, or Hooke's law in the forces system. Default: 'constraint'. */
  springs?: 'constraint' | 'force';
  /**
   * With force springs, keeps each particle within `maxStretch` times its rest distance from its nearest pin.
   * Constraints need no tethers, and ignore this. Default: true.
   */
  tethers?: boolean;
  /** For closed meshes, in Pa above the air outside. A tear lets it out. Default: 0. */
  pressure?: number;
}

/** The settings of soft bodies alone, at creation and in `set()`. */
export interface SoftBodyOptions {
  /** Its fields, or the name of one of `solids`. Default: `solids.jelly`, field by field. */
  solid?: Partial<Solid> | keyof typeof solids;
}

/** The settings of ropes alone, at creation and in `set()`. */
export interface RopeOptions {
  /** Its fields, or the name of one of `cords`. Default: `cords.rope`, field by field. */
  cord?: Partial<Cord> | keyof typeof cords;
}

/** What `addCloth` takes. */
export interface ClothDef extends BodyDef, ClothOptions {
  /** The rest shape. Vertices at one place are welded. Required. */
  mesh: SurfaceMesh;
}

/** What `addSoftBody` takes. */
export interface SoftBodyDef extends BodyDef, SoftBodyOptions {
  /** The rest shape. Required. */
  mesh: TetMesh;
}

/** What `addRope` takes. */
export interface RopeDef extends BodyDef, RopeOptions {
  /** The rest shape. Required. */
  mesh: LineMesh;
}

/** A body's current settings. Cloth has the cloth fields, a soft body has `solid`, and a rope has `cord`. */
export interface BodySettings extends Required<BodyOptions>, ClothOptions {
  /** Every field, for cloth. */
  fabric?: Fabric;
  /** Every field, for a soft body. */
  solid?: Solid;
  /** Every field, for a rope. */
  cord?: Cord;
}

/** A body's current springs. */
export interface SpringList {
  /** Two particles a spring. */
  ends: Uint32Array;
  /** 0 structural, 1 shear, 2 bending. */
  families: Uint8Array;
  /** In m. */
  restLengths: Float32Array;
}

/** All that a body and one other thing have pressed on each other in a tick. */
export interface Contact {
  /** The body that it is reported for. In an event between two bodies, the older one. */
  body: Body;
  /** What that body touches. */
  other: Body | Collider;
  /** The centre of pressure, in world m. Where the two touch in several places, it may lie between them. */
  point: Point;
  /** The mean normal, of unit length. It points at `body`. */
  normal: Point;
  /** The net force on `body` along `normal`, in N, as a mean over the tick. */
  force: number;
}

/** A frame that rides a body's surface. */
export interface Marker {
  /** False once it, its body or the piece that it rode on has been removed. Reading its pose then throws. */
  readonly alive: boolean;
  /** As of the last tick, in world m. */
  readonly position: Point;
  /** How far the surface has turned since the marker was added. */
  readonly rotation: Rotation;
  /** Where to draw it, in world m: blended between ticks as its body is. */
  readonly drawnPosition: Point;
  /** The rotation that goes with `drawnPosition`. */
  readonly drawnRotation: Rotation;
  /** It may be called twice. */
  remove(): void;
}

/** A body as if it were rigid, with all its pieces together. */
export interface Motion {
  /** Its centre of mass, in world m. */
  position: Point;
  /** The rotation of its mesh that fits it best. A rope that was made straight shows no twist. */
  rotation: Rotation;
  /** Of its centre of mass, in m/s. */
  velocity: Point;
  /** About the world's axes, in rad/s: that of a rigid body with its shape and angular momentum. */
  angularVelocity: Point;
}

/** A cloth, a soft body or a rope. Pieces torn off stay in it. Every array it returns is a copy. */
export interface Body {
  /** Its entity in `simulation.world`. */
  readonly entity: number;
  /** False once removed. Any other use of a removed body, `remove()` aside, throws. */
  readonly alive: boolean;
  /** Which call made it. */
  readonly kind: 'cloth' | 'softBody' | 'rope';
  /** A tear only appends; indices hold until `reset()` or `restore()`, or until a winch adds or takes a particle. */
  readonly particleCount: number;
  /** In kg. A rope's is that of its `length`. */
  readonly mass: number;
  /** Of a rope at rest, with all its pieces, in m: as last set, even while a winch has some to go. 0 for other bodies. */
  readonly length: number;
  /** Whether it is at rest and costs next to nothing. */
  readonly asleep: boolean;
  /** A copy of the current settings. */
  readonly settings: BodySettings;
  /** Changes whenever the particles, triangles, tetrahedra or springs do, so a renderer knows to rebuild. */
  readonly revision: number;

  /** The particle made from an input vertex: the identity where nothing was welded. */
  particleOf(vertex: number): number;
  /** The first input vertex that a particle, or the one it was torn from, was made from. */
  vertexOf(particle: number): number;
  /** World x, y, z of each particle as of the last tick, in m. */
  positions(out?: Float32Array): Float32Array;
  /** x, y, z of each particle at rest, in m in the mesh's own space. A cut slides some away from their vertices. */
  restPositions(): Float64Array;
  /** x, y, z of each particle's velocity, in m/s. */
  velocities(out?: Float32Array): Float32Array;
  /** Like `positions()`, but blended between ticks by `advance()`: what to draw. */
  drawnPositions(out?: Float32Array): Float32Array;
  /** A unit normal for each drawn particle, on the side from which `triangles()` run counter-clockwise. */
  drawnNormals(out?: Float32Array): Float32Array;
  /** The world box round what is drawn, in m. */
  drawnBounds(): { min: Point; max: Point };
  /** The current surface, in particle indices, wound consistently: (b − a) × (c − a) points out of a closed one. */
  triangles(): Uint32Array;
  /** The current tetrahedra, in particle indices, each of positive rest volume. Empty for cloth. */
  tetrahedra(): Uint32Array;
  /** For each of the current triangles, tetrahedra or segments of a rope, its index in the input mesh. */
  sources(): Uint32Array;
  /** The current springs. A family that has no stiffness has none. A rope's are its segments, in order. */
  springs(): SpringList;
  /** The particles that are pinned. */
  pinned(): Uint32Array;
  /** The particles of each connected piece, heaviest piece first. */
  pieces(): Uint32Array[];
  /** Its pose and velocities as of the last tick. */
  motion(): Motion;
  /** One for each thing that it touches, oldest first, as of the last tick. A sleeping body keeps its contacts. */
  contacts(): Contact[];
  /** A frame that rides the surface nearest this point of the world, through tears too. */
  addMarker(point: Vec3): Marker;
  /** Its markers that are alive, oldest first. */
  markers(): Marker[];

  /** Places every particle, in world m, at rest. */
  setPositions(xyz: ArrayLike<number>): void;
  /** Shares a total impulse in N·s among the free particles, or among those within `radius` m of `point`. */
  applyImpulse(impulse: Vec3, at?: { point: Vec3; radius: number }): void;
  /** Spins the free particles about their centre of mass, by an angular impulse in N·m·s about the world's axes. */
  applyAngularImpulse(impulse: Vec3): void;
  /**
   * Moves it as it is, so that `motion()` gives this pose. Its velocities turn with it, and its pins hold it at the new
   * place, and what hangs from it goes along. Default rotation: the one that it has.
   */
  teleport(position: Vec3, rotation?: Quat): void;
  /** Holds particles in place, or attaches them to the anchor at their current offset. They pull back on one with a mass. */
  pin(selection: Selection, anchor?: Anchor): void;
  /** Lets particles go. Default: all. */
  unpin(selection?: Selection): void;
  /**
   * Pays a rope out, or reels it in, at one end, until its length is this many m. Its mass follows, and the rest of it
   * does not slide. Changes from frame to frame are followed as fast as they are made, and a single jump as fast as a
   * hanging load can follow. Reeling stops at a pin or a cut. Default end: 'first'.
   */
  setLength(length: number, end?: 'first' | 'last'): void;
  /**
   * Makes it follow a skin, which starts where the particles are. Pins that are attached to no anchor then follow the
   * skin. It merges over the current skin. `null`, or removing the anchor, removes the skin.
   */
  setSkin(def: SkinDef | null): void;
  /**
   * Poses the skin: x, y, z of each input vertex in m, and of its outward normal, in the anchor's frame. It is swept
   * over the next call that runs a tick, unless the anchor teleports. Default normals: the last given, or none.
   */
  moveSkinTo(positions: ArrayLike<number>, normals?: ArrayLike<number>): void;
  /** Removes the piece that holds this particle. Its particles keep their indices, with no mass or surface. */
  removePiece(particle: number): void;
  /** Merges over the current settings. */
  set(def: BodyOptions & ClothOptions & SoftBodyOptions & RopeOptions): void;
  /**
   * Back to the shape, place, velocity and pins it was created with, tears mended. Settings stay. So does a skin,
   * and the body is then put on that, at rest.
   */
  reset(): void;
  /** Removes the body. It may be called twice. */
  remove(): void;
}
