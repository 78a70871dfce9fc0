import type { Camera, Mesh, Object3D } from 'three';
import type {
  BoneChainDef,
  CapsulesDefOf,
  GarmentOptionsOf,
  MeshClothDefOf,
  MeshSoftBodyDefOf,
  MeshColliderDefOf,
  Model,
  SceneBinding,
} from '../render/types.js';

/** three.js's classes, as the calls take them. A bone is an `Object3D`, since `getObjectByName` returns one. */
export interface ThreeObjects {
  node: Object3D;
  mesh: Mesh;
  bone: Object3D;
}

/**
 * With any of these, or with pins on a skinned mesh, cloth follows an animation.
 * @interface
 */
export type GarmentOptions = GarmentOptionsOf<ThreeObjects>;
/**
 * What `billow.addCloth` takes.
 * @interface
 */
export type MeshClothDef = MeshClothDefOf<ThreeObjects>;
/** What `billow.addSoftBody` takes. */
export type MeshSoftBodyDef = MeshSoftBodyDefOf<ThreeObjects>;
/**
 * What `billow.addCapsules` takes.
 * @interface
 */
export type CapsulesDef = CapsulesDefOf<ThreeObjects>;
/**
 * What `billow.addCollider` takes.
 * @inlineType MeshColliderDefOf
 * @inlineType FittedColliderDef
 */
export type MeshColliderDef = MeshColliderDefOf<ThreeObjects>;

/** What `billow.addVrm` needs of three-vrm's `VRM`. */
export interface Vrm {
  /** The avatar. */
  scene: Object3D;
  /** Its spring bones, if it has any. */
  springBoneManager?: object | null;
}

/** What `billow.addVrm` takes, for each of its bodies. The file gives the rest. */
export type VrmDef = Pick<
  BoneChainDef,
  'lod' | 'cord' | 'substeps' | 'gravityScale' | 'inertia' | 'mask' | 'maxDistance'
>;

/** A simulation that is bound to a three.js scene. The game advances it with `update()`. */
export interface BillowScene extends SceneBinding<ThreeObjects> {
  /**
   * Advances the simulation and moves the meshes. Call it each frame, after animations and before rendering.
   * After `dispose()` it does nothing.
   * @param seconds The time since the last frame, in s. Less than 0 counts as 0.
   * @param camera What levels of detail are measured from. Default: none, and all cloth is simulated.
   */
  update(seconds: number, camera?: Camera): void;
  /** Takes over the spring bones and colliders of a VRM 0.x or 1.0 avatar. Go on calling `vrm.update()`, before `update()`. */
  addVrm(vrm: Vrm, def?: VrmDef): Model;
  /** Lets the pointer drag a collider's mesh, or grab a body's. Returns the undo. */
  makeDraggable(mesh: Mesh, camera: Camera, canvas: HTMLElement): () => void;
}
