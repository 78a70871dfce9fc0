/** Adds anchors and colliders that follow the game's nodes and bones. */
import { transformPoint, translationOf } from '../../components/math/matrix.js';
import { tripleAt } from '../../components/math/vector.js';
import type { Anchor, Collider, ColliderDef } from '../types/collider.js';
import { refusal } from '../validate.js';
import type { NodeSync } from './bindings.js';
import { fitToBone, type BoneSource } from './bone-fit.js';
import { readBone } from './bones.js';
import { checkDef, type Named } from './checks.js';
import { fitToMesh, type FitSource } from './collider-fit.js';
import type { Context } from './context.js';
import { anchorFollower, ColliderFollower, movableOf } from './followers.js';
import { poseOf } from './pose.js';
import type { Renderer } from './renderer.js';
import { addSkinnedCollider } from './skinning/colliders.js';
import { heaviestJoints } from './skinning/weights.js';
import type { MeshColliderDefOf, SceneObjects } from './types.js';

export function addNodeAnchor(
  { renderer, simulation, bindings }: Context,
  node: Named,
  given?: Named | string,
): Anchor {
  renderer.checkNode(node, 'addAnchor', 'node');
  const bone = readBone(renderer, given, [node], 'addAnchor', 'bone');
  const anchor = simulation.addAnchor(poseOf(renderer.worldMatrix(node, bone)));
  const onBone = renderer.isBone(bone ?? node);
  const sync = (): NodeSync =>
    anchorFollower(anchor, (frame) => renderer.worldMatrix(node, bone, frame), onBone);
  bindings.add({ handle: anchor, node, part: bone, sync });
  return anchor;
}

export function addMeshCollider(
  { renderer, simulation, bindings }: Context,
  node: Named,
  def: MeshColliderDefOf<SceneObjects>,
): Collider {
  const mesh = def?.bone === undefined ? node : meshOfBone(renderer, node, def.bone);
  renderer.checkMesh(mesh, 'addCollider');
  checkDef(def, 'addCollider', ['position', 'rotation', 'velocity', 'angularVelocity', 'gravityScale']);
  const { bone: named, to, ...given } = def;
  const bone = readBone(renderer, named, [mesh], 'addCollider', 'bone');
  if (!bone && to !== undefined) throw refusal('addCollider', 'bone', 'given along with to', bone);
  if (def.shape === 'mesh' && !def.mesh && !def.mass && !bone && renderer.isSkinned(mesh))
    return addSkinnedCollider({ renderer, simulation, bindings }, mesh, given);
  const fit = bone
    ? fitToBone(boneSourceOf(renderer, mesh, bone, to), def)
    : fitToMesh(fitSourceOf(renderer, mesh), given);
  const start = { ...given, ...fit.sizes(), ...fit.pose(), gravityScale: 0 };
  const collider = simulation.addCollider(start as ColliderDef);
  const sync = (): NodeSync =>
    new ColliderFollower(movableOf(renderer, mesh), collider, fit, bone !== undefined);
  bindings.add({ handle: collider, node: mesh, part: bone, sync });
  return collider;
}

/** A character's root stands for the largest of its meshes that the bone may move. */
function meshOfBone(renderer: Renderer, node: Named, given: Named | string): Named {
  renderer.checkNode(node, 'addCollider', 'mesh');
  if (renderer.isSkinned(node)) return node;
  const meshes = renderer.meshesUnder(node);
  const bone = readBone(renderer, given, [node, ...meshes], 'addCollider', 'bone')!;
  const moved = meshes.filter((mesh) => renderer.isSkinned(mesh) && renderer.bonesOf(mesh).includes(bone));
  return moved.sort((a, b) => renderer.vertexCount(b) - renderer.vertexCount(a)).at(0) ?? node;
}

function fitSourceOf(renderer: Renderer, mesh: Named): FitSource {
  let world = renderer.worldMatrix(mesh);
  return {
    name: mesh.name,
    hasVertices: renderer.vertexCount(mesh) > 0,
    read: () => renderer.readMesh(mesh, 'addCollider'),
    updateWorldMatrix: () => (world = renderer.worldMatrix(mesh)),
    worldMatrix: () => world,
  };
}

function boneSourceOf(
  renderer: Renderer,
  mesh: Named,
  bone: Named,
  to: Named | string | undefined,
): BoneSource {
  const end = readBone(renderer, to, [mesh], 'addCollider', 'to') ?? renderer.childBones(bone).at(0);
  return {
    name: bone.name,
    mesh,
    worldMatrix: (frame) => renderer.worldMatrix(mesh, bone, frame),
    end: () => end && translationOf(renderer.worldMatrix(mesh, end)),
    vertices() {
      const joint = renderer.jointOf(mesh, bone);
      if (joint < 0 || !renderer.isSkinned(mesh)) return [];
      const [positions, world] = [renderer.posedPositions(mesh), renderer.worldMatrix(mesh)];
      return heaviestJoints(renderer.skinWeights(mesh)).flatMap((heaviest, vertex) =>
        heaviest === joint ? [transformPoint(tripleAt(positions, 3 * vertex), world)] : [],
      );
    },
  };
}
