/** A small scene with one of everything that a snapshot stores. */
import { alternatingWind, box, createSimulation, fabrics, grid } from '../../src/index.js';
import { meshOf } from '../robustness/meshes.js';

export function run(simulation, ticks: number): void {
  for (let i = 0; i < ticks; i++) simulation.step();
}

export const sheet = (points = 5) => grid({ u: [1, 0, 0], v: [0, -1, 0], points: [points, points] });

export function buildYard(def = {}) {
  const simulation = createSimulation(def);
  const bag = meshOf({ kind: 'bag', size: 0.5, points: [] }) as any;
  const anchor = simulation.addAnchor({ position: [0, 2, 0] });
  const flag = simulation.addCloth({
    mesh: sheet(),
    position: [0, 2, 0],
    fabric: fabrics.silk,
    tearing: true,
    selfCollision: true,
  });
  flag.pin([0, 4], anchor);
  const jelly = simulation.addSoftBody({
    mesh: box({ size: [0.4, 0.4, 0.4], points: [3, 2, 2] }),
    position: [4, 0.21, 0],
    tearing: 3,
  });
  const balloon = simulation.addCloth({ mesh: bag, position: [-4, 1, 0], pressure: 20, pins: [2] });
  const floor = simulation.addCollider({ shape: 'plane' });
  const ball = simulation.addCollider({
    shape: 'sphere',
    radius: 0.2,
    mass: 0.1,
    position: [0.5, 1.5, -0.3],
    velocity: [0, 0, 1],
    gravityScale: 0,
  });
  const rock = simulation.addCollider({ shape: 'mesh', mesh: bag, position: [-4, 0.6, 0] });
  balloon.setSkin({ anchor: rock, maxDistance: 0.1 });
  const breeze = simulation.addWind({
    velocity: alternatingWind({ velocity: [0, 0, 3], period: 1 }),
    region: { center: [0, 1, 0], radius: 2 },
  });
  return { simulation, anchor, flag, jelly, balloon, floor, ball, rock, breeze };
}

/** Leaves tears, a gust under way, a target, a teleport, a force, a frame's remainder and an event, all pending. */
export function stirYard({ simulation, anchor, flag, rock, breeze }: ReturnType<typeof buildYard>): void {
  breeze.gust({ velocity: [5, 0, 0], duration: 1 });
  run(simulation, 20);
  simulation.advance(0.025);
  simulation.cut([4.03, -5, -5], [4.03, -5, 5], [4.03, 9, 0]);
  simulation.cut([-5, 1.7, -5], [9, 1.7, 0], [-5, 1.7, 5]);
  anchor.teleport([0, 2.5, 0]);
  rock.moveTo([-4, 0.7, 0]);
  const { Particle } = simulation.components;
  Particle.force[4 * Particle.body.indexOf(flag.entity) + 4 * 7] = 0.01;
}
