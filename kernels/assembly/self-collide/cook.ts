/** Derives from a body's cells what contact needs: its surface's particles, their radii, and its pieces. */
import { rootOf } from '../cook/adjacency';
import { NONE, reserveList, reserveRows, Rows } from '../memory';
import { BodyRecord } from '../records';
import { add, cross, dot, length, normalize, sub, zero } from '../vector';
import { ContactRecord } from './records';

/**
 * A particle's radius over the farthest that a point of its triangles lies from their corners. On a square grid that
 * keeps particles 1.2 spacings apart: at 1 layers slip through one another, and at 1.4 they shake.
 */
const COVER: f32 = 0.85;

/** The farthest that a point of a triangle is from its nearest corner, or a little more where it is obtuse. */
function coveringRadius(a: v128, b: v128, c: v128): f32 {
  const x = dot(sub(b, a), sub(b, a));
  const y = dot(sub(c, b), sub(c, b));
  const z = dot(sub(a, c), sub(a, c));
  const longest = max<f32>(x, max<f32>(y, z));
  if (longest * 2 >= x + y + z) return sqrt<f32>(longest) / 2;
  return (sqrt<f32>(x) * sqrt<f32>(y) * sqrt<f32>(z)) / (2 * length(cross(sub(b, a), sub(c, a))));
}

function cookRadii(body: BodyRecord, contact: ContactRecord): void {
  const radius = (contact.radius = reserveList(body, contact.radius, body.particleCount));
  const vertices = (contact.vertices = reserveList(body, contact.vertices, body.particleCount));
  const triangles = body.triangles;
  radius.fillBytes(0, body.particleCount);
  let perimeters: f64 = 0;
  for (let corner: u32 = 0; corner < 3 * body.triangleCount; corner += 3) {
    const a = body.rest[triangles[corner]];
    const b = body.rest[triangles[corner + 1]];
    const c = body.rest[triangles[corner + 2]];
    const needed = COVER * coveringRadius(a, b, c);
    for (let k = corner; k < corner + 3; k++)
      if (needed > radius[triangles[k]]) radius[triangles[k]] = needed;
    perimeters += length(sub(b, a)) + length(sub(c, b)) + length(sub(a, c));
  }
  contact.spacing = f32(perimeters / max<u32>(1, 3 * body.triangleCount));
  contact.leastRadius = f32.MAX_VALUE;
  contact.greatestRadius = 0;
  contact.vertexCount = 0;
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (body.fanStarts[p] === body.fanStarts[p + 1]) continue;
    vertices[contact.vertexCount++] = p;
    contact.leastRadius = min<f32>(contact.leastRadius, radius[p]);
    contact.greatestRadius = max<f32>(contact.greatestRadius, radius[p]);
  }
}

/** Union-find in which a parent always comes before its child, so one pass can then number the pieces in place. */
function cookPieces(body: BodyRecord, contact: ContactRecord): void {
  const piece = (contact.piece = reserveList(body, contact.piece, body.particleCount));
  const cells = body.cells;
  const corners = body.corners;
  piece.fillBytes(0xff, body.particleCount);
  for (let i: u32 = 0; i < corners * body.cellCount; i++) piece[cells[i]] = cells[i];
  for (let i: u32 = 0; i < corners * body.cellCount; i += corners) {
    let root = rootOf(piece, cells[i]);
    for (let k: u32 = 1; k < corners; k++) {
      const other = rootOf(piece, cells[i + k]);
      piece[max<u32>(root, other)] = min<u32>(root, other);
      root = min<u32>(root, other);
    }
  }
  contact.pieceCount = 0;
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (piece[p] !== NONE) piece[p] = piece[p] === p ? contact.pieceCount++ : piece[piece[p]];
  }
  contact.pieces = reserveRows(body, contact.pieces, contact.pieceCount);
  contact.pieceBoxes = reserveRows(body, contact.pieceBoxes, contact.pieceCount);
}

/** After a change of topology. */
export function cookContact(body: BodyRecord): void {
  body.contact = reserveRows(body, changetype<Rows<ContactRecord>>(body.contact), 1)[0];
  cookRadii(body, body.contact);
  cookPieces(body, body.contact);
}

/** Makes a solid's `normals` current, at most once a tick. */
export function findNormals(body: BodyRecord): void {
  const contact = body.contact;
  if (contact.hasNormals) return;
  contact.hasNormals = true;
  const normals = (contact.normals = reserveList(body, contact.normals, body.particleCount));
  const triangles = body.triangles;
  const vertices = contact.vertices;
  for (let i: u32 = 0; i < contact.vertexCount; i++) normals[vertices[i]] = zero();
  for (let corner: u32 = 0; corner < 3 * body.triangleCount; corner += 3) {
    const a = body.previous[triangles[corner]];
    const normal = cross(
      sub(body.previous[triangles[corner + 1]], a),
      sub(body.previous[triangles[corner + 2]], a),
    );
    for (let k = corner; k < corner + 3; k++) normals[triangles[k]] = add(normals[triangles[k]], normal);
  }
  for (let i: u32 = 0; i < contact.vertexCount; i++) normals[vertices[i]] = normalize(normals[vertices[i]]);
}
