/** Keeps one mesh in the shape of one body. The mesh keeps its transform, so vertices are written in its local space. */
import { determinant, IDENTITY, invert, type Mat4, type MutableMat4 } from '../../components/math/matrix.js';
import { blendOf } from '../body-source.js';
import type { Body } from '../types/body.js';
import { drawingsOf, drawnPositionsIn } from './drawn.js';
import { tangentPlacer, type TangentPlacer } from './layout/tangents.js';
import type { Attribute, Layout, LayoutBuilder } from './layout/types.js';

/** A renderer's mesh, as a body is drawn into it. */
export interface MeshTarget {
  /** The vertex arrays that `load` allocated. The view writes positions, normals and tangents into them. */
  readonly attributes: Map<string, Attribute>;
  worldMatrix(): Mat4;
  /** Called at first, and after each change of topology. */
  load(layout: Layout): void;
  /** Called after the vertices have moved, with the box round them if it is known. */
  upload(box: number[] | undefined, withUvs: boolean): void;
  /** While it is hidden, a body that is faded out is not drawn into it. */
  isHidden(): boolean;
  /** Restores the mesh. */
  release(): void;
}

export class BodyView {
  private readonly target: MeshTarget;
  private readonly body: Body;
  private readonly buildLayout: LayoutBuilder;
  private readonly toWorld: MutableMat4;
  private readonly toLocal: MutableMat4;
  private layout!: Layout;
  private placeTangents: TangentPlacer | undefined;
  private revision: number | undefined;
  private drawings: number = -1;
  private drawn: Float32Array = new Float32Array();
  private previous: Float32Array = new Float32Array();
  readonly box: number[] = [0, 0, 0, 0, 0, 0];

  constructor(target: MeshTarget, body: Body, buildLayout: LayoutBuilder) {
    this.target = target;
    this.body = body;
    this.buildLayout = buildLayout;
    this.toWorld = Float64Array.from(IDENTITY);
    this.toLocal = Float64Array.from(IDENTITY);
    this.draw();
  }

  /** With `evenHidden`, a body that is faded out is drawn into a hidden mesh too. */
  draw(evenHidden: boolean = false): void {
    const { target, body, toWorld } = this;
    if (this.layout && !evenHidden && target.isHidden() && blendOf(body) === 0) return;
    const world = target.worldMatrix();
    // A matrix with a scale of zero has no inverse, so the last one that had is kept.
    const moved = !sameMatrix(world, toWorld) && Math.abs(determinant(world)) > 0;
    if (moved) {
      toWorld.set(world);
      invert(toWorld, this.toLocal);
    }
    const changed = body.revision !== this.revision;
    if (changed) this.rebuild();
    if (this.drawings === (this.drawings = drawingsOf(body)) && !changed && !moved) return;
    [this.drawn, this.previous] = [this.previous, this.drawn];
    drawnPositionsIn(body, this.toLocal, this.drawn, this.box, this.layout.order);
    if (!changed && !moved && same(this.drawn, this.previous)) return;

    const { attributes } = this.target;
    const positions = attributes.get('position')!.data;
    const normals = attributes.get('normal')?.data ?? positions;
    const withUvs = this.layout.mapTexture?.(attributes.get('uv')!.data) ?? false;
    const isBoxed = this.layout.place(this.drawn, positions, normals, toWorld, this.toLocal, this.box);
    this.placeTangents?.(positions, normals, attributes.get('tangent')!.data);
    target.upload(isBoxed && this.box[0] <= this.box[3] ? this.box : undefined, withUvs);
  }

  /** Says that something else has written to the mesh's arrays. */
  forget(): void {
    this.drawings = -1;
    this.drawn[0] = NaN;
  }

  release(): void {
    this.target.release();
  }

  private rebuild(): void {
    const { body } = this;
    const layout = (this.layout = this.buildLayout());
    this.revision = body.revision;
    this.placeTangents = layout.hasNormals ? tangentPlacer(layout) : undefined;
    const floats = 3 * (layout.order?.length ?? body.particleCount);
    if (floats !== this.drawn.length) {
      [this.drawn, this.previous] = [new Float32Array(floats), new Float32Array(floats)];
    }
    this.target.load(layout);
  }
}

function same(first: Float32Array, second: Float32Array): boolean {
  for (let i = 0; i < first.length; i++) if (first[i] !== second[i]) return false;
  return true;
}

/** Separate from `same`, so that the loop over every particle only ever sees one type of array. */
function sameMatrix(first: Mat4, second: Mat4): boolean {
  for (let i = 0; i < 16; i++) if (first[i] !== second[i]) return false;
  return true;
}
