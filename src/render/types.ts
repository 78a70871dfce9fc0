/** The public types that every renderer's entry shares. */
import type { Body, ClothDef, PerVertex, RopeDef, Selection, SoftBodyDef } from '../types/body.js';
import type { Anchor, Collider, ColliderOptions, ColliderShape } from '../types/collider.js';
import type { Simulation } from '../types/simulation.js';

/** The fields that come from the render mesh. */
type FromMesh = 'mesh' | 'position' | 'rotation';

/** Values that are painted on the mesh. A pin is a value over a half. */
export type Painted =
  | {
      /** The channel of the vertex colours that holds them. Required. */
      channel: 'r' | 'g' | 'b' | 'a';
      /** What they are multiplied by. Default: 1. */
      scale?: number;
    }
  | {
      /** A custom attribute's name in the file, in any letter case, with or without its first underscores. Required. */
      attribute: string;
      /** What they are multiplied by. Default: 1. */
      scale?: number;
    };

/** The fields of any body that may be painted. */
export interface PaintedBodyFields {
  /** Held in place. A predicate or a paint that matches nothing is an error. Default: none. */
  pins?: Selection | Painted;
  /** Multiplies the density round each vertex, by 0.001 to 10⁶. Welded vertices take their least. Default: 1. */
  densityScale?: PerVertex | Painted;
  /** Likewise, every stiffness. Default: 1. */
  stiffnessScale?: PerVertex | Painted;
}

/** What a file has set up. */
export interface Model {
  /** In the order of their nodes. */
  bodies: Body[];
  /** In the order of their nodes. */
  colliders: Collider[];
  /** Removes them all. It may be called twice. */
  remove(): void;
}

/** The limits of a garment. Distances are in world m. */
export interface GarmentLimits {
  /** How far a vertex may move from where skinning puts it, in m. 0, or a pin, skins it exactly. Default: Infinity. */
  maxDistance?: PerVertex | Painted;
  /** How far a vertex may go from there towards the body, in m. Default: Infinity. */
  backstop?: PerVertex | Painted;
}

/** When cloth fades to its skin, or with no skin stands still. It also does while its mesh is hidden. */
export interface LodDef {
  /** It fades out while all of it is farther than this from every camera, in m. Required. */
  distance: number;
  /** Farther than this it takes fewer substeps, in proportion, down to 3. In m. Default: half of `distance`. */
  near?: number;
  /** It also fades out while it is outside every camera's view. Default: false. */
  offScreen?: boolean;
}

/** What `billow.createProxy` takes. */
export interface ProxyDef {
  /** The most vertices that it has. Default: 300. */
  points?: number;
}

/** What `billow.addBoneChain` takes. Its vertices are the joints, from the root on, which is pinned by default. */
export interface BoneChainDef extends Omit<RopeDef, FromMesh> {
  /** As for any body, in Hz. Default: 2. */
  springBack?: number;
  /** How far a joint may move from its animated place, in m. Default: Infinity. */
  maxDistance?: PerVertex;
  /** The length of the last bone, in m. Default: 0, for a chain that ends at its last joint. */
  tip?: number;
  /** How far each bone may turn from its animated pose, in rad: against the bone above it, and in all. Default: Infinity. */
  maxAngle?: number;
  /**
   * How far the end of each bone keeps from its character's colliders, in m: one for all; a list from the root down, whose
   * last goes on; or by bones' names, each for the bones below it too. Default: the cord's `thickness`.
   */
  radius?: number | readonly number[] | Readonly<Record<string, number>>;
  /** Level of detail. Default: none. */
  lod?: LodDef;
}

/** What `billow.addBoneChains` takes. Its vertices are the joints, root by root and longest branch first. */
export interface BoneChainsDef extends BoneChainDef {
  /** Joins each chain to its neighbours, joint by joint, as for a skirt. Default: false. */
  linked?: boolean;
  /** Whether side branches are simulated too, or only ride on each root's longest chain. Default: true. */
  branches?: boolean;
  /** As for any body. Default: 1, or 10 if it is `linked`. */
  substeps?: number | null;
}

/** What `billow.debug` draws: those that are true, or if none is, all that are not false. */
export interface DebugDef {
  /** Their outlines, in green. */
  colliders?: boolean;
  /** Yellow crosses. */
  pins?: boolean;
  /** From the skin, `maxDistance` outwards in cyan, and `backstop` inwards in red. */
  skin?: boolean;
  /** Each contact's point and normal, in magenta. */
  contacts?: boolean;
  /** How far the air round each body moves in 0.05 s, in white. */
  wind?: boolean;
  /** Each body's box: orange while it is awake, and blue while it sleeps or is faded out. */
  sleep?: boolean;
}

/** The options of cloth that every binding takes. */
export type MeshClothOptions = Omit<ClothDef, FromMesh | keyof PaintedBodyFields> & PaintedBodyFields;

/** The options of a soft body that every binding takes. */
export interface MeshSoftBodyOptions
  extends Omit<SoftBodyDef, FromMesh | keyof PaintedBodyFields>, PaintedBodyFields {
  /** Whether large triangles are split so that they can bend, as a tear also does. Default: whether it can tear. */
  subdivide?: boolean;
}

/** How a collider meets bodies and other colliders. */
export type ContactOptions = Pick<ColliderOptions, 'friction' | 'restitution' | 'layer' | 'mask'>;

/** The options of a collider that is fitted to a mesh or a bone. */
export type FittedColliderDef = ContactOptions &
  Partial<ColliderShape> & {
    /** Required. */
    shape: ColliderShape['shape'];
    /** In kg. With a mass it yields during contact, and reports its `impulse`. Default: 0, which never yields. */
    mass?: number;
  };

/** A renderer's classes. */
export interface SceneObjects {
  /** Anything with a transform. */
  node: { readonly name: string };
  /** A mesh with vertices of its own. */
  mesh: { readonly name: string };
  /** A bone of a skeleton. */
  bone: { readonly name: string };
}

/** With any of these, or with pins on a skinned mesh, cloth follows an animation. Distances are in world m. */
export interface GarmentOptionsOf<Of extends SceneObjects> extends GarmentLimits {
  /** A character, or its root, whose skin weights are copied and smoothed. Default: the mesh's own weights, or node. */
  wearer?: Of['node'];
  /** One bone of the wearer, or its name, that moves all the vertices, in place of weights. Default: none. */
  bone?: Of['bone'] | string;
}

/** What `billow.addCloth` takes. Pins name the mesh's own vertices, and see them in its own space. */
export interface MeshClothDefOf<Of extends SceneObjects> extends MeshClothOptions, GarmentOptionsOf<Of> {
  /** Whether the mesh's material draws and lights both sides meanwhile. Default: true, unless the mesh has a back. */
  twoSided?: boolean;
  /** Level of detail. It scales `blend`, over half a second. Default: none. */
  lod?: LodDef;
  /**
   * A coarse mesh in the same place, which is hidden and simulated, and carries this one. Pins, limits and scales then
   * name its vertices. Default: none.
   */
  proxy?: Of['mesh'];
}

/** What `billow.addSoftBody` takes. Pins and limits name the mesh's own vertices, and see them in its own space. */
export interface MeshSoftBodyDefOf<Of extends SceneObjects>
  extends MeshSoftBodyOptions, GarmentOptionsOf<Of> {
  /** Cells of tetrahedra along the mesh's longest side. Default: 10, and up to 20 for a slender shape. */
  cells?: number;
  /** Level of detail. It scales `blend`, over half a second. Default: none. */
  lod?: LodDef;
}

/** What `billow.addCapsules` takes. */
export interface CapsulesDefOf<Of extends SceneObjects> extends ContactOptions {
  /** The bones that get one, or their names. Default: all. */
  bones?: readonly (Of['bone'] | string)[];
  /** A bone that is thinner than this gets none, in m. Default: 0.02. */
  minRadius?: number;
}

/** What `billow.addCollider` takes. A size that is left out comes from the mesh; one that is given is in world m. */
export type MeshColliderDefOf<Of extends SceneObjects> = FittedColliderDef & {
  /** A bone of the mesh's skeleton, or its name, for a capsule, cylinder or sphere to lie along and follow. Default: none. */
  bone?: Of['bone'] | string;
  /** The joint at which that bone ends. Default: its first child, or else the end of the vertices that it moves. */
  to?: Of['bone'] | string;
};

/** The calls that bind a simulation to a scene, in any renderer. */
export interface SceneBinding<Of extends SceneObjects> {
  /** For wind, events and everything else that needs no mesh. */
  readonly simulation: Simulation;
  /** While true the simulation does not advance. Manual steps are still drawn. Default: false. */
  paused: boolean;
  /** Makes a mesh, or all those under any other node, one cloth, in place. Its shape in the world now is the rest shape. */
  addCloth(mesh: Of['node'], def?: MeshClothDefOf<Of>): Body;
  /** Fills a mesh, or all those under any other node, with tetrahedra, which then deform it in place. */
  addSoftBody(mesh: Of['node'], def?: MeshSoftBodyDefOf<Of>): Body;
  /** Adds a rope, which has no mesh until `show()` makes it a tube. */
  addRope(def: RopeDef): Body;
  /**
   * Adds a collider that is sized from a mesh, or from all those under any other node, and follows it.
   * A skinned `'mesh'` follows its animation too.
   * With a `bone`, the character's root will do.
   */
  addCollider(mesh: Of['node'], def: MeshColliderDefOf<Of>): Collider;
  /** Fits a tapered capsule, or two for a flat chest, to each bone of a skinned mesh, or of those under a node.
   * They overlap at the joints, and leave out the meshes and bones that are simulated, now or later. */
  addCapsules(character: Of['node'], def?: CapsulesDefOf<Of>): Collider[];
  /** Adds a rope that turns the root and the longest chain of bones below it: for hair, a tail or a strap. */
  addBoneChain(root: Of['bone'] | Of['node'], def?: BoneChainDef): Body;
  /** Makes every branch below these roots one body: a head of hair, or a skirt. */
  addBoneChains(roots: readonly (Of['bone'] | Of['node'])[], def?: BoneChainsDef): Body;
  /**
   * Sets up each node at or under the root that has the custom property `billow`. Its `type` is 'cloth', 'softBody',
   * 'collider', 'capsules' or 'boneChains', and the rest is that call's options, with nodes and bones by name.
   */
  addModel(root: Of['node']): Model;
  /** A body's options as they now stand, as JSON can hold them, in the form that the custom property `billow` takes. */
  describe(body: Body): Record<string, unknown>;
  /** Makes a coarse copy of a mesh, or of those under a node, without its small loose parts, as a hidden child of it, for `addCloth`'s `proxy`. */
  createProxy(mesh: Of['node'], def?: ProxyDef): Promise<Of['mesh']>;
  /** Draws what the simulation sees over the scene, until it is given `false`. Default: all of it. */
  debug(def?: DebugDef | false): void;
  /** Adds an anchor that follows the node, or a bone of the skeleton that moves it, which may be given by name. */
  addAnchor(node: Of['node'], bone?: Of['bone'] | string): Anchor;
  /** Makes the node ride the body's surface nearest it, at the offset that it has now. Returns the undo. */
  attachNode(node: Of['node'], body: Body): () => void;
  /** Makes a mesh for something made through `simulation`. Removing either one removes the other. */
  show(thing: Body | Collider): Of['mesh'];
  /** Whatever follows this node or its children, or is drawn by them, jumps with it in the next frame, and gains no speed. */
  teleport(root: Of['node']): void;
  /** Removes what it added and gives meshes their shapes back. It may be called twice. */
  dispose(): void;
}
