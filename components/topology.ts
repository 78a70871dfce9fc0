/** Which elements make up a body: as it was cooked from the game's mesh, and as it is today. */
import type { IndexList } from './index-list.js';
import type { Rider, Thing } from './things.js';

/** A mesh welded, cleaned and sprung. It never changes, and `reset()` rebuilds the body from it. */
export interface RestMesh {
  /** 3 where the cells are triangles, 4 where they are tetrahedra. */
  corners: 3 | 4;
  /** The input's positions, cells and UVs, as given. */
  vertices: Float64Array;
  inputCells: Uint32Array;
  uvs: Float32Array | undefined;
  /** A grid's points along its first edge; 0 for any other mesh. */
  columns: number;
  particleOfVertex: Uint32Array;
  vertexOfParticle: Uint32Array;
  /** The middle of the mesh, in its own space. */
  center: [number, number, number];
  /** x, y, z, 0 for each particle, from `center`. */
  rest: Float32Array;
  /** In particle indices. */
  cells: Uint32Array;
  /** Each cell's index in the input. */
  sources: Uint32Array;
  springs: { ends: Uint32Array; families: Uint8Array; weights: Float32Array };
  /** Whether the surface encloses a volume. */
  closed: boolean;
}

/** How a body was placed when it was made. */
export interface Placement {
  position: [number, number, number];
  rotation: [number, number, number, number];
  velocity: [number, number, number];
  pins: Uint32Array;
}

export interface Topology {
  readonly mesh: RestMesh;
  readonly placement: Placement;
  /** Its particles are consecutive entities. Ids are reserved up to the capacity, a multiple of 4. */
  firstParticle: number;
  particleCount: number;
  particleCapacity: number;
  /** Entities, in the order that decides the solver's. */
  readonly springs: IndexList;
  /**
   * One bit for each spring family that is left out. Its springs are no entities, but they keep their ids and fields
   * and follow the tears, so that the family can be brought back.
   */
  leftOut: number;
  /** Entities. Empty for cloth. */
  readonly tetrahedra: IndexList;
  /** Three particles a triangle. Empty for a soft body, whose surface is derived. */
  readonly triangles: IndexList;
  /** Each triangle's or tetrahedron's index in the input. */
  readonly sources: IndexList;
  /** The pinned particles that ride an anchor. The other pinned ones stay in place. */
  readonly riders: Map<number, Rider>;
  /** The anchor in whose frame its skin lies, if it has one. Pins that ride no anchor then ride the skin. */
  skinAnchor?: Thing;
}

/** Whether a tear or a cut has split any particle. */
export function isTorn({ particleCount, mesh }: Topology): boolean {
  return particleCount > mesh.vertexOfParticle.length;
}
