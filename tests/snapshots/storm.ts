/** Wind, tearing and both kinds of self-collision at once. It runs in Node and in a browser alike. */
import { box, createSimulation, fabrics, grid, shiftingWind, tetrahedralize } from '../../src/index.js';
import { meshOf } from '../robustness/meshes.js';

export function buildStorm() {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const wind = simulation.addWind({ velocity: shiftingWind({ maxSpeed: 9, every: 0.4 }), turbulence: 0.5 });
  wind.gust({ delay: 0.3, duration: 0.8, velocity: [0, 0, 12] });
  const sheet = (x) => grid({ origin: [x, 1.1, 0], u: [1, 0, 0], v: [0, -1, 0.1], points: [14, 14] });
  const banner = simulation.addCloth({ mesh: sheet(0), pins: [0], tearing: 1.5, selfCollision: true });
  const hand = simulation.addAnchor();
  banner.pin([13], hand);
  simulation.addCloth({
    mesh: sheet(-3),
    fabric: fabrics.silk,
    selfCollision: 'surface',
    velocity: [0, -2, 0],
  });
  const gem = tetrahedralize(meshOf({ kind: 'bag', size: 0.4, points: [] }) as any, { cells: 3 });
  simulation.addSoftBody({ mesh: gem, position: [-2.5, 0.9, 0.3] });
  simulation.addSoftBody({
    mesh: box({ size: [0.3, 0.3, 0.3], points: [3, 3, 3] }),
    position: [5, 0.3, 0],
    tearing: true,
  });
  simulation.addCollider({
    shape: 'sphere',
    radius: 0.15,
    mass: 0.2,
    position: [0.4, 0.9, -0.5],
    velocity: [0, 1, 4],
  });

  /** Runs up to a time in s, in frames that need not be ticks. */
  const runTo = (time: number, frameRate: number = 60): void => {
    while (simulation.time < time - 1e-9) simulation.advance(1 / frameRate);
  };
  /** The second half: a cut, and a hand that pulls the banner apart. */
  const finish = (frameRate: number = 60): void => {
    simulation.cut([5.02, -5, -5], [5.02, -5, 5], [5.02, 9, 0]);
    for (let tick = 1; tick <= 30; tick++) {
      hand.moveTo([0.05 * tick, 0, 0]);
      runTo(0.5 + tick / 60, Math.max(60, frameRate));
    }
    runTo(1.5, frameRate);
  };
  /** Every bit of the motion. */
  const bits = (): string[] =>
    simulation.bodies.flatMap((body) =>
      [body.positions(), body.velocities()].map(({ buffer }) => new Uint32Array(buffer).join()),
    );
  return { simulation, banner, runTo, finish, bits };
}
