/**
 * Decides which bending is held as a force, and for how many substeps: see forces/bending.ts. A few slivers or light
 * particles bend far faster than the rest of a mesh. Their hinges are solved in each substep, so that the others can be held.
 */
import { HOLD_COST_PER_PARTICLE, MAX_HELD_BENDING_PHASE, MAX_PARTIAL_HOLD } from '../../tolerances/forces';
import { BodyRecord } from '../layout/body';
import { CurvedHinge, FlatHinge } from '../layout/constraints';
import { TINY } from '../math/vector';
import { clone, free, List, reserveList, scratch } from '../memory';

/** The most substeps for which the bound `rate` on (ω h)² allows a force to be held. */
// @inline
function holdAt(rate: f32): u32 {
  return u32(MAX_HELD_BENDING_PHASE / sqrt<f32>(max<f32>(rate, 1e-6)));
}

/** A hinge of either kind starts with the addresses of its four positions. */
function holdOf(body: BodyRecord, rates: List<f32>, hinge: usize): u32 {
  const first = body.particles.position.addressOf(0);
  let rate: f32 = 0;
  for (let k: usize = 0; k < 4; k++)
    rate = max<f32>(rate, rates[u32(load<usize>(hinge + 4 * k) - first) >> 4]);
  return min(holdAt(rate), MAX_PARTIAL_HOLD);
}

/** Moves the hinges that cannot be held for so long to the front, in their order, and returns their count. */
function fastFirst(
  body: BodyRecord,
  rates: List<f32>,
  hinges: usize,
  count: u32,
  size: usize,
  hold: u32,
): u32 {
  if (count === 0) return 0;
  const copy = clone<usize, usize>(0, hinges, size * usize(count));
  let fast: u32 = 0;
  for (let pass = 0, to = hinges; pass < 2; pass++) {
    for (let from = copy; from < copy + size * usize(count); from += size) {
      if (holdOf(body, rates, from) < hold !== (pass === 0)) continue;
      memory.copy(to, from, size);
      to += size;
      if (pass === 0) fast++;
    }
  }
  free(copy);
  return fast;
}

/** The hold from `least` up that takes the fewest solves of a hinge in a substep, or 1 if holding saves nothing. */
function cheapestHold(body: BodyRecord, rates: List<f32>, least: u32): u32 {
  const constraints = body.constraints;
  const counts = scratch<u32>(MAX_PARTIAL_HOLD + 1);
  for (let i: u32 = 0; i < constraints.flatHingeCount; i++)
    counts[holdOf(body, rates, changetype<usize>(constraints.flatHinges[i]))] += 1;
  for (let i: u32 = 0; i < constraints.curvedHingeCount; i++)
    counts[holdOf(body, rates, changetype<usize>(constraints.curvedHinges[i]))] += 1;
  const total = f32(constraints.flatHingeCount + constraints.curvedHingeCount);
  const overhead = HOLD_COST_PER_PARTICLE * f32(body.particles.count);
  let best = least;
  let bestCost: f32 = least > 1 ? (total + overhead) / f32(least) : total;
  for (let hold: u32 = 2, fast = counts[0]; hold <= MAX_PARTIAL_HOLD; hold++) {
    fast += counts[hold - 1];
    const cost = f32(fast) + (total - f32(fast) + overhead) / f32(hold);
    if (hold <= least || cost >= bestCost) continue;
    best = hold;
    bestCost = cost;
  }
  free(counts);
  return best;
}

/** `rates` has each particle's bound on (ω h)². Threads that bend are solved whole, so with those, all is held or nothing. */
export function chooseHold(body: BodyRecord, rates: List<f32>): void {
  const constraints = body.constraints;
  let fastest: f32 = TINY;
  for (let p: u32 = 0; p < body.particles.count; p++) if (rates[p] > fastest) fastest = rates[p];
  const whole = max<u32>(1, holdAt(fastest));
  const hold = body.chains.bending || whole >= MAX_PARTIAL_HOLD ? whole : cheapestHold(body, rates, whole);
  if (hold === 1) {
    constraints.solvedFlatHinges = constraints.flatHingeCount;
    constraints.solvedCurvedHinges = constraints.curvedHingeCount;
    return;
  }
  constraints.bendingHold = hold;
  constraints.bendingForce = reserveList(body, constraints.bendingForce, body.particles.count);
  if (hold === whole) return;
  const flat = changetype<usize>(constraints.flatHinges);
  const curved = changetype<usize>(constraints.curvedHinges);
  constraints.solvedFlatHinges = fastFirst(
    body,
    rates,
    flat,
    constraints.flatHingeCount,
    offsetof<FlatHinge>(),
    hold,
  );
  constraints.solvedCurvedHinges = fastFirst(
    body,
    rates,
    curved,
    constraints.curvedHingeCount,
    offsetof<CurvedHinge>(),
    hold,
  );
}
