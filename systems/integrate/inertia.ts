/** Spares bodies some of the motion of what carries them: their skin's anchor, or else their first pin's. */
import { refresh } from '../bodies/cook.js';
import type { BodyState, State } from '../state.js';
import { isFree } from './anchors.js';

/** Tells the kernels the motion of the anchor whose rows start at `at`, less `last` times that of the last tick. */
function writeMotion({ tables, pose }: State, { record, slot }: BodyState, at: number, last: number): void {
  const { velocity, angularVelocity } = tables.Anchor;
  for (let k = 0; k < 6; k++)
    pose[k] =
      (k < 3 ? velocity : angularVelocity)[at + (k % 3)] - last * tables.Body.frameMotion[6 * slot + k];
  record.frame.setVelocity(pose[0], pose[1], pose[2]);
  record.frame.setAngularVelocity(pose[3], pose[4], pose[5]);
}

/** Gives each body its share of the change in its anchor's motion since the last tick. */
export function spareMotion(state: State): void {
  const { Anchor, Body, Transform } = state.tables;
  const motion = Body.frameMotion;
  for (const body of state.bodies) {
    const { record, topology, slot } = body;
    const { skinAnchor, riders } = topology;
    const anchor = skinAnchor ?? (riders.size > 0 ? riders.values().next().value?.anchor : undefined);
    // A body can push a free collider. Were it spared the motion that it caused, it would go on pushing harder.
    record.frame.share = anchor && !isFree(state, anchor) ? 1 - Body.inertia[slot] : 0;
    for (let k = 0; k < 6 && !anchor; k++) motion[6 * slot + k] = 0;
    if (!anchor || !Body.enabled[slot]) continue;
    const at = 3 * anchor.slot;
    if (record.frame.share > 0) {
      refresh(state, body);
      const center = state.place;
      for (let k = 0; k < 3; k++)
        center[k] = Anchor.previousPosition[at + k] - Transform.position[3 * slot + k];
      record.frame.setCenter(center[0], center[1], center[2]);
      writeMotion(state, body, at, 1);
      state.kernels.addFrameVelocity(record.address);
      writeMotion(state, body, at, 0);
    }
    for (let k = 0; k < 3; k++) {
      motion[6 * slot + k] = Anchor.velocity[at + k];
      motion[6 * slot + 3 + k] = Anchor.angularVelocity[at + k];
    }
  }
}

/** Moves the air along with them. It comes after the wind. */
export function spareDraught({ awake, kernels }: State): void {
  for (const { record } of awake) if (record.frame.share > 0) kernels.addFrameAirVelocity(record.address);
}
