/** Derives a body's surface from its cells: triangles, the fan round each particle, and edges. */
import { BodyRecord, cookedOf, isCloth, isRope, isSolid } from '../layout/body';
import { CookedTopology } from '../layout/cooked-topology';
import { Edge, SurfaceRecord } from '../layout/topology';
import { cross, dot, length, sub } from '../math/vector';
import {
  clone,
  exists,
  free,
  List,
  newList,
  newRecord,
  NONE,
  reserveList,
  reserveRows,
  Rows,
  scratch,
} from '../memory';
import { invert } from './adjacency';
import { cookRadii } from './contact';
import { cookPieces } from './pieces';

// @inline
function holds(cells: List<u32>, tetrahedron: u32, particle: u32): bool {
  return v128.any_true(i32x4.eq(v128.load(cells.addressOf(4 * tetrahedron)), i32x4.splat(particle)));
}

/** Lists a solid's tetrahedra side by side, as the other bodies' cells are. */
function gatherCells(body: BodyRecord): void {
  const topology = body.topology;
  const cells = (topology.cells = reserveList(body, topology.cells, 4 * topology.cellCount));
  for (let t: u32 = 0; t < topology.cellCount; t++) {
    const corners = topology.tetrahedronCorners.addressOf(4 * topology.tetrahedronEntities[t]);
    v128.store(cells.addressOf(4 * t), v128.load(corners));
  }
}

/** The faces that belong to one tetrahedron only, wound outwards. */
function findOuterFaces(body: BodyRecord, surface: CookedTopology): void {
  const count = body.topology.cellCount;
  const cells = body.topology.cells;
  const starts = scratch<u32>(body.particles.count + 2);
  const members = scratch<u32>(4 * count);
  const outer = scratch<u32>(12 * count);
  invert(cells, count, 4, body.particles.count, starts, members);
  let found: u32 = 0;
  for (let t: u32 = 0; t < count; t++) {
    for (let apex: u32 = 0; apex < 4; apex++) {
      // Seen from outside, the corners opposite the apex run counter-clockwise in this order.
      const a = cells[4 * t + (apex ^ 1)];
      const b = cells[4 * t + (apex ^ 2)];
      const c = cells[4 * t + (apex ^ 3)];
      let shared = false;
      for (let i = starts[a], end = starts[a + 1]; i < end && !shared; i++) {
        const other = members[i];
        shared = holds(cells, other, b) && holds(cells, other, c) && other !== t;
      }
      if (shared) continue;
      outer[found++] = a;
      outer[found++] = b;
      outer[found++] = c;
    }
  }
  surface.triangleCount = found / 3;
  surface.triangles = clone(surface, outer, found * sizeof<u32>());
  free(outer);
  free(members);
  free(starts);
}

/** Lists each edge once for every two triangles that follow one another on it, or once if it is a border. */
function findEdges(body: BodyRecord, surface: CookedTopology): void {
  const triangles = surface.triangles;
  const edges = scratch<u32>(12 * surface.triangleCount);
  // The latest edge to each particle. It is from the current particle if it is not older than `first`.
  const latest = scratch<u32>(body.particles.count);
  latest.fillBytes(0xff, body.particles.count);
  let count: u32 = 0;
  let borders: u32 = 0;
  for (let a: u32 = 0; a < body.particles.count; a++) {
    const first = count;
    for (let i = surface.fanStarts[a], end = surface.fanStarts[a + 1]; i < end; i++) {
      const corner = 3 * surface.fans[i];
      const total = triangles[corner] + triangles[corner + 1] + triangles[corner + 2];
      for (let k: u32 = 0; k < 3; k++) {
        const b = triangles[corner + k];
        if (b <= a) continue;
        const wing = total - a - b;
        const known = latest[b];
        const isKnown = known !== NONE && known >= first;
        if (isKnown && edges[4 * known + 3] === NONE) {
          edges[4 * known + 3] = wing;
          borders--;
          continue;
        }
        v128.store(edges.addressOf(4 * count), i32x4(a, b, wing, isKnown ? edges[4 * known + 3] : NONE));
        if (!isKnown) borders++;
        latest[b] = count++;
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

function measureSurface(rest: List<v128>, surface: CookedTopology): void {
  const triangles = surface.triangles;
  let area: f64 = 0;
  let volume: f64 = 0;
  for (let corner: u32 = 0; corner < 3 * surface.triangleCount; corner += 3) {
    const a = rest[triangles[corner]];
    const normal = cross(sub(rest[triangles[corner + 1]], a), sub(rest[triangles[corner + 2]], a));
    area += length(normal);
    volume += dot(a, normal);
  }
  surface.restArea = f32(area / 2);
  surface.restVolume = f32(volume / 6);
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
  surface.fans = newList<u32, CookedTopology>(surface, 3 * faceCount);
  invert(faces, faceCount, isRope(body) ? 2 : 3, count, surface.fanStarts, surface.fans);
  if (isRope(body)) listSegments(body, surface);
  else findEdges(body, surface);
  cookPieces(body, surface);
  cookRadii(body, surface);
  measureSurface(body.particles.rest, surface);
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
