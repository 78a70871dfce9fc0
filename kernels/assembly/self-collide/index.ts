/**
 * Contact within and between bodies. Each link lists its candidates with some slack, and uses the list until its
 * two sides have moved against one another by that much; so no speed needs a cap. Lists start afresh each tick.
 */
import { BodyRecord, IslandRecord } from '../records';
import { add, greater, length, lesser, splat, sub, vector } from '../vector';
import { sortCandidates } from './order';
import { solveParticles } from './particles';
import { Kind, Link } from './records';
import { calmPartings } from './response';
import { findCandidates, overlap } from './search';
import { solveSurfaces } from './surfaces';

export { contactReach, linkBetween, linkWithin } from './links';

/** The least and the most slack, as shares of the spacing: a longer list costs more than making another. */
const LEAST_SLACK: f32 = 0.05;
const MOST_PARTICLE_SLACK: f32 = 0.5;
const MOST_SURFACE_SLACK: f32 = 0.25;
/** Allows for speeding up within the tick. */
const SPEED_FACTOR: f32 = 1.25;
/** A body that moves this far in a substep, in m, has blown up, and must not take another with it. */
const ABSURD_MOTION: f32 = 1e3;

/** Finds the box round a body's surface, and the box round its displacements in this substep. */
function watch(body: BodyRecord): void {
  const contact = body.contact;
  const vertices = contact.vertices;
  const position = body.position;
  const previous = body.previous;
  const velocity = body.velocity;
  let lower = splat(f32.MAX_VALUE);
  let upper = splat(-f32.MAX_VALUE);
  let leastMove = lower;
  let mostMove = upper;
  let leastVelocity = lower;
  let mostVelocity = upper;
  for (let i: u32 = 0, count = contact.vertexCount; i < count; i++) {
    const p = vertices[i];
    const x = position[p];
    const move = sub(x, previous[p]);
    lower = lesser(lower, x);
    upper = greater(upper, x);
    leastMove = lesser(leastMove, move);
    mostMove = greater(mostMove, move);
    leastVelocity = lesser(leastVelocity, velocity[p]);
    mostVelocity = greater(mostVelocity, velocity[p]);
  }
  contact.lower = lower;
  contact.upper = upper;
  contact.leastMove = leastMove;
  contact.mostMove = mostMove;
  contact.leastVelocity = leastVelocity;
  contact.mostVelocity = mostVelocity;
}

/** Enough slack for the rest of the tick if that is not too much; and none where it would not last a substep. */
function chooseSlack(link: Link, drift: f32, substepsLeft: u32): f32 {
  const spacing = min<f32>(link.first.contact.spacing, link.second.contact.spacing);
  const least = LEAST_SLACK * spacing;
  const most = (link.kind === Kind.particles ? MOST_PARTICLE_SLACK : MOST_SURFACE_SLACK) * spacing;
  const motion = SPEED_FACTOR * drift;
  const lasts = min<f32>(f32(substepsLeft), floor<f32>(most / (motion + 1e-12)));
  return least + lasts * motion;
}

function collideLink(link: Link, substepsLeft: u32): void {
  const first = link.first.contact;
  const second = link.second.contact;
  link.motion = length(greater(sub(first.mostMove, second.leastMove), sub(second.mostMove, first.leastMove)));
  // `motion` includes what contact undoes in every substep, even at rest. Only true drift spends the slack.
  const drift =
    link.step *
    length(
      greater(sub(first.mostVelocity, second.leastVelocity), sub(second.mostVelocity, first.leastVelocity)),
    );
  link.slack -= drift;
  const reach = link.gap + link.motion;
  const margin = vector(reach, reach, reach);
  const lower = sub(add(first.lower, link.offset), margin);
  const upper = add(add(first.upper, link.offset), margin);
  if (!(link.motion < ABSURD_MOTION && overlap(lower, upper, second.lower, second.upper))) return;
  if (!(link.slack >= max<f32>(0, link.motion - link.listedMotion))) {
    link.slack = chooseSlack(link, drift, substepsLeft);
    link.listedMotion = link.motion;
    findCandidates(link);
    if (link.count > 1 && link.slack > drift) sortCandidates(link);
  }
  if (link.kind === Kind.particles) solveParticles(link);
  else solveSurfaces(link);
}

export function selfCollide(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) if (island.bodies[i].linked) watch(island.bodies[i]);
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const contact = island.bodies[i].contact;
    for (let k: u32 = 0; k < contact.linkCount; k++)
      collideLink(contact.links[k], island.substeps - 1 - substep);
  }
}

/** Runs once velocities have been derived. */
export function calmContacts(island: IslandRecord): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const contact = island.bodies[i].contact;
    for (let k: u32 = 0; k < contact.linkCount; k++) calmPartings(contact.links[k]);
  }
}
