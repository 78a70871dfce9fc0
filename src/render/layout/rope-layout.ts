/** Lays out a rope as a tube with flat ends, on a Catmull-Rom spline through its particles. */
import { IDENTITY, invert } from '../../../components/math/matrix.js';
import { sequence, transformPoints, writeUnit } from '../../../components/math/points.js';
import { thicknessOf } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import type { Layout } from './types.js';

const SIDES = 8;
/** The seam has two vertices, so that the texture wraps. */
const RING = SIDES + 1;
const RINGS_A_SEGMENT = 3;
const COSINES = Array.from({ length: RING }, (_, i) => Math.cos((2 * Math.PI * i) / SIDES));
const SINES = Array.from({ length: RING }, (_, i) => Math.sin((2 * Math.PI * i) / SIDES));

/** A ring of vertices, `share` of the way from `particles[1]` to `particles[2]`. The other two are those on either side. */
interface Ring {
  readonly particles: readonly number[];
  readonly share: number;
  /** −1 for the cap at the start of a piece, 1 for that at its end, and 0 for the side. */
  readonly cap: number;
  /** Along the rope at rest, in m. */
  readonly distance: number;
}

function ringsOf(body: Body): Ring[] {
  const { ends, restLengths } = body.springs();
  const rings: Ring[] = [];
  let start = 0;
  restLengths.forEach((length, i) => {
    const [from, to] = ends.subarray(2 * i);
    const [isFirst, isLast] = [ends[2 * i - 1] !== from, ends[2 * i + 2] !== to];
    const particles = [isFirst ? from : ends[2 * i - 2], from, to, isLast ? to : ends[2 * i + 3]];
    const add = (share: number, cap: number = 0): number =>
      rings.push({ particles, share, cap, distance: start + share * length });
    if (isFirst) add(0, -1);
    for (let k = 0; k < RINGS_A_SEGMENT; k++) add(k / RINGS_A_SEGMENT);
    if (isLast) for (const cap of [0, 1]) add(1, cap);
    start += length;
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

/** Writes a ring's centre to `frame[0..2]`, and its unit tangent to `frame[3..5]`. */
function sample(points: Float32Array, { particles, share: t }: Ring, frame: Float64Array): void {
  for (let k = 0; k < 3; k++) {
    const from = points[3 * particles[1] + k];
    const span = points[3 * particles[2] + k] - from;
    const before = particles[0] === particles[1] ? span : from - points[3 * particles[0] + k];
    const after = particles[3] === particles[2] ? span : points[3 * particles[3] + k] - from - span;
    const slope = (before + span) / 2;
    const cubic = (before + after) / 2 - span;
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

/** u runs round the rope from 0 to 1, and v along it, one for each circumference, so that texels are square. */
export function layOutRope(body: Body, front: number): Layout {
  const rings = ringsOf(body);
  const count = rings.length * RING;
  const girth = 2 * Math.PI * thicknessOf(body) || 1;
  const uvs = new Float32Array(2 * count);
  const particleOfVertex = new Uint32Array(count);
  for (let vertex = 0; vertex < count; vertex++) {
    const { particles, share, distance } = rings[Math.floor(vertex / RING)];
    uvs.set([(vertex % RING) / SIDES, distance / girth], 2 * vertex);
    particleOfVertex[vertex] = particles[share < 0.5 ? 1 : 2];
  }
  const points = new Float32Array(3 * body.particleCount);
  const frame = new Float64Array(9);
  // Each piece's first normal is carried on from the last drawing, and the others along the rope from that.
  const firstNormals = new Float64Array(3 * rings.length).map((_, i) => Number(i % 3 === 2));
  const toLocal = new Float64Array(IDENTITY);

  const place: Layout['place'] = (particles, positions, normals, m) => {
    const radius = thicknessOf(body);
    transformPoints(particles, m, points);
    for (let ring = 0, at = 0; ring < rings.length; ring++) {
      const { cap } = rings[ring];
      sample(points, rings[ring], frame);
      for (let k = 0; cap < 0 && k < 3; k++) frame[6 + k] = firstNormals[3 * ring + k];
      transport(frame);
      for (let k = 0; cap < 0 && k < 3; k++) firstNormals[3 * ring + k] = frame[6 + k];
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
    place,
  };
}
