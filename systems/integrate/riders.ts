/** Keeps pins on their anchors. */
import type { Rider } from '../../components/things.js';
import { refresh } from '../bodies/cook.js';
import { carry } from '../bodies/origin.js';
import { wake } from '../bodies/stale.js';
import { rotateInPlace, turnBetween } from '../pose.js';
import type { BodyState, State } from '../state.js';
import { snapToSkin } from './skin.js';

/** Where a pin belongs now, from the body's origin. The answer is `state.place`. */
function placeOf({ tables, place }: State, body: BodyState, particle: number): Float64Array {
  const { anchor, offset } = body.topology.riders.get(particle) as Rider;
  const { position, rotation } = tables.Transform;
  for (let k = 0; k < 3; k++) place[k] = offset[k];
  rotateInPlace(place, rotation, 4 * anchor.slot);
  for (let k = 0; k < 3; k++) place[k] += position[3 * anchor.slot + k] - position[3 * body.slot + k];
  return place;
}

/** Whether every pin rides an anchor, so that the anchors can take the whole body with them. */
export function ridesOnly(body: BodyState): boolean {
  return body.topology.riders.size > 0 && body.topology.riders.size >= body.record.particles.pinCount;
}

/** Gives each riding pin the velocity that brings it to its anchor by the end of the tick. */
export function steerPins(state: State, body: BodyState): void {
  const { riders, firstParticle } = body.topology;
  if (riders.size === 0) return;
  const { position, velocity } = state.elements.Particle;
  let moved = false;
  for (const particle of riders.keys()) {
    const place = placeOf(state, body, particle);
    for (let k = 0, at = 4 * (firstParticle + particle); k < 3; k++, at++) {
      velocity[at] = (Math.fround(place[k]) - position[at]) * state.settings.tickRate;
      moved ||= velocity[at] !== 0;
    }
  }
  if (moved) wake(state, body);
}

/** Puts the riding pins exactly on their anchors, free of the substeps' rounding. */
export function landPins(state: State): void {
  const { position } = state.elements.Particle;
  for (const body of state.awake) {
    const { riders, firstParticle } = body.topology;
    if (riders.size === 0) continue;
    for (const particle of riders.keys())
      position.set(placeOf(state, body, particle), 4 * (firstParticle + particle));
  }
}

/** Puts pins on their anchors with no sweep and no speed. */
function jumpPins(state: State, body: BodyState, jumps: (rider: Rider) => boolean): void {
  for (const [particle, rider] of body.topology.riders) {
    if (!jumps(rider)) continue;
    const place = placeOf(state, body, particle);
    state.elements.Particle.position.set(place, 4 * (body.topology.firstParticle + particle));
    state.heap.f32.set(place, (body.record.particles.start >>> 2) + 4 * particle);
  }
  body.revision++;
  wake(state, body);
}

/** Brings a body up to anchors that moved on while it was disabled. */
export function catchUp(state: State, body: BodyState): void {
  refresh(state, body);
  if (body.topology.skinAnchor) {
    followTeleports(state);
    snapToSkin(state, body, true);
  } else if (ridesOnly(body)) {
    const [particle] = body.topology.riders.keys();
    const place = placeOf(state, body, particle);
    const at = 4 * (body.topology.firstParticle + particle);
    carry(state, body, state.elements.Particle.position.slice(at, at + 3), place, [0, 0, 0, 1]);
  }
  jumpPins(state, body, () => true);
}

/** Moves the pins of anchors that have teleported, and carries each body whose skin, or else every anchor, has. */
export function followTeleports(state: State): void {
  const { Anchor, Body, Transform } = state.tables;
  if (!state.anchors.some(({ slot }) => Anchor.teleported[slot] === 1)) return;
  const jumped = (rider: Rider): boolean => Anchor.teleported[rider.anchor.slot] === 1;
  for (const body of state.bodies) {
    const { skinAnchor } = body.topology;
    const riders = [...body.topology.riders.values()];
    const skinJumped = skinAnchor !== undefined && Anchor.teleported[skinAnchor.slot] === 1;
    if (!Body.enabled[body.slot] || !(skinJumped || riders.some(jumped))) continue;
    refresh(state, body);
    if (skinAnchor ? skinJumped : ridesOnly(body) && riders.every(jumped)) {
      const { slot } = skinAnchor ?? riders[0].anchor;
      const turn = [0, 0, 0, 1];
      turnBetween(turn, Anchor.departureRotation, Transform.rotation, 4 * slot);
      carry(
        state,
        body,
        Anchor.departurePosition.slice(3 * slot, 3 * slot + 3),
        Transform.position.slice(3 * slot, 3 * slot + 3),
        turn,
      );
    }
    if (skinJumped) snapToSkin(state, body, false);
    jumpPins(state, body, (rider) => skinJumped || jumped(rider));
  }
  for (const { slot } of state.anchors) Anchor.teleported[slot] = 0;
}
