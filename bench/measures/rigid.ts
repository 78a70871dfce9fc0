/** What coupling to Rapier costs, without Rapier's own step: 50 crates in nets, and a level of 5,000 still colliders. */
import rapier from '@dimforge/rapier3d-simd-compat';
import { connectRapier } from '../../dist/src/rapier/index.js';
import type { Simulation } from '../../src/index.js';
import { type Figure, ratio } from '../figure.js';
import { library } from '../library.js';
import { interleave, repeat } from '../timing.js';

await rapier.init();

const GRAVITY = { x: 0, y: -9.81, z: 0 };
const [CRATES, LEVEL] = [50, 5000];
/** Ticks before the timing: the crates have landed, and still rock. */
const WARM_UP = 60;

function addNet(simulation: Simulation, x: number, z: number): void {
  const mesh = library.grid({ origin: [-0.75, 1, -0.75], u: [1.5, 0, 0], v: [0, 0, 1.5], points: [16, 16] });
  simulation.addCloth({
    mesh,
    position: [x, 0, z],
    pins: (p) => Math.max(Math.abs(p.x), Math.abs(p.z)) > 0.74,
  });
}

/** A frame in two parts, so that Rapier's step can fall between two frames, where it is not timed. */
function coupled(simulation: Simulation, world: rapier.World): { frame(): void; step(): void } {
  const link = connectRapier(simulation, world);
  link.beforeStep();
  world.step();
  return {
    frame() {
      link.afterStep();
      simulation.advance(world.timestep);
      link.beforeStep();
    },
    step: () => world.step(),
  };
}

/** The times of a coupled frame, and of a tick of the same scene with Billow's own colliders. */
function race(linked: Simulation, world: rapier.World, alone: Simulation): number[] {
  const { frame, step } = coupled(linked, world);
  repeat(WARM_UP, () => [frame(), step(), alone.step()]);
  return interleave([frame, () => alone.step()], 200, (index) => index === 0 && step());
}

function cratesInNets(): Figure {
  const [linked, alone] = [0, 1].map(() => library.createSimulation({ sleeping: false }));
  const world = new rapier.World(GRAVITY);
  for (let i = 0; i < CRATES; i++) {
    const [x, z] = [3 * (i % 10), 3 * Math.floor(i / 10)];
    const position = [x + 0.1, 1.3, z] as const;
    for (const simulation of [linked, alone]) addNet(simulation, x, z);
    alone.addCollider({ shape: 'box', size: [0.4, 0.4, 0.4], mass: 10, position });
    const body = world.createRigidBody(
      rapier.RigidBodyDesc.dynamic()
        .setTranslation(...position)
        .setCanSleep(false),
    );
    world.createCollider(rapier.ColliderDesc.cuboid(0.2, 0.2, 0.2).setMass(10), body);
  }
  const [time, base] = race(linked, world, alone);
  return ratio(`${CRATES} of Rapier's crates in nets over Billow's own`, time, base, { most: 1.25 });
}

/** Four nets over a floor of tiles: the whole level, or only the tiles round the nets. */
function tiledLevel(isWhole: boolean): ReturnType<typeof coupled> {
  const simulation = library.createSimulation({ sleeping: false });
  const world = new rapier.World(GRAVITY);
  for (let i = 0; i < LEVEL; i++) {
    const [x, z] = [(i % 100) - 50, Math.floor(i / 100) - 25];
    if (isWhole || (Math.abs(x - 5) < 9 && Math.abs(z) < 4))
      world.createCollider(rapier.ColliderDesc.cuboid(0.5, 0.4, 0.5).setTranslation(x, 0.4, z));
  }
  for (let i = 0; i < 4; i++) addNet(simulation, 3 * i, 0);
  return coupled(simulation, world);
}

function stillLevel(): Figure {
  const levels = [true, false].map(tiledLevel);
  repeat(WARM_UP, () => levels.map(({ frame, step }) => [frame(), step()]));
  const frames = levels.map(({ frame }) => frame);
  const [time, base] = interleave(frames, 200, (index) => levels[index].step());
  const name = `Four nets among ${LEVEL.toLocaleString('en')} of Rapier's still colliders, over among 119`;
  return ratio(name, time, base, { most: 1.25 });
}

export const measure = (): Figure[] => [cratesInNets(), stillLevel()];
