/** Gives each tetrahedron a volume constraint of energy ½ K (V − V₀)² / V₀. */
import { free, reserveRows } from '../memory';
import { BodyRecord } from '../records';
import { RECOVERY_SPEED, Volume } from '../solve/volumes';
import { lane0, length, sub } from '../vector';
import { saturate } from './spring-batches';
import { colouredOrder } from './colouring';
import { inverseMasses, storeCorners } from './hinges';
import { sixVolumes } from './masses';

export function cookVolumes(body: BodyRecord): void {
  body.volumeCount = 0;
  if (body.corners !== 4 || body.volumeStiffness === 0) return;
  const cells = body.cells;
  const rest = body.rest;
  const order = colouredOrder(cells, body.cellCount, body.particleCount);
  body.volumes = reserveRows(body, body.volumes, body.cellCount);
  for (let i: u32 = 0; i < body.cellCount; i++) {
    const t = order[i];
    const w = inverseMasses(body, cells, t);
    const size = sixVolumes(
      rest[cells[4 * t]],
      rest[cells[4 * t + 1]],
      rest[cells[4 * t + 2]],
      rest[cells[4 * t + 3]],
    );
    if (!v128.any_true(w) || !(size > 0)) continue;
    const volume = body.volumes[body.volumeCount++];
    storeCorners(volume, body, cells, t);
    v128.store(changetype<usize>(volume), w, offsetof<Volume>('inverseMassA'));
    volume.restSize = size;
    volume.compliance = (6 * size) / (body.volumeStiffness * body.step * body.step) + 1e-30;
    // It must outrun the springs, which in a substep undo a share of an edge that grows with μ h² / ρ L².
    const edge = length(sub(rest[cells[4 * t]], rest[cells[4 * t + 1]]));
    const firmness = saturate(
      (2 * lane0(body.familyStiffness) * body.step * body.step) / (body.density * edge * edge),
    );
    volume.mostMove = RECOVERY_SPEED * body.step + 0.5 * firmness * edge;
  }
  free(order);
}
