/** Gives each tetrahedron a volume constraint of energy ½ K (V − V₀)² / V₀, and packs them four to a batch. */
import { VOLUME_RECOVERY_SPEED } from '../../tolerances/solve';
import { BodyRecord, dummyParticle, isSolid } from '../layout/body';
import { VolumeBatch } from '../layout/constraints';
import { lane0, length, sixVolumes, splat, sub } from '../math/vector';
import { free, reserveRows, scratch } from '../memory';
import { densityScale, stiffnessScale } from '../solve/material';
import { colouredOrder } from './colouring';
import { saturate } from './spring-batches';

/** Adds a batch whose lanes do nothing. */
function addBatch(body: BodyRecord): void {
  const batch = body.constraints.volumeBatches[body.constraints.volumeBatchCount++];
  memory.fill(changetype<usize>(batch), 0, offsetof<VolumeBatch>());
  batch.a = batch.b = batch.c = batch.d = i32x4.splat(i32(dummyParticle(body)));
  batch.compliance = splat(1);
}

/** `first` is where the tetrahedron's corners begin in the cells. */
function fillLane(body: BodyRecord, lane: u32, first: u32): void {
  const cells = body.topology.cells;
  const rest = body.particles.rest;
  const at =
    changetype<usize>(body.constraints.volumeBatches[body.constraints.volumeBatchCount - 1]) +
    lane * sizeof<f32>();
  for (let k: u32 = 0; k < 4; k++) {
    const particle = cells[first + k];
    store<usize>(
      at + k * sizeof<v128>(),
      body.particles.position.addressOf(particle),
      offsetof<VolumeBatch>('a'),
    );
    store<f32>(
      at + k * sizeof<v128>(),
      body.particles.inverseMass[particle],
      offsetof<VolumeBatch>('inverseMassA'),
    );
  }
  const size = max<f32>(
    0,
    sixVolumes(rest[cells[first]], rest[cells[first + 1]], rest[cells[first + 2]], rest[cells[first + 3]]),
  );
  const scaledStep: f32 =
    0.5 *
    (stiffnessScale(body, cells[first], cells[first + 1]) +
      stiffnessScale(body, cells[first + 2], cells[first + 3])) *
    (body.params.step * body.params.step);
  store<f32>(at, size, offsetof<VolumeBatch>('restSize'));
  store<f32>(
    at,
    (6 * size) / (body.params.volumeStiffness * scaledStep) + 1e-30,
    offsetof<VolumeBatch>('compliance'),
  );
  // The volume constraint must outrun the springs, which in a substep undo a fraction of an edge that grows with μ h²
  // / ρ L².
  const edge = length(sub(rest[cells[first]], rest[cells[first + 1]]));
  const stiffnessFactor = saturate(
    (2 * lane0(body.params.familyStiffness) * scaledStep) /
      (body.params.density * densityScale(body, cells[first]) * edge * edge),
  );
  store<f32>(
    at,
    VOLUME_RECOVERY_SPEED * body.params.step + 0.5 * stiffnessFactor * edge,
    offsetof<VolumeBatch>('mostMove'),
  );
}

export function cookVolumes(body: BodyRecord): void {
  body.constraints.volumeBatchCount = 0;
  if (!isSolid(body) || body.params.volumeStiffness === 0) return;
  const order = colouredOrder(body.topology.cells, body.topology.cellCount, body.particles.count);
  // The latest batch that each particle is in, counted from 1.
  const latest = scratch<u32>(body.particles.count);
  let room: u32 = 0;
  for (let i: u32 = 0, lane: u32 = 4; i < body.topology.cellCount; i++) {
    const first = order[i] * 4;
    let inverseEffectiveMass: f32 = 0;
    let clashes = false;
    for (let k = first; k < first + 4; k++) {
      inverseEffectiveMass += body.particles.inverseMass[body.topology.cells[k]];
      if (latest[body.topology.cells[k]] === body.constraints.volumeBatchCount) clashes = true;
    }
    if (inverseEffectiveMass === 0) continue;
    if (clashes || lane === 4) {
      if (body.constraints.volumeBatchCount === room)
        body.constraints.volumeBatches = reserveRows(
          body,
          body.constraints.volumeBatches,
          (room += (body.topology.cellCount - i) / 4 + 32),
        );
      addBatch(body);
      lane = 0;
    }
    fillLane(body, lane++, first);
    for (let k = first; k < first + 4; k++)
      latest[body.topology.cells[k]] = body.constraints.volumeBatchCount;
  }
  free(latest);
  free(order);
}
