/**
 * Tears a body whose springs are past its tear ratio. Open cracks run on before a new one starts: a real crack gathers
 * the stress at its tip, far more than a coarse mesh shows, and without that an evenly stretched body turns to confetti.
 */
import {
  CRACK_RUNNING_LOAD,
  FORCED_SPLIT_LOAD,
  HEM_TOUGHNESS,
  HEM_WIDTH_FRACTION,
  MAX_STEADY_CRACK_LOAD,
  MIN_PIECE_CELLS,
  TRIES_PER_SPLIT,
  YANK_GAIN,
  YANK_LOAD,
} from '../../../tolerances/tearing';
import { TRACED_CRACK_SPEED_FACTOR, TRACED_TIP_LOAD_FACTOR } from '../../../tolerances/traced';
import { BodyRecord, isCloth } from '../../layout/body';
import { dots } from '../../math/lanes';
import { pop, push } from '../../math/queue';
import { clamp, lane0, lesser, splat, spread0, spread1, spread2, spread3, sub } from '../../math/vector';
import { List, skip } from '../../memory';
import { isTraced } from '../traced';
import { cornerOf, CrackRecord, gatherStar, listOf, originalOf } from './crack';
import { Stretch, stretchAround, stretchAt } from './direction';
import { findLoads, isUnloading } from './loads';
import { chooseSides, leavesFragment } from './sides';
import { PART_ALL, split } from './split';
import { finishCrack } from './springs';
import { steer } from './steer';

@unmanaged
class Tear {
  /** The plane of the current split, in the rest shape. */
  point: v128;
  normal: v128;
  stretch: Stretch;
  crack: CrackRecord;
  /** Each particle's worst load, and 0 once it has been dealt with or relieved. */
  loads: List<f32>;
  /** The particles at which a crack ends, worst first, and whether each particle has been among them. */
  tips: List<u64>;
  queued: List<u8>;
  found: List<u32>;
  /** The pins' places at rest, four at a time: their x, their y and their z. */
  pinCount: u32;
  pins: List<v128>;
  runningLoad: f32;
  forcedLoad: f32;
  splitsLeft: u32;
  triesLeft: u32;
}

/** Whether a crack ends at this particle: two of its neighbours were once one. */
function isTip(crack: CrackRecord, particle: u32): bool {
  const body = crack.body;
  const first = crack.starStarts[particle];
  for (let i = first; i < crack.starStarts[particle + 1]; i++) {
    for (let k: u32 = 0; k < body.topology.corners; k++) {
      const corner = cornerOf(body, crack.stars[i], k);
      const source = crack.source[originalOf(crack, corner)];
      // Of two particles that were once one, at least one is a copy.
      if (corner === source || corner === particle) continue;
      for (let j = first; j < crack.starStarts[particle + 1]; j++) {
        for (let m: u32 = 0; m < body.topology.corners; m++) {
          const other = cornerOf(body, crack.stars[j], m);
          if (other !== corner && crack.source[originalOf(crack, other)] === source) return true;
        }
      }
    }
  }
  return false;
}

/** The last pin also fills the lanes after its own. */
function listPins(tear: Tear): void {
  const particles = tear.crack.body.particles;
  tear.pins = listOf<v128>(tear.crack, 3 * (particles.count / 4 + 1));
  for (let p: u32 = 0; p < particles.count; p++) {
    if (!particles.pinned[p]) continue;
    const place = changetype<List<f32>>(particles.rest.addressOf(p));
    const lanes = changetype<List<f32>>(skip(tear.pins, 3 * (tear.pinCount / 4)));
    for (let lane = tear.pinCount++ % 4; lane < 4; lane++)
      for (let axis: u32 = 0; axis < 3; axis++) lanes[4 * axis + lane] = place[axis];
  }
}

/** The load that a particle bears before it splits, over that of one far from any pin. */
function toughness(tear: Tear, particle: u32): f32 {
  const body = tear.crack.body;
  const reach = HEM_WIDTH_FRACTION * sqrt<f32>(body.surface.restArea);
  const place = body.particles.rest[particle];
  let least = splat(reach * reach);
  for (let i: u32 = 0, pins = tear.pins; i < tear.pinCount; i += 4, pins = skip(pins, 3)) {
    const x = sub(pins[0], spread0(place));
    const y = sub(pins[1], spread1(place));
    const z = sub(pins[2], spread2(place));
    least = lesser(least, dots(x, y, z, x, y, z));
  }
  const nearest = lane0(lesser(lesser(least, spread1(least)), lesser(spread2(least), spread3(least))));
  return HEM_TOUGHNESS - ((HEM_TOUGHNESS - 1) * sqrt<f32>(nearest)) / reach;
}

/** Queues a particle if a crack can run on through it, and returns whether it is queued. */
function offerTip(tear: Tear, particle: u32): bool {
  if (tear.queued[particle]) return true;
  if (!(tear.loads[particle] > tear.runningLoad) || !isTip(tear.crack, particle)) return false;
  const load = tear.loads[particle] / toughness(tear, particle);
  if (load <= tear.runningLoad) return false;
  tear.queued[particle] = 1;
  push(tear.tips, 1 / load, particle);
  return true;
}

/** A crack in cloth may turn freely. In a solid that would make shards, so a crack keeps to one plane in each tick. */
function choosePlane(tear: Tear, particle: u32): void {
  const crack = tear.crack;
  const body = crack.body;
  if (isCloth(body))
    tear.normal = steer(crack, tear.loads, particle, stretchAt(tear.stretch, crack, particle));
  else if (!v128.any_true(tear.normal))
    tear.normal = stretchAround(
      tear.stretch,
      body,
      particle,
      HEM_WIDTH_FRACTION * sqrt<f32>(body.surface.restArea),
    );
  if (isCloth(body) || crack.copyCount === 0) tear.point = body.particles.rest[particle];
}

function trySplit(tear: Tear, particle: u32): bool {
  const crack = tear.crack;
  const body = crack.body;
  const load = tear.loads[particle];
  tear.loads[particle] = 0;
  // Both halves of a pin would stay where they are, and nothing would be relieved.
  if (load === 0 || body.particles.pinned[particle]) return false;
  tear.triesLeft--;
  gatherStar(crack, particle);
  choosePlane(tear, particle);
  const forced = load > tear.forcedLoad && (isCloth(body) || crack.copyCount === 0);
  const parted =
    chooseSides(crack, tear.point, tear.normal, false) ||
    (forced && chooseSides(crack, tear.point, tear.normal, true));
  if (!parted) return false;
  const fewest = forced ? 0 : min(MIN_PIECE_CELLS, body.topology.cellCount / 16);
  if (leavesFragment(crack, 0, fewest, tear.found) || leavesFragment(crack, 1, fewest, tear.found))
    return false;
  if (!split(crack, particle, PART_ALL)) return false;
  tear.splitsLeft--;
  // In cloth the split relieves the neighbours on both sides, though they have not moved yet.
  for (let i: u32 = 0; i < crack.starSize; i++) {
    for (let k: u32 = 0; k < body.topology.corners; k++) {
      const corner = originalOf(crack, cornerOf(body, crack.star[i], k));
      if (!offerTip(tear, corner) && isCloth(body)) tear.loads[corner] = 0;
    }
  }
  return true;
}

// @inline
function hasBudget(tear: Tear): bool {
  return tear.splitsLeft > 0 && tear.triesLeft > 0;
}

function runCracks(tear: Tear): void {
  while (tear.tips[0] > 0 && hasBudget(tear)) trySplit(tear, pop(tear.tips));
}

/**
 * How many particles may split. Internal damping slows a crack in cloth: it takes about a third of a second, and less the
 * harder it is pulled. Undamped cloth breaks at once, as a solid does. A slow crack would follow the waves that it sets off.
 */
function splitsPerTick(body: BodyRecord, worstLoad: f32): u32 {
  const side = sqrt<f32>(f32(body.particles.count));
  const urgency =
    min<f32>(worstLoad, MAX_STEADY_CRACK_LOAD) + YANK_GAIN * clamp(worstLoad - YANK_LOAD, 0, YANK_LOAD);
  const isSlow = isCloth(body) && !body.params.forceSprings && body.params.relaxationTime > 0;
  const speed: f32 = isTraced(body) ? TRACED_CRACK_SPEED_FACTOR : 1;
  return u32(isSlow ? (side / 12 + 2) * urgency * speed : side * 8);
}

/** Whether any spring is past the tear ratio. While tearing is `paused`, it must be too far past to wait. */
export function isOverloaded(body: BodyRecord, paused: bool): bool {
  const limit: f32 = paused ? YANK_LOAD : 1;
  return findLoads(body, limit, changetype<List<f32>>(0), false) > limit;
}

export function tearBody(crack: CrackRecord): void {
  const body = crack.body;
  const source = crack.source;
  const count = body.particles.count;
  const tear = changetype<Tear>(listOf<u8>(crack, offsetof<Tear>()));
  tear.crack = crack;
  tear.stretch = changetype<Stretch>(listOf<u8>(crack, offsetof<Stretch>()));
  tear.loads = listOf<f32>(crack, count);
  tear.tips = listOf<u64>(crack, count + 2);
  tear.queued = listOf<u8>(crack, count);
  tear.found = listOf<u32>(crack, MIN_PIECE_CELLS);
  listPins(tear);
  tear.runningLoad = isCloth(body) ? CRACK_RUNNING_LOAD : CRACK_RUNNING_LOAD / 2;
  tear.forcedLoad = FORCED_SPLIT_LOAD * (isTraced(body) ? TRACED_TIP_LOAD_FACTOR : 1);
  tear.splitsLeft = splitsPerTick(body, findLoads(body, tear.runningLoad, tear.loads, true));
  tear.triesLeft = TRIES_PER_SPLIT * tear.splitsLeft;

  const starts = listOf<u64>(crack, count + 2);
  // Copies come last, and every tip is beside one.
  for (let copy = count - 1; copy > 0 && source[copy] !== copy; copy--) {
    for (let i = crack.starStarts[copy]; i < crack.starStarts[copy + 1]; i++)
      for (let k: u32 = 0; k < body.topology.corners; k++) offerTip(tear, cornerOf(body, crack.stars[i], k));
  }
  for (let p: u32 = 0; p < count; p++) {
    if (tear.loads[p] <= 1 || tear.queued[p]) continue;
    const load = tear.loads[p] / toughness(tear, p);
    if (load > 1) push(starts, 1 / load, p);
  }
  runCracks(tear);
  // The relief from a tear takes some ticks to cross the body. Meanwhile the far end must not tear as well.
  const isTorn = source[count - 1] !== count - 1;
  const relieved = isTorn && crack.copyCount === 0 && starts[0] > 0 && isUnloading(body);
  while (starts[0] > 0 && hasBudget(tear) && crack.copyCount === 0) {
    const particle = pop(starts);
    if (relieved && tear.loads[particle] <= tear.forcedLoad) continue;
    if (trySplit(tear, particle)) runCracks(tear);
  }
  finishCrack(crack);
}
