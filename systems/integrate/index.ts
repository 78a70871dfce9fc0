/** Integrate: predicts positions from gravity, forces and velocities, and derives velocities from the corrections. */
import { defineSystem } from '../runtime/system.js';
import { applyInertiaScale } from './inertia.js';
import { snapAttachedPins, snapPinsToSkins } from './pins.js';

export const integrate = defineSystem('integrate', {
  before: { applyInertiaScale },
  substep: ['integrate', 'updateVelocities'],
  after: { snapPinsToSkins, snapAttachedPins },
});
