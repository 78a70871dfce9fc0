/** Draws a body into a renderer's mesh. */
import { transformPoint } from '../../components/math/matrix.js';
import { normAt, tripleAt, type Triple } from '../../components/math/vector.js';
import type { Body } from '../types/body.js';
import type { NodeSync } from './bindings.js';
import { BodyView, type MeshTarget } from './body-view.js';
import { markBound } from './bound-mesh.js';
import type { Named } from './checks.js';
import type { Layout, LayoutBuilder } from './layout/types.js';
import { HandOver } from './lod/hand-over.js';
import { RenderedSkin } from './lod/rendered-skin.js';
import type { MeshBuffers, Renderer } from './renderer.js';
import { keepSkin } from './skinning/flesh.js';
import type { Worn } from './skinning/garment.js';
import { TwoSided } from './two-sided.js';
import { VertexArrays } from './vertex-arrays.js';
import { partsTarget } from './whole/parts-target.js';
import type { Part } from './whole/read-whole.js';

/** How far a body may get from a mesh that was made for it, in m. Beyond, floats lose a tenth of a millimetre. */
const NEAR = 1000;

export interface ViewOptions {
  twoSided?: boolean;
  /** Whether the mesh was made for the body, and so may be moved to stay near it. */
  owned?: boolean;
  /** The mesh whose transform and visibility it is drawn with. Default: itself. */
  placedBy?: Named;
  /** The meshes that it is drawn into, where the mesh is only a node above them. */
  parts?: Part[];
  /** Called before a frame, if the game has given a mesh another geometry. */
  onReplaced?(): void;
  /** For a garment that the renderer is to skin while it is faded out. */
  worn?: Worn;
}

/** `capacity` counts spare vertices too. */
function markLayout(mesh: Named, body: Body, layout: Layout, capacity: number): void {
  const particleOfVertex = new Uint32Array(capacity).fill(layout.particleOfVertex.at(-1) ?? 0);
  particleOfVertex.set(layout.particleOfVertex);
  markBound(mesh, { body, particleOfVertex });
}

function targetOf(
  renderer: Renderer,
  mesh: Named,
  body: Body,
  placedBy: Named,
  handOver: HandOver | undefined,
): MeshTarget & Pick<MeshBuffers, 'isReplaced'> {
  keepSkin(renderer, mesh);
  const arrays = new VertexArrays();
  const buffers = renderer.createBuffers(mesh, arrays);
  const skin =
    handOver && new RenderedSkin(renderer, mesh, body, handOver.worn, arrays, buffers, handOver.onRead);
  if (skin) handOver.skins.push(skin);
  return {
    attributes: arrays.attributes,
    worldMatrix: () => renderer.worldMatrix(placedBy),
    load(layout) {
      buffers.load(arrays.load(layout));
      skin?.load(layout);
      markLayout(mesh, body, layout, arrays.capacity);
    },
    upload(box, withUvs) {
      buffers.setBounds(arrays.finish(box));
      buffers.upload(withUvs);
    },
    isHidden: () => renderer.isHidden(placedBy),
    isReplaced: () => buffers.isReplaced(),
    release() {
      markBound(mesh, undefined);
      skin?.release();
      buffers.release();
    },
  };
}

export function meshView(
  renderer: Renderer,
  mesh: Named,
  body: Body,
  buildLayout: LayoutBuilder,
  { twoSided, owned, placedBy = mesh, parts, onReplaced, worn }: ViewOptions = {},
): NodeSync {
  const meshes = parts?.map((part) => part.mesh) ?? [mesh];
  const handOver = worn && new HandOver(body, worn);
  const targets = meshes.map((each) =>
    targetOf(renderer, each, body, each === mesh ? placedBy : each, handOver),
  );
  const node = {
    worldMatrix: () => renderer.worldMatrix(mesh),
    load: (layout: Layout) => markLayout(mesh, body, layout, layout.particleOfVertex.length),
    isHidden: () => targets.every((target) => target.isHidden()),
    release: () => markBound(mesh, undefined),
  };
  const view = new BodyView(
    meshes[0] === mesh ? targets[0] : partsTarget(node, parts!, targets),
    body,
    buildLayout,
  );
  if (handOver) handOver.view = view;
  const sides = twoSided ? new TwoSided(renderer) : undefined;
  function finish(): void {
    // The game may have given the mesh another material.
    sides?.use(meshes.length === 1 ? renderer.materialsOf(meshes[0]) : meshes.flatMap(renderer.materialsOf));
    if (!owned || !(normAt(view.box, 0) > NEAR)) return;
    const corner = transformPoint(tripleAt(view.box, 0), renderer.worldMatrix(mesh));
    if (!corner.every(Number.isFinite)) return;
    renderer.moveTo(mesh, corner.map(Math.round) as Triple);
    view.draw();
  }
  finish();
  return {
    drive() {
      for (const target of targets) if (target.isReplaced()) return onReplaced?.();
    },
    draw(frame) {
      if (handOver) handOver.draw(frame, node.isHidden());
      else view.draw();
      finish();
    },
    release() {
      sides?.use([]);
      view.release();
    },
  };
}
