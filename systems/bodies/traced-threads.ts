/** Lays a mesh's traced threads over a body as it is now, with its tears and its pins. */
import { minus, norm, tripleAt, type Triple } from '../../components/math/vector.js';
import { isAsBuilt } from '../../components/topology.js';
import { NO_NODE } from '../../components/traced-threads.js';
import { NodeRowRecord } from '../../kernels/generated/records.js';
import { PIN_SNAP_FRACTION } from '../../kernels/tolerances/traced.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { uniformScaleOf } from './columns.js';

/** The particle that is now at each corner of the rest mesh's cells, or `NO_NODE` where the cell is gone. */
function particlesAtCorners({ topology }: BodyState): Uint32Array {
  const { mesh } = topology;
  const triangles = topology.triangles.view();
  if (triangles.length === mesh.cells.length) return triangles;
  const particles = new Uint32Array(mesh.cells.length).fill(NO_NODE);
  const sources = topology.sources.view();
  // Both lists of sources ascend.
  for (let cell = 0, kept = 0; cell < mesh.sources.length; cell++) {
    if (mesh.sources[cell] !== sources[kept]) continue;
    for (let k = 0; k < 3; k++) particles[3 * cell + k] = triangles[3 * kept + k];
    kept++;
  }
  return particles;
}

/** Returns the search for the body's spring between two particles, which gives its row, or −1. */
function springFinder({ elements }: State, { topology }: BodyState): (a: number, b: number) => number {
  const { ends } = elements.Spring;
  const springs = topology.springs.view();
  // Each particle has a linked list of the springs whose lower end it is.
  const lasts = new Int32Array(topology.particleCount).fill(-1);
  const earlier = new Int32Array(springs.length);
  for (let i = 0; i < springs.length; i++) {
    const lower = Math.min(ends[2 * springs[i]], ends[2 * springs[i] + 1]);
    earlier[i] = lasts[lower];
    lasts[lower] = i;
  }
  return (a, b) => {
    for (let i = lasts[Math.min(a, b)]; i >= 0; i = earlier[i])
      if (ends[2 * springs[i]] + ends[2 * springs[i] + 1] === a + b) return springs[i];
    return -1;
  };
}

/** For each corner: whether its cell is gone, or the game has removed the spring opposite it. `undefined` if that holds for none. */
function findOpenSides(state: State, body: BodyState, particles: Uint32Array): Uint8Array | undefined {
  if (isAsBuilt(body.topology)) return undefined;
  const springBetween = springFinder(state, body);
  const open = new Uint8Array(particles.length);
  for (let c = 0; c < particles.length; c += 3) {
    for (let k = 0; k < 3; k++) {
      const isGone = particles[c] === NO_NODE;
      if (isGone || springBetween(particles[c + ((k + 1) % 3)], particles[c + ((k + 2) % 3)]) < 0)
        open[c + k] = 1;
    }
  }
  return open.includes(1) ? open : undefined;
}

/** Whether a thread is unbroken between two points: its triangles have the springs that it needs, and are still joined. */
function isWhole(
  corners: Uint32Array,
  particles: Uint32Array,
  open: Uint8Array | undefined,
  from: number,
  to: number,
): boolean {
  for (let point = from; point < to; point++) {
    const near = corners[2 * point];
    const far = corners[2 * point + 1];
    const nextNear = corners[2 * point + 2];
    const nextFar = corners[2 * point + 3];
    if (point & 1) {
      if (particles[near] !== particles[nextNear] || particles[far] !== particles[nextFar]) return false;
      continue;
    }
    const first = near - (near % 3);
    if (!open || !(open[first] | open[first + 1] | open[first + 2])) continue;
    // Along an edge, it needs only that edge's spring.
    if (near !== far || nextNear !== nextFar || open[3 * first + 3 - near - nextNear]) return false;
  }
  return true;
}

/**
 * Writes the kernels' nodes: see kernels/assembly/layout/traced.ts. `isReshaped` says that the cells, the springs or their scale
 * have changed. After a crack or a change of pins, it writes only the nodes round the particles that have changed.
 */
export function layThreads(state: State, body: BodyState, isReshaped: boolean): void {
  const { record, topology, cooking } = body;
  const { threads, cells } = topology.mesh;
  if (!threads) return;
  const { corners, fractions, rows, nodes, widths, cellStarts, cellSlots } = threads;
  state.kernels.reserveTraced(record.address, nodes.length / 4, rows.length, threads.biasBatches);
  const { u32, f32 } = state.heap;
  u32.set(rows, record.traced.batchRows >>> 2);
  const { firstParticle, particleCount } = topology;
  const pinned = state.elements.Particle.pinned.slice(firstParticle, firstParticle + particleCount);
  const particles = particlesAtCorners(body);
  const last = isReshaped && !cooking.past ? undefined : cooking.laid;
  // A crack gives each of its sides a spring, so it opens none.
  const open = last ? last.open : findOpenSides(state, body, particles);
  cooking.laid = { pinned, open };
  const isUncut = !open && !record.topology.torn;
  const first = record.traced.nodes >>> 2;
  const scale = uniformScaleOf(state, body);
  const lay = (slot: number): void => {
    const point = nodes[slot];
    const at = first + (slot >> 2) * (NodeRowRecord.BYTES >> 2) + (slot & 3);
    if (point === NO_NODE || particles[corners[2 * point]] === NO_NODE) return;
    const near = (u32[at] = particles[corners[2 * point]]);
    const far = (u32[at + 4] = particles[corners[2 * point + 1]]);
    f32[at + 8] = pinned[near] > pinned[far] && fractions[point] < PIN_SNAP_FRACTION ? 0 : fractions[point];
    const isLinked =
      widths[slot] > 0 && (isUncut || isWhole(corners, particles, open, point, nodes[slot + 4]));
    f32[at + 12] = isLinked ? scale * widths[slot] : 0;
  };
  // Once a cell is gone, the cells in the fans are no longer numbered as the mesh's are.
  if (!last || topology.triangles.length < cells.length) {
    u32.fill(0, first, first + (nodes.length * NodeRowRecord.BYTES) / 16);
    for (let slot = 0; slot < nodes.length; slot++) lay(slot);
    return;
  }
  const [fanStarts, fans] = [record.surface.fanStarts >>> 2, record.surface.fans >>> 2];
  for (let p = 0; p < particleCount; p++) {
    // Each cell that a crack changes gets a new particle.
    if (p < last.pinned.length && pinned[p] === last.pinned[p]) continue;
    for (const cell of u32.subarray(fans + u32[fanStarts + p], fans + u32[fanStarts + p + 1]))
      for (let i = cellStarts[cell]; i < cellStarts[cell + 1]; i++) lay(cellSlots[i]);
  }
}

/** The tension and the extension of each link: see `TracedRecord.states`. Empty for a body with no traced threads. */
export function linkStatesOf({ heap }: State, { record }: BodyState): Float32Array {
  const first = record.traced.states >>> 2;
  return heap.f32.subarray(first, first + 8 * record.traced.rowCount);
}

/**
 * Adds to each spring's tension, in N, its part of the threads'. A thread's way across a triangle is v = Σ βᵢ xᵢ with Σ βᵢ = 0,
 * so |v|² = −Σ βᵢ βⱼ Lᵢⱼ² over the edges. A tension T along it then does the work of −T βᵢ βⱼ Lᵢⱼ / |v| in each edge.
 */
export function addThreadTensions(state: State, body: BodyState, tensions: Float32Array): void {
  const { topology } = body;
  const { Particle } = state.elements;
  const { threads } = topology.mesh;
  if (!threads) return;
  const { corners, fractions, nodes } = threads;
  const springBetween = springFinder(state, body);
  const particles = particlesAtCorners(body);
  const open = findOpenSides(state, body, particles);
  const states = linkStatesOf(state, body);
  const at = (corner: number): Triple =>
    tripleAt(Particle.position, 4 * (topology.firstParticle + particles[corner]));
  nodes.forEach((node, slot) => {
    const tension = states[2 * slot - (slot & 3)];
    if (!tension || !threads.widths[slot] || !isWhole(corners, particles, open, node, nodes[slot + 4]))
      return;
    for (let from = (node + 1) & ~1; from < nodes[slot + 4]; from += 2) {
      const first = corners[2 * from] - (corners[2 * from] % 3);
      const weights = [0, 0, 0];
      for (const [point, sign] of [
        [from, -1],
        [from + 1, 1],
      ]) {
        weights[corners[2 * point] - first] += sign * (1 - fractions[point]);
        weights[corners[2 * point + 1] - first] += sign * fractions[point];
      }
      const lengths = weights.map((_, k) => norm(minus(at(first + k), at(first + ((k + 1) % 3)))));
      const parts = weights.map((weight, k) => -weight * weights[(k + 1) % 3] * lengths[k]);
      const length = Math.sqrt(parts.reduce((sum, part, k) => sum + part * lengths[k], 0));
      parts.forEach((part, k) => {
        const spring = springBetween(particles[first + k], particles[first + ((k + 1) % 3)]);
        if (spring >= 0 && length > 0) tensions[spring] += (tension * part) / length;
      });
    }
  });
}
