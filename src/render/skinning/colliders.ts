/** A collider that is a skinned mesh, and follows its animation. */
import { transformPoints } from '../../../components/math/points.js';
import { trackPose } from '../../body-source.js';
import type { ColliderHandle } from '../../handles/collider.js';
import { inside } from '../../handles/handle.js';
import type { Collider } from '../../types/collider.js';
import type { NodeSync } from '../bindings.js';
import type { Named } from '../checks.js';
import type { Context } from '../context.js';
import { isFinitePose, poseOf } from '../pose.js';
import type { ContactOptions } from '../types.js';
import { readWhole } from '../whole/read-whole.js';
import { ownRig } from './rig.js';
import { Skinner } from './skinner.js';
import { commonAncestor, heaviestJoints } from './weights.js';

/** Distinguishes the binding that leaves out what is simulated from the others of the mesh. */
const LEAVING_OUT = Object.freeze({});

/** The collider takes the pose of the root bone, and its vertices the rest of the motion. */
export function addSkinnedCollider(
  { renderer, simulation, bindings, simulated, wearers }: Context,
  node: Named,
  meshes: Named[],
  options: ContactOptions,
): Collider {
  const whole = readWhole(renderer, node, meshes, 'addCollider');
  const { positions, indices } = whole.meshData;
  const { skeleton, weights } = ownRig(renderer, node, whole);
  const moving = heaviestJoints(weights).map(skeleton.boneOf);
  const root = commonAncestor(moving, skeleton.parentOf);
  const points = transformPoints(positions, renderer.worldMatrix(node), new Float64Array(positions.length));
  const skinner = new Skinner(weights, skeleton.pose(root), points);
  skinner.pose(skeleton.pose(root));
  const skinned = skinner.positions(simulation);

  /** The triangles that no body moves, or all if that would leave none. */
  function findSolid(): Uint32Array {
    const isFree = moving.map((bone) => bone !== undefined && simulated.has(renderer.identityOf(bone)));
    for (const { mesh, vertices } of whole.parts)
      if (simulated.has(mesh)) isFree.fill(true, vertices.start, vertices.start + vertices.count);
    const solid = indices.filter((_, i) => ![0, 1, 2].some((k) => isFree[indices[i - (i % 3) + k]]));
    return solid.length > 0 ? solid : indices;
  }
  let solid = findSolid();
  const collider = simulation.addCollider({
    ...options,
    shape: 'mesh',
    mesh: { positions: skinned, indices: solid },
    ...poseOf(skeleton.worldMatrix(root)),
  });
  // The game may have given it another shape, which then only follows the root bone.
  const isOwnShape = (): boolean =>
    collider.alive &&
    (collider as ColliderHandle)[inside]('mesh')[1].mesh?.positions.length === positions.length;
  function refit(): void {
    if (solid.length !== (solid = findSolid()).length && isOwnShape())
      collider.set({ mesh: { positions: skinned, indices: solid } });
  }
  const sync: NodeSync = {
    checksum: (frame) => skeleton.checksum(frame, skinner.joints),
    drive(frame, teleported) {
      const pose = poseOf(skeleton.worldMatrix(root, frame));
      if (!isFinitePose(pose) || !skinner.pose(skeleton.pose(root, frame, skinner.joints))) return;
      if (isOwnShape()) collider.moveVerticesTo(skinner.positions(simulation, skinned));
      if (teleported) collider.teleport(pose.position, pose.rotation);
      else trackPose(collider, pose.position, pose.rotation);
    },
  };
  bindings.add({
    handle: collider,
    node,
    sync: () => wearers.equip(collider, skeleton.meshOf(root), root, { ...sync }),
  });
  bindings.add({ handle: collider, node, part: LEAVING_OUT, sync: () => simulated.watch(refit) });
  return collider;
}
