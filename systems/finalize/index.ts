/** What ends a tick and belongs to no system: contact reports, recovery from faults, sleep timers, origins, and what has stopped. */
import { defineSystem } from '../runtime/system.js';
import { deactivateAnchors } from './anchors.js';
import { reportContacts } from './contact-reports.js';
import { recoverFaults } from './faults.js';
import { recenterOrigins } from './origins.js';
import { updateSleepTimers, wakePushedBodies } from './sleep.js';

export const finalize = defineSystem('finalize', {
  after: {
    wakePushedBodies,
    reportContacts,
    recoverFaults,
    updateSleepTimers,
    recenterOrigins,
    deactivateAnchors,
  },
});
