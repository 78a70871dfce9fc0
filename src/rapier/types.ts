/** The parts of Rapier that Billow calls. They are declared here, so that any of its builds and versions fits. */
import type { Point, Rotation } from '../types/geometry.js';

/** A `RAPIER.Collider`. */
export interface RapierCollider {
  readonly handle: number;
  readonly shape: { readonly type: number };
  parent(): RapierBody | null;
  isSensor(): boolean;
  isEnabled(): boolean;
  translation(): Point;
  rotation(): Rotation;
  translationWrtParent(): Point | null;
  rotationWrtParent(): Rotation | null;
  friction(): number;
  restitution(): number;
  collisionGroups(): number;
  solverGroups(): number;
  halfExtents(): Point | null;
  volume(): number;
  clearShapeCache(): void;
  projectPoint(point: Point, solid: boolean): { point: Point } | null;
}

/** A `RAPIER.RigidBody`. */
export interface RapierBody {
  readonly handle: number;
  numColliders(): number;
  collider(index: number): RapierCollider;
  bodyType(): number;
  isEnabled(): boolean;
  isSleeping(): boolean;
  wakeUp(): void;
  translation(): Point;
  rotation(): Rotation;
  nextTranslation(): Point;
  nextRotation(): Rotation;
  linvel(): Point;
  angvel(): Point;
  gravityScale(): number;
  mass(): number;
  localCom(): Point;
  principalInertia(): Point;
  principalInertiaLocalFrame(): Rotation;
  effectiveInvMass(): Point;
  userForce(): Point;
  userTorque(): Point;
  addForce(force: Point, wakeUp: boolean): void;
  addTorque(torque: Point, wakeUp: boolean): void;
  resetForces(wakeUp: boolean): void;
  resetTorques(wakeUp: boolean): void;
  effectiveWorldInvInertia(): { readonly m11: number; readonly m22: number; readonly m33: number };
  setTranslation(position: Point, wakeUp: boolean): void;
  setRotation(rotation: Rotation, wakeUp: boolean): void;
  setLinvel(velocity: Point, wakeUp: boolean): void;
  setAngvel(velocity: Point, wakeUp: boolean): void;
  setGravityScale(scale: number, wakeUp: boolean): void;
  setAdditionalMassProperties(
    mass: number,
    center: Point,
    inertia: Point,
    frame: Rotation,
    wakeUp: boolean,
  ): void;
  recomputeMassPropertiesFromColliders(): void;
}

/** A `RAPIER.World`, of version 0.19 or later. */
export interface RapierWorld {
  readonly gravity: Point;
  readonly timestep: number;
  readonly bodies: { get(handle: number): RapierBody | null };
  readonly colliders: {
    get(handle: number): RapierCollider | null;
    getAll(): RapierCollider[];
    createCollider(...parts: never[]): RapierCollider;
  };
  readonly multibodyJoints: {
    len(): number;
    forEachJointHandleAttachedToRigidBody(handle: number, visit: () => void): void;
  };
  forEachActiveRigidBody(visit: (body: RapierBody) => void): void;
  collidersWithAabbIntersectingAabb(
    center: Point,
    half: Point,
    visit: (collider: RapierCollider) => boolean,
  ): void;
}
