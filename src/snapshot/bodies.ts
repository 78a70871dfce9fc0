/** What a body has besides its rows: its mesh and its structure, and the parts that are listed here. */
import { Stale } from '../../components/schema.js';
import { columnOf } from '../../components/storage/tables.js';
import type { Placement, RestMesh } from '../../components/topology.js';
import { reserveForTears } from '../../systems/bodies/build.js';
import { originOf } from '../../systems/bodies/columns.js';
import { setOrigin } from '../../systems/bodies/origin.js';
import { reserveRested } from '../../systems/finalize/sleep.js';
import { refresh } from '../../systems/prepare/cook.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { bodyOptions, checkBodySettings, readBodySettings } from '../definitions/body.js';
import { settingsOf } from '../definitions/fields.js';
import { parse } from '../validate.js';
import { CONTACTS, REPORTS, RESTS } from './contacts.js';
import { requireValid } from './container.js';
import { asInput, listOf, readVectors, sameLists } from './lists.js';
import { MARKERS } from './markers.js';
import { originals, readMesh, readPlacement } from './originals.js';
import { PINS, SKIN } from './pins.js';
import { records } from './records.js';
import { sameSettings } from './rows.js';
import { inOrder } from './saved.js';
import type { BodyPart, Part, Reading, Saved, StructureCache } from './saved.js';
import { SOLID } from './solid.js';
import { SOLVER_STATE } from './solver-state.js';
import { STRANDS } from './strands.js';
import { buildStructure, holdsStructure, readStructure, storeStructure, structureOf } from './structure.js';
import type { StoredStructure } from './structure.js';
import { WINDING } from './winding.js';

function cachedStructure(state: State, structures: StructureCache, body: BodyState): StoredStructure {
  let cached = structures.get(body);
  // A winch changes its rope's rest shape with no new revision.
  if (cached?.revision !== body.topology.revision || body.topology.winding)
    structures.set(body, (cached = { ...structureOf(state, body), revision: body.topology.revision }));
  return cached;
}

/** Views of the heap. The body's record must be current. */
function motionOf(
  { heap, tables }: State,
  { record, slot }: BodyState,
): [name: string, vectors: Float32Array][] {
  const { position, velocity, force, start, count } = record.particles;
  const rested = tables.Body.stillTime[slot] > 0 && { rested: record.sleep.positions };
  return Object.entries({ position, velocity, force, start, ...rested }).map(([name, address]) => [
    `Particle.${name}`,
    heap.f32.subarray(address >>> 2, (address >>> 2) + 4 * count),
  ]);
}

const MOTION: BodyPart = {
  store(lists, { state }, body) {
    for (const [name, vectors] of motionOf(state, body)) lists.set(name, vectors);
    if (!state.kernels.hasForce(body.record.address)) lists.delete('Particle.force');
  },
  read(lists, { state, own }, { count }) {
    const read = (name: string): Float32Array =>
      own ? listOf(lists, `Particle.${name}`, Float32Array) : readVectors(lists, `Particle.${name}`, count);
    const position = read('position');
    // A game may leave any force at all: the next tick deals with one that is not finite.
    const force = lists.has('Particle.force') && listOf(lists, 'Particle.force', Float32Array, 4 * count);
    const saved = [
      position,
      read('velocity'),
      force,
      read('start'),
      lists.has('Particle.rested') ? read('rested') : position,
    ];
    return (body) => {
      setOrigin(state, body, ...originOf(state, body));
      refresh(state, body);
      if (state.tables.Body.stillTime[body.slot] > 0) reserveRested(state, body);
      motionOf(state, body).forEach(([, vectors], i) => (saved[i] ? vectors.set(saved[i]) : vectors.fill(0)));
    };
  },
};

const FADE = records('fade', { full: 1, presence: 1 }, 1);

const FADING: BodyPart = {
  store(lists, _, { topology: { fade, resuming } }) {
    FADE.store(lists, fade && [fade]);
    if (resuming) lists.set('resuming', Uint8Array.of(1));
  },
  read(lists) {
    const [fade] = FADE.read(lists, Number(lists.has('fade')));
    requireValid(!(fade?.full < 0), 'fade is negative');
    const resuming = listOf(lists, 'resuming', Uint8Array, 1)[0] === 1;
    return (body) => void Object.assign(body.topology, { fade, resuming });
  },
};

/** `MOTION` cooks the body, from the parts before it and for those after it. */
const PARTS = inOrder(
  WINDING,
  PINS,
  SKIN,
  STRANDS,
  MOTION,
  SOLVER_STATE,
  SOLID,
  CONTACTS,
  REPORTS,
  RESTS,
  MARKERS,
  FADING,
);

function checkSettings(
  { tables, settings }: Reading,
  slot: number,
  mesh: RestMesh,
  { scales }: Placement,
): void {
  const read = readBodySettings(tables, slot);
  parse(bodyOptions[mesh.kind], read, 'restore');
  requireValid(
    settingsOf('Body').every(
      (field) => (field.only ?? mesh.kind) === mesh.kind || !columnOf(tables, field)[slot],
    ),
    'a body has settings of another kind',
  );
  checkBodySettings(read, mesh, scales, settings, 'restore');
}

/** Its record must be current when it is stored, and its rows restored before it is. Reading it fills in `saved.body`. */
export const BODY: Part<BodyState, Saved> = {
  store(lists, taking, body) {
    for (const [name, list] of originals(body)) lists.set(name, list);
    storeStructure(lists, cachedStructure(taking.state, taking.structures, body));
    PARTS.store(lists, taking, body);
  },
  read(lists, reading, saved) {
    const { slot, existing } = saved;
    const { state, tables, structures, own } = reading;
    const kind = tables.Body.kind[slot];
    const body = existing as BodyState | undefined;
    const isSame = (candidate: BodyState): boolean =>
      state.tables.Body.kind[candidate.slot] === kind &&
      originals(candidate).every(([name, list]) => sameLists(list, lists.get(name)));
    const kept = body && (own?.has(body) || isSame(body)) ? body : undefined;
    const mesh = kept?.topology.mesh ?? asInput(() => readMesh(state, lists, kind));
    const cached = kept && cachedStructure(state, structures, kept);
    const sameStructure =
      cached !== undefined &&
      lists.has('winding') === !!kept?.topology.winding &&
      holdsStructure(lists, cached);
    const structure = sameStructure ? cached.structure : readStructure(lists, mesh);
    const same =
      kept &&
      reading.sameSettings &&
      sameSettings(state.tables, kept.slot, tables, slot, ['Body', 'Material', 'Filter']);
    const placement = kept?.topology.placement ?? readPlacement(lists, mesh);
    if (!same) asInput(() => checkSettings(reading, slot, mesh, placement));

    saved.existing = kept;
    saved.body = { mesh, placement, structure, count: structure.particleSources.length };
    const restoreParts = PARTS.read(lists, reading, saved.body);
    return (restored, entities) => {
      reserveForTears(state, restored);
      if (!sameStructure) buildStructure(state, restored, structure);
      if (!same) restored.cooking.stale = Math.max(restored.cooking.stale, Stale.masses);
      restoreParts(restored, entities);
      state.kernels.measure(restored.record.address);
      restored.drawing.dirty = true;
    };
  },
};
