/** Keeps each body's kernel record up to date with its components. */
import { times } from '../../components/math/vector.js';
import { Particle } from '../../components/particle.js';
import { COMPONENTS } from '../../components/registry.js';
import { kernelFields, Stale } from '../../components/schema.js';
import { SETTINGS } from '../../components/settings.js';
import { copyToKernel } from '../../components/storage/tables.js';
import { has, Has } from '../../components/tags.js';
import { isTorn } from '../../components/topology.js';
import { chooseTopology } from '../bodies/cooked-topology.js';
import { leaveOutFamilies } from '../bodies/families.js';
import { layThreads } from '../bodies/traced-threads.js';
import { uniformScaleOf } from '../bodies/columns.js';
import { easedStiffnesses, skipEasingOnSkin } from '../bodies/easing.js';
import { applyRestScale } from '../bodies/rest-scale.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** The kernels know a particle's body from the record, and need the address of every other column. */
const PARTICLE_COLUMNS = Object.keys(Particle).filter((name) => name !== 'body') as Exclude<
  keyof typeof Particle,
  'body'
>[];
const BODY_PARAMS = kernelFields(COMPONENTS.Body);
const MATERIAL_PARAMS = kernelFields(COMPONENTS.Material);
const SIMULATION_PARAMS = kernelFields(SETTINGS);

/** μ = 3 K E / (9 K − E), where the bulk modulus K is ⅔ E plus the volume stiffness. */
function shearModulus(young: number, volume: number): number {
  return young && young / (3 - young / (2 * young + 3 * volume));
}

function writeAddresses({ elements }: State, body: BodyState): void {
  const { record, topology } = body;
  for (const name of PARTICLE_COLUMNS)
    record.particles[name] = elements.addressOf(name, topology.firstParticle);
  record.particles.count = topology.particleCount;
  record.topology.springCount = topology.springs.length;
  record.topology.springEntities = topology.springs.address;
  record.topology.springEnds = elements.addressOf('ends');
  record.topology.springRestLength = elements.addressOf('restLength');
  record.topology.springWeight = elements.addressOf('weight');
  record.topology.springTension = elements.addressOf('tension');
  record.topology.springExtension = elements.addressOf('extension');
  record.topology.springFamily = elements.addressOf('family');
  record.topology.tetrahedronEntities = topology.tetrahedra.address;
  record.topology.tetrahedronCorners = elements.addressOf('corners');
  record.topology.tetrahedronDents = elements.addressOf('dent');
  record.topology.torn = isTorn(topology);
  record.topology.corners = topology.mesh.cellStride;
  record.topology.cellCount = topology.sources.length;
  if (!has(body, Has.SoftBody)) record.topology.cells = topology.triangles.address;
}

function writeSettings(state: State, body: BodyState): void {
  const { tables, settings } = state;
  const { record, slot } = body;
  const { Body, Material } = tables;
  copyToKernel(record.params, BODY_PARAMS, Body, slot);
  copyToKernel(record.params, MATERIAL_PARAMS, Material, slot);
  for (const [to, from] of SIMULATION_PARAMS) record.params[to] = Number(settings[from]);
  // The rest are computed from several fields.
  record.params.setGravity(...times(settings.gravity, Body.gravityScale[slot]));
  const scale = uniformScaleOf(state, body);
  const growth = (1 + Body.areaChange[slot]) * scale * (has(body, Has.Cloth) ? scale : 1);
  record.params.density = Material.density[slot] / growth;
  record.params.tick = 1 / settings.tickRate;

  record.params.drag = settings.airDensity * Material.drag[slot];
  record.params.skinDrag = settings.airDensity * Material.skinDrag[slot];
  if (has(body, Has.Cloth)) {
    record.params.setFamilyStiffness(Material.structural[slot], Material.shear[slot], Material.bending[slot]);
    record.params.relaxationTime = Material.internalDamping[slot];
    // A cap below the tear ratio would hold the springs back from ever reaching it.
    record.params.maxStretch = has(body, Has.Tearable) ? Infinity : Material.maxStretch[slot];
  } else if (has(body, Has.Rope)) {
    record.params.setFamilyStiffness(Material.axialRigidity[slot], 0, 0);
    record.params.flexuralRigidity = Material.cordRigidity[slot];
    record.params.maxStretch = Infinity;
  } else {
    const [stiffness, volumeStiffness] = easedStiffnesses(state, body);
    record.params.stiffness = stiffness;
    record.params.volumeStiffness = volumeStiffness;
    record.params.setFamilyStiffness(shearModulus(stiffness, volumeStiffness), 0, 0);
    record.params.relaxationTime = stiffness > 0 ? Material.viscosity[slot] / stiffness : 0;
    record.params.maxStretch = Infinity;
  }
}

/** Updates the record as far as it is stale, but for what only the substeps read: see `solve/batches.ts`. */
export function refresh(state: State, body: BodyState): void {
  const { cooking, record } = body;
  const moved = cooking.columnMoves !== state.elements.moves;
  if (cooking.stale === Stale.nothing && !moved) return;
  cooking.eases = true;
  skipEasingOnSkin(state, body);
  leaveOutFamilies(state, body);
  if (moved || cooking.stale > Stale.params) writeAddresses(state, body);
  writeSettings(state, body);
  const stale = Math.max(cooking.stale, applyRestScale(state, body));
  if (stale >= Stale.surface) chooseTopology(state, body);
  if (stale >= Stale.pins) layThreads(state, body, stale >= Stale.surface);
  if (stale >= Stale.masses) state.kernels.weighBody(record.address);
  if (stale >= Stale.pins) state.kernels.cookPins(record.address);
  cooking.deferred = Math.max(cooking.deferred, stale, moved ? Stale.batches : Stale.nothing);
  cooking.columnMoves = state.elements.moves;
  cooking.stale = Stale.nothing;
}
