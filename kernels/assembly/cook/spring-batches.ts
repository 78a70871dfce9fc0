/** Packs a body's springs four to a batch, family by family and colour by colour. */
import { Family } from '../../../components/enums';
import { MAX_FORCE_SPRING_PHASE_SQUARED } from '../../tolerances/forces';
import { EQUAL_MASS_TOLERANCE } from '../../tolerances/solve';
import { SWEEP_COMPLIANCE } from '../../tolerances/traced';
import { BodyRecord, dummyParticle, isCloth } from '../layout/body';
import { EVEN, SpringBatch } from '../layout/constraints';
import { lane2, splat, zero } from '../math/vector';
import { free, List, NONE, rawList, reserveList, reserveRows, scratch } from '../memory';
import { dampingMemory, stiffnessOf } from '../solve/material';
import { isTraced } from '../solve/traced';
import { isChained } from './chains';
import { OVERFLOW, sortByColour } from './colouring';
import { edgeStiffnessOf } from './traced';

/** k / (k + 1), which is 1 for a rigid constraint. */
// @inline
function saturate(k: f32): f32 {
  return k < 1e9 ? k / (k + 1) : 1;
}

/**
 * W / (W + α̃) for a spring and its damper. The sweep adds compliance of its own. On the edges between traced
 * threads, that compliance is subtracted beforehand.
 */
// @inline
function stiffnessFactor(body: BodyRecord, stiffness: f32, inverseEffectiveMass: f32): f32 {
  const scaled = stiffness * inverseEffectiveMass * body.params.step * body.params.step;
  const lost: f32 = isTraced(body) ? (SWEEP_COMPLIANCE * scaled) / f32(body.params.iterations) : 0;
  return lost < 1 ? saturate(scaled / ((1 - lost) * (1 - dampingMemory(body)))) : 1;
}

/** Whether two particles weigh the same but for rounding. */
// @inline
function isEven(body: BodyRecord, a: u32, b: u32): bool {
  return (
    abs<f32>(body.particles.inverseMass[a] - body.particles.inverseMass[b]) <
    EQUAL_MASS_TOLERANCE * body.particles.inverseMass[a]
  );
}

/** Puts a colour's uneven springs first. Their order does not matter, and the rest then fill even batches. */
function unevenFirst(body: BodyRecord, ends: List<u32>, order: List<u32>, from: u32, to: u32): void {
  for (let i = from; i < to; i++) {
    const spring = order[i];
    if (isEven(body, ends[2 * spring], ends[2 * spring + 1])) continue;
    order[i] = order[from];
    order[from++] = spring;
  }
}

function clearBatch(body: BodyRecord, index: u32): void {
  const batch = body.constraints.springBatches[index];
  const dummy = i32x4.splat(i32(dummyParticle(body)));
  v128.store(changetype<usize>(batch), dummy, offsetof<SpringBatch>('a0'));
  v128.store(changetype<usize>(batch), dummy, offsetof<SpringBatch>('b0'));
  batch.restLength = splat(1);
  batch.stiffnessFactor = zero();
  batch.fraction = splat(EVEN);
  v128.store(body.constraints.springs.addressOf(4 * index), i32x4.splat(NONE));
  if (isCloth(body)) body.constraints.springInverseMasses[index] = splat(1);
  if (body.params.forceSprings) body.constraints.springRates[index] = zero();
}

// @inline
function fillLane(body: BodyRecord, index: u32, lane: u32, spring: u32): void {
  const a = body.topology.springEnds[2 * spring];
  const b = body.topology.springEnds[2 * spring + 1];
  const inverseEffectiveMass = body.particles.inverseMass[a] + body.particles.inverseMass[b];
  const stiffness = isTraced(body) ? edgeStiffnessOf(body, spring) : stiffnessOf(body, spring);
  const at = changetype<usize>(body.constraints.springBatches[index]) + lane * sizeof<f32>();
  store<usize>(at, body.particles.position.addressOf(a), offsetof<SpringBatch>('a0'));
  store<usize>(at, body.particles.position.addressOf(b), offsetof<SpringBatch>('b0'));
  store<f32>(at, body.topology.springRestLength[spring], offsetof<SpringBatch>('restLength'));
  store<f32>(
    at,
    isEven(body, a, b) ? EVEN : body.particles.inverseMass[a] / inverseEffectiveMass,
    offsetof<SpringBatch>('fraction'),
  );
  body.constraints.springs[4 * index + lane] = spring;
  if (isCloth(body))
    changetype<List<f32>>(body.constraints.springInverseMasses)[4 * index + lane] = inverseEffectiveMass;
  const factor: f32 = body.params.forceSprings ? 0 : stiffnessFactor(body, stiffness, inverseEffectiveMass);
  store<f32>(at, factor, offsetof<SpringBatch>('stiffnessFactor'));
  if (body.params.forceSprings)
    store<f32>(body.constraints.springRates.addressOf(index) + lane * sizeof<f32>(), stiffness);
}

/**
 * Force springs are refused unless they are stable, but a tear can leave a sliver of mass on whole springs. This
 * softens those. Gershgorin's theorem bounds ω² by Σ k (wᵢ + √(wᵢ wⱼ)).
 */
function softenUnstable(body: BodyRecord): void {
  const bounds = scratch<f32>(body.particles.count);
  const first = body.particles.position.addressOf(0);
  for (let pass = 0; pass < 2; pass++) {
    for (let i: u32 = 0; i < 4 * body.constraints.springBatchCount; i++) {
      const at = changetype<usize>(body.constraints.springBatches[i / 4]) + (i % 4) * sizeof<usize>();
      const a = u32(load<usize>(at, offsetof<SpringBatch>('a0')) - first) / sizeof<v128>();
      const b = u32(load<usize>(at, offsetof<SpringBatch>('b0')) - first) / sizeof<v128>();
      if (a === b) continue;
      const rates = changetype<List<f32>>(body.constraints.springRates);
      if (pass === 0) {
        const shared = sqrt<f32>(body.particles.inverseMass[a]) * sqrt<f32>(body.particles.inverseMass[b]);
        bounds[a] += rates[i] * (body.particles.inverseMass[a] + shared);
        bounds[b] += rates[i] * (body.particles.inverseMass[b] + shared);
      } else {
        rates[i] *= min<f32>(
          1,
          MAX_FORCE_SPRING_PHASE_SQUARED /
            (max<f32>(bounds[a], bounds[b]) * body.params.step * body.params.step),
        );
      }
    }
  }
  free(bounds);
}

function reserveBatches(body: BodyRecord, count: u32): void {
  const constraints = body.constraints;
  constraints.springBatches = reserveRows(body, constraints.springBatches, count);
  constraints.springs = reserveList(body, constraints.springs, 4 * count);
  constraints.springExtensions = reserveList(body, constraints.springExtensions, count);
  if (isCloth(body))
    constraints.springInverseMasses = reserveList(body, constraints.springInverseMasses, count);
  if (body.params.forceSprings) constraints.springRates = reserveList(body, constraints.springRates, count);
}

export function cookSpringBatches(body: BodyRecord): void {
  body.constraints.springBatchCount = 0;
  if (isChained(body, Family.structural) && !(lane2(body.params.familyStiffness) > 0)) return;
  const chosen = rawList<u32>(body.topology.springCount);
  const ends = rawList<u32>(2 * body.topology.springCount);
  const order = rawList<u32>(body.topology.springCount);
  const starts = scratch<u32>(OVERFLOW + 3);
  let batches: u32 = 0;
  // The family that is solved last is met best, so the structural springs come last.
  for (let family: i32 = Family.bending; family >= Family.structural; family--) {
    if (isChained(body, family)) continue;
    let count: u32 = 0;
    for (let i: u32 = 0; i < body.topology.springCount; i++) {
      const spring = body.topology.springEntities[i];
      if (body.topology.springFamily[spring] !== family || !(stiffnessOf(body, spring) > 0)) continue;
      const a = body.topology.springEnds[2 * spring];
      const b = body.topology.springEnds[2 * spring + 1];
      if (body.particles.inverseMass[a] + body.particles.inverseMass[b] === 0) continue;
      ends[2 * count] = a;
      ends[2 * count + 1] = b;
      chosen[count++] = spring;
    }
    if (count === 0) continue;
    sortByColour(ends, count, 2, body.particles.count, order, starts);

    let needed = batches + starts[OVERFLOW + 1] - starts[OVERFLOW];
    for (let colour: u32 = 0; colour < OVERFLOW; colour++)
      needed += (starts[colour + 1] - starts[colour] + 3) / 4;
    reserveBatches(body, max(needed, body.topology.springCount / 4 + 16));

    for (let colour: u32 = 0; colour <= OVERFLOW; colour++) {
      const lanes: u32 = colour === OVERFLOW ? 1 : 4;
      unevenFirst(body, ends, order, starts[colour], starts[colour + 1]);
      for (let i = starts[colour], end = starts[colour + 1]; i < end; i += lanes, batches++) {
        const used = min(lanes, end - i);
        if (used < 4) clearBatch(body, batches);
        for (let lane: u32 = 0; lane < used; lane++) fillLane(body, batches, lane, chosen[order[i + lane]]);
      }
    }
  }
  body.constraints.springBatchCount = batches;
  if (body.params.forceSprings && body.topology.torn) softenUnstable(body);
  free(starts);
  free(order);
  free(ends);
  free(chosen);
}
