/** What the validation cases share. A case sets up an experiment whose answer is known from physics. */
import { createSimulation } from '../../src/index.js';
import type { Body, Fabric, Simulation, SimulationDef } from '../../src/index.js';

export const G = 9.81;

export interface Case {
  name: string;
  /** The right answer, or the published band. */
  right: number | readonly [number, number];
  /** A higher substep count, which shows what the solver converges to. */
  substeps: number;
  /** The error allowed, as a share of the right answer. */
  tolerance: number;
  measure(substeps: number): number;
}

/** Springs alone: no shear, bending, cap or damping. */
export const PLAIN: Readonly<Partial<Fabric>> = {
  shear: 0,
  flexuralRigidity: 0,
  maxStretch: Infinity,
  damping: 0,
  internalDamping: 0,
};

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
export function passes({ right, tolerance }: Case, value: number): boolean {
  return typeof right === 'number'
    ? Math.abs(value - right) <= tolerance * (Math.abs(right) || 1)
    : value >= right[0] && value <= right[1];
}
