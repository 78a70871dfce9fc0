/** Adds and removes the entities that a tear or a cut calls for. */
import { Stale } from '../../../components/schema.js';
import { CrackRecord, SeamRecord } from '../../../kernels/generated/records.js';
import { addSpring, copyParticle, measureSpring } from '../../bodies/elements.js';
import { storeSpringState } from '../../bodies/solver-state.js';
import { invalidate } from '../../bodies/stale.js';
import { MAX_ELEMENTS, MAX_PARTICLES } from '../../runtime/limits.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';

/** A generous allowance for a copy of a particle and the seam springs that come with it. */
const ELEMENTS_A_COPY = 32;

export function roomForCopies({ elements }: State): number {
  const byElements = Math.floor((MAX_ELEMENTS - elements.count) / ELEMENTS_A_COPY);
  return Math.max(0, Math.min(MAX_PARTICLES - elements.particles.count, byElements));
}

/** Splits a body, whose record must be current. `split` is given the address of a new `CrackRecord`. */
export function crackBody(state: State, body: BodyState, split: (crack: number) => void): void {
  const { heap, elements } = state;
  const { record, topology } = body;
  const room = roomForCopies(state);
  if (room === 0) return;
  storeSpringState(state, body);
  const source = elements.addressOf('source', topology.firstParticle);
  const crack = new CrackRecord(heap, state.kernels.beginCrack(record.address, source, room));
  split(crack.address);
  topology.springs.length -= crack.brokenCount;
  for (let i = 0; i < crack.brokenCount; i++) elements.springs.release(heap.u32[(crack.broken >>> 2) + i]);
  for (let i = 0; i < crack.copyCount; i++) copyParticle(state, body, heap.u32[(crack.originals >>> 2) + i]);
  for (let i = 0; i < crack.seamCount; i++) {
    const seam = new SeamRecord(heap, crack.seams + i * SeamRecord.BYTES);
    addSpring(state, body, seam.a, seam.b, seam.family, seam.weight);
  }
  for (let i = 0; i < crack.stretchedCount; i++)
    measureSpring(state, body, heap.u32[(crack.stretched >>> 2) + i]);
  if (crack.copyCount > 0 && !state.events.tears.has(body)) {
    state.events.tears.set(body, [
      record.particles.originX + crack.point(0),
      record.particles.originY + crack.point(1),
      record.particles.originZ + crack.point(2),
    ]);
  }
  if (crack.copyCount > 0 || crack.isReshaped) {
    invalidate(state, body, Stale.surface);
    body.cooking.crackRevision = topology.revision;
  }
  heap.free(crack.address);
}
