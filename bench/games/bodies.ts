/** A game's bodies as Billow makes them, for Jolt to copy and for the faults to be measured on. */
import { groupsOf, massesOf } from '../geometry.js';
import type { SceneBody, Spring, Triangle } from '../scene.js';
import { playInBillow } from './billow.js';
import type { Game, Library } from './scenes.js';

export interface GameBody extends SceneBody {
  /** In m. */
  thickness: number;
}

const FAMILIES = ['structural', 'shear', 'bending'] as const;

/** Only cloth gets its masses and stiffnesses: Jolt plays no game that has solids. */
export function bodiesOf(library: Library, game: Game): GameBody[] {
  const { simulation } = playInBillow(library, { ...game, colliders: [], respawns: false });
  const bodies = simulation.bodies.map((body): GameBody => {
    const { fabric } = body.settings;
    const { ends, families } = body.springs();
    const positions = body.positions();
    const triangles = groupsOf(3, body.triangles()) as Triangle[];
    const springs = groupsOf(2, ends).map((pair, index): Spring => {
      const family = FAMILIES[families[index]];
      return { ends: pair as Spring['ends'], family, stiffness: fabric?.[family] ?? 0 };
    });
    return {
      positions,
      masses: massesOf(positions, triangles, fabric?.density ?? 0),
      pins: [...body.pinned()],
      springs: fabric ? springs.filter(({ stiffness }) => stiffness > 0) : springs,
      triangles,
      tetrahedra: [],
      thickness: fabric?.thickness ?? 0,
    };
  });
  simulation.dispose();
  return bodies;
}
