/** Derives a body's surface from its cells: triangles, the fan round each particle, and edges. */
import { free, List, NONE, reserveList, reserveRows, scratch } from '../memory';
import { BodyRecord } from '../records';
import { cookContact } from '../self-collide/cook';
import { cross, dot, length, sub } from '../vector';
import { invert } from './adjacency';

// @inline
function holds(cells: List<u32>, tetrahedron: u32, particle: u32): bool {
  return v128.any_true(i32x4.eq(v128.load(cells.addressOf(4 * tetrahedron)), i32x4.splat(particle)));
}

/** The faces that belong to one tetrahedron only, wound outwards. */
function findOuterFaces(body: BodyRecord): void {
  const count = body.cellCount;
  const cells = (body.cells = reserveList(body, body.cells, 4 * count));
  for (let t: u32 = 0; t < count; t++) {
    v128.store(
      cells.addressOf(4 * t),
      v128.load(body.tetrahedronCorners.addressOf(4 * body.tetrahedronEntities[t])),
    );
  }
  const starts = scratch<u32>(body.particleCount + 2);
  const members = scratch<u32>(4 * count);
  const outer = scratch<u32>(12 * count);
  invert(cells, count, 4, body.particleCount, starts, members);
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
  body.triangleCount = found / 3;
  body.triangles = reserveList(body, body.triangles, found);
  memory.copy(body.triangles.addressOf(0), outer.addressOf(0), found * sizeof<u32>());
  free(outer);
  free(members);
  free(starts);
}

/** Lists each edge once for every two triangles that follow one another on it, or once if it is a border. */
function findEdges(body: BodyRecord): void {
  const triangles = body.triangles;
  const edges = scratch<u32>(12 * body.triangleCount);
  // The latest edge to each particle. It is from the particle in hand if it is not older than `first`.
  const latest = scratch<u32>(body.particleCount);
  latest.fillBytes(0xff, body.particleCount);
  let count: u32 = 0;
  let borders: u32 = 0;
  for (let a: u32 = 0; a < body.particleCount; a++) {
    const first = count;
    for (let i = body.fanStarts[a], end = body.fanStarts[a + 1]; i < end; i++) {
      const corner = 3 * body.fans[i];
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
  body.edgeCount = count;
  body.closed = borders === 0;
  body.edges = reserveRows(body, body.edges, count);
  memory.copy(changetype<usize>(body.edges), edges.addressOf(0), count * sizeof<v128>());
  free(latest);
  free(edges);
}

export function cookSurface(body: BodyRecord): void {
  if (body.corners === 4) {
    findOuterFaces(body);
  } else {
    body.triangles = body.cells;
    body.triangleCount = body.cellCount;
  }
  const count = body.particleCount;
  body.fanStarts = reserveList(body, body.fanStarts, count + 2);
  body.fans = reserveList(body, body.fans, 3 * body.triangleCount);
  invert(body.triangles, body.triangleCount, 3, count, body.fanStarts, body.fans);
  findEdges(body);
  cookContact(body);

  let area: f64 = 0;
  let volume: f64 = 0;
  for (let corner: u32 = 0; corner < 3 * body.triangleCount; corner += 3) {
    const a = body.rest[body.triangles[corner]];
    const normal = cross(
      sub(body.rest[body.triangles[corner + 1]], a),
      sub(body.rest[body.triangles[corner + 2]], a),
    );
    area += length(normal);
    volume += dot(a, normal);
  }
  body.restArea = f32(area / 2);
  body.restVolume = f32(volume / 6);

  body.previous = reserveList(body, body.previous, count);
  body.rested = reserveList(body, body.rested, count);
  body.drawn = reserveList(body, body.drawn, count);
  body.normals = reserveList(body, body.normals, count);
}
