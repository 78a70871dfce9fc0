/** Linear blend skinning of vertices, in the kernels, into the space of a root bone. */
import {
  IDENTITY,
  invert,
  multiply,
  transformDirection,
  transformPoint,
  type Mat4,
} from '../../../components/math/matrix.js';
import { rotated } from '../../../components/math/quaternion.js';
import { minus, tripleAt } from '../../../components/math/vector.js';
import { LARGEST } from '../../../components/schema.js';
import { SKIN_FLOATS, SkinField } from '../../../kernels/skin-layout.js';
import { wake } from '../../../systems/bodies/stale.js';
import type { State } from '../../../systems/runtime/state.js';
import type { BodyHandle } from '../../handles/body.js';
import { inside } from '../../handles/handle.js';
import type { SimulationHandle } from '../../simulation.js';
import type { Body } from '../../types/body.js';
import type { Simulation } from '../../types/simulation.js';
import { intoPose, poseOf } from '../pose.js';
import { INFLUENCES, type SkinWeights } from './weights.js';

export interface SkeletonPose {
  /** The world matrix of the node in whose space the bones move. */
  world: Mat4;
  /** The matrix of the root bone in that space. Without one, the node is the root. */
  root: Mat4 | undefined;
  /** The skinning matrices, 16 numbers a bone. They are good until the next pose is read. */
  bones: ArrayLike<number> | undefined;
}

const rootToWorld = ({ world, root }: SkeletonPose): Mat4 => (root ? multiply(root, world) : world);

/** A skinning matrix that changes by less than this has not changed: rounding alone does that much. */
const ROUNDING = 1e-6;

/** The floats of a vertex before its influences, as `skinVertices` reads them. */
export const VERTEX_FLOATS = 8;

const [LINEAR, TO_WORLD, TO_ROOT] = [0, 1, 2].map(() => new Float64Array(16));

export class Skinner {
  /** The joints that move any vertex, and -1 for the node itself. */
  readonly joints: number[] = [];
  private readonly count: number;
  /** In bind space. */
  private readonly vertices: Float32Array;
  /** The largest coordinate of those, in m. */
  private extent: number = 0;
  /** A matrix for each of `joints`: now, and as the vertices are skinned. */
  private readonly palette: Float64Array;
  private readonly applied: Float64Array;

  /** `points` and `normals` are in the world, with the skeleton in `pose`. */
  constructor(rig: SkinWeights, pose: SkeletonPose, points: Float64Array, normals?: Float32Array) {
    const { joints } = this;
    this.count = points.length / 3;
    const influences = Array.from({ length: this.count }, (_, vertex) => {
      const own: number[][] = [];
      for (let at = INFLUENCES * vertex; at < INFLUENCES * (vertex + 1); at++)
        if (rig.weights[at] > 0) own.push([rig.joints[at], rig.weights[at]]);
      if (own.length === 0) own.push([-1, 1]);
      for (const [joint] of own) if (!joints.includes(joint)) joints.push(joint);
      return own;
    });
    this.vertices = new Float32Array(
      influences.reduce((sum, own) => sum + VERTEX_FLOATS + 2 * own.length, 0),
    );
    this.palette = new Float64Array(16 * joints.length);
    this.applied = this.palette.map(() => NaN);
    this.bind(influences, pose, points, normals);
  }

  /** Returns false if the pose gives numbers that are too large, or not finite. Nothing may then be skinned. */
  pose(pose: SkeletonPose): boolean {
    const { palette, applied, extent } = this;
    this.fillPalette(pose);
    let [same, size] = [true, 0];
    for (let i = 0; i < palette.length; i++) {
      same &&= Math.abs(palette[i] - applied[i]) < ROUNDING;
      size = Math.max(size, Math.abs(palette[i]) * (i % 16 < 12 ? extent : 1));
    }
    if (!same) applied.set(palette);
    return 4 * size < LARGEST;
  }

  /** Sets the targets of a body's skin, whose points are the vertices. */
  moveSkin(body: Body): void {
    const [state, found] = (body as BodyHandle)[inside]('moveSkinTo');
    const { target, targetNormal } = SkinField;
    const first = (found.record.skin.points >>> 2) + target;
    if (this.skin(state, this.load(state, 0), first, targetNormal - target, SKIN_FLOATS)) wake(state, found);
  }

  /** x, y, z of each vertex, in the root bone's space. */
  positions(simulation: Simulation, out: Float32Array = new Float32Array(3 * this.count)): Float32Array {
    const state = (simulation as SimulationHandle)[inside]('skin');
    const first = this.load(state, out.length + 1);
    const at = first + this.applied.length + this.vertices.length;
    // Each normal is written where its position then is.
    this.skin(state, first, at, 0, 3);
    out.set(state.heap.f32.subarray(at, at + out.length));
    return out;
  }

  /** Copies the palette and then the vertices to the heap, with so many floats after them. Returns the index of the first. */
  private load({ heap, scratch: { packing } }: State, room: number): number {
    const { applied, vertices } = this;
    packing.resize(applied.length + vertices.length + room);
    const first = packing.address >>> 2;
    heap.f32.set(applied, first);
    heap.f32.set(vertices, first + applied.length);
    return first;
  }

  private skin({ kernels }: State, first: number, out: number, toNormal: number, stride: number): boolean {
    const vertices = first + this.applied.length;
    return kernels.skinVertices(4 * vertices, this.count, 4 * first, 4 * out, 4 * toNormal, 4 * stride) > 0;
  }

  private bind(
    influences: number[][][],
    pose: SkeletonPose,
    points: Float64Array,
    normals?: Float32Array,
  ): void {
    const { palette, joints, vertices } = this;
    const words = new Uint32Array(vertices.buffer);
    this.fillPalette(pose);
    const { position, rotation } = poseOf(rootToWorld(pose));
    const [toRoot, toBind] = [new Float64Array(16), new Float64Array(16)];
    let at = 0;
    influences.forEach((own, vertex) => {
      toRoot.fill(0)[15] = 1;
      own.forEach(([joint, weight], i) => {
        const number = (words[at + VERTEX_FLOATS + 2 * i] = joints.indexOf(joint));
        vertices[at + VERTEX_FLOATS + 2 * i + 1] = weight;
        for (let k = 0; k < 15; k++) toRoot[k] += weight * palette[16 * number + k];
      });
      invert(toRoot, toBind);
      const point = transformPoint(
        rotated(minus(tripleAt(points, 3 * vertex), position), rotation, -1),
        toBind,
      );
      vertices.set([...point, own.length], at);
      this.extent = Math.max(this.extent, ...point.map(Math.abs));
      if (normals)
        vertices.set(
          transformDirection(rotated(tripleAt(normals, 3 * vertex), rotation, -1), toBind),
          at + 4,
        );
      at += VERTEX_FLOATS + 2 * own.length;
    });
  }

  private fillPalette({ world, root, bones }: SkeletonPose): void {
    const { palette, joints } = this;
    // Leaving out the node's translation keeps a distant character precise.
    for (let k = 0; k < 12; k++) LINEAR[k] = world[k];
    LINEAR[15] = 1;
    intoPose(LINEAR, poseOf(root ? multiply(root, LINEAR, TO_WORLD) : LINEAR), TO_ROOT);
    for (let i = 0; i < joints.length; i++) {
      const from = joints[i] < 0 || !bones ? IDENTITY : bones;
      for (let k = 0, at = from === bones ? 16 * joints[i] : 0; k < 16; k++)
        palette[16 * i + k] = from[at + k];
      multiply(palette, TO_ROOT, palette, 16 * i);
      // The kernel's points have nothing in their last lane.
      palette[16 * i + 15] = 0;
    }
  }
}
