/** What a wind zone has besides its rows, and the blasts. */
import type { WindState } from '../../systems/runtime/records.js';
import { blastDef, gustDef, readWindChanges, readWindSettings } from '../definitions/wind.js';
import { limits } from '../limits.js';
import { parse } from '../validate.js';
import { refuse, requireValid } from './container.js';
import { asInput, checkRange, doublesOf } from './lists.js';
import { records } from './records.js';
import type { Part, Saved, SimulationPart } from './saved.js';

/** In m/s: far past any sum of gusts. */
const FASTEST_WIND = 1e12;

const GUSTS = records('gusts', { id: 1, start: 1, duration: 1, velocity: 3 });
const FRONTS = records('fronts', { from: 3, slowness: 1 });
const BLAST_LIST = records('blasts', { center: 3, radius: 1, speed: 1, duration: 1, start: 1 });

export const WIND: Part<WindState, Saved> = {
  store(lists, { state }, { serial, script }) {
    const number = script.velocity ? state.restoreRegistry.windFunctions.keep(serial, script.velocity) : 0;
    lists.set('function', Float64Array.of(number)).set('nextGust', Float64Array.of(script.nextGust));
    GUSTS.store(lists, script.gusts);
    FRONTS.store(lists, script.gusts);
  },
  read(lists, { state, tables }, { slot, serial }) {
    asInput(() => readWindChanges(state, readWindSettings(tables, slot, undefined), 'restore'));
    const blowing = tables.WindZone.blowing.subarray(3 * slot, 3 * slot + 3);
    checkRange(blowing, 'WindZone.blowing', -FASTEST_WIND, FASTEST_WIND);
    const rows = GUSTS.read(lists);
    const gusts = FRONTS.read(lists, rows.length).map((front, i) => ({ ...rows[i], ...front }));
    for (const { duration, velocity, from, slowness } of gusts)
      asInput(() =>
        parse(gustDef, { duration, velocity, from, frontSpeed: 1 / slowness }, 'restore', 'gusts'),
      );
    const [[number], [nextGust]] = ['function', 'nextGust'].map((name) => doublesOf(lists, name, 1));
    const velocity = state.restoreRegistry.windFunctions.find(serial, number);
    if (number !== 0 && !velocity) {
      refuse(
        'the snapshot has a wind whose velocity is a function that this simulation never gave it; ' +
          'a function cannot be stored, so first make the same addWind and wind.set calls',
      );
    }
    return (wind) => {
      Object.assign(wind.script, { velocity, gusts, nextGust });
      wind.stale = true;
    };
  },
};

export const BLASTS: SimulationPart = {
  store: (lists, { state }) => BLAST_LIST.store(lists, state.air.blasts),
  read(lists, { state }) {
    const blasts = BLAST_LIST.read(lists).map(({ start, ...def }) => ({
      ...asInput(() => parse(blastDef, def, 'restore', 'blasts')),
      start,
    }));
    requireValid(blasts.length <= limits.blasts, 'it has too many blasts');
    return () => void (state.air.blasts = blasts);
  },
};
