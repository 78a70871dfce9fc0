/** The broad phase's boxes: where each body and collider may get to in this tick, by its own motion or by a hit. */
import { restitutionOf } from '../../components/collider.js';
import { Shape } from '../../components/enums.js';
import { rotate } from '../../components/math/quaternion.js';
import { normAt } from '../../components/math/vector.js';
import { isDynamic } from '../../components/tags.js';
import { BROAD_PHASE_SPEED_FACTOR, BROAD_PHASE_SPEED_MARGIN } from '../../kernels/tolerances/prepare.js';
import { extentOf, spinSpeed, topSpeed } from '../collide/bounds.js';
import { VISITED_BODIES, DYNAMIC_COLLIDERS } from '../runtime/queries.js';
import type { BodyState, ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { hasMoved } from './kinematics/anchors.js';

/** `speed` is that of its fastest particle, or of what may hit it, in m/s. */
export function boxBody({ settings, tables }: State, { record, box, slot }: BodyState, speed: number): void {
  const tick = 1 / settings.tickRate;
  const gravity = normAt(settings.gravity, 0) * Math.abs(tables.Body.gravityScale[slot]);
  const reach =
    record.params.thickness +
    (BROAD_PHASE_SPEED_FACTOR * speed + BROAD_PHASE_SPEED_MARGIN + gravity * tick) * tick;
  for (let k = 0; k < 3; k++) {
    const origin = tables.Transform.position[3 * slot + k];
    box[k] = origin + record.bounds.lower(k) - reach;
    box[3 + k] = origin + record.bounds.upper(k) + reach;
  }
}

/** How fast contact may take a dynamic collider off its predicted path, in m/s. */
function deflectionOf({ tables }: State, { slot, hitSpeed }: ColliderState): number {
  return Math.max(normAt(tables.Anchor.velocity, 3 * slot), hitSpeed) + BROAD_PHASE_SPEED_MARGIN;
}

/** The box around a collider's pose at both ends of the tick, and around the arc that it turns through between them. */
export function boxCollider(state: State, collider: ColliderState, turned: number[]): void {
  const { tables, settings } = state;
  const { box, slot } = collider;
  const { Anchor, Collider, Transform } = tables;
  if (Collider.shape[slot] === Shape.plane) {
    box.fill(-Infinity, 0, 3).fill(Infinity, 3);
    return;
  }
  const { lower, upper } = Collider;
  const at = 3 * slot;
  for (let k = 0; k < 3; k++) {
    box[k] = Math.min(Anchor.previousPosition[at + k], Transform.position[at + k]);
    box[3 + k] = Math.max(Anchor.previousPosition[at + k], Transform.position[at + k]);
  }
  for (let axis = 0; axis < 3; axis++) {
    rotate(turned, Transform.rotation, 4 * slot, +(axis === 0), +(axis === 1), +(axis === 2));
    for (let k = 0; k < 3; k++) {
      box[k] += Math.min(turned[k] * lower[at + axis], turned[k] * upper[at + axis]);
      box[3 + k] += Math.max(turned[k] * lower[at + axis], turned[k] * upper[at + axis]);
    }
  }
  const arc = (normAt(Anchor.angularVelocity, at) / settings.tickRate) * extentOf(tables, slot);
  const deflection = isDynamic(collider) ? deflectionOf(state, collider) / settings.tickRate : 0;
  for (let k = 0; k < 3; k++) {
    box[k] -= arc + deflection;
    box[3 + k] += arc + deflection;
  }
}

/** How fast the surfaces of two colliders may close, in m/s. */
function closingSpeed({ tables }: State, a: ColliderState, b: ColliderState): number {
  const { velocity } = tables.Anchor;
  let squared = 0;
  for (let k = 0; k < 3; k++) {
    const difference = velocity[3 * a.slot + k] - velocity[3 * b.slot + k];
    squared += difference * difference;
  }
  return Math.sqrt(squared) + spinSpeed(tables, a.slot) + spinSpeed(tables, b.slot);
}

/** Widens the boxes of dynamic colliders that a hit may send farther than their own speed would, and so through a wall. */
export function widenForHits(state: State, scratch: number[]): boolean {
  const { Collider } = state.tables;
  let widened = false;
  for (const collider of state.entities.query(DYNAMIC_COLLIDERS)) {
    let speed = 0;
    for (const other of collider.nearColliders) {
      if (!isDynamic(other) && !hasMoved(state, other)) continue;
      const restitution = Math.max(
        restitutionOf(Collider, collider.slot),
        restitutionOf(Collider, other.slot),
      );
      speed = Math.max(
        speed,
        (1 + restitution) * closingSpeed(state, collider, other),
        isDynamic(other) ? other.hitSpeed : 0,
      );
    }
    if (speed <= deflectionOf(state, collider)) continue;
    collider.hitSpeed = speed;
    boxCollider(state, collider, scratch);
    widened = true;
  }
  return widened;
}

/**
 * Widens the boxes of dynamic colliders near a body: a thick one, so that two which squeeze it are near one another, or a
 * fast one, which carries them along as in an inelastic collision.
 */
export function widenForBodies(state: State, scratch: number[]): boolean {
  const { Collider, Material } = state.tables;
  let widened = false;
  for (const { nearColliders, slot, record } of state.entities.query(VISITED_BODIES)) {
    const squeeze = nearColliders.length > 1 ? Material.thickness[slot] * state.settings.tickRate : 0;
    for (const collider of nearColliders) {
      if (!isDynamic(collider)) continue;
      const mass = record.particles.totalMass;
      const speed = Math.max(squeeze, (record.bounds.speed * mass) / (mass + Collider.mass[collider.slot]));
      if (speed < BROAD_PHASE_SPEED_MARGIN || collider.hitSpeed >= speed) continue;
      collider.hitSpeed = speed;
      boxCollider(state, collider, scratch);
      widened = true;
    }
  }
  return widened;
}

/** Widens the boxes of bodies near a fast collider or body, which can push them farther than their own speed would take them. */
export function widenForFastNeighbours(state: State): boolean {
  let widened = false;
  for (const body of state.entities.query(VISITED_BODIES)) {
    let speed = 0;
    for (const { slot, hitSpeed } of body.nearColliders)
      speed = Math.max(speed, topSpeed(state.tables, slot), hitSpeed);
    for (const { record } of body.nearBodies) speed = Math.max(speed, record.bounds.speed);
    if (speed <= body.record.bounds.speed + BROAD_PHASE_SPEED_MARGIN) continue;
    boxBody(state, body, speed);
    widened = true;
  }
  return widened;
}
