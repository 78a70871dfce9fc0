/**
 * Solves how much rope flows through each wrap in a substep.
 *
 * A flow f takes rest length from the link before a wrap, and gives it to the link after. The drive is the difference of
 * their tensions. By the capstan equation, T₂ = T₁ e^(μθ), friction resists up to (T₁ + T₂) tanh ½μθ of it. Tensions are
 * linear in the rest lengths, so one more solve of the chains for each wrap gives the stiffness K = −∂drive/∂f. Projected
 * Gauss-Seidel then finds the flows, starting from those that the rope's speed would bring.
 */
import {
  FLOW_BAND,
  FLOW_PROBE,
  FLOW_TOLERANCE,
  MAX_FLOW_SWEEPS,
  MIN_SLID_LINK,
} from '../../../tolerances/solve';
import { BodyRecord } from '../../layout/body';
import { ChainBatch, ChainRow, ChainScratch } from '../../layout/chains';
import { Wrap } from '../../layout/sliding';
import { laneAt } from '../../math/lanes';
import { add, clamp, dot, sub } from '../../math/vector';
import { growList, skip } from '../../memory';
import { setLinkLaw } from '../chain-law';
import { reweighBatch } from '../chain-limits';
import { tryTensions } from '../chains';
import { homeLengthOf, NEXT, solvedLengthAt, startOf, tensionOf } from './links';
import { coastingFlow } from './wraps';

/** A link's row, counted from the batch's first. It is past the batch's links if the link is in another. */
// @inline
function rowIn(body: BodyRecord, batch: ChainBatch, link: u32): u32 {
  return u32(
    (changetype<usize>(body.chains.rows[link >> 2]) - changetype<usize>(batch.first)) / offsetof<ChainRow>(),
  );
}

/** In the last try, in N. */
function triedTension(body: BodyRecord, batch: ChainBatch, link: u32): f32 {
  const row = changetype<usize>(body.chains.scratch[rowIn(body, batch, link)]);
  const explicit = laneAt(row + offsetof<ChainScratch>('value'), link & 3);
  const implicit = laneAt(row + offsetof<ChainScratch>('implicit'), link & 3);
  return (explicit + implicit) * laneAt(row + offsetof<ChainScratch>('length'), link & 3);
}

// @inline
function driveOf(body: BodyRecord, batch: ChainBatch, wrap: Wrap): f32 {
  return triedTension(body, batch, wrap.after) - triedTension(body, batch, wrap.before);
}

function passRope(body: BodyRecord, wrap: Wrap, flow: f32): void {
  const before = solvedLengthAt(body, wrap.before);
  const after = solvedLengthAt(body, wrap.after);
  store<f32>(before, load<f32>(before) - flow);
  store<f32>(after, load<f32>(after) + flow);
}

/** The most that a link can give, in m. */
function spareOf(body: BodyRecord, link: u32): f32 {
  return max<f32>(0, load<f32>(solvedLengthAt(body, link)) - MIN_SLID_LINK * homeLengthOf(body, link));
}

function beginFlow(body: BodyRecord, wrap: Wrap): void {
  wrap.most = spareOf(body, wrap.before);
  wrap.least = -spareOf(body, wrap.after);
  wrap.flow = clamp(coastingFlow(body, wrap), wrap.least, wrap.most);
  passRope(body, wrap, wrap.flow);
  // A Padé approximant of tanh.
  const x: f32 = 0.5 * wrap.grip;
  const fraction = min<f32>(1, (x * (15 + x * x)) / (15 + 6 * x * x));
  const tensions = tensionOf(body, wrap.before) + tensionOf(body, wrap.after);
  wrap.friction = fraction * max<f32>(0, tensions);
  // Nothing drives a slack rope, so it coasts.
  if (!(tensions > 0)) wrap.least = wrap.most = wrap.flow;
}

/** The weight of the rope in a wrap, along the rope, in N. The particles there stay behind, and do not lend it to the flow. */
function weightOf(body: BodyRecord, wrap: Wrap): f32 {
  const position = body.particles.position;
  const from = add(position[startOf(body, wrap.before)], position[startOf(body, wrap.before + NEXT)]);
  const to = add(position[startOf(body, wrap.after)], position[startOf(body, wrap.after + NEXT)]);
  return 0.5 * body.params.density * dot(body.params.gravity, sub(to, from));
}

// @inline
function isIn(body: BodyRecord, batch: ChainBatch, wrap: Wrap): bool {
  return rowIn(body, batch, wrap.before) < batch.links;
}

/** The first of the wraps that a wrap's row of K has. */
function bandStart(wrap: u32, count: u32): u32 {
  return max(0, min(i32(wrap - FLOW_BAND / 2), i32(count - FLOW_BAND)));
}

// @inline
function probeOf(body: BodyRecord, wrap: Wrap): f32 {
  return FLOW_PROBE * homeLengthOf(body, wrap.before);
}

/** Passes a probe through each wrap of a batch that is a whole number of bands after `first`. Returns whether there is one. */
function probeWraps(body: BodyRecord, batch: ChainBatch, first: u32, sign: f32): bool {
  let isFound = false;
  for (let i = first; i < body.sliding.wrapCount; i += FLOW_BAND) {
    const wrap = body.sliding.wraps[i];
    if (!isIn(body, batch, wrap)) continue;
    passRope(body, wrap, sign * probeOf(body, wrap));
    isFound = true;
  }
  return isFound;
}

/** Fills the rows and columns of K for the wraps in a batch, and their drives. Wraps in other batches have no effect on them. */
function measureBatch(body: BodyRecord, batch: ChainBatch): void {
  const sliding = body.sliding;
  const count = sliding.wrapCount;
  let isTried = false;
  for (let i: u32 = 0; i < count; i++) {
    const wrap = sliding.wraps[i];
    if (!isIn(body, batch, wrap)) continue;
    if (!isTried) {
      reweighBatch(body, batch);
      tryTensions(body, batch, true);
    }
    isTried = true;
    wrap.drive = driveOf(body, batch, wrap);
  }
  for (let first: u32 = 0; isTried && first < min(count, FLOW_BAND); first++) {
    if (!probeWraps(body, batch, first, 1)) continue;
    tryTensions(body, batch, true);
    probeWraps(body, batch, first, -1);
    for (let i = first; i < count; i += FLOW_BAND) {
      if (!isIn(body, batch, sliding.wraps[i])) continue;
      const probe = probeOf(body, sliding.wraps[i]);
      for (let k = bandStart(i, count), at = i * FLOW_BAND, end = min(count, k + FLOW_BAND); k < end; k++) {
        const other = sliding.wraps[k];
        sliding.stiffness[at++] = isIn(body, batch, other)
          ? (other.drive - driveOf(body, batch, other)) / probe
          : 0;
      }
    }
  }
}

/** Returns whether a flow changed its drive by much. */
function sweepFlows(body: BodyRecord): bool {
  const sliding = body.sliding;
  const count = sliding.wrapCount;
  let changed = false;
  for (let i: u32 = 0; i < count; i++) {
    const wrap = sliding.wraps[i];
    const start = bandStart(i, count);
    const row = skip(sliding.stiffness, i * FLOW_BAND);
    const stiffness = row[i - start];
    if (!(stiffness > 0)) continue;
    const ifStuck = wrap.drive + stiffness * wrap.flow;
    const unresisted = ifStuck - clamp(ifStuck, -wrap.friction, wrap.friction);
    const change = clamp(unresisted / stiffness, wrap.least, wrap.most) - wrap.flow;
    if (!isFinite(change)) continue;
    wrap.flow += change;
    passRope(body, wrap, change);
    for (let k: u32 = 0; k < min(count, FLOW_BAND); k++) sliding.wraps[start + k].drive -= row[k] * change;
    if (abs(stiffness * change) > FLOW_TOLERANCE * abs(tensionOf(body, wrap.before))) changed = true;
  }
  return changed;
}

/** Before the chains are solved. */
export function solveFlows(body: BodyRecord): void {
  const sliding = body.sliding;
  const count = sliding.wrapCount;
  sliding.stiffness = growList(body, sliding.stiffness, count * FLOW_BAND);
  setLinkLaw(body, false);
  for (let i: u32 = 0; i < count; i++) beginFlow(body, sliding.wraps[i]);
  for (let i: u32 = 0; i < body.chains.batchCount; i++) measureBatch(body, body.chains.batches[i]);
  for (let i: u32 = 0; i < count; i++) sliding.wraps[i].drive += weightOf(body, sliding.wraps[i]);
  for (let sweep = 0; sweep < MAX_FLOW_SWEEPS; sweep++) if (!sweepFlows(body)) break;
  for (let i: u32 = 0; i < count; i++) {
    const wrap = sliding.wraps[i];
    for (let link = wrap.before + NEXT; link <= wrap.after; link += NEXT)
      body.particles.slid[startOf(body, link)] -= wrap.flow;
  }
}
