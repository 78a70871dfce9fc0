import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import type {
  ContactOptions,
  CapsulesDefOf,
  GarmentOptionsOf,
  MeshClothDefOf,
  MeshSoftBodyDefOf,
  MeshColliderDefOf,
  SceneBinding,
} from '../render/types.js';
import type { Collider } from '../types/collider.js';

/** Babylon's classes, as the calls take them. */
export interface BabylonObjects {
  node: TransformNode;
  mesh: Mesh;
  bone: Bone;
}

/**
 * With any of these, or with pins on a skinned mesh, cloth follows an animation.
 * @interface
 */
export type GarmentOptions = GarmentOptionsOf<BabylonObjects>;
/**
 * What `billow.addCloth` takes.
 * @interface
 */
export type MeshClothDef = MeshClothDefOf<BabylonObjects>;
/** What `billow.addSoftBody` takes. */
export type MeshSoftBodyDef = MeshSoftBodyDefOf<BabylonObjects>;
/**
 * What `billow.addCapsules` takes.
 * @interface
 */
export type CapsulesDef = CapsulesDefOf<BabylonObjects>;
/**
 * What `billow.addCollider` takes.
 * @inlineType MeshColliderDefOf
 * @inlineType FittedColliderDef
 */
export type MeshColliderDef = MeshColliderDefOf<BabylonObjects>;

/** A simulation that a Babylon scene advances before each render, after animations. It is disposed with the scene. */
export interface BillowScene extends SceneBinding<BabylonObjects> {
  /** Lets a Physics V2 body push cloth and soft bodies, and be pushed back if it is dynamic. */
  addPhysicsBody(body: PhysicsBody, def?: ContactOptions): Collider;
  /** Lets the pointer drag a collider's mesh, or grab a body's. Returns the undo. */
  makeDraggable(mesh: AbstractMesh): () => void;
}
