/**
 * Has the renderer skin one mesh of a garment that is faded out. Its vertices, as they were last drawn, are taken back through
 * their blended matrices to a bind pose, so nothing moves at that moment, whatever has torn, morphed or carried them.
 */
import {
  compose,
  determinant,
  IDENTITY,
  invert,
  multiply,
  transformPoint,
  type Mat4,
} from '../../../components/math/matrix.js';
import { writeUnit } from '../../../components/math/points.js';
import { minus, norm, normAt, type Triple } from '../../../components/math/vector.js';
import { originsOf } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import type { Named } from '../checks.js';
import type { Frame } from '../frame.js';
import type { Layout } from '../layout/types.js';
import { poseOf, quadrupleOf, tripleOf } from '../pose.js';
import type { MeshBuffers, MeshSkinning, Renderer } from '../renderer.js';
import type { Worn } from '../skinning/garment.js';
import { INFLUENCES, type Influences } from '../skinning/weights.js';
import type { VertexArrays } from '../vertex-arrays.js';

/** The most of a vertex's weight that the renderer's fewer influences may leave out. More would show when it fades in. */
const MAX_DROPPED_WEIGHT = 0.1;
/** The mesh's bounds are this much larger than its skin's, as a fraction, so that they seldom have to move. */
const BOUNDS_SLACK = 0.5;
/** They are checked when the skin has used half of that, and this often, since the mesh may move without its bones. */
const FRAMES_BETWEEN_BOUNDS = 15;

const [TO_LOCAL, TO_MESH] = [new Float64Array(16), new Float64Array(16)];

export class RenderedSkin {
  private readonly renderer: Renderer;
  private readonly mesh: Named;
  private readonly body: Body;
  private readonly worn: Worn;
  private readonly arrays: VertexArrays;
  private readonly buffers: MeshBuffers;
  private readonly skinning: MeshSkinning;
  /** For a mesh with no skeleton of its own, a matrix for each of the garment's joints. */
  private readonly lent: Float64Array;
  private layout!: Layout;
  /** Found when they are first needed. False if the renderer cannot have them. */
  private influences: Influences | false | undefined;
  /** The ball that the mesh's bounds are round, in its own space. */
  private center: Triple | undefined;
  private radius: number = 0;
  /** Where the skin was in the world when those were last checked, and the frames since. */
  private checked: Triple = [0, 0, 0];
  private unchecked: number = 0;

  /** @param onRead Called before the renderer reads the vertices on the processor, as for a ray. */
  constructor(
    renderer: Renderer,
    mesh: Named,
    body: Body,
    worn: Worn,
    arrays: VertexArrays,
    buffers: MeshBuffers,
    onRead: () => void,
  ) {
    [this.renderer, this.mesh, this.body, this.worn] = [renderer, mesh, body, worn];
    [this.arrays, this.buffers] = [arrays, buffers];
    this.skinning = buffers.createSkinning(worn.skeleton.node, worn.joints.length, onRead);
    this.lent = new Float64Array(this.skinning.isLent ? 16 * worn.joints.length : 0);
  }

  /** Call it after the buffers have been loaded. */
  load(layout: Layout): void {
    [this.layout, this.influences] = [layout, undefined];
    this.stop();
  }

  isPossible(): boolean {
    return this.skinning.isPossible() && (this.influences ??= this.findInfluences()) !== false;
  }

  /** The body must have just been drawn into the arrays. Returns false, with those spoilt, for a pose that has no inverse. */
  start(): boolean {
    const { renderer, mesh, worn, arrays } = this;
    const { skeleton, root, anchor } = worn;
    const { joints, weights } = this.influences as Influences;
    // The body is drawn on its anchor, and the game may have moved the root bone since that was posed.
    const now = poseOf(skeleton.worldMatrix(root));
    const toRoot = invert(compose(now.rotation, now.position, new Float64Array(16)));
    const fromAnchor = compose(
      quadrupleOf(anchor.drawnRotation),
      tripleOf(anchor.drawnPosition),
      new Float64Array(16),
    );
    const world = Float64Array.from(renderer.worldMatrix(mesh));
    const toDrawn = [toRoot, fromAnchor, invert(world)].reduce((all, next) => multiply(all, next), world);
    const matrices = Float64Array.from(
      this.skinning.isLent ? this.lend() : renderer.skeletonPose(mesh, undefined).bones!,
    );
    for (let at = 0; at < matrices.length; at += 16) multiply(matrices, toDrawn, matrices, at);

    const moving = ['position', 'normal', 'tangent'].flatMap((kind) => arrays.attributes.get(kind) ?? []);
    const [blend, m] = [new Float64Array(16), new Float64Array(16)];
    for (let vertex = 0; vertex < arrays.capacity; vertex++) {
      blend.fill(0);
      for (let i = 0; i < 4 * joints.length; i++) {
        const weight = weights[i >> 2][4 * vertex + (i & 3)];
        for (let k = 0, at = 16 * joints[i >> 2][4 * vertex + (i & 3)]; weight > 0 && k < 15; k++)
          blend[k] += weight * matrices[at + k];
      }
      if (!(Math.abs(determinant(blend)) > 0)) return false;
      invert(blend, m);
      for (let n = 0; n < moving.length; n++) {
        const { data, size } = moving[n];
        const at = size * vertex;
        const [x, y, z] = [data[at], data[at + 1], data[at + 2]];
        for (let k = 0; k < 3; k++)
          data[at + k] = x * m[k] + y * m[4 + k] + z * m[8 + k] + (n ? 0 : m[12 + k]);
        if (n) writeUnit(data, at, data[at], data[at + 1], data[at + 2]);
      }
    }
    this.center = undefined;
    this.buffers.upload(false);
    this.skinning.use({ joints, weights });
    return true;
  }

  /** Call it in each frame while the renderer skins. */
  follow(frame: Frame | undefined): void {
    const { box } = this.worn;
    box.place();
    // A mesh that is lent its bones may move as it likes. `lend` leaves its inverse in `TO_LOCAL`.
    if (this.skinning.isLent) this.skinning.pose(this.lend(frame));
    else {
      const hasMoved = !(norm(minus(box.center, this.checked)) < (BOUNDS_SLACK / 2) * norm(box.half));
      if (this.center && !hasMoved && ++this.unchecked < FRAMES_BETWEEN_BOUNDS) return;
      [this.checked, this.unchecked] = [[...box.center], 0];
      invert(this.renderer.worldMatrix(this.mesh, undefined, frame), TO_LOCAL);
    }
    const center = transformPoint(box.center, TO_LOCAL);
    const radius = norm(box.half) * Math.max(normAt(TO_LOCAL, 0), normAt(TO_LOCAL, 4), normAt(TO_LOCAL, 8));
    if (this.center && norm(minus(center, this.center)) + (1 + BOUNDS_SLACK / 2) * radius <= this.radius)
      return;
    [this.center, this.radius] = [center, (1 + BOUNDS_SLACK) * radius];
    this.buffers.setBounds([-1, 1].flatMap((side) => center.map((part) => part + side * this.radius)));
  }

  stop(): void {
    this.skinning.use(undefined);
  }

  release(): void {
    this.skinning.release();
  }

  /** The wearer's matrices, in the mesh's own space. */
  private lend(frame?: Frame): Float64Array {
    const { lent, worn } = this;
    invert(this.renderer.worldMatrix(this.mesh), TO_LOCAL);
    const { world, bones } = worn.skeleton.pose(undefined, frame, worn.joints);
    multiply(world, TO_LOCAL, TO_MESH);
    worn.joints.forEach((joint, i) => {
      const from: Mat4 = joint < 0 || !bones ? IDENTITY : bones;
      for (let k = 0, at = from === bones ? 16 * joint : 0; k < 16; k++) lent[16 * i + k] = from[at + k];
      multiply(lent, TO_MESH, lent, 16 * i);
    });
    return lent;
  }

  /** Each vertex blends the weights of the particles that carry it. */
  private findInfluences(): Influences | false {
    const { renderer, mesh, worn, layout, arrays, skinning } = this;
    const own = new Map(
      renderer.bonesOf(mesh).map((bone) => [renderer.identityOf(bone), renderer.jointOf(mesh, bone)]),
    );
    const numbers = new Map(
      worn.joints.map((joint, i) => {
        const bone = worn.skeleton.boneOf(joint);
        return [joint, skinning.isLent ? i : ((bone && own.get(renderer.identityOf(bone))) ?? -1)];
      }),
    );
    const [joints, weights] = [0, 1].map(() =>
      Array.from({ length: Math.ceil(skinning.influences / 4) }, () => new Float32Array(4 * arrays.capacity)),
    );
    const origins = originsOf(this.body);
    for (let vertex = 0; vertex < arrays.capacity; vertex++) {
      const real = Math.min(vertex, layout.particleOfVertex.length - 1);
      const sums = new Map<number, number>();
      let total = 0;
      for (const [particle, share] of layout.carriersOf?.(real) ?? [[layout.particleOfVertex[real], 1]]) {
        if (!(share > 0)) continue;
        const first = INFLUENCES * origins[particle];
        const isBare = worn.weights.weights
          .subarray(first, first + INFLUENCES)
          .every((weight) => weight === 0);
        for (let at = first; at < first + (isBare ? 1 : INFLUENCES); at++) {
          const weight = isBare ? 1 : worn.weights.weights[at];
          const number = weight > 0 ? numbers.get(isBare ? -1 : worn.weights.joints[at])! : -1;
          if (number >= 0) sums.set(number, (sums.get(number) ?? 0) + share * weight);
        }
        total += share;
      }
      const heaviest = [...sums].sort((a, b) => b[1] - a[1]).slice(0, skinning.influences);
      const kept = heaviest.reduce((sum, [, weight]) => sum + weight, 0);
      if (!(kept > (1 - MAX_DROPPED_WEIGHT) * total)) return false;
      heaviest.forEach(([joint, weight], i) => {
        joints[i >> 2][4 * vertex + (i & 3)] = joint;
        weights[i >> 2][4 * vertex + (i & 3)] = weight / kept;
      });
    }
    return { joints, weights };
  }
}
