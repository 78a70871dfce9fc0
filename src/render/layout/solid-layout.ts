/** Lays out the surface of a soft body's own tetrahedra: smooth where it was smooth at rest, creased elsewhere. */
import type { Body } from '../../types/body.js';
import type { Layout } from './types.js';
import { particlePlacer } from './particle-placer.js';
import { triangleCross, dotAt, sequence, writeUnit } from '../../../components/math/points.js';
import { connectedComponents } from '../../../components/math/union-find.js';

/** The cosine of the sharpest angle between faces that is still drawn smooth: 40°. */
const SMOOTH = 0.766;

/** The same between two faces that a tear has laid open, which follow the lattice in steps: 84°. */
const SMOOTH_TORN = 0.1;

export function layOutSolid(body: Body, front: number): Layout {
  const rest = body.restPositions();
  const triangles = body.triangles();
  const vertices = sequence(body.particleCount).map((particle) => body.vertexOf(particle));
  const faces = new Float32Array(triangles.length);
  const face = new Float64Array(3);
  const cornersAt = Array.from(vertices, (): number[] => []);
  for (let i = 0; i < triangles.length; i += 3) {
    triangleCross(rest, triangles[i], triangles[i + 1], triangles[i + 2], face);
    writeUnit(faces, i, face[0], face[1], face[2]);
    for (let corner = i; corner < i + 3; corner++) cornersAt[triangles[corner]].push(corner);
  }

  const split = new Set(vertices.filter((vertex, particle) => body.particleOf(vertex) !== particle));
  const isTorn = (face: number): boolean =>
    [0, 1, 2].every((k) => split.has(vertices[triangles[3 * face + k]]));
  const smoothPairs: number[] = [];
  for (const corners of cornersAt) {
    for (const a of corners) {
      for (const b of corners) {
        const [first, second] = [Math.floor(a / 3), Math.floor(b / 3)];
        const cosine = a < b ? dotAt(faces, first, faces, second) : 0;
        if (cosine > SMOOTH || (cosine > SMOOTH_TORN && isTorn(first) && isTorn(second)))
          smoothPairs.push(a, b);
      }
    }
  }
  const leaders = connectedComponents(triangles.length, smoothPairs, 2);
  const vertexOfCorner = new Uint32Array(triangles.length);
  const particles: number[] = [];
  leaders.forEach((leader, corner) => {
    vertexOfCorner[corner] =
      leader === corner ? particles.push(triangles[corner]) - 1 : vertexOfCorner[leader];
  });
  const indices = vertexOfCorner.map((_, i) => vertexOfCorner[front > 0 ? i : i + 2 - 2 * (i % 3)]);

  const particleOfVertex = Uint32Array.from(particles);
  const groups = Int32Array.from(particles, (particle, vertex) =>
    cornersAt[particle].every((corner) => vertexOfCorner[corner] === vertex) ? -1 : vertex,
  );
  const sides = new Int8Array(particles.length).fill(1);
  const shading = { particleOfVertex, indices, front, sides, groups, groupCount: particles.length };
  const placer = particlePlacer(body, shading);
  const vertexSources = new Uint32Array(particles.length);
  return { attributes: new Map(), vertexSources, particleOfVertex, indices, hasNormals: true, ...placer };
}
