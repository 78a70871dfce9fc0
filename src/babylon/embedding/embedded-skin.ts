/** Lays out a mesh that a soft body carries: its own vertices first, then a tear's copies, then the wounds' faces. */
import type { Body } from '../../types/body.js';
import type { Artwork, Layout, Skin } from '../drawing/layout.js';
import { cross, sequence, squaredDistance, writeUnit } from '../drawing/vectors.js';
import type { Cage, Embedding } from './cage.js';
import { CageState } from './cage-state.js';
import { carrier } from './carrier.js';
import { prepareHide, type Hide } from './hide.js';
import { partHide } from './part-hide.js';
import { closeWounds, type Stitch } from './wound.js';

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

  const onSkin = [...new Set(stitches)].filter((stitch) => stitch.vertex !== undefined);
  const corners = new Float64Array(9);
  const face = new Float64Array(3);
  for (let i = 0; i < stitches.length; i += 3) {
    for (let corner = 0; corner < 3; corner++) corners.set(stitches[i + corner].position, 3 * corner);
    cross(corners, 0, 1, 2, face);
    // One vertex lends a face all its UVs: any two may lie far apart in the texture.
    const source = nearestVertex(onSkin, stitches[i]);
    for (let corner = 0; corner < 3; corner++) {
      const vertex = (indices[parted.indices.length + i + corner] = firstStitch + i + corner);
      vertexSources[vertex] = source;
      cage.weigh((cells[vertex] = stitches[i + corner].cell), corners, corner, weights, 4 * vertex);
      writeUnit(normals, 3 * vertex, hide.outward * face[0], hide.outward * face[1], hide.outward * face[2]);
    }
  }
  return {
    artwork,
    embedding: { cells, weights },
    vertexSources,
    indices,
    normals: artwork.normals && normals,
  };
}

/** Remembered on the stitch, which several faces share. */
function nearestVertex(onSkin: Stitch[], stitch: Stitch): number {
  if (stitch.vertex !== undefined) return stitch.vertex;
  let least = Infinity;
  for (const other of onSkin) {
    const distance = squaredDistance(other.position, 0, stitch.position, 0);
    if (distance < least) [least, stitch.vertex] = [distance, other.vertex];
  }
  return stitch.vertex ?? 0;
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
