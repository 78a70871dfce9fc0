/** What ends a tick and belongs to no system: recovery from faults, sleep timers and origins. */
import { defineSystem } from '../runtime/system.js';
import { recoverFaults } from './faults.js';
import { recenterOrigins } from './origins.js';
import { updateSleepTimers, wakePushedBodies } from './sleep.js';

export const finalize = defineSystem('finalize', {
  after: { wakePushedBodies, recoverFaults, updateSleepTimers, recenterOrigins },
});
