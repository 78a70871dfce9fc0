/**
 * Gives the tethers the stiffness that the solver loses, and no more. One sweep leaves a spring as if it had an extra
 * compliance of h² w, so of a fabric's stiffness k the share k h² w / (1 + k h² w) is missing. A strip of length L and
 * density σ that hangs from the pins extends by σ g d (L − d/2) / k at the distance d; a tether of stiffness
 * m k / (σ d (L − d/2)) holds a particle there. Stiff, fine cloth thus gets hard tethers and stretchy cloth soft ones.
 */
import { NONE, reserveRows, skip } from '../memory';
import { BodyRecord } from '../records';
import { TetherBatch } from '../solve/tethers';
import { dot, lane0, sub, TINY } from '../vector';
import { saturate } from './spring-batches';

/**
 * The share of a tether's stiffness that a second tie has. It adds nothing where it pulls the same way as the first.
 * Where the two pull against each other, both sides' ties cross the seam between them, and each makes up half.
 */
// @inline
function secondShare(body: BodyRecord, p: u32, pin: u32): f32 {
  const first = sub(body.rest[body.nearestPin[p]], body.rest[p]);
  const second = sub(body.rest[pin], body.rest[p]);
  const cosine = dot(first, second) / sqrt<f32>(max<f32>(dot(first, first) * dot(second, second), TINY));
  return max<f32>(0.25 * (1 - cosine), TINY);
}

function cookTie(body: BodyRecord, tie: u32, strength: f32): void {
  const count = body.particleCount;
  const pins = skip(body.nearestPin, tie * count);
  const distances = skip(body.pinDistance, tie * count);
  let longest: f32 = 0;
  for (let p: u32 = 0; p < count; p++) if (pins[p] !== NONE && distances[p] > longest) longest = distances[p];
  for (let p: u32 = 0; p < 4 * body.tetherBatchCount; p++) {
    const tied = p < count && body.inverseMass[p] > 0 && pins[p] !== NONE && distances[p] > 0;
    const distance: f32 = tied ? distances[p] : 1;
    const share: f32 = tied && tie > 0 ? secondShare(body, p, pins[p]) : 1;
    const at =
      changetype<usize>(body.tetherBatches[tie * body.tetherBatchCount + p / 4]) + (p % 4) * sizeof<f32>();
    store<usize>(at, body.position.addressOf(tied ? pins[p] : p), offsetof<TetherBatch>('pin0'));
    store<f32>(at, distance, offsetof<TetherBatch>('length'));
    store<f32>(
      at,
      tied ? saturate((share * strength) / (distance * (longest - 0.5 * distance))) : 0,
      offsetof<TetherBatch>('firmness'),
    );
  }
}

export function cookTetherBatches(body: BodyRecord): void {
  const count = body.particleCount;
  body.tetherBatchCount = body.tieCount > 0 ? (count + 3) / 4 : 0;
  body.firmnessKept = 1;
  if (body.tieCount === 0) return;
  const stiffness = lane0(body.familyStiffness) * body.step * body.step;
  const missing = saturate((stiffness * f32(count)) / (f32(body.totalMass) * f32(body.iterations)));
  const strength: f32 = body.forceSprings ? 0 : (missing * stiffness) / body.density;
  body.tetherBatches = reserveRows(body, body.tetherBatches, body.tieCount * body.tetherBatchCount);
  for (let tie: u32 = 0; tie < body.tieCount; tie++) cookTie(body, tie, strength);
}
