/** Fixes each island's substep count for the tick, once the heuristics have asked for more. */
import { Shape } from '../../components/enums.js';
import { normAt } from '../../components/math/vector.js';
import { SETTINGS } from '../../components/settings.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import {
  LEAST_COARSE_SUBSTEPS,
  LONE_SOLID_SUBSTEP_FRACTION,
  MAX_HINGE_NUMBER,
  MAX_HINGE_SUBSTEP_FACTOR,
} from '../../kernels/tolerances/prepare.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { cookBodyBatches } from '../solve/batches.js';

/** The body's own setting, or else the simulation's. */
function givenSubsteps({ tables, settings }: State, { slot }: BodyState): number {
  return tables.Body.substeps[slot] || settings.substeps;
}

/**
 * That, less what its level of detail takes. Its island never takes fewer. Force springs keep all, since they were accepted as
 * stable at that count.
 */
export function baseSubsteps(state: State, body: BodyState): number {
  const given = givenSubsteps(state, body);
  const coarseness = state.tables.Body.coarseness[body.slot];
  return coarseness > 0 && !state.tables.Body.forceSprings[body.slot]
    ? Math.min(given, Math.max(LEAST_COARSE_SUBSTEPS, Math.ceil(given * (1 - coarseness))))
    : given;
}

/** What a solid needs to keep its stiffness. A setting below the default scales that down too, and the solid is then softer. */
function substepsForStiffness(state: State, body: BodyState): number {
  const fraction = Math.min(1, givenSubsteps(state, body) / SETTINGS.substeps.default);
  return Math.ceil((fraction * body.record.solid.rate) / state.settings.tickRate);
}

/**
 * What cloth needs to keep its bending stiffness B, unless its threads bend and are solved directly. Hinges are solved one by one,
 * which makes cells of side l and areal density σ softer by about 3 B h² / σ l⁴. A lower setting scales this down too.
 */
function substepsForHinges(state: State, body: BodyState, base: number): number {
  const { params, particles, topology, chains, constraints } = body.record;
  const cellMass = (2 * particles.totalMass) / topology.cellCount;
  const rate = Math.sqrt((params.flexuralRigidity * params.density) / MAX_HINGE_NUMBER) / cellMass;
  const usual = SETTINGS.substeps.default;
  const needed = Math.min(rate * params.tick, MAX_HINGE_SUBSTEP_FACTOR * usual);
  const wanted = Math.ceil(Math.min(1, base / usual) * needed);
  if (!(wanted > base)) return 0;
  // Cooking finds the hinges, and whether the threads bend, at any substep.
  cookBodyBatches(state, body, params.step || params.tick / base);
  return chains.bending || constraints.flatHingeCount + constraints.curvedHingeCount === 0 ? 0 : wanted;
}

/** Whether a body is an untorn solid in one piece, with no `substeps` of its own, that meets nothing but planes and boxes which stand still. */
function isLoneSolid({ tables, joints }: State, body: BodyState): boolean {
  if (
    !has(body, Has.SoftBody) ||
    tables.Body.substeps[body.slot] ||
    body.record.topology.torn ||
    body.record.topology.pieceCount > 1
  )
    return false;
  if (joints.byTarget.get(body.serial)?.size || body.topology.attachedPins.size > 0) return false;
  const { velocity, angularVelocity } = tables.Anchor;
  for (const collider of body.nearColliders) {
    const { slot, record } = collider;
    if (has(collider, Has.Dynamic) || (record.shape !== Shape.plane && record.shape !== Shape.box))
      return false;
    if (normAt(velocity, 3 * slot) + normAt(angularVelocity, 3 * slot) > 0) return false;
  }
  return true;
}

export function setSubstepCounts(state: State): void {
  const { islands, scheduling, settings } = state;
  const tick = 1 / settings.tickRate;
  for (const island of islands.awake) {
    let base = 0;
    let wanted = 0;
    let most = settings.maxSubsteps;
    for (const body of island.bodies) {
      // In fewer substeps, a weight would sink into what bears it.
      const meetsWeight = body.nearColliders.some(isDynamic);
      const own = meetsWeight ? givenSubsteps(state, body) : baseSubsteps(state, body);
      base = Math.max(base, own);
      wanted = Math.max(
        wanted,
        has(body, Has.Cloth) ? substepsForHinges(state, body, own) : substepsForStiffness(state, body),
      );
      most = Math.max(most, givenSubsteps(state, body));
    }
    const isLone = island.bodies.length === 1 && isLoneSolid(state, island.bodies[0]);
    const least = isLone ? Math.ceil(LONE_SOLID_SUBSTEP_FRACTION * base) : Math.max(base, island.substeps);
    island.substeps = Math.min(Math.max(least, wanted), most);
    island.record.lockstep = scheduling.lockstep;
    island.record.substeps = island.substeps;
    island.record.step = tick / island.substeps;
  }
}
