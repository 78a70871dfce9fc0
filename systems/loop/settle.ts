/**
 * Brings bodies to rest by running damped ticks in which the clock, the wind's eddies and every anchor stand still.
 * Of the colliders with a mass, only those that hang by joints move.
 */
import type { EntityRecord } from '../../components/entity.js';
import { AXES, minus, norm, normAt } from '../../components/math/vector.js';
import { copyRow } from '../../components/storage/tables.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import { STILL_RANGE, TIME_TO_SLEEP } from '../../kernels/tolerances/finalize.js';
import { MAX_SETTLE_DAMPING, MIN_SETTLE_DAMPING } from '../../kernels/tolerances/prepare.js';
import { vectorsOf } from '../bodies/columns.js';
import { saveStartPositions } from '../bodies/origin.js';
import { wake } from '../bodies/stale.js';
import { extentOf, topSpeed } from '../collide/bounds.js';
import { refresh } from '../prepare/cook.js';
import { followTeleports } from '../prepare/kinematics/attached-pins.js';
import { groupsOf, linksOf } from '../prepare/kinematics/groups.js';
import { isPaused, isStandIn } from '../prepare/kinematics/waiting.js';
import { positionOf } from '../solve/joints/attachments.js';
import { ticksIn } from './frame-time.js';
import { ACTIVE_ANCHORS, BODIES } from '../runtime/queries.js';
import type { BodyState, ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { settlingTick } from './tick.js';

/** The fraction of its velocity that a pendulum of this size, in m, keeps in a tick if it is almost critically damped. */
function keptFraction({ settings }: State, size: number): number {
  const damping = Math.min(
    MIN_SETTLE_DAMPING + Math.sqrt(normAt(settings.gravity, 0) / size),
    MAX_SETTLE_DAMPING,
  );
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

/** Damps a hanging collider. `size` is the length of its pendulum, in m. Returns whether the collider is still. */
function dampWeight(state: State, { slot }: ColliderState, size: number): boolean {
  const { velocity, angularVelocity } = state.tables.Anchor;
  const kept = keptFraction(state, size);
  for (let at = 3 * slot; at < 3 * slot + 3; at++) {
    velocity[at] *= kept;
    angularVelocity[at] *= kept;
  }
  return topSpeed(state.tables, slot) * TIME_TO_SLEEP < STILL_RANGE;
}

/**
 * The colliders with a mass that settle, each with the size of its pendulum. They are those that joints lead to from these
 * bodies, and with `all` those that hang from anchors alone. None is one that the game moves.
 */
function weightsOf(state: State, bodies: ReadonlySet<BodyState>, all: boolean): Map<ColliderState, number> {
  const isWeight = (entity: EntityRecord): entity is ColliderState =>
    isDynamic(entity) && !isStandIn(state, entity) && !state.tables.Anchor.moving[entity.slot];
  const weights = new Map<ColliderState, number>();
  for (const { members, links } of groupsOf(
    linksOf(state),
    (entity) => has(entity, Has.Enabled) || isWeight(entity),
  )) {
    const joined = [...members].filter((member): member is BodyState => bodies.has(member as BodyState));
    if (joined.length === 0 && !(all && links.some(({ other }) => !isPaused(other.entity)))) continue;
    for (const body of joined) {
      refresh(state, body);
      state.kernels.measure(body.record.address);
    }
    const spans = links.map(({ own, other }) =>
      norm(minus(positionOf(state, own), positionOf(state, other))),
    );
    const size = [...spans, ...joined.map(sizeOf)].reduce((a, b) => Math.max(a, b));
    for (const weight of [...members].filter(isWeight))
      weights.set(weight, size + extentOf(state.tables, weight.slot));
  }
  return weights;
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
  const weights = weightsOf(state, settling, bodies.length === state.entities.query(BODIES).length);
  const release = holdAnchors(state, new Set(weights.keys()));
  for (const { record } of state.entities.query(BODIES)) record.frame.fraction = 0;
  // Being ready to sleep is what rest means.
  state.settings = { ...settings, sleeping: true };
  scheduling.settling = settling;
  status.ticking = true;
  const ticks = ticksIn(settings, seconds);
  /** For how long the weights that no body's sleep speaks for have been still, in s. */
  let stillTime = Infinity;
  try {
    for (let tick = 0; tick < ticks; tick++) {
      settlingTick(state);
      tables.WindZone.drift.set(drift);
      if (tick === 0 && state.islands.awake.some((island) => island.bodies.length === 0)) stillTime = 0;
      stillTime += 1 / settings.tickRate;
      for (const [weight, size] of weights)
        if (weight.island && !dampWeight(state, weight, size) && weight.island.bodies.length === 0)
          stillTime = 0;
      if (state.islands.awakeBodies.length === 0 && stillTime >= TIME_TO_SLEEP) break;
      for (const body of state.islands.awakeBodies) damp(state, body);
    }
  } finally {
    status.ticking = false;
    scheduling.settling = undefined;
    state.settings = settings;
    release();
  }
  const rested = stillTime >= TIME_TO_SLEEP && [...settling].every(({ slot }) => asleep[slot] === 1);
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
