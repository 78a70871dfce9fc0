/** Lays out the surface of a soft body's own tetrahedra: smooth where it was smooth at rest, creased elsewhere. */
import type { Body } from '../../types/body.js';
import type { Layout } from './types.js';
import { particlePlacer } from './particle-placer.js';
import { triangleCross, dotAt, sequence, writeUnit } from '../../../components/math/points.js';
import { connectedComponents } from '../../../components/math/union-find.js';

/** The cosine of the sharpest angle between faces that is still drawn smooth: 40°. */
const SMOOTH = 0.766;

/** `rest` has x, y, z of each input vertex. */
export function layOutSolid(body: Body, rest: ArrayLike<number>, front: number): Layout {
  const triangles = body.triangles();
  const vertices = sequence(body.particleCount).map((particle) => body.vertexOf(particle));
  const faces = new Float32Array(triangles.length);
  const face = new Float64Array(3);
  const cornersAt = Array.from(vertices, (): number[] => []);
  for (let i = 0; i < triangles.length; i += 3) {
    triangleCross(rest, vertices[triangles[i]], vertices[triangles[i + 1]], vertices[triangles[i + 2]], face);
    writeUnit(faces, i, face[0], face[1], face[2]);
    for (let corner = i; corner < i + 3; corner++) cornersAt[triangles[corner]].push(corner);
  }

  const smoothPairs: number[] = [];
  for (const corners of cornersAt) {
    for (const a of corners) {
      for (const b of corners) {
        if (a < b && dotAt(faces, Math.floor(a / 3), faces, Math.floor(b / 3)) > SMOOTH)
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
  const place = particlePlacer(body, shading);
  const vertexSources = new Uint32Array(particles.length);
  return { attributes: new Map(), vertexSources, particleOfVertex, indices, hasNormals: true, place };
}
