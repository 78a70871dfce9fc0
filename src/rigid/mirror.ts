/** Keeps the collider that stands for an engine's body, its _mirror_, in the body's shape. */
import { Mirror } from '../../components/collider.js';
import { createCoupling, type Coupling } from '../../components/coupling.js';
import { composePoses, relativePose, type Pose } from '../../components/math/pose.js';
import { rotated } from '../../components/math/quaternion.js';
import { cross, minus, norm, plus, tripleAt, type Triple } from '../../components/math/vector.js';
import { LARGEST } from '../../components/schema.js';
import { copyRow } from '../../components/storage/tables.js';
import { extentOf } from '../../systems/collide/bounds.js';
import { activate, teleportAnchor } from '../../systems/prepare/kinematics/anchors.js';
import { rotationAt } from '../../systems/prepare/kinematics/carry.js';
import { ATTACHMENTS, BODIES } from '../../systems/runtime/queries.js';
import type { ColliderState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { addColliderOf } from '../add.js';
import { inside } from '../handles/handle.js';
import type { Collider } from '../types/collider.js';
import type { RigidBodyDef, RigidMotion } from '../types/rigid.js';
import { between, sizeOf, type Motion } from './exchange.js';
import { fitBody, surfaceHashOf, shapeHashOf, solidShapes, surfaceOf } from './fit.js';
import { readPose, readVector } from './read.js';
import { DYNAMIC_TELEPORT } from './tolerances.js';

export type MirrorState = ColliderState & { coupling: Coupling };

/** In kg: the least and the greatest that a collider may have. */
const [LEAST_MASS, MOST_MASS] = [1e-6, LARGEST];

export const poseOf = ({ tables: { Transform } }: State, { slot }: ColliderState): Pose => ({
  position: tripleAt(Transform.position, 3 * slot),
  rotation: rotationAt(Transform.rotation, slot),
});

/** The motion of a frame of a body. Nothing if the engine has lost the body to values that are not finite. */
export function readMotion(motion: RigidMotion, def: RigidBodyDef, frame: Pose): Motion | undefined {
  const origin = readPose(motion.position, motion.rotation);
  const pose = composePoses(origin, frame);
  const spin = readVector(motion.angularVelocity);
  const arm = rotated(minus(frame.position, readVector(def.centerOfMass)), origin.rotation);
  const velocity = plus(readVector(motion.velocity), cross(spin, arm));
  if (!(norm(pose.position) + norm(velocity) + norm(spin) + pose.rotation[3] < LARGEST)) return undefined;
  return { pose, velocity: [velocity, spin], asleep: motion.asleep === true };
}

/** Moves a mirror to another frame of its body, and keeps what is pinned or attached to it where it is. */
function changeFrame(state: State, mirror: MirrorState, frame: Pose): void {
  const { Anchor, Attachment, Transform } = state.tables;
  const { coupling, slot, serial } = mirror;
  const change = relativePose(coupling.frame, frame);
  const seen = (position: Triple): Triple => relativePose(change, { ...change, position }).position;
  for (const body of state.entities.query(BODIES))
    for (const { anchor, offset } of body.topology.attachedPins.values())
      if (anchor === mirror) offset.splice(0, 3, ...seen(offset));
  for (const attachment of state.entities.query(ATTACHMENTS))
    for (const end of [2 * attachment.slot, 2 * attachment.slot + 1])
      if (Attachment.targets[end] === serial)
        Attachment.places.set(seen(tripleAt(Attachment.places, 4 * end)), 4 * end);
  const { position, rotation } = composePoses(poseOf(state, mirror), change);
  Transform.position.set(position, 3 * slot);
  Transform.rotation.set(rotation, 4 * slot);
  copyRow(Anchor.previousPosition, Transform.position, slot, 3);
  copyRow(Anchor.previousRotation, Transform.rotation, slot, 4);
  Anchor.moving[slot] = 0;
  coupling.frame = frame;
  coupling.pose = composePoses(coupling.pose, change);
  activate(state, mirror);
}

const massOf = ({ mass }: RigidBodyDef): number =>
  mass > 0 ? Math.max(LEAST_MASS, Math.min(mass, MOST_MASS)) : mass;

/** Nothing if the body's motion is not finite. */
export function addMirror(
  state: State,
  id: number,
  def: RigidBodyDef,
  motion: RigidMotion,
): MirrorState | undefined {
  const shapes = solidShapes(state, def);
  const { geometry, frame, gyration } = fitBody(def, shapes);
  const pose = readMotion(motion, def, frame)?.pose;
  if (!pose) return undefined;
  const surface = surfaceOf(shapes);
  const handle = addColliderOf(state, {
    ...geometry,
    ...surface,
    ...pose,
    mass: massOf(def),
    gravityScale: 0,
  });
  const [, mirror] = handle[inside]('mirror');
  state.tables.Collider.mirror[mirror.slot] = Mirror.engineBody;
  const hashes = { shapeHash: shapeHashOf(def, shapes), surfaceHash: surfaceHashOf(surface) };
  mirror.coupling = { ...createCoupling(id), ...hashes, frame, gyration, pose, end: pose };
  return mirror as MirrorState;
}

/** Gives a mirror what has changed in its body, and so keeps what the game has set on the collider itself. */
export function updateMirror(state: State, mirror: MirrorState, def: RigidBodyDef): void {
  const { coupling } = mirror;
  const collider = mirror.handle as Collider;
  const shapes = solidShapes(state, def);
  const surface = surfaceOf(shapes);
  const [shapeHash, surfaceHash, mass] = [shapeHashOf(def, shapes), surfaceHashOf(surface), massOf(def)];
  const oldMass = state.tables.Collider.mass[mirror.slot];
  if (shapeHash !== coupling.shapeHash) {
    const { geometry, frame, gyration } = fitBody(def, shapes);
    collider.set({ ...geometry, mass });
    changeFrame(state, mirror, frame);
    coupling.gyration = gyration;
  } else if (mass !== oldMass) collider.set({ mass });
  if (shapeHash !== coupling.shapeHash || !oldMass) coupling.step = 0;
  if (surfaceHash !== coupling.surfaceHash) collider.set(surface);
  coupling.shapeHash = shapeHash;
  coupling.surfaceHash = surfaceHash;
  coupling.ownGravityScale = def.gravityScale ?? 1;
}

/** Outside a step: teleports a mirror to its body, if the game has moved that. */
export function catchUp(
  state: State,
  mirror: MirrorState,
  def: RigidBodyDef,
  motion: RigidMotion | undefined,
): void {
  const { coupling, slot } = mirror;
  const pose = motion && readMotion(motion, def, coupling.frame)?.pose;
  if (!pose || sizeOf(extentOf(state.tables, slot), between(coupling.pose, pose)) < DYNAMIC_TELEPORT) return;
  teleportAnchor(state, mirror, pose.position, pose.rotation);
  coupling.pose = pose;
  coupling.step = 0;
}
