/**
 * Decides which bending is held as a force, and for how many substeps: see forces/bending.ts. A few slivers or light
 * particles bend far faster than the rest of a mesh. Their hinges are solved in each substep, so that the others can be held.
 */
import { HOLD_COST_PER_PARTICLE, MAX_HELD_BENDING_PHASE, MAX_PARTIAL_HOLD } from '../../tolerances/forces';
import { BodyRecord } from '../layout/body';
import { CurvedHinge, FlatHinge } from '../layout/constraints';
import { TINY } from '../math/vector';
import { free, List, rawList, reserveList, scratch } from '../memory';

/** The most substeps for which the bound `rate` on (ω h)² allows a force to be held. */
// @inline
function holdAt(rate: f32): u32 {
  return u32(MAX_HELD_BENDING_PHASE / sqrt<f32>(max<f32>(rate, 1e-6)));
}

/** The least of `holds` at a hinge's particles. A hinge of either kind starts with the addresses of its four positions. */
function holdOf(body: BodyRecord, holds: List<u8>, hinge: usize): u32 {
  const first = body.particles.position.addressOf(0);
  let hold = MAX_PARTIAL_HOLD;
  for (let k: usize = 0; k < 4; k++)
    hold = min<u32>(hold, holds[u32(load<usize>(hinge + 4 * k) - first) >> 4]);
  return hold;
}

/** Moves the hinges that cannot be held for so long to the front, in their order, and returns their count. */
function fastFirst(
  body: BodyRecord,
  holds: List<u8>,
  hinges: usize,
  count: u32,
  size: usize,
  hold: u32,
): u32 {
  const aside = rawList<u8>(u32(size) * count);
  const asideEnd = aside.addressOf(u32(size) * count);
  let end = hinges + size * usize(count);
  let bytes: usize = 0;
  // From the back: each fast hinge is put aside, and the run of slow ones after it moves up.
  for (let after = end; after > hinges; after -= size) {
    if (holdOf(body, holds, after - size) >= hold) continue;
    memory.copy(after + bytes, after, end - after);
    end = after - size;
    bytes += size;
    memory.copy(asideEnd - bytes, end, size);
  }
  memory.copy(hinges + bytes, hinges, end - hinges);
  memory.copy(hinges, asideEnd - bytes, bytes);
  free(aside);
  return u32(bytes / size);
}

/** The hold from `least` up that takes the fewest solves of a hinge in a substep, or 1 if holding saves nothing. */
function cheapestHold(body: BodyRecord, holds: List<u8>, least: u32): u32 {
  const constraints = body.constraints;
  const counts = scratch<u32>(MAX_PARTIAL_HOLD + 1);
  for (let i: u32 = 0; i < constraints.flatHingeCount; i++)
    counts[holdOf(body, holds, changetype<usize>(constraints.flatHinges[i]))] += 1;
  for (let i: u32 = 0; i < constraints.curvedHingeCount; i++)
    counts[holdOf(body, holds, changetype<usize>(constraints.curvedHinges[i]))] += 1;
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
  const holds = rawList<u8>(body.particles.count);
  let hold = whole;
  if (!body.chains.bending && whole < MAX_PARTIAL_HOLD) {
    for (let p: u32 = 0; p < body.particles.count; p++)
      holds[p] = u8(min(holdAt(rates[p]), MAX_PARTIAL_HOLD));
    hold = cheapestHold(body, holds, whole);
  }
  const flat = changetype<usize>(constraints.flatHinges);
  const curved = changetype<usize>(constraints.curvedHinges);
  const flatCount = constraints.flatHingeCount;
  const curvedCount = constraints.curvedHingeCount;
  if (hold === 1) {
    constraints.solvedFlatHinges = flatCount;
    constraints.solvedCurvedHinges = curvedCount;
  } else {
    constraints.bendingHold = hold;
    constraints.bendingForce = reserveList(body, constraints.bendingForce, body.particles.count);
  }
  if (hold > whole) {
    constraints.solvedFlatHinges = fastFirst(body, holds, flat, flatCount, offsetof<FlatHinge>(), hold);
    constraints.solvedCurvedHinges = fastFirst(
      body,
      holds,
      curved,
      curvedCount,
      offsetof<CurvedHinge>(),
      hold,
    );
  }
  free(holds);
}
