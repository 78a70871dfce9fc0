/**
 * Contact within and between bodies. Each contact pair lists its candidates within a search margin, as in a Verlet
 * list, and searches again once its two sides have moved that far relative to each other. So no speed needs a cap.
 * In the same way it keeps the candidates that nearly touch as linear contacts. Both lists are made anew in each tick,
 * so that only the contacts' pushes and anchors are state.
 */
import {
  BLOWN_UP_DISTANCE,
  IMPACT_CLOSING_FACTOR,
  IMPACT_ROUNDS,
  MAX_CONTACT_MARGIN,
  MAX_CONTACT_SLIDE,
  MAX_CORE_SWEEPS,
  MAX_MARGIN_DOUBLINGS,
  MAX_ROPE_CORE_SWEEPS,
  MAX_SURFACE_MARGIN,
  MIN_CONTACT_MARGIN,
  MIN_SURFACE_MARGIN,
  SURFACE_SPEED_FACTOR,
} from '../../tolerances/self-collide';
import { isRope, isSolid } from '../layout/body';
import { ContactRecord } from '../layout/contact';
import { ContactKind, ContactPair, contactPairsOf, meetsBySurface } from '../layout/contact-pair';
import { IslandRecord } from '../layout/island';
import { isSampled, loadOf } from '../layout/load';
import { mayTouch, relativeSpeedOf, updateMotionBounds, updateSweptBounds, widest } from './bounds';
import { spacingOf } from './candidates';
import { solveContacts } from './contacts';
import { updateContactNormals } from './normals';
import { solveParticles } from './particles';
import { listParticles } from './patch-pairs';
import { fitPatches } from './patches';
import { findExitDirection, solvePenetrating } from './penetration';
import { areApart, findCandidates } from './search';
import { pickFromSuperset } from './superset';
import { enforceSupportedGaps, forgetClosedGaps, measureClosedGaps } from './supported';
import { addContacts, measureAndSolve } from './surfaces';
import { releaseIfHooked } from './tangles';
import { collideStrays } from '../collide/index';
import { clampSeparationVelocity, enforceCoreGaps } from './unresolved';
import { reserveHeads, warmStart } from './warm-start';

/** A margin of `least`, and up to `most` more, that lasts as many of the remaining substeps as it can. */
function chooseMargin(least: f32, most: f32, drift: f32, substepsLeft: u32): f32 {
  const expected = SURFACE_SPEED_FACTOR * drift;
  return least + expected * min<f32>(f32(substepsLeft), floor<f32>(most / (expected + 1e-12)));
}

function updateNormals(pair: ContactPair): void {
  if (pair.count === 0) return;
  if (isSolid(pair.first)) updateContactNormals(pair.first);
  if (isSolid(pair.second)) updateContactNormals(pair.second);
}

/** Fast bodies use up a margin in a substep or two. If they are apart, their empty list gets as wide a margin as it can. */
function listIfApart(pair: ContactPair, substepsLeft: u32): bool {
  const wanted = pair.drift * f32(substepsLeft);
  if (pair.first === pair.second || pair.searchMargin >= wanted || !areApart(pair, pair.searchMargin))
    return false;
  for (
    let i = 0;
    i < MAX_MARGIN_DOUBLINGS && pair.searchMargin < wanted && areApart(pair, 2 * pair.searchMargin);
    i++
  )
    pair.searchMargin *= 2;
  pair.count = 0;
  return true;
}

function listCandidates(pair: ContactPair, substep: u32, substeps: u32): void {
  const drift = pair.drift;
  const spacing = spacingOf(pair);
  pair.searchMargin = chooseMargin(
    MIN_SURFACE_MARGIN * spacing,
    MAX_SURFACE_MARGIN * spacing,
    drift,
    substeps - 1 - substep,
  );
  pair.listedMotion = pair.motion;
  pair.contactMargin = -1;
  pair.travel = 0;
  if (!pickFromSuperset(pair, drift * f32(substeps)) && !listIfApart(pair, substeps - 1 - substep))
    findCandidates(pair, pair.searchMargin, false);
  updateNormals(pair);
}

function solveSurfaces(pair: ContactPair, substepsLeft: u32): void {
  const drift = pair.drift;
  pair.contactMargin -= drift;
  if (pair.contactMargin >= max<f32>(0, pair.motion - pair.measuredMotion)) {
    solveContacts(pair);
    return;
  }
  const thickness = pair.first.params.thickness + pair.second.params.thickness;
  pair.contactMargin = chooseMargin(
    MIN_CONTACT_MARGIN * thickness,
    max<f32>(MAX_CONTACT_MARGIN * thickness, MAX_CONTACT_SLIDE * spacingOf(pair)),
    drift,
    substepsLeft,
  );
  pair.measuredMotion = pair.motion;
  measureAndSolve(pair, pair.contactMargin);
}

/** Sets the pair's `motion`, and returns whether its sides may touch in this substep. */
// @inline
function isInReach(pair: ContactPair): bool {
  if (pair.isReleased || !mayTouch(pair)) return false;
  const first = updateMotionBounds(pair.first);
  const second = updateMotionBounds(pair.second);
  pair.motion = widest(first.leastMove, first.mostMove, second.leastMove, second.mostMove);
  return pair.motion < BLOWN_UP_DISTANCE;
}

/** Brings a pair's candidates up to date. It moves no particle. */
function updateCandidates(pair: ContactPair, substep: u32, substeps: u32): void {
  if (pair.kind === ContactKind.vertexTetrahedron) {
    // Depenetration is slow, so one search a tick is enough.
    if (substep === 0) {
      findCandidates(pair, 0, false);
      releaseIfHooked(pair);
      updateNormals(pair);
      findExitDirection(pair);
    }
    return;
  }
  // `motion` includes what contact undoes in every substep, even at rest. Only relative velocity uses up a margin.
  pair.drift = pair.step * relativeSpeedOf(pair);
  pair.travel += pair.drift;
  pair.searchMargin -= pair.drift;
  if (!(pair.searchMargin >= max<f32>(0, pair.motion - pair.listedMotion)))
    listCandidates(pair, substep, substeps);
}

function solvePair(pair: ContactPair, substepsLeft: u32): void {
  if (pair.kind === ContactKind.vertexTetrahedron) solvePenetrating(pair);
  else if (pair.kind === ContactKind.particles) solveParticles(pair);
  else solveSurfaces(pair, substepsLeft);
}

function isImpact(pair: ContactPair): bool {
  const thickness = pair.first.params.thickness + pair.second.params.thickness;
  return pair.inReach && pair.drift > IMPACT_CLOSING_FACTOR * thickness && meetsBySurface(pair);
}

/**
 * Contact by particles keeps a search margin for each pair of patches. The pair's own margin only says whether it has
 * a list.
 */
function beginParticles(pair: ContactPair, substepsLeft: u32): void {
  const isFirst = pair.searchMargin < 0;
  fitPatches(pair, isFirst);
  pair.inReach = pair.motion < BLOWN_UP_DISTANCE;
  pair.searchMargin = pair.inReach ? 0 : -1;
  pair.contactCount = 0;
  if (pair.inReach) listParticles(pair, isFirst, substepsLeft);
}

/** Finds which of a body's pairs are in reach, with their candidates, and ends the contacts of the others. */
function beginSubstep(contact: ContactRecord, substep: u32, substeps: u32): void {
  contact.unresolved = contact.hasImpact = contact.isJammed = false;
  for (let k: u32 = 0; k < contact.pairCount; k++) {
    const pair = contactPairsOf(contact)[k];
    pair.unresolvedCount = 0;
    pair.sampled = pair.first !== pair.second && isSampled(loadOf(pair), substep, substeps);
    if (pair.kind === ContactKind.particles) {
      beginParticles(pair, substeps - 1 - substep);
      continue;
    }
    pair.inReach = isInReach(pair);
    if (pair.inReach) {
      updateCandidates(pair, substep, substeps);
      if (isImpact(pair)) contact.hasImpact = true;
    } else {
      pair.searchMargin = -1;
      pair.contactCount = 0;
    }
  }
}

/** Calls `visit` on every pair that has unresolved contacts, and returns whether any call returned true. */
function visitUnresolved(island: IslandRecord, visit: (pair: ContactPair) => bool): bool {
  let any = false;
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const contact = island.bodies[i].contact;
    if (!contact.unresolved) continue;
    for (let k: u32 = 0; k < contact.pairCount; k++) {
      const pair = contactPairsOf(contact)[k];
      if (pair.unresolvedCount > 0 && visit(pair)) any = true;
    }
  }
  return any;
}

/**
 * The pushes of an impact are as long as a cell, and drive features into others that were no candidates. So an impact
 * repeats the search.
 */
function followImpact(pair: ContactPair, substep: u32, substeps: u32): void {
  updateSweptBounds(pair.first);
  updateSweptBounds(pair.second);
  if (!isInReach(pair)) return;
  listCandidates(pair, substep, substeps);
  reserveHeads(pair);
  if (pair.count > 0) addContacts(pair, 0);
}

function enforceRopeCoreGaps(pair: ContactPair): bool {
  return isRope(pair.first) && isRope(pair.second) && enforceCoreGaps(pair);
}

export function selfCollide(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.bodyCount; i++)
    if (island.bodies[i].contact.hasSurfacePairs) updateSweptBounds(island.bodies[i]);
  for (let i: u32 = 0; i < island.bodyCount; i++)
    beginSubstep(island.bodies[i].contact, substep, island.substeps);
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const contact = island.bodies[i].contact;
    for (let k: u32 = 0; k < contact.pairCount; k++) {
      const pair = contactPairsOf(contact)[k];
      if (pair.contactCount > 0 && meetsBySurface(pair)) warmStart(pair, substep === 0);
    }
  }
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const contact = island.bodies[i].contact;
    for (let k: u32 = 0; k < contact.pairCount; k++) {
      const pair = contactPairsOf(contact)[k];
      if (pair.inReach && pair.count + pair.contactCount > 0) solvePair(pair, island.substeps - 1 - substep);
    }
  }
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const contact = island.bodies[i].contact;
    for (let round = 0; round < IMPACT_ROUNDS && contact.unresolved && contact.hasImpact; round++) {
      for (let k: u32 = 0; k < contact.pairCount; k++) {
        const pair = contactPairsOf(contact)[k];
        if (isImpact(pair)) followImpact(pair, substep, island.substeps);
      }
    }
  }
  let sweeps = 0;
  while (sweeps < MAX_CORE_SWEEPS && visitUnresolved(island, enforceCoreGaps)) sweeps++;
  if (sweeps < MAX_CORE_SWEEPS) return;
  while (sweeps < MAX_ROPE_CORE_SWEEPS && visitUnresolved(island, enforceRopeCoreGaps)) sweeps++;
}

/** Runs after the colliders. */
export function propagateSupport(island: IslandRecord, substep: u32): void {
  forgetClosedGaps();
  let sweeps = visitUnresolved(island, measureClosedGaps) ? MAX_CORE_SWEEPS : 0;
  while (sweeps > 0 && visitUnresolved(island, enforceSupportedGaps)) sweeps--;
  collideStrays(island, substep);
}

/** Runs once velocities have been derived. */
export function clampSeparationVelocities(island: IslandRecord): void {
  visitUnresolved(island, clampSeparationVelocity);
}
