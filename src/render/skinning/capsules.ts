/** Capsules that are fitted to the bones of a character, and fitted again when a part of it becomes simulated. */
import * as v from 'valibot';
import { translationOf } from '../../../components/math/matrix.js';
import { tripleAt, type Triple } from '../../../components/math/vector.js';
import type { Collider, ColliderDef } from '../../types/collider.js';
import { fields, list, number, optionals, parse, refusal } from '../../validate.js';
import type { NodeSync } from '../bindings.js';
import { fitAlong } from '../bone-fit.js';
import { readBone } from '../bones.js';
import { fitCapsules, overlapAt, type FittedCapsule } from '../capsule-fit.js';
import type { Named } from '../checks.js';
import type { Fit } from '../collider-fit.js';
import type { Context } from '../context.js';
import { ColliderFollower, markFollower, movableOf } from '../followers.js';
import type { Renderer } from '../renderer.js';
import type { CapsulesDefOf, SceneObjects } from '../types.js';
import { skinnedMeshesOf } from './flesh.js';
import { donorOf } from './rig.js';
import { Skeleton } from './skeleton.js';
import { heaviestJoints } from './weights.js';

/** In m: fingers and toes get no capsule. */
const MIN_RADIUS = 0.02;
/** A part that is so many times thicker than that may get two. */
const WIDE = 5;

/** Distinguishes the binding that fits the capsules again from the others of the character. */
const CAPSULES = Object.freeze({});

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

/** For each bone, the drawn vertices that it moves more than any other does, in the world. */
export function cloudsOf(renderer: Renderer, skeleton: Skeleton, meshes: Named[]): Map<Named, Triple[]> {
  const clouds = new Map<Named, Triple[]>();
  for (const mesh of meshes) {
    const donor = donorOf(renderer, skeleton, mesh);
    heaviestJoints(donor).forEach((joint, vertex) => {
      const bone = skeleton.boneOf(joint);
      if (!bone) return;
      if (!clouds.has(bone)) clouds.set(bone, []);
      clouds.get(bone)!.push(tripleAt(donor.positions, 3 * vertex));
    });
  }
  return clouds;
}

/** @param counts How many capsules a bone must have, where that is settled. */
function fitSkeleton(
  skeleton: Skeleton,
  clouds: Map<Named, Triple[]>,
  minRadius: number,
  counts: Map<Named, unknown[]>,
): Map<Named, FittedCapsule[]> {
  const fitted = new Map<Named, FittedCapsule[]>();
  for (const [bone, cloud] of clouds) {
    const capsules = fitCapsules(cloud, counts.get(bone)?.length === 1 ? Infinity : WIDE * minRadius).filter(
      ({ sizes }) => Math.max(sizes.radius, sizes.topRadius) >= minRadius,
    );
    for (const { sizes } of capsules)
      for (const end of ['radius', 'topRadius'] as const) sizes[end] = Math.max(sizes[end], minRadius / 2);
    if (capsules.length > 0) fitted.set(bone, capsules);
  }
  for (const [bone, capsules] of fitted) {
    let parent = skeleton.parentOf(bone);
    while (parent && !fitted.has(parent)) parent = skeleton.parentOf(parent);
    if (parent) overlapAt(translationOf(skeleton.worldMatrix(bone)), capsules, fitted.get(parent)!);
  }
  return fitted;
}

/** One capsule, whose fit can be replaced. With none it keeps its last, and meets nothing. */
class Capsule implements Fit {
  readonly collider: Collider;
  private fit: Fit;
  /** The game's mask, while it meets nothing. */
  private mask: number | undefined;

  constructor(collider: Collider, fit: Fit) {
    this.collider = collider;
    this.fit = fit;
  }

  readonly pose: Fit['pose'] = (frame) => this.fit.pose(frame);
  readonly sizes: Fit['sizes'] = () => this.fit.sizes();
  readonly resized: Fit['resized'] = () => this.fit.resized();
  readonly jumped: Fit['resized'] = () => this.fit.jumped!();

  refit(fit: Fit | undefined): void {
    const { collider, mask } = this;
    this.fit = fit ?? this.fit;
    if (!collider.alive) return;
    this.mask = fit ? undefined : (mask ?? collider.settings.mask);
    collider.set(fit ? { ...fit.sizes(), ...fit.pose(), mask } : { mask: 0 });
  }
}

export function addCapsules(
  context: Context,
  character: Named,
  def: CapsulesDefOf<SceneObjects>,
): Collider[] {
  const { renderer, simulation, bindings, simulated } = context;
  renderer.checkNode(character, 'addCapsules', 'character');
  parse(capsulesDef, def, 'addCapsules');
  const { bones: named, minRadius = MIN_RADIUS, ...options } = def;
  const meshes = skinnedMeshesOf(renderer, character);
  if (meshes.length === 0)
    throw refusal('addCapsules', 'character', 'a skinned mesh, or a node above one', character.name);
  const skeleton = new Skeleton(renderer, meshes, true);
  const chosen = named?.map((given) => {
    const bone = readBone(renderer, given, meshes, 'addCapsules', 'bones');
    if (bone && skeleton.find(bone)) return skeleton.find(bone);
    throw refusal('addCapsules', 'bones', "bones of the character's skeleton", bone?.name);
  });

  const capsules = new Map<Named, Capsule[]>();
  const { bones } = skeleton;
  const isLeftOut = (thing: Named): boolean =>
    meshes.includes(thing)
      ? simulated.has(thing) || renderer.isDisposed(thing)
      : simulated.has(renderer.identityOf(thing));
  let leftOut: string;
  const findLeftOut = (): string => [...meshes, ...bones].map(isLeftOut).join();
  function fitAll(): (bone: Named) => Fit[] {
    leftOut = findLeftOut();
    const clouds = cloudsOf(
      renderer,
      skeleton,
      meshes.filter((mesh) => !isLeftOut(mesh)),
    );
    for (const bone of bones) if (isLeftOut(bone)) clouds.delete(bone);
    const fitted = fitSkeleton(skeleton, clouds, minRadius, capsules);
    return (bone) =>
      (fitted.get(bone) ?? []).map(({ center, axis, sizes }) =>
        fitAlong((frame) => skeleton.worldMatrix(bone, frame), center, axis, sizes),
      );
  }
  function refit(): void {
    if (leftOut === findLeftOut()) return;
    const fitsOf = fitAll();
    for (const [bone, own] of capsules) {
      const fits = fitsOf(bone);
      own.forEach((capsule, i) => {
        capsule.refit(fits[i]);
        markFollower(capsule.collider, skeleton.meshOf(bone), bone, capsule);
      });
    }
    simulated.announce();
  }

  const fitsOf = fitAll();
  for (const bone of bones.filter((each) => chosen?.includes(each) ?? true)) {
    const mesh = skeleton.meshOf(bone);
    const own = fitsOf(bone).map((fit) => {
      const def = { ...options, shape: 'capsule', ...fit.sizes(), ...fit.pose() };
      const capsule = new Capsule(simulation.addCollider(def as ColliderDef), fit);
      const { collider } = capsule;
      const sync = (): NodeSync =>
        context.wearers.equip(
          collider,
          mesh,
          bone,
          new ColliderFollower(movableOf(renderer, mesh), collider, capsule, true),
        );
      bindings.add({ handle: collider, node: mesh, part: bone, sync });
      markFollower(collider, mesh, bone, capsule);
      return capsule;
    });
    if (own.length > 0) capsules.set(bone, own);
  }
  const colliders = [...capsules.values()].flat().map(({ collider }) => collider);
  const set = {
    get alive() {
      return colliders.some(({ alive }) => alive);
    },
    remove() {},
  };
  bindings.add({ handle: set, node: character, part: CAPSULES, sync: () => simulated.watch(refit) });
  simulated.announce();
  return [...colliders];
}
