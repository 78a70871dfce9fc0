import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import type {
  ContactOptions,
  FittedColliderDef,
  GarmentLimits,
  MeshClothOptions,
  MeshSoftBodyDef,
} from '../render/types.js';
import type { Body, RopeDef } from '../types/body.js';
import type { Anchor, Collider } from '../types/collider.js';
import type { Simulation } from '../types/simulation.js';

/** With any of these, or with pins on a skinned mesh, cloth follows an animation. Distances are in world m. */
export interface GarmentOptions extends GarmentLimits {
  /** A character, or its root, whose nearest vertices' weights are copied. Default: the mesh's own weights, or node. */
  wearer?: TransformNode;
  /** One bone of the wearer, or its name, that moves all the vertices, in place of weights. Default: none. */
  bone?: Bone | string;
}

/** What `billow.addCloth` takes. Pins name the mesh's own vertices, and see them in its own space. */
export interface MeshClothDef extends MeshClothOptions, GarmentOptions {
  /** Whether the mesh's material draws and lights both sides meanwhile. Default: true, unless the mesh has a back. */
  twoSided?: boolean;
}

/** What `billow.addCollider` takes. A size that is left out comes from the mesh; one that is given is in world m. */
export type MeshColliderDef = FittedColliderDef & {
  /** A bone of the mesh's skeleton, or its name, for a capsule, cylinder or sphere to lie along and follow. Default: none. */
  bone?: Bone | string;
  /** The joint at which that bone ends. Default: its first child, or else the end of the vertices that it moves. */
  to?: Bone | string;
};

/** A simulation that a Babylon scene advances before each render, after animations. It is disposed with the scene. */
export interface BillowScene {
  /** For wind, events and everything else that needs no mesh. */
  readonly simulation: Simulation;
  /** While true the simulation does not advance. Manual steps are still drawn. Default: false. */
  paused: boolean;
  /** Makes this mesh cloth, in place. Its current shape in the world is the rest shape. */
  addCloth(mesh: Mesh, def?: MeshClothDef): Body;
  /** Fills this mesh with tetrahedra, which then deform it in place. */
  addSoftBody(mesh: Mesh, def?: MeshSoftBodyDef): Body;
  /** Adds a rope, which has no mesh until `show()` makes it a tube. */
  addRope(def: RopeDef): Body;
  /** Adds a collider that is sized from the mesh, and follows it. */
  addCollider(mesh: AbstractMesh, def: MeshColliderDef): Collider;
  /** Lets a Physics V2 body push cloth and soft bodies, and be pushed back if it is dynamic. */
  addPhysicsBody(body: PhysicsBody, def?: ContactOptions): Collider;
  /** Adds an anchor that follows the node, or a bone of the skeleton that moves it, which may be given by name. */
  addAnchor(node: TransformNode, bone?: Bone | string): Anchor;
  /** Makes a mesh for something made through `simulation`. Removing either one removes the other. */
  show(thing: Body | Collider): Mesh;
  /** Lets the pointer drag a collider's mesh, or grab a body's. Returns the undo. */
  makeDraggable(mesh: AbstractMesh): () => void;
  /** Whatever follows this node or its children jumps with it in the next frame, with no sweep and no speed. */
  teleport(root: TransformNode): void;
  /** Removes what it added and gives meshes their shapes back. It may be called twice. */
  dispose(): void;
}
