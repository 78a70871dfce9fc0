/** Gives each tetrahedron a volume constraint of energy ½ K (V − V₀)² / V₀, and packs them four to a batch. */
import { free, reserveRows, scratch } from '../memory';
import { BodyRecord } from '../records';
import { RECOVERY_SPEED, VolumeBatch } from '../solve/volumes';
import { lane0, length, splat, sub } from '../vector';
import { colouredOrder } from './colouring';
import { sixVolumes } from './masses';
import { saturate } from './spring-batches';

/** Adds a batch whose lanes do nothing. */
function addBatch(body: BodyRecord): void {
  const batch = body.volumeBatches[body.volumeBatchCount++];
  memory.fill(changetype<usize>(batch), 0, offsetof<VolumeBatch>());
  batch.a =
    batch.b =
    batch.c =
    batch.d =
      i32x4.splat(i32(changetype<usize>(body) + offsetof<BodyRecord>('dummy')));
  batch.compliance = splat(1);
}

/** `first` is where the tetrahedron's corners begin in the cells. */
function fillLane(body: BodyRecord, lane: u32, first: u32): void {
  const cells = body.cells;
  const rest = body.rest;
  const at = changetype<usize>(body.volumeBatches[body.volumeBatchCount - 1]) + lane * sizeof<f32>();
  for (let k: u32 = 0; k < 4; k++) {
    const particle = cells[first + k];
    store<usize>(at + k * sizeof<v128>(), body.position.addressOf(particle), offsetof<VolumeBatch>('a'));
    store<f32>(at + k * sizeof<v128>(), body.inverseMass[particle], offsetof<VolumeBatch>('inverseMassA'));
  }
  const size = max<f32>(
    0,
    sixVolumes(rest[cells[first]], rest[cells[first + 1]], rest[cells[first + 2]], rest[cells[first + 3]]),
  );
  const stepSquared = body.step * body.step;
  store<f32>(at, size, offsetof<VolumeBatch>('restSize'));
  store<f32>(
    at,
    (6 * size) / (body.volumeStiffness * stepSquared) + 1e-30,
    offsetof<VolumeBatch>('compliance'),
  );
  // It must outrun the springs, which in a substep undo a share of an edge that grows with μ h² / ρ L².
  const edge = length(sub(rest[cells[first]], rest[cells[first + 1]]));
  const firmness = saturate((2 * lane0(body.familyStiffness) * stepSquared) / (body.density * edge * edge));
  store<f32>(at, RECOVERY_SPEED * body.step + 0.5 * firmness * edge, offsetof<VolumeBatch>('mostMove'));
}

export function cookVolumes(body: BodyRecord): void {
  body.volumeBatchCount = 0;
  if (body.corners !== 4 || body.volumeStiffness === 0) return;
  const order = colouredOrder(body.cells, body.cellCount, body.particleCount);
  // The latest batch that each particle is in, counted from 1.
  const latest = scratch<u32>(body.particleCount);
  let room: u32 = 0;
  for (let i: u32 = 0, lane: u32 = 4; i < body.cellCount; i++) {
    const first = order[i] * 4;
    let mobility: f32 = 0;
    let clashes = false;
    for (let k = first; k < first + 4; k++) {
      mobility += body.inverseMass[body.cells[k]];
      if (latest[body.cells[k]] === body.volumeBatchCount) clashes = true;
    }
    if (mobility === 0) continue;
    if (clashes || lane === 4) {
      if (body.volumeBatchCount === room)
        body.volumeBatches = reserveRows(body, body.volumeBatches, (room += (body.cellCount - i) / 4 + 32));
      addBatch(body);
      lane = 0;
    }
    fillLane(body, lane++, first);
    for (let k = first; k < first + 4; k++) latest[body.cells[k]] = body.volumeBatchCount;
  }
  free(latest);
  free(order);
}
