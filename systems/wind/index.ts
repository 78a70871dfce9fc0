/** Wind: the air's velocity at each particle, and the lift and drag that follow from it. */
import { defineSystem } from '../runtime/system.js';
import { addFrameAirVelocity, sampleWind } from './sample.js';
import { runWindScripts, updateWinds } from './zones.js';

export const wind = defineSystem('wind', {
  before: { runWindScripts, updateWinds, sampleWind, addFrameAirVelocity },
  substep: ['applyWind'],
});
