/** The kernels of a rope's winches. See systems/solve/winch/. */
import { BodyRecord } from '../layout/body';
import { ChainRow } from '../layout/chains';
import { ContactKind, contactPairsOf, meetsBySurface } from '../layout/contact-pair';
import { zero } from '../math/vector';
import { List, NONE } from '../memory';
import { slidLength } from './sliding/links';

// @inline
export function isWinding(body: BodyRecord): bool {
  return body.winch.firstTravel !== 0 || body.winch.lastTravel !== 0;
}

/** Where the chains hold a spring's rest length, or 0 for a spring that has no stiffness. */
function restLengthAddress(body: BodyRecord, spring: u32): usize {
  const chains = body.chains;
  for (let i: u32 = 0; i < 4 * chains.rowCount; i++) {
    if (chains.springs[i] === spring)
      return (
        changetype<usize>(chains.rows[i >> 2]) + offsetof<ChainRow>('restLength') + (i & 3) * sizeof<f32>()
      );
  }
  return 0;
}

/** The springs have the rest lengths of the tick's end. This gives the end segments those of the end of a substep. */
export function windSubstep(body: BodyRecord, substep: u32, substeps: u32): void {
  const winch = body.winch;
  const topology = body.topology;
  const first = topology.springEntities[0];
  const last = topology.springEntities[topology.springCount - 1];
  if (substep === 0) {
    winch.firstAddress = restLengthAddress(body, first);
    winch.lastAddress = restLengthAddress(body, last);
    // The chains are weighed at these lengths in any case, or it would matter whether a past tick had left them heavy.
    body.solverMass.stale = true;
  }
  const left = f32(substeps - 1 - substep) / f32(substeps);
  const firstLength = topology.springRestLength[first] - left * winch.firstTravel;
  const lastLength =
    (first === last ? firstLength : topology.springRestLength[last]) - left * winch.lastTravel;
  if (winch.firstAddress) store<f32>(winch.firstAddress, slidLength(body, first, firstLength));
  if (winch.lastAddress) store<f32>(winch.lastAddress, slidLength(body, last, lastLength));
  if (left > 0) return;
  winch.firstTravel = winch.lastTravel = 0;
  // The limits of uneven links depend on their lengths, and must end as a restored rope's would begin.
  for (let i: u32 = 0; i < body.chains.batchCount; i++)
    if (body.chains.batches[i].isUneven) body.solverMass.stale = true;
}

/**
 * Keeps the pushes and friction anchors of the contacts that `owner` remembers with the rope of this serial. `numbers`
 * has the new index of each of the rope's `count` particles, or NONE.
 */
export function renumberContacts(owner: BodyRecord, serial: u32, numbers: List<u32>, count: u32): void {
  for (let k: u32 = 0; k < owner.contact.pairCount; k++) {
    const pair = contactPairsOf(owner.contact)[k];
    if (!meetsBySurface(pair) || (pair.firstSerial !== serial && pair.secondSerial !== serial)) continue;
    const firstCorners: u32 = pair.kind === ContactKind.edgeEdge ? 2 : 1;
    for (let i: u32 = 0; i < pair.contactCount; i++) {
      const particles = changetype<List<u32>>(pair.contacts[i]);
      for (let corner: u32 = 0; corner < 4; corner++) {
        if ((corner < firstCorners ? pair.firstSerial : pair.secondSerial) !== serial) continue;
        const particle = particles[corner] < count ? numbers[particles[corner]] : NONE;
        if (particle === NONE) pair.contacts[i].push = zero();
        particles[corner] = particle === NONE ? 0 : particle;
      }
    }
  }
}
