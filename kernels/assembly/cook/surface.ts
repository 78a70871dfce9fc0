/** Derives a body's surface from its cells: triangles, the fan round each particle, and edges. */
import { BodyRecord, isRope, isSolid } from '../layout/body';
import { cross, dot, length, sub } from '../math/vector';
import { free, List, NONE, reserveList, reserveRows, scratch } from '../memory';
import { invert } from './adjacency';
import { cookContactState } from './contact';
import { cookPieces } from './pieces';

// @inline
function holds(cells: List<u32>, tetrahedron: u32, particle: u32): bool {
  return v128.any_true(i32x4.eq(v128.load(cells.addressOf(4 * tetrahedron)), i32x4.splat(particle)));
}

/** The faces that belong to one tetrahedron only, wound outwards. */
function findOuterFaces(body: BodyRecord): void {
  const count = body.topology.cellCount;
  const cells = (body.topology.cells = reserveList(body, body.topology.cells, 4 * count));
  for (let t: u32 = 0; t < count; t++) {
    v128.store(
      cells.addressOf(4 * t),
      v128.load(body.topology.tetrahedronCorners.addressOf(4 * body.topology.tetrahedronEntities[t])),
    );
  }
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
  body.surface.triangleCount = found / 3;
  body.surface.triangles = reserveList(body, body.surface.triangles, found);
  memory.copy(body.surface.triangles.addressOf(0), outer.addressOf(0), found * sizeof<u32>());
  free(outer);
  free(members);
  free(starts);
}

/** Lists each edge once for every two triangles that follow one another on it, or once if it is a border. */
function findEdges(body: BodyRecord): void {
  const triangles = body.surface.triangles;
  const edges = scratch<u32>(12 * body.surface.triangleCount);
  // The latest edge to each particle. It is from the current particle if it is not older than `first`.
  const latest = scratch<u32>(body.particles.count);
  latest.fillBytes(0xff, body.particles.count);
  let count: u32 = 0;
  let borders: u32 = 0;
  for (let a: u32 = 0; a < body.particles.count; a++) {
    const first = count;
    for (let i = body.surface.fanStarts[a], end = body.surface.fanStarts[a + 1]; i < end; i++) {
      const corner = 3 * body.surface.fans[i];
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
  body.surface.edgeCount = count;
  body.surface.closed = borders === 0;
  body.surface.edges = reserveRows(body, body.surface.edges, count);
  memory.copy(changetype<usize>(body.surface.edges), edges.addressOf(0), count * sizeof<v128>());
  free(latest);
  free(edges);
}

/** To contact, each segment of a rope is a border edge, and a triangle (a, b, a) with no area. */
function listSegments(body: BodyRecord): void {
  const surface = body.surface;
  const cells = body.topology.cells;
  surface.edgeCount = body.topology.cellCount;
  surface.edges = reserveRows(body, surface.edges, surface.edgeCount);
  surface.triangles = reserveList(body, surface.triangles, 3 * surface.edgeCount + 1);
  for (let i: u32 = 0; i < surface.edgeCount; i++) {
    const segment = i32x4(cells[2 * i], cells[2 * i + 1], cells[2 * i], NONE);
    v128.store(changetype<usize>(surface.edges[i]), segment);
    v128.store(surface.triangles.addressOf(3 * i), segment);
  }
}

export function cookSurface(body: BodyRecord): void {
  let faces = body.topology.cells;
  let faceCount = body.topology.cellCount;
  if (isSolid(body)) {
    findOuterFaces(body);
    faces = body.surface.triangles;
    faceCount = body.surface.triangleCount;
  } else if (!isRope(body)) {
    body.surface.triangles = faces;
    body.surface.triangleCount = faceCount;
  }
  const count = body.particles.count;
  body.surface.fanStarts = reserveList(body, body.surface.fanStarts, count + 2);
  body.surface.fans = reserveList(body, body.surface.fans, 3 * faceCount);
  invert(faces, faceCount, isRope(body) ? 2 : 3, count, body.surface.fanStarts, body.surface.fans);
  if (isRope(body)) listSegments(body);
  else findEdges(body);
  cookPieces(body);
  cookContactState(body);

  let area: f64 = 0;
  let volume: f64 = 0;
  for (let corner: u32 = 0; corner < 3 * body.surface.triangleCount; corner += 3) {
    const a = body.particles.rest[body.surface.triangles[corner]];
    const normal = cross(
      sub(body.particles.rest[body.surface.triangles[corner + 1]], a),
      sub(body.particles.rest[body.surface.triangles[corner + 2]], a),
    );
    area += length(normal);
    volume += dot(a, normal);
  }
  body.surface.restArea = f32(area / 2);
  body.surface.restVolume = f32(volume / 6);

  body.particles.previous = reserveList(body, body.particles.previous, count);
  body.sleep.positions = reserveList(body, body.sleep.positions, count);
  body.render.positions = reserveList(body, body.render.positions, count);
  body.render.normals = reserveList(body, body.render.normals, count);
}
