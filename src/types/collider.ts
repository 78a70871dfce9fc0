import type { Point, Quat, Rotation, SurfaceMesh, Vec3 } from './geometry.js';

/** What `addAnchor` takes. */
export interface AnchorDef {
  /** In m. Default: [0, 0, 0]. */
  position?: Vec3;
  /** Default: none. */
  rotation?: Quat;
}

/** A moving frame that pins can be attached to. */
export interface Anchor {
  /** Its entity in `simulation.world`. */
  readonly entity: number;
  /** False once removed. Any other use of a removed handle, `remove()` aside, throws. */
  readonly alive: boolean;
  /** As of the last tick or teleport, in m. */
  readonly position: Point;
  /** As of the last tick or teleport. */
  readonly rotation: Rotation;
  /** Where to draw it, in m: an anchor at its latest target, a collider blended between ticks as bodies are. */
  readonly drawnPosition: Point;
  /** The rotation that goes with `drawnPosition`. */
  readonly drawnRotation: Rotation;
  /**
   * Sets a kinematic target in world m, reached by the end of the next call that runs a tick. The latest target wins.
   * Default rotation: unchanged.
   */
  moveTo(position: Vec3, rotation?: Quat): void;
  /**
   * Like `moveTo`, for where an animation is at the end of the next `advance()`. The ticks stop short of it by the time
   * that they leave over, so its speed, and its skins', stays even when frames and ticks do not line up.
   */
  track(position: Vec3, rotation?: Quat): void;
  /** Moves there at once, with no sweep and no velocity. A body whose anchors all teleport moves with them. */
  teleport(position: Vec3, rotation?: Quat): void;
  /** Removes it, and releases the pins attached to it. It may be called twice. */
  remove(): void;
}

/** A collider's shape in its own frame. Cylinders and capsules lie along y. */
export type ColliderShape =
  | { shape: 'sphere'; /** In m. Required. */ radius: number }
  | { shape: 'plane'; /** It is solid behind. Default: [0, 1, 0]. */ normal?: Vec3 }
  | {
      shape: 'cylinder' | 'capsule';
      /** In m. Required. */
      radius: number;
      /** Tapers a capsule: the radius of its cap at +y, in m. A cylinder has none. Default: `radius`. */
      topRadius?: number;
      /** Overall, caps included, in m. Required. */
      height: number;
    }
  | { shape: 'box'; /** The whole edges along x, y and z, in m. Required. */ size: Vec3 }
  | { shape: 'tetrahedron'; /** In m. Required. */ vertices: readonly [Vec3, Vec3, Vec3, Vec3] }
  | { shape: 'mesh'; /** A thin shell, open or closed. Required. */ mesh: SurfaceMesh }
  | {
      /** Ground that is solid below, centred on its position in x and z. It cannot have a mass. */
      shape: 'heightfield';
      /** The y of each point, in m, from the least x and z. x runs fastest. Required. */
      heights: ArrayLike<number>;
      /** How many points there are along x and along z, each at least 2. Required. */
      points: readonly [number, number];
      /** The whole edges along x and z, in m. Required. */
      size: readonly [number, number];
    };

/** The settings that every shape has. */
export interface ColliderOptions extends AnchorDef {
  /** Coulomb coefficient, with no unit. A pair uses the geometric mean. Default: 0.5. */
  friction?: number;
  /**
   * The fraction of its speed with which a collider with a mass bounces off another collider, from 0 to 1. A pair uses the
   * greater of the two. Default: 0.4 for a sphere with a mass, and otherwise 0.
   */
  restitution?: number;
  /** Bits. Two entities collide when each one's layer is in the other's mask. Default: 1. */
  layer?: number;
  /** Bits. Default: all. */
  mask?: number;
  /** In kg. With a mass it is dynamic: gravity and contact move it. Default: 0, which only the game moves. */
  mass?: number;
  /** In m/s, for a collider with a mass. Default: [0, 0, 0]. */
  velocity?: Vec3;
  /** In rad/s about the world's axes, for a collider with a mass. Default: [0, 0, 0]. */
  angularVelocity?: Vec3;
  /** The fraction of gravity that a collider with a mass feels, with no unit. Default: 1. */
  gravityScale?: number;
}

/** What `addCollider` takes. */
export type ColliderDef = ColliderOptions & ColliderShape;

/** A rigid shape that bodies cannot enter. */
export interface Collider extends Anchor {
  /** Merges over the current settings. `position` and `rotation` teleport it. */
  set(def: ColliderOptions & Partial<ColliderShape>): void;
  /**
   * Deforms a mesh over the next ticks, as `moveTo` moves it: x, y, z of each vertex in its own frame, in m.
   * A `teleport` after it takes the vertices there at once.
   */
  moveVerticesTo(positions: ArrayLike<number>): void;
  /** A copy of the current shape and settings, as `addCollider` takes them. */
  readonly settings: ColliderDef;
  /** In m/s. */
  readonly velocity: Point;
  /** In rad/s about the world's axes. */
  readonly angularVelocity: Point;
  /** From bodies, summed over the last `step()` or `advance()`, in N·s. */
  readonly impulse: Point;
  /** The same about its position, in N·m·s. */
  readonly angularImpulse: Point;
}
