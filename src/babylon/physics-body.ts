/** `addPhysicsBody`: links the simulation to the scene's Havok, and binds each body's collider to its node. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type {} from '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import { PhysicsMotionType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import type { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { minus, norm } from '../../components/math/vector.js';
import type { NodeSync } from '../render/bindings.js';
import { hasMethod } from '../render/checks.js';
import type { Context } from '../render/context.js';
import { pulledVelocity } from '../render/hand.js';
import { tripleOf } from '../render/pose.js';
import type { ContactOptions } from '../render/types.js';
import { Link } from '../rigid/link.js';
import type { Collider } from '../types/collider.js';
import { bits, fields, number, optionals, parse, refusal } from '../validate.js';
import { HavokEngine, poseOfNode } from './physics-engine.js';
import { readPose, stepOf, writePose } from './physics-native.js';

const CALL = 'addPhysicsBody';
const contactOptions = fields(
  optionals({ friction: number(0, 1e3), restitution: number(0, 1), layer: bits, mask: bits }),
);
/** A dragged body's greatest speed per metre of distance from the pointer, in 1/s. */
const DRAG_RATE = 20;
/** A node that is farther from its body is one that the game interpolates, in m. */
const DRAWN_APART = 1e-3;

interface Connection {
  readonly plugin: HavokPlugin;
  readonly engine: HavokEngine;
  readonly link: Link;
  readonly simulation: Context['simulation'];
  disconnect(): void;
}

export class PhysicsBodies {
  readonly #scene: Scene;
  readonly #isPaused: () => boolean;
  readonly #bound: WeakSet<Collider> = new WeakSet();
  #connection: Connection | undefined;

  constructor(scene: Scene, isPaused: () => boolean) {
    this.#scene = scene;
    this.#isPaused = isPaused;
  }

  add(context: Context, body: PhysicsBody, def: ContactOptions): Collider {
    if (!hasMethod(body, 'getMotionType') || body.isDisposed || !body.shape || body.numInstances > 0) {
      const wanted =
        'a PhysicsBody with a shape and no instances, such as mesh.physicsBody or aggregate.body';
      throw refusal(CALL, 'body', wanted, body);
    }
    context.renderer.checkNode(body.transformNode, CALL, 'body.transformNode');
    const given = parse(contactOptions, def, CALL);
    this.beforeFrame();
    const { engine, link } = (this.#connection ??= this.#connect(context));
    const collider = link.colliderOf(engine.add(body, given));
    if (!this.#bound.has(collider))
      context.bindings.add({
        handle: collider,
        node: body.transformNode,
        sync: () => syncOf(body, link, this.#isPaused),
      });
    this.#bound.add(collider);
    return collider;
  }

  teleport(root: TransformNode): void {
    for (const id of this.#connection?.engine.expectTeleports(root) ?? [])
      this.#connection!.link.expectTeleport(id);
  }

  /**
   * Frames run the ticks while the scene's physics is switched off, and again once it has been replaced. So they do under a
   * `timeScale`, unless there is a dynamic body to keep in step with.
   */
  beforeFrame(): void {
    if (!this.#connection) return;
    const { link, engine, simulation } = this.#connection;
    if (link.alive)
      link.running =
        this.#scene.physicsEnabled && (simulation.settings.timeScale === 1 || engine.hasDynamic());
    if (this.#scene.getPhysicsEngine()?.getPhysicsPlugin() !== this.#connection.plugin) this.dispose();
  }

  dispose(): void {
    this.#connection?.disconnect();
    this.#connection = undefined;
  }

  /** Wraps the plugin's step, so that Billow sees its true length, after every observer of the game has had its turn. */
  #connect({ simulation }: Context): Connection {
    const physics = this.#scene.getPhysicsEngine()!;
    const plugin = physics.getPhysicsPlugin() as HavokPlugin;
    const engine = new HavokEngine(() => physics.gravity);
    const link = new Link(simulation, engine, CALL);
    link.blend = 1;
    const { executeStep } = plugin;
    const wrapper: HavokPlugin['executeStep'] = (seconds, bodies) => {
      this.beforeFrame();
      const isLive = link.alive && !this.#isPaused() && simulation.settings.timeScale > 0;
      const isLinked = isLive && link.running;
      engine.step = stepOf(plugin, seconds);
      if (isLinked) link.beforeStep();
      engine.step = 0;
      engine.release();
      try {
        executeStep.call(plugin, seconds, bodies);
      } finally {
        if (isLinked) link.afterStep();
        else if (isLive) link.follow();
      }
    };
    plugin.executeStep = wrapper;
    const disconnect = (): void => {
      link.dispose();
      engine.release();
      if (plugin.executeStep === wrapper) plugin.executeStep = executeStep;
    };
    return { plugin, engine, link, simulation, disconnect };
  }
}

function syncOf(body: PhysicsBody, link: Link, isPaused: () => boolean): NodeSync {
  const node = body.transformNode;
  let target: Vector3 | undefined;
  return {
    hold: (point) => (target = point && Vector3.FromArray(point)),
    drive(frame) {
      if (body.isDisposed) return;
      const type = body.getMotionType();
      if (type === PhysicsMotionType.ANIMATED && target)
        body.setTargetTransform(target, node.absoluteRotationQuaternion);
      if (type !== PhysicsMotionType.DYNAMIC) return;
      const { position, rotation } = readPose(body);
      if (target && isPaused()) {
        writePose(body, { position: tripleOf(target), rotation });
        body.setLinearVelocity(Vector3.Zero());
      } else if (target) {
        const [velocity, gap] = [tripleOf(body.getLinearVelocity()), minus(tripleOf(target), position)];
        body.setLinearVelocity(Vector3.FromArray(pulledVelocity(velocity, gap, DRAG_RATE, frame.seconds)));
      }
      const mayBeInterpolated = link.blend === 1 && body.disablePreStep && frame.seconds > 0;
      if (mayBeInterpolated && norm(minus(poseOfNode(node).position, position)) > DRAWN_APART)
        link.blend = undefined;
    },
  };
}
