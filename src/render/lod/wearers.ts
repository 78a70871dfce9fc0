/**
 * Rests a character's colliders while all that he wears is faded out, and nothing that is simulated is within his reach. They
 * then meet nothing, and follow his bones only when the game asks where they are.
 */
import type { EntityRecord } from '../../../components/entity.js';
import { multiplyRotations, rotated, type Quadruple } from '../../../components/math/quaternion.js';
import { minus, norm, plus, tripleAt, type Triple } from '../../../components/math/vector.js';
import { has, Has, hasMass } from '../../../components/tags.js';
import { extentOf } from '../../../systems/collide/bounds.js';
import { deferredPoses, type DeferredPose } from '../../../systems/prepare/kinematics/faded.js';
import { drawnPose } from '../../../systems/render-sync/draw.js';
import { VISITED_BODIES } from '../../../systems/runtime/queries.js';
import type { BodyState } from '../../../systems/runtime/records.js';
import type { State } from '../../../systems/runtime/state.js';
import { trackPose } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import type { Collider } from '../../types/collider.js';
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

interface Wearer {
  readonly bodies: Set<Lookup>;
  readonly limbs: Set<Limb>;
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

function reachOf({ tables }: State, slot: number, anchor: EntityRecord): number {
  const { position } = tables.Transform;
  return (
    STRETCHING * gapBetween(position, 3 * slot, position, 3 * anchor.slot) + extentOf(tables, slot) + MARGIN
  );
}

export class Wearers {
  private readonly renderer: Renderer;
  /** By the identity of the highest bone. */
  private readonly all: Map<object, Wearer> = new Map();
  private readonly surroundings: Surroundings = new Surroundings();
  private readonly holders: Set<EntityRecord> = new Set();
  private hasHolders: boolean = false;
  private frame: Frame | undefined;
  private changes: number = 0;

  constructor(renderer: Renderer) {
    this.renderer = renderer;
  }

  /** Says that a body's skin follows this bone. Returns the undo. */
  dress(body: Body, bone: Named | undefined): () => void {
    return this.join(bone, ({ bodies }) => bodies, new Lookup(body));
  }

  /** Lets a collider that follows this bone, or a node on one, rest. */
  equip(collider: Collider, part: Named | undefined, sync: NodeSync): NodeSync {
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
    return Object.assign(sync, { isIdle: false, release: this.join(part, ({ limbs }) => limbs, limb) });
  }

  /** Call it before the bindings pass a frame's motion in. A restore may have changed what rests. */
  begin(state: State, frame: Frame): void {
    this.frame = frame;
    if (this.changes === (this.changes = state.entities.changes)) return;
    for (const { limbs } of this.all.values())
      for (const limb of limbs) {
        const { entity } = limb.lookup;
        if ((limb.sync.isIdle = state.tables.Collider.resting[entity.slot] > 0))
          deferredPoses.set(entity, limb);
      }
  }

  /** Call it afterwards. */
  update(state: State): void {
    const { Body, Collider } = state.tables;
    this.hasHolders = false;
    this.surroundings.forget();
    for (const { bodies, limbs } of this.all.values()) {
      let first: BodyState | undefined;
      let isFaded = limbs.size > 0;
      for (const { entity } of bodies) {
        isFaded &&= has(entity, Has.Faded);
        if (entity.topology.skinAnchor) first ??= entity;
      }
      const anchor = first?.topology.skinAnchor;
      const reach =
        anchor && isFaded ? this.findReach(state, limbs, anchor, Body.restScale[3 * first!.slot]) : 0;
      for (const limb of limbs) {
        const { entity } = limb.lookup;
        limb.isCurrent = false;
        if (reach > 0) Collider.resting[entity.slot] ||= reach;
        if (limb.sync.isIdle === (limb.sync.isIdle = reach > 0)) continue;
        if (reach > 0) deferredPoses.set(entity, limb);
        else wake(state, limb, anchor);
      }
    }
  }

  /** How far the limbs may get from the anchor at a scale of 1, in m; or 0 if they may not rest. */
  private findReach(state: State, limbs: Set<Limb>, anchor: EntityRecord, scale: number): number {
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
    return this.surroundings.reach(state, this.frame!, POSE, scale * reach + travel) ? 0 : reach;
  }

  private join<Member>(
    part: Named | undefined,
    setOf: (wearer: Wearer) => Set<Member>,
    member: Member,
  ): () => void {
    const { renderer, all } = this;
    let top: Named | null | undefined = part;
    while (top && !renderer.isBone(top)) top = renderer.parentOf(top);
    if (!top) return () => {};
    for (let bone: Named | null = top; bone; bone = renderer.parentBone(bone)) top = bone;
    const key = renderer.identityOf(top);
    const wearer = all.get(key) ?? { bodies: new Set(), limbs: new Set() };
    all.set(key, wearer);
    setOf(wearer).add(member);
    return () => {
      if (setOf(wearer).delete(member) && wearer.bodies.size + wearer.limbs.size === 0) all.delete(key);
    };
  }
}
