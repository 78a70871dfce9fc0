/** Stores, checks and restores what a body has besides its rows: mesh, structure, motion and pins. */
import type { EntityRecord } from '../../components/entity.js';
import type { Triple } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import { columnOf } from '../../components/storage/tables.js';
import type { Fade, Placement, RestMesh } from '../../components/topology.js';
import { SKIN_FLOATS } from '../../kernels/skin-layout.js';
import { reserveForTears } from '../../systems/bodies/build.js';
import { setOrigin } from '../../systems/bodies/origin.js';
import { reserveRested } from '../../systems/finalize/sleep.js';
import { refresh } from '../../systems/prepare/cook.js';
import { setSkinAnchor, skinRows } from '../../systems/prepare/kinematics/skin.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { bodyOptions, mergeBodySettings, readBodySettings } from '../definitions/body.js';
import { settingsOf } from '../definitions/fields.js';
import { parse } from '../validate.js';
import {
  readContacts,
  readReports,
  readRests,
  restoreContacts,
  restoreReports,
  storeContacts,
} from './contacts.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { asInput, checkRange, doublesOf, indicesOf, listOf, readVectors, sameLists } from './lists.js';
import { readMarkers, restoreMarkers, storeMarkers } from './markers.js';
import { originals, readMesh, readPlacement } from './originals.js';
import { sameSettings } from './rows.js';
import type { Reading, Saved, SavedBody, StructureCache } from './saved.js';
import { readSolverState, restoreSolverState, storeSolverState } from './solver-state.js';
import { buildStructure, holdsStructure, readStructure, storeStructure, structureOf } from './structure.js';
import type { StoredStructure } from './structure.js';
import { readWinding, storeWinding } from './winding.js';

function cachedStructure(state: State, structures: StructureCache, body: BodyState): StoredStructure {
  let cached = structures.get(body);
  // A winch changes its rope's rest shape with no new revision.
  if (cached?.revision !== body.topology.revision || body.topology.winding)
    structures.set(body, (cached = { ...structureOf(state, body), revision: body.topology.revision }));
  return cached;
}

/** Views of the heap. The body's record must be current. */
function motionOf({ heap, tables }: State, { record, slot }: BodyState): Partial<SavedBody['motion']> {
  const at = (address: number): Float32Array =>
    heap.f32.subarray(address >>> 2, (address >>> 2) + 4 * record.particles.count);
  return {
    position: at(record.particles.position),
    velocity: at(record.particles.velocity),
    force: at(record.particles.force),
    start: at(record.particles.start),
    ...(tables.Body.stillTime[slot] > 0 && { rested: at(record.sleep.positions) }),
  };
}

function pinsOf({ elements }: State, { topology }: BodyState): Uint8Array {
  return elements.Particle.pinned.subarray(
    topology.firstParticle,
    topology.firstParticle + topology.particleCount,
  );
}

/** The body's record must be current. Some of the lists are views of the heap. */
export function storeBody(
  state: State,
  structures: StructureCache,
  body: BodyState,
  placeOf: (entity: EntityRecord) => number,
): Lists {
  const lists: Lists = new Map(originals(body));
  storeStructure(lists, cachedStructure(state, structures, body));
  for (const [name, vectors] of Object.entries(motionOf(state, body))) lists.set(`Particle.${name}`, vectors);
  if (!state.kernels.hasForce(body.record.address)) lists.delete('Particle.force');
  storeSolverState(lists, state, body);
  storeContacts(lists, state, body);
  storeMarkers(lists, body);
  storeWinding(lists, body.topology.winding);
  const { skinAnchor, fade, resuming, pinPull } = body.topology;
  if (pinPull?.some(Boolean)) lists.set('riders.pull', new Float64Array(pinPull));
  if (resuming) lists.set('resuming', Uint8Array.of(1));
  if (fade) lists.set('fade', Float64Array.of(fade.full, fade.presence));
  if (skinAnchor)
    lists.set('skin.anchor', Uint32Array.of(placeOf(skinAnchor))).set('skin.points', skinRows(state, body));
  const attachedPins = [...body.topology.attachedPins.values()];
  return lists
    .set('Particle.pinned', pinsOf(state, body))
    .set('riders.particles', Uint32Array.from(body.topology.attachedPins.keys()))
    .set('riders.anchors', new Uint32Array(attachedPins.map(({ anchor }) => placeOf(anchor))))
    .set('riders.offsets', new Float64Array(attachedPins.flatMap(({ offset }) => offset)));
}

function readAttachedPins({ kinds }: Reading, lists: Lists, pinned: Uint8Array): SavedBody['attachedPins'] {
  const particles = indicesOf(lists, 'riders.particles', pinned.length);
  const anchors = indicesOf(lists, 'riders.anchors', kinds.length, particles.length);
  requireValid(
    anchors.every((place) => kinds[place] === 'anchor' || kinds[place] === 'collider'),
    'riders.anchors has one that is no anchor',
  );
  return { particles, anchors, offsets: doublesOf(lists, 'riders.offsets', 3 * particles.length) };
}

function readSkin({ kinds }: Reading, lists: Lists, mesh: RestMesh): SavedBody['skin'] {
  if (!lists.has('skin.anchor')) return undefined;
  const [anchor] = listOf(lists, 'skin.anchor', Uint32Array, 1);
  requireValid(kinds[anchor] === 'anchor' || kinds[anchor] === 'collider', 'skin.anchor is no anchor');
  return {
    anchor,
    rows: readVectors(lists, 'skin.points', (SKIN_FLOATS / 4) * mesh.vertexOfParticle.length),
  };
}

function readFade(lists: Lists): Fade | undefined {
  if (!lists.has('fade')) return undefined;
  const [full, presence] = doublesOf(lists, 'fade', 2, 1);
  requireValid(full >= 0, 'fade is negative');
  return { full, presence };
}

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
  mergeBodySettings(read, {}, mesh, scales, settings, 'restore');
}

export function readBody(reading: Reading, { slot, lists, existing }: Saved): SavedBody {
  const { state, tables, structures } = reading;
  const kind = tables.Body.kind[slot];

  const body = existing as BodyState | undefined;
  const isSame = (candidate: BodyState): boolean =>
    state.tables.Body.kind[candidate.slot] === kind &&
    originals(candidate).every(([name, list]) => sameLists(list, lists.get(name)));
  const kept = body && isSame(body) ? body : undefined;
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

  const count = structure.particleSources.length;
  const pinned = checkRange(listOf(lists, 'Particle.pinned', Uint8Array, count), 'Particle.pinned', 0, 1);
  return {
    kept,
    mesh,
    placement,
    structure,
    sameStructure,
    sameSettings: same === true,
    motion: {
      position: readVectors(lists, 'Particle.position', count),
      velocity: readVectors(lists, 'Particle.velocity', count),
      start: readVectors(lists, 'Particle.start', count),
      rested: readVectors(
        lists,
        lists.has('Particle.rested') ? 'Particle.rested' : 'Particle.position',
        count,
      ),
      // A game may leave any force at all: the next tick deals with one that is not finite.
      force: lists.has('Particle.force')
        ? listOf(lists, 'Particle.force', Float32Array, 4 * count)
        : undefined,
    },
    solver: readSolverState(lists, count, structure.springFamilies.length),
    contacts: readContacts(lists),
    reports: readReports(lists),
    rests: readRests(lists),
    pinned,
    attachedPins: readAttachedPins(reading, lists, pinned),
    skin: readSkin(reading, lists, mesh),
    markers: readMarkers(lists, mesh),
    fade: readFade(lists),
    winding: readWinding(lists, mesh),
    pinPull: [...doublesOf(lists, 'riders.pull', 3, Number.MAX_VALUE)] as Triple,
    resuming: listOf(lists, 'resuming', Uint8Array, 1)[0] === 1,
  };
}

/** The body's rows must be restored already. `entities` are the restored ones, in the snapshot's order. */
export function restoreBody(
  state: State,
  body: BodyState,
  saved: SavedBody,
  entities: readonly EntityRecord[],
): void {
  reserveForTears(state, body);
  body.topology.winding = saved.winding;
  if (!saved.sameStructure) buildStructure(state, body, saved.structure);
  const pins = pinsOf(state, body);
  if (!saved.sameSettings || !sameLists(pins, saved.pinned))
    body.cooking.stale = Math.max(body.cooking.stale, saved.sameSettings ? Stale.pins : Stale.masses);
  pins.set(saved.pinned);
  const { attachedPins } = body.topology;
  const { particles, anchors, offsets } = saved.attachedPins;
  attachedPins.clear();
  particles.forEach((particle, i) =>
    attachedPins.set(particle, {
      anchor: entities[anchors[i]],
      offset: [offsets[3 * i], offsets[3 * i + 1], offsets[3 * i + 2]],
    }),
  );
  setSkinAnchor(state, body, saved.skin && entities[saved.skin.anchor]);
  if (saved.skin) skinRows(state, body).set(saved.skin.rows);
  const { position } = state.tables.Transform;
  setOrigin(state, body, position[3 * body.slot], position[3 * body.slot + 1], position[3 * body.slot + 2]);
  refresh(state, body);
  if (state.tables.Body.stillTime[body.slot] > 0) reserveRested(state, body);
  for (const [name, vectors] of Object.entries(motionOf(state, body))) {
    const values = saved.motion[name as keyof SavedBody['motion']];
    if (values) vectors.set(values);
    else vectors.fill(0);
  }
  restoreSolverState(state, body, saved.solver);
  restoreContacts(state, body, saved.contacts);
  restoreReports(state, body, saved.reports);
  body.topology.rests = saved.rests.length > 0 ? saved.rests.map((rest) => ({ ...rest })) : undefined;
  restoreMarkers(body, saved.markers);
  body.topology.fade = saved.fade;
  body.topology.pinPull = saved.pinPull;
  body.topology.resuming = saved.resuming;
  state.kernels.measure(body.record.address);
  body.drawing.dirty = true;
}
