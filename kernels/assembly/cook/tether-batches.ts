/**
 * Gives the tethers the stiffness that the solver loses, and no more. One sweep leaves a spring as if it had an extra
 * compliance of h² w, so of a fabric's stiffness k the fraction k h² w / (1 + k h² w) is missing. A strip of length L and
 * density σ that hangs from the pins extends by σ g d (L − d/2) / k at the distance d; a tether of stiffness
 * m k / (σ d (L − d/2)) holds a particle there. Stiff, fine cloth thus gets hard tethers and stretchy cloth soft ones.
 */
import { BodyRecord } from '../layout/body';
import { TetherBatch } from '../layout/tethers';
import { dot, lane0, sub, TINY } from '../math/vector';
import { NONE, reserveRows, skip } from '../memory';
import { usesTethers } from './geodesics';
import { saturate } from './spring-batches';

/**
 * The stiffness of a second tether, as a fraction of a first tether's. It is 0 where both pull in the same direction.
 * Where they pull against each other, the tethers of both pins cross the same springs, so the fraction is a half.
 */
// @inline
function secondFraction(body: BodyRecord, p: u32, pin: u32): f32 {
  const first = sub(body.particles.rest[body.tethers.pins[p]], body.particles.rest[p]);
  const second = sub(body.particles.rest[pin], body.particles.rest[p]);
  const cosine = dot(first, second) / sqrt<f32>(max<f32>(dot(first, first) * dot(second, second), TINY));
  return max<f32>(0.25 * (1 - cosine), TINY);
}

function cookTethers(body: BodyRecord, index: u32, strength: f32): void {
  const count = body.particles.count;
  const pins = skip(body.tethers.pins, index * count);
  const distances = skip(body.tethers.distances, index * count);
  let longest: f32 = 0;
  for (let p: u32 = 0; p < count; p++) if (pins[p] !== NONE && distances[p] > longest) longest = distances[p];
  for (let p: u32 = 0; p < 4 * body.tethers.batchCount; p++) {
    const tethered = p < count && body.particles.inverseMass[p] > 0 && pins[p] !== NONE && distances[p] > 0;
    const distance: f32 = tethered ? distances[p] : 1;
    const fraction: f32 = tethered && index > 0 ? secondFraction(body, p, pins[p]) : 1;
    const at =
      changetype<usize>(body.tethers.batches[index * body.tethers.batchCount + p / 4]) +
      (p % 4) * sizeof<f32>();
    store<usize>(
      at,
      body.particles.position.addressOf(tethered ? pins[p] : p),
      offsetof<TetherBatch>('pin0'),
    );
    store<f32>(at, distance, offsetof<TetherBatch>('length'));
    store<f32>(
      at,
      tethered ? saturate((fraction * strength) / (distance * (longest - 0.5 * distance))) : 0,
      offsetof<TetherBatch>('stiffnessFactor'),
    );
  }
}

export function cookTetherBatches(body: BodyRecord): void {
  const count = body.particles.count;
  body.tethers.batchCount = body.tethers.perParticle > 0 && usesTethers(body) ? (count + 3) / 4 : 0;
  if (body.tethers.batchCount === 0) return;
  const stiffness =
    lane0(body.params.familyStiffness) *
    body.particles.leastStiffnessScale *
    body.params.step *
    body.params.step;
  const missing = saturate(
    (stiffness * f32(count)) / (f32(body.particles.totalMass) * f32(body.params.iterations)),
  );
  const strength: f32 = body.params.forceSprings ? 0 : (missing * stiffness) / body.params.density;
  body.tethers.batches = reserveRows(
    body,
    body.tethers.batches,
    body.tethers.perParticle * body.tethers.batchCount,
  );
  for (let index: u32 = 0; index < body.tethers.perParticle; index++) cookTethers(body, index, strength);
}
