/** The public option types that do not depend on a renderer. */
import type { ClothDef, PerVertex, SoftBodyDef } from '../types/body.js';
import type { ColliderOptions, ColliderShape } from '../types/collider.js';

/** The fields that come from the render mesh. */
type FromMesh = 'mesh' | 'position' | 'rotation';

/** A distance that is painted in the mesh's vertex colours. */
export interface PaintedDistance {
  /** The channel that holds it. Required. */
  channel: 'r' | 'g' | 'b' | 'a';
  /** The distance where that channel is 1, in m. Required. */
  scale: number;
}

/** The limits of a garment. Distances are in world m. */
export interface GarmentLimits {
  /** How far a vertex may move from where skinning puts it, in m. 0, or a pin, skins it exactly. Default: Infinity. */
  maxDistance?: PerVertex | PaintedDistance;
  /** How far a vertex may go from there towards the body, in m. Default: Infinity. */
  backstop?: PerVertex | PaintedDistance;
}

/** The options of cloth that every binding takes. */
export type MeshClothOptions = Omit<ClothDef, FromMesh>;

/** What `billow.addSoftBody` takes. Pins name the mesh's own vertices, and see them in its own space. */
export interface MeshSoftBodyDef extends Omit<SoftBodyDef, FromMesh> {
  /** Cells of tetrahedra along the mesh's longest side. Default: 10, and up to 20 for a slender shape. */
  cells?: number;
  /** Whether large triangles are split so that they can bend, as a tear also does. Default: whether it can tear. */
  subdivide?: boolean;
}

/** How a collider meets bodies. */
export type ContactOptions = Pick<ColliderOptions, 'friction' | 'layer' | 'mask'>;

/** The options of a collider that is fitted to a mesh or a bone. */
export type FittedColliderDef = ContactOptions &
  Partial<ColliderShape> & {
    /** Required. */
    shape: ColliderShape['shape'];
    /** In kg. With a mass it yields during contact, and the game applies `impulse`. Default: 0, which never yields. */
    mass?: number;
  };
