/**
 * Finds the one collider that stands for a rigid body. A collider with a mass has its centre of mass at its position, and
 * its principal axes along its own. So a body that is not one primitive placed like that becomes a mesh in that frame.
 */
import { relativePose, type Pose } from '../../components/math/pose.js';
import { rotated } from '../../components/math/quaternion.js';
import { AXES, dot, norm, type Triple } from '../../components/math/vector.js';
import { BODIES } from '../../systems/runtime/queries.js';
import type { State } from '../../systems/runtime/state.js';
import type { ColliderShape } from '../types/collider.js';
import type { Point, Rotation } from '../types/geometry.js';
import type { RigidBodyDef, RigidShape } from '../types/rigid.js';
import { readPose, readVector } from './read.js';
import { FIT_TOLERANCE, LOCKED_INERTIA, SHAPE_ROUNDING } from './tolerances.js';
import { mergeShapes } from './triangles.js';

export interface Fit {
  geometry: ColliderShape;
  frame: Pose;
  gyration: Triple;
}

type Surface = Record<'friction' | 'restitution' | 'layer' | 'mask', number>;

/** What a body with no shape gets, in m. It meets nothing, so its size only turns rotations into distances. */
const NO_SHAPE: ColliderShape = { shape: 'sphere', radius: 0.1 };
const ORIGIN: Rotation = { x: 0, y: 0, z: 0, w: 1 };
const PRIMITIVES = ['sphere', 'box', 'capsule', 'cylinder'];

const hashes = new WeakMap<object, number>();

/** Mixes numbers into a hash. */
export function hashOf(numbers: readonly number[], hash: number = 1): number {
  for (const number of numbers)
    hash =
      (Math.imul(((hash << 5) | (hash >>> 27)) ^ Math.round(number / SHAPE_ROUNDING), 0x9e3779b1) + 1) | 0;
  return hash;
}

/** Of all the numbers and words in a shape. Each object of it is read only once. */
function geometryHashOf(value: unknown): number {
  if (typeof value === 'string') return value.length + value.charCodeAt(0) / 128;
  if (typeof value !== 'object' || !value) return Number(value) || 0;
  let hash = hashes.get(value);
  if (hash === undefined)
    hashes.set(value, (hash = hashOf(Object.values(value).map(geometryHashOf)) * SHAPE_ROUNDING));
  return hash;
}

const poseHashOf = (hash: number, { x, y, z }: Point = ORIGIN, turn: Rotation = ORIGIN): number =>
  hashOf([x, y, z, turn.x, turn.y, turn.z, turn.w], hash);

/** A collider has one filter. Of shapes whose filters differ, only those count that some body meets. */
export function solidShapes({ entities, tables: { Filter } }: State, { shapes }: RigidBodyDef): RigidShape[] {
  const isMixed = shapes.some(({ layer, mask }) => layer !== shapes[0].layer || mask !== shapes[0].mask);
  const isMet = ({ layer = 1, mask = -1 }: RigidShape): boolean =>
    entities.query(BODIES).some(({ slot }) => layer & Filter.mask[slot] && mask & Filter.layer[slot]);
  const met = isMixed ? shapes.filter(isMet) : shapes;
  return met.length > 0 ? (met as RigidShape[]) : shapes.slice(0, 1);
}

/** The mean friction and restitution of the shapes, and all their layers and masks. */
export function surfaceOf(shapes: readonly RigidShape[]): Surface {
  const surface = { friction: 0, restitution: 0, layer: 0, mask: 0 };
  for (const { friction = 0.5, restitution = 0, layer = 1, mask = -1 } of shapes) {
    surface.friction += Math.min(friction, 1e3) / shapes.length;
    surface.restitution = Math.min(1, surface.restitution + restitution / shapes.length);
    surface.layer |= layer;
    surface.mask |= mask;
  }
  return surface;
}

export const surfaceHashOf = ({ friction, restitution, layer, mask }: Surface): number =>
  hashOf([friction, restitution, layer * SHAPE_ROUNDING, mask * SHAPE_ROUNDING]);

/** The principal moments over the mass, in m². An engine reads a moment of 0 as a locked axis too. */
function gyrationOf({ inertia, mass }: RigidBodyDef): Triple {
  const free = readVector(inertia).map((moment) => (moment > 0 && moment < Infinity ? moment / mass : 0));
  return free.map((moment) => moment || LOCKED_INERTIA * Math.max(1, ...free)) as Triple;
}

/** A hash of all that `fitBody` reads. */
export function shapeHashOf(def: RigidBodyDef, shapes: readonly RigidShape[]): number {
  let hash = 1;
  for (const { geometry, position, rotation } of shapes)
    hash = poseHashOf(hashOf([geometryHashOf(geometry)], hash), position, rotation);
  if (!def.mass) return hash;
  return hashOf(gyrationOf(def), poseHashOf(hash, def.centerOfMass, def.inertiaRotation));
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
