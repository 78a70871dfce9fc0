/** Lists a link's candidates: boxes the features that lie where its two sides overlap, and hashes the boxes. */
import { List, NONE, reserveList, reserveRows, Rows } from '../memory';
import { BodyRecord, Edge } from '../records';
import {
  add,
  cross,
  greater,
  lane0,
  lane1,
  lane2,
  lesser,
  mul,
  sums,
  scale,
  splat,
  sub,
  zero,
} from '../vector';
import { siftBuried } from './buried';
import { reserveBatch } from './closest';
import { findNormals } from './cook';
import { clearGrid, findOverlaps, Grid } from './hash';
import { LARGER_RADII, siftParticles } from './particles';
import { Box, isSolid, Kind, Link, pad, Scope } from './records';
import { siftSurfaces } from './surfaces';
import { cube, overlap } from './watch';

/** Bounds the candidates for each feature, when all are in one place. */
const MOST_CANDIDATES: u32 = 32;
/** With more pieces than this, comparing their boxes costs more than it saves. */
const MOST_PIECES_COMPARED: u32 = 128;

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
  for (let i: u32 = 0; i < contact.pieceCount; i++) empty(boxes[i]);
  for (let i: u32 = 0; i < contact.vertexCount; i++) {
    const p = contact.vertices[i];
    include(boxes[contact.piece[p]], sub(body.position[p], reach), add(body.position[p], reach));
  }
  empty(region);
  for (let i: u32 = 1; i < contact.pieceCount; i++) {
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
function isRidge(position: List<v128>, edge: Edge, least: f32): bool {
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
function leastBend(link: Link): f32 {
  const sine = min<f32>(
    0.5,
    link.gap / (max<f32>(link.first.contact.greatestRadius, link.second.contact.greatestRadius) * 2),
  );
  return sine * sine;
}

/**
 * Adds the box that each feature of `corners` particles sweeps, if it touches the grid's region; and then shrinks the
 * region to those boxes. Feature i's particles start at `particles[i × stride]`.
 */
// @inline
function boxFeatures(
  link: Link,
  grid: Grid,
  body: BodyRecord,
  particles: List<u32>,
  count: u32,
  corners: u32,
  stride: u32,
): void {
  // Seen from a frame that moves with the bodies, what they do together sweeps nothing.
  const drift = scale(add(link.second.contact.leastMove, link.second.contact.mostMove), 0.5);
  const offset = body === link.first ? link.offset : zero();
  const least = min<f32>(link.first.contact.leastRadius, link.second.contact.leastRadius);
  const position = body.position;
  const previous = body.previous;
  const regionLower = grid.lower;
  const regionUpper = grid.upper;
  let margin = cube((link.gap + link.slack) / 2);
  let allLower = regionUpper;
  let allUpper = regionLower;
  const bend = leastBend(link);
  let added = grid.count;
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
    } else if (link.kind === Kind.particles) {
      const radius = max<f32>(body.contact.radius[p], body.thickness);
      const uneven = LARGER_RADII * radius - least;
      margin = cube((radius > uneven ? radius : uneven) + link.slack / 2);
    }
    const lower = sub(add(lesser(to, add(from, drift)), offset), margin);
    const upper = add(add(greater(toUpper, add(fromUpper, drift)), offset), margin);
    if (!overlap(lower, upper, regionLower, regionUpper)) continue;
    if (corners === 2 && !isRidge(position, body.edges[i], bend)) continue;
    grid.boxes[added].lower = lower;
    grid.boxes[added].upper = upper;
    grid.features[added++] = corners === 1 ? p : i;
    allLower = lesser(allLower, lower);
    allUpper = greater(allUpper, upper);
  }
  grid.count = added;
  grid.lower = greater(regionLower, allLower);
  grid.upper = lesser(regionUpper, allUpper);
}

/** Boxes one side of a link. Returns whether any of its features is in the region. */
function boxSide(link: Link, grid: Grid, body: BodyRecord, isFirst: bool): bool {
  const before = grid.count;
  if (link.kind === Kind.edgeEdge)
    boxFeatures(link, grid, body, changetype<List<u32>>(body.edges), body.edgeCount, 2, 4);
  else if (link.kind === Kind.particles || isFirst)
    boxFeatures(link, grid, body, body.contact.vertices, body.contact.vertexCount, 1, 1);
  else if (link.kind === Kind.buried) boxFeatures(link, grid, body, body.cells, body.cellCount, 4, 4);
  else boxFeatures(link, grid, body, body.triangles, body.triangleCount, 3, 3);
  return grid.count > before;
}

/** Returns whether there is room for more. */
function sift(link: Link, grid: Grid): bool {
  // The last batch of four reads past the end.
  const needed = link.count + grid.overlapCount + 4;
  if (needed > link.capacity) {
    link.capacity = needed + (needed >> 2);
    link.candidates = reserveRows(link.owner, link.candidates, link.capacity);
    link.touching = reserveList(link.owner, link.touching, link.capacity);
  }
  if (link.kind === Kind.particles) siftParticles(link, grid);
  else if (link.kind === Kind.buried) siftBuried(link, grid);
  else siftSurfaces(link, grid);
  return link.count < MOST_CANDIDATES * grid.count;
}

// @inline
function mostFeatures(body: BodyRecord): u32 {
  return max<u32>(
    max<u32>(body.cellCount, body.triangleCount),
    max<u32>(body.edgeCount, body.contact.vertexCount),
  );
}

/** Lists the pairs that come within the link's gap and slack in this substep. */
export function findCandidates(link: Link): void {
  const owner = link.owner;
  const first = link.first;
  const second = link.second;
  const contact = owner.contact;
  if (!contact.grid) {
    contact.grid = reserveRows(owner, changetype<Rows<Grid>>(0), 1)[0];
    contact.batch = reserveBatch(owner);
  }
  const grid = contact.grid;
  link.count = 0;

  const reach = cube(link.gap + link.slack + link.motion);
  grid.lower = sub(greater(add(first.contact.lower, link.offset), second.contact.lower), reach);
  grid.upper = add(lesser(add(first.contact.upper, link.offset), second.contact.upper), reach);
  if (link.scope === Scope.otherPieces && contact.pieceCount <= MOST_PIECES_COMPARED) {
    findWherePiecesMeet(owner, changetype<Box>(grid), reach);
    if (v128.any_true(f32x4.gt(grid.lower, grid.upper))) return;
  }

  clearGrid(owner, grid, mostFeatures(first) + mostFeatures(second));
  if (!boxSide(link, grid, first, true)) return;
  grid.firstCount = grid.count;
  if ((first !== second || link.kind === Kind.vertexTriangle) && !boxSide(link, grid, second, false)) return;
  findOverlaps(link, grid, sift);
  if (link.count === 0) return;
  pad(link, link.count);
  if (link.kind === Kind.particles) return;
  if (isSolid(first)) findNormals(first);
  if (isSolid(second)) findNormals(second);
}
