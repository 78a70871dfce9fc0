/** Billow's side of the benchmark. It alone also pays for normals and bounds. */
import { simulate } from '../../scenes/workloads.js';
import type { Simulation } from '../../src/index.js';
import { library } from '../library.js';
import type { Engine, Run } from './engine.js';

type Switches = { selfCollision?: true | 'surface' };

/** Steps a simulation as a game would: each tick ends with every body's positions and normals in hand. */
export function runOf(simulation: Simulation): Run {
  const { bodies } = simulation;
  const positions = bodies.map((body) => body.drawnPositions());
  const normals = bodies.map((body) => body.drawnNormals());
  return {
    tick() {
      simulation.step();
      for (let index = 0; index < bodies.length; index++) {
        bodies[index].drawnPositions(positions[index]);
        bodies[index].drawnNormals(normals[index]);
      }
    },
    positions,
    dispose: () => simulation.dispose(),
  };
}

export const engine: Engine<Switches> = {
  variants: (scene) => (scene.selfCollision ? [{ selfCollision: true }, { selfCollision: 'surface' }] : [{}]),
  start: ({ workload }, { substeps, variant }) =>
    runOf(simulate(library, workload, { substeps, ...variant })),
};
