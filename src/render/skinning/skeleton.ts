/**
 * The skeletons of several meshes, as one. A loader may give each mesh a list of only its own bones, or copies of the bones
 * that meshes share. Here a bone has one identity, and the lists are numbered end to end.
 */
import { invert, multiply, type Mat4 } from '../../../components/math/matrix.js';
import type { Named } from '../checks.js';
import { checksumOf } from '../early-poses.js';
import type { Frame } from '../frame.js';
import type { Renderer } from '../renderer.js';
import type { SkeletonPose } from './skinner.js';
import type { Hierarchy } from './transfer.js';

/** A mesh, and the number of the first joint of its list. */
interface List {
  mesh: Named;
  first: number;
}

export class Skeleton implements Hierarchy<Named> {
  /** The node in whose space the bones move. */
  readonly node: Named;
  private readonly renderer: Renderer;
  private readonly lists: List[] = [];
  private readonly firstJoints: Map<Named, number> = new Map();
  /** By identity: the first copy of each bone, its mesh, and its joint or -1. */
  private readonly entries: Map<object, { bone: Named; mesh: Named; joint: number }> = new Map();
  private readonly bonesByJoint: Map<number, Named> = new Map();
  private readonly jointCount: number;
  /** For each joint, the inverse of its matrix when the skeleton was made. */
  private readonly unposed: Mat4[] = [];

  /**
   * @param meshes The first is the node. It may be any node, with no skeleton, if it is alone.
   * @param lends Whether one vertex may blend the bones of several meshes. They must then all share a bind pose, for
   * which the present pose is taken.
   */
  constructor(renderer: Renderer, meshes: Named[], lends: boolean) {
    this.renderer = renderer;
    this.node = meshes[0];
    let count = 0;
    for (const mesh of meshes) {
      const bones = renderer.bonesOf(mesh);
      const isSame = (list: List): boolean => {
        const others = renderer.bonesOf(list.mesh);
        return others.length === bones.length && others.every((bone, i) => bone === bones[i]);
      };
      const shared = lends ? this.lists.find(isSame) : undefined;
      this.firstJoints.set(mesh, shared?.first ?? count);
      if (shared) continue;
      this.lists.push({ mesh, first: count });
      for (const bone of bones) this.enter(bone, mesh, count);
      count += bones.length;
    }
    this.jointCount = count;
    if (!lends || this.lists.length === 1) return;
    const matrices = this.pose(undefined).bones as Float64Array;
    for (let at = 0; at < matrices.length; at += 16)
      this.unposed.push(invert(matrices.subarray(at, at + 16)));
  }

  /** Each bone once. */
  get bones(): Named[] {
    return Array.from(this.entries.values(), ({ bone }) => bone);
  }

  /** The copy of a bone that stands for it here, if it is of this skeleton. */
  find(bone: Named): Named | undefined {
    return this.entries.get(this.renderer.identityOf(bone))?.bone;
  }

  /** The mesh that a bone's world matrix is read through. */
  meshOf(bone: Named | undefined): Named {
    return (bone && this.entries.get(this.renderer.identityOf(bone))?.mesh) ?? this.node;
  }

  /** -1 for a bone that skins nothing. */
  jointOf(bone: Named): number {
    return this.entries.get(this.renderer.identityOf(bone))?.joint ?? -1;
  }

  /** What the numbers in a mesh's own weights must be raised by. */
  firstJointOf(mesh: Named): number {
    return this.firstJoints.get(mesh)!;
  }

  readonly boneOf = (joint: number): Named | undefined => this.bonesByJoint.get(joint);

  readonly parentOf = (bone: Named): Named | null => {
    const parent = this.renderer.parentBone(bone);
    return parent && (this.find(parent) ?? parent);
  };

  worldMatrix(bone: Named | undefined, frame?: Frame): Mat4 {
    return this.renderer.worldMatrix(this.lists.length > 1 ? this.meshOf(bone) : this.node, bone, frame);
  }

  /** With `joints`, the others' matrices may be left out. */
  pose(root: Named | undefined, frame?: Frame, joints?: readonly number[]): SkeletonPose {
    const { renderer, node, lists } = this;
    if (lists.length === 1) return renderer.skeletonPose(node, root, frame, joints);
    const world = Float64Array.from(renderer.worldMatrix(node, undefined, frame));
    const toLocal = invert(world);
    const toNode = (matrix: Mat4): Mat4 => multiply(Float64Array.from(matrix), toLocal);
    const bones = new Float64Array(16 * this.jointCount);
    lists.forEach(({ mesh, first }, i) => {
      const pose = renderer.skeletonPose(mesh, undefined, frame);
      const [fromMesh, end] = [toNode(pose.world), lists[i + 1]?.first ?? this.jointCount];
      for (let joint = first; joint < end; joint++) {
        for (let k = 0; k < 16; k++) bones[16 * joint + k] = pose.bones![16 * (joint - first) + k] ?? 0;
        multiply(bones, fromMesh, bones, 16 * joint);
      }
    });
    this.unposed.forEach((undo, joint) =>
      bones.set(multiply(undo, bones.subarray(16 * joint, 16 * (joint + 1))), 16 * joint),
    );
    return { world, root: root && toNode(this.worldMatrix(root, frame)), bones };
  }

  /** Changes with the pose of these joints in the world. */
  checksum(frame: Frame, joints: readonly number[]): number {
    const { world, bones } = this.pose(undefined, frame, joints);
    let sum = checksumOf(world);
    if (bones)
      for (const joint of joints)
        for (let k = 0; k < 16; k++) sum += Math.sqrt(k + 2) * (bones[16 * joint + k] ?? 0);
    return sum;
  }

  private enter(bone: Named, mesh: Named, firstJoint: number): void {
    const identity = this.renderer.identityOf(bone);
    const entry = this.entries.get(identity) ?? { bone, mesh, joint: -1 };
    this.entries.set(identity, entry);
    const joint = this.renderer.jointOf(mesh, bone);
    if (joint < 0) return;
    if (entry.joint < 0) entry.joint = firstJoint + joint;
    this.bonesByJoint.set(firstJoint + joint, entry.bone);
  }
}
