/** A solid's dents, and what its cells remember of the last substep. */
import { HUGE, Stale } from '../../components/schema.js';
import { MAX_DENT } from '../../kernels/tolerances/solids.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { optionalFloats } from './lists.js';
import type { BodyPart } from './saved.js';

const SIX = [0, 1, 2, 3, 4, 5];

function historyOf({ heap }: State, { record: { solid } }: BodyState): Float32Array {
  return heap.f32.subarray(solid.history >>> 2, (solid.history >>> 2) + solid.historyLength);
}

/** The body must be cooked before it is restored. Version 2 has none of these lists: its solids are undented, and start afresh. */
export const SOLID: BodyPart = {
  store(lists, { state }, body) {
    const { dent } = state.elements.Tetrahedron;
    const rows = body.topology.tetrahedra.view();
    if (body.record.solid.hasHistory) lists.set('cells.history', historyOf(state, body));
    if (body.record.solid.energy > 0) lists.set('cells.energy', Float32Array.of(body.record.solid.energy));
    if (rows.some((row) => SIX.some((k) => dent[6 * row + k])))
      lists.set(
        'Tetrahedron.dent',
        new Float32Array(6 * rows.length).map((_, i) => dent[6 * rows[Math.floor(i / 6)] + (i % 6)]),
      );
  },
  read(lists, { state }, { structure }) {
    const dents = optionalFloats(lists, 'Tetrahedron.dent', MAX_DENT, 6 * structure.cellSources.length);
    const history = optionalFloats(lists, 'cells.history', HUGE * HUGE);
    const energy = optionalFloats(lists, 'cells.energy', HUGE * HUGE, 1);
    return (body) => {
      const { dent } = state.elements.Tetrahedron;
      const { solid } = body.record;
      body.topology.tetrahedra.view().forEach((row, t) => {
        for (let k = 0; k < 6; k++) {
          const value = dents?.[6 * t + k] ?? 0;
          if (dent[6 * row + k] !== value)
            body.cooking.deferred = Math.max(body.cooking.deferred, Stale.batches);
          dent[6 * row + k] = value;
        }
      });
      solid.energy = energy?.[0] ?? 0;
      solid.hasHistory = history?.length === solid.historyLength;
      if (solid.hasHistory) historyOf(state, body).set(history!);
    };
  },
};
