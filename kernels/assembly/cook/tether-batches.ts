/**
 * Gives the tethers the stiffness that the solver loses, and no more. One sweep leaves a spring as if it had an extra
 * compliance of h² w, so of a fabric's stiffness k the share k h² w / (1 + k h² w) is missing. A strip of length L and
 * density σ that hangs from the pins extends by σ g d (L − d/2) / k at the distance d; a tether of stiffness
 * m k / (σ d (L − d/2)) holds a particle there. Stiff, fine cloth thus gets hard tethers and stretchy cloth soft ones.
 */
import { NONE, reserveRows } from '../memory';
import { BodyRecord } from '../records';
import { TetherBatch } from '../solve/tethers';
import { lane0 } from '../vector';
import { saturate } from './spring-batches';

export function cookTetherBatches(body: BodyRecord): void {
  body.tetherBatchCount = 0;
  if (!body.useTethers || body.pinCount === 0) return;
  const count = body.particleCount;
  let longest: f32 = 0;
  for (let p: u32 = 0; p < count; p++) {
    if (body.nearestPin[p] !== NONE && body.pinDistance[p] > longest) longest = body.pinDistance[p];
  }
  const stiffness = lane0(body.familyStiffness) * body.step * body.step;
  const missing = saturate((stiffness * f32(count)) / (f32(body.totalMass) * f32(body.iterations)));
  const strength: f32 = body.forceSprings ? 0 : (missing * stiffness) / body.density;

  body.tetherBatchCount = (count + 3) / 4;
  body.tetherBatches = reserveRows(body, body.tetherBatches, body.tetherBatchCount);
  for (let p: u32 = 0; p < 4 * body.tetherBatchCount; p++) {
    const tied =
      p < count && body.inverseMass[p] > 0 && body.nearestPin[p] !== NONE && body.pinDistance[p] > 0;
    const distance: f32 = tied ? body.pinDistance[p] : 1;
    const at = changetype<usize>(body.tetherBatches[p / 4]) + (p % 4) * sizeof<f32>();
    store<usize>(at, body.position.addressOf(tied ? body.nearestPin[p] : p), offsetof<TetherBatch>('pin0'));
    store<f32>(at, distance, offsetof<TetherBatch>('length'));
    store<f32>(
      at,
      tied ? saturate(strength / (distance * (longest - 0.5 * distance))) : 0,
      offsetof<TetherBatch>('firmness'),
    );
  }
}
