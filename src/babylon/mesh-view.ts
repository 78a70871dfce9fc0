/** Draws a body into a Babylon mesh. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { BodyView, type MeshTarget } from '../render/body-view.js';
import type { LayoutBuilder } from '../render/layout/types.js';
import type { Body } from '../types/body.js';
import { markBound } from './bound-mesh.js';
import { MeshBuffers } from './mesh-buffers.js';
import { worldMatrixOf } from './transforms.js';
import { makeTwoSided } from './two-sided.js';

export function meshView(mesh: Mesh, body: Body, buildLayout: LayoutBuilder, twoSided: boolean): BodyView {
  const buffers = new MeshBuffers(mesh);
  const restoreMaterial = twoSided ? makeTwoSided(mesh) : undefined;
  const target: MeshTarget = {
    attributes: buffers.attributes,
    worldMatrix: () => worldMatrixOf(mesh),
    load(layout) {
      buffers.load(layout);
      const particleOfVertex = new Uint32Array(buffers.capacity).fill(layout.particleOfVertex.at(-1) ?? 0);
      particleOfVertex.set(layout.particleOfVertex);
      markBound(mesh, { body, particleOfVertex });
    },
    upload: () => buffers.upload(),
    release() {
      markBound(mesh, undefined);
      restoreMaterial?.();
      buffers.release();
    },
  };
  return new BodyView(target, body, buildLayout);
}
