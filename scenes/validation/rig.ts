/** What the validation cases share. A case sets up an experiment whose answer is known from physics. */
import { createSimulation, grid } from '../../src/index.js';
import type { Body, Fabric, GridDef, Simulation, SimulationDef, SurfaceMesh } from '../../src/index.js';
import { irregular } from '../irregular.js';

export const G = 9.81;

export interface Case {
  name: string;
  /** The right answer, or the published band. */
  right: number | readonly [number, number];
  /** A higher substep count, which shows what the solver converges to. */
  substeps: number;
  /** The error allowed, as a share of the right answer. */
  tolerance: number;
  /** With `irregular`, the cloth is of irregular triangles. Only a case that `hasIrregular` is asked for that. */
  measure(substeps: number, irregular: boolean): number;
  hasIrregular?: boolean;
  /** The error allowed on irregular triangles, where it is more than `tolerance`. */
  irregularTolerance?: number;
}

/** Springs alone: no shear, bending, cap or damping. */
export const PLAIN: Readonly<Partial<Fabric>> = {
  shear: 0,
  flexuralRigidity: 0,
  maxStretch: Infinity,
  damping: 0,
  internalDamping: 0,
};

/** A grid, or the same sheet as irregular triangles. The `straight` rows of those stay straight. */
export function sheetOf(def: GridDef, isIrregular: boolean, straight?: number[]): SurfaceMesh {
  return isIrregular ? irregular(grid(def), straight) : grid(def);
}

export function vacuum(substeps: number, def: SimulationDef = {}): Simulation {
  return createSimulation({ substeps, airDensity: 0, ...def });
}

export function run(simulation: Simulation, seconds: number): void {
  for (let ticks = Math.round(seconds * simulation.settings.tickRate); ticks > 0; ticks--) simulation.step();
}

/** The mean of one coordinate over a run of particles; by default, all. */
export function meanOf(
  xyz: Float32Array,
  axis: number,
  first: number = 0,
  count: number = xyz.length / 3,
): number {
  let sum = 0;
  for (let p = first; p < first + count; p++) sum += xyz[3 * p + axis];
  return sum / count;
}

export function heightOf(body: Body, first?: number, count?: number): number {
  return meanOf(body.positions(), 1, first, count);
}

/** Whether a measurement is within the case's tolerance, or its band. */
export function passes(entry: Case, value: number, irregular: boolean = false): boolean {
  const { right } = entry;
  const tolerance = (irregular && entry.irregularTolerance) || entry.tolerance;
  return typeof right === 'number'
    ? Math.abs(value - right) <= tolerance * (Math.abs(right) || 1)
    : value >= right[0] && value <= right[1];
}
