/** The surface as the wind sees it. */
import { COPLANAR_FACE_COSINE } from '../../tolerances/wind';
import { BodyRecord } from '../layout/body';
import { Face } from '../layout/wind';
import {
  add,
  cross,
  dot,
  lane0,
  lane1,
  lane2,
  length,
  mix,
  scale,
  span,
  splat,
  squaredLengths,
  sub,
  TINY,
  triangleArea,
  vector,
  zero,
} from '../math/vector';
import { free, List, reserveList, reserveRows, scratch } from '../memory';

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
    face.mass = add(face.mass, other.mass);
    return true;
  }
  return false;
}

export function cookFaces(body: BodyRecord): void {
  const faces = (body.air.faces = reserveRows(body, body.air.faces, body.surface.triangleCount));
  body.air.velocity = reserveList(body, body.air.velocity, body.particles.count);
  body.air.relativeVelocity = reserveList(body, body.air.relativeVelocity, body.particles.count);
  body.air.force = reserveList(body, body.air.force, body.particles.count);
  const triangles = body.surface.triangles;
  const exposed = scratch<f32>(body.particles.count);
  for (let t: u32 = 0; t < body.surface.triangleCount; t++) {
    const a = triangles[3 * t];
    const b = triangles[3 * t + 1];
    const c = triangles[3 * t + 2];
    const area = triangleArea(body.particles.rest[a], body.particles.rest[b], body.particles.rest[c]);
    const fractions = cornerFractions(body.particles.rest[a], body.particles.rest[b], body.particles.rest[c]);
    const face = faces[t];
    face.fractions = fractions;
    face.a = a * sizeof<v128>();
    face.b = b * sizeof<v128>();
    face.c = c * sizeof<v128>();
    face.d = face.a;
    face.mass = splat(area);
    exposed[a] += area * lane0(fractions);
    exposed[b] += area * lane1(fractions);
    exposed[c] += area * lane2(fractions);
  }
  // The mass behind each m² can differ from corner to corner. The least of them sets the limit.
  for (let t: u32 = 0; t < body.surface.triangleCount; t++) {
    let least = f32.MAX_VALUE;
    for (let k: u32 = 0; k < 3; k++) {
      const p = triangles[3 * t + k];
      least = min<f32>(least, body.particles.mass[p] / (exposed[p] + TINY));
    }
    faces[t].mass = scale(faces[t].mass, least);
  }
  free(exposed);
  body.air.faceCount = 0;
  for (let t: u32 = 0; t < body.surface.triangleCount; t++) {
    const face = faces[body.air.faceCount++];
    memory.copy(changetype<usize>(face), changetype<usize>(faces[t]), offsetof<Face>());
    if (t + 1 < body.surface.triangleCount && join(body, face, faces[t + 1])) t++;
  }
}
