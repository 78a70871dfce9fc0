/** What must not grow faster than the scene: attaching, removing, sleeping bodies, and what an autosave holds on to. */
import type { Simulation, Vec3 } from '../../dist/src/index.js';
import { type Figure, figure, inMs, ratio } from '../figure.js';
import { library } from '../library.js';
import { interleave, processorTime, repeat } from '../timing.js';

const { createSimulation, grid, line } = library;

/** In simulated s. */
const LONGEST_WAIT = 20;

/** Joins every point of a sheet of `points` × `points` to another sheet. */
function attach(points: number): number {
  const simulation = createSimulation();
  const mesh = grid({ u: [2, 0, 0], v: [0, 2, 0], points: [points, points] });
  const [a, b] = [0, 0.1].map((z) => simulation.addCloth({ mesh, position: [0, 0, z] }));
  const positions = a.positions();
  return processorTime(() => {
    for (let at = 0; at < positions.length; at += 3) {
      const [x, y] = [positions[at], positions[at + 1]];
      simulation.attach({ a: { to: a, point: [x, y, 0] }, b: { to: b, point: [x, y, 0.1] } });
    }
  });
}

function remove(ropes: number): number {
  const simulation = createSimulation();
  const mesh = line({ from: [0, 3, 0], to: [0, 2, 0], points: 6 });
  for (let i = 0; i < ropes; i++) {
    const [x, z] = [i % 70, Math.floor(i / 70)];
    const point: Vec3 = [x, 2, z];
    const rope = simulation.addRope({ mesh, position: [x, 0, z], pins: [0] });
    const weight = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, position: [x, 1.9, z] });
    simulation.attach({ a: { to: rope, point }, b: { to: weight, point } });
  }
  simulation.step();
  return processorTime(() => simulation.bodies.forEach((body) => body.remove()));
}

/** The large job goes first, so that the code is warm for the small one. */
const tenfold = (name: string, job: (size: number) => number, small: number, large: number): Figure =>
  ratio(name, job(large), Math.min(job(small), job(small)), { most: 16 });

function sheetsOnFloor(sleeping: boolean): Simulation {
  const simulation = createSimulation({ sleeping });
  const mesh = grid({ u: [1, 0, 0], v: [0, 0, 1], points: [6, 6] });
  simulation.addCollider({ shape: 'plane' });
  for (let i = 0; i < 1000; i++) simulation.addCloth({ mesh, position: [2 * (i % 32), 0.01, 2 * (i >> 5)] });
  return simulation;
}

function sleepers(): Figure {
  const simulations = [true, false].map(sheetsOnFloor);
  while (simulations[0].stats.awakeBodies > 0) {
    if (simulations[0].time > LONGEST_WAIT) throw new Error(`a sheet is still awake after ${LONGEST_WAIT} s`);
    simulations[0].step();
  }
  repeat(500, () => simulations[0].step());
  const [asleep, awake] = interleave(
    simulations.map((simulation) => () => simulation.step()),
    30,
  );
  const detail = `${inMs(asleep)} against ${inMs(awake)}`;
  return figure(
    '1,000 small sleeping sheets over awake ones',
    (100 * asleep) / awake,
    '%',
    { most: 0.2 },
    detail,
  );
}

/** In bytes. */
async function memoryInUse(simulation: Simulation): Promise<number> {
  for (let round = 0; round < 3; round++) {
    gc?.();
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers + simulation.stats.memory;
}

async function streamedTerrain(): Promise<Figure> {
  const simulation = createSimulation();
  const before = await memoryInUse(simulation);
  for (let i = 0; i < 400; i++) {
    const heights = new Float32Array(257 * 257).fill(1, i, i + 1);
    const tile = simulation.addCollider({
      shape: 'heightfield',
      heights,
      points: [257, 257],
      size: [50, 50],
    });
    simulation.step();
    simulation.snapshot();
    tile.remove();
  }
  const held = ((await memoryInUse(simulation)) - before) / 2 ** 20;
  return figure('Held after 200 MiB of terrain has passed an autosave', held, ' MiB', { most: 80 });
}

export async function measure(): Promise<Figure[]> {
  return [
    await streamedTerrain(),
    tenfold('Ten times the attachments between two sheets', attach, 31, 98),
    tenfold('Removing ten times the weighted ropes', remove, 500, 5000),
    sleepers(),
  ];
}
