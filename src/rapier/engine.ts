/**
 * Rapier as a `RigidEngine`. A dynamic body is one body with all its shapes. Any other stands for its first solid collider,
 * and each further one is a body of its own, so that it keeps its shape, friction and groups. So is a collider with no body.
 */
import { composePoses, rotationVector } from '../../components/math/pose.js';
import { rotated } from '../../components/math/quaternion.js';
import { minus, norm, plus, times, type Triple } from '../../components/math/vector.js';
import { pointAt } from '../handles/handle.js';
import { readPose, readVector } from '../rigid/read.js';
import type { Point, Rotation } from '../types/geometry.js';
import type { RigidBodyDef, RigidEngine, RigidMotion, RigidShape } from '../types/rigid.js';
import { scaleMass } from './ballast.js';
import { geometryOf } from './shapes.js';
import type { RapierBody, RapierCollider, RapierWorld } from './types.js';
import { isLink, push, setUnlocked } from './velocity.js';

/** Rapier's `RigidBodyType`. */
const [DYNAMIC, FIXED, POSITION_BASED] = [0, 1, 2];
const STILL: Point = { x: 0, y: 0, z: 0 };
const EVERYWHERE: Point = { x: 1e9, y: 1e9, z: 1e9 };

/** A body's id is its handle, which is never negative. This takes a collider's handle to its id, and back. */
const flip = (number: number): number => -number - Number.MIN_VALUE;

const isSolid = (collider: RapierCollider): boolean => !collider.isSensor() && collider.isEnabled();
const isDynamic = (body: RapierBody): boolean => body.bodyType() === DYNAMIC;

function firstSolid(body: RapierBody): RapierCollider | undefined {
  for (let i = 0; i < body.numColliders(); i++) if (isSolid(body.collider(i))) return body.collider(i);
}

function idOf(collider: RapierCollider): number {
  const body = collider.parent();
  return body && (isDynamic(body) || firstSolid(body) === collider) ? body.handle : flip(collider.handle);
}

/** The 16 bits of each half of Rapier's groups are Billow's lowest. All 16 stand for all 32. */
const bitsOf = (half: number): number => (half === 0xffff ? -1 : half);

function shapesOf(collider: RapierCollider | undefined): RigidShape[] {
  const geometry = collider && isSolid(collider) && geometryOf(collider);
  if (!geometry) return [];
  const groups = collider.collisionGroups() & collider.solverGroups();
  return [
    {
      geometry,
      position: collider.translationWrtParent() ?? undefined,
      rotation: collider.rotationWrtParent() ?? undefined,
      friction: Math.max(0, collider.friction()),
      restitution: Math.max(0, collider.restitution()),
      layer: bitsOf(groups >>> 16),
      mask: bitsOf(groups & 0xffff),
    },
  ];
}

/** Rapier locks rotation about the world's axes. A principal axis counts as locked if it lies mostly along those. */
function inertiaOf(body: RapierBody, frame: Rotation): Point {
  const inertia = body.principalInertia();
  const { m11, m22, m33 } = body.effectiveWorldInvInertia();
  if (m11 && m22 && m33) return inertia;
  const { rotation } = composePoses(readPose(undefined, body.rotation()), readPose(undefined, frame));
  const moments = readVector(inertia).map((moment, k) => {
    const [x, y, z] = rotated([+(k === 0), +(k === 1), +(k === 2)], rotation);
    return (m11 ? 0 : x * x) + (m22 ? 0 : y * y) + (m33 ? 0 : z * z) > 0.5 ? Infinity : moment;
  });
  return pointAt(moments);
}

export class RapierEngine implements RigidEngine {
  readonly #world: RapierWorld;
  /** The colliders that were made since the last step, which Rapier's queries do not find yet. */
  #fresh: RapierCollider[] = [];
  /** For each of those: how far it is from a point, in m. Most are then ruled out with no call to Rapier. */
  readonly #distances: Map<RapierCollider, [point: Triple, distance: number]> = new Map();
  /** The greatest speed of any body, in m/s, once it has been found for this step. */
  #topSpeed: number | undefined;
  /** The velocities that the links of multibodies are to have. A force gives them those in the coming step. */
  readonly #pending: Map<number, [Point, Point]> = new Map();
  unwatch?: () => void;

  constructor(world: RapierWorld) {
    this.#world = world;
  }

  /** Rapier has no event for a new collider, so the method that makes them is wrapped. */
  watch(): void {
    const { colliders } = this.#world;
    const known = new Set<RapierCollider>();
    this.#world.collidersWithAabbIntersectingAabb(STILL, EVERYWHERE, (collider) =>
      Boolean(known.add(collider)),
    );
    this.#fresh = colliders.getAll().filter((collider) => !known.has(collider));
    const { createCollider } = colliders;
    let isWatching = true;
    const watcher = (colliders.createCollider = (...parts): RapierCollider => {
      const collider = createCollider.apply(colliders, parts);
      if (isWatching) this.#fresh.push(collider);
      this.#topSpeed = undefined;
      return collider;
    });
    this.unwatch = () => {
      isWatching = false;
      if (colliders.createCollider === watcher) colliders.createCollider = createCollider;
    };
  }

  stepped(): void {
    this.#fresh = [];
    this.#distances.clear();
    this.#pending.clear();
    this.#topSpeed = undefined;
  }

  timeStep(): number {
    return this.#world.timestep;
  }

  gravity(): Point {
    // As Rapier rounds it, and as a world has it after a snapshot.
    return pointAt(readVector(this.#world.gravity).map(Math.fround));
  }

  findBodies(min: Point, max: Point): number[] {
    const world = this.#world;
    const center = times(plus(readVector(min), readVector(max)), 0.5);
    const travel = 2 * world.timestep * (this.#topSpeed ??= this.#findTopSpeed());
    const half = minus(readVector(max), center).map((part) => part + travel) as Triple;
    const middle = pointAt(center);
    const found = this.#fresh.filter((collider) => this.#isWithin(collider, center, norm(half)));
    world.collidersWithAabbIntersectingAabb(middle, pointAt(half), (collider) => {
      if (collider) found.push(collider);
      return true;
    });
    return found.filter(isSolid).map(idOf);
  }

  describe(id: number): RigidBodyDef | undefined {
    if (id < 0) {
      const collider = this.#collider(flip(id));
      const isOwn = collider && isSolid(collider) && idOf(collider) === id;
      return isOwn
        ? { shapes: shapesOf(collider), mass: 0, centerOfMass: collider.parent()?.localCom() }
        : undefined;
    }
    const body = this.body(id);
    if (!body) return undefined;
    const centerOfMass = body.localCom();
    if (!body.isEnabled()) return { shapes: [], mass: 0, centerOfMass };
    if (!isDynamic(body)) return { shapes: shapesOf(firstSolid(body)), mass: 0, centerOfMass };
    const shapes: RigidShape[] = [];
    for (let i = 0; i < body.numColliders(); i++) shapes.push(...shapesOf(body.collider(i)));
    const inertiaRotation = body.principalInertiaLocalFrame();
    const inertia = inertiaOf(body, inertiaRotation);
    return {
      shapes,
      mass: body.mass(),
      centerOfMass,
      inertia,
      inertiaRotation,
      gravityScale: body.gravityScale(),
    };
  }

  motionOf(id: number): RigidMotion | undefined {
    const collider = id < 0 ? this.#collider(flip(id)) : undefined;
    const body = id < 0 ? collider?.parent() : this.body(id);
    const placed = body ?? collider;
    if (!placed) return undefined;
    const motion = {
      position: placed.translation(),
      rotation: placed.rotation(),
      velocity: STILL,
      angularVelocity: STILL,
    };
    const type = body?.isEnabled() ? body.bodyType() : FIXED;
    if (!body || type === FIXED) return motion;
    if (type !== POSITION_BASED) {
      const [velocity, angularVelocity] = this.#pending.get(id) ?? [body.linvel(), body.angvel()];
      return { ...motion, velocity, angularVelocity, asleep: body.isSleeping() };
    }
    const center = readPose(body.localCom());
    const from = composePoses(readPose(motion.position, motion.rotation), center);
    const to = composePoses(readPose(body.nextTranslation(), body.nextRotation()), center);
    const rate = 1 / (this.#world.timestep || Infinity);
    motion.velocity = pointAt(times(minus(to.position, from.position), rate));
    motion.angularVelocity = pointAt(times(rotationVector(from.rotation, to.rotation), rate));
    return motion;
  }

  setVelocity(id: number, velocity: Point, angularVelocity: Point, wake: boolean): void {
    const body = this.body(id)!;
    if (!isLink(this.#world, body)) setUnlocked(body, velocity, angularVelocity);
    else this.#pending.set(id, [velocity, angularVelocity]);
    // A write of the velocity that it has would not wake it.
    if (wake) body.wakeUp();
  }

  setPose(id: number, position: Point, rotation: Rotation): void {
    const body = this.body(id)!;
    body.setTranslation(position, true);
    body.setRotation(rotation, true);
  }

  adjust(id: number, gravityScale: number, massFactor: number, inertiaFactor: number): () => void {
    const body = this.body(id)!;
    const own = body.gravityScale();
    body.setGravityScale(gravityScale, false);
    const undoMass = inertiaFactor > 1 ? scaleMass(body, massFactor, inertiaFactor) : undefined;
    const pending = this.#pending.get(id);
    const undoPush = pending && push(body, pending, this.#world.timestep);
    return () => {
      // The game may have removed it after the step.
      if (this.body(id) !== body) return;
      if (body.gravityScale() === Math.fround(gravityScale)) body.setGravityScale(own, false);
      undoMass?.();
      undoPush?.();
    };
  }

  /** Rapier looks a handle up by its index alone, which a newer body may have taken. A world that was freed has none. */
  body(handle: number): RapierBody | undefined {
    const body = this.#world.bodies?.get(handle);
    return body?.handle === handle ? body : undefined;
  }

  #collider(handle: number): RapierCollider | undefined {
    const collider = this.#world.colliders?.get(handle);
    return collider?.handle === handle ? collider : undefined;
  }

  #isWithin(collider: RapierCollider, center: Triple, radius: number): boolean {
    const known = this.#distances.get(collider);
    if (known && known[1] - norm(minus(center, known[0])) > radius) return false;
    const nearest =
      this.#collider(collider.handle) === collider && collider.projectPoint(pointAt(center), true);
    const distance = nearest ? norm(minus(readVector(nearest.point), center)) : Infinity;
    this.#distances.set(collider, [center, distance]);
    return distance <= radius;
  }

  #findTopSpeed(): number {
    const bodies = this.#fresh.flatMap((collider) => this.#collider(collider.handle)?.parent() ?? []);
    this.#world.forEachActiveRigidBody((body) => body && bodies.push(body));
    return bodies.reduce((top, body) => Math.max(top, norm(readVector(body.linvel())) || 0), 0);
  }
}
