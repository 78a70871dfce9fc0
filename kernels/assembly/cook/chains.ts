/** Fills a body's chains from the threads of its cooked topology. */
import { Family } from '../../../components/enums';
import {
  MAX_EVEN_LINK_RATIO,
  MAX_EVEN_PUSH_RATIO,
  MIN_PUSHING_LINK,
  SHEAR_PUSH_FRACTION,
  THREAD_PUSH_FRACTION,
} from '../../tolerances/solve';
import { BodyRecord, cookedOf, dummyParticle, isRope } from '../layout/body';
import { ChainBatch, ChainRow } from '../layout/chains';
import { ThreadBatches } from '../layout/cooked-topology';
import { add, div, greater, lane0, lane1, lesser, mul, scale, splat, TINY, zero } from '../math/vector';
import { exists, List, next, NONE, reserveList, reserveRows, skip } from '../memory';
import { NO_LINK } from '../solve/chain-limits';
import { dampingMemory, maxStiffness, minCompliance, stiffnessOf } from '../solve/material';
import { isTraced } from '../solve/traced';
import { cookThreads } from './threads';

/** In m. A lane past the end of its chain has this rest length, so that it is never in tension. */
export const NO_LENGTH: f32 = 1e4;

/** Whether the springs of a family are solved as chains, and not one by one. */
// @inline
export function isChained(body: BodyRecord, family: Family): bool {
  return !exists(body.traced.nodes) && !body.params.forceSprings && family !== Family.bending;
}

/** Writes one lane of a batch. It leaves the plain inverse mass in `inverseMass`, and the stiffness in `compliance`. */
function fillLane(body: BodyRecord, batch: ChainBatch, lane: u32, ends: List<u32>, springs: List<u32>): void {
  const topology = body.topology;
  const inverseMass = body.particles.inverseMass;
  const position = body.particles.position;
  const entities = topology.springEntities;
  const springEnds = topology.springEnds;
  const restLengths = topology.springRestLength;
  let at = changetype<usize>(batch.first) + lane * sizeof<f32>();
  let i = lane;
  let last = NONE;
  for (; ends[i] !== NONE; i += 4, at += offsetof<ChainRow>()) {
    const spring = entities[ends[i] >> 1];
    const end = 2 * spring + (ends[i] & 1);
    const p = springEnds[end];
    last = springEnds[end ^ 1];
    springs[i] = spring;
    store<usize>(at, position.addressOf(p), offsetof<ChainRow>('particles'));
    store<f32>(at, inverseMass[p], offsetof<ChainRow>('inverseMass'));
    store<f32>(at, restLengths[spring], offsetof<ChainRow>('restLength'));
    store<f32>(at, stiffnessOf(body, spring), offsetof<ChainRow>('compliance'));
  }
  const address = last === NONE ? dummyParticle(body) : position.addressOf(last);
  for (let w: f32 = last === NONE ? 0 : inverseMass[last]; i < 4 * (batch.links + 1); w = 0) {
    springs[i] = NONE;
    store<usize>(at, address, offsetof<ChainRow>('particles'));
    store<f32>(at, w, offsetof<ChainRow>('inverseMass'));
    store<f32>(at, NO_LENGTH, offsetof<ChainRow>('restLength'));
    i += 4;
    at += offsetof<ChainRow>();
  }
}

/** Turns what `fillLane` left into the values for this length of substep. */
export function weighBatch(body: BodyRecord, batch: ChainBatch): void {
  const squaredStep = splat(body.params.step * body.params.step);
  const fraction = splat(1 - dampingMemory(body));
  const stiffest = splat(maxStiffness(body));
  const noLink = splat(NO_LINK);
  const least = minCompliance(body);
  let row = batch.first;
  for (let i: u32 = 0; i <= batch.links; i++, row = next(row)) {
    const unlinked = f32x4.eq(row.restLength, splat(NO_LENGTH));
    const compliance = lesser(div(fraction, lesser(row.compliance, stiffest)), noLink);
    row.compliance = v128.bitselect(noLink, compliance, unlinked);
    row.inverseMass = mul(row.inverseMass, squaredStep);
    row.tension = row.extension = zero();
  }
  row = batch.first;
  let uneven = zero();
  for (let links = batch.links; links > 0; links--, row = next(row)) {
    row.compliance = greater(row.compliance, scale(add(row.inverseMass, next(row).inverseMass), least));
    const longer = greater(row.restLength, next(row).restLength);
    const isOver = f32x4.gt(longer, scale(lesser(row.restLength, next(row).restLength), MAX_EVEN_LINK_RATIO));
    uneven = v128.or(uneven, v128.and(isOver, f32x4.lt(longer, splat(NO_LENGTH))));
  }
  batch.isUneven = isTraced(body) || v128.any_true(uneven);
}

/** Appends the batches of a family, for which there must be room. */
function addChains(body: BodyRecord, threads: ThreadBatches, pushFraction: f32): void {
  const chains = body.chains;
  let ends = threads.ends;
  let longest: u32 = 0;
  for (let i: u32 = 0; i < threads.count; i++) {
    const batch = chains.batches[chains.batchCount++];
    const springs = skip(chains.springs, 4 * chains.rowCount);
    batch.first = chains.rows[chains.rowCount];
    batch.links = threads.links[i];
    batch.pushFraction = pushFraction;
    for (let lane: u32 = 0; lane < 4; lane++) fillLane(body, batch, lane, ends, springs);
    weighBatch(body, batch);
    chains.rowCount += batch.links + 1;
    ends = skip(ends, 4 * (batch.links + 1));
    longest = max(longest, batch.links);
  }
  chains.scratch = reserveRows(body, chains.scratch, longest + 3);
}

/**
 * The force with which a rope's shortest link can push, in N. When a winch or an anchor slows, every link pushes as hard as it may.
 * If those forces differed, the particle between two links would be shot along the rope, and fling the load. It is 0 for even links.
 */
function evenPushOf(body: BodyRecord): f32 {
  const topology = body.topology;
  let shortest = body.contact.spacing;
  let longest = shortest;
  for (let i: u32 = 0; i < topology.springCount; i++) {
    const length = topology.springRestLength[topology.springEntities[i]];
    shortest = min<f32>(shortest, length);
    longest = max<f32>(longest, length);
  }
  if (longest < MAX_EVEN_PUSH_RATIO * shortest) return 0;
  const fraction = max<f32>(MIN_PUSHING_LINK, shortest / (body.contact.spacing + TINY));
  return body.chains.mostPush * body.contact.spacing * fraction * fraction;
}

/** The last constraint solved has the least error, so the order is: shear threads, then structural threads, longest last. */
export function cookChains(body: BodyRecord): void {
  const chains = body.chains;
  chains.batchCount = chains.rowCount = 0;
  chains.evenPush = 0;
  if (!isChained(body, Family.structural)) return;
  const cooked = cookedOf(body);
  const hasShear = lane1(body.params.familyStiffness) > 0;
  const hasStructural = lane0(body.params.familyStiffness) > 0;
  if (hasShear && !exists(cooked.shearThreads)) cooked.shearThreads = cookThreads(body, Family.shear);
  if (hasStructural && !exists(cooked.structuralThreads))
    cooked.structuralThreads = cookThreads(body, Family.structural);
  const shear = cooked.shearThreads;
  const structural = cooked.structuralThreads;
  const batches = (hasShear ? shear.count : 0) + (hasStructural ? structural.count : 0);
  const rows = (hasShear ? shear.rowCount : 0) + (hasStructural ? structural.rowCount : 0);
  chains.batches = reserveRows(body, chains.batches, batches);
  chains.rows = reserveRows(body, chains.rows, rows);
  chains.springs = reserveList(body, chains.springs, 4 * rows);
  // A balloon is curved both ways. With diagonals that push, its cells would be a rigid dome, and stand when it is empty.
  if (hasShear) addChains(body, shear, body.params.pressure > 0 ? 0 : SHEAR_PUSH_FRACTION);
  chains.firstStructural = chains.batchCount;
  if (hasStructural) addChains(body, structural, THREAD_PUSH_FRACTION);
  // A rope under a load gets hundreds of times its mass. If a crushed link stiffened with that, it would fling the load.
  const pointMass = body.params.density * body.contact.spacing;
  chains.mostPush = isRope(body)
    ? (THREAD_PUSH_FRACTION * pointMass) / (2 * body.params.step * body.params.step)
    : Infinity;
  if (isRope(body) && !body.skin.enabled) chains.evenPush = evenPushOf(body);
}
