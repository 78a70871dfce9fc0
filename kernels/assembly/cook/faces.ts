/** The surface as the wind sees it. */
import { COPLANAR_FACE_COSINE } from '../../tolerances/wind';
import { BodyRecord, cookedOf, isCloth, meetsAir } from '../layout/body';
import { CookedTopology } from '../layout/cooked-topology';
import { Face } from '../layout/wind';
import { cross, dot, lane3, mix, sub, TINY, turn, xyz, zero } from '../math/vector';
import { clone, exists, free, List, next, NONE, rawList, reserveList, Rows, skip } from '../memory';
import { isTriangleKept, pastOf } from './past';

/**
 * Makes a quad of a face and the next triangle, if they share an edge. That halves the work on most meshes. The triangle
 * comes as its corners' byte offsets, and its entry in `CookedTopology.measures`.
 */
// @inline
function join(face: Face, corners: v128, measures: v128): void {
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
      return;
    }
  }
}

/** Twice as long as the triangle's area. */
// @inline
function normalOf(rest: List<v128>, corners: List<u32>): v128 {
  return cross(sub(rest[corners[1]], rest[corners[0]]), sub(rest[corners[2]], rest[corners[0]]));
}

/** As byte offsets, with the first again in the last lane. */
// @inline
function cornersOf(corners: List<u32>): v128 {
  return i32x4.shl(i32x4(corners[0], corners[1], corners[2], corners[0]), 4);
}

/** The triangles that a face stands for. */
// @inline
function sizeOf(face: Face): u32 {
  return 1 + u32(face.d !== face.a);
}

function cookFaces(body: BodyRecord, cooked: CookedTopology): void {
  const rest = body.particles.rest;
  const triangles = body.surface.triangles;
  const measures = cooked.measures;
  const unchanged = body.topology.unchanged;
  const end = cooked.triangleCount;
  const faces = changetype<Rows<Face>>(rawList<u8>(end * offsetof<Face>()));
  let count: u32 = 0;
  // A face of the past, and its first triangle.
  let past = changetype<Face>(
    exists(pastOf(body)) && isCloth(body) ? changetype<usize>(pastOf(body).faces) : 0,
  );
  let pastAt: u32 = exists(past) ? 0 : NONE;
  for (let t: u32 = 0; t < end; t += sizeOf(faces[count++])) {
    const face = faces[count];
    for (; pastAt < t; past = next(past)) pastAt += sizeOf(past);
    // A change to the next triangle, if it is a neighbour, has marked the corners that they share.
    if (pastAt === t && isTriangleKept(unchanged, triangles, t)) {
      v128.store(
        changetype<usize>(face),
        v128.load(changetype<usize>(past), offsetof<Face>('a')),
        offsetof<Face>('a'),
      );
      face.fractions = past.fractions;
      face.firstArea = past.firstArea;
      face.secondArea = past.secondArea;
      continue;
    }
    const second = min(t + 1, end - 1);
    const own = skip(triangles, 3 * t);
    const other = skip(triangles, 3 * second);
    v128.store(changetype<usize>(face), cornersOf(own), offsetof<Face>('a'));
    face.fractions = xyz(measures[t]);
    face.firstArea = lane3(measures[t]);
    face.secondArea = 0;
    const flat = COPLANAR_FACE_COSINE * (2 * face.firstArea) * (2 * lane3(measures[second]));
    if (second > t && dot(normalOf(rest, own), normalOf(rest, other)) > flat)
      join(face, cornersOf(other), measures[second]);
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
  for (let p: u32 = 0; p < count; p++) densities[p] = body.particles.mass[p] / (cooked.areas[p] + TINY);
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
