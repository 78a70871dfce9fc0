/** Draws a body into a renderer's mesh. */
import { transformPoint } from '../../components/math/matrix.js';
import { normAt, tripleAt, type Triple } from '../../components/math/vector.js';
import type { Body } from '../types/body.js';
import type { NodeSync } from './bindings.js';
import { BodyView, type MeshTarget } from './body-view.js';
import { markBound } from './bound-mesh.js';
import type { Named } from './checks.js';
import type { LayoutBuilder } from './layout/types.js';
import type { Renderer } from './renderer.js';
import { TwoSided } from './two-sided.js';
import { VertexArrays } from './vertex-arrays.js';

/** How far a body may get from a mesh that was made for it, in m. Beyond, floats lose a tenth of a millimetre. */
const NEAR = 1000;

export interface ViewOptions {
  twoSided?: boolean;
  /** Whether the mesh was made for the body, and so may be moved to stay near it. */
  owned?: boolean;
  /** The mesh whose transform and visibility it is drawn with. Default: itself. */
  placedBy?: Named;
}

export function meshView(
  renderer: Renderer,
  mesh: Named,
  body: Body,
  buildLayout: LayoutBuilder,
  { twoSided, owned, placedBy = mesh }: ViewOptions = {},
): NodeSync {
  const arrays = new VertexArrays();
  const buffers = renderer.createBuffers(mesh, arrays);
  const sides = twoSided ? new TwoSided(renderer) : undefined;
  const target: MeshTarget = {
    attributes: arrays.attributes,
    worldMatrix: () => renderer.worldMatrix(placedBy),
    load(layout) {
      buffers.load(arrays.load(layout));
      const particleOfVertex = new Uint32Array(arrays.capacity).fill(layout.particleOfVertex.at(-1) ?? 0);
      particleOfVertex.set(layout.particleOfVertex);
      markBound(mesh, { body, particleOfVertex });
    },
    upload: (box, withUvs) => buffers.upload(arrays.finish(box), withUvs),
    isHidden: () => renderer.isHidden(placedBy),
    release() {
      markBound(mesh, undefined);
      sides?.use([]);
      buffers.release();
    },
  };
  const view = new BodyView(target, body, buildLayout);
  function finish(): void {
    // The game may have given the mesh another material.
    sides?.use(renderer.materialsOf(mesh));
    if (!owned || !(normAt(view.box, 0) > NEAR)) return;
    const corner = transformPoint(tripleAt(view.box, 0), renderer.worldMatrix(mesh));
    if (!corner.every(Number.isFinite)) return;
    renderer.moveTo(mesh, corner.map(Math.round) as Triple);
    view.draw();
  }
  finish();
  return {
    draw() {
      view.draw();
      finish();
    },
    release: () => view.release(),
  };
}
