/** Lists a pair's candidates: boxes the features that lie where its two sides overlap, and hashes the boxes. */
import { BodyRecord, isSolid } from '../layout/body';
import { ContactKind, ContactPair, ContactScope } from '../layout/contact-pair';
import { Box, SpatialHash } from '../layout/search';
import { Edge } from '../layout/topology';
import { boxesOverlap } from '../math/box';
import {
  add,
  cross,
  cube,
  greater,
  lane0,
  lane1,
  lane2,
  lesser,
  mul,
  scale,
  splat,
  sub,
  sums,
  zero,
} from '../math/vector';
import { growList, growRows, List, NONE, Rows } from '../memory';
import { padCandidates } from './candidates';
import { reserveBatch } from './closest';
import { clearHash, findOverlaps } from './hash';
import { updateContactNormals } from './normals';
import { filterParticles, LARGER_RADII } from './particles';
import { filterPenetrating } from './penetration';
import { filterSurfaces } from './surfaces';

/** The most candidates for each feature. It bounds the work when a body is crushed to a point. */
const MAX_CANDIDATES: u32 = 32;
/** With more pieces than this, comparing their boxes costs more than it saves. */
const MAX_PIECES_COMPARED: u32 = 128;

// @inline
function empty(box: Box): void {
  box.lower = splat(f32.MAX_VALUE);
  box.upper = splat(-f32.MAX_VALUE);
}

// @inline
function include(box: Box, lower: v128, upper: v128): void {
  box.lower = lesser(box.lower, lower);
  box.upper = greater(box.upper, upper);
}

/** Sets `region` round every place where two of a body's pieces come within `reach`. */
function findWherePiecesMeet(body: BodyRecord, region: Box, reach: v128): void {
  const contact = body.contact;
  const boxes = contact.pieceBoxes;
  for (let i: u32 = 0; i < body.topology.pieceCount; i++) empty(boxes[i]);
  for (let i: u32 = 0; i < contact.vertexCount; i++) {
    const p = contact.vertices[i];
    include(
      boxes[body.topology.piece[p]],
      sub(body.particles.position[p], reach),
      add(body.particles.position[p], reach),
    );
  }
  empty(region);
  for (let i: u32 = 1; i < body.topology.pieceCount; i++) {
    for (let j: u32 = 0; j < i; j++) {
      const lower = greater(boxes[i].lower, boxes[j].lower);
      const upper = lesser(boxes[i].upper, boxes[j].upper);
      if (i32x4.all_true(f32x4.le(lower, upper))) include(region, lower, upper);
    }
  }
}

/**
 * Whether the surface bends at an edge by more than an angle, given as its squared sine. Where it does not, whatever
 * reaches the edge meets a vertex or a triangle first.
 */
// @inline
function isFeatureEdge(position: List<v128>, edge: Edge, least: f32): bool {
  if (edge.right === NONE) return true;
  const a = position[edge.a];
  const side = sub(position[edge.b], a);
  const left = cross(side, sub(position[edge.left], a));
  const right = cross(sub(position[edge.right], a), side);
  const products = sums(mul(left, right), mul(left, left), mul(right, right), zero());
  return lane0(products) * abs<f32>(lane0(products)) < (1 - least) * lane1(products) * lane2(products);
}

/** The squared sine of the least bend that can hide much of the gap under the longest edge of either side. */
// @inline
function leastBend(pair: ContactPair): f32 {
  const sine = min<f32>(
    0.5,
    pair.gap / (max<f32>(pair.first.contact.greatestRadius, pair.second.contact.greatestRadius) * 2),
  );
  return sine * sine;
}

/**
 * Adds the box that each feature of `corners` particles sweeps, if it touches the grid's region; and then shrinks the
 * region to those boxes. Feature i's particles start at `particles[i × stride]`.
 */
// @inline
function boxFeatures(
  pair: ContactPair,
  hash: SpatialHash,
  body: BodyRecord,
  particles: List<u32>,
  count: u32,
  corners: u32,
  stride: u32,
): void {
  // Seen from a frame that moves with the bodies, what they do together sweeps nothing.
  const drift = scale(add(pair.second.contact.leastMove, pair.second.contact.mostMove), 0.5);
  const offset = body === pair.first ? pair.offset : zero();
  const least = min<f32>(pair.first.contact.leastRadius, pair.second.contact.leastRadius);
  const position = body.particles.position;
  const previous = body.particles.previous;
  const regionLower = hash.lower;
  const regionUpper = hash.upper;
  let margin = cube((pair.gap + pair.searchMargin) / 2);
  let allLower = regionUpper;
  let allUpper = regionLower;
  const bend = leastBend(pair);
  let added = hash.count;
  for (let i: u32 = 0; i < count; i++) {
    const p = particles[i * stride];
    let from = previous[p];
    let to = position[p];
    let fromUpper = from;
    let toUpper = to;
    if (corners > 1) {
      const q = particles[i * stride + 1];
      const r = corners > 2 ? particles[i * stride + 2] : q;
      fromUpper = greater(from, greater(previous[q], previous[r]));
      toUpper = greater(to, greater(position[q], position[r]));
      from = lesser(from, lesser(previous[q], previous[r]));
      to = lesser(to, lesser(position[q], position[r]));
      if (corners > 3) {
        from = lesser(from, previous[particles[i * stride + 3]]);
        fromUpper = greater(fromUpper, previous[particles[i * stride + 3]]);
      }
    } else if (pair.kind === ContactKind.particles) {
      const radius = max<f32>(body.contact.radius[p], body.params.thickness);
      const uneven = LARGER_RADII * radius - least;
      margin = cube((radius > uneven ? radius : uneven) + pair.searchMargin / 2);
    }
    const lower = sub(add(lesser(to, add(from, drift)), offset), margin);
    const upper = add(add(greater(toUpper, add(fromUpper, drift)), offset), margin);
    if (!boxesOverlap(lower, upper, regionLower, regionUpper)) continue;
    if (corners === 2 && !isFeatureEdge(position, body.surface.edges[i], bend)) continue;
    hash.boxes[added].lower = lower;
    hash.boxes[added].upper = upper;
    hash.features[added++] = corners === 1 ? p : i;
    allLower = lesser(allLower, lower);
    allUpper = greater(allUpper, upper);
  }
  hash.count = added;
  hash.lower = greater(regionLower, allLower);
  hash.upper = lesser(regionUpper, allUpper);
}

/** Boxes one side of a pair. Returns whether any of its features is in the region. */
function boxSide(pair: ContactPair, hash: SpatialHash, body: BodyRecord, isFirst: bool): bool {
  const before = hash.count;
  if (pair.kind === ContactKind.edgeEdge)
    boxFeatures(pair, hash, body, changetype<List<u32>>(body.surface.edges), body.surface.edgeCount, 2, 4);
  else if (pair.kind === ContactKind.particles || isFirst)
    boxFeatures(pair, hash, body, body.contact.vertices, body.contact.vertexCount, 1, 1);
  else if (pair.kind === ContactKind.vertexTetrahedron)
    boxFeatures(pair, hash, body, body.topology.cells, body.topology.cellCount, 4, 4);
  else boxFeatures(pair, hash, body, body.surface.triangles, body.surface.triangleCount, 3, 3);
  return hash.count > before;
}

/** Returns whether there is room for more. */
function filter(pair: ContactPair, hash: SpatialHash): bool {
  // The last batch of four reads past the end.
  const needed = pair.count + hash.overlapCount + 4;
  if (needed > pair.capacity) {
    pair.capacity = needed + (needed >> 2);
    pair.candidates = growRows(pair.owner, pair.candidates, pair.capacity);
    pair.touching = growList(pair.owner, pair.touching, pair.capacity);
  }
  if (pair.kind === ContactKind.particles) filterParticles(pair, hash);
  else if (pair.kind === ContactKind.vertexTetrahedron) filterPenetrating(pair, hash);
  else filterSurfaces(pair, hash);
  return pair.count < MAX_CANDIDATES * hash.count;
}

// @inline
function mostFeatures(body: BodyRecord): u32 {
  return max<u32>(
    max<u32>(body.topology.cellCount, body.surface.triangleCount),
    max<u32>(body.surface.edgeCount, body.contact.vertexCount),
  );
}

/** Lists the pairs that come within the pair's gap and margin in this substep. */
export function findCandidates(pair: ContactPair): void {
  const owner = pair.owner;
  const first = pair.first;
  const second = pair.second;
  const contact = owner.contact;
  if (!contact.hash) {
    contact.hash = growRows(owner, changetype<Rows<SpatialHash>>(0), 1)[0];
    contact.batch = reserveBatch(owner);
  }
  const hash = contact.hash;
  pair.count = 0;

  const reach = cube(pair.gap + pair.searchMargin + pair.motion);
  hash.lower = sub(greater(add(first.contact.lower, pair.offset), second.contact.lower), reach);
  hash.upper = add(lesser(add(first.contact.upper, pair.offset), second.contact.upper), reach);
  if (pair.scope === ContactScope.otherPieces && owner.topology.pieceCount <= MAX_PIECES_COMPARED) {
    findWherePiecesMeet(owner, changetype<Box>(hash), reach);
    if (v128.any_true(f32x4.gt(hash.lower, hash.upper))) return;
  }

  clearHash(owner, hash, mostFeatures(first) + mostFeatures(second));
  if (!boxSide(pair, hash, first, true)) return;
  hash.firstCount = hash.count;
  if ((first !== second || pair.kind === ContactKind.vertexTriangle) && !boxSide(pair, hash, second, false))
    return;
  findOverlaps(pair, hash, filter);
  if (pair.count === 0) return;
  padCandidates(pair, pair.count);
  if (pair.kind === ContactKind.particles) return;
  if (isSolid(first)) updateContactNormals(first);
  if (isSolid(second)) updateContactNormals(second);
}
