/** Draws a body into a renderer's mesh. */
import type { Body } from '../types/body.js';
import type { NodeSync } from './bindings.js';
import { BodyView, type MeshTarget } from './body-view.js';
import { markBound } from './bound-mesh.js';
import type { Named } from './checks.js';
import type { LayoutBuilder } from './layout/types.js';
import type { Renderer } from './renderer.js';
import { TwoSided } from './two-sided.js';
import { VertexArrays } from './vertex-arrays.js';

export function meshView(
  renderer: Renderer,
  mesh: Named,
  body: Body,
  buildLayout: LayoutBuilder,
  twoSided: boolean,
): NodeSync {
  const arrays = new VertexArrays();
  const buffers = renderer.createBuffers(mesh, arrays);
  const sides = twoSided ? new TwoSided(renderer) : undefined;
  const target: MeshTarget = {
    attributes: arrays.attributes,
    worldMatrix: () => renderer.worldMatrix(mesh),
    load(layout) {
      buffers.load(arrays.load(layout));
      const particleOfVertex = new Uint32Array(arrays.capacity).fill(layout.particleOfVertex.at(-1) ?? 0);
      particleOfVertex.set(layout.particleOfVertex);
      markBound(mesh, { body, particleOfVertex });
    },
    upload: (box) => buffers.upload(arrays.finish(box)),
    isHidden: () => renderer.isHidden(mesh),
    release() {
      markBound(mesh, undefined);
      sides?.use([]);
      buffers.release();
    },
  };
  const view = new BodyView(target, body, buildLayout);
  sides?.use(renderer.materialsOf(mesh));
  return {
    draw() {
      // The game may have given the mesh another material.
      sides?.use(renderer.materialsOf(mesh));
      view.draw();
    },
    release: () => view.release(),
  };
}
