/** Packs a body's four-float vectors into the three-float layout that games and renderers read. */
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** A body's list of vectors as x, y, z side by side: a view, good until the next call. */
export function packVectors(state: State, body: BodyState, address: number, inWorld: boolean): Float32Array {
  const { heap } = state;
  const { packing } = state.scratch;
  const length = 3 * body.record.particles.count;
  // When the heap grows, a view of it is emptied, or stays good if the heap is shared.
  if (body.drawing.packed.length !== length || body.drawing.packed.byteOffset !== packing.address) {
    packing.resize(length + 1);
    body.drawing.packed = heap.f32.subarray(packing.address >>> 2, (packing.address >>> 2) + length);
  }
  state.kernels.pack(body.record.address, address, packing.address, +inWorld);
  return body.drawing.packed;
}
