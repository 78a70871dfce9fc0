/** Lists the candidates of two surfaces, by their trees. */
import { MAX_PIECES_COMPARED } from '../../tolerances/self-collide';
import { BodyRecord } from '../layout/body';
import { ContactKind, ContactPair, ContactScope } from '../layout/contact-pair';
import { Box, Feature, RUN, Search } from '../layout/search';
import { add, cube, greater, lesser, splat, sub } from '../math/vector';
import { growRows, Rows } from '../memory';
import { leastBend } from './bends';
import { padCandidates } from './candidates';
import { reserveBatch } from './closest';
import { filterPenetrating } from './penetration';
import { filterSurfaces } from './surfaces';
import { traverse } from './traversal';
import { fitTree } from './tree';

/** The most candidates for each feature. It bounds the work when a body is crushed to a point. */
export const MAX_CANDIDATES: u32 = 32;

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

/** Returns whether there is room for more. */
function filter(pair: ContactPair, search: Search): bool {
  // The last batch of four reads past the end.
  const needed = pair.count + search.overlapCount + 4;
  pair.candidates = growRows(pair.owner, pair.candidates, needed);
  if (pair.kind === ContactKind.vertexTetrahedron) filterPenetrating(pair, search);
  else filterSurfaces(pair, search);
  if (pair.count * 4 > MAX_CANDIDATES * search.count) search.crowded = true;
  return pair.count < MAX_CANDIDATES * search.count;
}

function searchTrees(pair: ContactPair, search: Search): void {
  const edges = pair.kind === ContactKind.edgeEdge;
  const isWithin = pair.first === pair.second;
  const region = changetype<Box>(isWithin ? changetype<usize>(search) : 0);
  const bend: f32 = edges && !search.isSuperset ? leastBend(pair) : 0;
  const first = fitTree(pair.first, edges ? Feature.edge : Feature.vertex, region, bend);
  const kind = edges
    ? Feature.edge
    : pair.kind === ContactKind.vertexTriangle
      ? Feature.triangle
      : Feature.tetrahedron;
  const second = isWithin && edges ? first : fitTree(pair.second, kind, region, bend);
  search.count = first.featureCount + second.featureCount;
  traverse(pair, search, first, second, RUN, filter);
}

export function beginSearch(owner: BodyRecord, margin: f32): Search {
  const contact = owner.contact;
  if (!contact.search) {
    contact.search = growRows(owner, changetype<Rows<Search>>(0), 1)[0];
    contact.batch = reserveBatch(owner);
  }
  const search = contact.search;
  search.margin = margin;
  search.crowded = false;
  return search;
}

function stop(_pair: ContactPair, _search: Search): bool {
  return false;
}

/** Whether no triangles of two bodies come within the pair's gap and `margin`. Then no vertices or edges do either. */
export function areApart(pair: ContactPair, margin: f32): bool {
  const search = beginSearch(pair.owner, margin);
  const first = fitTree(pair.first, Feature.triangle, changetype<Box>(0), 0);
  const second = fitTree(pair.second, Feature.triangle, changetype<Box>(0), 0);
  search.count = first.featureCount + second.featureCount;
  traverse(pair, search, first, second, 1, stop);
  return search.overlapCount === 0 && !search.crowded;
}

/** Lists the pairs that come within the pair's gap and `margin` in this substep. */
export function findCandidates(pair: ContactPair, margin: f32, isSuperset: bool): void {
  const owner = pair.owner;
  const contact = owner.contact;
  const search = beginSearch(owner, margin);
  search.isSuperset = isSuperset;
  pair.count = 0;

  const reach = cube(pair.gap + margin + pair.motion);
  search.lower = sub(contact.lower, reach);
  search.upper = add(contact.upper, reach);
  if (pair.scope === ContactScope.otherPieces && owner.topology.pieceCount <= MAX_PIECES_COMPARED) {
    findWherePiecesMeet(owner, changetype<Box>(search), reach);
    if (v128.any_true(f32x4.gt(search.lower, search.upper))) return;
  }

  searchTrees(pair, search);
  if (pair.count > 0) padCandidates(pair, pair.count);
}
