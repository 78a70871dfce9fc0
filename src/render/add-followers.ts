/** Adds anchors and colliders that follow the game's nodes and bones. */
import { translationOf } from '../../components/math/matrix.js';
import type { Anchor, Collider, ColliderDef } from '../types/collider.js';
import { refusal } from '../validate.js';
import type { NodeSync } from './bindings.js';
import { fitToBone, type BoneSource } from './bone-fit.js';
import { readBone } from './bones.js';
import { bodyOf } from './bound-mesh.js';
import { checkDef, type Named } from './checks.js';
import { fitToMesh, type Fit, type FitSource } from './collider-fit.js';
import type { Context } from './context.js';
import { anchorFollower, ColliderFollower, markFollower, movableOf } from './followers.js';
import { poseOf } from './pose.js';
import type { Renderer } from './renderer.js';
import { cloudsOf } from './skinning/capsules.js';
import { addSkinnedCollider } from './skinning/colliders.js';
import { skinnedMeshesOf } from './skinning/flesh.js';
import { Skeleton } from './skinning/skeleton.js';
import type { FittedColliderDef, MeshColliderDefOf, SceneObjects } from './types.js';
import { meshesOf, readWhole } from './whole/read-whole.js';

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
  context: Context,
  node: Named,
  def: MeshColliderDefOf<SceneObjects>,
): Collider {
  const { renderer, simulation, bindings, simulated } = context;
  const meshes = meshesOf(
    renderer,
    node,
    'addCollider',
    (part) => simulated.has(part) || Boolean(context.isApart?.(part)),
  );
  for (const mesh of meshes) renderer.checkMesh(mesh, 'addCollider');
  checkDef(def, 'addCollider', ['position', 'rotation', 'velocity', 'angularVelocity', 'gravityScale']);
  const { bone: named, to, ...given } = def;
  if (named === undefined && to !== undefined)
    throw refusal('addCollider', 'bone', 'given along with to', named);
  const isSkinned = meshes.some((mesh) => renderer.isSkinned(mesh));
  if (def.shape === 'mesh' && !def.mesh && !def.mass && named === undefined && isSkinned)
    return addSkinnedCollider(context, node, meshes, given);
  const onBone = named === undefined ? undefined : boneSourceOf(context, node, named, to);
  const fit = onBone ? fitToBone(onBone, def) : fitToGeometry(renderer, node, meshes, given);
  const start = { ...given, ...fit.sizes(), ...fit.pose(), gravityScale: 0 };
  const collider = simulation.addCollider(start as ColliderDef);
  const { mesh = node, bone } = onBone ?? {};
  const sync = (): NodeSync =>
    context.wearers.equip(
      collider,
      mesh,
      bone ?? mesh,
      new ColliderFollower(movableOf(renderer, mesh), collider, fit, bone !== undefined),
    );
  bindings.add({ handle: collider, node: mesh, part: bone, sync });
  markFollower(collider, mesh, bone, fit);
  simulated.announce();
  return collider;
}

/** A fit that is made again when the game gives one of the meshes another geometry. */
function fitToGeometry(renderer: Renderer, node: Named, meshes: Named[], def: FittedColliderDef): Fit {
  const fitNow = (): Fit => fitToMesh(fitSourceOf(renderer, node, meshes), def);
  let [fit, geometries, isNew] = [fitNow(), meshes.map(renderer.geometryOf), false];
  const isReplaced = (mesh: Named, i: number): boolean =>
    renderer.geometryOf(mesh) !== geometries[i] && renderer.vertexCount(mesh) > 0 && !bodyOf(mesh);
  return {
    pose(frame) {
      if (meshes.some(isReplaced)) {
        geometries = meshes.map(renderer.geometryOf);
        [fit, isNew] = [fitNow(), true];
      }
      return fit.pose(frame);
    },
    sizes() {
      isNew = false;
      return fit.sizes();
    },
    resized: () => isNew || fit.resized(),
  };
}

function fitSourceOf(renderer: Renderer, node: Named, meshes: Named[]): FitSource {
  let world = renderer.worldMatrix(node);
  return {
    name: node.name,
    hasVertices: meshes.length > 0,
    read: () => readWhole(renderer, node, meshes, 'addCollider').meshData,
    updateWorldMatrix: () => (world = renderer.worldMatrix(node)),
    worldMatrix: () => world,
  };
}

/** A character's root stands for all its meshes but its garments. */
function boneSourceOf(
  { renderer, simulated }: Context,
  node: Named,
  named: Named | string,
  to: Named | string | undefined,
): BoneSource & { bone: Named } {
  const owners = [node, ...renderer.meshesUnder(node)];
  const given = readBone(renderer, named, owners, 'addCollider', 'bone')!;
  const meshes = skinnedMeshesOf(renderer, node);
  const skeleton = new Skeleton(renderer, meshes.length > 0 ? meshes : [node], true);
  const bone = skeleton.find(given) ?? given;
  const copies = [
    bone,
    ...meshes.flatMap((mesh) => renderer.bonesOf(mesh).filter((each) => skeleton.find(each) === bone)),
  ];
  const end =
    readBone(renderer, to, owners, 'addCollider', 'to') ?? copies.flatMap(renderer.childBones).at(0);
  return {
    name: bone.name,
    bone,
    mesh: skeleton.meshOf(bone),
    worldMatrix: (frame) => skeleton.worldMatrix(bone, frame),
    end: () => end && translationOf(skeleton.worldMatrix(skeleton.find(end) ?? end)),
    vertices: () =>
      cloudsOf(
        renderer,
        skeleton,
        meshes.filter((mesh) => mesh === node || !simulated.has(mesh)),
      ).get(bone) ?? [],
  };
}
