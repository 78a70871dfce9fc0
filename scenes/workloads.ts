/**
 * The workloads of the benchmark, as plain definitions. Each takes the library as an argument,
 * so that the benchmark can pass the shipped build where a test passes the source.
 */
import type * as Billow from '../src/index.js';
import { irregular } from './irregular.js';

type Library = Pick<typeof Billow, 'box' | 'createSimulation' | 'grid'>;

export type WorkloadCloth = Billow.ClothDef & {
  pins?: number[];
  selfCollision: boolean;
  fabric: Pick<Billow.Fabric, 'density' | 'structural' | 'shear' | 'bending'>;
};
export type WorkloadSolid = Billow.SoftBodyDef & { solid: Pick<Billow.Solid, 'density' | 'stiffness'> };

export interface Workload {
  cloths?: WorkloadCloth[];
  solids?: WorkloadSolid[];
  /** If the one cloth is of irregular triangles: the grid that it was made from, whose lines are the fabric's grain. */
  grain?: Billow.SurfaceMesh;
  /** Whether there is a floor at y = 0. */
  floor?: boolean;
  /** In m. */
  sphere?: { position: [number, number, number]; radius: number };
}

/** What is left for an engine to choose. */
export interface Tuning extends Billow.SimulationDef, Pick<Billow.ClothDef, 'selfCollision'> {}

/** The surface of every body and collider. */
export const contact = Object.freeze({ thickness: 0.005, friction: 0.5 });

/** Springs alone, with rigid threads: what every engine can simulate. */
function bareFabric(shear: number): WorkloadCloth['fabric'] {
  const springs = { structural: Infinity, shear, bending: 1, flexuralRigidity: 0, maxStretch: Infinity };
  return { density: 0.2, damping: 0, internalDamping: 0, ...springs, ...contact };
}

/** A sheet of 1 m, level at first, that swings down from two corners. */
function hangingSheet({ grid }: Library, points: number, shear: number, x = 0, z = 0): WorkloadCloth {
  const mesh = grid({ origin: [x, 2, z], u: [1, 0, 0], v: [0, 0, 1], points: [points, points] });
  return { mesh, pins: [0, points - 1], fabric: bareFabric(shear), selfCollision: false };
}

/** By its Taylor series, which rounds alike in every engine. */
function sine(angle: number): number {
  let sum = 0;
  for (let power = 1, term = angle; power < 80; power += 2) {
    sum += term;
    term *= (-angle * angle) / ((power + 1) * (power + 2));
  }
  return sum;
}

function hang(library: Library, points = 64): Workload {
  return { cloths: [hangingSheet(library, points, 1)] };
}

function drape({ grid }: Library): Workload {
  const mesh = grid({ origin: [-1, 1.3, -1], u: [2, 0, 0], v: [0, 0, 2], points: [64, 64] });
  const sphere: Workload['sphere'] = { position: [0, 0.5, 0], radius: 0.5 };
  return { cloths: [{ mesh, fabric: bareFabric(1000), selfCollision: false }], floor: true, sphere };
}

function jelly({ box }: Library): Workload {
  // The lattice's inner springs average 55/36 · μ · spacing, and with a rigid volume μ is a third of the stiffness.
  const springStiffness = 10_000;
  const stiffness = (3 * springStiffness) / ((55 / 36) * (1 / 11));
  const solid = { density: 1000, stiffness, volumeStiffness: Infinity, viscosity: 0, damping: 0, ...contact };
  return {
    solids: [{ mesh: box({ center: [0, 1.5, 0], size: [1, 1, 1], points: [12, 12, 12] }), solid }],
    floor: true,
  };
}

function pile({ grid }: Library): Workload {
  const flat = grid({ origin: [-0.5, 0.1, 0], u: [1, 0, 0], v: [0, 1, 0], points: [48, 48] });
  // A ripple of 1 cm makes the sheet buckle the same way in every engine.
  const positions = Float64Array.from(flat.positions);
  for (let at = 0; at < positions.length; at += 3) {
    positions[at + 2] = 0.01 * sine(2 * (positions[at] + 0.5) + 9 * (positions[at + 1] - 0.1));
  }
  return {
    cloths: [{ mesh: { ...flat, positions }, fabric: bareFabric(1000), selfCollision: true }],
    floor: true,
  };
}

function crowd(library: Library, count = 100): Workload {
  const sheet = (index: number): WorkloadCloth =>
    hangingSheet(library, 16, 1000, 3 * (index % 10), 4 * Math.floor(index / 10));
  return { cloths: Array.from({ length: count }, (_, index) => sheet(index)) };
}

/** The same sheet as irregular triangles, which have no bending springs. */
function withIrregularMesh(workload: Workload): Workload {
  const [cloth] = workload.cloths ?? [];
  return { ...workload, cloths: [{ ...cloth, mesh: irregular(cloth.mesh) }], grain: cloth.mesh };
}

/** `hang-strict` is the same scene as `hang`. The benchmark holds it to a tenth of the strain. */
export const workloads = Object.freeze({
  hang,
  'hang-strict': hang,
  drape,
  jelly,
  pile,
  crowd,
  'hang-irregular': (library: Library) => withIrregularMesh(hang(library)),
  'drape-irregular': (library: Library) => withIrregularMesh(drape(library)),
});
export type WorkloadName = keyof typeof workloads;

/** A simulation of the workload, with no air, sleeping or self-collision unless it or `tuning` asks for them. */
export function simulate(library: Library, workload: Workload, tuning: Tuning = {}): Billow.Simulation {
  const { selfCollision, ...options } = tuning;
  const { friction } = contact;
  const simulation = library.createSimulation({ airDensity: 0, sleeping: false, ...options });
  if (workload.floor) simulation.addCollider({ shape: 'plane', friction });
  if (workload.sphere) simulation.addCollider({ shape: 'sphere', ...workload.sphere, friction });
  for (const cloth of workload.cloths ?? []) {
    simulation.addCloth({ ...cloth, selfCollision: selfCollision ?? cloth.selfCollision ?? false });
  }
  for (const solid of workload.solids ?? []) simulation.addSoftBody(solid);
  return simulation;
}
