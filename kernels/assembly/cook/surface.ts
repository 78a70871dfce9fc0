/** Derives a body's surface from its cells: triangles, the fan round each particle, and edges. */
import { BodyRecord, cookedOf, isCloth, isRope, isSolid } from '../layout/body';
import { CookedTopology } from '../layout/cooked-topology';
import { Edge, SurfaceRecord } from '../layout/topology';
import {
  clone,
  exists,
  free,
  List,
  newList,
  newRecord,
  next,
  NONE,
  rawList,
  reserveList,
  reserveRows,
  Rows,
  scratch,
  skip,
} from '../memory';
import { cornersIn, invert } from './adjacency';
import { pastOf } from './past';
import { cookPieces } from './pieces';
import { measureTriangles } from './triangles';

/** Lists a solid's tetrahedra side by side, as the other bodies' cells are. */
function gatherCells(body: BodyRecord): void {
  const topology = body.topology;
  const cells = (topology.cells = reserveList(body, topology.cells, 4 * topology.cellCount));
  for (let t: u32 = 0; t < topology.cellCount; t++) {
    const corners = topology.tetrahedronCorners.addressOf(4 * topology.tetrahedronEntities[t]);
    v128.store(cells.addressOf(4 * t), v128.load(corners));
  }
}

/** The same for any order of a face's corners. */
// @inline
function faceHash(cells: List<u32>, face: u32): u32 {
  const a = cells[face ^ 1];
  const b = cells[face ^ 2];
  const c = cells[face ^ 3];
  return (a * (a + 0x3779b1) + b * (b + 0x3779b1) + c * (c + 0x3779b1)) * 0x9e3779b1;
}

/** Whether two faces have the same three corners. */
// @inline
function isSameFace(cells: List<u32>, face: u32, other: u32): bool {
  const inOther =
    cornersIn(cells, other & ~3, cells[face ^ 1]) |
    cornersIn(cells, other & ~3, cells[face ^ 2]) |
    cornersIn(cells, other & ~3, cells[face ^ 3]);
  return inOther === (15 ^ (1 << (other & 3)));
}

/** Fills `across`. Face f is the one opposite the corner `cells[f]`. */
function matchFaces(body: BodyRecord, surface: CookedTopology): void {
  const count: u32 = 4 * body.topology.cellCount;
  const cells = body.topology.cells;
  const past = pastOf(body);
  // A crack parts faces, and joins none.
  if (exists(past) && !past.hasOverlaps) {
    const kept = (surface.across = clone(surface, past.across, count * sizeof<u32>()));
    const unchanged = body.topology.unchanged;
    for (let face: u32 = 0; face < count; face++)
      if (!unchanged[cells[face]] && kept[face] !== NONE && !isSameFace(cells, face, kept[face]))
        kept[face] = NONE;
    return;
  }
  const shift = clz<u32>(count | 1) - 1;
  const last = NONE >> shift;
  // An open hash table of faces, counted from 1.
  const table = scratch<u32>(last + 1);
  const across = (surface.across = newList<u32, CookedTopology>(surface, count));
  across.fillBytes(0xff, count);
  for (let face: u32 = 0; face < count; face++) {
    let slot = faceHash(cells, face) >> shift;
    for (; table[slot] > 0; slot = (slot + 1) & last) {
      const other = table[slot] - 1;
      if (!isSameFace(cells, face, other)) continue;
      if (across[other] !== NONE) surface.hasOverlaps = true;
      across[face] = other;
      across[other] = face;
      break;
    }
    table[slot] = face + 1;
  }
  free(table);
}

/** The faces that belong to one tetrahedron only, wound outwards. */
function findOuterFaces(body: BodyRecord, surface: CookedTopology): void {
  matchFaces(body, surface);
  const count: u32 = 4 * body.topology.cellCount;
  const cells = body.topology.cells;
  const across = surface.across;
  const outer = rawList<u32>(3 * count);
  let found: u32 = 0;
  // Seen from outside, a face's corners run counter-clockwise in this order.
  for (let face: u32 = 0; face < count; face++)
    for (let k: u32 = 1; k < 4 && across[face] === NONE; k++) outer[found++] = cells[face ^ k];
  surface.triangleCount = found / 3;
  surface.triangles = clone(surface, outer, found * sizeof<u32>());
  free(outer);
}

/** Lists each edge once for every two triangles that follow one another on it, or once if it is a border. */
function findEdges(body: BodyRecord, surface: CookedTopology): void {
  const triangles = surface.triangles;
  const edges = rawList<u32>(12 * surface.triangleCount);
  const fanStarts = surface.fanStarts;
  const fans = surface.fans;
  // The latest edge to each particle, counted from 1. It is from the current particle if it is past `first`.
  const latest = scratch<u32>(body.particles.count);
  let count: u32 = 0;
  let borders: u32 = 0;
  const hasPast = exists(pastOf(body));
  const unchanged = body.topology.unchanged;
  let past = hasPast ? pastOf(body).edges[0] : changetype<Edge>(0);
  const pastEnd = hasPast ? pastOf(body).edges[pastOf(body).edgeCount] : past;
  for (let a: u32 = 0, particles = body.particles.count; a < particles; a++) {
    const first = count;
    const isKept = hasPast && unchanged[a];
    for (; past !== pastEnd && past.a === a; past = next(past)) {
      if (!isKept) continue;
      v128.store(edges.addressOf(4 * count++), v128.load(changetype<usize>(past)));
      borders += u32(past.right === NONE);
    }
    if (isKept) continue;
    for (let i = fanStarts[a], end = fanStarts[a + 1]; i < end; i++) {
      const corners = skip(triangles, 3 * fans[i]);
      const both = corners[0] + corners[1] + corners[2] - a;
      let b = corners[0] === a ? corners[1] : corners[0];
      for (let k = 0; k < 2; k++, b = both - b) {
        if (b <= a) continue;
        const known = latest[b];
        const right = known > first ? edges[4 * known - 1] : NONE;
        if (known > first && right === NONE) {
          edges[4 * known - 1] = both - b;
          borders--;
          continue;
        }
        const edge = changetype<Rows<Edge>>(edges)[count];
        edge.a = a;
        edge.b = b;
        edge.left = both - b;
        edge.right = right;
        borders += u32(known <= first);
        latest[b] = ++count;
      }
    }
  }
  surface.edgeCount = count;
  surface.closed = borders === 0;
  surface.edges = changetype<Rows<Edge>>(clone(surface, edges, count * offsetof<Edge>()));
  free(latest);
  free(edges);
}

/** To contact, each segment of a rope is a border edge, and a triangle (a, b, a) with no area. */
function listSegments(body: BodyRecord, surface: CookedTopology): void {
  const cells = body.topology.cells;
  surface.edgeCount = body.topology.cellCount;
  surface.edges = reserveRows(surface, surface.edges, surface.edgeCount);
  surface.triangles = newList<u32, CookedTopology>(surface, 3 * surface.edgeCount + 1);
  for (let i: u32 = 0; i < surface.edgeCount; i++) {
    const segment = i32x4(cells[2 * i], cells[2 * i + 1], cells[2 * i], NONE);
    v128.store(changetype<usize>(surface.edges[i]), segment);
    v128.store(surface.triangles.addressOf(3 * i), segment);
  }
}

function cookSurface(body: BodyRecord): CookedTopology {
  const surface = newRecord<CookedTopology>(0);
  if (isSolid(body)) findOuterFaces(body, surface);
  else if (isCloth(body)) {
    surface.triangles = body.topology.cells;
    surface.triangleCount = body.topology.cellCount;
  }
  const faces = isRope(body) ? body.topology.cells : surface.triangles;
  const faceCount = isRope(body) ? body.topology.cellCount : surface.triangleCount;
  const count = body.particles.count;
  surface.fanStarts = newList<u32, CookedTopology>(surface, count + 2);
  surface.fans = rawList<u32>(3 * faceCount, changetype<usize>(surface));
  invert(faces, faceCount, isRope(body) ? 2 : 3, count, surface.fanStarts, surface.fans);
  if (isRope(body)) listSegments(body, surface);
  else findEdges(body, surface);
  cookPieces(body, surface);
  measureTriangles(body, surface);
  return surface;
}

/**
 * Gives a body the cooked topology at this address, or for 0 a new one, which the caller frees. It also sizes the body's
 * own lists for it.
 */
export function setTopology(body: BodyRecord, address: usize): void {
  const topology = body.topology;
  const contact = body.contact;
  if (isSolid(body)) gatherCells(body);
  topology.cooked = address ? address : changetype<usize>(cookSurface(body));
  const cooked = cookedOf(body);
  memory.copy(changetype<usize>(body.surface), topology.cooked, offsetof<SurfaceRecord>());
  // A tear edits the triangles of cloth in place, so each body has its own.
  if (isCloth(body)) body.surface.triangles = topology.cells;
  topology.pieceCount = cooked.pieceCount;
  topology.piece = cooked.piece;
  contact.revision++;
  contact.vertexCount = cooked.vertexCount;
  contact.vertices = cooked.vertices;
  contact.radius = cooked.radius;
  contact.leastRadius = cooked.leastRadius;
  contact.greatestRadius = cooked.greatestRadius;
  contact.spacing = cooked.spacing;

  const count = body.particles.count;
  topology.pieces = reserveRows(body, topology.pieces, cooked.pieceCount);
  contact.pieceBoxes = reserveRows(body, contact.pieceBoxes, cooked.pieceCount);
  body.particles.previous = reserveList(body, body.particles.previous, count);
  if (exists(body.sleep.positions)) body.sleep.positions = reserveList(body, body.sleep.positions, count);
  body.render.positions = reserveList(body, body.render.positions, count);
  body.render.normals = reserveList(body, body.render.normals, count);
}
