/** Lays out a rope as a tube with flat ends, on a Catmull-Rom spline through its particles. */
import { IDENTITY, invert } from '../../../components/math/matrix.js';
import { sequence, transformPoints, writeUnit } from '../../../components/math/points.js';
import { drawnDistancesOf, thicknessOf } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import type { Layout } from './types.js';

const SIDES = 8;
/** The seam has two vertices, so that the texture wraps. */
const RING = SIDES + 1;
const RINGS_A_SEGMENT = 3;
/** The most rings that a segment has: those of both caps, and the one that closes its side. */
const END_RINGS = RINGS_A_SEGMENT + 3;
const COSINES = Array.from({ length: RING }, (_, i) => Math.cos((2 * Math.PI * i) / SIDES));
const SINES = Array.from({ length: RING }, (_, i) => Math.sin((2 * Math.PI * i) / SIDES));

/** A ring of vertices, `share` of the way from `particles[1]` to `particles[2]`. The other two are those on either side. */
interface Ring {
  readonly particles: readonly number[];
  readonly share: number;
  /** −1 for the cap at the start of a piece, 1 for that at its end, and 0 for the side. */
  readonly cap: number;
  readonly segment: number;
}

function ringsOf(body: Body): Ring[] {
  const { ends, families } = body.springs();
  const rings: Ring[] = [];
  families.forEach((_, i) => {
    const [from, to] = ends.subarray(2 * i);
    const [isFirst, isLast] = [ends[2 * i - 1] !== from, ends[2 * i + 2] !== to];
    const particles = [isFirst ? from : ends[2 * i - 2], from, to, isLast ? to : ends[2 * i + 3]];
    const add = (share: number, cap: number = 0): number => rings.push({ particles, share, cap, segment: i });
    if (isFirst) add(0, -1);
    for (let k = 0; k < RINGS_A_SEGMENT; k++) add(k / RINGS_A_SEGMENT);
    if (isLast) for (const cap of [0, 1]) add(1, cap);
  });
  return rings;
}

function indicesOf(rings: readonly Ring[], front: number): Uint32Array {
  const indices: number[] = [];
  const add = (a: number, b: number, c: number, side: number): number =>
    side * front > 0 ? indices.push(a, b, c) : indices.push(a, c, b);
  rings.forEach(({ cap }, ring) => {
    const first = ring * RING;
    for (let i = first + 1; cap !== 0 && i < first + SIDES - 1; i++) add(first, i, i + 1, cap);
    for (let i = first; cap === 0 && rings[ring + 1].cap === 0 && i < first + SIDES; i++) {
      add(i, i + 1, i + RING, 1);
      add(i + 1, i + 1 + RING, i + RING, 1);
    }
  });
  return Uint32Array.from(indices);
}

const lengthOf = (distances: Float64Array, segment: number): number =>
  distances[2 * segment + 1] - distances[2 * segment];

/**
 * Writes a ring's centre to `frame[0..2]`, and its unit tangent to `frame[3..5]`. The slopes are taken over rest lengths,
 * so that the rings of a segment stay where they are while its neighbour grows.
 */
function sample(
  points: Float32Array,
  distances: Float64Array,
  { particles, share: t, segment }: Ring,
  frame: Float64Array,
): void {
  const length = lengthOf(distances, segment);
  const startFraction =
    length / (length + lengthOf(distances, segment - Number(particles[0] !== particles[1])));
  const endFraction =
    length / (length + lengthOf(distances, segment + Number(particles[3] !== particles[2])));
  for (let k = 0; k < 3; k++) {
    const from = points[3 * particles[1] + k];
    const span = points[3 * particles[2] + k] - from;
    const before = particles[0] === particles[1] ? span : from - points[3 * particles[0] + k];
    const after = particles[3] === particles[2] ? span : points[3 * particles[3] + k] - from - span;
    const slope = (before + span) * startFraction;
    const cubic = slope + (span + after) * endFraction - 2 * span;
    const square = span - slope - cubic;
    frame[k] = from + t * (slope + t * (square + t * cubic));
    frame[3 + k] = slope + t * (2 * square + 3 * t * cubic);
  }
  writeUnit(frame, 3, frame[3], frame[4], frame[5]);
}

/** Turns the normal in `frame[6..8]` as little as will make it square to the tangent: parallel transport. */
function transport(frame: Float64Array): void {
  const along = frame[3] * frame[6] + frame[4] * frame[7] + frame[5] * frame[8];
  if (Math.abs(along) < 0.999) {
    writeUnit(
      frame,
      6,
      frame[6] - along * frame[3],
      frame[7] - along * frame[4],
      frame[8] - along * frame[5],
    );
  } else if (Math.abs(frame[3]) < 0.7) writeUnit(frame, 6, 0, frame[5], -frame[4]);
  else writeUnit(frame, 6, -frame[5], 0, frame[3]);
}

/**
 * u runs round the rope from 0 to 1, and v along it, one for each circumference, so that texels are square.
 * `firstNormals` has x, y, z for each piece. Those are carried on from the last drawing, whatever its layout, and the other
 * normals along the rope from them.
 */
export function layOutRope(body: Body, front: number, firstNormals: number[]): Layout {
  const rings = ringsOf(body);
  const count = rings.length * RING;
  const girth = 2 * Math.PI * thicknessOf(body) || 1;
  const uvs = new Float32Array(2 * count);
  const particleOfVertex = new Uint32Array(count);
  const distances = new Float64Array(2 * ((rings.at(-1)?.segment ?? -1) + 1));
  const mapRing = (ring: number, out: Float32Array): void => {
    const { share, segment } = rings[ring];
    const v = (distances[2 * segment] + share * lengthOf(distances, segment)) / girth;
    for (let side = 0, at = 2 * RING * ring; side < RING; side++) {
      out[at++] = side / SIDES;
      out[at++] = v;
    }
  };
  drawnDistancesOf(body, distances);
  rings.forEach(({ particles, share }, ring) => {
    mapRing(ring, uvs);
    particleOfVertex.fill(particles[share < 0.5 ? 1 : 2], ring * RING, (ring + 1) * RING);
  });
  let [first, last] = [distances[0], distances.at(-1)];
  const mapTexture: Layout['mapTexture'] = (out) => {
    drawnDistancesOf(body, distances);
    if (first === distances[0] && last === distances.at(-1)) return false;
    [first, last] = [distances[0], distances.at(-1)];
    for (let ring = 0; ring < Math.min(END_RINGS, rings.length); ring++) {
      mapRing(ring, out);
      mapRing(rings.length - 1 - ring, out);
    }
    return true;
  };
  const points = new Float32Array(3 * body.particleCount);
  const frame = new Float64Array(9);
  const toLocal = new Float64Array(IDENTITY);

  const place: Layout['place'] = (particles, positions, normals, m) => {
    const radius = thicknessOf(body);
    transformPoints(particles, m, points);
    for (let ring = 0, at = 0, piece = 0; ring < rings.length; ring++) {
      const { cap } = rings[ring];
      sample(points, distances, rings[ring], frame);
      for (let k = 0; cap < 0 && k < 3; k++) frame[6 + k] = firstNormals[3 * piece + k] ?? Number(k === 2);
      transport(frame);
      for (let k = 0; cap < 0 && k < 3; k++) firstNormals[3 * piece + k] = frame[6 + k];
      if (cap > 0) piece++;
      for (let side = 0; side < RING; side++, at += 3) {
        for (let k = 0; k < 3; k++) {
          const i = (k + 1) % 3;
          const j = (k + 2) % 3;
          const binormal = frame[3 + i] * frame[6 + j] - frame[3 + j] * frame[6 + i];
          const outward = COSINES[side] * frame[6 + k] + SINES[side] * binormal;
          positions[at + k] = frame[k] + radius * outward;
          normals[at + k] = cap === 0 ? outward : cap * frame[3 + k];
        }
        // A normal goes to the world by the inverse transpose, so it comes back by the transpose.
        const x = normals[at];
        const y = normals[at + 1];
        const z = normals[at + 2];
        writeUnit(
          normals,
          at,
          x * m[0] + y * m[1] + z * m[2],
          x * m[4] + y * m[5] + z * m[6],
          x * m[8] + y * m[9] + z * m[10],
        );
      }
    }
    invert(m, toLocal);
    transformPoints(positions, toLocal, positions);
  };
  return {
    attributes: new Map([['uv', { data: uvs, size: 2 }]]),
    vertexSources: sequence(count),
    particleOfVertex,
    indices: indicesOf(rings, front),
    hasNormals: true,
    mapTexture,
    place,
  };
}
