/** `simulation.set()`: checks new settings against every body, then applies them. */
import { Stale } from '../components/schema.js';
import { staleBetween } from '../components/settings.js';
import { invalidate } from '../systems/bodies/stale.js';
import { BODIES } from '../systems/runtime/queries.js';
import { timeOf } from '../systems/runtime/state.js';
import type { State } from '../systems/runtime/state.js';
import { checkBodyChanges } from './definitions/body.js';
import { simulationOptions } from './definitions/simulation.js';
import type { SimulationOptions } from './types/simulation.js';
import { merge, parse } from './validate.js';

export function changeSettings(state: State, def: SimulationOptions): void {
  const settings = merge(state.settings, parse(simulationOptions, def, 'set'));

  const stale = staleBetween(settings, state.settings);
  const bodies = stale === Stale.nothing ? [] : state.entities.query(BODIES);
  for (const body of bodies) checkBodyChanges(state, body, {}, settings, 'set');
  if (settings.tickRate !== state.settings.tickRate)
    Object.assign(state.clock, {
      base: timeOf(state),
      ticks: 0,
      // The remainder stays the same share of a tick, and so under one.
      buffer: (state.clock.buffer * state.settings.tickRate) / settings.tickRate,
    });
  state.settings = settings;
  for (const body of bodies) invalidate(state, body, stale);
}
