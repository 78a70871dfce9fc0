/** Solids against the theory of elasticity, each as a `box()` and as a block from `tetrahedralize()`. */
import { box, solids, tetrahedralize } from '../../src/index.js';
import type { Body, TetMesh } from '../../src/index.js';
import type { Triple } from '../types.js';
import { run, vacuum } from './rig.js';
import type { Case } from './rig.js';

/** The triangles of a block whose corner k has the bits of k as its x, y and z. */
const BLOCK_FACES = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
];
/** A bar of 0.5 m along one axis, and 0.1 m along the others. */
const [LENGTH, SIDE] = [0.5, 0.1];

type Bar = (axis: number) => TetMesh;
const byAxis = (axis: number, along: number, across: number): Triple =>
  [0, 1, 2].map((k) => (k === axis ? along : across)) as Triple;

const BARS: Record<string, Bar> = {
  'box()': (axis) => box({ size: byAxis(axis, LENGTH, SIDE), points: byAxis(axis, 21, 5) }),
  'tetrahedralize()': (axis) => {
    const { positions } = box({ size: byAxis(axis, LENGTH, SIDE), points: [2, 2, 2] });
    return tetrahedralize({ positions, indices: BLOCK_FACES }, { cells: 20 });
  },
};

/** The mean move along an axis of the particles whose place at rest passes a test, in m. */
function moveOf(body: Body, axis: number, test: (place: Float64Array) => boolean): number {
  const [now, rest] = [body.positions(), body.restPositions()];
  let [sum, count] = [0, 0];
  for (let i = 0; i < rest.length; i += 3)
    if (test(rest.subarray(i))) [sum, count] = [sum + now[i + axis] - rest[i + axis], count + 1];
  return sum / count;
}

const END = LENGTH / 2 - 0.01;

function bending(name: string, bar: Bar): Case {
  const { density, stiffness } = solids.jelly;
  const gravity = 0.2;
  return {
    name: `Drop of a clamped bar of jelly at 0.2 m/s², ${name} (m)`,
    right: (1.5 * density * gravity * LENGTH ** 4) / (stiffness * SIDE ** 2),
    substeps: 40,
    tolerance: 0.1,
    measure(substeps) {
      const simulation = vacuum(substeps, { gravity: [0, -gravity, 0], sleeping: false });
      const body = simulation.addSoftBody({ mesh: bar(0), solid: { damping: 6 }, pins: ({ x }) => x < -END });
      run(simulation, 2.5);
      return -moveOf(body, 1, ([x]) => x > END);
    },
  };
}

/** K = ⅔ E + `volumeStiffness`, and ν = ½ − E / 6 K. */
function contraction(name: string, bar: Bar): Case {
  const solid = { stiffness: 1e5, volumeStiffness: 1e5, damping: 20 };
  return {
    name: `Sideways contraction over stretch of a bar, ${name}`,
    right: 0.5 - solid.stiffness / (4 * solid.stiffness + 6 * solid.volumeStiffness),
    substeps: 40,
    tolerance: 0.1,
    measure(substeps) {
      const simulation = vacuum(substeps, { gravity: [0, 0, 0], sleeping: false });
      const body = simulation.addSoftBody({ mesh: bar(0), solid, pins: ({ x }) => x < -END });
      const grip = simulation.addAnchor();
      body.pin(({ x }) => x > END, grip);
      grip.moveTo([0.01 * LENGTH, 0, 0]);
      run(simulation, 1);
      const top = moveOf(body, 1, ([x, y]) => Math.abs(x) < LENGTH / 4 && y > 0.49 * SIDE);
      return -top / (SIDE / 2) / 0.01;
    },
  };
}

/** The wave of compression goes up the bar and down again, and leaves it with all its speed (Saint-Venant). */
function rebound(name: string, bar: Bar): Case {
  const speed = 0.5;
  return {
    name: `Rebound of an elastic bar that lands on its end, ${name}`,
    right: 1,
    substeps: 40,
    tolerance: 0.1,
    measure(substeps) {
      const simulation = vacuum(substeps, { gravity: [0, 0, 0] });
      simulation.addCollider({ shape: 'plane', friction: 0, position: [0, -LENGTH / 2 - 0.02, 0] });
      const solid = { volumeStiffness: 0, viscosity: 0, damping: 0 };
      const body = simulation.addSoftBody({ mesh: bar(1), solid, velocity: [0, -speed, 0] });
      run(simulation, 0.3);
      return body.motion().velocity.y / speed;
    },
  };
}

export const solidCases: Case[] = [bending, contraction, rebound].flatMap((make) =>
  Object.entries(BARS).map(([name, bar]) => make(name, bar)),
);
