/** The sheets and reference timings that several measures use. */
import { simulate, type Workload, type WorkloadName, workloads } from '../../scenes/workloads.js';
import type { ClothDef, Simulation } from '../../src/index.js';
import { findSetting } from '../compare.js';
import { runOf } from '../engines/billow.js';
import type { Run, Setting, Variant } from '../engines/engine.js';
import { type EngineName, loadEngine } from '../engines/index.js';
import { library } from '../library.js';
import { recordedFor } from '../record.js';
import { sceneOf } from '../scene.js';

/** The sheet of the hang workload, in the default fabric. */
export function cottonSheet(points = 64): ClothDef {
  const [{ mesh, pins }] = workloads.hang(library, points).cloths ?? [];
  return { mesh, pins };
}

/** One tick of a workload at the default substeps. */
export const bareTick = (workload: Workload): (() => void) => runOf(simulate(library, workload)).tick;

/** An engine's cheapest setting for a workload: as recorded for a peer, and searched for Billow. */
export async function settingOf(name: EngineName, workload: WorkloadName): Promise<Setting> {
  const recorded = recordedFor(workload)[name];
  if (recorded && name !== 'Billow') return recorded;
  const found = findSetting(
    await loadEngine(name),
    workload,
    sceneOf(workloads[workload](library)),
    recorded,
  );
  if (!found) throw new Error(`${name} does not meet the quality bar of ${workload}`);
  return found;
}

export async function startJolt(workload: WorkloadName, switches: Variant = {}): Promise<Run> {
  const { substeps, variant } = await settingOf('Jolt', workload);
  const scene = sceneOf(workloads[workload](library));
  return (await loadEngine('Jolt')).start(scene, { substeps, variant: { ...variant, ...switches } });
}

/** The bytes that cotton sheets of one mesh add once they have run: JavaScript heap, array buffers and WebAssembly memory. */
export function memoryOfSheet(points: number, count = 1): number {
  const held = (simulation: Simulation): number => {
    // The second pass frees the buffers whose owners the first one collected.
    for (let pass = 0; pass < 2; pass++) gc?.();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers + simulation.stats.memory;
  };
  const fill = (simulation: Simulation, size: number): Simulation => {
    const sheet = cottonSheet(size);
    for (let i = 0; i < count; i++) simulation.addCloth({ ...sheet, position: [3 * i, 0, 0] });
    for (let tick = 0; tick < 10; tick++) simulation.step();
    return simulation;
  };
  // Compiled code is on the heap too, but is no part of a sheet.
  fill(library.createSimulation(), 16).dispose();
  const simulation = library.createSimulation();
  const before = held(simulation);
  return held(fill(simulation, points)) - before;
}
