/** Takes over the spring bones and colliders of a three-vrm avatar. It reads the avatar's objects, and imports none of three-vrm. */
import type { Object3D, Vector3 } from 'three';
import { transformDirection, transformPoint } from '../../components/math/matrix.js';
import { minus, norm, plus, times, unit } from '../../components/math/vector.js';
import type { NodeSync } from '../render/bindings.js';
import { fitAlong } from '../render/bone-fit.js';
import { checkDef, hasMethod } from '../render/checks.js';
import type { Context } from '../render/context.js';
import { ColliderFollower, markFollower, movableOf } from '../render/followers.js';
import { addTree, HAIR_SUBSTEPS, type RopeSettings } from '../render/hair/add-chains.js';
import type { BoneSettings } from '../render/hair/bind.js';
import { growTree, type Branching, type Link } from '../render/hair/tree.js';
import { modelOf } from '../render/model/add-model.js';
import { tripleOf } from '../render/pose.js';
import type { Model } from '../render/types.js';
import type { Body } from '../types/body.js';
import type { Collider, ColliderDef } from '../types/collider.js';
import { merge, refusal } from '../validate.js';
import { is } from './checks.js';
import { ThreeJoint } from './joints.js';
import { worldMatrixOf } from './transforms.js';
import type { Vrm, VrmDef } from './types.js';

type SpringCollider = Object3D & {
  shape: { type: string; offset: Vector3; radius: number; tail: Vector3; normal: Vector3; inside?: boolean };
};

interface Spring {
  bone: Object3D;
  child: Object3D | null;
  center: Object3D | null;
  initialLocalChildPosition: Vector3;
  colliderGroups: { colliders: SpringCollider[] }[];
  settings: {
    hitRadius: number;
    stiffness: number;
    dragForce: number;
    gravityPower: number;
    gravityDir: Vector3;
  };
}

interface Manager {
  joints: Set<Spring>;
  update(seconds: number): void;
  reset(): void;
}

const CALL = 'addVrm';
/** VRM gives its forces as moves in a frame, and avatars are tuned at this many frames a second. */
const FRAME_RATE = 60;
/**
 * A lock of hair, 2 cm thick to the air and to the world. It is light enough for a breeze to bend, and heavy enough that still
 * air adds little to VRM's own drag. The joints have their own damping and stiffness.
 */
const CORD = { density: 0.02, thickness: 0.01, damping: 0, flexuralRigidity: 0, friction: 0.2 };
/** An avatar's colliders are shaped for its hair alone, so they meet only what has this layer. Avatars take turns with eight. */
const layerOf = (avatar: number): number => 1 << (23 + (avatar % 8));
const avatarCounts = new WeakMap<object, number>();

/** In a frame, VRM moves a bone's end by `stiffness` / 60 along the pose, and takes `dragForce` of its velocity away. */
function settingsOf({ settings }: Spring, { place, aim }: Link): BoneSettings {
  return {
    radius: settings.hitRadius,
    maxAngle: Infinity,
    stiffness: (FRAME_RATE * Math.max(0, settings.stiffness)) / norm(minus(aim!.place, place)),
    damping: FRAME_RATE * Math.max(0, settings.dragForce),
    gravity: times(tripleOf(settings.gravityDir), FRAME_RATE * settings.gravityPower),
  };
}

function addCollider(
  { renderer, simulation, bindings, wearers }: Context,
  node: SpringCollider,
  layer: number,
): Collider {
  const { type, offset, tail, normal } = node.shape;
  const radius = Math.max(1e-4, node.shape.radius);
  const world = worldMatrixOf(node);
  const [from, to] = [offset, tail ?? offset].map((point) => transformPoint(tripleOf(point), world));
  const reach = type === 'plane' ? transformDirection(tripleOf(normal), world) : minus(to, from);
  const sizes: Record<string, number> =
    type === 'plane' ? {} : type === 'sphere' ? { radius } : { radius, height: norm(reach) + 2 * radius };
  const fit = fitAlong(
    () => worldMatrixOf(node),
    times(plus(from, to), 0.5),
    norm(reach) > 0 ? unit(reach) : [0, 1, 0],
    sizes,
  );
  const collider = simulation.addCollider({
    shape: type,
    ...sizes,
    ...fit.pose(),
    friction: 0,
    layer,
    mask: layer,
  } as ColliderDef);
  const sync = (): NodeSync =>
    wearers.equip(
      collider,
      node,
      node.parent ?? undefined,
      new ColliderFollower(movableOf(renderer, node), collider, fit, true),
    );
  bindings.add({ handle: collider, node, sync });
  markFollower(collider, node, undefined, fit);
  return collider;
}

/** Stops three-vrm's own springs for as long as any of the bodies lives. */
function takeOver(manager: Manager): () => NodeSync {
  const bones = Array.from(manager.joints, ({ bone }) => [bone, bone.matrixAutoUpdate] as const);
  let bodies = 0;
  return () => {
    bodies++;
    manager.update = () => {};
    for (const [bone] of bones) bone.matrixAutoUpdate = true;
    return {
      release() {
        if (--bodies > 0) return;
        Reflect.deleteProperty(manager, 'update');
        for (const [bone, matrixAutoUpdate] of bones) Object.assign(bone, { matrixAutoUpdate });
        manager.reset();
      },
    };
  };
}

export function addVrm(context: Context, vrm: Vrm, def: VrmDef): Model {
  const { renderer, simulation, bindings } = context;
  if (!is(vrm?.scene, 'Object3D') || !hasMethod(vrm, 'update'))
    throw refusal(CALL, 'vrm', 'a three-vrm VRM, which a loaded file has as userData.vrm', vrm);
  renderer.checkNode(vrm.scene, CALL, 'vrm.scene');
  checkDef(def, CALL, ['mesh', 'position', 'rotation']);
  const manager = vrm.springBoneManager as Manager | null | undefined;
  if (!manager) return modelOf([], []);
  if (Object.hasOwn(manager, 'update'))
    throw refusal(CALL, 'vrm', 'one that has not been added already', vrm.scene);
  manager.reset();

  const springs = new Map(Array.from(manager.joints, (spring) => [spring.bone, spring]));
  const hasSprings = (node: Object3D): boolean => springs.has(node) || node.children.some(hasSprings);
  const isUnderSpring = ({ parent }: Object3D): boolean =>
    parent !== null && (springs.has(parent) || isUnderSpring(parent));
  const springOf = ({ joint }: Link): Spring => springs.get(joint!.target as Object3D)!;
  const branching: Branching = (joint) => {
    const target = joint.target as Object3D;
    const spring = springs.get(target);
    const children = target.children
      .filter((child) => child === spring?.child || hasSprings(child))
      .map((child) => new ThreeJoint(child, vrm.scene));
    const aim =
      spring &&
      (children.find((child) => child.target === spring.child) ?? tripleOf(spring.initialLocalChildPosition));
    return { aim, children };
  };

  const avatar = avatarCounts.get(simulation) ?? 0;
  avatarCounts.set(simulation, avatar + 1);
  const collidersOf = ({ colliderGroups }: Spring): SpringCollider[] =>
    colliderGroups.flatMap(({ colliders }) => colliders);
  const [bodies, colliders]: [Body[], Collider[]] = [[], []];
  const nodes = new Map<Collider, SpringCollider>();
  const sync = takeOver(manager);
  try {
    for (const node of new Set([...springs.values()].flatMap(collidersOf))) {
      const collider = addCollider(context, node, layerOf(avatar));
      colliders.push(collider);
      nodes.set(collider, node);
    }
    const hollow = colliders.filter((collider) => nodes.get(collider)!.shape.inside);
    const meets = (link: Link, collider: Collider): boolean =>
      collidersOf(springOf(link)).includes(nodes.get(collider)!);
    // Springs that have a centre do not feel its motion, so each centre has a body.
    const roots = [...springs.values()].filter(({ bone }) => !isUnderSpring(bone));
    for (const center of new Set(roots.map((root) => root.center))) {
      const joints = roots
        .filter((root) => root.center === center)
        .map(({ bone }) => new ThreeJoint(bone, vrm.scene));
      const tree = growTree(joints, branching);
      if (tree.segments.length === 0) continue;
      const defaults: RopeSettings = {
        gravityScale: 0,
        inertia: center ? 0 : 1,
        substeps: HAIR_SUBSTEPS,
        cord: CORD,
      };
      const chains = {
        tree,
        segments: tree.segments,
        settingsOf: (link: Link) => (link.aim ? settingsOf(springOf(link), link) : { maxAngle: Infinity }),
        frameOf: center ? () => worldMatrixOf(center) : undefined,
        authored: { colliders: [...colliders], hollow, meets },
      };
      const { cord, ...settings } = def;
      const body = addTree(context, chains, merge(defaults, settings), CALL);
      bodies.push(body);
      // A mask picks among the world's things, and not among the avatar's own.
      const { layer, mask } = body.settings;
      body.set({ cord, layer: (layer | layerOf(avatar)) >>> 0, mask: (mask | layerOf(avatar)) >>> 0 });
      bindings.add({ handle: body, node: vrm.scene, sync });
    }
  } catch (error) {
    modelOf(bodies, colliders).remove();
    throw error;
  }
  return modelOf(bodies, colliders);
}
