/** Stores and checks what colliders and wind zones have besides their rows. */
import type { ColliderMesh } from '../../components/collider.js';
import { Shape } from '../../components/enums.js';
import type { Triple } from '../../components/math/vector.js';
import type { WindScript } from '../../components/wind-zone.js';
import type { ColliderState, WindState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { mergeColliderSettings, readColliderSettings } from '../definitions/collider.js';
import type { ColliderSettings } from '../definitions/collider.js';
import { gustDef, readWindChanges, readWindSettings } from '../definitions/wind.js';
import { parse } from '../validate.js';
import { refuse, requireValid } from './container.js';
import type { List, Lists } from './container.js';
import { asInput, checkRange, doublesOf, isUnit, listOf, sameLists } from './lists.js';
import { sameSettings } from './rows.js';
import type { Reading, Saved } from './saved.js';

/** A gust's id, start, duration and velocity. */
const GUST_WIDTH = 6;
/** In m/s: far past any sum of gusts. */
const FASTEST_WIND = 1e12;

export function storeCollider({ mesh }: ColliderState): Lists {
  if (!mesh) return new Map();
  return new Map<string, List>().set('mesh.positions', mesh.positions).set('mesh.cells', mesh.indices);
}

/** The collider's settings, or nothing if the existing collider has the same. */
export function readCollider(
  { state, tables }: Reading,
  { slot, lists, existing }: Saved,
): ColliderSettings | undefined {
  const shape = tables.Collider.shape[slot];
  requireValid(
    shape !== Shape.plane || isUnit(tables.Collider.normal, 3 * slot, 3),
    'Collider.normal is not of unit length',
  );
  const stored: ColliderMesh = {
    positions: listOf(lists, 'mesh.positions', Float64Array),
    indices: listOf(lists, 'mesh.cells', Uint32Array),
  };
  const collider = existing as ColliderState | undefined;
  const known = collider?.mesh;
  const sameMesh = sameLists(known?.positions, stored.positions) && sameLists(known?.indices, stored.indices);
  if (collider && sameMesh && sameSettings(state.tables, collider.slot, tables, slot, ['Collider', 'Filter']))
    return undefined;
  const { mesh, ...read } = readColliderSettings(tables, slot, stored);
  // A mesh that the collider already has needs no second check, and keeps its cooked data.
  const [base, given] = known && sameMesh ? [{ mesh: known }, read] : [{}, { ...read, mesh }];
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
    .set('gusts', new Float64Array(gusts));
}

export function readWind({ state, tables }: Reading, { slot, serial, lists }: Saved): WindScript {
  const zone = tables.WindZone;

  asInput(() => readWindChanges(state, readWindSettings(tables, slot, undefined), 'restore'));
  checkRange(zone.blowing.subarray(3 * slot, 3 * slot + 3), 'WindZone.blowing', -FASTEST_WIND, FASTEST_WIND);

  const count = Math.floor(listOf(lists, 'gusts', Float64Array).length / GUST_WIDTH);
  const numbers = doublesOf(lists, 'gusts', count * GUST_WIDTH);
  const gusts = Array.from({ length: count }, (_, i) => {
    const [id, start, duration, ...velocity] = numbers.subarray(i * GUST_WIDTH, (i + 1) * GUST_WIDTH);
    asInput(() => parse(gustDef, { duration, velocity }, 'restore', 'gusts'));
    return { id, start, duration, velocity: velocity as Triple };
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
