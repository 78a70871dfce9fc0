/** Forces: soft bending, and springs in `'force'` mode. A game's own forces are added to `Particle.force` after it. */
import { defineSystem } from '../runtime/system.js';

export const forces = defineSystem('forces', { substep: ['applyForces'] });
