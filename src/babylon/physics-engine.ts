/** Havok, through Babylon's Physics V2, as a `RigidEngine`. It lists no bodies: the game adds those that it wants. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import {
  PhysicsMotionType,
  PhysicsPrestepType,
  PhysicsShapeType,
} from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import type { PhysicsShape } from '@babylonjs/core/Physics/v2/physicsShape.js';
import { rotationVector, type Pose } from '../../components/math/pose.js';
import { rotated } from '../../components/math/quaternion.js';
import { minus, norm, plus, times } from '../../components/math/vector.js';
import { pointAt } from '../handles/handle.js';
import { quadrupleOf, tripleOf } from '../render/pose.js';
import type { ContactOptions } from '../render/types.js';
import { writeRotation } from '../rigid/read.js';
import { KINEMATIC_TELEPORT } from '../rigid/tolerances.js';
import type { Point, Rotation } from '../types/geometry.js';
import type { RigidBodyDef, RigidEngine, RigidMotion, RigidShape } from '../types/rigid.js';
import { childSurfaceOf, type Surface, isAsleep, readPose, scaleMass, writePose } from './physics-native.js';
import { shapeOf } from './physics-shape.js';

interface Entry {
  readonly body: PhysicsBody;
  given: ContactOptions;
  teleports?: boolean;
  /** What was read of its shape. */
  read?: { shape: PhysicsShape; isDynamic: boolean } & Pick<RigidShape, 'geometry' | 'position'>;
  /** While Havok has a gravity factor of Billow's: the game's own, Billow's, and whether the last step used it. */
  gravity?: { own: number; factor: number; isUsed: boolean };
}

/** Havok filters as Billow does. A shape in every group, as it is by default, is put in the default layer. */
function surfaceOf(body: PhysicsBody, shape: PhysicsShape, given: ContactOptions): ContactOptions {
  const own: Surface =
    shape.type === PhysicsShapeType.CONTAINER
      ? childSurfaceOf(body)
      : { ...shape.material, groups: shape.filterMembershipMask, mask: shape.filterCollideMask };
  const { friction = own.friction, restitution = own.restitution, mask = own.mask | 0 } = given;
  const layer = given.layer ?? ((own.groups | 0) === -1 ? 1 : own.groups | 0);
  return { friction, restitution, layer, mask: shape.isTrigger ? 0 : mask };
}

/** A physics shape turns and moves with its node, and ignores the node's scale. */
export function poseOfNode(node: TransformNode): Pose {
  node.computeWorldMatrix(true);
  return {
    position: tripleOf(node.absolutePosition),
    rotation: quadrupleOf(node.absoluteRotationQuaternion),
  };
}

export class HavokEngine implements RigidEngine {
  /** The length of the coming step, in s, or 0 after it. */
  step: number = 0;
  /** Havok brakes a slow body by about 0.3 m/s², to help it sleep. */
  readonly stiction: number = 0.4;
  readonly bouncesLate: boolean = true;
  readonly #gravity: () => Point;
  readonly #entries: Map<number, Entry> = new Map();
  readonly #ids: WeakMap<PhysicsBody, number> = new WeakMap();
  #nextId = 0;

  constructor(gravity: () => Point) {
    this.#gravity = gravity;
  }

  /** Returns the body's id. */
  add(body: PhysicsBody, given: ContactOptions): number {
    const id = this.#ids.get(body) ?? this.#nextId++;
    this.#ids.set(body, id);
    this.#entries.set(id, Object.assign(this.#entries.get(id) ?? { body }, { given }));
    return id;
  }

  hasDynamic(): boolean {
    return [...this.#entries.values()].some(
      ({ body }) => !body.isDisposed && body.getMotionType() === PhysicsMotionType.DYNAMIC,
    );
  }

  /** Takes the next move of a node's body, and of those under it, for a teleport. Returns their ids. */
  expectTeleports(root: TransformNode): number[] {
    return [...this.#entries].flatMap(([id, entry]) => {
      const node = entry.body.transformNode;
      entry.teleports ||= node === root || node.isDescendantOf(root);
      return entry.teleports ? [id] : [];
    });
  }

  /** Right before Havok steps: forgets the disposed bodies, and gives their own gravity back to those that the coming step does not adjust. */
  release(): void {
    for (const [id, entry] of this.#entries) {
      const { body, gravity } = entry;
      entry.teleports = false;
      if (body.isDisposed) this.#entries.delete(id);
      if (!gravity || gravity.isUsed) continue;
      entry.gravity = undefined;
      for (const name of ['getGravityFactor', 'setGravityFactor']) Reflect.deleteProperty(body, name);
      if (!body.isDisposed) body.setGravityFactor(gravity.own);
    }
  }

  timeStep(): number {
    return this.step;
  }

  gravity(): Point {
    return this.#gravity();
  }

  findBodies(): number[] {
    return [];
  }

  describe(id: number): RigidBodyDef | undefined {
    const entry = this.#entries.get(id);
    if (!entry || entry.body.isDisposed) return undefined;
    const { body, given } = entry;
    const { mass = 0, centerOfMass, inertia, inertiaOrientation } = body.getMassProperties();
    const isDynamic = body.getMotionType() === PhysicsMotionType.DYNAMIC && mass > 0;
    const shapes = body.shape ? [this.#shapeOf(entry, body.shape, isDynamic, given)] : [];
    if (!isDynamic) return { shapes, mass: 0, centerOfMass };
    // Havok's inertia is for a unit mass.
    const moments = { inertia: inertia?.scale(mass), inertiaRotation: inertiaOrientation };
    return { shapes, mass, centerOfMass, ...moments, gravityScale: body.getGravityFactor() };
  }

  motionOf(id: number): RigidMotion | undefined {
    const body = this.#entries.get(id)?.body;
    if (!body || body.isDisposed) return undefined;
    let pose = readPose(body);
    let [velocity, angularVelocity]: Point[] = [body.getLinearVelocity(), body.getAngularVelocity()];
    // Babylon is about to take the body to its node.
    if (this.step > 0 && !body.disablePreStep) {
      const target = poseOfNode(body.transformNode);
      const center = tripleOf(body.getMassProperties().centerOfMass ?? Vector3.Zero());
      const [from, to] = [pose, target].map(({ position, rotation }) =>
        plus(position, rotated(center, rotation)),
      );
      const isPlaced =
        body.getMotionType() === PhysicsMotionType.DYNAMIC ||
        this.#entries.get(id)!.teleports ||
        norm(minus(to, from)) > KINEMATIC_TELEPORT;
      if (isPlaced && body.getPrestepType() === PhysicsPrestepType.TELEPORT) pose = target;
      else {
        velocity = pointAt(times(minus(to, from), 1 / this.step));
        angularVelocity = pointAt(times(rotationVector(pose.rotation, target.rotation), 1 / this.step));
      }
    }
    const rotation = writeRotation(pose.rotation);
    return { position: pointAt(pose.position), rotation, velocity, angularVelocity, asleep: isAsleep(body) };
  }

  /** A write wakes a body, and Havok's sleep timer goes by how far it moves. */
  setVelocity(id: number, velocity: Point, angularVelocity: Point): void {
    const { body } = this.#entries.get(id)!;
    body.setLinearVelocity(new Vector3(...tripleOf(velocity)));
    body.setAngularVelocity(new Vector3(...tripleOf(angularVelocity)));
  }

  setPose(id: number, position: Point, rotation: Rotation): void {
    writePose(this.#entries.get(id)!.body, { position: tripleOf(position), rotation: quadrupleOf(rotation) });
  }

  adjust(id: number, gravityScale: number, massFactor: number, inertiaFactor: number): () => void {
    const entry = this.#entries.get(id)!;
    const { body } = entry;
    const gravity = (entry.gravity ??= this.#takeGravity(body));
    if (gravity.factor !== gravityScale)
      Object.getPrototypeOf(body).setGravityFactor.call(body, gravityScale);
    gravity.factor = gravityScale;
    gravity.isUsed = true;
    const undoMass = inertiaFactor > 1 ? scaleMass(body, massFactor, inertiaFactor) : undefined;
    return () => {
      gravity.isUsed = false;
      undoMass?.();
    };
  }

  /** Each change of its gravity factor keeps a body awake. So Billow's stays set between steps, behind the game's own. */
  #takeGravity(body: PhysicsBody): NonNullable<Entry['gravity']> {
    const own = body.getGravityFactor();
    const gravity = { own, factor: own, isUsed: true };
    body.getGravityFactor = () => gravity.own;
    body.setGravityFactor = (factor) => {
      if (factor !== gravity.own) gravity.own = Math.fround(factor);
    };
    return gravity;
  }

  #shapeOf(entry: Entry, shape: PhysicsShape, isDynamic: boolean, given: ContactOptions): RigidShape {
    if (entry.read?.shape !== shape || entry.read.isDynamic !== isDynamic) {
      const position = shape.getBoundingBox().center.clone();
      entry.read = { shape, isDynamic, position, geometry: shapeOf(entry.body, isDynamic) };
    }
    const { geometry, position } = entry.read;
    return { geometry, position, ...surfaceOf(entry.body, shape, given) };
  }
}
