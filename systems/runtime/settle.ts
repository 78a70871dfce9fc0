/** Brings bodies to rest by running damped ticks in which the clock, the wind's eddies and every anchor stand still. */
import { normAt } from '../../components/math/vector.js';
import { copyRow } from '../../components/storage/tables.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import { saveStartPositions } from '../bodies/origin.js';
import { wake } from '../bodies/stale.js';
import { ticksIn } from './frame-time.js';
import { ACTIVE_ANCHORS, BODIES } from './queries.js';
import type { BodyState } from './records.js';
import type { State } from './state.js';
import { settlingTick } from './tick.js';

/** The bounds of the damping, in 1/s. More would make a long fall slow. */
const MIN_DAMPING = 1.5;
const MAX_DAMPING = 6;

/** Damps a body's slowest swing, that of a pendulum of its size, almost critically. A still body is left to prove it. */
function damp({ settings, tables, elements }: State, { record, topology, slot }: BodyState): void {
  if (tables.Body.stillTime[slot] > 0) return;
  let size = 1e-3;
  for (let k = 0; k < 3; k++) size = Math.max(size, record.bounds.upper(k) - record.bounds.lower(k));
  const damping = Math.min(MIN_DAMPING + Math.sqrt(normAt(settings.gravity, 0) / size), MAX_DAMPING);
  const kept = 1 / (1 + damping / settings.tickRate);
  const { velocity } = elements.Particle;
  const first = 4 * topology.firstParticle;
  for (let at = first; at < first + 4 * topology.particleCount; at++) velocity[at] *= kept;
}

/** Makes the anchors and colliders static where they are. Returns the function that lets them go on as they were. */
function holdAnchors({ entities, tables: { Anchor, Collider, Transform } }: State): () => void {
  const columns = [
    Anchor.previousPosition,
    Anchor.previousRotation,
    Anchor.velocity,
    Anchor.angularVelocity,
    Collider.impulse,
    Collider.angularImpulse,
  ];
  const saved = columns.map((column) => column.slice());
  const anchors = entities.query(ACTIVE_ANCHORS);
  const dynamics = anchors.filter(isDynamic);
  for (const collider of dynamics) entities.setTag(collider, Has.Dynamic, false);
  for (const { slot } of anchors) {
    copyRow(Anchor.previousPosition, Transform.position, slot, 3);
    copyRow(Anchor.previousRotation, Transform.rotation, slot, 4);
    Anchor.velocity.fill(0, 3 * slot, 3 * slot + 3);
    Anchor.angularVelocity.fill(0, 3 * slot, 3 * slot + 3);
  }
  return () => {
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
  const release = holdAnchors(state);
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
    if (!settings.sleeping || body.nearColliders.some(isDynamic)) wake(state, body);
  }
  return rested;
}
