/** Readies the bodies for a tick: cooks what is stale, checks for faults, and saves the start positions. */
import { easeBody } from '../bodies/easing.js';
import { saveStartPositions } from '../bodies/origin.js';
import { updatePinnedFlags } from '../bodies/pins.js';
import { wake } from '../bodies/stale.js';
import { checkBody, checkQueued } from '../finalize/faults.js';
import { TICKING_BODIES } from '../runtime/queries.js';
import type { State } from '../runtime/state.js';
import { Program } from '../runtime/threads/pool.js';
import { refresh } from './cook.js';
import { setPinVelocities } from './kinematics/attached-pins.js';

export function prepareBodies(state: State): void {
  const { Body } = state.tables;
  const bodies = state.entities.query(TICKING_BODIES);
  for (const body of bodies) {
    updatePinnedFlags(state, body);
    refresh(state, body);
    if (body.cooking.eases) {
      easeBody(state, body);
      refresh(state, body);
    }
    setPinVelocities(state, body);
    if (Body.asleep[body.slot] && state.kernels.hasForce(body.record.address)) wake(state, body);
    body.checked = !Body.asleep[body.slot] || body.drawing.dirty;
    if (body.checked) state.pool.add(body.record.address, 1);
  }
  checkQueued(state, Program.start, bodies);
}

/** Does the check and the saving for the bodies that were asleep during `prepareBodies` and are awake now. */
export function prepareWokenBodies(state: State): void {
  for (const body of state.islands.awakeBodies) {
    if (body.checked) continue;
    // The start positions are what a fault goes back to, so they must be finite before they are saved.
    checkBody(state, body);
    saveStartPositions(state, body);
  }
}
