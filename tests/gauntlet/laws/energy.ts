/** The laws that an explosion breaks. */
import type { Law } from '../scene.js';

/** The fraction by which the energy may be over: what a contact's thickness lifts, which is millimetres in a metre. */
const ENERGY_TOLERANCE = 0.01;

/** No body has a fault, and every position and velocity is finite, as the energy then is. */
export const finite: Law = (scene) => {
  let faulty: string | undefined;
  scene.simulation.on('fault', ({ body }) => (faulty = body.kind));
  return () => {
    if (faulty) return `a ${faulty} has a fault`;
    const part = scene.parts.find(({ energy, travel }) => !Number.isFinite(energy + travel));
    return part && `the ${part.name} is not finite`;
  };
};

/** Things start unstrained, so their motion and height never hold more energy than has been put in. */
export const energy: Law = (scene) => () => {
  const held = scene.things.reduce((sum, thing) => sum + thing.energy, 0);
  const given = scene.things.reduce((sum, thing) => sum + (thing.work?.() ?? 0), scene.energyPutIn);
  if (held <= (1 + ENERGY_TOLERANCE) * given) return;
  return `it has ${held.toPrecision(4)} J, and ${given.toPrecision(4)} J were put in`;
};
