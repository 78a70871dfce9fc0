/** The surface as the wind sees it. */
import { COPLANAR_FACE_COSINE } from '../../tolerances/wind';
import { BodyRecord, cookedOf, meetsAir } from '../layout/body';
import { CookedTopology } from '../layout/cooked-topology';
import { Face } from '../layout/wind';
import {
  cross,
  dot,
  lane0,
  lane1,
  lane2,
  length,
  mix,
  span,
  squaredLengths,
  sub,
  TINY,
  triangleArea,
  vector,
  zero,
} from '../math/vector';
import { clone, exists, free, List, newList, previous, reserveList, Rows, scratch } from '../memory';

/**
 * How a triangle is shared among its corners: a third each when equilateral, rising to a half for a right angle.
 * So every inner point of a grid gets one cell, whichever way its diagonals run.
 */
export function cornerFractions(a: v128, b: v128, c: v128): v128 {
  const opposite = squaredLengths(sub(c, b), sub(a, c), sub(b, a), zero());
  const x = lane0(opposite);
  const y = lane1(opposite);
  const z = lane2(opposite);
  if (x >= y && x >= z) {
    const widest = widestFraction(x, y + z);
    return vector(widest, 0.5 * (1 - widest), 0.5 * (1 - widest));
  }
  const widest = y >= z ? widestFraction(y, x + z) : widestFraction(z, x + y);
  const other: f32 = 0.5 * (1 - widest);
  return y >= z ? vector(other, widest, other) : vector(other, other, widest);
}

// @inline
function widestFraction(longest: f32, others: f32): f32 {
  return longest >= others ? 0.5 : longest / (longest + others);
}

// @inline
function cornersOf(face: Face): List<u32> {
  return changetype<List<u32>>(changetype<usize>(face) + offsetof<Face>('a'));
}

function restNormal(body: BodyRecord, face: Face): v128 {
  const rest = body.particles.rest.addressOf(0);
  return cross(span(rest + face.a, rest + face.b), span(rest + face.a, rest + face.c));
}

/** Makes a quad of a triangle and the next, if they share an edge and lie flat. That halves the work on most meshes. */
function join(body: BodyRecord, face: Face, other: Face): bool {
  const normal = restNormal(body, face);
  const otherNormal = restNormal(body, other);
  if (!(dot(normal, otherNormal) > COPLANAR_FACE_COSINE * length(normal) * length(otherNormal))) return false;
  const own = cornersOf(face);
  const its = cornersOf(other);
  for (let i: u32 = 0; i < 9; i++) {
    // The quad is a, b, c, d, and the shared edge runs from c to a in `face`, and from a to c in `other`.
    const a = i / 3;
    const b = (a + 1) % 3;
    const c = (a + 2) % 3;
    const from = i % 3;
    const to = (from + 1) % 3;
    const d = (from + 2) % 3;
    if (own[a] !== its[from] || own[c] !== its[to]) continue;
    const fraction = length(normal) / (length(normal) + length(otherNormal));
    const first = changetype<List<f32>>(face);
    const second = changetype<List<f32>>(other);
    face.fractions = mix(
      f32x4(second[from], 0, second[to], second[d]),
      f32x4(first[a], first[b], first[c], 0),
      fraction,
    );
    v128.store(own.addressOf(0), i32x4(own[a], own[b], own[c], its[d]));
    face.secondArea = other.firstArea;
    return true;
  }
  return false;
}

function cookFaces(body: BodyRecord, cooked: CookedTopology): void {
  const rest = body.particles.rest;
  const triangles = body.surface.triangles;
  const faces = changetype<Rows<Face>>(scratch<u8>(cooked.triangleCount * offsetof<Face>()));
  const exposed = (cooked.exposedAreas = newList<f32, CookedTopology>(cooked, body.particles.count));
  let count: u32 = 0;
  let mayJoin = false;
  for (let corner: u32 = 0; corner < 3 * cooked.triangleCount; corner += 3) {
    const a = triangles[corner];
    const b = triangles[corner + 1];
    const c = triangles[corner + 2];
    const area = triangleArea(rest[a], rest[b], rest[c]);
    const fractions = cornerFractions(rest[a], rest[b], rest[c]);
    const face = faces[count];
    face.fractions = fractions;
    face.a = face.d = a * sizeof<v128>();
    face.b = b * sizeof<v128>();
    face.c = c * sizeof<v128>();
    face.firstArea = area;
    exposed[a] += area * lane0(fractions);
    exposed[b] += area * lane1(fractions);
    exposed[c] += area * lane2(fractions);
    mayJoin = !(mayJoin && join(body, previous(face), face));
    count += u32(mayJoin);
  }
  cooked.faceCount = count;
  cooked.faces = clone(cooked, faces, count * offsetof<Face>());
  free(faces);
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
  const densities = scratch<f32>(count);
  for (let p: u32 = 0; p < count; p++)
    densities[p] = body.particles.mass[p] / (cooked.exposedAreas[p] + TINY);
  // The mass behind each m² can differ from corner to corner. The least of them sets a triangle's limit.
  for (let i: u32 = 0; i < air.faceCount; i++) {
    const face = air.faces[i];
    const onDiagonal = min<f32>(f32.MAX_VALUE, min<f32>(densities[face.a >> 4], densities[face.c >> 4]));
    air.faceMasses[i] =
      face.firstArea * min<f32>(onDiagonal, densities[face.b >> 4]) +
      face.secondArea * min<f32>(onDiagonal, densities[face.d >> 4]);
  }
  free(densities);
}
