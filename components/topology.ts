/** Which elements make up a body: those cooked from the game's mesh, and the current ones. */
import type { EntityRecord } from './entity.js';
import type { BodyKind } from './enums.js';
import type { Quadruple } from './math/quaternion.js';
import type { Triple } from './math/vector.js';
import type { IndexList } from './storage/index-list.js';
import type { TracedThreads } from './traced-threads.js';
import type { Winding } from './winch.js';

/** A load that lies on a body: another body, or a collider with a mass. */
export interface Rest {
  /** Of the load. */
  serial: number;
  /** The particle under the load. */
  particle: number;
  /** The load's nearest particle to that, or on a collider, that particle's place in its frame, in m. */
  loadParticle: number;
  place: Triple;
  /** After the last tick: the distance between those two, in m, and the load's speed, in m/s. */
  gap: number;
  speed: number;
}

/** A welded and cleaned mesh with its springs. It never changes, so bodies share it, and `reset()` rebuilds the body from it. */
export interface RestMesh {
  kind: BodyKind;
  /** Particles per cell: 2 for a rope's segments, 3 for triangles, 4 for tetrahedra. */
  cellStride: number;
  /** The input's positions, cells, UVs and points along its first edge, as given. */
  vertices: Float64Array;
  inputCells: Uint32Array;
  uvs: Float32Array | undefined;
  inputColumns?: number;
  /** A grid's points along its first edge; 0 for any other mesh. */
  columns: number;
  particleOfVertex: Uint32Array;
  vertexOfParticle: Uint32Array;
  /** The middle of the mesh, in its own space. */
  center: Triple;
  /** x, y, z, 0 for each particle, from `center`. */
  rest: Float32Array;
  /** In particle indices. */
  cells: Uint32Array;
  /** Each cell's index in the input. */
  sources: Uint32Array;
  /** Worked out for the first body: the rest lengths, in m, and where each run of one family starts, and the last ends. */
  springs: {
    ends: Uint32Array;
    families: Uint8Array;
    weights: Float32Array;
    restLengths?: Float32Array;
    runs?: number[];
  };
  /** Whether the surface encloses a volume. */
  closed: boolean;
  /** Cloth has these unless its structural and shear springs line up as threads. */
  threads?: TracedThreads;
}

/** The range of `densityScale` and `stiffnessScale`. */
export const MIN_SCALE = 1 / 1024;
export const MAX_SCALE = 1e6;

/** How a body was placed when it was made. */
export interface Placement {
  position: Triple;
  rotation: Quadruple;
  velocity: Triple;
  pins: Uint32Array;
  /** Each particle's `densityScale` and `stiffnessScale`, side by side. Empty where it has neither. */
  scales: Float32Array;
}

/** A pin that follows an anchor. On a dynamic collider it pulls back, and so its particle is not flagged as `pinned`. */
export interface AttachedPin {
  readonly anchor: EntityRecord;
  /** In the anchor's frame, in m. */
  readonly offset: Triple;
}

/** How far a body's level of detail has faded it. The simulation only keeps it, for snapshots. */
export interface Fade {
  /** The game's own `blend`, which is the most that the body fades in to. */
  full: number;
  /** From 0 for faded out to 1 for faded in. It is −1 until the first frame. */
  presence: number;
}

/** What a rope has when it stands for bones. */
export interface Strands {
  /** A `StrandJointRecord` for each particle. */
  joints: Float32Array;
  /** Strands with the same number are of one character. They overlap as they were modelled, and never meet. */
  character: number;
  /** The serials of the character's own colliders, and of any soft body that it grows from, and their rows of the lists in `StrandsRecord`. */
  colliders: Float64Array;
  radii: Float32Array;
  sides: Float32Array;
  normals: Float32Array;
}

export interface Topology {
  /** Counts the changes of topology. */
  revision: number;
  /** The revision at which the elements were last built from the mesh. */
  builtRevision: number;
  readonly mesh: RestMesh;
  readonly placement: Placement;
  /** Its particles are consecutive entities. Ids are reserved up to the capacity, a multiple of 4. */
  firstParticle: number;
  particleCount: number;
  particleCapacity: number;
  /** Rows, in the order that decides the solver's. */
  readonly springs: IndexList;
  /**
   * One bit for each spring family that is left out. Its springs are no entities, but they keep their rows
   * and follow the tears, so that the family can be brought back.
   */
  leftOut: number;
  /** Rows. Empty for cloth. */
  readonly tetrahedra: IndexList;
  /** Three particles a triangle, or two a segment of a rope. Empty for a soft body, whose surface is derived. */
  readonly triangles: IndexList;
  /** Each triangle's or tetrahedron's index in the input. */
  readonly sources: IndexList;
  /** The pinned particles that are attached to an anchor. The other pinned ones stay in place. */
  readonly attachedPins: Map<number, AttachedPin>;
  /** The anchor in whose frame its skin lies, if it has one. Pins that are attached to no anchor then follow the skin. */
  skinAnchor?: EntityRecord;
  /** The mean force on it from its pins on colliders with a mass, in its last awake tick, in N. */
  pinPull?: Triple;
  /** What lies on it, and is not being simulated. */
  rests?: Rest[];
  /** From when it fades in or is enabled until its next tick, if an anchor carries it. */
  resuming?: boolean;
  /** If a binding's `lod` drives its `blend`. */
  fade?: Fade;
  /** If it is a rope that stands for bones. */
  strands?: Strands;
  /** The ends of a rope whose length has been set. */
  winding?: Winding;
}

/** Whether a body still has the elements that it was built with. Its springs are then consecutive entities. */
export const isAsBuilt = ({ revision, builtRevision }: Topology): boolean => revision === builtRevision;

/** Whether a tear or a cut has split any particle. */
export function isTorn({ particleCount, mesh, winding, sources }: Topology): boolean {
  return particleCount > (winding ? sources.length + 1 : mesh.vertexOfParticle.length);
}
