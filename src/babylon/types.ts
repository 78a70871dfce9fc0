import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import type { Body, ClothDef, PerVertex, SoftBodyDef } from '../types/body.js';
import type { Anchor, Collider, ColliderOptions, ColliderShape } from '../types/collider.js';
import type { Simulation } from '../types/simulation.js';

/** What the Babylon mesh settles. */
type FromMesh = 'mesh' | 'position' | 'rotation';

/** A distance that is painted in the mesh's vertex colours. */
export interface PaintedDistance {
  /** The channel that holds it. Required. */
  channel: 'r' | 'g' | 'b' | 'a';
  /** The distance where that channel is 1, in m. Required. */
  scale: number;
}

/** With any of these, or with pins on a skinned mesh, cloth follows an animation. Distances are in world m. */
export interface GarmentOptions {
  /** How far a vertex may stray from where skinning puts it, in m. 0, or a pin, skins it exactly. Default: Infinity. */
  maxDistance?: PerVertex | PaintedDistance;
  /** How far a vertex may go from there towards the body, in m. Default: Infinity. */
  backstop?: PerVertex | PaintedDistance;
  /** A character, or its root, whose nearest vertices lend their weights. Default: the mesh's own weights, or node. */
  wearer?: TransformNode;
  /** One bone of the wearer, or its name, that moves all the vertices, in place of weights. Default: none. */
  bone?: Bone | string;
}

/** What `billow.addCloth` takes. Pins name the mesh's own vertices, and see them in its own space. */
export interface MeshClothDef extends Omit<ClothDef, FromMesh>, GarmentOptions {
  /** Whether the mesh's material draws and lights both sides meanwhile. Default: true, unless the mesh has a back. */
  twoSided?: boolean;
}

/** What `billow.addSoftBody` takes. Pins name the mesh's own vertices, and see them in its own space. */
export interface MeshSoftBodyDef extends Omit<SoftBodyDef, FromMesh> {
  /** Cells of tetrahedra along the mesh's longest side. Default: 10, and up to 20 for a slender shape. */
  cells?: number;
  /** Whether large triangles are split so that they can bend, as a tear also does. Default: whether it can tear. */
  subdivide?: boolean;
}

/** How a collider meets bodies. */
export type ContactOptions = Pick<ColliderOptions, 'friction' | 'layer' | 'mask'>;

/** What `billow.addCollider` takes. A size that is left out comes from the mesh; one that is given is in world m. */
export type MeshColliderDef = ContactOptions &
  Partial<ColliderShape> & {
    /** Required. */
    shape: ColliderShape['shape'];
    /** In kg. With a mass it yields during contact, and the game applies `impulse`. Default: 0, which never yields. */
    mass?: number;
    /** A bone of the mesh's skeleton, or its name, for a capsule, cylinder or sphere to lie along and follow. Default: none. */
    bone?: Bone | string;
    /** The joint at which that bone ends. Default: its first child, or else the end of its skin. */
    to?: Bone | string;
  };

/** A simulation that a Babylon scene advances before each render, after animations. It is disposed with the scene. */
export interface BillowScene {
  /** For wind, events and everything else that needs no mesh. */
  readonly simulation: Simulation;
  /** While true the simulation does not advance. Manual steps are still drawn. Default: false. */
  paused: boolean;
  /** Makes this very mesh cloth, at rest as it stands in the world now. */
  addCloth(mesh: Mesh, def?: MeshClothDef): Body;
  /** Fills this very mesh with tetrahedra, which then carry it. */
  addSoftBody(mesh: Mesh, def?: MeshSoftBodyDef): Body;
  /** Adds a collider that is sized from the mesh, and follows it. */
  addCollider(mesh: AbstractMesh, def: MeshColliderDef): Collider;
  /** Has a Physics V2 body push cloth and soft bodies, and be pushed back if it is dynamic. */
  addPhysicsBody(body: PhysicsBody, def?: ContactOptions): Collider;
  /** Adds an anchor that follows the node, or a bone of the skeleton that moves it, which may be given by name. */
  addAnchor(node: TransformNode, bone?: Bone | string): Anchor;
  /** Makes a mesh for something made through `simulation`. Either one goes when the other does. */
  show(thing: Body | Collider): Mesh;
  /** Lets the pointer drag a collider's mesh, or grab a body's. Returns the undo. */
  makeDraggable(mesh: AbstractMesh): () => void;
  /** Whatever follows this node or its children jumps with it in the next frame, with no sweep and no speed. */
  teleport(root: TransformNode): void;
  /** Removes what it added and gives meshes their shapes back. It may be called twice. */
  dispose(): void;
}
