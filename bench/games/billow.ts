/** Plays a game in a build of Billow. Self-collision is off, since Jolt has none. */
import type * as Billow from '../../src/index.js';
import { TICK } from '../scene.js';
import type { Game, Library, Path } from './scenes.js';

export interface Play {
  /** Makes the game's moves for the next tick, and runs it. */
  tick(): void;
  /** x, y, z of each particle, one array a body. */
  positions(): Float32Array[];
  dispose(): void;
}

export function playInBillow(
  library: Library,
  game: Game,
  options: Billow.SimulationDef = {},
): Play & { simulation: Billow.Simulation } {
  const { colliders, cloths = [], solids = [], wind, sleeping = false, respawns } = game;
  const simulation = library.createSimulation({ sleeping, ...options });
  const addCloth = (def: Billow.ClothDef): Billow.Body =>
    simulation.addCloth({ ...def, selfCollision: false });
  const movers = new Map<Path, Billow.Anchor>();
  if (wind) simulation.addWind(wind);
  for (const { def, path } of colliders) {
    const collider = simulation.addCollider(def);
    if (path) movers.set(path, collider);
  }
  for (const { def, carrier } of respawns ? [] : cloths) {
    const cloth = addCloth(def);
    if (!carrier) continue;
    if (!movers.has(carrier)) movers.set(carrier, simulation.addAnchor(carrier(0)));
    cloth.pin(def.pins ?? [], movers.get(carrier));
  }
  for (const solid of solids) simulation.addSoftBody(solid);

  const respawn = [
    () => addCloth(cloths[0].def),
    () => simulation.bodies[0].reset(),
    () => simulation.bodies[0].remove(),
  ];
  let ticks = 0;
  return {
    simulation,
    tick() {
      if (respawns) respawn[ticks % 3]();
      ticks++;
      for (const [path, mover] of movers) {
        const { position, rotation } = path(ticks * TICK);
        mover.moveTo(position, rotation);
      }
      simulation.step();
    },
    positions: () => simulation.bodies.map((body) => body.positions()),
    dispose: () => simulation.dispose(),
  };
}
