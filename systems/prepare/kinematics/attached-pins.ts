/** Keeps pins on their anchors. */
import type { EntityRecord } from '../../../components/entity.js';
import { rotateInPlace, turnBetween } from '../../../components/math/quaternion.js';
import type { Quadruple } from '../../../components/math/quaternion.js';
import { tripleAt } from '../../../components/math/vector.js';
import { hasMass } from '../../../components/tags.js';
import type { AttachedPin } from '../../../components/topology.js';
import { moveRigidly } from '../../bodies/origin.js';
import { wake } from '../../bodies/stale.js';
import { ACTIVE_ANCHORS, PRESENT_BODIES } from '../../runtime/queries.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { refresh } from '../cook.js';
import { carryJoined, reshapeWithJoined } from './carry.js';
import type { Motion } from './carry.js';
import { snapToSkin } from './skin.js';

/** Where an attached pin belongs, from the body's origin. The result is `scratch.vector`. */
export function pinTarget({ tables, scratch }: State, body: BodyState, particle: number): Float64Array {
  const place = scratch.vector;
  const { anchor, offset } = body.topology.attachedPins.get(particle) as AttachedPin;
  const { position, rotation } = tables.Transform;
  for (let k = 0; k < 3; k++) place[k] = offset[k];
  rotateInPlace(place, rotation, 4 * anchor.slot);
  for (let k = 0; k < 3; k++) place[k] += position[3 * anchor.slot + k] - position[3 * body.slot + k];
  return place;
}

/** Whether every pin is attached to an anchor, so that the whole body can move with the anchors. */
export function allPinsAttached({ elements }: State, { topology, record }: BodyState): boolean {
  let flagged = 0;
  for (const particle of topology.attachedPins.keys())
    flagged += elements.Particle.pinned[topology.firstParticle + particle];
  return topology.attachedPins.size > 0 && flagged >= record.particles.pinCount;
}

/** Gives each attached pin the velocity that brings it to its anchor by the end of the tick. */
export function setPinVelocities(state: State, body: BodyState): void {
  const { attachedPins, firstParticle } = body.topology;
  if (attachedPins.size === 0) return;
  const { position, velocity, pinned } = state.elements.Particle;
  let moved = false;
  for (const particle of attachedPins.keys()) {
    if (!pinned[firstParticle + particle]) continue;
    const place = pinTarget(state, body, particle);
    for (let k = 0, at = 4 * (firstParticle + particle); k < 3; k++, at++) {
      velocity[at] = (Math.fround(place[k]) - position[at]) * state.settings.tickRate;
      moved ||= velocity[at] !== 0;
    }
  }
  if (moved) wake(state, body);
}

/** Puts pins on their anchors with no sweep and no speed. A pin on a collider with a mass is a joint, and closes by itself. */
export function teleportPins(state: State, body: BodyState, jumps: (pin: AttachedPin) => boolean): void {
  for (const [particle, pin] of body.topology.attachedPins) {
    if (hasMass(pin.anchor) || !jumps(pin)) continue;
    const place = pinTarget(state, body, particle);
    state.elements.Particle.position.set(place, 4 * (body.topology.firstParticle + particle));
    state.heap.f32.set(place, (body.record.particles.start >>> 2) + 4 * particle);
  }
  body.revision++;
  wake(state, body);
}

/**
 * Teleports pins with their anchors. The whole body goes too if its skin's anchor, or else every anchor that holds it,
 * has teleported; and so does what hangs from them.
 */
export function followTeleports(state: State): void {
  const { Anchor, Transform } = state.tables;
  const anchors = state.entities.query(ACTIVE_ANCHORS);
  if (!anchors.some(({ slot }) => Anchor.teleported[slot] === 1)) return;
  const moved = new Map<EntityRecord, Motion>();
  for (const anchor of anchors) {
    const { slot } = anchor;
    if (!Anchor.teleported[slot]) continue;
    Anchor.teleported[slot] = 0;
    const turn: Quadruple = [0, 0, 0, 1];
    turnBetween(turn, Anchor.departureRotation, Transform.rotation, 4 * slot);
    moved.set(anchor, {
      from: tripleAt(Anchor.departurePosition, 3 * slot),
      to: tripleAt(Transform.position, 3 * slot),
      turn,
    });
  }
  const jumped = (pin: AttachedPin): boolean => moved.has(pin.anchor);
  const skinned: BodyState[] = [];
  for (const body of state.entities.query(PRESENT_BODIES)) {
    const { skinAnchor } = body.topology;
    const pins = [...body.topology.attachedPins.values()].filter(({ anchor }) => !hasMass(anchor));
    const skinJumped = skinAnchor !== undefined && moved.has(skinAnchor);
    const leader = skinJumped ? skinAnchor : pins.find(jumped)?.anchor;
    if (!leader) continue;
    refresh(state, body);
    if (skinAnchor ? skinJumped : allPinsAttached(state, body) && pins.every(jumped)) {
      const motion = moved.get(leader) as Motion;
      moveRigidly(state, body, motion.from, motion.to, motion.turn);
      moved.set(body, motion);
    }
    if (skinJumped) skinned.push(body);
    else teleportPins(state, body, jumped);
  }
  carryJoined(state, moved);
  if (skinned.length === 0) return;
  reshapeWithJoined(state, skinned, () => {
    for (const body of skinned) {
      snapToSkin(state, body, false);
      teleportPins(state, body, () => true);
    }
  });
}
