/** Anchors and colliders that follow the game's nodes and bones. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Anchor, Collider, ColliderDef } from '../types/collider.js';
import { refusal } from '../validate.js';
import type { Link } from './bindings.js';
import { fitToBone } from './bone-fit.js';
import { readBone } from './bones.js';
import { checkDef, checkMesh, checkNode } from './checks.js';
import { fitToMesh, type Fit } from './collider-fit.js';
import type { Context } from './context.js';
import type { Frame } from './frame.js';
import { isFinitePose, poseOf, vectorOf, worldMatrixOf, type Pose } from './pose.js';
import { Steering } from './steering.js';
import type { MeshColliderDef } from './types.js';

export function addNodeAnchor(
  { scene, simulation, bindings }: Context,
  node: TransformNode,
  given?: Bone | string,
): Anchor {
  checkNode(node, scene, 'addAnchor', 'node');
  const bone = readBone(given, [node], 'addAnchor', 'bone');
  const anchor = simulation.addAnchor(poseOf(worldMatrixOf(node, bone)));
  const drive = (frame: Frame, teleported: boolean): void => {
    const pose = poseOf(worldMatrixOf(node, bone, frame));
    if (isFinitePose(pose))
      anchor[teleported ? 'teleport' : bone ? 'track' : 'moveTo'](pose.position, pose.rotation);
  };
  bindings.add({ handle: anchor, node, part: bone, link: () => ({ drive }) });
  return anchor;
}

export function addMeshCollider(context: Context, mesh: AbstractMesh, def: MeshColliderDef): Collider {
  checkMesh(mesh, context.scene, 'addCollider');
  checkDef(def, 'addCollider', ['position', 'rotation', 'velocity', 'angularVelocity', 'gravityScale']);
  const { bone: named, to, ...given } = def;
  const bone = readBone(named, [mesh], 'addCollider', 'bone');
  if (!bone && to !== undefined) throw refusal('addCollider', 'bone', 'given along with to', bone);
  const fit = bone ? fitToBone(mesh, bone, def) : fitToMesh(mesh, given);
  const start = { ...given, ...fit.sizes(), ...fit.pose(), gravityScale: 0 };
  const collider = context.simulation.addCollider(start as ColliderDef);
  const link = (): Link => new Follower(mesh, collider, fit, bone !== undefined);
  context.bindings.add({ handle: collider, node: mesh, part: bone, link });
  return collider;
}

/** Keeps a collider on its mesh. While the pointer holds it, the collider leads and the mesh follows. */
class Follower implements Link {
  readonly hold?: Link['hold'];
  /** The mesh is drawn a tick behind its collider, and must catch up before it leads again. */
  readonly heldTicks: number = 2;
  private readonly mesh: AbstractMesh;
  private readonly collider: Collider;
  private readonly fit: Fit;
  /** A bone's collider keeps time with the bone's anchors, and cannot be dragged. */
  private readonly onBone: boolean;
  private readonly steering: Steering;
  private target: Vector3 | undefined;
  private last: Pose;

  constructor(mesh: AbstractMesh, collider: Collider, fit: Fit, onBone: boolean) {
    this.onBone = onBone;
    this.mesh = mesh;
    this.collider = collider;
    this.fit = fit;
    this.steering = new Steering(collider);
    this.last = fit.pose();
    if (!onBone) this.hold = (target) => (this.target = target);
  }

  drive(frame: Frame, teleported: boolean): void {
    const pose = this.fit.pose(frame);
    if (!isFinitePose(pose)) return;
    if (this.fit.resized()) this.collider.set(this.fit.sizes());
    if (this.target) {
      const offset = pose.position.subtract(this.mesh.getAbsolutePosition());
      this.steering.chase(frame, { ...pose, position: this.target.add(offset) });
    } else if (teleported) this.steering.jump(pose);
    else if (this.onBone && !this.steering.settings().mass) this.collider.track(pose.position, pose.rotation);
    else this.steering.follow(frame, this.last, pose);
    this.last = pose;
  }

  draw(frame: Frame): void {
    this.steering.note(frame);
    if (!this.target) return;
    const drawn = vectorOf(this.collider.drawnPosition);
    this.mesh.setAbsolutePosition(this.mesh.getAbsolutePosition().add(drawn).subtract(this.last.position));
    this.mesh.computeWorldMatrix(true);
    this.last = { ...this.last, position: drawn };
  }
}
