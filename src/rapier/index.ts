/**
 * Couples a simulation to a Rapier world. It imports nothing of Rapier, and needs no renderer.
 * @module billow-physics/rapier
 */
import { Link } from '../rigid/link.js';
import type { RigidLink } from '../types/rigid.js';
import type { Simulation } from '../types/simulation.js';
import { refusal } from '../validate.js';
import { RapierEngine } from './engine.js';
import type { RapierBody, RapierWorld } from './types.js';

export type { RapierBody, RapierWorld } from './types.js';

const CALL = 'connectRapier';

/**
 * Lets cloth, ropes and soft bodies meet every solid collider of a Rapier world, as they come and go, and push its dynamic
 * bodies. Call the link's `beforeStep` and `afterStep` round each `world.step()`.
 */
export function connectRapier(simulation: Simulation, world: RapierWorld): RigidLink<RapierBody> {
  if (typeof world?.collidersWithAabbIntersectingAabb !== 'function' || !world.colliders)
    throw refusal(CALL, 'world', 'a World of Rapier 3D 0.19 or later that has not been freed', world);
  if (world.gravity?.z === undefined)
    throw refusal(CALL, 'world.gravity', 'a vector of Rapier 3D', world.gravity);
  const engine = new RapierEngine(world);
  const link = new Link(simulation, engine, CALL);
  return {
    beforeStep: () => link.beforeStep(),
    afterStep: () => link.afterStep(),
    dispose: () => link.dispose(),
    colliderOf(body) {
      if (!body || engine.body(body.handle) !== body)
        throw refusal('link.colliderOf', 'body', 'a RigidBody of this world', body);
      // The game may have set an additional mass that no step has applied yet.
      body.recomputeMassPropertiesFromColliders();
      return link.colliderOf(body.handle);
    },
    get blend() {
      return link.blend;
    },
    set blend(value) {
      link.blend = value;
    },
  };
}
