/**
 * Contact within and between bodies. Each contact pair lists its candidates within a search margin, as in a Verlet
 * list, and searches again once its two sides have moved that far relative to each other. So no speed needs a cap.
 * Lists start afresh each tick.
 */
import { ContactKind, ContactPair, contactPairsOf } from '../layout/contact-pair';
import { IslandRecord } from '../layout/island';
import { greater, length, sub } from '../math/vector';
import { mayTouch, updateMotionBounds, updateSweptBounds } from './bounds';
import { sortCandidates } from './order';
import { solveParticles } from './particles';
import { findExitDirection, solvePenetrating } from './penetration';
import { findCandidates } from './search';
import { solveSurfaces } from './surfaces';
import { clampSeparationVelocity, enforceCoreGaps, recordSides, transferSupport } from './unresolved';

/**
 * Limits of the search margin, as shares of the mean edge length. Past them a longer list costs more than a new
 * search.
 */
const MIN_MARGIN: f32 = 0.05;
const MAX_PARTICLE_MARGIN: f32 = 0.5;
const MAX_SURFACE_MARGIN: f32 = 0.25;
/** Allows for speeding up within the tick. */
const SPEED_FACTOR: f32 = 1.25;
/** The most extra sweeps a substep over the contacts that are closer than their core gap. */
const MAX_CORE_SWEEPS = 4;
/** A body that moves this far in a substep, in m, has blown up, and must not take another with it. */
const ABSURD_MOTION: f32 = 1e3;

/** A margin that lasts as many of the remaining substeps as the limit allows. */
function chooseMargin(pair: ContactPair, drift: f32, substepsLeft: u32): f32 {
  const spacing = min<f32>(pair.first.contact.spacing, pair.second.contact.spacing);
  const most = (pair.kind === ContactKind.particles ? MAX_PARTICLE_MARGIN : MAX_SURFACE_MARGIN) * spacing;
  const expected = SPEED_FACTOR * drift;
  return MIN_MARGIN * spacing + expected * min<f32>(f32(substepsLeft), floor<f32>(most / (expected + 1e-12)));
}

/** The most that two vectors can differ, given the box round each. */
// @inline
function widest(lower: v128, upper: v128, otherLower: v128, otherUpper: v128): f32 {
  return length(greater(sub(upper, otherLower), sub(otherUpper, lower)));
}

function collidePair(pair: ContactPair, substep: u32, substeps: u32): void {
  if (!mayTouch(pair)) {
    pair.searchMargin = -1;
    return;
  }
  const first = updateMotionBounds(pair.first);
  const second = updateMotionBounds(pair.second);
  pair.motion = widest(first.leastMove, first.mostMove, second.leastMove, second.mostMove);
  if (!(pair.motion < ABSURD_MOTION)) return;
  if (pair.kind === ContactKind.vertexTetrahedron) {
    // Depenetration is slow, so one search a tick is enough.
    if (substep === 0) {
      pair.searchMargin = 0;
      findCandidates(pair);
      findExitDirection(pair);
    }
    solvePenetrating(pair);
    return;
  }
  // `motion` includes what contact undoes in every substep, even at rest. Only relative velocity uses up the margin.
  const drift =
    pair.step * widest(first.leastVelocity, first.mostVelocity, second.leastVelocity, second.mostVelocity);
  pair.searchMargin -= drift;
  if (!(pair.searchMargin >= max<f32>(0, pair.motion - pair.listedMotion))) {
    pair.searchMargin = chooseMargin(pair, drift, substeps - 1 - substep);
    pair.listedMotion = pair.motion;
    findCandidates(pair);
    if (pair.count > 1 && pair.searchMargin > drift) sortCandidates(pair);
  }
  if (pair.kind === ContactKind.particles) solveParticles(pair);
  else solveSurfaces(pair);
}

/** Calls `visit` on every pair that has unresolved contacts, and returns whether any call returned true. */
function visitUnresolved(island: IslandRecord, visit: (pair: ContactPair) => bool): bool {
  let any = false;
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const contact = island.bodies[i].contact;
    if (!contact.unresolved) continue;
    for (let k: u32 = 0; k < contact.pairCount; k++) if (visit(contactPairsOf(contact)[k])) any = true;
  }
  return any;
}

export function selfCollide(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.bodyCount; i++)
    if (island.bodies[i].contact.hasPairs) updateSweptBounds(island.bodies[i]);
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const contact = island.bodies[i].contact;
    contact.unresolved = false;
    for (let k: u32 = 0; k < contact.pairCount; k++) {
      contactPairsOf(contact)[k].unresolvedCount = 0;
      collidePair(contactPairsOf(contact)[k], substep, island.substeps);
    }
  }
  let sweeps = 0;
  while (sweeps < MAX_CORE_SWEEPS && visitUnresolved(island, enforceCoreGaps)) sweeps++;
  visitUnresolved(island, recordSides);
}

/** Runs after the colliders. */
export function propagateSupport(island: IslandRecord): void {
  visitUnresolved(island, transferSupport);
}

/** Runs once velocities have been derived. */
export function clampSeparationVelocities(island: IslandRecord): void {
  visitUnresolved(island, clampSeparationVelocity);
}
