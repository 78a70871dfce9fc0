/** After a crack a body copies much from its last cook. A restored one has no last cook, and must move the same. */
import { query, removeEntity } from 'bitecs';
import { expect, test } from 'vitest';
import { irregular } from '../../scenes/irregular.js';
import { createSimulation, tetrahedralize } from '../../src/index.js';
import { sphere, torus } from '../geometry/shapes.js';
import { cube, randomFrom, square, unevenSquare } from '../support/deformation.js';

/** A grid rolled up, so that half of its threads are rings. */
function tube() {
  const mesh = square(13);
  const positions = Array.from(mesh.positions);
  for (let at = 0; at < positions.length; at += 3) {
    const angle = (Math.PI / 6) * (((at / 3) % 13) % 12);
    [positions[at], positions[at + 2]] = [0.3 * Math.cos(angle), 0.3 * Math.sin(angle)];
  }
  return { positions, indices: mesh.indices };
}

const MESHES = {
  'a grid': square(14),
  'an uneven sheet': unevenSquare(10),
  'a sheet with traced threads': irregular(square(12)),
  'a tube': tube(),
  'a ball of cloth': sphere(0.4, [0, 0, 0], 12),
  'a block': cube(5),
  'a filled ring': tetrahedralize(torus(0.4, 0.15), { cells: 6 }),
};

/** The soak runs many more. */
const SEEDS = Array.from(
  { length: Math.ceil(Number(process.env.SOAK_TIMES ?? 1) / 4) },
  (_, i) => Number(process.env.SOAK_SEED ?? 1) + i,
);

test.each(SEEDS.flatMap((seed) => Object.entries(MESHES).map(([name, mesh]) => [name, seed, mesh] as const)))(
  '%s that is cut and torn moves as if cooked from nothing, with seed %i',
  (_, seed, mesh: any) => {
    const random = randomFrom(seed);
    const [simulation, twin] = [createSimulation({ substeps: 4 }), createSimulation()];
    const def = { mesh, tearing: 1.15, pins: [0, 1] };
    const body = mesh.tetrahedra ? simulation.addSoftBody(def) : simulation.addCloth(def);
    // Dense air reads the faces and their masses, and contact the radii and the spacing.
    if (seed % 2 === 1) {
      simulation.set({ airDensity: 40 });
      simulation.addWind({ velocity: [1, 4, 2] });
      body.set({ selfCollision: true });
    }
    if (seed % 3 === 0) body.set({ restScale: 0.9 + 0.2 * random() });
    const hand = simulation.addAnchor();
    body.pin([body.particleCount - 1], hand);
    const [count, slope] = [body.particleCount, random() - 0.5];
    const [x, y] = Object.values(body.motion().position);
    const tip = (step: number): [number, number, number] => [
      x - 0.5 + step / 12,
      y + slope * (step / 12 - 0.5),
      3,
    ];
    let cutCount = 0;
    for (let tick = 0, step = 0; tick < 24; tick++) {
      // Some ticks have two cuts, and the last ones only tear.
      for (let cuts = random() < 0.3 ? 2 : 1; cuts > 0 && tick < 10; cuts--) {
        simulation.cut([x, y, -3], tip(step), tip(++step));
        cutCount = body.particleCount;
      }
      // Changes far from the crack, some in the same tick.
      if (tick === 2)
        removeEntity(simulation.elements, query(simulation.elements, [simulation.components.Spring])[40]);
      if (tick === 4) body.pin([25, 26, 27]);
      if (tick === 6) body.unpin([25, 26, 27]);
      if (tick >= 10) hand.moveTo([0.08 * (tick - 9), 0.08 * (tick - 9), 0]);
      twin.bodies.forEach((old) => old.remove());
      twin.restore(simulation.snapshot());
      for (const each of [simulation, twin]) each.step();
      expect(twin.bodies[0].positions()).toEqual(body.positions());
    }
    expect([cutCount > count, body.particleCount > cutCount]).toEqual([true, true]);
  },
);
