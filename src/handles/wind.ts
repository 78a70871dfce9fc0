import type { WindState } from '../../systems/runtime/records.js';
import { timeOf } from '../../systems/runtime/state.js';
import { windAt } from '../../systems/wind/zones.js';
import { gustDef, readWindChanges, readWindSettings, writeWindChanges } from '../definitions/wind.js';
import { checkLimit } from '../limits.js';
import type { Point, Vec3 } from '../types/geometry.js';
import type { GustDef, Wind, WindDef } from '../types/wind.js';
import { parse, vec3 } from '../validate.js';
import { Handle, inside, pointAt } from './handle.js';

export class WindHandle extends Handle<WindState> implements Wind {
  get settings(): Required<WindDef> {
    const [state, wind] = this[inside]('settings');
    return readWindSettings(state.tables, wind.slot, wind.script.velocity);
  }

  gust(def: GustDef): () => void {
    const [state, { script }, call] = this[inside]('gust');
    const { velocity, duration, delay, from, frontSpeed } = parse(gustDef, def, call);
    const slowness = 1 / frontSpeed;
    if (slowness > 0)
      checkLimit(
        'fronts',
        script.gusts.filter((other) => other.slowness > 0).length + 1,
        call,
        'the number of fronts',
      );
    const gust = { id: script.nextGust++, start: timeOf(state) + delay, duration, velocity, from, slowness };
    script.gusts.push(gust);
    return () => {
      if (!this.alive) return;
      // A restore may have replaced the zone's gusts since, and given this id to another.
      const current = this[inside]('gust')[1].script;
      current.gusts = current.gusts.filter((other) => JSON.stringify(other) !== JSON.stringify(gust));
    };
  }

  velocityAt(point: Vec3): Point {
    const [state, wind, call] = this[inside]('velocityAt');
    return pointAt(windAt(state, wind, parse(vec3, point, call, 'point')));
  }

  set(def: Partial<WindDef>): void {
    const [state, , call] = this[inside]('set');
    const changes = readWindChanges(state, def, call);
    writeWindChanges(state, this[inside]('set')[1], changes);
  }
}
