/** Keeps anchors and colliders on the nodes and bones that they follow. */
import { Mirror } from '../../components/collider.js';
import { translationOf, type Mat4 } from '../../components/math/matrix.js';
import { minus, plus, type Triple } from '../../components/math/vector.js';
import { hasMass, isStepped, trackPose } from '../body-source.js';
import { markMirror } from '../handles/collider.js';
import type { Anchor, Collider } from '../types/collider.js';
import type { NodeSync } from './bindings.js';
import type { Named } from './checks.js';
import { ColliderDriver } from './collider-driver.js';
import type { Fit } from './collider-fit.js';
import { checksumOf } from './early-poses.js';
import type { Frame } from './frame.js';
import { isFinitePose, poseOf, tripleOf, type Pose } from './pose.js';
import type { Renderer } from './renderer.js';

/** A renderer's node, as dragging needs it. Positions are in the world. */
export interface Movable {
  position(): Triple;
  moveTo(position: Triple): void;
}

export function movableOf(renderer: Renderer, mesh: Named): Movable {
  return {
    position: () => translationOf(renderer.worldMatrix(mesh)),
    moveTo: (position) => renderer.moveTo(mesh, position),
  };
}

/** What a binding's collider follows. */
export interface Followed {
  node: Named;
  bone: Named | undefined;
  /** Where that would put it now, which may be ahead of where it is. */
  pose(): Pose;
}

const followed = new WeakMap<Collider, Followed>();

export const markFollower = (collider: Collider, node: Named, bone: Named | undefined, fit: Fit): void =>
  void followed.set(collider, { node, bone, pose: () => fit.pose() });

export const followedBy = (collider: Collider): Followed | undefined => followed.get(collider);

export function anchorFollower(
  anchor: Anchor,
  worldMatrix: (frame: Frame) => Mat4,
  onBone: boolean,
): NodeSync {
  return {
    checksum: (frame) => checksumOf(worldMatrix(frame)),
    drive(frame, teleported) {
      const pose = poseOf(worldMatrix(frame));
      if (!isFinitePose(pose)) return;
      if ((onBone || isStepped(anchor)) && !teleported) trackPose(anchor, pose.position, pose.rotation);
      else anchor[teleported ? 'teleport' : 'moveTo'](pose.position, pose.rotation);
    },
  };
}

/** Makes a collider follow its mesh. During a drag it is the other way round: the mesh follows the collider. */
export class ColliderFollower implements NodeSync {
  readonly hold?: NodeSync['hold'];
  /** The mesh is drawn a tick behind its collider, and must catch up before the collider follows it again. */
  readonly heldTicks: number = 2;
  readonly collider: Collider;
  private readonly mesh: Movable;
  private readonly fit: Fit;
  /** A bone's collider uses `track`, as the bone's anchors do, and cannot be dragged. */
  private readonly onBone: boolean;
  private readonly driver: ColliderDriver;
  private target: Triple | undefined;
  private last: Pose;

  constructor(mesh: Movable, collider: Collider, fit: Fit, onBone: boolean) {
    this.onBone = onBone;
    this.mesh = mesh;
    this.collider = collider;
    this.fit = fit;
    this.driver = new ColliderDriver(collider);
    markMirror(collider, Mirror.node);
    this.last = fit.pose();
    if (!onBone) this.hold = (target) => (this.target = target);
  }

  /** One that is dragged or has a mass is given a velocity, once a frame. */
  checksum(frame: Frame): number | undefined {
    if (this.target || hasMass(this.collider)) return undefined;
    const { position, rotation } = this.fit.pose(frame);
    return checksumOf(position, checksumOf(rotation));
  }

  drive(frame: Frame, teleported: boolean): void {
    this.driver.takeMassBack();
    const pose = this.fit.pose(frame);
    if (!isFinitePose(pose)) return;
    if (this.fit.resized()) {
      teleported ||= Boolean(this.fit.jumped?.());
      this.collider.set(this.fit.sizes());
    }
    if (this.target) {
      const offset = minus(pose.position, this.mesh.position());
      this.driver.chase(frame, { ...pose, position: plus(this.target, offset) });
    } else if (teleported) this.driver.teleport(pose);
    else if ((this.onBone || isStepped(this.collider)) && !hasMass(this.collider))
      trackPose(this.collider, pose.position, pose.rotation);
    else this.driver.follow(frame, this.last, pose);
    this.last = pose;
  }

  respond(frame: Frame): void {
    this.driver.respond(frame);
  }

  release(): void {
    this.driver.takeMassBack();
  }

  draw(): void {
    if (!this.target) return;
    const drawn = tripleOf(this.collider.drawnPosition);
    this.mesh.moveTo(minus(plus(this.mesh.position(), drawn), this.last.position));
    this.last = { ...this.last, position: drawn };
  }
}
