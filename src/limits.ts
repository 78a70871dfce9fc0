import { MAX_ITERATIONS, MAX_SUBSTEPS } from '../components/settings.js';
import { MAX_ELEMENTS, MAX_PARTICLES } from '../systems/runtime/limits.js';
import { BillowError } from './errors.js';

/** The most that Billow accepts. Past one, a call is refused before anything is allocated. */
export const limits = Object.freeze({
  /** Particles in a simulation, and vertices in a mesh. */
  particles: MAX_PARTICLES,
  /** Particles, springs and tetrahedra together, in a simulation. */
  elements: MAX_ELEMENTS,
  /** Triangles or tetrahedra in a mesh. */
  cells: 1_000_000,
  /** Points in a height field. */
  heights: 5_000_000,
  /** Bodies in a simulation. */
  bodies: 10_000,
  /** Colliders in a simulation. */
  colliders: 10_000,
  /** Anchors in a simulation, besides the colliders. */
  anchors: 100_000,
  /** Attachments in a simulation. */
  attachments: 10_000,
  /** Wind zones in a simulation. */
  winds: 1_000,
  /** Travelling gusts in a zone. */
  fronts: 1_000,
  /** Blasts that are under way in a simulation. */
  blasts: 1_000,
  /** Substeps a tick. */
  substeps: MAX_SUBSTEPS,
  /** Constraint sweeps a substep. */
  iterations: MAX_ITERATIONS,
  /** Threads of a simulation. */
  threads: 64,
  /** Cells along the longest side, in `tetrahedralize`. */
  tetrahedralizerCells: 64,
});

/** Refuses a call that would bring a count past its limit. */
export function checkLimit(limit: keyof typeof limits, count: number, call: string, field: string): void {
  if (count <= limits[limit]) return;
  throw new BillowError(
    'limit',
    `${call}: ${field} comes to ${count}, past limits.${limit} of ${limits[limit]}`,
  );
}

export function outOfMemory(bytes: number): BillowError {
  return new BillowError(
    'limit',
    `out of memory: the runtime refused ${Math.ceil(bytes / 1048576)} MiB of WebAssembly memory; remove bodies, or dispose of other simulations`,
  );
}
