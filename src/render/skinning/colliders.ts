/** Colliders that follow a whole skeleton: capsules fitted to its bones, or the skinned mesh itself. */
import * as v from 'valibot';
import { transformPoints } from '../../../components/math/points.js';
import { tripleAt, type Triple } from '../../../components/math/vector.js';
import { trackPose } from '../../body-source.js';
import type { ColliderHandle } from '../../handles/collider.js';
import { inside } from '../../handles/handle.js';
import type { Collider } from '../../types/collider.js';
import { fields, list, number, optionals, parse, refusal } from '../../validate.js';
import type { NodeSync } from '../bindings.js';
import { fitAlong } from '../bone-fit.js';
import { readBone } from '../bones.js';
import { fitCapsules } from '../capsule-fit.js';
import type { Named } from '../checks.js';
import type { Context } from '../context.js';
import { ColliderFollower, movableOf } from '../followers.js';
import { isFinitePose, poseOf } from '../pose.js';
import type { CapsulesDefOf, ContactOptions, SceneObjects } from '../types.js';
import { bonesByJoint, rigOf } from './rig.js';
import { Skinner } from './skinner.js';
import { commonAncestor, heaviestJoints } from './weights.js';

/** In m: fingers and toes get no capsule. */
const MIN_RADIUS = 0.02;
/** A part that is so many times thicker than that may get two. */
const WIDE = 5;

const capsulesDef = fields(
  optionals({
    bones: list,
    minRadius: number(1e-5),
    friction: v.unknown(),
    restitution: v.unknown(),
    layer: v.unknown(),
    mask: v.unknown(),
  }),
);

export function addCapsules(
  context: Context,
  character: Named,
  def: CapsulesDefOf<SceneObjects>,
): Collider[] {
  const { renderer, simulation, bindings } = context;
  renderer.checkNode(character, 'addCapsules', 'character');
  parse(capsulesDef, def, 'addCapsules');
  const { bones: named, minRadius = MIN_RADIUS, ...options } = def;
  const { node: mesh, weights: parts } = rigOf(renderer, character, 0, character, undefined);
  if (!Array.isArray(parts))
    throw refusal('addCapsules', 'character', 'a skinned mesh, or a node above one', character.name);
  const chosen = named?.map((given) => {
    const bone = readBone(renderer, given, [mesh], 'addCapsules', 'bones');
    if (bone && renderer.bonesOf(mesh).includes(bone)) return bone;
    throw refusal('addCapsules', 'bones', "bones of the character's skeleton", bone?.name);
  });

  const clouds = new Map<number, Triple[]>();
  for (const part of parts)
    heaviestJoints(part).forEach((joint, vertex) => {
      if (!clouds.has(joint)) clouds.set(joint, []);
      clouds.get(joint)!.push(tripleAt(part.positions, 3 * vertex));
    });
  return [...bonesByJoint(renderer, mesh)].flatMap(([joint, bone]) => {
    const cloud = joint < 0 ? undefined : clouds.get(joint);
    if (!cloud || chosen?.includes(bone) === false) return [];
    return fitCapsules(cloud, WIDE * minRadius).flatMap(({ center, axis, sizes }) => {
      if (!(Math.max(sizes.radius, sizes.topRadius) >= minRadius)) return [];
      for (const end of ['radius', 'topRadius'] as const) sizes[end] = Math.max(sizes[end], minRadius / 2);
      const fit = fitAlong((frame) => renderer.worldMatrix(mesh, bone, frame), center, axis, sizes);
      const collider = simulation.addCollider({ ...options, shape: 'capsule', ...sizes, ...fit.pose() });
      const sync = (): NodeSync => new ColliderFollower(movableOf(renderer, mesh), collider, fit, true);
      bindings.add({ handle: collider, node: mesh, part: bone, sync });
      return [collider];
    });
  });
}

/** The collider takes the pose of the root bone, and its vertices the rest of the motion. */
export function addSkinnedCollider(
  { renderer, simulation, bindings }: Context,
  mesh: Named,
  options: ContactOptions,
): Collider {
  const { positions, indices } = renderer.readMesh(mesh, 'addCollider');
  const weights = renderer.skinWeights(mesh);
  const bones = bonesByJoint(renderer, mesh);
  const moving = heaviestJoints(weights).map((joint) => (joint < 0 ? undefined : bones.get(joint)));
  const root = commonAncestor(moving, (bone) => renderer.parentBone(bone));
  const points = transformPoints(positions, renderer.worldMatrix(mesh), new Float64Array(positions.length));
  const skinner = new Skinner(weights, renderer.skeletonPose(mesh, root), points);
  skinner.pose(renderer.skeletonPose(mesh, root), false);
  const collider = simulation.addCollider({
    ...options,
    shape: 'mesh',
    mesh: { positions: skinner.positions, indices },
    ...poseOf(renderer.worldMatrix(mesh, root)),
  });
  const sync: NodeSync = {
    drive(frame, teleported) {
      const pose = poseOf(renderer.worldMatrix(mesh, root, frame));
      if (!isFinitePose(pose) || !skinner.pose(renderer.skeletonPose(mesh, root, frame), false)) return;
      // The game may have given it another shape, which then only follows the root bone.
      const [, { mesh: shape }] = (collider as ColliderHandle)[inside]('moveVerticesTo');
      if (shape?.positions.length === positions.length) collider.moveVerticesTo(skinner.positions);
      if (teleported) collider.teleport(pose.position, pose.rotation);
      else trackPose(collider, pose.position, pose.rotation);
    },
  };
  bindings.add({ handle: collider, node: mesh, sync: () => sync });
  return collider;
}
