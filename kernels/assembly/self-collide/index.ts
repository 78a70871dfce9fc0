/**
 * Contact within and between bodies. Each link lists its candidates with some slack, and uses the list until its
 * two sides have moved against one another by that much; so no speed needs a cap. Lists start afresh each tick.
 */
import { IslandRecord } from '../records';
import { greater, length, sub } from '../vector';
import { findWayOut, solveBuried } from './buried';
import { sortCandidates } from './order';
import { solveParticles } from './particles';
import { Kind, Link } from './records';
import { findCandidates } from './search';
import { calm, guardCores, markSides, passSupportOn } from './strained';
import { solveSurfaces } from './surfaces';
import { mayTouch, watchBounds, watchMotion } from './watch';

export { linkBetween, linkWithin } from './links';

/** The least and the most slack, as shares of the spacing: a longer list costs more than making another. */
const LEAST_SLACK: f32 = 0.05;
const MOST_PARTICLE_SLACK: f32 = 0.5;
const MOST_SURFACE_SLACK: f32 = 0.25;
/** Allows for speeding up within the tick. */
const SPEED_FACTOR: f32 = 1.25;
/** How many times a substep closed cores are opened again. */
const MOST_GUARD_SWEEPS = 4;
/** A body that moves this far in a substep, in m, has blown up, and must not take another with it. */
const ABSURD_MOTION: f32 = 1e3;

/** Enough slack for the rest of the tick if that is not too much; and next to none where it would not last a substep. */
function chooseSlack(link: Link, drift: f32, substepsLeft: u32): f32 {
  const spacing = min<f32>(link.first.contact.spacing, link.second.contact.spacing);
  const most = (link.kind === Kind.particles ? MOST_PARTICLE_SLACK : MOST_SURFACE_SLACK) * spacing;
  const expected = SPEED_FACTOR * drift;
  return (
    LEAST_SLACK * spacing + expected * min<f32>(f32(substepsLeft), floor<f32>(most / (expected + 1e-12)))
  );
}

/** The most that two vectors can differ, given the box round each. */
// @inline
function widest(lower: v128, upper: v128, otherLower: v128, otherUpper: v128): f32 {
  return length(greater(sub(upper, otherLower), sub(otherUpper, lower)));
}

function collideLink(link: Link, substep: u32, substeps: u32): void {
  if (!mayTouch(link)) {
    link.slack = -1;
    return;
  }
  const first = watchMotion(link.first);
  const second = watchMotion(link.second);
  link.motion = widest(first.leastMove, first.mostMove, second.leastMove, second.mostMove);
  if (!(link.motion < ABSURD_MOTION)) return;
  if (link.kind === Kind.buried) {
    // It is no race, so one look a tick will do.
    if (substep === 0) {
      link.slack = 0;
      findCandidates(link);
      findWayOut(link);
    }
    solveBuried(link);
    return;
  }
  // `motion` includes what contact undoes in every substep, even at rest. Only true drift spends the slack.
  const drift =
    link.step * widest(first.leastVelocity, first.mostVelocity, second.leastVelocity, second.mostVelocity);
  link.slack -= drift;
  if (!(link.slack >= max<f32>(0, link.motion - link.listedMotion))) {
    link.slack = chooseSlack(link, drift, substeps - 1 - substep);
    link.listedMotion = link.motion;
    findCandidates(link);
    if (link.count > 1 && link.slack > drift) sortCandidates(link);
  }
  if (link.kind === Kind.particles) solveParticles(link);
  else solveSurfaces(link);
}

/** Calls `visit` on every link that has strained contacts, and returns whether any call returned true. */
function visitStrained(island: IslandRecord, visit: (link: Link) => bool): bool {
  let any = false;
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const contact = island.bodies[i].contact;
    if (!contact.strained) continue;
    for (let k: u32 = 0; k < contact.linkCount; k++) if (visit(contact.links[k])) any = true;
  }
  return any;
}

export function selfCollide(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) if (island.bodies[i].linked) watchBounds(island.bodies[i]);
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const contact = island.bodies[i].contact;
    contact.strained = false;
    for (let k: u32 = 0; k < contact.linkCount; k++) {
      contact.links[k].strainedCount = 0;
      collideLink(contact.links[k], substep, island.substeps);
    }
  }
  let sweeps = 0;
  while (sweeps < MOST_GUARD_SWEEPS && visitStrained(island, guardCores)) sweeps++;
  visitStrained(island, markSides);
}

/** Runs after the colliders. */
export function supportContacts(island: IslandRecord): void {
  visitStrained(island, passSupportOn);
}

/** Runs once velocities have been derived. */
export function calmContacts(island: IslandRecord): void {
  visitStrained(island, calm);
}
