/** What the solver remembers of a body. */
import { HUGE } from '../../components/schema.js';
import { has, Has } from '../../components/tags.js';
import { isAsBuilt } from '../../components/topology.js';
import { storeSpringState } from '../../systems/bodies/solver-state.js';
import { linkStatesOf } from '../../systems/bodies/traced-threads.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import type { Lists } from './container.js';
import { checkRange, listOf, readVectors } from './lists.js';
import type { BodyPart } from './saved.js';

const SPRING_FIELDS = ['tension', 'extension'] as const;
/** The largest 32-bit float. */
const FINITE = 3.4028234663852886e38;

function columnOf({ elements }: State, { topology }: BodyState, name: 'addedMass' | 'slid'): Float32Array {
  const { firstParticle, particleCount } = topology;
  return elements.Particle[name].subarray(firstParticle, firstParticle + particleCount);
}

function offsetsOf({ heap }: State, { record }: BodyState): Float32Array {
  const first = record.solverMass.offsets >>> 2;
  return heap.f32.subarray(first, first + 4 * record.solverMass.offsetCount);
}

function gather(column: Float32Array, entities: Uint32Array): Float32Array {
  const values = new Float32Array(entities.length);
  for (let i = 0; i < entities.length; i++) values[i] = column[entities[i]];
  return values;
}

/** Infinity and NaN have an exponent of all ones, which carries into the sign bit. */
const carry = (word: number): number => ((word & 0x7f800000) + 0x800000) | 0;

/** These are a snapshot's longest lists, so they get a loop of their own. */
function readFinite(lists: Lists, name: string, count: number): Float32Array {
  const list = listOf(lists, name, Float32Array, count);
  const words = new Int32Array(list.buffer, list.byteOffset, list.length);
  let carries = 0;
  let i = 0;
  for (const end = words.length - 3; i < end; i += 4)
    carries |= carry(words[i]) | carry(words[i + 1]) | carry(words[i + 2]) | carry(words[i + 3]);
  while (i < words.length) carries |= carry(words[i++]);
  return carries >= 0 ? list : checkRange(list, name, -FINITE, FINITE);
}

/** The springs' values are in the order of the body's list. The body's record and positions must be restored before it. */
export const SOLVER_STATE: BodyPart = {
  store(lists, { state }, body) {
    storeSpringState(state, body);
    if (body.record.solverMass.offsetCount > 0) lists.set('offsets', offsetsOf(state, body));
    const springs = body.topology.springs.view();
    for (const name of SPRING_FIELDS) {
      const column = state.elements.Spring[name];
      lists.set(
        `Spring.${name}`,
        isAsBuilt(body.topology)
          ? column.subarray(springs[0], springs[0] + springs.length)
          : gather(column, springs),
      );
    }
    if (body.topology.mesh.threads) lists.set('links', linkStatesOf(state, body));
    lists.set('Particle.addedMass', columnOf(state, body, 'addedMass'));
    if (has(body, Has.Rope)) lists.set('Particle.slid', columnOf(state, body, 'slid'));
    lists.set('yielded', Float32Array.of(body.record.constraints.yielded));
  },
  read(lists, { state, own }, { count, structure, mesh }) {
    // A snapshot of version 1 has none.
    if (!lists.has('Spring.extension')) return (body) => state.kernels.resetSolverState(body.record.address);
    const read = (name: string, length: number, most: number): Float32Array =>
      checkRange(listOf(lists, name, Float32Array, length), name, 0, most);
    const fields = SPRING_FIELDS.map((name) =>
      own
        ? listOf(lists, `Spring.${name}`, Float32Array)
        : readFinite(lists, `Spring.${name}`, structure.springFamilies.length),
    );
    const addedMass = read('Particle.addedMass', count, FINITE);
    const slid = lists.has('Particle.slid') && readFinite(lists, 'Particle.slid', count);
    const [yielded] = read('yielded', 1, HUGE);
    const offsets = lists.has('offsets') && readVectors(lists, 'offsets', count);
    const links = lists.has('links') && readFinite(lists, 'links', 2 * (mesh.threads?.nodes.length ?? 0));
    return (body) => {
      if (links) linkStatesOf(state, body).set(links);
      else linkStatesOf(state, body).fill(0);
      const springs = body.topology.springs.view();
      fields.forEach((values, field) => {
        const column = state.elements.Spring[SPRING_FIELDS[field]];
        if (isAsBuilt(body.topology)) column.set(values, springs[0]);
        else for (let i = 0; i < springs.length; i++) column[springs[i]] = values[i];
      });
      columnOf(state, body, 'addedMass').set(addedMass);
      if (slid) columnOf(state, body, 'slid').set(slid);
      else columnOf(state, body, 'slid').fill(0);
      body.record.solverMass.offsetCount = 0;
      body.record.constraints.yielded = yielded;
      body.record.constraints.holdsState = false;
      if (!offsets) return;
      state.kernels.reserveOffsets(body.record.address);
      offsetsOf(state, body).set(offsets);
    };
  },
};
