/** What the drawing code shares: a mesh's data as plain arrays, and the current vertex layout of a body's mesh. */
import type { Mat4 } from '../../../components/math/matrix.js';
import type { VertexOrder } from '../drawn.js';

export interface Attribute {
  data: Float32Array;
  /** Floats a vertex. */
  size: number;
}

/** A render mesh in its own space. */
export interface MeshData {
  /** By name ('position', 'normal', 'tangent', 'uv', 'color' and so on), as authored. */
  attributes: Map<string, Attribute>;
  /** x, y, z of each vertex in the pose that became the rest shape. */
  positions: Float32Array;
  /** In the same pose. */
  normals: Float32Array | undefined;
  indices: Uint32Array;
  /** 1 where (b − a) × (c − a) points out of a triangle's front, and -1 where it points out of its back. */
  front: number;
}

/** A body's mesh between one tear and the next. */
export interface Layout {
  /** What the vertices copy: UVs, colours and the like. */
  attributes: Map<string, Attribute>;
  /** For each vertex, the one in `attributes` that it copies. */
  vertexSources: Uint32Array;
  particleOfVertex: Uint32Array;
  indices: Uint32Array;
  /** Where each of the game's triangles starts, and the last one ends, when they no longer match one to one. */
  triangleStarts?: Uint32Array;
  /** Whether `place` writes normals. */
  hasNormals: boolean;
  /** Where every vertex lies on a particle. `place` is then given the particles in this order. */
  order?: VertexOrder;
  /** For a rope, whose ends a winch moves: writes the UVs that have changed, and returns whether any have. */
  mapTexture?(uvs: Float32Array): boolean;
  /** The particles that carry a vertex, with their weights. Default: the one of `particleOfVertex`. */
  carriersOf?(vertex: number): number[][];
  /**
   * Writes positions and normals from the particles. All three are in the mesh's own space. `box` is round the particles: it
   * returns true if it has left that round the vertices.
   */
  place(
    particles: Float32Array,
    positions: Float32Array,
    normals: Float32Array,
    toWorld: Mat4,
    toLocal: Mat4,
    box: number[],
  ): boolean | void;
}

/** Lays a mesh out for the body's present topology. */
export type LayoutBuilder = () => Layout;
