/** Moves particles along a rope, in space and in its material alike. The rope keeps its shape, and each link its extension. */
import { MIN_HANDOVER_LINK, MIN_SLID_LINK, RETURN_TRAVEL } from '../../../tolerances/solve';
import { BodyRecord } from '../../layout/body';
import { IslandRecord } from '../../layout/island';
import { Wrap } from '../../layout/sliding';
import { addProduct, clamp, dot, length, mix, normalize, splat, sub, TINY, zero } from '../../math/vector';
import { homeLengthOf, NEXT, restLengthOf, spanOf, startOf } from './links';
import { coastingFlow, isSunk, maySlide, turnAt } from './wraps';

/** Takes the particle at the start of a link towards its own place in the material. Round a bend it goes slowly, since that cuts the corner. */
export function returnHome(island: IslandRecord, body: BodyRecord, link: u32, substep: u32): void {
  const particles = body.particles;
  const p = startOf(body, link);
  const slid = particles.slid[p];
  const into = slid > 0 ? link - NEXT : link;
  const room = restLengthOf(body, into) - MIN_HANDOVER_LINK * homeLengthOf(body, into);
  const most = clamp(room, 0, (RETURN_TRAVEL * body.params.thickness) / (turnAt(body, link) + TINY));
  const travel = clamp(-slid, -most, most);
  const point = addProduct(particles.position[p], normalize(spanOf(body, into)), splat(travel));
  if (abs(travel) > body.params.thickness && isSunk(island, body, into, point, substep)) return;
  particles.slid[p] = slid + travel;
  particles.position[p] = point;
}

function copyParticle(body: BodyRecord, from: u32, to: u32): void {
  const particles = body.particles;
  particles.position[to] = particles.position[from];
  particles.start[to] = particles.start[from];
  particles.velocity[to] = particles.velocity[from];
  particles.addedMass[to] = (particles.addedMass[from] * particles.mass[from]) / particles.mass[to];
  if (body.solverMass.offsetCount > 0) body.solverMass.offsets[to] = body.solverMass.offsets[from];
}

/** Puts a particle a fraction of the way to the next one downstream, with the rope's speed there. */
function splitLink(body: BodyRecord, p: u32, downstream: u32, fraction: f32): void {
  const particles = body.particles;
  const along = normalize(sub(particles.position[downstream], particles.position[p]));
  const velocity = mix(particles.velocity[p], particles.velocity[downstream], fraction);
  const lag = dot(sub(particles.velocity[downstream], velocity), along);
  particles.position[p] = mix(particles.position[p], particles.position[downstream], fraction);
  particles.start[p] = mix(particles.start[p], particles.start[downstream], fraction);
  particles.velocity[p] = addProduct(velocity, along, splat(lag));
  particles.addedMass[p] = 0;
  if (body.solverMass.offsetCount > 0) body.solverMass.offsets[p] = zero();
}

/** The slot of the particle at a link's upstream end. `step` leads downstream: NEXT, or its negative. */
// @inline
function upstreamOf(link: u32, step: u32): u32 {
  return step === NEXT ? link : link + NEXT;
}

/** Whether the links from `short` up to `longest` each have some rest length left, with the next one's span and their own extension. */
function keepLengths(body: BodyRecord, short: u32, longest: u32, step: u32, fraction: f32): bool {
  for (let link = short; link !== longest; link += step) {
    const span = length(spanOf(body, link + step)) * (link + step === longest ? fraction : 1);
    if (!(span > length(spanOf(body, link)) - restLengthOf(body, link))) return false;
  }
  return true;
}

/**
 * The particle that has come near a wrap takes the place of the wrap's first, that one the place of the next, and so on.
 * The last one splits the longest link.
 */
function handOver(island: IslandRecord, body: BodyRecord, wrap: Wrap, step: u32, substep: u32): bool {
  const short = step === NEXT ? wrap.before : wrap.after;
  const last = step === NEXT ? wrap.after : wrap.before;
  const flow = step === NEXT ? coastingFlow(body, wrap) : -coastingFlow(body, wrap);
  if (!(restLengthOf(body, short) - flow < MIN_HANDOVER_LINK * homeLengthOf(body, short))) return false;
  if (!maySlide(body, upstreamOf(short, step))) return false;
  let longest = short;
  let most: f32 = 0;
  for (let link = short + step; link !== last + step; link += step) {
    const fill = restLengthOf(body, link) / homeLengthOf(body, link);
    if (fill > most) longest = link;
    most = max<f32>(most, fill);
  }
  // The part of that link which stays upstream, as a fraction of its own rest length.
  const grown: f32 = longest === last ? flow / homeLengthOf(body, last) : 0;
  const kept = max<f32>(most - 1, max<f32>(MIN_HANDOVER_LINK - grown, MIN_SLID_LINK));
  if (!(most - kept >= MIN_HANDOVER_LINK)) return false;
  // Each of the two new links has a whole link's extension.
  const home = homeLengthOf(body, longest);
  const span = length(spanOf(body, longest));
  const extension = max<f32>(0, span - most * home);
  const fraction = (kept * home + extension) / max<f32>(span, most * home);
  if (!((most - kept - MIN_SLID_LINK) * home > extension)) return false;
  if (!keepLengths(body, short, longest, step, fraction)) return false;
  // A shock can pull a link into a corner. A particle that was put in there would have passed the collider's surface unseen.
  const upstream = upstreamOf(longest, step);
  const position = body.particles.position;
  const point = mix(position[startOf(body, upstream)], position[startOf(body, upstream + step)], fraction);
  if (isSunk(island, body, longest, point, substep)) return false;
  let gained: f32 = 0;
  let before = length(spanOf(body, short - step));
  for (let link = short; link !== longest + step; link += step) {
    const p = startOf(body, upstreamOf(link, step));
    const downstream = startOf(body, upstreamOf(link, step) + step);
    const next = length(spanOf(body, link));
    if (link === longest) splitLink(body, p, downstream, fraction);
    else copyParticle(body, downstream, p);
    gained += length(spanOf(body, link - step)) - before;
    body.particles.slid[p] += step === NEXT ? gained : -gained;
    before = next;
  }
  return true;
}

/** Whether it changed the rope. */
export function remeshWrap(island: IslandRecord, body: BodyRecord, wrap: Wrap, substep: u32): bool {
  return handOver(island, body, wrap, NEXT, substep) || handOver(island, body, wrap, -NEXT, substep);
}
