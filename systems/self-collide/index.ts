/** Self-collide: contact of a body with itself and with other bodies. */
import { defineSystem } from '../runtime/system.js';
import { addContactPairs, noteJams } from './pairs.js';

export const selfCollide = defineSystem('selfCollide', {
  before: { addContactPairs },
  substep: ['selfCollide', 'propagateSupport', 'clampSeparationVelocities'],
  after: { noteJams },
});
