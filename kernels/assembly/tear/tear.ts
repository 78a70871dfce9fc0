/**
 * Tears a body whose springs are past its tear ratio. Open cracks run on before a new one starts: a real crack gathers
 * the stress at its tip, far more than a coarse mesh shows, and without that an evenly stretched body turns to confetti.
 */
import { pop, push } from '../cook/queue';
import { List } from '../memory';
import { BodyRecord } from '../records';
import { dot, sub } from '../vector';
import { beginCrack, cornerOf, CrackRecord, gatherStar, listOf, originalOf } from './crack';
import { Stretch, stretchAround, stretchAt } from './direction';
import { findLoads, isUnloading } from './loads';
import { chooseSides, shedsCrumb } from './sides';
import { PART_ALL, split } from './split';
import { finishCrack } from './springs';
import { steer } from './steer';

/** Once something is past the ratio, a crack in cloth runs on through loads above this, and in a solid half this. */
const RUNNING_LOAD: f32 = 0.5;
/** Past this load, a stretch of 5 at the default ratio, a particle splits whatever comes off. */
const DESPERATE_LOAD: f32 = 8 / 3;
/**
 * Stress gathers at pins, so a body would always tear right beside them, and a grab would only pluck out a crumb. Like a
 * hem, the material is this much tougher at a pin, fading to nothing over this share of the root of the body's area.
 */
const HEM_TOUGHNESS: f32 = 2.5;
const HEM_WIDTH: f32 = 0.2;
/** A piece of fewer cells than this is a crumb, unless it is a sixteenth of the body. */
const FEWEST_CELLS: u32 = 12;
/** The most particles that are tried in a tick, for each that may split. */
const TRIES_A_SPLIT: u32 = 4;

@unmanaged
class Tear {
  /** The plane of the split in hand, in the rest shape. */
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
  pinCount: u32;
  pins: List<u32>;
  runningLoad: f32;
  splitsLeft: u32;
  triesLeft: u32;
}

/** Whether a crack ends at this particle: two of its neighbours were once one. */
function isTip(crack: CrackRecord, particle: u32): bool {
  const body = crack.body;
  const first = crack.starStarts[particle];
  for (let i = first; i < crack.starStarts[particle + 1]; i++) {
    for (let k: u32 = 0; k < body.corners; k++) {
      const corner = cornerOf(body, crack.stars[i], k);
      const source = crack.source[originalOf(crack, corner)];
      // Of two twins, one at least is not the particle of the untorn mesh.
      if (corner === source || corner === particle) continue;
      for (let j = first; j < crack.starStarts[particle + 1]; j++) {
        for (let m: u32 = 0; m < body.corners; m++) {
          const other = cornerOf(body, crack.stars[j], m);
          if (other !== corner && crack.source[originalOf(crack, other)] === source) return true;
        }
      }
    }
  }
  return false;
}

/** The load that a particle bears before it splits, over that of one far from any pin. */
function toughness(tear: Tear, particle: u32): f32 {
  const body = tear.crack.body;
  const reach = HEM_WIDTH * sqrt<f32>(body.restArea);
  let nearest = reach * reach;
  for (let i: u32 = 0; i < tear.pinCount; i++) {
    const gap = sub(body.rest[tear.pins[i]], body.rest[particle]);
    if (dot(gap, gap) < nearest) nearest = dot(gap, gap);
  }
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

/** A crack in cloth is a line, free to wander. One in a solid would branch into shards, so it keeps to a plane a tick. */
function aim(tear: Tear, particle: u32): void {
  const crack = tear.crack;
  const body = crack.body;
  if (body.corners === 3)
    tear.normal = steer(crack, tear.loads, particle, stretchAt(tear.stretch, crack, particle));
  else if (!v128.any_true(tear.normal))
    tear.normal = stretchAround(tear.stretch, body, particle, HEM_WIDTH * sqrt<f32>(body.restArea));
  if (body.corners === 3 || crack.copyCount === 0) tear.point = body.rest[particle];
}

function trySplit(tear: Tear, particle: u32): bool {
  const crack = tear.crack;
  const body = crack.body;
  const load = tear.loads[particle];
  tear.loads[particle] = 0;
  // Both halves of a pin would stay where they are, and nothing would be relieved.
  if (load === 0 || body.pinned[particle]) return false;
  tear.triesLeft--;
  gatherStar(crack, particle);
  aim(tear, particle);
  const desperate = load > DESPERATE_LOAD && (body.corners === 3 || crack.copyCount === 0);
  const parted =
    chooseSides(crack, tear.point, tear.normal, false) ||
    (desperate && chooseSides(crack, tear.point, tear.normal, true));
  if (!parted) return false;
  const fewest = desperate ? 0 : min(FEWEST_CELLS, body.cellCount / 16);
  if (shedsCrumb(crack, 0, fewest, tear.found) || shedsCrumb(crack, 1, fewest, tear.found)) return false;
  if (!split(crack, particle, PART_ALL)) return false;
  tear.splitsLeft--;
  // In cloth the split relieves the neighbours on both sides, though they have not moved yet.
  for (let i: u32 = 0; i < crack.starSize; i++) {
    for (let k: u32 = 0; k < body.corners; k++) {
      const corner = originalOf(crack, cornerOf(body, crack.star[i], k));
      if (!offerTip(tear, corner) && body.corners === 3) tear.loads[corner] = 0;
    }
  }
  return true;
}

// @inline
function mayGoOn(tear: Tear): bool {
  return tear.splitsLeft > 0 && tear.triesLeft > 0;
}

function runCracks(tear: Tear): void {
  while (tear.tips[0] > 0 && mayGoOn(tear)) trySplit(tear, pop(tear.tips));
}

/** Enough to break a solid at once. In cloth a crack takes about a third of a second, and less the harder it is pulled. */
function splitsATick(body: BodyRecord, worstLoad: f32): u32 {
  const side = sqrt<f32>(f32(body.particleCount));
  const haste = min<f32>(worstLoad, 1.5);
  return u32(body.corners === 3 ? (side / 12 + 2) * haste : side * 8);
}

/** Whether any spring is past the tear ratio. */
export function isOverloaded(body: BodyRecord): bool {
  return findLoads(body, 1, changetype<List<f32>>(0), false) > 1;
}

/** Returns a CrackRecord. `source` is the particles' column, and `room` the most particles that may be added. */
export function tearBody(body: BodyRecord, source: List<u32>, room: u32): usize {
  const crack = beginCrack(body, source, room);
  const count = body.particleCount;
  const tear = changetype<Tear>(listOf<u8>(crack, offsetof<Tear>()));
  tear.crack = crack;
  tear.stretch = changetype<Stretch>(listOf<u8>(crack, offsetof<Stretch>()));
  tear.loads = listOf<f32>(crack, count);
  tear.tips = listOf<u64>(crack, count + 2);
  tear.queued = listOf<u8>(crack, count);
  tear.found = listOf<u32>(crack, FEWEST_CELLS);
  tear.pins = listOf<u32>(crack, count);
  for (let p: u32 = 0; p < count; p++) if (body.pinned[p]) tear.pins[tear.pinCount++] = p;
  tear.runningLoad = body.corners === 3 ? RUNNING_LOAD : RUNNING_LOAD / 2;
  tear.splitsLeft = splitsATick(body, findLoads(body, tear.runningLoad, tear.loads, true));
  tear.triesLeft = TRIES_A_SPLIT * tear.splitsLeft;

  const starts = listOf<u64>(crack, count + 2);
  // Copies come last, and every tip is beside one.
  for (let copy = count - 1; copy > 0 && source[copy] !== copy; copy--) {
    for (let i = crack.starStarts[copy]; i < crack.starStarts[copy + 1]; i++)
      for (let k: u32 = 0; k < body.corners; k++) offerTip(tear, cornerOf(body, crack.stars[i], k));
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
  while (starts[0] > 0 && mayGoOn(tear) && crack.copyCount === 0) {
    const particle = pop(starts);
    if (relieved && tear.loads[particle] <= DESPERATE_LOAD) continue;
    if (trySplit(tear, particle)) runCracks(tear);
  }
  return finishCrack(crack);
}
