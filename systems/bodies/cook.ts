/** Keeps each body's record, which is what the kernels read, in line with its components. */
import { BodyKind } from '../../components/enums.js';
import { isTorn } from '../../components/topology.js';
import { Stale } from '../state.js';
import type { BodyState, State } from '../state.js';
import { leaveOutFamilies } from './families.js';

/**
 * Springs of shear modulus μ, spread evenly over all directions, also give Lamé's λ = μ. With the volume stiffness K
 * added to λ, Young's modulus is E = μ (5μ + 3K) / (2μ + K). This is that equation's root.
 */
function shearModulus(young: number, volume: number): number {
  if (young === 0) return 0;
  if (volume === Infinity) return young / 3;
  const linear = 3 * volume - 2 * young;
  const root = Math.sqrt(linear * linear + 20 * young * volume);
  return linear > 0 ? (2 * young * volume) / (root + linear) : (root - linear) / 10;
}

function writeAddresses({ elements }: State, { record, topology }: BodyState): void {
  for (const name of PARTICLE_COLUMNS)
    record.particles[name] = elements.addressOf(name, topology.firstParticle);
  record.particles.count = topology.particleCount;
  record.topology.springCount = topology.springs.length;
  record.topology.springEntities = topology.springs.address;
  record.topology.springEnds = elements.addressOf('ends');
  record.topology.springRestLength = elements.addressOf('restLength');
  record.topology.springWeight = elements.addressOf('weight');
  record.topology.springFamily = elements.addressOf('family');
  record.topology.tetrahedronEntities = topology.tetrahedra.address;
  record.topology.tetrahedronCorners = elements.addressOf('corners');
  record.topology.torn = isTorn(topology);
  record.topology.corners = topology.mesh.corners;
  record.topology.cellCount = topology.sources.length;
  if (record.topology.corners === 3) record.topology.cells = topology.triangles.address;
}

const PARTICLE_COLUMNS = [
  'position',
  'velocity',
  'force',
  'rest',
  'mass',
  'inverseMass',
  'pinned',
  'source',
] as const;
const COPIED = [
  'density',
  'damping',
  'thickness',
  'friction',
  'flexuralRigidity',
  'volumeStiffness',
] as const;

function writeSettings({ tables, settings }: State, { record, slot }: BodyState): void {
  const { Body, Material } = tables;
  for (const name of COPIED) record.params[name] = Material[name][slot];
  record.params.kind = Body.kind[slot];
  record.params.setGravity(...settings.gravity);
  record.params.tick = 1 / settings.tickRate;
  record.params.iterations = settings.iterations;
  record.params.drag = settings.airDensity * Material.drag[slot];
  record.params.skinDrag = settings.airDensity * Material.skinDrag[slot];
  record.params.pressure = Body.pressure[slot];
  record.params.tearRatio = Body.tearRatio[slot];
  record.params.selfCollision = Body.selfCollision[slot];
  record.params.forceSprings = Body.forceSprings[slot] === 1;
  record.params.useTethers = Body.tethers[slot] === 1;
  if (Body.kind[slot] === BodyKind.cloth) {
    record.params.setFamilyStiffness(Material.structural[slot], Material.shear[slot], Material.bending[slot]);
    // A cap below the tear ratio would hold the springs back from ever reaching it.
    record.params.maxStretch = Body.tearRatio[slot] > 0 ? Infinity : Material.maxStretch[slot];
  } else {
    const stiffness = Material.stiffness[slot];
    record.params.setFamilyStiffness(shearModulus(stiffness, Material.volumeStiffness[slot]), 0, 0);
    record.params.relaxationTime = stiffness > 0 ? Material.viscosity[slot] / stiffness : 0;
    record.params.maxStretch = Infinity;
  }
}

/** Makes the record's addresses, surface, masses and settings current. */
export function refresh(state: State, body: BodyState): void {
  const moved = body.columnMoves !== state.elements.moves;
  if (body.stale < Stale.weights && !moved) return;
  leaveOutFamilies(state, body);
  writeAddresses(state, body);
  writeSettings(state, body);
  if (body.stale >= Stale.surface) state.kernels.cookSurface(body.record.address);
  if (body.stale >= Stale.weights) state.kernels.cookMassesAndPins(body.record.address);
  body.columnMoves = state.elements.moves;
  body.stale = Stale.batches;
}

/** Makes the awake bodies' batches current, for their islands' substeps. */
export function cookIslands(state: State): void {
  const tick = 1 / state.settings.tickRate;
  const most = state.lockstep
    ? state.islands.reduce((count, island) => Math.max(count, island.substeps), 0)
    : 0;
  for (const island of state.islands) {
    island.substeps = Math.max(island.substeps, most);
    island.record.lockstep = state.lockstep;
    island.record.substeps = island.substeps;
    island.record.step = tick / island.substeps;
    for (const body of island.bodies) {
      const { record } = body;
      if (body.stale !== Stale.nothing || record.params.step !== island.record.step) {
        state.kernels.cookBatches(record.address, island.record.step);
        body.stale = Stale.nothing;
      }
      if (record.tethers.batchCount === 0) continue;
      state.kernels.scaleTethers(record.address);
      if (record.topology.torn) state.kernels.easeTethers(record.address);
    }
  }
}
