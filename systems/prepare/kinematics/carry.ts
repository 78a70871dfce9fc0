/** When bodies or anchors jump, takes along what hangs from them by joints. */
import type { EntityRecord } from '../../../components/entity.js';
import { multiplyRotations, rotated } from '../../../components/math/quaternion.js';
import type { Quadruple } from '../../../components/math/quaternion.js';
import { minus, plus, tripleAt } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { copyRow } from '../../../components/storage/tables.js';
import { has, Has, isDynamic } from '../../../components/tags.js';
import { moveRigidly } from '../../bodies/origin.js';
import { wake } from '../../bodies/stale.js';
import { ATTACHMENTS, ENABLED_BODIES } from '../../runtime/queries.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { targetOf } from '../../solve/joints/attachments.js';
import { refresh } from '../cook.js';

/** A rotation by `turn` about the world point `from`, which moves to `to`. */
export interface Motion {
  from: Triple;
  to: Triple;
  turn: Quadruple;
}

export const rotationAt = (values: Float64Array, slot: number): Quadruple =>
  [...values.subarray(4 * slot, 4 * slot + 4)] as Quadruple;
export const apply = ({ from, to, turn }: Motion, point: Triple): Triple =>
  plus(to, rotated(minus(point, from), turn));

/** Moves a body, an anchor or a collider at once, and keeps its speed. */
export function carry(state: State, entity: EntityRecord, motion: Motion): void {
  const { position, rotation } = state.tables.Transform;
  const { slot } = entity;
  entity.revision++;
  if (has(entity, Has.Body)) {
    moveRigidly(state, entity as BodyState, motion.from, motion.to, motion.turn);
    return wake(state, entity as BodyState);
  }
  position.set(apply(motion, tripleAt(position, 3 * slot)), 3 * slot);
  rotation.set(multiplyRotations(motion.turn, rotationAt(rotation, slot)), 4 * slot);
}

/** What each thing is joined to, by attachments and by pins on dynamic colliders. */
export function partnersOf(state: State): Map<EntityRecord, Set<EntityRecord>> {
  const partners = new Map<EntityRecord, Set<EntityRecord>>();
  const join = (a: EntityRecord, b: EntityRecord): void => {
    partners.set(a, (partners.get(a) ?? new Set<EntityRecord>()).add(b));
    partners.set(b, (partners.get(b) ?? new Set<EntityRecord>()).add(a));
  };
  for (const attachment of state.entities.query(ATTACHMENTS))
    join(targetOf(state, attachment, 0), targetOf(state, attachment, 1));
  for (const body of state.entities.query(ENABLED_BODIES))
    for (const { anchor } of body.topology.attachedPins.values()) if (isDynamic(anchor)) join(body, anchor);
  return partners;
}

/** Whether only joints hold it. */
function isLoose(state: State, entity: EntityRecord): boolean {
  if (!has(entity, Has.Body)) return isDynamic(entity);
  const { topology } = entity as BodyState;
  const { firstParticle, particleCount } = topology;
  const pinned = state.elements.Particle.pinned.subarray(firstParticle, firstParticle + particleCount);
  return !topology.skinAnchor && !pinned.includes(1);
}

/** Moves each group of loose things that is joined to nothing but what has `moved`. */
export function carryJoined(state: State, moved: ReadonlyMap<EntityRecord, Motion>): void {
  const { Anchor, Transform } = state.tables;
  const partners = partnersOf(state);
  const seen = new Set<EntityRecord>();
  for (const first of partners.keys()) {
    if (seen.has(first) || moved.has(first) || !isLoose(state, first)) continue;
    const group = new Set([first]);
    const motions: (Motion | undefined)[] = [];
    for (const member of group) {
      seen.add(member);
      for (const other of partners.get(member) ?? [])
        if (!moved.has(other) && isLoose(state, other)) group.add(other);
        else motions.push(moved.get(other));
    }
    const [motion] = motions;
    if (!motion || motions.includes(undefined)) continue;
    for (const member of group) {
      if (has(member, Has.Body)) refresh(state, member as BodyState);
      carry(state, member, motion);
      if (!isDynamic(member)) continue;
      const { slot } = member;
      copyRow(Anchor.previousPosition, Transform.position, slot, 3);
      copyRow(Anchor.previousRotation, Transform.rotation, slot, 4);
      for (const rates of [Anchor.velocity, Anchor.angularVelocity])
        rates.set(rotated(tripleAt(rates, 3 * slot), motion.turn), 3 * slot);
    }
  }
}
