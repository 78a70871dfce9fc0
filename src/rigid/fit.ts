/**
 * Finds the one collider that stands for a rigid body. A collider with a mass has its centre of mass at its position, and
 * its principal axes along its own. So a body that is not one primitive placed like that becomes a mesh in that frame.
 */
import { relativePose, type Pose } from '../../components/math/pose.js';
import { rotated } from '../../components/math/quaternion.js';
import { AXES, dot, norm, type Triple } from '../../components/math/vector.js';
import { BODIES } from '../../systems/runtime/queries.js';
import type { State } from '../../systems/runtime/state.js';
import type { ColliderOptions, ColliderShape } from '../types/collider.js';
import type { RigidBodyDef, RigidShape } from '../types/rigid.js';
import { readPose, readVector } from './read.js';
import { FIT_TOLERANCE, LOCKED_INERTIA, SHAPE_ROUNDING } from './tolerances.js';
import { mergeShapes } from './triangles.js';

export interface Fit {
  geometry: ColliderShape;
  frame: Pose;
  gyration: Triple;
}

/** What a body with no shape gets, in m. It meets nothing, so its size only turns rotations into distances. */
const NO_SHAPE: ColliderShape = { shape: 'sphere', radius: 0.1 };
const PRIMITIVES = ['sphere', 'box', 'capsule', 'cylinder'];

const listHashes = new WeakMap<object, number>();

/** Mixes in every number and word of a value. A long list is read only once. */
export function hashOf(value: unknown, hash: number = 1): number {
  if (typeof value === 'string') return hashOf(value.length + value.charCodeAt(0) / 128, hash);
  if (typeof value === 'number')
    return Math.imul(((hash << 5) | (hash >>> 27)) ^ Math.round(value / SHAPE_ROUNDING), 0x9e3779b1) + 1;
  if (!value) return hash;
  const tree = value as Record<string, unknown> & ArrayLike<number>;
  if (!(tree.length > 4 && typeof tree[0] === 'number')) {
    for (const key in tree) hash = hashOf(tree[key], hash);
    return hash;
  }
  if (!listHashes.has(tree))
    listHashes.set(
      tree,
      Array.from(tree).reduce((sum, number) => hashOf(number, sum), 1),
    );
  return hashOf(listHashes.get(tree)! * SHAPE_ROUNDING, hash);
}

/** A collider has one filter. Of shapes whose filters differ, only those count that some body meets. */
export function solidShapes({ entities, tables: { Filter } }: State, { shapes }: RigidBodyDef): RigidShape[] {
  const isMixed = shapes.some(({ layer, mask }) => layer !== shapes[0].layer || mask !== shapes[0].mask);
  const isMet = ({ layer = 1, mask = -1 }: RigidShape): boolean =>
    entities.query(BODIES).some(({ slot }) => layer & Filter.mask[slot] && mask & Filter.layer[slot]);
  const met = isMixed ? shapes.filter(isMet) : shapes;
  return met.length > 0 ? (met as RigidShape[]) : shapes.slice(0, 1);
}

/** The mean friction and restitution of the shapes, and all their layers and masks. */
export function surfaceOf(shapes: readonly RigidShape[]): ColliderOptions {
  const surface = { friction: 0, restitution: 0, layer: 0, mask: 0 };
  for (const { friction = 0.5, restitution = 0, layer = 1, mask = -1 } of shapes) {
    surface.friction += Math.min(friction, 1e3) / shapes.length;
    surface.restitution = Math.min(1, surface.restitution + restitution / shapes.length);
    surface.layer |= layer;
    surface.mask |= mask;
  }
  return surface;
}

/** The principal moments over the mass, in m². An engine reads a moment of 0 as a locked axis too. */
function gyrationOf({ inertia, mass }: RigidBodyDef): Triple {
  const free = readVector(inertia).map((moment) => (moment > 0 && moment < Infinity ? moment / mass : 0));
  return free.map((moment) => moment || LOCKED_INERTIA * Math.max(1, ...free)) as Triple;
}

/** A hash of all that `fitBody` reads. */
export function shapeHashOf(def: RigidBodyDef, shapes: readonly RigidShape[]): number {
  let hash = 1;
  for (const { geometry, position, rotation } of shapes)
    hash = hashOf(geometry, hashOf(readPose(position, rotation), hash));
  if (!def.mass) return hash;
  return hashOf(gyrationOf(def), hashOf(readPose(def.centerOfMass, def.inertiaRotation), hash));
}

/** The moments about a frame's axes, if those are principal axes too. `principal` is given in that frame. */
function momentsIn(principal: Pose, moments: Triple): Triple | undefined {
  const axes = AXES.map((k) => rotated([+(k === 0), +(k === 1), +(k === 2)], principal.rotation, -1));
  const entry = (i: number, j: number): number =>
    dot(axes[i].map((part, k) => part * moments[k]) as Triple, axes[j]);
  const own = AXES.map((k) => entry(k, k)) as Triple;
  const isDiagonal = AXES.every(
    (k) => Math.abs(entry(k, (k + 1) % 3)) <= FIT_TOLERANCE * Math.sqrt(own[k] * own[(k + 1) % 3]),
  );
  return isDiagonal ? own : undefined;
}

export function fitBody(def: RigidBodyDef, shapes: readonly RigidShape[]): Fit {
  const poses = shapes.map(({ position, rotation }) => readPose(position, rotation));
  let frame = shapes.length === 1 ? poses[0] : readPose();
  let gyration: Triple = [1, 1, 1];
  let geometry = shapes.length === 1 ? shapes[0].geometry : undefined;
  if (def.mass) {
    const principal = readPose(def.centerOfMass, def.inertiaRotation);
    const seen = relativePose(frame, principal);
    const moments = momentsIn(seen, (gyration = gyrationOf(def)));
    const isCentred = norm(seen.position) <= FIT_TOLERANCE * Math.sqrt(Math.min(1, ...gyration));
    if (!geometry || !PRIMITIVES.includes(geometry.shape)) geometry = undefined;
    else if (!isCentred || !(moments || geometry.shape === 'sphere')) geometry = undefined;
    frame = moments ? { ...frame, position: principal.position } : principal;
    gyration = moments ?? gyration;
  }
  if (geometry) return { geometry, frame, gyration };
  const mesh = mergeShapes(shapes.map((shape, i) => [shape.geometry, relativePose(frame, poses[i])]));
  return { geometry: mesh.indices.length > 0 ? { shape: 'mesh', mesh } : NO_SHAPE, frame, gyration };
}
