/**
 * Couples a Physics V2 body, such as Havok's, to the simulation. A collider of the same shape and mass takes
 * the body's velocity each frame, and the impulse that it receives goes back to the body.
 */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { PhysicsMotionType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import { Mirror } from '../../components/collider.js';
import { cross, dot, minus, norm, plus, times, unit, type Triple } from '../../components/math/vector.js';
import { markMirror } from '../handles/collider.js';
import type { Collider } from '../types/collider.js';
import { bits, fields, number, optionals, parse, refusal } from '../validate.js';
import type { NodeSync } from '../render/bindings.js';
import { hasMethod } from '../render/checks.js';
import type { Context } from '../render/context.js';
import type { Frame } from '../render/frame.js';
import { isFinitePose, quadrupleOf, tripleOf, type Pose } from '../render/pose.js';
import { shapeOf } from './physics-shape.js';
import { vectorOf } from './transforms.js';
import { ColliderDriver } from '../render/collider-driver.js';
import type { ContactOptions } from '../render/types.js';

const CALL = 'addPhysicsBody';
const contactOptions = fields(
  optionals({ friction: number(0), restitution: number(0, 1), layer: bits, mask: bits }),
);
/** A dragged body's speed per metre of distance from the pointer, in 1/s. */
const DRAG_RATE = 20;

export function addPhysicsCollider(context: Context, body: PhysicsBody, def: ContactOptions): Collider {
  if (!hasMethod(body, 'getMotionType') || body.isDisposed || !body.shape || body.numInstances > 0) {
    const wanted = 'a PhysicsBody with a shape and no instances, such as mesh.physicsBody or aggregate.body';
    throw refusal(CALL, 'body', wanted, body);
  }
  context.renderer.checkNode(body.transformNode, CALL, 'body.transformNode');
  const { friction = body.shape.material.friction, ...given } = parse(contactOptions, def, CALL);
  const center = body.shape.getBoundingBox().center.clone();
  const collider = context.simulation.addCollider({
    ...shapeOf(body, massOf(body) > 0),
    ...poseOfBody(body, center),
    ...filterOf(body, given),
    friction,
    restitution: given.restitution ?? Math.min(1, body.shape.material.restitution ?? 0),
    mass: massOf(body),
    gravityScale: 0,
  });
  const sync = (): NodeSync => couple(body, collider, center, given);
  context.bindings.add({ handle: collider, node: body.transformNode, sync });
  return collider;
}

function couple(body: PhysicsBody, collider: Collider, center: Vector3, given: ContactOptions): NodeSync {
  let filter = filterOf(body, given);
  const driver = new ColliderDriver(collider);
  markMirror(collider, Mirror.engineBody);
  let mass = collider.settings.mass;
  let pose = poseOfBody(body, center);
  let target: Vector3 | undefined;
  /** The body just after its impulse in the last frame with a tick, if it had one, and the time since. */
  let pushed: { position: Triple; velocity: Triple; age: number } | undefined;

  /**
   * What gravity will add to the mean velocity of a body that lies on cloth, before its next impulse: as much as since
   * its last, when a floor may have held some back. Without this, cloth would feel no weight until the body had sunk in.
   */
  function comingFall(seconds: number): Triple {
    const gravity = body.transformNode.getScene().getPhysicsEngine()?.gravity;
    if (!pushed || !gravity) return [0, 0, 0];
    const age = (pushed.age += seconds);
    const down = unit(tripleOf(gravity));
    const mean = times(minus(pose.position, pushed.position), 1 / age);
    const most = gravity.length() * age;
    // For a body that swings or bounces, the last step says little of the next, and the guess would add energy.
    if (norm(mean) > most) return [0, 0, 0];
    return times(down, Math.max(0, Math.min(dot(minus(mean, pushed.velocity), down), most)));
  }

  function velocityOfCenter(): Triple {
    const arm = minus(pose.position, centerOfMass(body));
    return plus(tripleOf(body.getLinearVelocity()), cross(tripleOf(body.getAngularVelocity()), arm));
  }

  function drive(frame: Frame, teleported: boolean): void {
    if (body.isDisposed) return collider.remove();
    const wanted = filterOf(body, given);
    if (wanted.layer !== filter.layer || wanted.mask !== filter.mask) collider.set((filter = wanted));
    if (massOf(body) !== mass && driver.settings().shape !== 'heightfield')
      collider.set({ mass: (mass = massOf(body)) });
    const node = body.transformNode;
    if (target && mass) body.setLinearVelocity(target.subtract(node.absolutePosition).scale(DRAG_RATE));
    else if (target && body.getMotionType() === PhysicsMotionType.ANIMATED) {
      body.setTargetTransform(target, node.absoluteRotationQuaternion);
    }
    pose = poseOfBody(body, center);
    if (!isFinitePose(pose)) return;
    if (teleported) driver.teleport(pose);
    if (!mass || frame.seconds === 0) return driver.chase(frame, pose);
    const angularVelocity = tripleOf(body.getAngularVelocity());
    const fall = comingFall(frame.seconds);
    const velocity = plus(velocityOfCenter(), fall);
    // The collider runs a tick ahead of the body, so the body is slowed before it gets there, not after.
    const lead = frame.tick - frame.behind - frame.seconds;
    const position = minus(pose.position, times(fall, lead));
    driver.match(frame, { ...pose, position }, { velocity, angularVelocity }, lead);
  }

  function respond(frame: Frame): void {
    driver.recordContact(frame);
    if (!mass || frame.span === 0 || body.isDisposed) return;
    const impulse = vectorOf(collider.impulse);
    pushed = undefined;
    if (impulse.lengthSquared() === 0) return;
    const share = driver.impulseScale(tripleOf(impulse));
    body.applyImpulse(impulse.scale(share), Vector3.FromArray(pose.position));
    body.applyAngularImpulse(vectorOf(collider.angularImpulse).scale(share));
    pushed = { position: pose.position, velocity: velocityOfCenter(), age: 0 };
  }

  return { drive, respond, hold: (point) => (target = point && Vector3.FromArray(point)) };
}

/** Havok filters as Billow does. A shape in every group, as it is by default, is put in the default layer. */
function filterOf({ shape }: PhysicsBody, { layer, mask }: ContactOptions): { layer: number; mask: number } {
  if (!shape || shape.isTrigger) return { layer: layer ?? 1, mask: 0 };
  const groups = shape.filterMembershipMask | 0;
  return { layer: layer ?? (groups === -1 ? 1 : groups), mask: mask ?? shape.filterCollideMask | 0 };
}

function massOf(body: PhysicsBody): number {
  return body.getMotionType() === PhysicsMotionType.DYNAMIC ? (body.getMassProperties().mass ?? 0) : 0;
}

/** A physics shape turns and moves with its node, and ignores the node's scale. */
function poseOfBody({ transformNode }: PhysicsBody, point: Vector3): Pose {
  transformNode.computeWorldMatrix(true);
  const rotation = transformNode.absoluteRotationQuaternion;
  const position = point.applyRotationQuaternion(rotation).add(transformNode.absolutePosition);
  return { position: tripleOf(position), rotation: quadrupleOf(rotation) };
}

function centerOfMass(body: PhysicsBody): Triple {
  return poseOfBody(body, body.getMassProperties().centerOfMass ?? Vector3.Zero()).position;
}
