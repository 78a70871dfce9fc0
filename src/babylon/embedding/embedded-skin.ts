/** Lays out a mesh that a soft body carries: its own vertices first, then a tear's copies, then the wounds' faces. */
import type { Body } from '../../types/body.js';
import type { Artwork, Layout, Skin } from '../drawing/layout.js';
import { cross, dot, sequence, writeUnit } from '../drawing/vectors.js';
import type { Cage, Embedding } from './cage.js';
import { CageState } from './cage-state.js';
import { carrier } from './carrier.js';
import { nextCorner, prepareHide, type Hide } from './hide.js';
import { partHide } from './part-hide.js';
import { closeWounds, type Stitch } from './wound.js';

/** The cosine of the angle from a wound's mean normal past which a face is shaded on its own: 60°. */
const SHARP_FOLD = 0.5;

interface Placed {
  artwork: Artwork & Pick<Layout, 'triangleStarts'>;
  embedding: Embedding;
  vertexSources: Uint32Array;
  indices: Uint32Array;
  normals: Float32Array | undefined;
}

export function embeddedSkin(
  body: Body,
  cage: Cage,
  artwork: Artwork,
  embedding: Embedding,
  fine: boolean,
): Skin {
  let hide: Hide | undefined;
  return () => {
    const state = new CageState(body, cage);
    if (!fine && !state.torn) return layOut(body, cage, state, whole(artwork, embedding));
    hide ??= prepareHide(artwork, cage);
    return layOut(
      body,
      cage,
      state,
      state.torn ? torn(cage, state, hide) : whole(hide.artwork, hide.embedding),
    );
  };
}

function whole(artwork: Artwork, embedding: Embedding): Placed {
  const { indices, normals } = artwork;
  return { artwork, embedding, vertexSources: sequence(embedding.cells.length), indices, normals };
}

function torn(cage: Cage, state: CageState, hide: Hide): Placed {
  const { artwork } = hide;
  const parted = partHide(hide, state);
  const stitches = closeWounds(cage, state, hide, parted.lips);
  const own = hide.places.length;
  const firstStitch = own + parted.copies.length;
  const count = firstStitch + stitches.length;

  const vertexSources = sequence(count);
  const cells = new Uint32Array(count);
  const weights = new Float32Array(4 * count);
  const normals = new Float32Array(3 * count);
  const indices = new Uint32Array(parted.indices.length + stitches.length);
  cells.set(hide.embedding.cells);
  weights.set(hide.embedding.weights);
  normals.set(artwork.normals ?? []);
  indices.set(parted.indices);

  parted.copies.forEach(({ vertex, cell }, i) => {
    vertexSources[own + i] = vertex;
    cage.weigh((cells[own + i] = cell), artwork.positions, vertex, weights, 4 * (own + i));
    normals.copyWithin(3 * (own + i), 3 * vertex, 3 * vertex + 3);
  });

  // One vertex lends every inner face its UVs and colour: any two may lie far apart in the texture.
  hide.flesh ??= parted.lips[0]?.from.vertex;
  vertexSources.fill(hide.flesh ?? 0, firstStitch);
  normals.set(shadeWounds(stitches, hide.outward), 3 * firstStitch);
  stitches.forEach(({ cell, position }, i) => {
    const vertex = (indices[parted.indices.length + i] = firstStitch + i);
    cage.weigh((cells[vertex] = cell), position, 0, weights, 4 * vertex);
  });
  return {
    artwork,
    embedding: { cells, weights },
    vertexSources,
    indices,
    normals: artwork.normals && normals,
  };
}

/** A normal for each corner: that of all the faces at its stitch, or its own face's where the wound folds sharply. */
function shadeWounds(stitches: Stitch[], outward: number): Float32Array {
  const points = new Float64Array(3 * stitches.length);
  const shared = new Uint32Array(stitches.length);
  const firstCorners = new Map<Stitch, number>();
  stitches.forEach((stitch, i) => {
    for (let axis = 0; axis < 3; axis++) points[3 * i + axis] = stitch.position[axis];
    if (!firstCorners.has(stitch)) firstCorners.set(stitch, i);
    shared[i] = 3 * firstCorners.get(stitch)!;
  });
  const normals = new Float32Array(points.length);
  const sums = new Float64Array(points.length);
  const face = new Float64Array(3);
  for (let i = 0; i < shared.length; i++) {
    cross(points, i, nextCorner(i), nextCorner(nextCorner(i)), face);
    writeUnit(normals, 3 * i, outward * face[0], outward * face[1], outward * face[2]);
    for (let axis = 0; axis < 3; axis++) sums[shared[i] + axis] += outward * face[axis];
  }
  for (let i = 0; i < shared.length; i++) {
    const at = shared[i];
    writeUnit(face, 0, sums[at], sums[at + 1], sums[at + 2]);
    if (dot(face, 0, normals, i) > SHARP_FOLD) writeUnit(normals, 3 * i, face[0], face[1], face[2]);
  }
  return normals;
}

function layOut(body: Body, cage: Cage, state: CageState, placed: Placed): Layout {
  const { artwork, embedding, vertexSources, indices, normals } = placed;
  const { cells, weights } = embedding;
  const corners = new Uint32Array(weights.length);
  const particleOfVertex = new Uint32Array(cells.length);
  // A vertex of a removed piece rides a living particle, or it would stretch the bounds.
  const living = state.particles.find((particle) => particle >= 0) ?? 0;
  for (let vertex = 0; vertex < cells.length; vertex++) {
    const cell = cells[vertex];
    let heaviest = 4 * vertex;
    for (let corner = 0; corner < 4; corner++) {
      corners[4 * vertex + corner] = state.has(cell) ? state.particles[4 * cell + corner] : living;
      if (weights[4 * vertex + corner] > weights[heaviest]) heaviest = 4 * vertex + corner;
    }
    particleOfVertex[vertex] = corners[heaviest];
  }
  return {
    attributes: artwork.attributes,
    vertexSources,
    particleOfVertex,
    indices,
    triangleStarts: artwork.triangleStarts,
    lit: normals !== undefined,
    place: carrier(cage, state, body.particleCount, { corners, weights, normals }),
  };
}
