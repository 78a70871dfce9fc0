/** Winches: the ends of ropes, and the attachments whose length the game has changed. */
import { minus, norm } from '../../../components/math/vector.js';
import { LARGEST } from '../../../components/schema.js';
import { has, Has } from '../../../components/tags.js';
import { Reel, REEL_WIDTH } from '../../../components/winch.js';
import { JOINT_RECOVERY_SPEED } from '../../../kernels/tolerances/solve.js';
import { refresh } from '../../prepare/cook.js';
import { ATTACHMENTS, ROPES } from '../../runtime/queries.js';
import type { AttachmentState, BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { createEnd, positionOf, readEnd, targetOf } from '../joints/attachments.js';
import { deferChange, isIdle, windJump, windSteadily } from './reel.js';
import { windRope } from './rope.js';

const reelOf = ({ tables }: State, { slot }: AttachmentState): Float64Array =>
  tables.Attachment.reel.subarray(REEL_WIDTH * slot, REEL_WIDTH * (slot + 1));

/** How far apart an attachment's ends are, in m; 0 if one has lost its piece. */
function spanOf(state: State, attachment: AttachmentState): number {
  const [a, b] = [0, 1].map((side) => {
    const end = createEnd(targetOf(state, attachment, side));
    if (has(end.entity, Has.Body)) refresh(state, end.entity as BodyState);
    return readEnd(state, attachment, side, end) && positionOf(state, end);
  });
  return a && b ? norm(minus(a, b)) : 0;
}

/** Call it before an attachment's `length` is written. */
export function askForAttachmentLength(state: State, attachment: AttachmentState, length: number): void {
  const reel = reelOf(state, attachment);
  const change = length - state.tables.Attachment.length[attachment.slot];
  if (Math.abs(change) < LARGEST) reel[Reel.asked] += change;
  else reel.fill(0);
}

/** Of a jump, only the part that a rigid attachment has to pull in takes time. Slack comes and goes at once. */
function windAttachment(state: State, attachment: AttachmentState, ticksLeft: number): void {
  const { length, stiffness } = state.tables.Attachment;
  const { slot } = attachment;
  const reel = reelOf(state, attachment);
  const before = reel[Reel.steady] + reel[Reel.asked];
  windSteadily(state, reel, ticksLeft);
  if (reel[Reel.jump] < 0 && stiffness[slot] === Infinity) {
    const overrun = spanOf(state, attachment) - (length[slot] - reel[Reel.steady] - reel[Reel.steadyStep]);
    reel[Reel.jump] = Math.max(reel[Reel.jump], Math.min(0, -overrun));
  } else reel[Reel.jump] = 0;
  windJump(state, reel, JOINT_RECOVERY_SPEED);
  if (before !== 0 || reel[Reel.jumpStep] !== 0) attachment.revision++;
}

export function windWinches(state: State, ticksLeft: number): void {
  for (const rope of state.entities.query(ROPES)) if (rope.topology.winding) windRope(state, rope, ticksLeft);
  const { reel } = state.tables.Attachment;
  for (const attachment of state.entities.query(ATTACHMENTS))
    if (!isIdle(reel, REEL_WIDTH * attachment.slot)) windAttachment(state, attachment, ticksLeft);
}

/** The game has wound for a whole frame, of which `advance()` drops this fraction. The ticks that run must not hurry. */
export function deferDroppedWinding(state: State, fraction: number): void {
  for (const { topology } of state.entities.query(ROPES))
    for (const { reel } of topology.winding ?? []) deferChange(reel, fraction);
  for (const attachment of state.entities.query(ATTACHMENTS))
    deferChange(reelOf(state, attachment), fraction);
}
