/** Stores and checks what colliders and wind zones have besides their rows, and blasts. */
import { createCoupling, packCoupling, unpackCoupling, type Coupling } from '../../components/coupling.js';
import { Shape } from '../../components/enums.js';
import { LARGEST } from '../../components/schema.js';
import { tripleAt } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import type { Blast, WindScript } from '../../components/wind-zone.js';
import { PAST_CONTACT_WIDTH, readPastContacts } from '../../systems/collide/past-contacts.js';
import type { ColliderState, WindState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { mergeColliderSettings, readColliderSettings } from '../definitions/collider.js';
import type { ColliderSettings } from '../definitions/collider.js';
import { blastDef, gustDef, readWindChanges, readWindSettings } from '../definitions/wind.js';
import { limits } from '../limits.js';
import { parse } from '../validate.js';
import { refuse, requireValid } from './container.js';
import type { List, Lists } from './container.js';
import { readGeometry, storeGeometry } from './geometry.js';
import { asInput, checkRange, doublesOf, isUnit, listOf } from './lists.js';
import { sameSettings } from './rows.js';
import type { Reading, Saved } from './saved.js';

/** A gust's id, start, duration and velocity. */
const GUST_WIDTH = 6;
/** A blast's centre, radius, speed, duration and start. */
const BLAST_WIDTH = 7;
/** In m/s: far past any sum of gusts. */
const FASTEST_WIND = 1e12;

export function storeCollider(state: State, collider: ColliderState, standalone: boolean): Lists {
  const lists = storeGeometry(state, collider, standalone);
  const contacts = readPastContacts(state, collider);
  if (!collider.deformation && !contacts && !collider.coupling) return lists;
  const all = new Map(lists);
  if (collider.deformation) all.set('mesh.deformed', collider.deformation.vertices);
  if (collider.coupling) all.set('coupling', packCoupling(collider.coupling));
  return contacts ? all.set('pastContacts', contacts) : all;
}

function readCoupling(lists: Lists): Coupling {
  const coupling = unpackCoupling(doublesOf(lists, 'coupling', packCoupling(createCoupling(0)).length));
  const { frame, pose, end, gyration, linear, angular } = coupling;
  const isPosed = [frame, pose, end].every(({ rotation }) => isUnit(Float64Array.from(rotation), 0, 4));
  requireValid(
    isPosed && Math.min(...gyration) > 0 && linear.scale >= 1 && angular.scale >= 1,
    'coupling is out of range',
  );
  return coupling;
}

/** The collider's settings, or nothing if the existing collider has the same. It also reads the collider's other lists into `saved`. */
export function readCollider({ state, tables }: Reading, saved: Saved): ColliderSettings | undefined {
  const { slot, lists, existing } = saved;
  const shape = tables.Collider.shape[slot];
  requireValid(
    shape !== Shape.plane || isUnit(tables.Collider.normal, 3 * slot, 3),
    'Collider.normal is not of unit length',
  );
  const collider = existing as ColliderState | undefined;
  const [geometry, known] = readGeometry(state, lists, collider);
  if (lists.has('mesh.deformed') && geometry.mesh) {
    const vertices = listOf(lists, 'mesh.deformed', Float32Array, 3 * geometry.mesh.positions.length);
    saved.deformation = { vertices: checkRange(vertices, 'mesh.deformed', -LARGEST, LARGEST).slice() };
  }
  if (lists.has('pastContacts')) {
    const contacts = listOf(lists, 'pastContacts', Float32Array);
    requireValid(contacts.length % PAST_CONTACT_WIDTH === 0, 'pastContacts has part of a contact');
    saved.pastContacts = checkRange(contacts, 'pastContacts', -Number.MAX_VALUE, Number.MAX_VALUE);
  }
  if (lists.has('coupling')) saved.coupling = readCoupling(lists);
  const same = collider && geometry.mesh === collider.mesh && geometry.heights === collider.heights;
  if (same && sameSettings(state.tables, collider.slot, tables, slot, ['Collider', 'Filter']))
    return undefined;
  const { mesh, heights, ...read } = readColliderSettings(tables, slot, geometry);
  // Geometry that the simulation already has is not copied, and so keeps its cooked data.
  const [base, given] = known ? [{ mesh, heights }, read] : [{}, { ...read, mesh, heights }];
  return asInput(() => mergeColliderSettings(base, given, 'restore'));
}

export function storeWind(state: State, { serial, script }: WindState): Lists {
  const gusts = script.gusts.flatMap(({ id, start, duration, velocity }) => [
    id,
    start,
    duration,
    ...velocity,
  ]);
  return new Map<string, List>()
    .set(
      'function',
      Float64Array.of(
        script.velocity ? state.restoreRegistry.windFunctions.keep(serial, script.velocity) : 0,
      ),
    )
    .set('nextGust', Float64Array.of(script.nextGust))
    .set('gusts', new Float64Array(gusts))
    .set('fronts', new Float64Array(script.gusts.flatMap(({ from, slowness }) => [...from, slowness])));
}

export function readWind({ state, tables }: Reading, { slot, serial, lists }: Saved): WindScript {
  const zone = tables.WindZone;

  asInput(() => readWindChanges(state, readWindSettings(tables, slot, undefined), 'restore'));
  checkRange(zone.blowing.subarray(3 * slot, 3 * slot + 3), 'WindZone.blowing', -FASTEST_WIND, FASTEST_WIND);

  const count = Math.floor(listOf(lists, 'gusts', Float64Array).length / GUST_WIDTH);
  const numbers = doublesOf(lists, 'gusts', count * GUST_WIDTH);
  const fronts = doublesOf(lists, 'fronts', 4 * count);
  const gusts = Array.from({ length: count }, (_, i) => {
    const [id, start, duration, ...velocity] = numbers.subarray(i * GUST_WIDTH, (i + 1) * GUST_WIDTH);
    const [from, slowness] = [tripleAt(fronts, 4 * i), fronts[4 * i + 3]];
    asInput(() => parse(gustDef, { duration, velocity, from, frontSpeed: 1 / slowness }, 'restore', 'gusts'));
    return { id, start, duration, velocity: velocity as Triple, from, slowness };
  });
  const [number] = doublesOf(lists, 'function', 1);
  const velocity = state.restoreRegistry.windFunctions.find(serial, number);
  if (number !== 0 && !velocity) {
    refuse(
      'the snapshot has a wind whose velocity is a function that this simulation never gave it; ' +
        'a function cannot be stored, so first make the same addWind and wind.set calls',
    );
  }
  return { velocity, gusts, nextGust: doublesOf(lists, 'nextGust', 1)[0] };
}

export function restoreWind(wind: WindState, script: WindScript): void {
  Object.assign(wind.script, script);
  wind.stale = true;
}

export function storeBlasts({ air }: State, lists: Lists): void {
  const numbers = air.blasts.flatMap(({ center, radius, speed, duration, start }) => [
    ...center,
    radius,
    speed,
    duration,
    start,
  ]);
  lists.set('blasts', new Float64Array(numbers));
}

export function readBlasts(lists: Lists): Blast[] {
  const count = Math.min(
    limits.blasts,
    Math.floor(listOf(lists, 'blasts', Float64Array).length / BLAST_WIDTH),
  );
  const numbers = doublesOf(lists, 'blasts', count * BLAST_WIDTH);
  return Array.from({ length: count }, (_, i) => {
    const [x, y, z, radius, speed, duration, start] = numbers.subarray(i * BLAST_WIDTH);
    return {
      ...asInput(() => parse(blastDef, { center: [x, y, z], radius, speed, duration }, 'restore', 'blasts')),
      start,
    };
  });
}
