/**
 * Rests a character's colliders while all that he wears is faded out, and nothing that is simulated is within his reach. They
 * then meet nothing, and follow his bones only when the game asks where they are.
 */
import type { EntityRecord } from '../../../components/entity.js';
import type { Mat4 } from '../../../components/math/matrix.js';
import { multiplyRotations, rotated, type Quadruple } from '../../../components/math/quaternion.js';
import { minus, norm, plus, tripleAt, type Triple } from '../../../components/math/vector.js';
import { has, Has, hasMass } from '../../../components/tags.js';
import { extentOf } from '../../../systems/collide/bounds.js';
import { deferredPoses, type DeferredPose } from '../../../systems/prepare/kinematics/faded.js';
import { drawnPose } from '../../../systems/render-sync/draw.js';
import { VISITED_BODIES } from '../../../systems/runtime/queries.js';
import type { State } from '../../../systems/runtime/state.js';
import { trackPose } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import type { Anchor, Collider } from '../../types/collider.js';
import type { NodeSync } from '../bindings.js';
import type { Named } from '../checks.js';
import type { Frame } from '../frame.js';
import { Lookup } from '../lookup.js';
import { quadrupleOf, tripleOf } from '../pose.js';
import type { Renderer } from '../renderer.js';
import { Surroundings } from './surroundings.js';

/** A limb may get this many times as far from a garment's root as any is when they start to rest, and this much farther, in m. */
const [STRETCHING, MARGIN] = [2, 0.5];

interface Limb extends DeferredPose {
  readonly collider: Collider;
  readonly lookup: Lookup<EntityRecord>;
  readonly sync: NodeSync;
  isDragged: boolean;
}

interface Garment {
  readonly lookup: Lookup;
  /** The one that follows the character. The game may have put the skin on another. */
  readonly anchor: Anchor;
  /** Where the character is, if that anchor may stay behind. */
  readonly placeOf?: (frame: Frame) => Mat4;
}

/** What follows a skeleton through one bearer: see `Renderer.boneAt`. */
interface Wearer {
  readonly bearer: Named | undefined;
  readonly garments: Set<Garment>;
  readonly limbs: Set<Limb>;
  /** The bearer's world matrix in this frame, if the skeleton has several. */
  world?: Mat4;
}

const POSE = new Float64Array(7);

/** Puts a collider where it would be if it had ridden on the anchor since the last tick, and sends it on to its bone. */
function wake(state: State, limb: Limb, anchor: EntityRecord | undefined): void {
  const [{ collider }, record] = [limb, limb.lookup.entity];
  deferredPoses.delete(record);
  state.tables.Collider.resting[record.slot] = 0;
  limb.pose();
  if (!anchor || hasMass(record)) return;
  const [position, rotation] = [tripleOf(collider.position), quadrupleOf(collider.rotation)];
  const { Transform } = state.tables;
  drawnPose(POSE, state, anchor);
  const last = [...Transform.rotation.subarray(4 * anchor.slot, 4 * anchor.slot + 4)] as Quadruple;
  const back = multiplyRotations(last, [-POSE[3], -POSE[4], -POSE[5], POSE[6]]);
  const arm = rotated(minus(position, tripleAt(POSE, 0)), back);
  collider.teleport(
    plus(tripleAt(Transform.position, 3 * anchor.slot), arm),
    multiplyRotations(back, rotation),
  );
  trackPose(collider, position, rotation);
}

/** Lists the colliders that pins or skins are on. */
function findHolders({ entities }: State, holders: Set<EntityRecord>): void {
  if (holders.size > 0) holders.clear();
  for (const { topology } of entities.query(VISITED_BODIES)) {
    const { skinAnchor, attachedPins } = topology;
    if (skinAnchor && has(skinAnchor, Has.Collider)) holders.add(skinAnchor);
    if (attachedPins.size > 0) for (const { anchor } of attachedPins.values()) holders.add(anchor);
  }
}

const gapBetween = (a: ArrayLike<number>, at: number, b: ArrayLike<number>, other: number): number =>
  norm(minus(tripleAt(a, at), tripleAt(b, other)));

/** How far apart the meshes of one character may be, in m. It is well within `MARGIN`. */
const SAME_PLACE = 0.01;

const isSamePlace = (a: Mat4, b: Mat4): boolean =>
  Math.abs(a[12] - b[12]) + Math.abs(a[13] - b[13]) + Math.abs(a[14] - b[14]) < SAME_PLACE;

function reachOf({ tables }: State, slot: number, anchor: EntityRecord): number {
  const { position } = tables.Transform;
  return (
    STRETCHING * gapBetween(position, 3 * slot, position, 3 * anchor.slot) + extentOf(tables, slot) + MARGIN
  );
}

export class Wearers {
  private readonly renderer: Renderer;
  /** By the identity of the highest bone. */
  private readonly all: Map<object, Set<Wearer>> = new Map();
  private readonly surroundings: Surroundings = new Surroundings();
  private readonly holders: Set<EntityRecord> = new Set();
  private hasHolders: boolean = false;
  private frame: Frame | undefined;
  private changes: number = 0;

  constructor(renderer: Renderer) {
    this.renderer = renderer;
  }

  /** Says that a body's skin follows this bone of a node, by this anchor. Returns the undo. */
  dress(
    body: Body,
    node: Named,
    bone: Named | undefined,
    anchor: Anchor,
    placeOf?: Garment['placeOf'],
  ): () => void {
    return this.join(node, bone, ({ garments }) => garments, { lookup: new Lookup(body), anchor, placeOf });
  }

  /** Lets a collider rest if the part of a node that it follows is a bone. A prop on a bone may be thrown, and so never rests. */
  equip(collider: Collider, node: Named, part: Named | undefined, sync: NodeSync): NodeSync {
    const hold = sync.hold?.bind(sync);
    const pose = (): void => sync.drive!(this.frame!, true);
    const limb: Limb = {
      collider,
      lookup: new Lookup(collider),
      sync,
      isDragged: false,
      isCurrent: false,
      pose,
    };
    if (hold)
      Object.assign(sync, { hold: (target?: Triple) => ((limb.isDragged = Boolean(target)), hold(target)) });
    const [release, leave] = [sync.release?.bind(sync), this.join(node, part, ({ limbs }) => limbs, limb)];
    return Object.assign(sync, { isIdle: false, release: () => (release?.(), leave()) });
  }

  /** Call it before the bindings pass a frame's motion in. A restore may have changed what rests. */
  begin(state: State, frame: Frame): void {
    this.frame = frame;
    if (this.changes === (this.changes = state.entities.changes)) return;
    for (const { limbs } of [...this.all.values()].flatMap((wearers) => [...wearers]))
      for (const limb of limbs) {
        const { entity } = limb.lookup;
        if ((limb.sync.isIdle = state.tables.Collider.resting[entity.slot] > 0))
          deferredPoses.set(entity, limb);
      }
  }

  /** Call it afterwards. */
  update(state: State): void {
    this.hasHolders = false;
    this.surroundings.forget();
    for (const wearers of this.all.values()) {
      if (wearers.size > 1)
        for (const wearer of wearers)
          wearer.world = this.renderer.worldMatrix(wearer.bearer!, undefined, this.frame);
      for (const wearer of wearers) if (wearer.limbs.size > 0) this.rest(state, wearer, wearers);
    }
  }

  /** Bearers that stand in one place are one character's meshes. Others are clones that share his skeleton. */
  private rest(state: State, wearer: Wearer, wearers: Set<Wearer>): void {
    let first: Garment | undefined;
    let isFaded = true;
    for (const other of wearers) {
      if (other !== wearer && !isSamePlace(other.world!, wearer.world!)) continue;
      for (const garment of other.garments) {
        const { entity } = garment.lookup;
        isFaded &&= has(entity, Has.Faded);
        if (entity.topology.skinAnchor?.handle === garment.anchor) first ??= garment;
      }
    }
    const reach = first && isFaded ? this.findReach(state, wearer.limbs, first) : 0;
    for (const limb of wearer.limbs) {
      const { entity } = limb.lookup;
      limb.isCurrent = false;
      if (reach > 0) state.tables.Collider.resting[entity.slot] ||= reach;
      if (limb.sync.isIdle === (limb.sync.isIdle = reach > 0)) continue;
      if (reach > 0) deferredPoses.set(entity, limb);
      else wake(state, limb, first?.lookup.entity.topology.skinAnchor);
    }
  }

  /** How far the limbs may get from the garment's anchor at a scale of 1, in m; or 0 if they may not rest. */
  private findReach(state: State, limbs: Set<Limb>, { lookup: { entity: body }, placeOf }: Garment): number {
    const [anchor, scale] = [body.topology.skinAnchor!, state.tables.Body.restScale[3 * body.slot]];
    const { holders } = this;
    const { Collider, Transform } = state.tables;
    const { byTarget } = state.joints;
    if (this.hasHolders !== (this.hasHolders = true)) findHolders(state, holders);
    let reach = 0;
    for (const { lookup, isDragged } of limbs) {
      const { entity } = lookup;
      const { slot } = entity;
      if (isDragged || hasMass(entity) || (holders.size > 0 && holders.has(entity))) return 0;
      if (byTarget.size > 0 && byTarget.get(entity.serial)?.size) return 0;
      reach = Math.max(reach, Collider.resting[slot] || reachOf(state, slot, anchor) / scale);
    }
    drawnPose(POSE, state, anchor);
    const travel = gapBetween(POSE, 0, Transform.position, 3 * anchor.slot);
    const lead = placeOf ? gapBetween(POSE, 0, placeOf(this.frame!), 12) : 0;
    return this.surroundings.reach(state, this.frame!, POSE, scale * reach + travel + lead) ? 0 : reach;
  }

  private join<Member>(
    node: Named,
    part: Named | undefined,
    setOf: (wearer: Wearer) => Set<Member>,
    member: Member,
  ): () => void {
    const { renderer, all } = this;
    const found = part && renderer.boneAt(node, part);
    if (!found) return () => {};
    let top = found.bone;
    for (let bone: Named | null = top; bone; bone = renderer.parentBone(bone)) top = bone;
    const [key, { bearer }] = [renderer.identityOf(top), found];
    const wearers = all.get(key) ?? new Set();
    const wearer = [...wearers].find((each) => each.bearer === bearer) ?? {
      bearer,
      garments: new Set(),
      limbs: new Set(),
    };
    all.set(key, wearers.add(wearer));
    setOf(wearer).add(member);
    return () => {
      if (!setOf(wearer).delete(member) || wearer.garments.size + wearer.limbs.size > 0) return;
      if (wearers.delete(wearer) && wearers.size === 0) all.delete(key);
    };
  }
}
