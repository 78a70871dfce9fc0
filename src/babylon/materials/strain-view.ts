/** Gives each vertex of a body's mesh the strain at its particle, as a vertex attribute. */
import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { drawnOffsets } from '../../render/drawn.js';
import type { Body, SpringList } from '../../types/body.js';
import type { BodyView } from './body-views.js';
import { STRAIN_ATTRIBUTE } from './plugin.js';

/**
 * The largest |length / rest length − 1| among each particle's springs. Only the first family present counts:
 * shear and bending springs shorten in any fold, where the fabric is under no load.
 */
function measureStrain(springs: SpringList, positions: Float32Array, out: Float32Array): void {
  const { ends, families, restLengths } = springs;
  const family = [0, 1, 2].find((candidate) => families.includes(candidate));
  out.fill(0);
  for (let spring = 0; spring < families.length; spring++) {
    if (families[spring] !== family || restLengths[spring] === 0) continue;
    const a = ends[2 * spring];
    const b = ends[2 * spring + 1];
    const x = positions[3 * a] - positions[3 * b];
    const y = positions[3 * a + 1] - positions[3 * b + 1];
    const z = positions[3 * a + 2] - positions[3 * b + 2];
    const strain = Math.abs(Math.sqrt(x * x + y * y + z * z) / restLengths[spring] - 1);
    out[a] = Math.max(out[a], strain);
    out[b] = Math.max(out[b], strain);
  }
}

export function createStrainView(mesh: Mesh, body: Body): BodyView {
  let particleOfVertex: Uint32Array;
  let springs: SpringList;
  let positions: Float32Array, ofParticle: Float32Array, ofVertex: Float32Array;
  let buffer: VertexBuffer;
  return {
    load(particles): void {
      particleOfVertex = particles;
      springs = body.springs();
      positions = new Float32Array(3 * body.particleCount);
      ofParticle = new Float32Array(body.particleCount);
      ofVertex = new Float32Array(mesh.getTotalVertices());
      buffer = new VertexBuffer(mesh.getEngine(), ofVertex, STRAIN_ATTRIBUTE, {
        updatable: true,
        stride: 1,
        size: 1,
      });
      mesh.setVerticesBuffer(buffer);
    },
    update(): void {
      if (!mesh.isEnabled()) return;
      drawnOffsets(body, positions);
      measureStrain(springs, positions, ofParticle);
      for (let vertex = 0; vertex < ofVertex.length; vertex++) {
        ofVertex[vertex] = ofParticle[particleOfVertex[vertex]] ?? 0;
      }
      buffer.update(ofVertex);
    },
    dispose(): void {
      // Another strain material may have put its own in place already.
      if (mesh.getVertexBuffer(STRAIN_ATTRIBUTE) === buffer) mesh.removeVerticesData(STRAIN_ATTRIBUTE);
    },
  };
}
