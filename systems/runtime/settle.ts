/**
 * Brings bodies to rest by running damped ticks in which the clock, the wind's eddies and every anchor stand still.
 * Of the colliders with a mass, only those that hang from the bodies move.
 */
import type { EntityRecord } from '../../components/entity.js';
import { AXES, normAt } from '../../components/math/vector.js';
import { copyRow } from '../../components/storage/tables.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import { vectorsOf } from '../bodies/columns.js';
import { saveStartPositions } from '../bodies/origin.js';
import { wake } from '../bodies/stale.js';
import { extentOf } from '../collide/bounds.js';
import { followTeleports } from '../prepare/kinematics/attached-pins.js';
import { groupsOf, linksOf } from '../prepare/kinematics/groups.js';
import { isStandIn } from '../prepare/kinematics/waiting.js';
import { ticksIn } from './frame-time.js';
import { ACTIVE_ANCHORS, BODIES } from './queries.js';
import type { BodyState, ColliderState } from './records.js';
import type { State } from './state.js';
import { settlingTick } from './tick.js';

/** The bounds of the damping, in 1/s. More would make a long fall slow. */
const MIN_DAMPING = 1.5;
const MAX_DAMPING = 6;

/** The fraction of its velocity that a pendulum of this size, in m, keeps in a tick if it is almost critically damped. */
function keptFraction({ settings }: State, size: number): number {
  const damping = Math.min(MIN_DAMPING + Math.sqrt(normAt(settings.gravity, 0) / size), MAX_DAMPING);
  return 1 / (1 + damping / settings.tickRate);
}

/** In m, and at least that of the smallest mesh. */
function sizeOf({ record: { bounds } }: BodyState): number {
  return Math.max(1e-3, ...AXES.map((k) => bounds.upper(k) - bounds.lower(k)));
}

/** Damps a body's slowest swing. A still body is left to prove it. */
function damp(state: State, body: BodyState): void {
  if (state.tables.Body.stillTime[body.slot] > 0) return;
  const kept = keptFraction(state, sizeOf(body));
  const velocities = vectorsOf(state, body, 'velocity');
  for (let at = 0; at < velocities.length; at++) velocities[at] *= kept;
}

/** A weight swings as slowly as the largest body of its island does. */
function dampWeight(state: State, { slot, island }: ColliderState): void {
  const { velocity, angularVelocity } = state.tables.Anchor;
  const kept = keptFraction(
    state,
    Math.max(extentOf(state.tables, slot), ...(island?.bodies.map(sizeOf) ?? [])),
  );
  for (let at = 3 * slot; at < 3 * slot + 3; at++) {
    velocity[at] *= kept;
    angularVelocity[at] *= kept;
  }
}

/** The colliders that joints lead to from these bodies, but for those that the game moves. */
function weightsOf(state: State, bodies: ReadonlySet<BodyState>): Set<ColliderState> {
  const isWeight = (entity: EntityRecord): entity is ColliderState =>
    isDynamic(entity) && !isStandIn(state, entity) && !state.tables.Anchor.moving[entity.slot];
  const joined = groupsOf(linksOf(state), (entity) => has(entity, Has.Enabled) || isWeight(entity))
    .map(({ members }) => [...members])
    .filter((members) => members.some((member) => bodies.has(member as BodyState)));
  return new Set(joined.flat().filter(isWeight));
}

/** Makes all other anchors and colliders static where they are. Returns the function that lets them go on as they were. */
function holdAnchors({ entities, tables }: State, weights: ReadonlySet<ColliderState>): () => void {
  const { Anchor, Collider, Transform } = tables;
  const poses = [Anchor.previousPosition, Anchor.previousRotation, Anchor.velocity, Anchor.angularVelocity];
  const columns = [...poses, Collider.impulse, Collider.angularImpulse];
  const saved = columns.map((column) => column.slice());
  const anchors = entities.query(ACTIVE_ANCHORS).filter((anchor) => !weights.has(anchor as ColliderState));
  const dynamics = anchors.filter(isDynamic);
  for (const collider of dynamics) entities.setTag(collider, Has.Dynamic, false);
  for (const weight of weights) weight.steered = false;
  const stand = ({ slot }: EntityRecord): void => {
    copyRow(Anchor.previousPosition, Transform.position, slot, 3);
    copyRow(Anchor.previousRotation, Transform.rotation, slot, 4);
  };
  for (const anchor of anchors) {
    stand(anchor);
    for (const rates of [Anchor.velocity, Anchor.angularVelocity])
      rates.fill(0, 3 * anchor.slot, 3 * anchor.slot + 3);
  }
  return () => {
    for (const weight of weights) {
      stand(weight);
      poses.forEach((column, i) =>
        copyRow(saved[i], column, weight.slot, column === Anchor.previousRotation ? 4 : 3),
      );
    }
    columns.forEach((column, i) => column.set(saved[i]));
    for (const collider of dynamics) entities.setTag(collider, Has.Dynamic, true);
  };
}

/** Runs up to `seconds` of ticks on these bodies, and on any that they meet. Returns whether all came to rest. */
export function settle(state: State, bodies: readonly BodyState[], seconds: number): boolean {
  const { settings, scheduling, status, tables } = state;
  const { asleep, frameMotion } = tables.Body;
  const settling = new Set(bodies.filter((body) => has(body, Has.Enabled)));
  const drift = tables.WindZone.drift.slice();
  // A teleport takes weights along only while they are dynamic.
  followTeleports(state);
  const weights = weightsOf(state, settling);
  const release = holdAnchors(state, weights);
  for (const { record } of state.entities.query(BODIES)) record.frame.share = 0;
  // Being ready to sleep is what rest means.
  state.settings = { ...settings, sleeping: true };
  scheduling.settling = settling;
  status.ticking = true;
  const ticks = ticksIn(settings, seconds);
  try {
    for (let tick = 0; tick < ticks; tick++) {
      settlingTick(state);
      tables.WindZone.drift.set(drift);
      if (state.islands.awake.length === 0) break;
      for (const body of state.islands.awakeBodies) damp(state, body);
      for (const weight of weights) dampWeight(state, weight);
    }
  } finally {
    status.ticking = false;
    scheduling.settling = undefined;
    state.settings = settings;
    release();
  }
  const rested = [...settling].every(({ slot }) => asleep[slot] === 1);
  for (const body of ticks > 0 ? settling : []) {
    frameMotion.fill(0, 6 * body.slot, 6 * body.slot + 6);
    saveStartPositions(state, body);
    body.drawing.dirty = true;
    // A dynamic collider would sleep with the body, wherever it was held.
    const isNearHeld = body.nearColliders.some((collider) => isDynamic(collider) && !weights.has(collider));
    if (!settings.sleeping || isNearHeld) wake(state, body);
  }
  return rested;
}
