/**
 * Applies the `inertia` setting, which hides some of a frame's motion from the body. The frame is the skin's anchor, or
 * else the first pin's.
 */
import type { EntityRecord } from '../../components/entity.js';
import { has, Has, hasMass } from '../../components/tags.js';
import { refresh } from '../prepare/cook.js';
import { VISITED_BODIES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Writes the velocities of the anchor whose rows start at `at`, minus `last` times those of the last tick. */
function writeMotion(
  { tables, scratch: { pose } }: State,
  { record, slot }: BodyState,
  at: number,
  last: number,
): void {
  const { velocity, angularVelocity } = tables.Anchor;
  for (let k = 0; k < 6; k++)
    pose[k] =
      (k < 3 ? velocity : angularVelocity)[at + (k % 3)] - last * tables.Body.frameMotion[6 * slot + k];
  record.frame.setVelocity(pose[0], pose[1], pose[2]);
  record.frame.setAngularVelocity(pose[3], pose[4], pose[5]);
}

/** A collider with a mass that pins hold may hang from the body, so it is no frame. */
export function frameAnchorOf({
  topology: { skinAnchor, attachedPins },
}: BodyState): EntityRecord | undefined {
  if (skinAnchor || attachedPins.size === 0) return skinAnchor;
  for (const { anchor } of attachedPins.values()) if (!hasMass(anchor)) return anchor;
  return undefined;
}

/** Adds `frame.share` of the change in the anchor's velocity since the last tick. It turns about its place in `centers`. */
function addFrameChange(state: State, body: BodyState, anchor: EntityRecord, centers: Float64Array): void {
  const { Anchor, Body, Transform } = state.tables;
  const { record, slot } = body;
  const at = 3 * anchor.slot;
  if (record.frame.fraction > 0) {
    refresh(state, body);
    const center = state.scratch.vector;
    for (let k = 0; k < 3; k++) center[k] = centers[at + k] - Transform.position[3 * slot + k];
    record.frame.setCenter(center[0], center[1], center[2]);
    writeMotion(state, body, at, 1);
    state.kernels.addFrameVelocity(record.address);
    writeMotion(state, body, at, 0);
  }
  for (let k = 0; k < 3; k++) {
    Body.frameMotion[6 * slot + k] = Anchor.velocity[at + k];
    Body.frameMotion[6 * slot + 3 + k] = Anchor.angularVelocity[at + k];
  }
}

/** Puts a body that has a frame at rest in it. */
export function moveWithFrame(state: State, body: BodyState): void {
  const { record, slot } = body;
  state.heap.u8.fill(0, record.particles.velocity, record.particles.velocity + 16 * record.particles.count);
  state.tables.Body.frameMotion.fill(0, 6 * slot, 6 * slot + 6);
  record.frame.fraction = 1;
  addFrameChange(state, body, frameAnchorOf(body) as EntityRecord, state.tables.Transform.position);
}

/** Adds to each body (1 − inertia scale) of the change in its frame's velocity since the last tick. */
export function applyInertiaScale(state: State): void {
  const { Anchor, Body } = state.tables;
  for (const body of state.entities.query(VISITED_BODIES)) {
    const { record, slot } = body;
    const anchor = frameAnchorOf(body);
    if (!anchor) {
      record.frame.fraction = 0;
      for (let k = 0; k < 6; k++) Body.frameMotion[6 * slot + k] = 0;
      continue;
    }
    // A body can push a dynamic collider. Adding that motion back to the body would be positive feedback.
    record.frame.fraction = hasMass(anchor) ? 0 : 1 - Body.inertia[slot];
    if (has(body, Has.Enabled)) addFrameChange(state, body, anchor, Anchor.previousPosition);
  }
}
