/** The surface as the wind sees it. */
import { COPLANAR_FACE_COSINE } from '../../tolerances/wind';
import { BodyRecord, cookedOf, meetsAir } from '../layout/body';
import { CookedTopology } from '../layout/cooked-topology';
import { Face } from '../layout/wind';
import { cross, dot, lane0, lane1, lane2, lane3, mix, sub, TINY, turn, xyz, zero } from '../math/vector';
import { clone, exists, free, newList, rawList, reserveList, Rows } from '../memory';

/**
 * Makes a quad of a face and the next triangle, if they share an edge. That halves the work on most meshes. The triangle
 * comes as its corners' byte offsets, and its entry in `CookedTopology.measures`.
 */
// @inline
function join(face: Face, corners: v128, measures: v128): bool {
  const at = changetype<usize>(face) + offsetof<Face>('a');
  let own = v128.load(at);
  let fractions = face.fractions;
  for (let i = 0; i < 3; i++, own = turn(own), fractions = turn(fractions)) {
    for (let j = 0; j < 3; j++, corners = turn(corners), measures = turn(measures)) {
      // The quad is a, b, c, d. The shared edge runs from c to a in the face, and from a to c in the triangle.
      const other = v128.shuffle<u32>(corners, corners, 0, 0, 1, 2);
      if ((i32x4.bitmask(i32x4.eq(own, other)) & 5) !== 5) continue;
      v128.store(at, v128.shuffle<u32>(own, corners, 0, 1, 2, 6));
      face.secondArea = lane3(measures);
      face.fractions = mix(
        v128.shuffle<f32>(measures, zero(), 0, 4, 1, 2),
        fractions,
        face.firstArea / (face.firstArea + face.secondArea),
      );
      return true;
    }
  }
  return false;
}

function cookFaces(body: BodyRecord, cooked: CookedTopology): void {
  const rest = body.particles.rest;
  const triangles = body.surface.triangles;
  const faces = changetype<Rows<Face>>(rawList<u8>(cooked.triangleCount * offsetof<Face>()));
  const exposed = (cooked.exposedAreas = newList<f32, CookedTopology>(cooked, body.particles.count));
  let count: u32 = 0;
  // The last face's normal, twice as long as its area. It is zero once that face is a quad.
  let open = zero();
  let openArea: f32 = 0;
  for (let t: u32 = 0; t < cooked.triangleCount; t++) {
    const a = triangles[3 * t];
    const b = triangles[3 * t + 1];
    const c = triangles[3 * t + 2];
    const measures = cooked.measures[t];
    const area = lane3(measures);
    exposed[a] += area * lane0(measures);
    exposed[b] += area * lane1(measures);
    exposed[c] += area * lane2(measures);
    const corners = i32x4.shl(i32x4(a, b, c, a), 4);
    const normal = cross(sub(rest[b], rest[a]), sub(rest[c], rest[a]));
    const isFlat = dot(open, normal) > COPLANAR_FACE_COSINE * (2 * openArea) * (2 * area);
    open = zero();
    if (isFlat && join(faces[count - 1], corners, measures)) continue;
    const face = faces[count++];
    v128.store(changetype<usize>(face), corners, offsetof<Face>('a'));
    face.fractions = xyz(measures);
    face.firstArea = openArea = area;
    face.secondArea = 0;
    open = normal;
  }
  cooked.faceCount = count;
  cooked.faces = clone(cooked, faces, count * offsetof<Face>());
  free(faces);
}

// @inline
function least(a: f32, b: f32): f32 {
  return b < a ? b : a;
}

/** After the masses. Finds the mass behind each face. */
export function weighFaces(body: BodyRecord): void {
  if (!meetsAir(body)) return;
  const air = body.air;
  const cooked = cookedOf(body);
  const count = body.particles.count;
  if (!exists(cooked.faces)) cookFaces(body, cooked);
  air.faceCount = cooked.faceCount;
  air.faces = cooked.faces;
  air.faceMasses = reserveList(body, air.faceMasses, air.faceCount);
  const densities = rawList<f32>(count);
  for (let p: u32 = 0; p < count; p++)
    densities[p] = body.particles.mass[p] / (cooked.exposedAreas[p] + TINY);
  // The mass behind each m² can differ from corner to corner. The least of them sets a triangle's limit.
  for (let i: u32 = 0; i < air.faceCount; i++) {
    const face = air.faces[i];
    const onDiagonal = least(f32.MAX_VALUE, least(densities[face.a >> 4], densities[face.c >> 4]));
    air.faceMasses[i] =
      face.firstArea * least(onDiagonal, densities[face.b >> 4]) +
      face.secondArea * least(onDiagonal, densities[face.d >> 4]);
  }
  free(densities);
}
