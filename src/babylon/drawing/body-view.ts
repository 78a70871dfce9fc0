/** Keeps one mesh in the shape of one body. The mesh keeps its transform, so vertices go to its own space. */
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Body } from '../../types/body.js';
import type { Link } from '../bindings.js';
import { markBound } from '../bound-mesh.js';
import type { Layout, Skin } from './layout.js';
import { MeshBuffers } from './mesh-buffers.js';
import { tangentPlacer, type TangentPlacer } from './tangents.js';
import { makeTwoSided } from './two-sided.js';
import { transformPoints } from './vectors.js';

export class BodyView implements Link {
  private readonly mesh: Mesh;
  private readonly body: Body;
  private readonly skin: Skin;
  private readonly buffers: MeshBuffers;
  private readonly restoreMaterial: (() => void) | undefined;
  private readonly toWorld: Matrix = Matrix.Identity();
  private readonly toLocal: Matrix = Matrix.Identity();
  private layout!: Layout;
  private placeTangents: TangentPlacer | undefined;
  private revision: number | undefined;
  private drawn: Float32Array = new Float32Array();
  private previous: Float32Array = new Float32Array();
  private local: Float32Array = new Float32Array();

  constructor(mesh: Mesh, body: Body, skin: Skin, twoSided: boolean) {
    this.mesh = mesh;
    this.body = body;
    this.skin = skin;
    this.buffers = new MeshBuffers(mesh);
    this.restoreMaterial = twoSided ? makeTwoSided(mesh) : undefined;
    this.draw();
  }

  draw(): void {
    const { mesh, body, toWorld } = this;
    const world = mesh.computeWorldMatrix(true);
    // A mesh scaled to nothing has no space of its own to draw in, and keeps its last.
    const turned = !world.equals(toWorld) && Math.abs(world.determinant()) > 0;
    if (turned) toWorld.copyFrom(world).invertToRef(this.toLocal);
    const changed = body.revision !== this.revision;
    if (changed) this.rebuild();
    [this.drawn, this.previous] = [this.previous, this.drawn];
    body.drawnPositions(this.drawn);
    if (!changed && !turned && same(this.drawn, this.previous)) return;

    const { attributes } = this.buffers;
    const positions = attributes.get('position')!.data;
    const normals = attributes.get('normal')?.data ?? positions;
    this.layout.place(transformPoints(this.drawn, this.toLocal, this.local), positions, normals, toWorld);
    this.placeTangents?.(positions, normals, attributes.get('tangent')!.data);
    this.buffers.upload();
  }

  release(): void {
    markBound(this.mesh, undefined);
    this.restoreMaterial?.();
    this.buffers.release();
  }

  private rebuild(): void {
    const { body } = this;
    const layout = (this.layout = this.skin());
    this.revision = body.revision;
    this.placeTangents = layout.lit ? tangentPlacer(layout) : undefined;
    const floats = 3 * body.particleCount;
    if (floats !== this.drawn.length) {
      [this.drawn, this.previous, this.local] = Array.from({ length: 3 }, () => new Float32Array(floats));
    }
    this.buffers.load(layout);
    const particleOfVertex = new Uint32Array(this.buffers.capacity).fill(layout.particleOfVertex.at(-1) ?? 0);
    particleOfVertex.set(layout.particleOfVertex);
    markBound(this.mesh, { body, particleOfVertex });
  }
}

function same(first: Float32Array, second: Float32Array): boolean {
  for (let i = 0; i < first.length; i++) if (first[i] !== second[i]) return false;
  return true;
}
